"""The download handler for http and https. It runs inside Scrapy's download slot, so a page counts as a download."""

import logging

from msgspec.structs import replace
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.bodies import MAX_BYTES, NOT_A_PAGE, TRUNCATED, Body
from ajaxspider.crawl.download.cookies import CookieBridge
from ajaxspider.crawl.download.documents import document_of, is_application, may_be_application, reply_of
from ajaxspider.crawl.download.files import document_body
from ajaxspider.crawl.download.page_requests import PageNetwork
from ajaxspider.crawl.download.robots import FOR_ROBOTS
from ajaxspider.crawl.download.shells import Shells
from ajaxspider.crawl.download.transport import Transport
from ajaxspider.crawl.downloadermiddlewares.redirects import is_redirect, refresh_as_redirect, refreshes_away
from ajaxspider.crawl.drops import NotDownloaded
from ajaxspider.crawl.flag import options_for
from ajaxspider.crawl.learning.switches import drop_switch_cookies
from ajaxspider.crawl.login.session import LoginMiddleware
from ajaxspider.crawl.rendering.renderer import Renderer
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.errors import AjaxError
from ajaxspider.page.content_types import is_html
from ajaxspider.page.options import Options
from ajaxspider.politeness import robots
from ajaxspider.politeness.pace import Stopping
from ajaxspider.politeness.urls import without_login

logger = logging.getLogger(__name__)


class AjaxHandler(BaseDownloadHandler):
    """Downloads every request in its host's turn, and has the document of a flagged one explored."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._transport = Transport.of(crawler)
        self._transport.wrapped.open()
        self._services = Services.of(crawler)
        self._renderer = Renderer(crawler, self._services)
        self._shells = Shells()
        self._is_closed = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "AjaxHandler":
        """Scrapy builds a handler for each scheme, but one browser must serve both."""
        transport = Transport.of(crawler)
        if not isinstance(transport.handler, AjaxHandler):
            transport.handler = cls(crawler)
        return transport.handler

    async def download_request(self, request: Request) -> Response:
        transport, host = self._transport, urlparse_cached(request).hostname or ""
        if FOR_ROBOTS in request.meta:
            turn = await transport.turn(host, request, delayed=False)
            return await transport.send(host, request, turn, Body(request.meta["download_timeout"], robots.MAX_BYTES))
        key = request.meta.get("download_slot", host)
        if (options := options_for(request, self.crawler.spider)) is None:
            return await transport.send(key, request, await transport.turn(key, request, spaced=True))
        if "parking" in self._services.shortcuts:
            self._services.parking.check(request)
        document = await self._shell_or_document(key, request, options)
        drop_switch_cookies(self._services.memory.sites, request, document)
        if not isinstance(document, HtmlResponse) or request.method == "HEAD" or NOT_A_PAGE in document.flags:
            return document
        if is_redirect(document) or document.status == 304 or refreshes_away(request, document, self.crawler.settings):
            return document
        if redirect := refresh_as_redirect(request, document, self.crawler.settings):
            return redirect
        if document.status == 404 and options.browser != "off":
            return await self._render_not_found(request, document, options)
        return await self._render(request, document, options)

    async def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            await self._renderer.close()
            await self._transport.close()

    async def _shell_or_document(self, key: str, request: Request, options: Options) -> Response:
        if options.browser == "off" or "shared" not in self._services.shortcuts or internals.is_closing(self.crawler):
            return await self._document(key, request, options)
        site = self._services.memory.sites.of(request.url)
        if document := self._shells.get(request, site):
            await self._transport.mark_if_public(request, document)
        else:
            self._shells.note(request, site, document := await self._document(key, request, options))
        return document

    async def _document(self, key: str, request: Request, options: Options) -> Response:
        transport = self._transport
        if internals.is_closing(self.crawler):
            transport.drain(key)
            raise Stopping
        seconds = options.timeout or self.crawler.settings.getfloat("AJAX_PAGE_TIMEOUT")
        body = document_body(request, seconds, self.crawler.settings)
        turn = await transport.turn(key, request, spaced=True)
        if internals.is_closing(self.crawler):
            with turn:
                raise Stopping
        document = await transport.send(key, request, turn, body)
        await transport.mark_if_public(request, document)
        if NOT_A_PAGE in document.flags or is_redirect(document):
            return document
        if TRUNCATED in document.flags:
            limits = f"{seconds:g} s (AJAX_PAGE_TIMEOUT) or {MAX_BYTES >> 20} MiB"
            logger.warning(
                "%s did not end within the limit of %s; keeping what came", without_login(request.url), limits
            )
        document = transport.decompress(request, document)
        if not isinstance(document, HtmlResponse) and is_html(reply_of(document)):
            document = HtmlResponse(**{name: getattr(document, name) for name in Response.attributes})
        return document

    async def _render_not_found(self, request: Request, document: HtmlResponse, options: Options) -> Response:
        """A route of an application gets the status 200, or Scrapy would keep it from the spider."""
        if not may_be_application(shell := document_of(request, document, options)):
            return await self._render(request, document, options)
        response = await self._render(request, document.replace(status=200), options)
        if isinstance(response, AjaxResponse) and not is_application(shell, response.exploration):
            response.status, response.exploration = 404, replace(response.exploration, status=404)
        return response

    async def _render(self, request: Request, document: HtmlResponse, options: Options) -> Response:
        internals.keep_cookies(self.crawler, request, document)
        session = self.crawler.get_downloader_middleware(LoginMiddleware)
        cookies = CookieBridge(self.crawler, request, *((session.login.storage, session.number) if session else ()))
        network = PageNetwork(self._transport, request, cookies)
        try:
            response = await self._renderer.render(request, document, options, network, cookies)
        except AjaxError as error:
            internals.fail(self.crawler, error)
            raise NotDownloaded(str(error)) from None
        cookies.drop_stale_headers(request, response)
        if isinstance(response, AjaxResponse):
            response.headers.pop("Content-Encoding", None)
            if response.exploration.stop_reason == "shutdown":
                request.meta["dont_cache"] = True  # or the next crawl would replay half a page
        return response
