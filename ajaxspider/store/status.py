"""How each crawl's latest run stands."""

from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct
from sqlalchemy import Column, ColumnElement, Connection, case, exists, func, select, true

from ajaxspider.page.exploration import NEXT_STEPS
from ajaxspider.politeness.secrets import masked
from ajaxspider.store.completeness import completeness_of
from ajaxspider.store.schema import FATES, clean_urls, crawls, pages, records, states, writes
from ajaxspider.store.workers import live_workers

RATE_PERIOD = timedelta(minutes=5)
OUTCOMES = ("added", "changed", "unchanged")


class Failure(Struct):
    url: str
    reason: str


class DoubtGroup(Struct):
    """The pages that have one cause of doubt, with the first as an example."""

    cause: str
    pages: int
    url: str
    evidence: str
    next_step: str


class PossibleWrite(Struct):
    request: str
    control: str
    page_url: str
    reason: str
    times: int


class Parked(Struct):
    pattern: str
    urls: int
    example: str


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
    doubts: list[DoubtGroup]
    possible_writes: list[PossibleWrite]
    parked: list[Parked]
    changes: dict[str, dict[str, int]]
    rows_seen: int  # of the lists that state a total
    rows_stated: int
    complete: bool
    completeness: str  # in words

    def next_step(self) -> str:
        if self.state == "interrupted" and self.fates["waiting"]:
            return "run the same command to resume"
        if not self.workers and (self.fates["failed"] or self.fates["incomplete"]):
            return "add -s AJAX_RUN=retry to the same command to queue the failed and incomplete URLs again"
        return ""


def statuses(connection: Connection, crawl_ids: tuple[int, ...] | None, most_failures: int) -> list[Status]:
    rows = connection.execute(select(crawls).where(crawls.c.run > 0).order_by(crawls.c.started_at)).all()
    return [status(connection, row, most_failures) for row in rows if crawl_ids is None or row.id in crawl_ids]


def status(connection: Connection, crawl: Any, most_failures: int) -> Status:
    urls = clean_urls.c.crawl_id == crawl.id
    visits = (pages.c.crawl_id == crawl.id) & (pages.c.last_seen >= crawl.started_at)
    live = live_workers(connection, crawl.id)
    fates = tally(connection, clean_urls.c.fate, urls)
    failures = select(clean_urls.c.url, clean_urls.c.reason).where(urls, clean_urls.c.fate == "failed")
    # A crawl without the frontier leaves only its pages to go by.
    times, rows = (clean_urls.c.finished_at, urls) if fates else (pages.c.last_seen, visits)
    answer = completeness_of(connection, crawl.id)
    return Status(
        id=crawl.id,
        name=crawl.name,
        key=masked(crawl.key),
        run=crawl.run,
        state="running" if live else "finished" if crawl.finished_at else "interrupted",
        workers=live,
        started_at=crawl.started_at,
        finished_at=crawl.finished_at,
        fates=dict.fromkeys(FATES, 0) | fates,
        stop_reasons=tally(connection, pages.c.stop_reason, visits),
        drop_reasons=tally(connection, clean_urls.c.reason, urls & (clean_urls.c.fate == "dropped")),
        per_minute=rate(connection, times, rows, crawl.started_at),
        failures=[
            Failure(*map(masked, row))
            for row in connection.execute(failures.order_by(clean_urls.c.id).limit(most_failures))
        ],
        doubts=doubt_groups(connection, visits),
        possible_writes=possible_writes(connection, writes.c.crawl_id == crawl.id),
        parked=parked(connection, urls),
        changes=changes_of(connection, crawl.id),
        rows_seen=answer.rows_seen,
        rows_stated=answer.rows_stated,
        complete=answer.is_complete,
        completeness=str(answer),
    )


def doubt_groups(connection: Connection, chosen: ColumnElement[bool]) -> list[DoubtGroup]:
    groups: dict[str, DoubtGroup] = {}
    query = select(pages.c.url, pages.c.doubts).where(chosen, pages.c.doubts.is_not(None)).order_by(pages.c.id)
    for url, doubts in connection.execute(query):
        for cause, evidence in {doubt["cause"]: doubt["evidence"] for doubt in reversed(doubts)}.items():
            groups.setdefault(cause, DoubtGroup(cause, 0, url, evidence, NEXT_STEPS.get(cause, ""))).pages += 1
    return sorted(groups.values(), key=lambda group: -group.pages)


def possible_writes(connection: Connection, chosen: ColumnElement[bool]) -> list[PossibleWrite]:
    """Of every run, since a change to the site does not end with the run that made it."""
    query = select(*writes.c["request", "control", "page_url", "reason", "times"]).where(chosen).order_by(writes.c.id)
    return [PossibleWrite(*row) for row in connection.execute(query)]


def parked(connection: Connection, urls: ColumnElement[bool]) -> list[Parked]:
    query = select(clean_urls.c.reason, func.count(), func.min(clean_urls.c.url)).where(
        urls, clean_urls.c.fate == "parked"
    )
    rows = connection.execute(query.group_by(clean_urls.c.reason).order_by(func.count().desc(), clean_urls.c.reason))
    return [Parked(pattern, count, masked(url)) for pattern, count, url in rows]


def changes_of(connection: Connection, crawl_id: int) -> dict[str, dict[str, int]]:
    """How many pages and records the latest run added, changed and saw unchanged. Nothing for a first run."""
    run, began = connection.execute(select(crawls.c.run, crawls.c.started_at).where(crawls.c.id == crawl_id)).one()
    has_new_text = exists().where(states.c.page_id == pages.c.id, states.c.first_seen >= began)
    found = {}
    for table, is_changed in ((pages, has_new_text), (records, records.c.changed_at >= began)) if run > 1 else ():
        outcome = case((table.c.first_seen >= began, "added"), (is_changed, "changed"), else_="unchanged")
        seen = (
            select(outcome.label("outcome")).where(table.c.crawl_id == crawl_id, table.c.last_seen >= began).subquery()
        )
        if counts := tally(connection, seen.c.outcome, true()):
            found[table.name] = dict.fromkeys(OUTCOMES, 0) | counts
    return found


def tally(connection: Connection, column: ColumnElement[str], rows: ColumnElement[bool]) -> dict[str, int]:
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
