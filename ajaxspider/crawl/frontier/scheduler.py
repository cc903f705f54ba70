"""The scheduler that works from the store's CleanURLs table. See docs/reference/store.md."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from itertools import count
from typing import Self, cast, get_args

from cachetools import LRUCache
from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.httpobj import urlparse_cached
from sqlalchemy.exc import DBAPIError
from twisted.internet.defer import Deferred

from ajaxspider.crawl.download.page_requests import pacer_of
from ajaxspider.crawl.fingerprints import Fingerprinter
from ajaxspider.crawl.frontier.host_queues import HostQueues
from ajaxspider.crawl.frontier.serialization import Unstorable, dump_request
from ajaxspider.crawl.frontier.stalls import Stalls
from ajaxspider.crawl.frontier.sync import MAX_HOSTS, MAX_REQUESTS, FrontierSync
from ajaxspider.crawl.frontier.tracking import Tracker
from ajaxspider.crawl.internals import download_slot, fail, watch_downloads
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.shortcuts import shortcuts_in
from ajaxspider.crawl.signals import url_dropped
from ajaxspider.crawl.storing.target import is_one_off
from ajaxspider.crawl.storing.writer import Store
from ajaxspider.errors import AjaxError
from ajaxspider.politeness.secrets import masked
from ajaxspider.politeness.urls import without_login
from ajaxspider.store.bulk import Row, digest
from ajaxspider.store.frontier import Frontier, Mode, Outcome
from ajaxspider.store.workers import book_turn
from ajaxspider.terminal import counted

logger = logging.getLogger(__name__)

MAX_SEEN = 100_000


class FrontierScheduler(BaseScheduler):
    """Keeps every request of a run in the store with its fate, so that a crawl can be resumed or shared.

    It also filters duplicates, and lets the hosts take turns. Settings: AJAX_STORE and AJAX_RUN.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._seen: LRUCache[str, bool] = LRUCache(MAX_SEEN)  # keys met lately; the table knows the others
        self._began_alone = False
        self.tracker = Tracker(crawler, HostQueues(self._host_limit))
        self.sync: FrontierSync | None = None  # None if the store could not be opened
        self._stalls = Stalls(crawler, self.tracker.queues)
        self._demote: Callable[[Request], bool] = lambda request: False
        self._warned = False
        fingerprinter = crawler.request_fingerprinter
        self._identify = (
            fingerprinter.identity if isinstance(fingerprinter, Fingerprinter) else fingerprinter.fingerprint
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cast(Self, Scheduler.from_crawler(crawler)) if is_one_off(crawler) else cls(crawler)

    def open(self, spider: Spider) -> None:
        self.spider = spider
        services = self.crawler.get_extension(Services)  # a project may use the frontier without the add-on
        try:
            writer = (services.store if services else Store(self.crawler)).open()
            writer.has_frontier = True
            mode = self.crawler.settings.get("AJAX_RUN") or "resume"
            if mode not in get_args(Mode):
                raise AjaxError(f"AJAX_RUN is {mode!r}, and must be one of {', '.join(get_args(Mode))}")
            frontier = Frontier(writer.engine.name, writer.crawl_id)
            unpark = "parking" not in shortcuts_in(self.crawler.settings)
            entry = writer.transact(lambda connection: frontier.join(connection, cast(Mode, mode), unpark))
            fates = writer.transact(frontier.count_fates)
        except AjaxError as error:
            fail(self.crawler, error)
            return
        self.sync = FrontierSync(writer, frontier, self.tracker)
        self._began_alone = entry == "began" and not frontier.shared
        self.sync.backlog = entry != "began"
        writer.attach(self.sync)
        watch_downloads(self.crawler, self.tracker.download_ended)
        if services:
            services.groups.frontier, self._demote = self.sync, services.parking.rank
            self._stalls.start()
        self.crawler.signals.connect(self._url_dropped, url_dropped)
        if frontier.shared:
            pacer_of(self.crawler).shared = self._book_turn
        if entry != "began":
            verb, hint = ("Joining", "") if entry == "joined" else ("Resuming", " (-s AJAX_RUN=new starts again)")
            message = "%s run %d of this crawl: %d done, %d waiting%s"
            logger.info(message, verb, frontier.run, fates["done"], fates["waiting"], hint)

    def close(self, reason: str) -> Deferred[None] | None:
        if not self.sync:
            return None
        self._stalls.stop()
        if lost := len(self.sync.lost):
            logger.warning("%s could not be resumed; scrapy status says which and why", counted(lost, "request"))
        return deferred_from_coro(self.sync.leave(finished=reason == "finished"))

    def has_pending_requests(self) -> bool:
        # Without a store the crawl must not end as "finished" before it is closed as failed.
        return not self.sync or self.sync.writer.broken or self.sync.has_pending()

    def __len__(self) -> int:
        return self.tracker.queues.size

    def next_request(self) -> Request | None:
        if not self.sync or self.sync.writer.broken:
            return None
        if not (sent := self.tracker.send(self._stalls.passed_over(), self._demote)):
            return None
        tracked, request = sent
        self.sync.refill(tracked.host)
        self.crawler.stats.inc_value("scheduler/dequeued")
        return request

    def enqueue_request(self, request: Request) -> bool:
        if not self.sync or self.sync.writer.broken:
            return False
        key = self._identify(request).hex()
        source = self.tracker.source_of(request, key)
        if request.dont_filter and source and source.sent and source.key.startswith(key):
            self.tracker.queue(source.key, source.host, request)  # a retry keeps its row
        else:
            if request.dont_filter:
                key = self._own_key(key, is_start=not source and bool(request.meta.get("is_start_request")))
            elif not self._is_new(key):
                self.crawler.stats.inc_value("dupefilter/filtered")
                return False
            self._add(self.sync, key, request)
        self.crawler.stats.inc_value("scheduler/enqueued")
        return True

    def _is_new(self, key: str) -> bool:
        if self._seen.get(key):
            return False
        self._seen[key] = True
        return True

    def _knows_all_keys(self) -> bool:
        """Whether a key that is new to this process is new to the table as well."""
        return self._began_alone and len(self._seen) < MAX_SEEN

    def _own_key(self, fingerprint: str, is_start: bool) -> str:
        """A key for a request that is not to be filtered. A start request gets the same one when the crawl resumes."""
        if not is_start:
            return f"{fingerprint}:{secrets.token_hex(8)}"
        return next(key for number in count() if self._is_new(key := f"{fingerprint}:start{number}"))

    def _add(self, sync: FrontierSync, key: str, request: Request) -> None:
        try:
            text, whole = dump_request(request, self.spider)
        except Unstorable as error:
            text, whole = None, False
            if not self._warned:
                self._warned = True
                logger.warning(
                    "Requests like %s are crawled but cannot be resumed: %s", without_login(request.url), error
                )
        row, queues = row_for(key, request), self.tracker.queues
        row["request"] = text
        if not whole:
            self.tracker.unstorable.add(request)
        has_room = not sync.backlog and queues.size < MAX_REQUESTS and queues.has_room_for(row["host"], MAX_HOSTS)
        is_urgent = queues.size < 2 * MAX_REQUESTS and queues.outranks(row["host"], request.priority)
        if self._knows_all_keys() and (has_room or is_urgent or not whole):
            sync.hold(row, request)
        elif not whole or (is_urgent and not sync.frontier.shared):
            sync.hold_if_new(row, request)
        else:
            sync.spill(row)

    def _url_dropped(self, request: Request, reason: str) -> None:
        if tracked := self.tracker.in_flight.get(request):
            tracked.outcome = Outcome("dropped", reason)
        # Under a key of its own, because the same URL may yet be reached by a link that is allowed.
        elif self.sync and self._is_new(key := f"dropped:{digest(request.url)}"):
            self.sync.note(row_for(key, request) | {"fate": "dropped", "reason": reason})

    def _host_limit(self, host: str) -> int:
        """A few more than the host's concurrency, so that the downloader never waits for the scheduler."""
        concurrency = download_slot(self.crawler, host).concurrency
        return concurrency + min(concurrency, 4)

    async def _book_turn(self, host: str, delay: float) -> float:
        assert self.sync
        try:
            return await asyncio.to_thread(book_turn, self.sync.writer.engine, host, delay)
        except DBAPIError:
            return delay  # the writer reports the fault, and the worker soon runs out of requests


def row_for(key: str, request: Request) -> Row:
    host = str(request.meta.get("download_slot") or urlparse_cached(request).hostname or "-")
    return {
        "key": key,
        "url": masked(without_login(request.url)),
        "host": host[:255],
        "priority": max(-(2**62), min(request.priority, 2**62)),
        "fate": "waiting",
        "reason": "",
    }
