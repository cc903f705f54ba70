"""The download handlers that the project had before the add-on. They make every connection."""

import asyncio
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotSupported
from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler, load_object

from ajaxspider.crawl import internals
from ajaxspider.politeness.pace import Turn

PLAYWRIGHT_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"


class WrappedHandlers:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._by_scheme: dict[str, Any] = {}
        self._by_class: dict[type, Any] = {}
        self._reports_departures: dict[type, bool] = {}
        self._playwright_class: str | type = PLAYWRIGHT_HANDLER
        self._playwright: asyncio.Task[Any] | None = None

    def open(self) -> None:
        """Build the handlers as early as Scrapy would have, since they may connect to signals."""
        settings = self._crawler.settings
        for scheme, path in settings["_AJAX_WRAPPED_HANDLERS"].items():
            stock = settings["DOWNLOAD_HANDLERS_BASE"][scheme]
            cls = load_object(path or stock)
            if any(f"{base.__module__}.{base.__name__}" == PLAYWRIGHT_HANDLER for base in cls.__mro__):
                # It would start a driver at once, and it hands plain requests to the stock handler anyway.
                self._playwright_class, cls = cls, load_object(stock)
            if cls not in self._by_class:
                self._by_class[cls] = build_from_crawler(cls, self._crawler)
                internals.lift_connection_limits(self._by_class[cls])  # the pacer keeps them
                self._reports_departures[cls] = internals.report_departures(self._by_class[cls])
            self._by_scheme[scheme] = self._by_class[cls]

    async def download(self, request: Request, turn: Turn, *, playwright: bool = False) -> Response:
        scheme = request.url.partition(":")[0].lower()
        handler = await self._playwright_handler() if playwright else self._by_scheme.get(scheme)
        if handler is None:
            raise NotSupported(f"The download handler for {scheme} is disabled")
        if not self._reports_departures.get(type(handler)):
            turn.left()
        internals.on_departure.set(turn.left if turn.holds_line else None)
        response: Response = await handler.download_request(request)
        return response

    async def close(self) -> None:
        handlers = list(self._by_class.values())
        self._by_class.clear()
        starting, self._playwright = self._playwright, None
        if starting and starting.done() and not starting.exception():
            handlers.append(starting.result())
        for handler in handlers:
            await handler.close()

    async def _playwright_handler(self) -> Any:
        if self._playwright is None:
            self._playwright = asyncio.create_task(self._start_playwright())
        return await asyncio.shield(self._playwright)

    async def _start_playwright(self) -> Any:
        handler = build_from_crawler(load_object(self._playwright_class), self._crawler)
        await internals.start_playwright_handler(handler)
        return handler
