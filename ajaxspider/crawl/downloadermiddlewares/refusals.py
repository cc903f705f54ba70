"""Keeps a site's refusals from counting as pages that are done, and stops asking a site that has shut the crawl out."""

import asyncio
import logging
from collections import Counter
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urljoin

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.flag import is_flagged
from ajaxspider.crawl.learning.groups import WAITING, SetAside
from ajaxspider.crawl.learning.links import followed_link
from ajaxspider.crawl.learning.probes import PROBE, ask_again, withhold
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import summarising
from ajaxspider.site import refusals
from ajaxspider.site.memory import Site, site_name
from ajaxspider.site.refusals import Answer, Witness, note_witness, witness_against
from ajaxspider.site.seen import NO_PAGE
from ajaxspider.store.frontier import REFUSED, Outcome
from ajaxspider.terminal import counted, printable

logger = logging.getLogger(__name__)

REFUSING_STATUSES = frozenset({401, 403, 429})
RUN = 5  # URLs with one answer, at which the site is tested
MOST_BETWEEN_TESTS = 200
MAX_REPEATS = 2  # of pages whose answer proved to be a passing one
MAX_ANSWERS = 2000
SHOWN_SITES = 5
BLOCKED = Outcome("incomplete", "blocked")
SHUT_OUT = Outcome("incomplete", "blocked", REFUSED)


@dataclass
class Alike:
    """The URLs of one site that gave one answer."""

    answer: Answer
    requests: dict[str, Request] = field(default_factory=dict)  # by URL; those that no test has cleared yet
    test_at: int = RUN
    varies: bool = False
    doubted: int = 0  # of its pages, those that are marked incomplete for want of a witness
    repeats: int = 0
    was_asked_again: bool = False  # while they were too few for a test


class RefusalsMiddleware:
    """A downloader middleware that watches for URLs that all give one answer: a login, an error or the same text.

    The empty pages of an archive and the pages that are for members do that too. So it asks again for a page that
    had text of its own before. If that now gives the same answer, the login has expired or the site is blocking.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._services = Services.of(crawler)
        self._alike: LRUCache[tuple[str, str], Alike] = LRUCache(MAX_ANSWERS)
        self._doubted: LRUCache[str, Alike] = LRUCache(MAX_ANSWERS)  # by site
        self._few: LRUCache[str, Alike] = LRUCache(MAX_ANSWERS)  # by site: the latest bare answer that came twice
        self._tests: dict[str, asyncio.Event] = {}  # under way, by site
        self._shut_out: dict[str, Answer] = {}
        self._left: Counter[str] = Counter()
        crawler.signals.connect(self._summary, summarising)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not (self._tests or self._shut_out) or PROBE in request.meta or not self._may_hold_back(request):
            return
        name = site_name(request.url)
        while test := self._tests.get(name):
            await test.wait()
        if name in self._shut_out:
            self._left[name] += 1
            raise SetAside(SHUT_OUT)

    async def process_response(self, request: Request, response: Response) -> Response:
        if PROBE in request.meta:
            return withhold(request, response)
        if request.method != "GET" or not is_flagged(request, self._crawler.spider):
            return response
        site = self._services.memory.sites.of(request.url)
        answer = _answer_of(site, request.url, response)
        if answer and "cached" not in response.flags:
            await self._consider(site, request, response, answer)
            if isinstance(response, AjaxResponse) and self._shuts_out(site, answer):
                # So that the store keeps what an earlier visit found.
                page = response.exploration
                response.exploration = page.stopped("blocked", page.detail or f"the site's pages {answer.says}")
        return response

    async def _consider(self, site: Site, request: Request, response: Response, answer: Answer) -> None:
        page = response.exploration if isinstance(response, AjaxResponse) and response.status < 300 else None
        if page and refusals.note_login_page(site, page):
            self._found_login(site, page.url)
            if "redirect_urls" in request.meta or refusals.is_login_url(request.url):
                return
        # A page that was reached by redirects is no witness, since the site may send every visit that way.
        is_own = not answer.is_refusal and (site.name, answer.key) not in self._alike
        if page and is_own and "redirect_urls" not in request.meta:
            note_witness(site, request.url, page, answer)
            await self._test_doubted(site)
            await self._ask_few_again(site)
        if answer.is_rich:
            return
        alike = self._alike.setdefault((site.name, answer.key), Alike(answer))
        alike.varies |= answer.bare_text != alike.answer.bare_text
        alike.requests[request.url] = request
        if len(alike.requests) > 1 and answer.bare_text and not alike.was_asked_again:
            self._few[site.name] = alike
        if len(alike.requests) >= alike.test_at and site.name not in self._tests and site.name not in self._shut_out:
            await self._test(site, alike, request, answer)
        if self._shuts_out(site, answer):
            self._mark(site.name, alike, SHUT_OUT)
            request.meta["dont_cache"] = True
        elif answer.is_refusal and 300 <= response.status < 400:
            self._refuse_login(request)

    def _shuts_out(self, site: Site, answer: Answer) -> bool:
        return site.name in self._shut_out and answer.key == self._shut_out[site.name].key

    async def _test_doubted(self, site: Site) -> None:
        """The first witness may come after the last of the pages that were waiting for one."""
        alike = self._doubted.get(site.name)
        if alike and alike.doubted and alike.requests and site.name not in self._tests:
            last = next(reversed(alike.requests.values()))
            if self._may_hold_back(last) and witness_against(site, last.url, alike.answer):
                await self._test(site, alike, last, alike.answer)

    async def _ask_few_again(self, site: Site) -> None:
        """The site gives pages again, so a notice that only a few URLs met may have passed."""
        alike = self._few.pop(site.name, None)
        requests = list(alike.requests.values()) if alike and alike.test_at == RUN else []
        if alike and 1 < len(requests) < RUN and site.name not in self._tests and self._may_hold_back(requests[0]):
            alike.was_asked_again, repeats = True, alike.repeats
            await self._clear(site, alike, requests)
            if alike.repeats > repeats:
                for each in requests:
                    alike.requests.pop(each.url, None)

    async def _test(self, site: Site, alike: Alike, request: Request, answer: Answer) -> None:
        requests = list(alike.requests.values())
        witness = witness_against(site, request.url, answer)
        alike.test_at = min(4 * alike.test_at, MOST_BETWEEN_TESTS)
        if witness and self._may_hold_back(request):
            self._tests[site.name] = asyncio.Event()
            try:
                if await self._is_refused(site, request, witness, answer):
                    self._stop(site.name, answer)
                    return
                if not answer.is_refusal:
                    await self._clear(site, alike, requests)
            finally:
                self._tests.pop(site.name).set()
        elif alike.answer.bare_text and not alike.varies:
            marked = requests if len(requests) == RUN else [request]
            self._doubted[site.name] = alike
            alike.doubted, alike.test_at = alike.doubted + len(marked), len(requests) + 1
            self._services.groups.revise_requests(marked, BLOCKED)
            self._crawler.stats.inc_value("ajax/refused_by_site", len(marked))
            if len(requests) == RUN:
                logger.warning("%d pages of %s %s, so they are not done", RUN, site.name, printable(answer.says))
            if len(requests) < MOST_BETWEEN_TESTS:
                return
        for each in requests:
            alike.requests.pop(each.url, None)

    async def _clear(self, site: Site, alike: Alike, requests: list[Request]) -> None:
        """The site is open. The answer was these pages' own, unless they now give another."""
        response = await ask_again(self._crawler, requests[0], requests[0].url)
        now = response and _answer_of(site, requests[0].url, response)
        if now and now.key != alike.answer.key and alike.repeats < MAX_REPEATS:
            alike.repeats += 1
            alike.test_at = RUN
            self._services.groups.revise_requests(requests, WAITING)
        elif alike.doubted:
            self._services.groups.revise_requests(requests, Outcome("done"))
            self._crawler.stats.inc_value("ajax/refused_by_site", -min(alike.doubted, len(requests)))
        alike.doubted = 0

    async def _is_refused(self, site: Site, like: Request, witness: Witness, answer: Answer) -> bool:
        response = await ask_again(self._crawler, like, witness.url)
        if isinstance(response, AjaxResponse) and witness.is_still_in(response.exploration):
            return False
        now = _answer_of(site, witness.url, response) if response else None
        return now is not None and now.key == answer.key

    def _stop(self, name: str, answer: Answer) -> None:
        self._shut_out[name] = answer
        logger.warning(
            "Stopped asking %s: its pages %s, even one that it gave before. %s; the same command then resumes",
            name,
            printable(answer.says),
            _advice(answer),
        )

    def _mark(self, name: str, alike: Alike, outcome: Outcome) -> None:
        self._services.groups.revise_requests(list(alike.requests.values()), outcome)
        self._crawler.stats.inc_value("ajax/refused_by_site", len(alike.requests))
        self._left[name] += len(alike.requests)
        alike.requests.clear()

    def _found_login(self, site: Site, url: str) -> None:
        """The redirects that led here were taken for ordinary ones, since the page was not known yet."""
        answer = refusals.redirect_answer(site, "", url)
        if answer.is_refusal and (alike := self._alike.get((site.name, answer.key))) and not alike.answer.is_refusal:
            alike.answer = answer
            sources = [request for request in alike.requests.values() if not refusals.is_login_url(request.url)]
            self._services.groups.revise_requests(sources, BLOCKED)
            self._crawler.stats.inc_value("ajax/refused_by_site", len(sources))

    def _refuse_login(self, request: Request) -> None:
        """A link gains nothing by another copy of the login page. A user's own request may want it, to log in."""
        self._crawler.stats.inc_value("ajax/refused_by_site")
        if not followed_link(request):
            self._services.groups.revise_requests([request], BLOCKED)
            return
        self._services.parking.learn(request, NO_PAGE)
        raise SetAside(BLOCKED)

    def _may_hold_back(self, request: Request) -> bool:
        """A spider with callbacks of its own may deal with refusals itself, as by logging in again."""
        spider = self._crawler.spider
        return request.callback is None and hasattr(spider, "scope") and is_flagged(request, spider)

    def _summary(self) -> dict[str, str]:
        refused = self._crawler.stats.get_value("ajax/refused_by_site")
        stopped = [
            f"{name}: its pages {answer.says}, so {counted(self._left[name], 'URL')} are left\n"
            f"{_advice(answer)}; the same command then resumes"
            for name, answer in list(self._shut_out.items())[:SHOWN_SITES]
        ]
        retry = f"{counted(refused or 0, 'URL')} led to a login or a notice; -s AJAX_RUN=retry asks for them again"
        return {"Shut out": "\n".join(stopped)} if stopped else {"Not let in": retry if refused else ""}


def _answer_of(site: Site, url: str, response: Response) -> Answer | None:
    if 300 <= response.status < 400 and (location := response.headers.get("Location")):
        try:
            return refusals.redirect_answer(site, url, urljoin(url, location.decode("latin-1")))
        except ValueError:
            return None
    if response.status in REFUSING_STATUSES and "Retry-After" not in response.headers:
        return refusals.status_answer(response.status)
    if isinstance(response, AjaxResponse) and response.status < 300:
        return refusals.page_answer(response.exploration)
    return None


def _advice(answer: Answer) -> str:
    if answer.asks_for_login:
        return "The login seems to have expired: renew AJAX_LOGIN"
    return "The site seems to be blocking: wait, or raise DOWNLOAD_DELAY"
