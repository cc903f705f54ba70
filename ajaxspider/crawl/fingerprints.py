"""Tells AJAX requests apart, on top of the project's own fingerprinter."""

from hashlib import sha1
from typing import Self
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.misc import build_from_crawler, load_object

from ajaxspider.crawl.routing import is_flagged
from ajaxspider.politeness.urls import Identity

IGNORED_PARAMETERS = (
    *("utm_*", "spm", "scm", "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "igshid"),
    *("mc_cid", "mc_eid", "_ga", "_gl", "_hsenc", "_hsmi", "mkt_tok", "spm_id_from", "vd_source", "bd_vid"),
    *("jsessionid", "phpsessid", "aspsessionid*", "cfid", "cftoken", "oscsid", "zenid"),
)


class Fingerprinter:
    """A request that is not flagged keeps its fingerprint. A flagged one differs from it, and by its hash route."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._wrapped = build_from_crawler(load_object(crawler.settings["_AJAX_WRAPPED_FINGERPRINTER"]), crawler)
        self._identity = Identity(crawler.settings.getlist("AJAX_IGNORED_PARAMETERS", list(IGNORED_PARAMETERS)))
        self._cache: WeakKeyDictionary[Request, bytes] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def fingerprint(self, request: Request) -> bytes:
        if not is_flagged(request, self._crawler.spider):
            return bytes(self._wrapped.fingerprint(request))
        if request not in self._cache:
            try:
                url, _, route = self._identity(request.url).partition("#")
            except ValueError:
                url, route = request.url, ""
            page = self._wrapped.fingerprint(request if url == request.url else request.replace(url=url))
            self._cache[request] = sha1(page + b"ajax#" + route.encode(), usedforsecurity=False).digest()
        return self._cache[request]
