"""The spider middleware that cleans and sifts the links that crawled pages offer."""

import logging
from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response, TextResponse
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.transport import FROM_PUBLIC
from ajaxspider.crawl.drops import drop
from ajaxspider.crawl.flag import WANTED_FILE, options_for
from ajaxspider.crawl.guarding import login_in
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import link_refused
from ajaxspider.errors import AjaxError
from ajaxspider.guard.link_page import LinkPage
from ajaxspider.guard.operations import verbs_in
from ajaxspider.guard.parameters import Fields, query_fields
from ajaxspider.guard.readonly import Guard
from ajaxspider.guard.rules import link_refusal
from ajaxspider.guard.tokens import PageSecrets, cookies_in
from ajaxspider.page.exploration import Link, Refusal
from ajaxspider.page.options import Options
from ajaxspider.politeness.secrets import masked
from ajaxspider.politeness.urls import Scope, canonical, flaw, without_login

logger = logging.getLogger(__name__)


class PurificationMiddleware(BaseSpiderMiddleware):
    """Judges only requests with ``meta["ajax_link"]``: one that the spider made up is the user's own decision."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._max_length = crawler.settings.getint("URLLENGTH_LIMIT")
        self._pages: WeakKeyDictionary[Response, LinkPage] = WeakKeyDictionary()
        if crawler.settings["AJAX_WORDS"]:
            crawler.signals.connect(self._check_words, signals.spider_opened)
        crawler.signals.connect(self._count_duplicate, signals.request_dropped)

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        if "ajax_link" not in request.meta:
            with suppress(AjaxError):  # a mistake in AJAX_WORDS has been reported
                self._note_own_request(request)
            return request
        if sign := login_in(request):
            self._guard.memory.note_login(sign)
        try:
            url = canonical(request.url)
        except ValueError:
            drop(self.crawler, request, "malformed")
            return None
        reason = flaw(url, self._max_length)
        if reason == "binary" and WANTED_FILE in request.meta:
            reason = None
        if reason := reason or self._scope_refusal(url) or self._link_refusal(request, response):
            drop(self.crawler, request, reason)
            return None
        if response is not None and response.meta.get(FROM_PUBLIC):
            request.meta[FROM_PUBLIC] = response.meta[FROM_PUBLIC]
        return request if url == request.url else request.replace(url=url)

    def _scope_refusal(self, url: str) -> str | None:
        scope = getattr(self.crawler.spider, "scope", None)
        return scope.refusal(url) if isinstance(scope, Scope) else None

    def _link_refusal(self, request: Request, response: Response | None) -> str | None:
        link = _link_of(request)
        if (ruling := self._ruling(request, response)) is None:
            return None
        if not (denial := link_refusal(link, self._page_of(response), ruling, self._guard)):
            return None
        guard, reason, rule = denial.guard, denial.reason, denial.rule
        shown = masked(without_login(request.url))
        logger.debug("Not following %r to %s: %s", link.text, shown, reason)
        if isinstance(response, AjaxResponse):
            control = f'link "{link.text}"' if link.text else "link"
            refusal = Refusal(guard, reason, control, f"GET {shown}", rule)
            self.crawler.signals.send_catch_log(link_refused, page_url=response.exploration.url, refusal=refusal)
        return guard

    def _ruling(self, request: Request, response: Response | None) -> list[Options] | None:
        """The options of the link's own request and of its page. None for a mistake, which the downloader reports."""
        requests = (request, response.request if response else None)
        try:
            return [options for each in requests if each and (options := options_for(each, self.crawler.spider))]
        except AjaxError:
            return None

    def _page_of(self, response: Response | None) -> LinkPage:
        if not isinstance(response, TextResponse):
            return LinkPage()
        if response not in self._pages:
            states = response.exploration.states if isinstance(response, AjaxResponse) else ()
            # The response must not be held here, or it would never leave the weak dictionary.
            secrets = PageSecrets(
                response.url, partial(str, response.text), partial(_cookies, response.headers, response.request)
            )
            self._pages[response] = LinkPage(response.url, [it for state in states for it in state.links], secrets)
        return self._pages[response]

    def _note_own_request(self, request: Request) -> None:
        """The user's own requests show whether there is a login, and that links like them are safe."""
        if sign := login_in(request):
            self._guard.memory.note_login(sign)
        if "?" in request.url and request.method == "GET" and verbs_in(query_fields(request.url)):
            self._guard.trust_verbs_of(request.url)

    @property
    def _guard(self) -> Guard:
        return Services.of(self.crawler).guard

    def _check_words(self) -> None:
        try:
            _ = self._guard
        except AjaxError as error:
            internals.fail(self.crawler, error)

    def _count_duplicate(self, request: Request) -> None:
        # No url_dropped: the address is not lost, since its first request stands.
        if "ajax_link" in request.meta:
            self.crawler.stats.inc_value("ajax/dropped/duplicate")


def _link_of(request: Request) -> Link:
    link = request.meta["ajax_link"]
    return link if isinstance(link, Link) else Link(request.url)


def _cookies(headers: Headers, request: Request | None) -> Fields:
    """Those that the page was asked for with, and those that it set."""
    lines = (line.partition(b";")[0] for line in headers.getlist("Set-Cookie"))
    return cookies_in(b";".join((*(request.headers.getlist("Cookie") if request else ()), *lines)).decode("latin-1"))
