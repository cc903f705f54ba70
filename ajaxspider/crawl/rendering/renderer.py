"""Turns a document into the states of its page, with the cheapest engine that is known to lose nothing."""

import asyncio
import inspect
import logging
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES

from ajaxspider.browser.context import Profile
from ajaxspider.browser.playwright_loop import in_playwright
from ajaxspider.crawl import internals
from ajaxspider.crawl.download.cookies import CookieBridge
from ajaxspider.crawl.download.documents import document_of
from ajaxspider.crawl.flag import SEARCH
from ajaxspider.crawl.learning.groups import AGAIN
from ajaxspider.crawl.learning.links import followed_link
from ajaxspider.crawl.learning.probes import PROBE
from ajaxspider.crawl.rendering.engines import Engines
from ajaxspider.crawl.rendering.ladder import Ladder
from ajaxspider.crawl.rendering.linked_sheets import LinkedSheets
from ajaxspider.crawl.rendering.preview import hand_on_links, store_served_text, unexplored
from ajaxspider.crawl.rendering.shortcut import Candidate, Reading
from ajaxspider.crawl.rendering.waiting import Waiting
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import page_explored, page_progressed
from ajaxspider.crawl.storing.history import LastVisit
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.audit.shared_pagers import SharedPagers
from ajaxspider.explorer.explorer import PageJob
from ajaxspider.explorer.result import as_served
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.page.http import Network
from ajaxspider.page.options import Options
from ajaxspider.page.styled_text import generates_text, may_disguise_text
from ajaxspider.politeness.urls import without_login
from ajaxspider.site.memory import Site
from ajaxspider.site.templates import runs_scripts
from ajaxspider.terminal import printable

if TYPE_CHECKING:
    from playwright.async_api import Page

logger = logging.getLogger(__name__)

CRASHED = "_ajax_crashed"  # meta key: the browser has died under this page
LONG_WAIT_SECONDS = 10  # for a tab, after which the served text is stored meanwhile
INTERIM_STATUSES = frozenset({403, 412, 429, 503, 521})  # with a script, these may be a check that passes by itself


class Renderer:
    """Has a document read by the right engine, counts the result, and makes the response for the spider."""

    def __init__(self, crawler: Crawler, services: Services) -> None:
        self._crawler = crawler
        self._services = services
        self._settings = crawler.settings
        self._engines = Engines(crawler.settings)
        self._waiting = Waiting(crawler)
        self._pagers = SharedPagers()
        self._sheets = LinkedSheets()

    async def render(
        self, request: Request, response: Response, options: Options, network: Network, cookies: CookieBridge
    ) -> AjaxResponse:
        document = document_of(request, response, options)
        last = await self._services.history.last_visit(request)
        is_interim = response.status in INTERIM_STATUSES and "Retry-After" not in response.headers
        is_error = response.status >= 300 and not (is_interim and runs_scripts(document))
        needs_chromium = bool(options.steps or options.wait_for or _profile_needs_playwright(request, self._settings))
        may_be_static = options.browser == "auto" and not needs_chromium
        if options.browser == "off" or is_error or (may_be_static and await self._is_static(document, network)):
            exploration = as_served(document, self._services.guard.words)
        else:
            job = await self._job(request, document, options, network, last)
            exploration = await self._read(request, response, job, cookies, last, needs_chromium)
            _keep_row_counts(job.site, exploration)
        if AGAIN in request.meta:
            request.meta.pop("dont_cache", None)  # this answer replaces the poorer one in the HTTP cache
        if search := request.meta.get(SEARCH):
            exploration = replace(exploration, search=search)
        if PROBE not in request.meta:
            if last and (doubt := last.doubt(exploration, self._services.guard.words)):
                exploration = exploration.doubted(doubt)
            earlier = [it["evidence"] for it in last.page.doubts or ()] if last else []
            if doubt := self._pagers.doubt(exploration, self._services.guard, earlier):
                exploration = exploration.doubted(doubt)
            self._account(request, exploration, options)
            self._crawler.signals.send_catch_log(page_explored, request=request, exploration=exploration)
        return _response_for(exploration, response, document.url)

    async def close(self) -> None:
        if "_ladder" in vars(self):
            await self._ladder.close()
        await self._engines.close()

    @cached_property
    def _ladder(self) -> Ladder:
        return Ladder(self._crawler, self._services)

    async def _is_static(self, document: Document, network: Network) -> bool:
        """Whether neither scripts nor styles can make a browser show other text than was served."""
        if runs_scripts(document) or generates_text(document) or may_disguise_text(document):
            return False
        return not await self._sheets.may_change_text(document, network)

    async def _job(
        self, request: Request, document: Document, options: Options, network: Network, last: LastVisit | None
    ) -> PageJob:
        methods = request.meta.get("playwright_page_methods")
        job = PageJob(
            document,
            options,
            self._settings.getint("AJAX_MAX_STATES") if options.max_states is None else options.max_states,
            options.timeout or self._settings.getfloat("AJAX_PAGE_TIMEOUT"),
            network,
            self._services.guard,
            partial(internals.is_closing, self._crawler),
            (lambda page: in_playwright(_run_page_methods(methods, page))) if methods else None,
            site=await self._services.memory.loaded(document.url),
            shares_lessons="shared" in self._services.shortcuts,
            is_test=PROBE in request.meta,
            others_wait=partial(self._waiting.others_wait, request),
            progress=None if PROBE in request.meta else partial(self._progressed, request),
            renews_time=not options.timeout and self._is_default("AJAX_PAGE_TIMEOUT"),
            renews_states=options.max_states is None and self._is_default("AJAX_MAX_STATES"),
            give_way=partial(self._waiting.pass_turn, request),
        )
        if last:
            job.way_back, job.stored, job.caught_up = last.way_back, last.stored, last.caught_up
        return job

    def _is_default(self, setting: str) -> bool:
        return self._settings.getpriority(setting) == SETTINGS_PRIORITIES["addon"]

    async def _read(
        self,
        request: Request,
        response: Response,
        job: PageJob,
        cookies: CookieBridge,
        last: LastVisit | None,
        needs_chromium: bool,
    ) -> Exploration:
        explore = partial(self._explore, request, cookies)
        wait_for_tab, needed_browser = partial(self._waiting.take_turn, request), bool(last and last.page.rendered)
        page = Candidate(request, job, cookies, explore, wait_for_tab, needed_browser)
        # A cheaper engine can neither go on with an unfinished page nor leave a pager early.
        needs_chromium |= bool(last and (last.way_back is not None or (last.caught_up and last.page.actions)))

        def store_if_waiting() -> None:
            if self._waiting.is_queued(request):
                store_served_text(self._crawler, page)

        def held_up() -> None:
            if page.new_lines and PROBE not in request.meta and response.status == 200:
                # A view's new lines may be mere labels, and its links then lead to ever more views.
                if not ((link := followed_link(request)) and link.is_view and not link.is_series):
                    hand_on_links(self._crawler, page, response)
                if not last:  # or the served text would count as a change to what a browser gave
                    asyncio.get_running_loop().call_later(LONG_WAIT_SECONDS, store_if_waiting)

        with self._waiting.watch(request, len(response.body), held_up):
            return (await self._ladder.read(page, needs_chromium or response.status != 200)).exploration

    def _progressed(self, request: Request, part: Exploration) -> None:
        self._crawler.signals.send_catch_log(page_progressed, request=request, exploration=part)

    async def _explore(
        self, request: Request, cookies: CookieBridge, engine: str, job: PageJob, aside: bool = False
    ) -> Reading:
        name = request.meta.get("playwright_context", "default")
        profile = Profile(
            (cookies.key, name),
            (request.headers.get("User-Agent") or b"").decode("latin-1"),
            _profile_needs_playwright(request, self._settings),
            _context_options(request, self._settings),
            cookies.storage,
            (request.headers.get("Accept-Language") or b"").decode("latin-1"),
        )
        try:
            if job.stopping():
                return Reading(unexplored(job))
            return await self._engines.explore(engine, job, profile, cookies, CRASHED in request.meta, aside)
        except BrowserCrashed as error:
            if engine == "chromium" and not aside:
                request.meta[CRASHED] = True
                self._crawler.stats.inc_value("ajax/crashes")
                logger.warning("Lost the browser under %s: %s", job.document.url, error)
            raise

    def _account(self, request: Request, exploration: Exploration, options: Options) -> None:
        stats = self._crawler.stats
        stats.inc_value("ajax/pages")
        stats.inc_value("ajax/states", len(exploration.states))
        stats.inc_value("ajax/actions", exploration.actions)
        stats.inc_value("ajax/page_requests", exploration.requests)
        stats.inc_value(f"ajax/stop/{exploration.stop_reason}")
        stats.inc_value(f"ajax/engine/{exploration.engine}")
        if given_up := sum(control.given_up for control in exploration.controls):
            stats.inc_value("ajax/skipped/controls", given_up)
        for refusal in exploration.refusals:
            stats.inc_value(f"ajax/refused/{refusal.guard}")
        # With max_states=0 the user has asked for rendering alone.
        is_wanted = exploration.stop_reason == "max_states" and options.max_states == 0
        # Many pages may have waited for a tab. The summary counts them, and a resume takes them up.
        is_wanted |= exploration.stop_reason == "shutdown" and exploration.engine == "none"
        if exploration.stop_reason not in COMPLETE and not is_wanted:
            logger.warning(
                "%s stopped (%s): %s",
                without_login(request.url),
                exploration.stop_reason,
                printable(exploration.detail),
            )


def _keep_row_counts(site: Site, exploration: Exploration) -> None:
    """A visit that cannot tell a list's total replaces the count of the one that it went on from."""
    for count in exploration.row_counts:
        seen_before = (site.row_counts.get(count.key) or [0])[0]
        if (count.stated and count.seen >= seen_before) or (seen_before and exploration.first_state):
            site.row_counts.set(count.key, [count.seen, count.stated] if count.stated else [0, 0])


def _response_for(exploration: Exploration, served: Response, url: str) -> AjaxResponse:
    first = exploration.states[0]
    response = AjaxResponse(
        first.url if first.url.startswith("http") else url,
        status=exploration.status,
        headers=served.headers,
        body=first.html,
        encoding="utf-8",
        flags=served.flags,
        certificate=served.certificate,
        ip_address=served.ip_address,
        protocol=served.protocol,
        exploration=exploration,
    )
    response.headers.pop("Content-Length", None)
    response.headers["Content-Type"] = "text/html; charset=utf-8"
    return response


def _context_options(request: Request, settings: Any) -> dict[str, Any]:
    named = settings.getdict("PLAYWRIGHT_CONTEXTS").get(request.meta.get("playwright_context", "default"))
    return dict(named or request.meta.get("playwright_context_kwargs") or {})


def _profile_needs_playwright(request: Request, settings: Any) -> bool:
    return bool(request.meta.get("playwright_page_methods") or _context_options(request, settings))


async def _run_page_methods(methods: Any, page: "Page") -> None:
    for each in methods.values() if isinstance(methods, dict) else methods:
        method = partial(each.method, page) if callable(each.method) else getattr(page, each.method)
        result = method(*each.args, **each.kwargs)
        each.result = await result if inspect.isawaitable(result) else result
