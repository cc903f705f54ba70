"""Pages through lists that the server's session tells apart, where /list?page=2 continues whichever was opened last."""

import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, urldefrag, urlsplit

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.guard.parameters import query_fields
from ajaxspider.guard.readonly import Guard
from ajaxspider.page.exploration import Link

logger = logging.getLogger(__name__)

LIST = "_ajax_list"  # meta key: the address of the list whose session a request belongs to
REOPENS = "_ajax_reopens"  # meta key: the request only opens that list, and its text is stored already
MAX_PAGERS = 2000
MAX_LISTS = 200  # that share one pager


@dataclass
class _Pager:
    """One address of a next page, and the lists that lead to it."""

    lists: dict[int, str] = field(default_factory=dict)  # by the hash of their first page's text
    texts: set[int] = field(default_factory=set)  # that it has given in their sessions


class SessionListsMiddleware:
    """When lists with different rows have the same "next" link, each is opened again with cookies of its own.

    Its further pages are stored under their address and a fragment that names the list. It is left as soon as one of
    them repeats another list's, since the session then makes no difference.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._pagers: LRUCache[str, _Pager] = LRUCache(MAX_PAGERS)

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
        guard, url = Services.of(self._crawler).guard, urldefrag(response.url).url
        is_next = (it for it in response.state.links if guard.words.label_role(it.text) == "next")
        link = next((it for it in is_next if guard.endpoints.is_paged(query_fields(it.url))), None)
        text = hash(response.state.text)
        if opened := response.meta.get(LIST):
            texts = self._pagers.setdefault(url, _Pager()).texts
            if link and (REOPENS in response.meta or text not in texts):
                yield _in_session(response, link, opened)
            texts.add(text)
        elif link and _selection(link.url, guard) != _selection(url, guard):
            lists = self._pagers.setdefault(link.url, _Pager()).lists
            if text not in lists and url not in lists.values() and len(lists) < MAX_LISTS:
                lists[text] = url
                yield from self._reopened(response, link, list(lists.values()), guard)

    def _reopened(self, response: Response, link: Link, lists: list[str], guard: Guard) -> Iterator[Request]:
        if len(lists) == 2 and guard.memory.has_login:
            logger.warning(
                "%s continues several lists. A login has one session, so only one is read to its end", link.url
            )
        if len(lists) > 1 and not guard.memory.has_login:
            for url in lists if len(lists) == 2 else lists[-1:]:
                request = _in_session(response, Link(url), url)
                request.meta[REOPENS] = True
                yield request


def _selection(url: str, guard: Guard) -> tuple[str, frozenset[tuple[str, str]]]:
    """All of an address but its page number."""
    return urlsplit(url).path, frozenset(guard.endpoints.without(query_fields(url), "paging_fields"))


def _in_session(response: Response, link: Link, opened: str) -> Request:
    assert response.request
    name = quote(opened.split("/", 3)[-1], safe="/=")
    meta: dict[str, Any] = {key: response.meta[key] for key in ("ajax", "proxy") if key in response.meta}
    meta |= {"ajax_link": link, "cookiejar": opened, LIST: opened}
    return Request(f"{urldefrag(link.url).url}#!{name}", response.request.callback, meta=meta)
