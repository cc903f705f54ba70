"""The spider middleware that cleans and sifts the links that crawled pages offer."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from ajaxspider.crawl.drops import drop
from ajaxspider.crawl.transport import FROM_PUBLIC
from ajaxspider.politeness.urls import Scope, canonical, flaw


class PurificationMiddleware(BaseSpiderMiddleware):
    """Judges only requests with ``meta["ajax_link"]``: one that the spider made up is the user's own decision."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._max_length = crawler.settings.getint("URLLENGTH_LIMIT")
        crawler.signals.connect(self._count_duplicate, signals.request_dropped)

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        if "ajax_link" not in request.meta:
            return request
        try:
            url = canonical(request.url)
        except ValueError:
            drop(self.crawler, request, "malformed")
            return None
        if reason := flaw(url, self._max_length) or self._scope_refusal(url):
            drop(self.crawler, request, reason)
            return None
        if response is not None and response.meta.get(FROM_PUBLIC):
            request.meta[FROM_PUBLIC] = True
        return request if url == request.url else request.replace(url=url)

    def _scope_refusal(self, url: str) -> str | None:
        scope = getattr(self.crawler.spider, "scope", None)
        return scope.refusal(url) if isinstance(scope, Scope) else None

    def _count_duplicate(self, request: Request) -> None:
        # No url_dropped: the address is not lost, since its first request stands.
        if "ajax_link" in request.meta:
            self.crawler.stats.inc_value("ajax/dropped/duplicate")
