"""The rows of an export, streamed from the store."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, literal, select

from ajaxspider.export.formats import Row
from ajaxspider.export.texts import Texts
from ajaxspider.politeness.secrets import masked
from ajaxspider.store.files import has_files, ties_of
from ajaxspider.store.moved import MovedLines
from ajaxspider.store.reading import Selection, stream
from ajaxspider.store.schema import files, pages, passages, records, states

STATE_COLUMNS = (
    "url",
    "title",
    "text",
    "page_url",
    "state",
    "events",
    "stop_reason",
    "crawl_id",
    "first_seen",
    "last_seen",
)
PAGE_COLUMNS = ("url", "title", "text", "stop_reason", "crawl_id", "first_seen", "last_seen")
# The underscore keeps these apart from a record's own fields.
RECORD_COLUMNS = ("_type", "_key", "_crawl_id", "_first_seen", "_changed_at", "_last_seen")
PAGE = pages.c["id", "crawl_id", "host", "search"]


def state_rows(connection: Connection, selection: Selection, texts: Texts) -> Iterator[Row]:
    columns = states.c["state_index", "url", "title", "text", "events", "stop_reason", "first_seen", "last_seen"]
    query = select(*PAGE, pages.c.url.label("page_url"), *columns, states.c.hidden_text).join_from(states, pages)
    query = query.where(selection.of_texts(states.c.first_seen)).order_by(states.c.page_id, states.c.state_index)
    with_files = has_files(connection)
    for parts in by_page(stream(connection, query)):
        page = parts[0]
        shown = texts.of_states(page, {part.state_index: part.text for part in parts})
        more = extras_of(connection, page, page.page_url, with_files)
        for part in parts:
            if part.state_index in shown:
                place = {"state": part.state_index, "page_url": masked(part.page_url), "url": masked(part.url)}
                row = row_of(STATE_COLUMNS, part._asdict() | place)
                yield row | shown[part.state_index] | more | texts.hidden([part])


def page_rows(connection: Connection, selection: Selection, texts: Texts, chunk_size: int = 0) -> Iterator[Row]:
    """With a period, a page's text is the lines that first appeared in it, even if older ones moved between states.

    With a ``chunk_size``, a page has a row for each of its chunks.
    """
    table, order = (passages, passages.c.id) if selection.has_period else (states, states.c.state_index)
    columns = pages.c["url", "title", "stop_reason", "first_seen", "last_seen"]
    hidden = states.c.hidden_text if table is states else literal("").label("hidden_text")
    query = select(*PAGE, *columns, order.label("position"), table.c.text, hidden).join_from(table, pages)
    query = query.where(selection.of_texts(table.c.first_seen)).order_by(table.c.page_id, order)
    with_files = has_files(connection)
    moved = MovedLines(connection, selection) if selection.has_period else None
    for parts in by_page(stream(connection, query)):
        page = parts[0]
        own = {it.position: text for it in parts if (text := moved.without(it.text, page.id) if moved else it.text)}
        row = row_of(PAGE_COLUMNS, page._asdict() | {"url": masked(page.url), "text": ""})
        more = extras_of(connection, page, page.url, with_files)
        if chunk_size:
            yield from (row | chunk | more for chunk in texts.of_chunks(page, own, table is states, chunk_size))
        elif (fields := texts.of_page(page, own, has_markup=table is states))["text"] or not selection.has_period:
            yield row | fields | more | texts.hidden(parts)


def by_page(parts: Iterable[Any]) -> Iterator[list[Any]]:
    return (list(group) for _, group in groupby(parts, key=lambda part: part.id))


def extras_of(connection: Connection, page: Any, url: str, with_files: bool) -> Row:
    """The fields that a row has only where they hold something."""
    search = {"search": page.search} if page.search else {}
    return search | (ties_of(connection, page.crawl_id, url) if with_files else {})


def own_columns(per: str, main: bool) -> list[str]:
    columns = [*(STATE_COLUMNS if per == "state" else PAGE_COLUMNS), *(("author", "date") if main else ())]
    return [*columns, "chunk", "headings"] if per == "chunk" else columns


def extra_columns(connection: Connection, selection: Selection) -> list[str]:
    searches = select(pages.c.id).where(selection.of_pages(), pages.c.search.is_not(None))
    offers = select(files.c.id).where(selection.in_crawls(files.c.crawl_id))
    hidden = select(states.c.id).join_from(states, pages).where(selection.of_pages(), states.c.hidden_text != "")
    sources = {"search": searches, "files": offers, "offered_by": offers, "hidden_text": hidden}
    return [name for name, query in sources.items() if connection.scalar(query.limit(1)) is not None]


def record_rows(connection: Connection, selection: Selection, record_type: str | None) -> Iterator[Row]:
    columns = (records.c[name.removeprefix("_")].label(name) for name in RECORD_COLUMNS)
    query = select(records.c.data, *columns).where(selection.of_records())
    if record_type is not None:
        query = query.where(records.c.type == record_type)
    for record in stream(connection, query.order_by(records.c.id)):
        if selection.has_record(record.data):
            ours = row_of(RECORD_COLUMNS, record._asdict())
            yield record.data | {name: value for name, value in ours.items() if name not in record.data}


def record_types(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(records.c.type).distinct()))


def record_columns(rows: Iterable[Row]) -> list[str]:
    """Records differ in their fields, so a table's header takes a pass of its own."""
    names = dict.fromkeys(name for row in rows for name in row if name not in RECORD_COLUMNS)
    return [*names, *RECORD_COLUMNS]


def row_of(columns: tuple[str, ...], values: Row) -> Row:
    chosen = ((name, values[name]) for name in columns)
    return {
        name: value.isoformat(timespec="seconds") if isinstance(value, datetime) else value for name, value in chosen
    }
