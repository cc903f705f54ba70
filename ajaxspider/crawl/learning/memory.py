"""Keeps the sites' memories in step with the store, so that workers and later runs share them."""

import math
from collections.abc import Callable
from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler
from sqlalchemy import Connection

from ajaxspider.crawl.storing.writer import Job, Store, Writer
from ajaxspider.site.memory import Site, Sites
from ajaxspider.site.tables import Unsaved
from ajaxspider.store.site_memory import MemoryTable, Stored

SYNC_SECONDS = 2


class SiteMemory:
    """Without a store, what it learns lasts for the process."""

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self.sites = Sites(self._new_site)
        self._store = store
        self._writer: Writer | None = None
        self._unsaved: Unsaved = {}
        self._wanted: list[str] = []  # the sites that the next batch is to load
        self._loading: set[str] = set()
        self._sync_at = 0.0
        self._read_at: float | None = None  # on the database's clock
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    async def loaded(self, url: str) -> Site:
        """The site's memory, with all that the store knows of it."""
        site = self.sites.of(url)
        if self._writer and site.name in self._loading:
            await self._writer.flush()
        return site

    def take(self) -> Job | None:
        assert self._writer
        is_shared = self._writer.engine.name == "postgresql"
        if not self._wanted and not (monotonic() >= self._sync_at and (self._unsaved or is_shared)):
            return None
        self._sync_at = monotonic() + SYNC_SECONDS
        table = MemoryTable(self._writer.crawl_id)
        changes, wanted, since = dict(self._unsaved), self._wanted, self._read_at
        self._unsaved.clear()
        self._wanted = []

        def job(connection: Connection) -> Callable[[], None]:
            table.write(connection, changes)
            now = table.now(connection) if is_shared else None
            stored = [row for name in wanted for row in table.load(connection, name)]
            stored += table.changed_since(connection, since) if since else []
            return lambda: self._committed(stored, wanted, now)

        return job

    def _committed(self, stored: Stored, loaded: list[str], now: float | None) -> None:
        for topic, key, entry in stored:
            if site := self.sites.named(topic.site):
                site.merge(topic, key, entry)
        self._loading.difference_update(loaded)
        self._read_at = now

    def _new_site(self, name: str) -> Site:
        if not self._writer:
            return Site(name)
        self._wanted.append(name)
        self._loading.add(name)
        return Site(name, self._unsaved)

    def _open(self) -> None:
        # The frontier or the pipeline has opened the store by now, if this crawl has one.
        if writer := self._store.writer:
            self._writer = writer
            writer.attach(self)

    async def _close(self) -> None:
        if self._writer:
            await self._writer.flush()
            self._sync_at = -math.inf
            await self._writer.detach(self)
            self._writer = None
