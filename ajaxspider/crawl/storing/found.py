"""Finds the things in a store's snapshots. A crawl, scrapy extract and the tables all come here, and so agree."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from typing import Any
from urllib.parse import urljoin

from sqlalchemy import Connection, select

from ajaxspider.attachments.kinds import FILE_NAME, names_a_file
from ajaxspider.page.exploration import State
from ajaxspider.records.finder import SiteRecords
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.naming import Field
from ajaxspider.records.pages import Page
from ajaxspider.records.record import is_found
from ajaxspider.records.spool import Spool
from ajaxspider.records.tables.building import Tables
from ajaxspider.records.tables.edits import Edits
from ajaxspider.records.tables.table import Absences
from ajaxspider.records.template import Cell
from ajaxspider.records.things import Source, Thing
from ajaxspider.store.changes import absent
from ajaxspider.store.files import has_files, ties_of
from ajaxspider.store.reading import Selection, stream
from ajaxspider.store.schema import records
from ajaxspider.store.snapshots import StoredPage, stored_pages

NO_TABLES = ("File",)  # types of records that tell of the crawl, and not of the site


@contextmanager
def stored_tables(connection: Connection, selection: Selection, edits: Edits | None = None) -> Iterator[Tables]:
    """Those that are found, and one for each type of the records that a task or a spider made."""
    with closing(SiteRecords()) as site:
        for page in stored_pages(connection, selection):
            site.add(page_of(connection, page))
        sources = [*_own_records(connection, selection, site.spool), *site.sources]
        yield Tables(sources, site.spool, edits, _absences(connection, selection))


def _absences(connection: Connection, selection: Selection) -> Absences:
    removed: dict[str, datetime] = {}
    unseen: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for row in absent(connection, selection, "table"):
        if row.change == "removed":
            removed[row.key] = row.changed_at
        elif selection.has_record(row.data):
            unseen[row.name][row.key] = row.data
    return Absences(removed, unseen)


def page_of(connection: Connection, page: StoredPage) -> Page:
    """Some links are known for files only since their download began."""
    late = ties_of(connection, page.crawl_id, page.url).get("files", []) if has_files(connection) else []
    return Page(page.states, page.visited, page.search, list(dict.fromkeys([*files_in(page.states), *late])))


def files_in(states: Iterable[State]) -> Iterator[str]:
    links = (link for state in states for link in state.links)
    return (it.url.partition("#")[0] for it in links if names_a_file(it) or FILE_NAME.search(it.url.partition("?")[2]))


def _own_records(connection: Connection, selection: Selection, spool: Spool) -> list[Source]:
    sources: dict[str, Source] = {}
    removed = {row.key for row in absent(connection, selection, "record")}
    query = select(*records.c["id", "type", "key", "data", "last_seen"]).where(selection.of_records())
    for number, kind, key, data, seen in stream(
        connection, query.where(records.c.type.not_in(NO_TABLES)).order_by(records.c.id)
    ):
        if is_found(data) or str(number) in removed or not selection.has_record(data):
            continue
        if kind not in sources:
            sources[kind] = Source("row", "", spool.shelf(), name=kind)
        url = data.pop("url") if isinstance(data.get("url"), str) else ""
        cells = {name: Cell(text) for name, value in data.items() if (text := _as_text(name, value, url))}
        if not cells.keys() <= sources[kind].fields.keys():
            sources[kind].fields = {
                it: Field([it], {0: Leaf(it, label=it)}, it) for it in (*sources[kind].fields, *data)
            }
        sources[kind].add(Thing(key, url, seen.astimezone(), cells, {}))
    return list(sources.values())


def _as_text(name: str, value: Any, page_url: str) -> str:
    if isinstance(value, list) and all(isinstance(it, str) for it in value):
        return "\n".join(value)
    if value and isinstance(value, str) and name.endswith("_url"):
        with suppress(ValueError):
            return urljoin(page_url, value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
