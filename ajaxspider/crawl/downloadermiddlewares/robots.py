"""Takes the place of Scrapy's robots.txt middleware, with the cache that the pages' requests use too."""

from functools import partial
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.robots import FOR_ROBOTS, robots_fetcher
from ajaxspider.crawl.download.transport import FROM_PUBLIC, Transport, header
from ajaxspider.crawl.drops import NotDownloaded, drop


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._transport = Transport.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt") or not request.url.startswith(("http:", "https:")):
            return
        rules = await self._transport.robots.rules(request.url, robots_fetcher(partial(self._download, request)))
        if rules.outage:
            self._crawler.stats.inc_value("ajax/dropped/robots_unreachable")  # no url_dropped: it is not for good
            raise NotDownloaded(rules.outage)
        if not rules.allow(request.url, self._transport.robots_agent(request)):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            drop(self._crawler, request, "robots")
            raise IgnoreRequest("Forbidden by robots.txt")

    async def _download(self, cause: Request, url: str, timeout: float) -> Response:
        """Through the engine, so that the project's middlewares and HTTP cache see it."""
        request = Request(url, NO_CALLBACK, priority=1000, dont_filter=True)
        request.meta.update(
            {FOR_ROBOTS: True, "dont_obey_robotstxt": True, "dont_redirect": True, "give_up_log_level": "DEBUG"},
            download_timeout=min(timeout, self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")),
            # In the host's own slot it could wait for pages that are waiting for it.
            download_slot=f"robots.txt of {urlparse_cached(request).netloc}",
        )
        if agent := header(cause, "User-Agent"):
            request.headers["User-Agent"] = agent
        internals.share_proxy(self._crawler, cause, request)
        is_elsewhere = urlparse_cached(request).hostname != urlparse_cached(cause).hostname
        if is_elsewhere and not await self._transport.is_private(cause):
            request.meta[FROM_PUBLIC] = urlparse_cached(cause).hostname
        self._crawler.stats.inc_value("robotstxt/request_count")
        response = await self._crawler.engine.download_async(request)
        self._crawler.stats.inc_value("robotstxt/response_count")
        self._crawler.stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        return response
