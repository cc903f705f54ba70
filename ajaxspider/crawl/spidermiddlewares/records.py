"""With AJAX_RECORDS, an item for each post and row that is found in a page with no selector."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self

import msgspec
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ajaxspider.crawl import internals
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.errors import AjaxError
from ajaxspider.records.posts.layout import Layout
from ajaxspider.records.record import FoundRecord
from ajaxspider.records.sites import Page, SiteRecords
from ajaxspider.site.tables import digest


class RecordsMiddleware:
    """Adds a page's records to the output of its first state, and keeps the layouts of posts in the site's memory."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._finder = SiteRecords()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            wanted = crawler.settings.getbool("AJAX_RECORDS")
        except ValueError:
            internals.fail(crawler, AjaxError("AJAX_RECORDS must be True or False"))
            raise NotConfigured from None
        if not wanted:
            raise NotConfigured
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            yield output
        if isinstance(response, AjaxResponse) and response.state_index == 0 and response.status < 400:
            async for record in self._records(response):
                self._crawler.stats.inc_value(f"ajax/records/{record.kind}")
                yield record

    async def _records(self, response: AjaxResponse) -> AsyncIterator[FoundRecord]:
        page = Page(response.exploration.states, _time_of_visit(response), response.exploration.search)
        memory = Services.of(self._crawler).memory.sites.of(response.url).post_layouts
        layouts = self._finder.layouts(page.host)
        for stored in memory.facts().values() if not layouts else ():
            layout = msgspec.convert(stored, Layout)
            layouts[layout.key] = layout
        before = set(layouts.values())
        for records in self._finder.read(page):
            for record in records:
                yield record
            if len(page.states) > 1:
                await asyncio.sleep(0)
        for layout in set(layouts.values()) - before:
            memory.set(digest(layout.key), msgspec.json.decode(msgspec.json.encode(layout)))


def _time_of_visit(response: Response) -> datetime:
    """The "3 minutes ago" of a page from the HTTP cache counts from when it was fetched."""
    if "cached" in response.flags:
        with suppress(ValueError):
            return parsedate_to_datetime((response.headers.get("Date") or b"").decode("latin-1"))
    return datetime.now()
