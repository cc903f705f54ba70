"""Reads what earlier visits left of a page."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, exists, func, select

from ajaxspider.store.schema import crawls, pages, passages, states

FIRST_VISIT = timedelta(seconds=1)  # a page's text may be stored in a later batch than its row

_PAGE = (
    select(pages, (pages.c.last_seen >= crawls.c.started_at).label("in_this_run"))
    .join_from(pages, crawls)
    .where(pages.c.crawl_id == bindparam("crawl"), pages.c.digest == bindparam("digest"))
)


class StoredState(NamedTuple):
    events: list[str]
    text: str
    first_seen: datetime
    last_seen: datetime


class KnownPage(NamedTuple):
    """The times are seconds since 1970."""

    checked: float
    changed: float  # or was first seen
    has_changed: bool
    in_this_run: bool
    is_left: bool = False


def known_pages(connection: Connection, crawl_id: int) -> dict[str, KnownPage]:
    """Those that a plain request gives, by URL, less those that the site has said are gone."""
    changed = select(func.max(passages.c.first_seen)).where(passages.c.page_id == pages.c.id).scalar_subquery()
    query = select(*pages.c["url", "first_seen", "last_seen"], changed.label("changed"), crawls.c.started_at)
    is_plain = func.coalesce(pages.c.variant, "") == ""
    is_there = func.coalesce(pages.c.status, 200).not_in((404, 410))
    known = {}
    for row in connection.execute(
        query.join_from(pages, crawls).where(pages.c.crawl_id == crawl_id, is_plain, is_there)
    ):
        changed_at = row.changed or row.first_seen
        has_changed = changed_at - row.first_seen > FIRST_VISIT
        known[row.url] = KnownPage(
            row.last_seen.timestamp(), changed_at.timestamp(), has_changed, row.last_seen >= row.started_at
        )
    return known


def has_pages(connection: Connection, crawl_id: int) -> bool:
    return bool(connection.scalar(select(exists().where(pages.c.crawl_id == crawl_id))))


def moved_pages(connection: Connection, crawl_id: int) -> dict[str, str]:
    """The digests of the pages whose scripts changed their address, by the digests of what was requested."""
    requested = pages.c.validators["requested"].as_string()
    query = select(requested, pages.c.digest).where(pages.c.crawl_id == crawl_id, requested.is_not(None))
    return {row[0]: row[1] for row in connection.execute(query)}


def page_with(connection: Connection, crawl_id: int, digest: str) -> Row[Any] | None:
    """The page's row, with ``in_this_run``."""
    return connection.execute(_PAGE, {"crawl": crawl_id, "digest": digest}).first()


def states_of(connection: Connection, page_id: int) -> list[StoredState]:
    query = select(*states.c["events", "text", "first_seen", "last_seen"]).where(states.c.page_id == page_id)
    return [StoredState(*row) for row in connection.execute(query.order_by(states.c.state_index))]


def texts_of(connection: Connection, page_id: int) -> list[str]:
    """By state index. A state without text has no row, and is empty here."""
    query = select(states.c.state_index, states.c.text).where(states.c.page_id == page_id)
    texts = {index: text for index, text in connection.execute(query) if text}
    return [texts.get(index, "") for index in range(max(texts, default=-1) + 1)]


def line_ages(connection: Connection, page_id: int) -> dict[str, datetime]:
    """When each line was first seen on the page."""
    query = select(passages.c.text, passages.c.first_seen).where(passages.c.page_id == page_id)
    rows = connection.execute(query.order_by(passages.c.first_seen.desc()))
    return {line: first_seen for text, first_seen in rows for line in text.split("\n")}
