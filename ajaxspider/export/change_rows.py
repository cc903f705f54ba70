"""The rows of scrapy export --changes: those that later runs noted, and all that a first run added."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Connection

from ajaxspider.crawl.storing.found import stored_tables
from ajaxspider.errors import AjaxError
from ajaxspider.export.formats import Row
from ajaxspider.export.rows import page_rows, record_rows
from ajaxspider.export.texts import Texts
from ajaxspider.records.tables.edits import Edits
from ajaxspider.store.change_rows import as_change, change_rows, first_runs
from ajaxspider.store.changes import Kind, compared_names
from ajaxspider.store.reading import Selection


def all_changes(
    connection: Connection, selection: Selection, kind: Kind, name: str | None, edits: Edits
) -> Iterator[Row]:
    """``name`` is that of one table or one type of record."""
    known = compared_names(connection, selection, "table") if kind == "table" else []
    for crawl_id, began in first_runs(connection, selection).items():
        whole = replace(selection, crawl_ids=(crawl_id,), since=None, until=None)
        if kind == "table":
            with stored_tables(connection, whole, edits) as tables:
                known += tables
                for own in (it for it in tables if name in (None, it)):
                    yield from (as_change("added", row, began, None if name else own) for row in tables[own].rows())
        else:
            yield from (as_change("added", row, began) for row in _first_rows(connection, whole, kind, name))
    if kind == "table" and name is not None and known and name not in known:
        raise AjaxError(f"There are no changes of a table {name!r}; there are those of {', '.join(known)}")
    yield from change_rows(connection, selection, kind, name, edits)


def _first_rows(connection: Connection, selection: Selection, kind: Kind, name: str | None) -> Iterator[Row]:
    if kind == "record":
        rows = record_rows(connection, selection, name)
        return ({field: value for field, value in row.items() if not field.startswith("_")} for row in rows)
    pages = page_rows(connection, selection, Texts(connection, selection, False, as_markdown=False))
    return ({field: row[field] for field in ("url", "title", "text")} for row in pages)
