"""Fetches an application's shell a few times, and not once for each of its routes."""

from collections.abc import Hashable
from dataclasses import dataclass
from urllib.parse import urldefrag

from cachetools import TTLCache
from scrapy import Request
from scrapy.http import HtmlResponse, Response

from ajaxspider.explorer.session.routes import page_of, shape_of
from ajaxspider.site import thresholds
from ajaxspider.site.memory import Site

MAX_BYTES = 16 << 20
SECONDS = 300  # after which a shell is fetched again, since the site may have been deployed anew
_CONDITIONS = ("If-None-Match", "If-Modified-Since")


@dataclass
class _Shell:
    document: Response
    times: int  # that it was given in a row


class Shells:
    """A reader who goes from route to route loads no document. So one that was the same for several serves the rest.

    That holds for hash routes, whose requests are all one, and for the addresses that a page's own router leads to.
    """

    def __init__(self) -> None:
        self._shells: TTLCache[Hashable, _Shell] = TTLCache(
            MAX_BYTES, SECONDS, getsizeof=lambda shell: len(shell.document.body) + 1000
        )

    def get(self, request: Request, site: Site) -> Response | None:
        shell = self._shells.get(_key(request, site))
        if shell is None or shell.times < thresholds.SAMPLES:
            return None
        document = shell.document.replace(url=request.url)
        document.headers.pop("Set-Cookie", None)
        return document

    def note(self, request: Request, site: Site, document: Response) -> None:
        if (key := _key(request, site)) is None:
            return
        last = self._shells.pop(key, None)
        is_plain = isinstance(document, HtmlResponse) and document.status == 200 and not document.flags
        if is_plain and len(document.body) < MAX_BYTES // 2:
            times = last.times if last and last.document.body == document.body else 0
            self._shells[key] = _Shell(document.replace(), times + 1)


def _key(request: Request, site: Site) -> Hashable:
    """None for a request that has to go to the site."""
    is_second_try = "retry_times" in request.meta or request.meta.get("dont_cache")
    if request.method != "GET" or is_second_try or any(name in request.headers for name in _CONDITIONS):
        return None
    reader = tuple(request.headers.get(name) for name in ("Cookie", "Authorization", "Accept-Language", "User-Agent"))
    if page_of(request.url)[1]:
        return urldefrag(request.url).url, reader
    return (site.name, shape_of(request.url), reader) if request.url in site.routed else None
