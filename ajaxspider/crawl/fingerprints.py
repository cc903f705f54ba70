"""Tells AJAX requests apart, on top of the project's own fingerprinter."""

from functools import cached_property
from hashlib import sha1
from typing import Self
from weakref import WeakKeyDictionary

import msgspec
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.misc import build_from_crawler, load_object

from ajaxspider.crawl.flag import is_flagged, options_for, reads_files, spider_options, without_searches
from ajaxspider.errors import AjaxError
from ajaxspider.politeness.urls import Identity

IGNORED_PARAMETERS = (
    *("utm_*", "spm", "scm", "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "igshid"),
    *("mc_cid", "mc_eid", "_ga", "_gl", "_hsenc", "_hsmi", "mkt_tok", "spm_id_from", "vd_source", "bd_vid"),
    *("jsessionid", "phpsessid", "aspsessionid*", "cfid", "cftoken", "oscsid", "zenid"),
)
EXPLORATION_SETTINGS = ("AJAX_MAX_STATES", "AJAX_PAGE_TIMEOUT", "AJAX_WORDS")


class Fingerprinter:
    """A request that is not flagged keeps its fingerprint. A flagged one has one for each hash route and options."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._wrapped = build_from_crawler(load_object(crawler.settings["_AJAX_WRAPPED_FINGERPRINTER"]), crawler)
        self._identity = Identity(crawler.settings.getlist("AJAX_IGNORED_PARAMETERS", list(IGNORED_PARAMETERS)))
        self._cache: WeakKeyDictionary[Request, bytes] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def fingerprint(self, request: Request) -> bytes:
        """With the crawl's options, so that the HTTP cache never replays a page that was explored under others."""
        identity = self.identity(request)
        return _digest(identity, self._crawl_options) if is_flagged(request, self._crawler.spider) else identity

    def identity(self, request: Request) -> bytes:
        """Without them, so that a crawl in the frontier can be resumed with another rule or a higher limit."""
        if not is_flagged(request, self._crawler.spider):
            return bytes(self._wrapped.fingerprint(request))
        if request not in self._cache:
            try:
                url, _, route = self._identity(request.url).partition("#")
            except ValueError:
                url, route = request.url, ""
            page = self._wrapped.fingerprint(request if url == request.url else request.replace(url=url))
            self._cache[request] = _digest(page, f"ajax#{route}{self._own_options(request)}")
        return self._cache[request]

    def _own_options(self, request: Request) -> str:
        """Two searches that are typed into one page are two requests."""
        spider = self._crawler.spider
        try:
            options = options_for(request, spider)
            return (
                ""
                if options == without_searches(spider_options(spider))
                else f" {msgspec.json.encode(options).decode()}"
            )
        except AjaxError:
            return ""  # the downloader reports it

    @cached_property
    def _crawl_options(self) -> str:
        limits = " ".join(str(self._crawler.settings[name]) for name in EXPLORATION_SETTINGS)
        if reads_files(self._crawler.settings):
            limits += " files"  # without them, the cache holds only the start of each
        try:
            return f"{limits} {msgspec.json.encode(without_searches(spider_options(self._crawler.spider))).decode()}"
        except AjaxError:
            return limits


def _digest(base: bytes, more: str) -> bytes:
    return sha1(base + more.encode(), usedforsecurity=False).digest()
