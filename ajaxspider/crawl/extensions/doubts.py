"""Counts the doubts about a crawl's pages, and groups them by cause in the summary."""

from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import summarising
from ajaxspider.page.exploration import NEXT_STEPS, DoubtCause
from ajaxspider.politeness.secrets import masked
from ajaxspider.terminal import counted


class Doubts:
    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats
        self._examples: dict[DoubtCause, str] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        doubts = cls(crawler)
        # Not page_explored, since a middleware may add a doubt after it.
        crawler.signals.connect(doubts.count, signals.response_received)
        crawler.signals.connect(doubts.rows, summarising)
        return doubts

    def count(self, response: Response) -> None:
        if isinstance(response, AjaxResponse):
            for cause, evidence in {doubt.cause: doubt.evidence for doubt in response.exploration.doubts[::-1]}.items():
                self._stats.inc_value(f"ajax/doubt/{cause}")
                self._examples.setdefault(cause, masked(f"{response.exploration.url} ({evidence})"))

    def rows(self) -> dict[str, str]:
        pages = {cause: self._stats.get_value(f"ajax/doubt/{cause}") for cause in self._examples}
        groups = (
            f"{counted(pages[cause], 'page')} {cause}, such as {self._examples[cause]}\nNext: {NEXT_STEPS[cause]}"
            for cause in sorted(pages, key=pages.__getitem__, reverse=True)
        )
        return {"Doubts": "\n".join(groups)}
