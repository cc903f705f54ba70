"""Spares the site what an earlier visit already gave, and only that."""

import re
from datetime import timedelta
from typing import Self
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ajaxspider.crawl.flag import options_for
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.storing.history import SITEMAP_DATE, LastVisit
from ajaxspider.crawl.storing.origin import UNCHANGED
from ajaxspider.page.exploration import COMPLETE, Exploration, State
from ajaxspider.store.snapshots import SnapshotReader

CONDITIONS = {"If-None-Match": "etag", "If-Modified-Since": "last_modified"}
_MOMENT = re.compile(r"[T ](?!00:00(?::00)?(?![\d:]))\d\d:\d\d")  # midnight is how many sites write a day
_PERIOD = re.compile(r"\d{4}(?:-\d\d){0,2}")


class UpdateMiddleware:
    """With AJAX_RUN=update, asks whether a page has changed.

    A page that has not changed is answered from its snapshot, so that the spider finds its links.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._history = Services.of(crawler).history
        self._asked: WeakKeyDictionary[Request, AjaxResponse] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not Services.of(crawler).history.is_update and not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        options = options_for(request, self._crawler.spider)
        last = await self._history.last_visit(request) if options else None
        # The HTTP cache cannot know what is new, and must neither keep nor replay a part of a page.
        if self._history.is_update or (last and last.way_back is not None):
            request.meta["dont_cache"] = True
        if not (self._history.is_update and options and last and request.method == "GET"):
            return None
        wants_browser = options.browser == "always" and last.page.engine == "none"
        if wants_browser or not is_all_in_document(last) or not (stored := await self._stored_answer(last, request)):
            return None
        if has_same_sitemap_date(last, request):
            return stored
        if not any(name in request.headers for name in CONDITIONS):
            for name, validator in CONDITIONS.items():
                if value := last.page.validators.get(validator):
                    request.headers[name] = value.encode("latin-1")
            self._asked[request] = stored
        return None

    async def process_response(self, request: Request, response: Response) -> Response:
        if (stored := self._withdraw(request)) and response.status == 304:
            response = stored
        if UNCHANGED in response.flags:
            self._crawler.stats.inc_value("ajax/not_modified")
        elif isinstance(response, AjaxResponse) and response.exploration.caught_up:
            self._crawler.stats.inc_value("ajax/unchecked/older_rows")
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._withdraw(request)

    def _withdraw(self, request: Request) -> AjaxResponse | None:
        """A redirect would carry the conditions to another page."""
        if stored := self._asked.pop(request, None):
            for name in CONDITIONS:
                request.headers.pop(name, None)
        return stored

    async def _stored_answer(self, last: LastVisit, request: Request) -> AjaxResponse | None:
        states: list[State] | None = await self._history.read(lambda it: SnapshotReader(it).latest_states(last.page))
        # A link whose token was masked cannot be followed.
        if not states or any("***" in url for it in states for url in (it.url, *(link.url for link in it.links))):
            return None
        states = [replace(state, index=index) for index, state in enumerate(states)]
        page = Exploration(states[0].url, 200, states, "served", "none")
        return AjaxResponse(page.url, body=states[0].html, encoding="utf-8", flags=[UNCHANGED], exploration=page)


def is_all_in_document(last: LastVisit) -> bool:
    """An unchanged document says nothing of the comments that its scripts fetch."""
    page = last.page
    is_self_contained = page.requests == 0 and not (page.engine == "none" and page.rendered)
    return bool(page.validators and page.status == 200 and page.stop_reason in COMPLETE and is_self_contained)


def has_same_sitemap_date(last: LastVisit, request: Request) -> bool:
    written = last.page.validators.get("sitemap_date")
    if not written or written != request.meta.get(SITEMAP_DATE):
        return False
    # A day, a month or a year also covers a change that came later in it, in whatever zone.
    period, checked = _PERIOD.match(written), f"{last.page.last_seen - timedelta(days=1):%Y-%m-%d}"
    return bool(_MOMENT.search(written)) or (period is not None and period[0] < checked[: period.end()])


class RevalidationMiddleware:
    """Keeps the HTTP cache from taking a 304 for a document as proof that the data behind it is unchanged."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        cached = request.meta.get("cached_response")
        if isinstance(cached, AjaxResponse) and cached.exploration.requests:
            for name in CONDITIONS:
                request.headers.pop(name, None)
