"""Notes in the store what a crawl leaves out, and holds its tables against the totals that its pages state."""

import asyncio
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from time import monotonic
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import page_explored, summarising
from ajaxspider.crawl.storing.found import page_of
from ajaxspider.crawl.storing.target import store_url
from ajaxspider.crawl.storing.writer import Job, Writer
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import COMPLETE, Exploration, State
from ajaxspider.records.finder import SiteRecords
from ajaxspider.records.tables.building import Tables
from ajaxspider.records.totals import total_in_data, total_in_text
from ajaxspider.site.addresses import address_of
from ajaxspider.site.tables import Entry
from ajaxspider.store.completeness import NOTED, TABLE_ROWS, Completeness, add_notes, completeness_of, notes_of
from ajaxspider.store.reading import Selection, reading
from ajaxspider.store.snapshots import stored_pages

logger = logging.getLogger(__name__)

NOTE_SECONDS = 1
IN_FRONTIER = ("waiting", "cut short", "stopped", "parked", "refused")  # which a resume or a retry may take back
_PAGE_NUMBER = re.compile(r"(?:/|/index|/page/?)?[-_]?\d*/?(?:\.[a-z]{2,5})?$")

Stats = dict[str, Any]


class Ledger:
    """A source of the store's Writer, so that what was left out is still known after a kill and a resume."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._writer: Writer | None = None
        self._noted: dict[str, int] = {}
        self._due = 0.0
        self._has_totals = False  # some page states a total that its own data was not counted against
        self._table_rows: tuple[int, int] | None = None
        self._reason = "finished"
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._look, page_explored)
        crawler.signals.connect(self._close, signals.spider_closed)

    def answer(self) -> Completeness:
        """Once the crawl has ended: for its whole run if it has a store, and else for this process."""
        if self._writer and not self._writer.broken:
            with suppress(AjaxError, DBAPIError), reading(store_url(self._crawler.settings)) as connection:
                stored = completeness_of(connection, self._writer.crawl_id)
                if stored.missing or not self._own().missing:
                    return stored
        return self._own()

    def take(self) -> Job | None:
        assert self._writer
        if monotonic() < self._due:
            return None
        self._due = monotonic() + NOTE_SECONDS
        left = {**self._own().left, NOTED: 1}
        left["cut short"] = failures(self._crawler.stats.get_stats())  # the stored pages tell of the others
        if self._writer.has_frontier:
            left = {kind: count for kind, count in left.items() if kind not in IN_FRONTIER}
        notes = {kind: Entry(more) for kind, count in left.items() if (more := count - self._noted.get(kind, 0))}
        if self._table_rows:
            notes[TABLE_ROWS] = Entry(value=self._table_rows)
        self._noted, crawl_id = left, self._writer.crawl_id

        def job(connection: Connection) -> Callable[[], None]:
            add_notes(connection, crawl_id, notes)
            return lambda: None

        return job if notes else None

    def _own(self) -> Completeness:
        stats = {"finish_reason": self._reason, **self._crawler.stats.get_stats()}
        return own_completeness(stats, summary_rows(self._crawler), self._has_totals)

    def _open(self) -> None:
        services = Services.of(self._crawler)
        if writer := services.store.writer:
            self._writer = writer
            writer.attach(self)

    def _look(self, exploration: Exploration) -> None:
        if not self._has_totals:
            counts = exploration.row_counts
            totals = _totals_in(exploration.states, with_data=any(not it.stated for it in counts))
            self._has_totals = bool(totals - {it.stated for it in counts})

    async def _close(self, reason: str) -> None:
        self._reason = reason
        if not (writer := self._writer):
            return
        try:
            await writer.flush()
            if reason == "finished" and not writer.broken:
                self._table_rows = await asyncio.to_thread(self._count_tables, writer.crawl_id)
        except (AjaxError, DBAPIError) as error:
            logger.warning("Cannot count the rows of the tables: %s", error)
        finally:
            self._due = 0
            await writer.detach(self)

    def _count_tables(self, crawl_id: int) -> tuple[int, int] | None:
        """The rows of the tables that state a total, and the sum of those totals. None if there is nothing to count."""
        selection = Selection((crawl_id,))
        with reading(store_url(self._crawler.settings)) as connection, closing(SiteRecords()) as site:
            # An update does not see the pages that are unchanged.
            is_update = Services.of(self._crawler).history.is_update
            if not (self._has_totals or is_update or "totals" in notes_of(connection, crawl_id)):
                return None
            # Only lists are read, as the pages of their rows are many. One page may state the total for the others.
            stored = stored_pages(connection, selection)
            if not (lists := {list_of(page.url) for page in stored if _totals_in(page.states, with_data=True)}):
                return None
            for page in stored_pages(connection, selection):
                if list_of(page.url) in lists:
                    site.add(page_of(connection, page))
            return Tables(site.sources, site.spool).count()


def list_of(url: str) -> str:
    """The same for all pages of a pager, however its first is spelled: ``/news/``, ``/news/index_2.html``."""
    return _PAGE_NUMBER.sub("", address_of(url).path)


def _totals_in(states: Iterable[State], with_data: bool) -> set[int]:
    totals = set()
    for state in states:
        totals |= {total_in_text(state.text), *map(total_in_data, state.data if with_data else ())}
    return set(filter(None, totals))


def summary_rows(crawler: Crawler) -> dict[str, str]:
    """What the other components have for the summary, by label."""
    answers = (answer for _, answer in crawler.signals.send_catch_log(summarising))
    return {label: text for answer in answers if isinstance(answer, dict) for label, text in answer.items()}


def own_completeness(stats: Stats, rows: Mapping[str, str], has_totals: bool = False) -> Completeness:
    """By one process's stats, and the rows that its components have for the summary."""
    counts = unfinished(stats)
    left = {
        "waiting": counts.pop("waiting"),
        "cut short": sum(counts.values()),
        "stopped": stats.get("finish_reason", "finished") != "finished",
        "parked": bool(rows.get("Not visited")) and stats.get("ajax/parked", 1),
        "unchecked": sum(under(stats, "ajax/unchecked/").values()),
        "held": bool(rows.get("Held back")),
        "forms": bool(rows.get("Needs input")),
        "refused": bool(rows.get("Not let in") or rows.get("Shut out")),
        "totals": has_totals,
        "unrendered": stats.get("ajax/skipped/browser", 0),
        "unfired": stats.get("ajax/skipped/controls", 0),
        "files": stats.get("ajax/files/left", 0),
    }
    return Completeness(left, stats.get("ajax/rows/seen", 0), stats.get("ajax/rows/stated", 0))


def unfinished(stats: Stats) -> dict[str, int]:
    cut_off = {reason: count for reason, count in under(stats, "ajax/stop/").items() if reason not in COMPLETE}
    queued = stats.get("scheduler/enqueued", 0) - stats.get("scheduler/dequeued", 0)
    return {**cut_off, "failed": failures(stats), "waiting": stats.get("ajax/frontier/waiting", queued)}


def failures(stats: Stats) -> int:
    """Without the frontier, Scrapy's own counters are all there is to go by."""
    if "ajax/frontier/waiting" in stats:
        return int(stats.get("ajax/frontier/failed", 0))
    return sum(stats.get(key, 0) for key in ("retry/max_reached", "spider_exceptions/count"))


def under(stats: Stats, prefix: str) -> dict[str, int]:
    return {key.removeprefix(prefix): count for key, count in stats.items() if key.startswith(prefix)}
