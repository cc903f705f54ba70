"""Tells the store which exploration of its URL a PageItem came from, and keeps back what an update does not need."""

from collections.abc import AsyncIterator
from hashlib import blake2b
from typing import Any, NamedTuple, Self

import msgspec
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ajaxspider.crawl.flag import options_for
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.storing.target import stores_items
from ajaxspider.items import PageItem

UNCHANGED = "unchanged"  # a response's flag: it was made from the page's snapshot
OLDER_PAGES = "_ajax_older_pages"  # meta key: the links to a list's later pages, whose rows are stored already


class Origin(NamedTuple):
    variant: str = ""
    first_state: int = 0


PLAIN = Origin()


def variant_of(request: Request, spider: Spider | None) -> str:
    """A digest of the request's steps and body, or nothing for a plain GET. A search's values are in its steps."""
    steps = options.steps if (options := options_for(request, spider)) else ()
    if not steps and not request.body:
        return ""
    return blake2b(msgspec.json.encode([steps, request.body]), digest_size=16).hexdigest()


def origin_of(item: PageItem) -> Origin:
    return getattr(item, "_origin", PLAIN)


class OriginMiddleware:
    """Notes the origin on each PageItem, since a pipeline is not given the response. Feeds do not show it.

    In an update it also drops the items of an unchanged page, and the requests for a list's older pages.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not stores_items(crawler.settings):
            raise NotConfigured
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        older = set(response.request.meta.get(OLDER_PAGES, ())) if response.request else ()
        async for output in result:
            if isinstance(output, Request):
                if output.url in older:
                    self._crawler.stats.inc_value("ajax/dropped/already_stored")
                    continue
            elif UNCHANGED in response.flags:
                continue
            if isinstance(output, PageItem) and response.request:
                first_state = response.exploration.first_state if isinstance(response, AjaxResponse) else 0
                if (origin := Origin(variant_of(response.request, self._crawler.spider), first_state)) != PLAIN:
                    vars(output)["_origin"] = origin
            yield output
