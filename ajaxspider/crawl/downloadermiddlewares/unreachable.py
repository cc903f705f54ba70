"""Makes a failure of a crawl that reached no site at all, which is what a mistyped start URL gives."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DontCloseSpider, DownloadConnectionRefusedError

from ajaxspider.crawl import internals
from ajaxspider.crawl.flag import is_flagged
from ajaxspider.errors import AjaxError
from ajaxspider.politeness.urls import origin

CAUSES = {CannotResolveHostError: "no such host", DownloadConnectionRefusedError: "connection refused"}


class ReachMiddleware:
    """Scrapy's own exit code is left alone in a crawl without a flagged request."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._has_flagged = False
        self._mistake = ""
        crawler.signals.connect(self._spider_idle, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        self._has_flagged = self._has_flagged or is_flagged(request, self._crawler.spider)

    def process_exception(self, request: Request, exception: Exception) -> None:
        if cause := CAUSES.get(type(exception)):
            proxy = " through the proxy" if request.meta.get("proxy") else ""
            self._mistake = self._mistake or f"Cannot reach {origin(request.url)}{proxy}: {cause}"

    def _spider_idle(self) -> None:
        if self._has_flagged and self._mistake and not self._crawler.stats.get_value("response_received_count"):
            internals.fail(self._crawler, AjaxError(self._mistake))
            raise DontCloseSpider  # fail closes it, with its own reason
