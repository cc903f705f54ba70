"""Makes a request of its own for each search, so that searches resume and spread over workers as pages do."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote_to_bytes, urlsplit

import msgspec
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl import internals
from ajaxspider.crawl.flag import SEARCH, options_in, written_options
from ajaxspider.errors import AjaxError
from ajaxspider.inputs.searches import searches

FORM_ENCODINGS = ("utf-8", "gb18030", "big5")


class SearchesMiddleware:
    """A spider's searches are made at its start URLs, and those in ``meta["ajax"]`` at that request's address."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            for each in self._searches(output) if isinstance(output, Request) else [output]:
                yield each

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        search = response.meta.get(SEARCH) if response.request else None
        async for output in result:
            if not isinstance(output, Request):
                yield output
                continue
            if search and _repeats(output.url, search):
                output.meta.setdefault(SEARCH, search)
            for request in self._searches(output, own_only=True) if "ajax" in output.meta else [output]:
                yield request

    def _searches(self, request: Request, own_only: bool = False) -> Iterator[Request]:
        spider = self._crawler.spider
        try:
            options, own = written_options(request, spider), options_in(request.meta.get("ajax"))
        except AjaxError:
            options = None  # the downloader reports it to the errback
        if options is None or not options.has_searches or (own_only and "steps" not in own):
            yield request
            return
        try:
            found = searches(options.steps, getattr(spider, "locate", _in_current_folder))
        except AjaxError as error:
            internals.fail(self._crawler, error)
            return
        for steps, values in found:
            self._crawler.stats.inc_value("ajax/searches")
            flag = own | {"steps": msgspec.to_builtins(list(steps))}
            yield request.replace(meta=request.meta | {"ajax": flag, SEARCH: values})


def _in_current_folder(name: str) -> Path:
    return Path(name).expanduser()


def _repeats(url: str, search: dict[str, str]) -> bool:
    """Whether a link leads to more of a search's results: a plain form puts its values in their addresses."""
    pairs = urlsplit(url).query.replace("+", " ").split("&")
    sent = {unquote_to_bytes(pair.partition("=")[2]) for pair in pairs}
    return any(value.encode(name, "replace") in sent for value in search.values() if value for name in FORM_ENCODINGS)
