"""With AJAX_ARTICLES, one more item for each page: its main text, author and date."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ajaxspider.content.main_text import main_text_of
from ajaxspider.crawl import internals
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import State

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
        self.turn = asyncio.Lock()  # more threads would only wait for each other

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            wanted = crawler.settings.getbool("AJAX_ARTICLES")
        except ValueError:
            internals.fail(crawler, AjaxError("AJAX_ARTICLES must be True or False"))
            raise NotConfigured from None
        if not wanted:
            raise NotConfigured
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            yield output
        # The first state has all that "read more" added. Later ones repeat the article around other comments.
        if isinstance(response, AjaxResponse) and response.state_index == 0 and response.status == 200:
            async with self.turn:
                article = await asyncio.to_thread(article_of, response.state)
            assert self.crawler.stats
            self.crawler.stats.inc_value("ajax/articles/found" if article else "ajax/articles/none")
            if article:
                yield article


def article_of(state: State) -> Article | None:
    if len(state.html) > MAX_HTML:
        return None
    found = main_text_of([state], datetime.now())
    return Article(state.url, found.title, found.author, found.date, found.text) if found.text else None
