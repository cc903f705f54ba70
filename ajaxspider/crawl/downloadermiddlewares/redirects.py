"""What a flagged request needs of a redirect, beyond what Scrapy's middlewares do."""

import logging
from dataclasses import replace
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import redirect
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from scrapy.utils.response import get_meta_refresh

from ajaxspider.crawl.download.headers import as_text, is_custom
from ajaxspider.crawl.download.transport import Transport
from ajaxspider.crawl.drops import drop
from ajaxspider.crawl.flag import is_flagged
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.page.addresses import refresh_of, resolve
from ajaxspider.politeness.urls import Scope, origin, without_login

logger = logging.getLogger(__name__)

REVISIT = "_ajax_revisit"  # meta key
MAX_VISITS = 3  # of one address in one chain of redirects
MAX_REFRESH_DELAY = 10  # seconds; a page that stays longer is there to be read


def is_redirect(response: Response) -> bool:
    return response.status in (301, 302, 303, 307, 308) and "Location" in response.headers


def refresh_as_redirect(request: Request, document: Response, settings: BaseSettings) -> Response | None:
    """A Refresh header leads on as the meta tag does. Scrapy knows only the tag, so it gets a redirect in its place."""
    refresh = refresh_of(as_text(document.headers.get("Refresh") or b""))
    if not refresh or not _leads_away(request, refresh[0], url := resolve(document.url, refresh[1]), settings):
        return None
    redirect = document.replace(status=303)
    redirect.headers["Location"] = url
    return redirect


def refreshes_away(request: Request, document: HtmlResponse, settings: BaseSettings) -> bool:
    """Whether a document only leads on to another by a meta tag that Scrapy will follow."""
    if b"refresh" not in document.body[:4096].lower():
        return False
    seconds, url = get_meta_refresh(document, settings.getlist("METAREFRESH_IGNORE_TAGS"))
    return _leads_away(request, seconds, url, settings)


def _leads_away(request: Request, seconds: float | None, url: str | None, settings: BaseSettings) -> bool:
    return (
        settings.getbool("METAREFRESH_ENABLED")
        and not request.meta.get("dont_redirect")
        and seconds is not None
        and url is not None
        and seconds < min(MAX_REFRESH_DELAY, settings.getint("METAREFRESH_MAXDELAY"))
        and url.startswith(("http:", "https:"))
        and url.partition("#")[0] != request.url.partition("#")[0]
    )


class MetaRefreshMiddleware(redirect.MetaRefreshMiddleware):
    """Scrapy's would throw an explored page away for a tag that reloads it every minute."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        return response if isinstance(response, AjaxResponse) else super().process_response(request, response)


class RedirectsMiddleware:
    """Lets a site bounce a visitor to set a cookie, reports loops, and keeps headers and links where they belong."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._request_scheduled, signals.request_scheduled)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if request.meta.pop(REVISIT, False):
            request.dont_filter = False  # or every later hop would pass the dupe filter too
        if not (chain := self._chain(request)):
            return
        if chain.count(request.url) >= MAX_VISITS:
            first, last = without_login(chain[0]), without_login(request.url)
            logger.warning("Gave up on %s: it redirects in a loop through %s", first, last)
            raise IgnoreRequest("Redirect loop")

    async def process_response(self, request: Request, response: Response) -> Response:
        if "cached" in response.flags and is_flagged(request, self._crawler.spider):
            await Transport.of(self._crawler).mark_if_public(request, response)  # the handler never saw it
        chain = self._chain(request)
        if chain and is_redirect(response) and len(chain) >= self._crawler.settings.getint("REDIRECT_MAX_TIMES"):
            logger.warning("Gave up on %s: it still redirects after %d hops", without_login(chain[0]), len(chain))
        return response

    def _request_scheduled(self, request: Request) -> None:
        """A redirect skips the remaining middlewares, so this is the only look at it before the dupe filter's."""
        if not (chain := self._chain(request)):
            return
        if (reason := self._scope_refusal(request, chain[0])) in ("offsite", "denied"):
            drop(self._crawler, request, reason)
            raise IgnoreRequest(reason)
        if request.meta.get("download_slot") == urlsplit(chain[-1]).hostname:
            request.meta.pop("download_slot", None)  # Scrapy would hold another host to the last one's pace
        source = origin(chain[-1])
        if origin(request.url) not in (source, source.replace("http:", "https:", 1)):
            for name in [name for name in request.headers if is_custom(name.decode("latin-1").lower())]:
                del request.headers[name]
        if not request.dont_filter:
            fingerprint = self._crawler.request_fingerprinter.fingerprint
            if any(fingerprint(request.replace(url=url)) == fingerprint(request) for url in chain):
                request.dont_filter = request.meta[REVISIT] = True

    def _scope_refusal(self, request: Request, link: str) -> str | None:
        scope = getattr(self._crawler.spider, "scope", None)
        if not isinstance(scope, Scope) or "ajax_link" not in request.meta:
            return None
        # The link's own host was in scope when it was queued, which a resumed crawl may not have learnt again yet.
        is_same_site = urlsplit(link).netloc == urlsplit(request.url).netloc
        return (replace(scope, hosts=frozenset()) if is_same_site else scope).refusal(request.url)

    def _chain(self, request: Request) -> list[str]:
        chain: list[str] = request.meta.get("redirect_urls", [])
        return chain if chain and is_flagged(request, self._crawler.spider) else []
