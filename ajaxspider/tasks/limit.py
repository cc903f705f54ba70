"""A task's max_pages. CLOSESPIDER_PAGECOUNT would count robots.txt, and let the pages under way overshoot."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from ajaxspider.crawl.drops import drop

COUNTED = "_ajax_counted"  # stays with a request through its redirects and retries


class PageLimit:
    """A downloader middleware that counts down the spider's ``pages_left``."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        meta = request.meta
        if COUNTED in meta or not ("ajax_link" in meta or "is_start_request" in meta):
            return
        counters = vars(self.crawler.spider)
        if counters["pages_left"] <= 0:
            drop(self.crawler, request, "max_pages")
            raise IgnoreRequest("The task's max_pages is reached")
        counters["pages_left"] -= 1
        meta[COUNTED] = True
