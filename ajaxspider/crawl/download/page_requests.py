"""Fetches what a page asks for, with the manners and the identity of the request that loaded the page."""

import asyncio
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import load_object
from websockets.exceptions import WebSocketException

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.bodies import MAX_BYTES, TRUNCATED, Body, PageRequestBody, media_type
from ajaxspider.crawl.download.cookies import BrowserCookie, CookieBridge
from ajaxspider.crawl.download.headers import PageHeaders, reply_headers
from ajaxspider.crawl.download.robots import DOWNLOAD_ERRORS, describe, robots_fetcher
from ajaxspider.crawl.download.sockets import PageSocket, allowed_cookies, cookie_header, open_socket
from ajaxspider.crawl.download.transport import FROM_PUBLIC, PrivateAddress, Transport, header
from ajaxspider.page.http import PageReply, PageRequest, Progress, Refused, Socket, Unanswered
from ajaxspider.politeness import robots
from ajaxspider.politeness.pace import Pacer, Paused, Stopping, Turn, Waiting
from ajaxspider.politeness.urls import without_login

FIRST_BACKOFF = 0.25  # seconds
# The longest Retry-After that a page sits out for another host.
PATIENCE_WITH_DATA = 120
PATIENCE_WITH_ASSETS = 10
ERRORS = (Stopping, Paused, WebSocketException, EOFError, *DOWNLOAD_ERRORS)
# Meta keys that a page's requests do not inherit. The others may be for the project's handler, as "impersonate" is.
OF_ONE_REQUEST = re.compile(r"_|ajax|playwright|download_|redirect_|retry_|proxy$|depth$|is_start_request$")
NO_RECONNECT = b"retry: 86400000\n\n"  # a stream that we ended would be opened again and repeat itself


def pacer_of(crawler: Crawler) -> Pacer:
    return Transport.of(crawler).pacer


class PageNetwork:
    """The Network of the page that ``document`` asked for."""

    def __init__(self, transport: Transport, document: Request, cookies: CookieBridge) -> None:
        settings, meta = transport.crawler.settings, document.meta
        self._transport = transport
        self._stats = transport.crawler.stats
        self._document = document
        self._cookies = cookies
        self._headers = PageHeaders(document, sends_cookies=cookies.enabled)
        self._obeys_robots = settings.getbool("ROBOTSTXT_OBEY") and not meta.get("dont_obey_robotstxt")
        may_retry = settings.getbool("RETRY_ENABLED") and not meta.get("dont_retry")
        self._retries = meta.get("max_retry_times", settings.getint("RETRY_TIMES")) if may_retry else 0
        self._retry_codes = {int(code) for code in settings.getlist("RETRY_HTTP_CODES")}
        self._retry_errors = _loaded(tuple(settings.getlist("RETRY_EXCEPTIONS")))
        self._errors: tuple[type[Exception], ...] = (*ERRORS, *self._retry_errors)
        self._meta = {
            **{key: value for key, value in meta.items() if isinstance(key, str) and not OF_ONE_REQUEST.match(key)},
            "verbatim_url": True,
            "download_timeout": meta.get("download_timeout", settings.getfloat("DOWNLOAD_TIMEOUT")),
            "download_maxsize": min(
                meta.get("download_maxsize", settings.getint("DOWNLOAD_MAXSIZE")) or MAX_BYTES, MAX_BYTES
            ),
            **{key: meta[key] for key in (FROM_PUBLIC, "download_fail_on_dataloss") if key in meta},
        }

    async def fetch(
        self, request: PageRequest, timeout: float, waiting: Waiting, progress: Progress | None = None
    ) -> PageReply:
        with self._as_page_errors():
            outgoing = await self._checked(request, timeout)
            if isinstance(outgoing, Response):
                return self._reply(outgoing, request.method)
            if request.kind != "asset" or outgoing.method != "GET" or "Range" in outgoing.headers:
                is_delayed = request.kind not in ("asset", "media")
                return await self._download(outgoing, is_delayed, timeout, waiting, progress)
            asker = request.foreign_origin, header(outgoing, "Origin"), header(outgoing, "Authorization")
            key = (request.url, self._cookies.key, *asker)

            async def download(conditions: dict[str, str]) -> PageReply:
                outgoing.headers.update(conditions)
                return await self._download(outgoing, False, timeout, waiting)

            return await self._transport.assets.fetch((*key, FROM_PUBLIC in self._meta), download, waiting)

    async def connect(
        self, request: PageRequest, protocols: list[str], cookies: list[BrowserCookie], timeout: float, waiting: Waiting
    ) -> Socket:
        askers = self._document.url, request.header("origin")
        with self._as_page_errors():
            if sent := cookie_header(allowed_cookies(cookies, request.url, *askers)):
                request = replace(request, headers=request.headers | {"Cookie": sent})
            outgoing = await self._checked(request, timeout)
            if isinstance(outgoing, Response):
                raise Unanswered(f"a middleware answered it with status {outgoing.status}")
            key, _ = self._slot_of(outgoing, delayed=True)
            with await self._turn(outgoing, True, waiting):
                self._stats.inc_value("ajax/network/requests")
                async with asyncio.timeout(timeout):
                    address = await self._transport.pinned_address(outgoing)
                    opened = await open_socket(outgoing, protocols, address, self._transport.crawler.settings)
                if isinstance(opened, Response):
                    self._transport.heed_retry_after(key, opened)
                    raise Unanswered(f"status {opened.status}")
        socket = PageSocket(opened, outgoing, partial(self._pass_turn, outgoing))
        socket.cookies = allowed_cookies(socket.cookies, request.url, *askers) if self._cookies.enabled else []
        return socket

    @contextmanager
    def _as_page_errors(self) -> Iterator[None]:
        try:
            yield
        except PrivateAddress as error:
            raise Refused("private", str(error)) from None
        except self._errors as error:
            raise Unanswered(describe(error)) from error

    async def _checked(self, request: PageRequest, timeout: float) -> Request | Response:
        """The request as it may be sent, or a middleware's answer to it."""
        _check_scheme(request.url)
        outgoing = self._outgoing(request)
        if request.kind == "stream":  # a compressed one could not be passed on bit by bit
            outgoing.headers["Accept-Encoding"] = "identity"
        await self._check(outgoing, timeout)
        if not self._transport.middlewares:
            return outgoing
        outgoing.meta.update(ajax_page=without_login(self._document.url), ajax_kind=request.kind)
        changed = await self._transport.middlewares.process_request(outgoing)
        if isinstance(changed, Request):  # whatever became of it, it keeps its limits and passes the checks again
            changed.meta.update(self._meta)
            await self._check(changed, timeout)
        return changed

    def _outgoing(self, request: PageRequest) -> Request:
        url, headers = request.url.partition("#")[0], self._headers.of(request)
        outgoing = Request(url, method=request.method, headers=headers, body=request.body, meta=self._meta)
        internals.share_proxy(self._transport.crawler, self._document, outgoing)
        return outgoing

    async def _check(self, request: Request, timeout: float) -> None:
        _check_scheme(request.url)
        await self._check_address(request, timeout)
        if not self._obeys_robots:
            return
        if not (rules := self._transport.robots.known(request.url)):
            async with asyncio.timeout(timeout):
                rules = await self._transport.robots.rules(request.url, robots_fetcher(self._download_robots))
        if rules.outage:
            raise Unanswered(rules.outage)
        if not rules.allow(request.url, self._transport.robots_agent(request)):
            raise Refused("robots", "robots.txt forbids it")

    async def _check_address(self, request: Request, timeout: float) -> None:
        if self._meta.get(FROM_PUBLIC):
            async with asyncio.timeout(timeout):
                await self._transport.check_address(request)

    async def _download_robots(self, url: str, timeout: float) -> Response:
        """Not through the engine: it would wait for this site's answer before it let the crawl end."""
        request = self._outgoing(PageRequest(url, "asset"))
        request.meta["verbatim_url"] = False
        request = request.replace()
        await self._check_address(request, timeout)
        return await self._response(request, False, lambda _: Body(timeout, robots.MAX_BYTES), nullcontext)

    async def _download(
        self, request: Request, delayed: bool, timeout: float, waiting: Waiting, progress: Progress | None = None
    ) -> PageReply:
        def watch(turn: Turn) -> Body:
            body = PageRequestBody(timeout, progress, self._cookies.enabled)

            def keep_open() -> None:
                body.keep_open()
                turn.release()

            if progress:
                progress.sent(keep_open)
            return body

        response = await self._response(request, delayed, watch, waiting)
        if self._transport.middlewares:
            response = await self._transport.middlewares.process_response(request, response)
        return self._reply(response, request.method)

    def _reply(self, response: Response, method: str) -> PageReply:
        body, is_whole = response.body, TRUNCATED not in response.flags
        if not is_whole and media_type(response.headers) == "text/event-stream":
            body, is_whole = NO_RECONNECT + body, True
        headers = reply_headers(response.replace(body=body), cookies=self._cookies.enabled, is_head=method == "HEAD")
        return PageReply(response.status, headers, body, is_whole)

    def _slot_of(self, request: Request, delayed: bool) -> tuple[str, float]:
        """The download slot, and the longest pause of its host that is sat out."""
        host = urlparse_cached(request).hostname or ""
        if host == urlparse_cached(self._document).hostname:
            return self._document.meta.get("download_slot", host), math.inf
        return host, PATIENCE_WITH_DATA if delayed else PATIENCE_WITH_ASSETS  # an advertiser must not hold up the crawl

    async def _turn(self, request: Request, delayed: bool, waiting: Waiting) -> Turn:
        key, patience = self._slot_of(request, delayed)
        return await self._transport.turn(key, request, delayed=delayed, waiting=waiting, patience=patience)

    async def _pass_turn(self, request: Request, waiting: Waiting) -> None:
        with self._as_page_errors(), await self._turn(request, True, waiting):
            return

    async def _response(
        self, request: Request, delayed: bool, watch: Callable[[Turn], Body], waiting: Waiting
    ) -> Response:
        key, retries = self._slot_of(request, delayed)[0], 0
        while True:
            turn = await self._turn(request, delayed, waiting)
            self._stats.inc_value("ajax/network/requests")
            body = watch(turn)
            try:
                response = await self._transport.send(key, request, turn, body)
            except self._retry_errors as error:
                # The page itself opens a long poll or a stream again.
                if retries >= self._retries or body.is_kept_open or isinstance(error, DownloadTimeoutError):
                    raise
            else:
                self._stats.inc_value("ajax/network/bytes", len(response.body))
                if retries >= self._retries or body.is_kept_open or response.status not in self._retry_codes:
                    return self._transport.decompress(request, response)
            self._stats.inc_value("ajax/network/retries")
            with waiting():
                await asyncio.sleep(FIRST_BACKOFF * 2 ** min(retries, 4))
            retries += 1


def _check_scheme(url: str) -> None:
    if not url.startswith(("http://", "https://")):
        raise Refused("scheme", "only http and https addresses are fetched")


@cache
def _loaded(paths: tuple[Any, ...]) -> tuple[type[Exception], ...]:
    return tuple(map(load_object, paths))
