"""The downloader middleware that decides what may become of a request. The download handler does the work."""

import logging
import math
from typing import Self
from weakref import WeakSet

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.settings import BaseSettings

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.bodies import NOT_A_PAGE
from ajaxspider.crawl.download.cookies import LocalStorage, from_browser
from ajaxspider.crawl.download.login import read_login
from ajaxspider.crawl.download.robots import FOR_ROBOTS
from ajaxspider.crawl.download.transport import FROM_PUBLIC, PrivateAddress, Transport
from ajaxspider.crawl.drops import NotDownloaded, drop
from ajaxspider.crawl.flag import options_for, spider_options
from ajaxspider.errors import AjaxError
from ajaxspider.politeness.pace import Stopping

logger = logging.getLogger(__name__)


class AjaxMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._transport = Transport.of(crawler)
        self._put_back: WeakSet[Request] = WeakSet()
        self.local_storage: LocalStorage = {}
        internals.use_bundled_suffix_list()
        crawler.signals.connect(self._spider_opened, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        try:
            options = options_for(request, self._crawler.spider)
        except AjaxError as error:
            logger.error("Not downloading %s: %s", request, error)
            raise NotDownloaded(str(error)) from None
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

    def _spider_opened(self, spider: Spider) -> None:
        try:
            spider_options(spider)
            _check_settings(self._crawler.settings)
            if path := self._crawler.settings["AJAX_LOGIN"]:
                self._log_in(path)
        except AjaxError as error:
            internals.fail(self._crawler, error)

    def _log_in(self, path: str) -> None:
        jar = internals.cookie_jar(self._crawler, None)
        if jar is None:
            raise AjaxError("AJAX_LOGIN needs cookies, but COOKIES_ENABLED or the cookies middleware is off")
        login = read_login(path)
        cookies = [from_browser(cookie) for cookie in login.cookies]
        for cookie in cookies:
            jar.set_cookie(cookie)
        if expired := sum(cookie.is_expired() for cookie in cookies):
            logger.warning("AJAX_LOGIN: %d of the %d cookies in %s have expired", expired, len(cookies), path)
        self.local_storage = login.local_storage


def _check_settings(settings: BaseSettings) -> None:
    if (engine := settings["AJAX_ENGINE"]) not in ("chromium", "light"):
        raise AjaxError(f"AJAX_ENGINE must be 'chromium' or 'light', not {engine!r}")
    for name, read, least, wanted in (
        ("AJAX_PAGE_TIMEOUT", settings.getfloat, 0.001, "a number of seconds above 0"),
        ("AJAX_MAX_STATES", settings.getint, 0, "a whole number, 0 or more"),
    ):
        try:
            is_valid = least <= read(name) < math.inf
        except (TypeError, ValueError):
            is_valid = False
        if not is_valid:
            raise AjaxError(f"{name} must be {wanted}, not {settings[name]!r}")
