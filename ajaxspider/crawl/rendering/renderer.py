"""Turns a document into the states of its page, with the cheapest engine that is known to lose nothing."""

import inspect
import logging
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.browser.context import Profile
from ajaxspider.crawl import internals
from ajaxspider.crawl.download.cookies import CookieBridge
from ajaxspider.crawl.download.documents import document_of
from ajaxspider.crawl.flag import SEARCH
from ajaxspider.crawl.guarding import guard_of
from ajaxspider.crawl.rendering.choice import Candidate, Result, Shortcuts
from ajaxspider.crawl.rendering.engines import Engines
from ajaxspider.crawl.rendering.templates import runs_scripts
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import page_explored
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.explorer import PageJob
from ajaxspider.explorer.result import as_served
from ajaxspider.guard.readonly import Guard
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.page.http import Network
from ajaxspider.page.options import Options
from ajaxspider.politeness.urls import without_login
from ajaxspider.terminal import printable

if TYPE_CHECKING:
    from playwright.async_api import Page

logger = logging.getLogger(__name__)

CRASHED = "_ajax_crashed"  # meta key: the browser has died under this page
FORCED = "_ajax_forced"  # meta key: a shortcut proved wrong, so this page needs Chromium
INTERIM_STATUSES = frozenset({403, 412, 429, 503, 521})  # with a script, these may be a check that passes by itself


class Renderer:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._settings = crawler.settings
        self._engines = Engines(crawler.settings)

    async def render(
        self, request: Request, response: Response, options: Options, network: Network, cookies: CookieBridge
    ) -> Response:
        document = document_of(request, response)
        is_interim = response.status in INTERIM_STATUSES and "Retry-After" not in response.headers
        if options.browser == "off" or (response.status >= 300 and not (is_interim and runs_scripts(document))):
            exploration = self._as_served(document)
        else:
            job = self._job(request, document, options, network)
            explore = partial(self._explore, request, job, cookies)
            exploration = await self._choose_engine(Candidate(request, document, options, job.timeout, explore))
        if FORCED in request.meta:
            request.meta.pop("dont_cache", None)  # this answer replaces the poorer one in the HTTP cache
        exploration.search = request.meta.get(SEARCH, {})
        self._account(request, exploration, options)
        self._crawler.signals.send_catch_log(page_explored, request=request, exploration=exploration)
        first = exploration.states[0]
        answer = AjaxResponse(
            first.url if first.url.startswith("http") else document.url,
            status=exploration.status,
            headers=response.headers,
            body=first.html,
            encoding="utf-8",
            flags=response.flags,
            certificate=response.certificate,
            ip_address=response.ip_address,
            protocol=response.protocol,
            exploration=exploration,
        )
        answer.headers.pop("Content-Length", None)
        answer.headers["Content-Type"] = "text/html; charset=utf-8"
        return answer

    async def close(self) -> None:
        await self._engines.close()

    @cached_property
    def _guard(self) -> Guard:
        return guard_of(self._crawler)

    @cached_property
    def _shortcuts(self) -> Shortcuts:
        return Shortcuts(self._settings["AJAX_ENGINE"] == "light", self._do_again)

    def _as_served(self, document: Document) -> Exploration:
        return as_served(document, self._guard.words)

    async def _choose_engine(self, page: Candidate) -> Exploration:
        request, options = page.request, page.options
        if options.steps or options.wait_for or _profile_needs_playwright(request, self._settings):
            return (await page.explore("chromium"))[0]
        if options.browser == "auto" and not runs_scripts(page.document):
            return self._as_served(page.document)
        if FORCED in request.meta or page.document.reply.status != 200:
            return (await page.explore("chromium"))[0]
        if options.browser == "auto":
            return await self._shortcuts.without_browser(page) or self._as_served(page.document)
        return (await self._shortcuts.in_browser(page))[0]

    def _do_again(self, requests: list[Request]) -> None:
        if requests and not internals.is_closing(self._crawler):
            logger.info(
                "Pages like %s need Chromium after all; doing %d again", without_login(requests[0].url), len(requests)
            )
            self._crawler.stats.inc_value("ajax/redone", len(requests))
            for request in requests:
                self._crawler.engine.crawl(
                    request.replace(dont_filter=True, meta=request.meta | {FORCED: True, "dont_cache": True})
                )

    def _job(self, request: Request, document: Document, options: Options, network: Network) -> PageJob:
        methods = request.meta.get("playwright_page_methods")
        return PageJob(
            document,
            options,
            self._settings.getint("AJAX_MAX_STATES") if options.max_states is None else options.max_states,
            options.timeout or self._settings.getfloat("AJAX_PAGE_TIMEOUT"),
            network,
            self._guard,
            partial(internals.is_closing, self._crawler),
            partial(_run_page_methods, methods) if methods else None,
        )

    async def _explore(
        self, request: Request, job: PageJob, cookies: CookieBridge, engine: str, timeout: float | None = None
    ) -> Result:
        job = replace(job, timeout=timeout or job.timeout)
        name = request.meta.get("playwright_context", "default")
        profile = Profile(
            (cookies.key, name),
            (request.headers.get("User-Agent") or b"").decode("latin-1"),
            _profile_needs_playwright(request, self._settings),
            _context_options(request, self._settings),
            cookies.local_storage,
        )
        try:
            return await self._engines.explore(engine, job, profile, cookies, alone=CRASHED in request.meta)
        except BrowserCrashed as error:
            if engine == "chromium":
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
        for refusal in exploration.refusals:
            stats.inc_value(f"ajax/refused/{refusal.guard}")
        # With max_states=0 the user has asked for rendering alone.
        is_wanted = exploration.stop_reason == "max_states" and options.max_states == 0
        if exploration.stop_reason not in COMPLETE and not is_wanted:
            logger.warning(
                "%s stopped (%s): %s",
                without_login(request.url),
                exploration.stop_reason,
                printable(exploration.detail),
            )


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
