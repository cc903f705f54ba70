"""Tells the store which exploration of its URL a PageItem came from, and keeps back what an update does not need."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.storing.origin import PLAIN, UNCHANGED, Origin, variant_of
from ajaxspider.crawl.storing.target import stores_items
from ajaxspider.items import PageItem


class OriginMiddleware:
    """Notes the origin on each PageItem, since a pipeline is not given the response. Feeds do not show it.

    In an update it also drops the items of an unchanged page.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not stores_items(crawler.settings):
            raise NotConfigured
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            if UNCHANGED in response.flags and not isinstance(output, Request):
                continue
            if isinstance(output, PageItem) and response.request:
                first_state = response.exploration.first_state if isinstance(response, AjaxResponse) else 0
                if (origin := Origin(variant_of(response.request, self._crawler.spider), first_state)) != PLAIN:
                    vars(output)["_origin"] = origin
            yield output
