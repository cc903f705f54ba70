"""Stops a crawl whose settings are wrong before it makes a request."""

import math
from typing import Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from ajaxspider.crawl import internals
from ajaxspider.crawl.flag import spider_options
from ajaxspider.crawl.shortcuts import shortcuts_in
from ajaxspider.errors import AjaxError

ENGINES = ("chromium", "light", "api")


class Startup:
    """An extension that checks the spider's flag and the settings."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._spider_opened, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _spider_opened(self, spider: Spider) -> None:
        try:
            spider_options(spider)
            _check_settings(self._crawler.settings)
        except AjaxError as error:
            internals.fail(self._crawler, error)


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
