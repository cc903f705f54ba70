"""Shows each page to its site's memory, and holds back the links that are not worth a request."""

from contextlib import suppress
from typing import Self

import msgspec
from cachetools import LRUCache
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from ajaxspider.crawl.flag import is_flagged
from ajaxspider.crawl.learning.links import KNOWN_PATH, REPEAT, followed_link
from ajaxspider.crawl.learning.probes import PROBE, ask_again
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import summarising, url_dropped
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.site.addresses import FollowedLink, address_of
from ajaxspider.site.backoff import is_probe
from ajaxspider.site.memory import Site
from ajaxspider.site.seen import CELL_BORDER, NO_PAGE

MAX_SITES = 100
# A page that ended otherwise may have had more, so its lack of news says nothing of its pattern.
TELLING_ENDS = frozenset({*COMPLETE, "blocked", "max_states", "max_depth"})


class ParkingMiddleware:
    """It judges a link when its turn comes, by all that was learned while it waited."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._services = Services.of(crawler)
        self._parking = self._services.parking
        self._kept_for_probe: LRUCache[str, tuple[Request, list[str]]] = LRUCache(MAX_SITES)
        crawler.signals.connect(self._parking.rank, signals.request_scheduled)
        crawler.signals.connect(self._parking.summary, summarising)
        crawler.signals.connect(self._request_dropped, signals.request_dropped)
        crawler.signals.connect(self._url_dropped, url_dropped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if is_flagged(request, self._crawler.spider):
            await self._services.memory.loaded(request.url)
            if "parking" in self._services.shortcuts:
                self._parking.check(request)

    async def process_response(self, request: Request, response: Response) -> Response:
        if PROBE in request.meta:
            return response
        if response.status < 300 and (isinstance(response, AjaxResponse) or followed_link(request)):
            await self._read(request, response)
        elif response.status in (404, 410):
            self._parking.learn(request, NO_PAGE)
        return response

    async def _read(self, request: Request, response: Response) -> None:
        sites, link = self._services.memory.sites, followed_link(request) or FollowedLink(request.url)
        page = response.exploration if isinstance(response, AjaxResponse) else None
        if not isinstance(response, TextResponse):
            return  # a file, whose text is not read here
        site, lines = sites.of(response.url), _lines_of(response)
        news = site.seen.add(link, page.url if page else response.url, lines) if lines else NO_PAGE
        sites.weigh(site)
        request.meta[REPEAT], request.meta[KNOWN_PATH] = not news.has_wording, news.is_known_path
        if not news.is_gain:
            self._crawler.stats.inc_value("ajax/repeated_pages")
        # The views of a doubted page all share its doubt.
        if news.is_gain or not page or page.stop_reason in TELLING_ENDS or (page.doubts and link.is_view):
            self._parking.learn(request, news)
        if news.is_gain and not news.has_wording and "parking" in self._services.shortcuts:
            await self._look_for_noise(site, request, lines)

    async def _look_for_noise(self, site: Site, request: Request, lines: list[str]) -> None:
        """Figures alone keep this pattern going, as a clock would for ever. So now and then a page is read twice."""
        site.pages_of_figures += 1
        if is_probe(site.pages_of_figures + 1):
            self._kept_for_probe[site.name] = request, lines  # till the next such page, when a clock has moved on
        elif kept := self._kept_for_probe.pop(site.name, None):
            earlier, before = kept
            if answer := await ask_again(self._crawler, earlier, earlier.url):
                site.seen.note_second_visit(before, _lines_of(answer))

    def _request_dropped(self, request: Request) -> None:
        if "redirect_urls" in request.meta:  # the link led to a page that the crawl has already
            self._parking.learn(request, NO_PAGE)

    def _url_dropped(self, request: Request, reason: str) -> None:
        if reason == "binary" and "download_slot" in request.meta:  # only its download showed that it is no page
            self._parking.learn(request, NO_PAGE)


def _lines_of(response: Response) -> list[str]:
    """Of other types than HTML, only plain text is stored. A table's export is compared with its page row by row."""
    if isinstance(response, AjaxResponse):
        states = response.exploration.states
        return [states[0].title, *(line for state in states for line in state.text.split("\n"))]
    is_plain = (response.headers.get("Content-Type") or b"").lower().startswith((b"text/plain", b"text/markdown"))
    lines = response.text.splitlines() if is_plain and isinstance(response, TextResponse) else []
    is_csv = address_of(response.url).path.endswith(".csv")
    return [line.replace(",", CELL_BORDER) if is_csv else _as_cells(line) for line in lines]


def _as_cells(line: str) -> str:
    """A row of JSON Lines, as a table would show it."""
    with suppress(msgspec.DecodeError, RecursionError):
        if line.startswith("{"):
            return CELL_BORDER.join(map(str, msgspec.json.decode(line).values()))
    return line
