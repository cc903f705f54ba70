"""scrapy export --changes."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scrapy.settings import Settings
from sqlalchemy import Connection

from ajaxspider.commands.selecting import selection_of
from ajaxspider.commands.tabling import edits_of
from ajaxspider.crawl.storing.found import stored_tables
from ajaxspider.errors import AjaxError
from ajaxspider.export import files, formats
from ajaxspider.export.changes import atom
from ajaxspider.export.formats import Row
from ajaxspider.export.rows import page_rows, record_rows
from ajaxspider.export.table_files import write_rows
from ajaxspider.export.tables import Sheet
from ajaxspider.export.texts import Texts
from ajaxspider.store.change_rows import as_change, change_rows, first_runs
from ajaxspider.store.changes import Kind, compared_names
from ajaxspider.store.reading import Selection, spread


def write_changes(connection: Connection, settings: Settings, opts: Namespace, path: Path | None) -> int:
    """Returns how many there are."""
    count = 0

    def counted() -> Iterator[Row]:
        nonlocal count
        for row in _rows(connection, settings, opts):
            count += 1
            yield row

    def again() -> Iterator[Row]:
        return map(spread, _rows(connection, settings, opts))

    if opts.format == "atom":
        files.write(path, atom(counted(), opts.table or opts.type or ("tables" if opts.tables else f"{opts.per}s")))
    elif opts.format == "markdown":
        files.write(path, map(formats.markdown, map(spread, counted())))
    elif opts.format == "jsonl":
        files.write(path, formats.json_lines(counted()))
    else:
        names = dict.fromkeys(name for row in again() for name in row if name not in ("changed_at", "old"))
        sheet = Sheet(map(spread, counted()), [*(names or ["change"]), "changed_at", "old"], "changes")
        write_rows(path, sheet, again(), opts.format, opts.raw)
    return count


def _rows(connection: Connection, settings: Settings, opts: Namespace) -> Iterator[Row]:
    selection = selection_of(connection, opts)
    kind: Kind = "table" if opts.table is not None or opts.tables else "record" if opts.per == "record" else "page"
    name = opts.table if kind == "table" else opts.type
    edits = edits_of(connection, settings, opts) if kind == "table" else {}
    known = compared_names(connection, selection, "table") if kind == "table" else []
    for crawl_id, began in first_runs(connection, selection).items():
        whole = replace(selection, crawl_ids=(crawl_id,), since=None, until=None)
        if kind == "table":
            with stored_tables(connection, whole, edits) as tables:
                known += tables
                for own in (it for it in tables if name in (None, it)):
                    yield from (as_change("added", row, began, None if name else own) for row in tables[own].rows())
        else:
            yield from (as_change("added", row, began) for row in _first_rows(connection, whole, opts))
    if kind == "table" and name is not None and known and name not in known:
        raise AjaxError(f"There are no changes of a table {name!r}; there are those of {', '.join(known)}")
    yield from change_rows(connection, selection, kind, name, edits)


def _first_rows(connection: Connection, selection: Selection, opts: Namespace) -> Iterator[Row]:
    if opts.per == "record":
        rows = record_rows(connection, selection, opts.type)
        return ({name: value for name, value in row.items() if not name.startswith("_")} for row in rows)
    pages = page_rows(connection, selection, Texts(connection, selection, False, as_markdown=False))
    return ({name: row[name] for name in ("url", "title", "text")} for row in pages)
