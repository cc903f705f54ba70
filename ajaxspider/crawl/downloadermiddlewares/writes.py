"""The downloader middleware that notices a link which acted, and keeps similar ones from being sent."""

import asyncio
from contextlib import suppress
from typing import Self
from urllib.parse import urljoin, urlsplit

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from ajaxspider.crawl.drops import drop
from ajaxspider.crawl.flag import options_for
from ajaxspider.crawl.services import Services
from ajaxspider.errors import AjaxError
from ajaxspider.guard.link_page import ids_in, link_operation
from ajaxspider.guard.memory import MAX_PATTERNS, PossibleWrite
from ajaxspider.guard.operations import Operation
from ajaxspider.guard.parameters import query_fields
from ajaxspider.guard.rules import rule_for_link
from ajaxspider.page.exploration import Link
from ajaxspider.politeness.secrets import masked
from ajaxspider.politeness.urls import without_login

MAX_WAIT_SECONDS = 10  # for the first link of its kind; an action is answered at once, and a page may take long


class WritesMiddleware:
    """A link that names an item and leads back to the page that offered it has done something instead of showing it.

    The links like it were queued before that was known, so they are stopped here. With a login, the first link of
    each kind goes alone.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._answered: LRUCache[Operation, asyncio.Event] = LRUCache(MAX_PATTERNS)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self._is_watched(request):
            return
        guard = Services.of(self._crawler).guard
        if guard.memory.has_login:
            await self._wait_for_first(link_operation(request.url))
        if guard.is_barred(request.url):
            drop(self._crawler, request, "read_only")
            raise IgnoreRequest("A link like it may have written")

    def process_response(self, request: Request, response: Response) -> Response:
        if self._is_watched(request):
            memory, operation = Services.of(self._crawler).guard.memory, link_operation(request.url)
            page = (request.headers.get("Referer") or b"").decode("latin-1")
            if not (reason := _sign_of_action(response, page)):
                memory.fruitful[operation] = True
            elif operation not in memory.fruitful and "cached" not in response.flags:
                shown, label = masked(without_login(request.url)), f'link "{_link_of(request).text}"'
                memory.note_write(PossibleWrite(str(operation), f"GET {shown}", label, masked(page), reason))
            self._release(operation)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if self._is_watched(request):
            self._release(link_operation(request.url))

    def _is_watched(self, request: Request) -> bool:
        if "ajax_link" not in request.meta or "redirect_urls" in request.meta or not ids_in(request.url):
            return False
        options = None
        with suppress(AjaxError):  # another middleware reports it
            options = options_for(request, self._crawler.spider)
        return options is None or rule_for_link(_link_of(request), [options]) != "accept"

    async def _wait_for_first(self, operation: Operation) -> None:
        if (answered := self._answered.get(operation)) is None:
            self._answered[operation] = asyncio.Event()
        elif not answered.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(answered.wait(), MAX_WAIT_SECONDS)

    def _release(self, operation: Operation) -> None:
        if answered := self._answered.get(operation):
            answered.set()


def _link_of(request: Request) -> Link:
    link = request.meta["ajax_link"]
    return link if isinstance(link, Link) else Link(request.url)


def _sign_of_action(response: Response, page: str) -> str | None:
    if response.status in (201, 204):
        return f"it was answered with status {response.status}"
    if response.status not in (302, 303) or not page:
        return None
    with suppress(ValueError):
        target = urljoin(response.url, (response.headers.get("Location") or b"").decode("latin-1"))
        # A link to a comment leads to its place on the page. An action may add a message to the address.
        is_same = urlsplit(target)[1:3] == urlsplit(page)[1:3] and set(query_fields(page)) <= set(query_fields(target))
        if is_same and "#" not in target and ids_in(target) <= ids_in(page) | {"0", "1"}:
            return "it led back to the page that offered it"
    return None
