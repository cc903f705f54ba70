"""Runs a request's callback once for each state of its page."""

from collections.abc import AsyncIterator
from typing import Any, Self
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response

from ajaxspider.crawl import internals
from ajaxspider.crawl.response import AjaxResponse


class StatesMiddleware:
    """The outermost spider middleware. Later states take the same way as the first, so every other one sees them."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._requests: WeakKeyDictionary[Response, Request] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_spider_input(self, response: Response) -> None:
        if isinstance(response, AjaxResponse) and response.state_index == 0 and len(response.exploration.states) > 1:
            assert response.request
            self._requests[response] = response.request.copy()  # before the callback can change its meta

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        request = self._requests.pop(response, None)
        try:
            async for output in result:
                yield output
        except CloseSpider:
            raise
        except Exception:
            await self._scrape_later_states(response, request)
            raise
        await self._scrape_later_states(response, request)

    def process_spider_exception(self, response: Response, exception: Exception) -> AsyncIterator[Any] | None:
        """The callback failed before it gave any output. That must not cost the other states."""
        request = self._requests.pop(response, None)
        return (
            None if request is None or isinstance(exception, CloseSpider) else self._fail(response, request, exception)
        )

    async def _fail(self, response: Response, request: Request, exception: Exception) -> AsyncIterator[Any]:
        await self._scrape_later_states(response, request)
        raise exception
        yield

    async def _scrape_later_states(self, response: Response, request: Request | None) -> None:
        if request is None or not isinstance(response, AjaxResponse):
            return
        for state in response.exploration.states[1:]:
            own = request.copy()
            later = response.replace(url=state.url, body=state.html, state_index=state.index, request=own)
            await internals.scrape(self._crawler, later, own)
