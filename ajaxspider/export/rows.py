"""The rows of an export, streamed from the store."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, groupby
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, Select, select

from ajaxspider.export.formats import Row
from ajaxspider.store.reading import Selection
from ajaxspider.store.schema import pages, passages, records, states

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


def state_rows(connection: Connection, selection: Selection) -> Iterator[Row]:
    columns = (
        *states.c["url", "title", "text"],
        pages.c.url,
        *states.c["state_index", "events", "stop_reason"],
        pages.c.crawl_id,
        *states.c["first_seen", "last_seen"],
    )
    query = select(*columns).join_from(states, pages)
    query = query.where(selection.of_pages(), selection.in_period(states.c.first_seen))
    for values in stream(connection, query.order_by(states.c.page_id, states.c.state_index)):
        yield row_of(STATE_COLUMNS, *values)


def page_rows(connection: Connection, selection: Selection) -> Iterator[Row]:
    """With a period, a page's text is the lines that first appeared in it, even if older ones moved between states."""
    parts, order = (passages, passages.c.id) if selection.since or selection.until else (states, states.c.state_index)
    columns = (*pages.c["id", "url", "title", "stop_reason", "first_seen", "last_seen", "crawl_id"], parts.c.text)
    query = select(*columns).join_from(parts, pages)
    query = query.where(selection.of_pages(), selection.in_period(parts.c.first_seen))
    for _, group in groupby(stream(connection, query.order_by(parts.c.page_id, order)), key=lambda part: part.id):
        page = next(group)
        text = "\n".join(dict.fromkeys(part.text for part in chain([page], group) if part.text))
        yield row_of(
            PAGE_COLUMNS, page.url, page.title, text, page.stop_reason, page.crawl_id, page.first_seen, page.last_seen
        )


def record_rows(connection: Connection, selection: Selection, record_type: str | None) -> Iterator[Row]:
    query = select(*records.c["data", "type", "key", "crawl_id", "first_seen", "changed_at", "last_seen"])
    query = query.where(selection.in_crawls(records.c.crawl_id), selection.in_period(records.c.changed_at))
    if record_type is not None:
        query = query.where(records.c.type == record_type)
    for data, *values in stream(connection, query.order_by(records.c.id)):
        if selection.host is None or is_on_host(data, selection.host):
            ours = row_of(RECORD_COLUMNS, *values)
            yield data | {name: value for name, value in ours.items() if name not in data}


def record_types(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(records.c.type).distinct()))


def record_columns(rows: Iterator[Row]) -> list[str]:
    """Records differ in their fields, so a table's header takes a pass of its own."""
    names = dict.fromkeys(name for row in rows for name in row if name not in RECORD_COLUMNS)
    return [*names, *RECORD_COLUMNS]


def is_on_host(record: Row, host: str) -> bool:
    """The store does not know a record's page, so this goes by its fields that are named like a URL."""
    for name, value in record.items():
        try:
            if name.endswith("url") and f".{urlsplit(str(value)).hostname}".endswith(f".{host}"):
                return True
        except ValueError:
            continue
    return False


def stream(connection: Connection, query: Select[Any]) -> Iterable[Any]:
    return connection.execute(query.execution_options(yield_per=200))


def row_of(columns: tuple[str, ...], *values: Any) -> Row:
    plain = (value.isoformat(timespec="seconds") if isinstance(value, datetime) else value for value in values)
    return dict(zip(columns, plain, strict=True))
