"""Has an update check every page that the store knows, those that changed lately first."""

import time
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, NotConfigured
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro

from ajaxspider.crawl import internals
from ajaxspider.crawl.flag import DEPTH_UNKNOWN, KNOWN
from ajaxspider.crawl.services import Services
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import Link
from ajaxspider.store.history import KnownPage, known_pages

DAY = 86_400
LINK_FOR = "_request_for"  # an AjaxSpider's method; other spiders alone know which callback a page needs


class KnownPagesMiddleware:
    """Ranks the links to known pages, and when no link is left, asks for the known pages that none led to."""

    def __init__(self, crawler: Crawler, quiet_days: float) -> None:
        self._crawler = crawler
        self._quiet_seconds = quiet_days * DAY
        self._known: dict[str, KnownPage] | None = None  # by URL, as they were when this process began
        self._is_listing = self._has_listed = False
        crawler.signals.connect(self._idle, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not Services.of(crawler).history.is_update:
            raise NotConfigured
        try:
            days = crawler.settings.getfloat("AJAX_QUIET_DAYS")
        except ValueError:
            internals.fail(crawler, AjaxError("AJAX_QUIET_DAYS must be a number of days"))
            raise NotConfigured from None
        return cls(crawler, days)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        if self._known is None:
            self._known = await self._load()
        async for output in result:
            if isinstance(output, Request) and (page := self._known.get(output.url)):
                if max(time.time() - page.checked, 0) < self._quiet_seconds < time.time() - page.changed:
                    self._leave(output, "quiet")
                    continue
                output.meta[KNOWN] = True
                output.priority -= int(max(time.time() - page.changed, 0) / DAY).bit_length() + (not page.has_changed)
            yield output

    async def _load(self) -> dict[str, KnownPage]:
        services = Services.of(self._crawler)
        if not (writer := services.store.writer):
            return {}
        await writer.flush()
        return await services.history.read(lambda it: known_pages(it, writer.crawl_id)) or {}

    def _leave(self, request: Request, reason: str) -> None:
        assert self._known is not None
        if not (page := self._known[request.url]).is_left:
            self._known[request.url] = page._replace(is_left=True)
            self._crawler.stats.inc_value(f"ajax/unchecked/{reason}")

    def _idle(self) -> None:
        if not self._has_listed and not internals.has_failed(self._crawler):
            self._has_listed = self._is_listing = True
            deferred_from_coro(self._ask_for_the_rest())
        if self._is_listing:
            raise DontCloseSpider

    async def _ask_for_the_rest(self) -> None:
        """As a page's links, so that the scope and the guard judge them, and the frontier drops those it has had."""
        try:
            rest = [url for url, page in (await self._load()).items() if not page.in_this_run]
            if rest:
                source = Request("data:,", self._requests, meta={"depth": -1}, cb_kwargs={"urls": rest})
                await internals.scrape(self._crawler, Response(source.url), source)
        finally:
            self._is_listing = False
            internals.wake(self._crawler)

    def _requests(self, _: Response, urls: list[str]) -> Iterator[Request]:
        link_for = getattr(self._crawler.spider, LINK_FOR, None)
        for url in urls:
            if link_for and "***" not in url and (request := link_for(Link(url))):
                request.meta[DEPTH_UNKNOWN] = True
                yield request
            else:
                self._crawler.stats.inc_value("ajax/unchecked/unlinked")
