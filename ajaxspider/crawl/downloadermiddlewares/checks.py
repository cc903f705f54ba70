"""The downloader middleware that decides what may become of a request. The download handler does the work."""

import logging
from typing import Self
from weakref import WeakSet

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.bodies import NOT_A_PAGE
from ajaxspider.crawl.download.robots import FOR_ROBOTS
from ajaxspider.crawl.download.transport import FROM_PUBLIC, PrivateAddress, Transport
from ajaxspider.crawl.drops import NotDownloaded, drop
from ajaxspider.crawl.flag import options_for
from ajaxspider.errors import AjaxError
from ajaxspider.politeness.pace import Stopping

logger = logging.getLogger(__name__)


class AjaxMiddleware:
    """Drops requests with a bad flag or a private address, and links that are out of scope or lead to files."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._transport = Transport.of(crawler)
        self._put_back: WeakSet[Request] = WeakSet()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        try:
            options = options_for(request, self._crawler.spider)
        except AjaxError as error:
            logger.error("Not downloading %s: %s", request, error)
            raise NotDownloaded(str(error)) from None
        if reason := self._now_out_of_scope(request):
            drop(self._crawler, request, reason)
            raise IgnoreRequest("The link was queued under other rules")
        is_guarded = options is not None or "ajax_link" in request.meta or FOR_ROBOTS in request.meta
        if is_guarded and FROM_PUBLIC in request.meta:
            await self._check_address(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if NOT_A_PAGE in response.flags and response.status < 300:
            drop(self._crawler, request, "binary")
            raise IgnoreRequest("The link leads to a file, not to a page")
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """A request that the end of the crawl overtook goes back to the scheduler, which may keep it for next time."""
        # Only once, because engine.download_async does not schedule the request but tries it again.
        if not isinstance(exception, Stopping) or request in self._put_back:
            return None
        again = request.replace(dont_filter=True)
        self._put_back.add(again)
        return again

    def _now_out_of_scope(self, request: Request) -> str | None:
        """A resumed crawl may have another ``deny``, ``allow`` or depth than the one that queued the link."""
        judge = getattr(self._crawler.spider, "_queued_refusal", None)
        return judge(request) if judge and "ajax_link" in request.meta and "redirect_urls" not in request.meta else None

    async def _check_address(self, request: Request) -> None:
        # The environment's proxy is set only further down the middlewares, and it changes who resolves the name.
        routed = Request(request.url, meta={FROM_PUBLIC: request.meta[FROM_PUBLIC]})
        internals.share_proxy(self._crawler, request, routed)
        try:
            await self._transport.check_address(routed)
        except PrivateAddress as refusal:
            logger.warning("Not downloading %s: %s", request, refusal)
            drop(self._crawler, request, "private")
            raise
