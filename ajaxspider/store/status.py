"""How each crawl's latest run stands."""

from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct
from sqlalchemy import Column, ColumnElement, Connection, func, select

from ajaxspider.store.schema import FATES, clean_urls, crawls, pages, workers
from ajaxspider.store.workers import is_leased, is_running

RATE_PERIOD = timedelta(minutes=5)


class Failure(Struct):
    url: str
    reason: str


class Status(Struct):
    id: int
    name: str
    key: str
    run: int
    state: str  # "running", "finished" or "interrupted"
    workers: int
    started_at: datetime
    finished_at: datetime | None
    fates: dict[str, int]
    stop_reasons: dict[str, int]
    drop_reasons: dict[str, int]
    per_minute: float
    failures: list[Failure]


def statuses(connection: Connection, crawl_ids: tuple[int, ...] | None, most_failures: int) -> list[Status]:
    rows = connection.execute(select(crawls).where(crawls.c.run > 0).order_by(crawls.c.started_at)).all()
    return [status(connection, row, most_failures) for row in rows if crawl_ids is None or row.id in crawl_ids]


def status(connection: Connection, crawl: Any, most_failures: int) -> Status:
    urls = clean_urls.c.crawl_id == crawl.id
    visits = (pages.c.crawl_id == crawl.id) & (pages.c.last_seen >= crawl.started_at)
    leased = connection.execute(select(workers).where(workers.c.crawl_id == crawl.id, is_leased(connection)))
    live = sum(is_running(worker) for worker in leased)
    fates = tally(connection, clean_urls.c.fate, urls)
    failures = select(clean_urls.c.url, clean_urls.c.reason).where(urls, clean_urls.c.fate == "failed")
    # A crawl without the frontier leaves only its pages to go by.
    times, rows = (clean_urls.c.finished_at, urls) if fates else (pages.c.last_seen, visits)
    return Status(
        id=crawl.id,
        name=crawl.name,
        key=crawl.key,
        run=crawl.run,
        state="running" if live else "finished" if crawl.finished_at else "interrupted",
        workers=live,
        started_at=crawl.started_at,
        finished_at=crawl.finished_at,
        fates=dict.fromkeys(FATES, 0) | fates,
        stop_reasons=tally(connection, pages.c.stop_reason, visits),
        drop_reasons=tally(connection, clean_urls.c.reason, urls & (clean_urls.c.fate == "dropped")),
        per_minute=rate(connection, times, rows, crawl.started_at),
        failures=[Failure(*row) for row in connection.execute(failures.order_by(clean_urls.c.id).limit(most_failures))],
    )


def tally(connection: Connection, column: Column[str], rows: ColumnElement[bool]) -> dict[str, int]:
    query = select(column, func.count()).where(rows).group_by(column).order_by(func.count().desc(), column)
    return {row[0]: row[1] for row in connection.execute(query)}


def rate(connection: Connection, times: Column[datetime], rows: ColumnElement[bool], started_at: datetime) -> float:
    """Rows a minute over the last minutes of work, so that an earlier pause does not count."""
    last = connection.scalar(select(func.max(times)).where(rows))
    if last is None:
        return 0.0
    since = last - RATE_PERIOD
    first, number = connection.execute(select(func.min(times), func.count()).where(rows, times >= since)).one()
    seconds = (last - (started_at if started_at >= since else first)).total_seconds()
    return round(60 * number / seconds, 1) if seconds > 0 else 0.0
