"""The spider middleware that cleans and sifts the links that crawled pages offer."""

import logging
import re
from functools import cached_property

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.transport import FROM_PUBLIC
from ajaxspider.crawl.drops import drop
from ajaxspider.crawl.flag import options_for
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import link_refused
from ajaxspider.errors import AjaxError
from ajaxspider.guard.readonly import Guard
from ajaxspider.page.exploration import Link, Refusal
from ajaxspider.page.options import Rule
from ajaxspider.politeness.secrets import masked
from ajaxspider.politeness.urls import Scope, canonical, flaw, without_login
from ajaxspider.words.vocabulary import Words

logger = logging.getLogger(__name__)


class PurificationMiddleware(BaseSpiderMiddleware):
    """Judges only requests with ``meta["ajax_link"]``: one that the spider made up is the user's own decision."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._max_length = crawler.settings.getint("URLLENGTH_LIMIT")
        if crawler.settings["AJAX_WORDS"]:
            crawler.signals.connect(self._check_words, signals.spider_opened)
        crawler.signals.connect(self._count_duplicate, signals.request_dropped)

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        if "ajax_link" not in request.meta:
            return request
        try:
            url = canonical(request.url)
        except ValueError:
            drop(self.crawler, request, "malformed")
            return None
        if reason := flaw(url, self._max_length) or self._scope_refusal(url) or self._link_refusal(request, response):
            drop(self.crawler, request, reason)
            return None
        if response is not None and response.meta.get(FROM_PUBLIC):
            request.meta[FROM_PUBLIC] = response.meta[FROM_PUBLIC]
        return request if url == request.url else request.replace(url=url)

    def _scope_refusal(self, url: str) -> str | None:
        scope = getattr(self.crawler.spider, "scope", None)
        return scope.refusal(url) if isinstance(scope, Scope) else None

    def _link_refusal(self, request: Request, response: Response | None) -> str | None:
        link = request.meta["ajax_link"]
        if not isinstance(link, Link):
            link = Link(request.url)
        if not (verdict := self._judge(link, request, response.request if response else None)):
            return None
        guard, reason = verdict
        shown = masked(without_login(request.url))
        logger.debug("Not following %r to %s: %s", link.text, shown, reason)
        if isinstance(response, AjaxResponse):
            control = f'link "{link.text}"' if link.text else "link"
            refusal = Refusal(guard, reason, control, f"GET {shown}")
            self.crawler.signals.send_catch_log(link_refused, page_url=response.exploration.url, refusal=refusal)
        return guard

    def _judge(self, link: Link, *requests: Request | None) -> tuple[str, str] | None:
        """By the rules of the link's own request and of the page that has the link."""
        try:
            ruling = [options for each in requests if each and (options := options_for(each, self.crawler.spider))]
        except AjaxError:
            return None  # the downloader reports it to the errback
        if any(_matches(options.reject, link) for options in ruling):
            return "rule", "a reject rule matches it"
        if any(_matches(options.accept, link) for options in ruling):
            return None
        return ("read_only", reason) if (reason := self._guard.link_refusal(link)) else None

    @cached_property
    def _guard(self) -> Guard:
        return Guard(Words.load(self.crawler.settings.getdict("AJAX_WORDS")))

    def _check_words(self) -> None:
        try:
            Words.load(self.crawler.settings.getdict("AJAX_WORDS"))
        except AjaxError as error:
            internals.fail(self.crawler, error)

    def _count_duplicate(self, request: Request) -> None:
        # No url_dropped: the address is not lost, since its first request stands.
        if "ajax_link" in request.meta:
            self.crawler.stats.inc_value("ajax/dropped/duplicate")


def _matches(rules: tuple[Rule, ...], link: Link) -> bool:
    """A link is no longer an element, so only rules by address or label can speak of it."""
    return any(
        not (rule.css or rule.xpath or rule.event)
        and re.search(rule.url or "", link.url)
        and re.search(rule.label or "", link.text)
        for rule in rules
    )
