"""The one way out of a crawl, shared by Scrapy's requests and those of the pages."""

import asyncio
import logging
import math
from contextlib import nullcontext
from typing import Any, Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadTimeoutError, IgnoreRequest
from scrapy.http import Headers, Response
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.asset_cache import AssetCache
from ajaxspider.crawl.download.bodies import Body
from ajaxspider.crawl.download.page_middlewares import PageMiddlewares
from ajaxspider.crawl.download.wrapped import WrappedHandlers
from ajaxspider.errors import AjaxError
from ajaxspider.politeness import addresses
from ajaxspider.politeness.pace import Pacer, Stopping, Turn, Waiting, retry_after
from ajaxspider.politeness.robots import RobotsCache

logger = logging.getLogger(__name__)

FROM_PUBLIC = "_ajax_from_public"  # meta key: the public host whose page or redirect led to this request
STOP_POLL = 0.25  # seconds
STOP_GRACE = 2.0
NOTABLE_PAUSE = 30.0


class PrivateAddress(IgnoreRequest):
    def __init__(self) -> None:
        super().__init__("a public page may not reach a private address")


class Transport:
    """An extension, so that each crawler has one."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.handler: object = None  # the download handler, which both schemes share
        self.wrapped = WrappedHandlers(crawler)
        self.pacer = Pacer()
        self.robots = RobotsCache()
        self.assets = AssetCache(crawler.stats)
        self.middlewares = PageMiddlewares(crawler)
        self.decompress = internals.decompressor(crawler)
        self._bodies: dict[Request, Body] = {}
        self._delays_at_stop: dict[str, float] = {}
        self._poll: asyncio.TimerHandle | None = None
        crawler.signals.connect(self._headers_received, signals.headers_received)
        crawler.signals.connect(self._bytes_received, signals.bytes_received)
        crawler.signals.connect(self._load_middlewares, signals.spider_opened)
        crawler.signals.connect(self._watch_for_stop, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        transport = crawler.get_extension(cls)
        assert transport, "ajaxspider.Addon is not in ADDONS"
        return transport

    def robots_agent(self, request: Request) -> str:
        settings = self.crawler.settings
        return str(settings["ROBOTSTXT_USER_AGENT"] or header(request, "User-Agent") or settings["USER_AGENT"] or "")

    async def turn(
        self,
        key: str,
        request: Request,
        *,
        delayed: bool = True,
        spaced: bool = False,
        waiting: Waiting = nullcontext,
        patience: float = math.inf,
    ) -> Turn:
        """Wait for the pace of a download slot. ``spaced`` says that the slot itself has delayed the request."""
        slot = internals.download_slot(self.crawler, key)
        if not delayed:
            return await self.pacer.turn(key, slot.concurrency, waiting=waiting, patience=patience)
        rules = self.robots.known(request.url)
        least = max(rules.crawl_delay(self.robots_agent(request)) if rules else 0, self._delays_at_stop.get(key, 0))
        return await self.pacer.turn(
            key,
            slot.concurrency,
            lambda: max(slot.download_delay(), least, self._delays_at_stop.get(key, 0)),
            spaced=max(slot.delay * (1 - slot.jitter), least) if spaced else None,
            waiting=waiting,
            patience=patience,
        )

    async def send(self, key: str, request: Request, turn: Turn, body: Body | None = None) -> Response:
        """Download a request in its turn. Without ``body`` to watch it, the download is Scrapy's as it stands."""
        with turn:
            if body is None:
                response = await self.wrapped.download(request, turn, playwright=bool(request.meta.get("playwright")))
            else:
                response = await self._watched(request, turn, body)
            # Before the turn ends, or the next request would slip out.
            self.heed_retry_after(key, response)
        return response

    def heed_retry_after(self, key: str, response: Response) -> None:
        if response.status in (429, 503) and (asked := header(response, "Retry-After")):
            self.pacer.pause(key, seconds := retry_after(asked, header(response, "Date")))
            if seconds >= NOTABLE_PAUSE:
                logger.warning(
                    "%s asks for a pause of %d s (Retry-After), and gets no request until then", key, seconds
                )

    async def pinned_address(self, request: Request) -> str | None:
        """For a connection that stays open, whose peer cannot be checked afterwards. None if there is no need."""
        if FROM_PUBLIC not in request.meta or request.meta.get("proxy"):
            return None
        host = urlparse_cached(request).hostname or ""
        found = [literal] if (literal := addresses.literal_address(host)) else await self._resolve(host)
        if not found:
            raise CannotResolveHostError(f"no address is known for {host}")
        if any(map(addresses.is_private_address, found)):
            raise PrivateAddress
        return found[0]

    async def mark_if_public(self, request: Request, response: Response) -> None:
        """Redirects, links and the page's own requests inherit the mark."""
        peer = _peer(request, response)
        is_private = addresses.is_private_address(peer) if peer else await self.is_private(request)
        if FROM_PUBLIC in request.meta or not is_private:
            request.meta[FROM_PUBLIC] = urlparse_cached(request).hostname

    async def check_address(self, request: Request) -> None:
        source = request.meta.get(FROM_PUBLIC)
        if source and source != urlparse_cached(request).hostname and await self.is_private(request):
            raise PrivateAddress

    async def is_private(self, request: Request) -> bool:
        resolve = None if request.meta.get("proxy") else self._resolve
        return await addresses.is_private_host(urlparse_cached(request).hostname or "", resolve)

    def drain(self, key: str) -> None:
        """Let a slot's queue run out at once because the crawl is stopping. The pacer keeps its delay."""
        slot = internals.download_slot(self.crawler, key)
        self._delays_at_stop.setdefault(key, slot.delay)
        slot.delay = 0

    async def close(self) -> None:
        if self._poll:
            self._poll.cancel()
        await self.robots.close()
        await self.wrapped.close()

    async def _watched(self, request: Request, turn: Turn, body: Body) -> Response:
        self._bodies[request] = body
        try:
            async with body.start():
                response = await self.wrapped.download(request, turn)
        except (TimeoutError, DownloadTimeoutError) as error:
            if internals.is_closing(self.crawler):
                raise Stopping from None
            if partial := body.partial(request.url.partition("#")[0]):
                return partial
            raise DownloadTimeoutError(str(error) or f"No answer within {body.seconds:g} seconds") from None
        finally:
            del self._bodies[request]
        # A name can resolve to another address than it did when it was checked.
        if FROM_PUBLIC in request.meta and (peer := _peer(request, response)) and addresses.is_private_address(peer):
            raise PrivateAddress
        response.flags.extend(body.flags)
        return response

    async def _resolve(self, host: str) -> list[str]:
        try:
            if not self.crawler.settings.getbool("TWISTED_REACTOR_ENABLED"):
                return [str(found[4][0]) for found in await asyncio.get_running_loop().getaddrinfo(host, None)]
            from twisted.internet import reactor

            # Scrapy's resolver caches this answer, and the connection will use it.
            return [await maybe_deferred_to_future(cast(Any, reactor).resolve(host))]
        except (OSError, UnicodeError):
            return []

    def _headers_received(self, headers: Headers, request: Request) -> None:
        if body := self._bodies.get(request):
            body.headers_received(headers)

    def _bytes_received(self, data: bytes, request: Request) -> None:
        if body := self._bodies.get(request):
            body.bytes_received(data)

    def _load_middlewares(self) -> None:
        try:
            self.middlewares.load()
        except AjaxError as error:
            internals.fail(self.crawler, error)

    def _watch_for_stop(self) -> None:
        if not internals.is_closing(self.crawler):
            self._poll = asyncio.get_running_loop().call_later(STOP_POLL, self._watch_for_stop)
            return
        self.pacer.stop()
        for body in self._bodies.values():
            body.end_in(STOP_GRACE)


def _peer(request: Request, response: Response) -> str | None:
    """The site's address, where it is known."""
    return None if response.ip_address is None or request.meta.get("proxy") else str(response.ip_address)


def header(message: Request | Response, name: str) -> str:
    return (message.headers.get(name) or b"").decode("latin-1")
