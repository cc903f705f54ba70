"""Stops a crawl whose settings are wrong before it makes a request, and logs it in with AJAX_LOGIN."""

import logging
import math
from typing import Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.cookies import LocalStorage, from_browser
from ajaxspider.crawl.download.login import read_login
from ajaxspider.crawl.flag import spider_options
from ajaxspider.crawl.shortcuts import shortcuts_in
from ajaxspider.errors import AjaxError
from ajaxspider.politeness.secrets import keep_cookie, keep_stored_value

logger = logging.getLogger(__name__)

ENGINES = ("chromium", "light", "api")


class Startup:
    """The login's cookies go into the default jar. Its localStorage is kept here, for the pages."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.local_storage: LocalStorage = {}
        crawler.signals.connect(self._spider_opened, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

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
            keep_cookie(cookie.name, cookie.value or "")
        for name, value in (item for items in login.local_storage.values() for item in items.items()):
            keep_stored_value(name, value)
        if expired := sum(cookie.is_expired() for cookie in cookies):
            logger.warning("AJAX_LOGIN: %d of the %d cookies in %s have expired", expired, len(cookies), path)
        self.local_storage = login.local_storage


def _check_settings(settings: BaseSettings) -> None:
    shortcuts_in(settings)
    if (engine := settings["AJAX_ENGINE"]) not in ENGINES:
        raise AjaxError(f"AJAX_ENGINE must be 'chromium', 'light' or 'api', not {engine!r}")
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
