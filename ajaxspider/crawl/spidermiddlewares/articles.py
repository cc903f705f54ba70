"""With AJAX_ARTICLES, one more item for each page: its main text, author and date."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ajaxspider.crawl import internals
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError

MAX_HTML = 5_000_000  # characters; extraction takes more than linear time


@dataclass
class Article:
    key_fields: ClassVar = ("url",)

    url: str
    title: str | None
    author: str | None
    date: str | None
    main_text: str


class ArticlesMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.turn = asyncio.Lock()  # trafilatura has one parser for all threads

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            wanted = crawler.settings.getbool("AJAX_ARTICLES")
        except ValueError:
            internals.fail(crawler, AjaxError("AJAX_ARTICLES must be True or False"))
            raise NotConfigured from None
        if not wanted:
            raise NotConfigured
        if not find_spec("trafilatura"):
            internals.fail(crawler, AjaxError("AJAX_ARTICLES needs trafilatura: pip install 'ajaxspider[articles]'"))
            raise NotConfigured
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            yield output
        # The first state has all that "read more" added. Later ones repeat the article around other comments.
        if isinstance(response, AjaxResponse) and response.state_index == 0 and response.status == 200:
            async with self.turn:
                article = await asyncio.to_thread(article_of, response.state.html or response.text, response.url)
            assert self.crawler.stats
            self.crawler.stats.inc_value("ajax/articles/found" if article else "ajax/articles/none")
            if article:
                yield article


def article_of(html: str, url: str) -> Article | None:
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

    if len(html) > MAX_HTML:
        return None
    # The extensive search for a date would take a copyright year for one.
    dates = {"extensive_search": False, "original_date": True}
    found = bare_extraction(html, url=url, with_metadata=True, include_comments=False, date_extraction_params=dates)
    if not isinstance(found, Document) or not found.text:
        return None
    return Article(url, found.title, found.author, found.date, found.text)
