"""Ties each file to the pages that offer it, whether or not files are read."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.attachments.kinds import is_file_url, names_a_file
from ajaxspider.crawl.flag import FILE_OUTCOME, WANTED_FILE, reads_files
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import file_offered, summarising, url_dropped
from ajaxspider.page.exploration import Link
from ajaxspider.politeness.urls import BINARY_FILE, Scope, canonical, without_login

OFFERED_BY = "_ajax_page"  # meta key: the page that has the link


@dataclass
class File:
    """What became of a file. Its text is in a PageItem."""

    key_fields: ClassVar = ("url",)

    url: str
    page_url: str | None
    name: str
    path: str | None
    problem: str | None
    detail: str


class OffersMiddleware:
    """Most files are known by their links. The others are known once their download has begun."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._reads = reads_files(crawler.settings)
        crawler.signals.connect(self._dropped, url_dropped)
        crawler.signals.connect(self._summary, summarising)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        page = None
        if isinstance(response, AjaxResponse):
            page = response.exploration
            for link in filter(names_a_file, response.state.links):
                self._offer(page.url, link)
        async for output in result:
            if page and isinstance(output, Request) and "ajax_link" in output.meta:
                output.meta[OFFERED_BY] = page.url
                if self._reads and is_file_url(output.url):
                    output.meta[WANTED_FILE] = True
            yield output
        if page and page.engine == "file":
            self._found_late(response.meta, page.url)
            yield File(page.url, response.meta.get(OFFERED_BY), **response.meta[FILE_OUTCOME], detail=page.detail)

    def _dropped(self, request: Request, reason: str) -> None:
        if reason != "binary":
            return
        if was_requested := not BINARY_FILE.search(request.url.partition("?")[0]):
            self._found_late(request.meta, request.url)
        scope = getattr(self._crawler.spider, "scope", None)
        in_scope = not (isinstance(scope, Scope) and scope.refusal(request.url))
        if not self._reads and in_scope and (was_requested or is_file_url(request.url)):
            self._crawler.stats.inc_value("ajax/files/left")

    def _found_late(self, meta: dict[str, Any], url: str) -> None:
        """``url`` is where the link's redirects ended, and so where the file's text is stored."""
        if OFFERED_BY in meta and isinstance(link := meta.get("ajax_link"), Link):
            self._offer(meta[OFFERED_BY], Link(url, link.text))

    def _offer(self, page_url: str, link: Link) -> None:
        try:
            url = without_login(canonical(link.url)).partition("#")[0]
        except ValueError:
            return
        self._crawler.signals.send_catch_log(file_offered, page_url=page_url, url=url, label=link.text)

    def _summary(self) -> dict[str, str]:
        stats = self._crawler.stats.get_stats()
        counts = {
            key.removeprefix("ajax/files/"): count for key, count in stats.items() if key.startswith("ajax/files/")
        }
        if left := counts.get("left"):
            return {"Files": f"{left:,} not read: add -s AJAX_FILES=True to store their text"}
        return {"Files": ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())}
