"""The one owner of what a crawl's components share."""

from functools import cached_property
from typing import Self

from scrapy.crawler import Crawler

from ajaxspider.crawl.learning.groups import Groups
from ajaxspider.crawl.learning.memory import SiteMemory
from ajaxspider.crawl.learning.parking import Parking
from ajaxspider.crawl.shortcuts import Name, shortcuts_in
from ajaxspider.crawl.storing.history import History
from ajaxspider.crawl.storing.writer import Store
from ajaxspider.guard.readonly import Guard
from ajaxspider.words.vocabulary import Words


class Services:
    """An extension, so that each crawler has one. What depends on a setting raises AjaxError for a mistake in it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.store = Store(crawler)
        self.history = History(is_update=crawler.settings.get("AJAX_RUN") == "update")
        self.groups = Groups(crawler)
        self.memory = SiteMemory(crawler, self.store)
        self.parking = Parking(crawler, self.memory.sites, self.groups)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        services = crawler.get_extension(cls)
        assert services, "ajaxspider.Addon is not in ADDONS"
        return services

    @cached_property
    def guard(self) -> Guard:
        return Guard(Words.load(self._crawler.settings.getdict("AJAX_WORDS")))

    @cached_property
    def shortcuts(self) -> frozenset[Name]:
        return shortcuts_in(self._crawler.settings)
