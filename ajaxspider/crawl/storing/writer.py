"""The one thread that writes a crawl to its store.

Each transaction holds all that the pipeline and the frontier have gathered since the last one. So a request is never
marked done before its items and links are stored.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol, TypeVar

from scrapy.crawler import Crawler
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ajaxspider.crawl.internals import fail
from ajaxspider.crawl.storing.target import crawl_key, starts_may_change, store_url
from ajaxspider.errors import AjaxError
from ajaxspider.store.crawl_keys import open_crawl
from ajaxspider.store.database import cause_of, display_url, is_passing, open_store, writing

logger = logging.getLogger(__name__)

BATCH_SECONDS = 0.1
PATIENCE_SECONDS = 60

T = TypeVar("T")
# Runs on the thread, perhaps more than once. What it returns is called on the reactor after the commit.
Job = Callable[[Connection], Callable[[], None]]


class Source(Protocol):
    def take(self) -> Job | None:
        """Hand over what is waiting to be written."""


class Writer:
    def __init__(self, crawler: Crawler) -> None:
        assert crawler.spider
        url = store_url(crawler.settings)
        self.crawler = crawler
        self.name = display_url(url)
        self.engine = open_store(url, create=True)
        self.sources: list[Source] = []
        self.has_frontier = False
        self.broken = False
        self.is_closed = False
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "ajaxspider-store")
        self._running: Future[list[Callable[[], None]]] | None = None
        self._timer: asyncio.Handle | None = None
        self._hurried = False
        name, key = crawler.spider.name, crawl_key(crawler.spider)
        grows = starts_may_change(crawler.spider)
        self.crawl_id = self.transact(lambda connection: open_crawl(connection, name, key, grows))
        crawler.stats.set_value("ajax/store", self.name)
        logger.info("Storing in %s", self.name)

    def attach(self, source: Source) -> None:
        self.sources.append(source)
        self._plan()

    async def detach(self, source: Source) -> None:
        """Write what is left. The last source to go closes the store."""
        await self.flush()
        self.sources.remove(source)
        if not self.sources:
            self._plan()
            await self._wait()
            self._thread.shutdown()
            self.engine.dispose()
            self.is_closed = True

    def hurry(self) -> None:
        """Write as soon as possible, because the crawl is waiting for the answer."""
        if not self._hurried:
            self._hurried = True
            self._plan()

    async def flush(self) -> None:
        """Wait until all that has been gathered so far is committed, or the store has broken."""
        await self._wait()
        self._begin()
        await self._wait()

    def catch_up(self) -> None:
        """Block the reactor until the next batch is on its way, for a caller that cannot await."""
        if self._running:
            wait([self._running])
            self._end()
        self._begin()

    def prepare(self, work: Callable[[], T]) -> Future[T]:
        """For ``take``: do slow work on the thread before the next transaction begins, so that it holds no lock."""
        return self._thread.submit(work)

    def transact(self, work: Callable[[Connection], T]) -> T:
        """Run one transaction, waiting out locks and restarts. Any other fault of the database is an AjaxError."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        paused = False
        while True:
            try:
                with writing(self.engine) as connection:
                    return work(connection)
            except DBAPIError as error:
                if not is_passing(error) or time.monotonic() >= deadline:
                    raise AjaxError(f"Cannot write to the store {self.name}: {cause_of(error)}") from None
                if not paused:
                    logger.warning("Waiting for the store %s: %s", self.name, cause_of(error))
                    paused = True
                time.sleep(0.2)

    def _plan(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self.sources and not self._running and not self.broken:
            self._timer = self._loop.call_later(0 if self._hurried else BATCH_SECONDS, self._begin)

    def _begin(self) -> None:
        if self._running or self.broken:
            return
        jobs = [job for source in self.sources if (job := source.take())]
        self._hurried = False
        if jobs:
            self._running = self._thread.submit(self.transact, lambda connection: [job(connection) for job in jobs])
            self._running.add_done_callback(lambda _: self._loop.call_soon_threadsafe(self._end))
        self._plan()

    def _end(self) -> None:
        if not self._running or not self._running.done():
            return
        ended, self._running = self._running, None
        if error := ended.exception():
            # A later batch would mark pages done whose items were in this one.
            self.broken = True
            if not isinstance(error, AjaxError):
                logger.error("Unexpected error in the store", exc_info=error)
                error = AjaxError(f"Cannot write to the store {self.name}: {error!r}")
            fail(self.crawler, error)
        else:
            for committed in ended.result():
                committed()
        self._plan()

    async def _wait(self) -> None:
        if running := self._running:
            await asyncio.gather(asyncio.shield(asyncio.wrap_future(running)), return_exceptions=True)
            self._end()


class Store:
    """A crawl's store, which the frontier or the pipeline opens if the crawl has one of them."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._writer: Writer | None = None

    @property
    def writer(self) -> Writer | None:
        """None unless the store is open."""
        return self._writer if self._writer and not self._writer.is_closed else None

    def open(self) -> Writer:
        """Raises AjaxError."""
        self._writer = self.writer or Writer(self._crawler)
        return self._writer
