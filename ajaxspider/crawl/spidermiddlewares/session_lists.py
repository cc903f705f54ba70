"""Pages through lists that the server's session tells apart, where /list?page=2 continues whichever was opened last."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, Self
from urllib.parse import quote, urldefrag

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.explorer.audit.shared_pagers import MAX_PAGERS, SharedPagers, next_link
from ajaxspider.page.exploration import Link

LIST = "_ajax_list"  # meta key: the address of the list whose session a request belongs to
REOPENS = "_ajax_reopens"  # meta key: the request only opens that list, and its text is stored already


class SessionListsMiddleware:
    """When lists with different rows have the same "next" link, each is opened again with cookies of its own.

    Its further pages are stored under their address and a fragment that names the list. It is left as soon as one of
    them repeats another list's, since the session then makes no difference.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._pagers = SharedPagers()
        self._texts: LRUCache[str, set[int]] = LRUCache(MAX_PAGERS)  # that each address gave in the lists' sessions

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        is_reopened = response.request is not None and REOPENS in response.meta
        async for output in result:
            if not is_reopened:
                yield output
        # Only a spider with a scope follows links by itself.
        if isinstance(response, AjaxResponse) and response.request and hasattr(self._crawler.spider, "scope"):
            for request in self._onward(response) if response.state.index == 0 else ():
                yield request

    def _onward(self, response: AjaxResponse) -> Iterator[Request]:
        guard = Services.of(self._crawler).guard
        if guard.memory.has_login:  # it has only one session, and the page gets a doubt instead
            return
        if opened := response.meta.get(LIST):
            texts, text = self._texts.setdefault(urldefrag(response.url).url, set()), hash(response.state.text)
            if (REOPENS in response.meta or text not in texts) and (link := next_link(response.state, guard)):
                yield _in_session(response, link, opened)
            texts.add(text)
        elif len(lists := self._pagers.add(response.state, guard)) > 1:
            for url in lists if len(lists) == 2 else lists[-1:]:
                request = _in_session(response, Link(url), url)
                request.meta[REOPENS] = True
                yield request


def _in_session(response: Response, link: Link, opened: str) -> Request:
    assert response.request
    name = quote(opened.split("/", 3)[-1], safe="/=")
    meta: dict[str, Any] = {key: response.meta[key] for key in ("ajax", "proxy") if key in response.meta}
    meta |= {"ajax_link": link, "cookiejar": opened, LIST: opened}
    return Request(f"{urldefrag(link.url).url}#!{name}", response.request.callback, meta=meta)
