"""Every use of an undocumented part of Scrapy or scrapy-playwright. tests/crawl/test_internals.py pins each."""

import asyncio
import logging
import traceback
import zlib
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from http.cookiejar import Cookie
from time import monotonic
from typing import Any
from weakref import WeakSet

from scrapy import Request
from scrapy.core.downloader import Slot
from scrapy.crawler import Crawler, CrawlerRunnerBase
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.settings import BaseSettings
from scrapy.utils import _compression
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from scrapy.utils.misc import load_object

from ajaxspider.errors import AjaxError

logger = logging.getLogger("ajaxspider")

# Called when the request that the current task is sending is on the wire. See report_departures.
on_departure: ContextVar[Callable[[], None] | None] = ContextVar("on_departure", default=None)

_failed: WeakSet[Crawler] = WeakSet()


async def scrape(crawler: Crawler, response: Response, request: Request) -> None:
    """Pass a response through the spider middlewares, the request's callback and the pipelines."""
    response.request = request  # the scraper takes the callback from here
    await maybe_deferred_to_future(crawler.engine.scraper.enqueue_scrape(response, request))


def is_active(crawler: Crawler, request: Request) -> bool:
    """Whether the request is in the downloader or the scraper."""
    engine = crawler.engine
    scraping = engine.scraper.slot
    return request in engine.downloader.active or (scraping is not None and request in scraping.active)


def is_closing(crawler: Crawler) -> bool:
    """True from the moment of Ctrl-C or CloseSpider; spider_closed is sent only once every download has ended."""
    slot = crawler.engine._slot
    return slot is None or slot.closing is not None


def wake(crawler: Crawler) -> None:
    """Have the engine ask the scheduler for requests now."""
    if (slot := crawler.engine._slot) and not slot.closing:
        slot.nextcall.schedule()


def fail(crawler: Crawler, error: AjaxError) -> None:
    """Log one line, close the spider and make the process exit with 1. Safe while the crawl is still starting."""
    if crawler not in _failed:
        report_failure(crawler, error)
        asyncio.get_event_loop().call_soon(_close_once_running, crawler)


def has_failed(crawler: Crawler) -> bool:
    return crawler in _failed


def report_failure(crawler: Crawler, error: AjaxError) -> None:
    """The line and the exit code of ``fail``, for a caller that closes the spider itself."""
    _failed.add(crawler)
    logger.error("%s", error)
    # Commands take their exit code from the runner. A crawler keeps no reference to it, but is always called by it.
    for frame, _ in traceback.walk_stack(None):
        if isinstance(runner := frame.f_locals.get("self"), CrawlerRunnerBase):
            runner.bootstrap_failed = True


def _close_once_running(crawler: Crawler) -> None:
    if not crawler.crawling:
        return
    crawler.engine.pause()
    if not crawler.engine.running:
        asyncio.get_event_loop().call_later(0.01, _close_once_running, crawler)
    elif not is_closing(crawler):
        deferred_from_coro(crawler.engine.close_spider_async(reason="ajax_error"))


def download_slot(crawler: Crawler, key: str) -> Slot:
    """The live slot, whose delay AutoThrottle changes, or one made from the settings if Scrapy has none."""
    downloader = crawler.engine.downloader
    if slot := downloader.slots.get(key):
        return slot
    own = downloader.per_slot_settings.get(key, {})
    return Slot(
        own.get("concurrency", downloader.domain_concurrency),
        own.get("delay", downloader._delay),
        float(own.get("jitter", downloader._jitter)),
    )


def watch_downloads(crawler: Crawler, ended: Callable[[Request, object], None]) -> None:
    """Report what leaves the downloader middlewares: a response, another request or a Failure. No signal does."""
    downloader: Any = crawler.engine.downloader
    fetch = downloader.fetch

    def report(result: object, request: Request) -> object:
        ended(request, result)
        return result

    downloader.fetch = lambda request, *spider: fetch(request, *spider).addBoth(report, request)


def before_pipelines_close(crawler: Crawler, work: Callable[[], Awaitable[None]]) -> None:
    """Do work when the last response is scraped and items can still be processed, however the crawl ends."""
    pipelines: Any = crawler.engine.scraper.itemproc
    close = pipelines.close_spider_async

    async def work_and_close() -> Any:
        try:
            await work()
        finally:
            await close()

    pipelines.close_spider_async = work_and_close


async def process_item(crawler: Crawler, item: object) -> None:
    """Send an item that comes from no response through the pipelines, and on to the feeds."""
    await crawler.engine.scraper.start_itemproc_async(item, response=None)


@contextmanager
def outside_slot(crawler: Crawler, request: Request) -> Iterator[None]:
    """Let the download slot start its next request, though the handler has not returned this one."""
    downloader = crawler.engine.downloader
    slot = downloader.slots[downloader.get_slot_key(request)]
    slot.transferring.remove(request)
    downloader._process_queue(slot)
    try:
        yield
    finally:
        slot.transferring.add(request)


def allow_more_downloads(crawler: Crawler, change: int) -> None:
    """Change by how many requests the downloader may exceed CONCURRENT_REQUESTS."""
    if crawler.settings.getint("CONCURRENT_REQUESTS"):
        crawler.engine.downloader.total_concurrency += change
        wake(crawler)


def cookie_jar(crawler: Crawler, key: object) -> CookieJar | None:
    """None when cookies are off."""
    middleware = crawler.get_downloader_middleware(CookiesMiddleware)
    return middleware.jars[key] if middleware else None


class CookiesMiddlewareBase(CookiesMiddleware):
    """Gives a subclass the step at which Scrapy's middleware puts cookies into a jar."""

    def keep(self, cookies: Iterable[Cookie], jar: CookieJar, request: Request) -> None:
        raise NotImplementedError

    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        self.keep(cookies, jar, request)


def keep_cookies(crawler: Crawler, request: Request, response: Response) -> None:
    """Put a response's cookies into its jar ahead of its way through the middlewares."""
    if middleware := crawler.get_downloader_middleware(CookiesMiddleware):
        middleware.process_response(request, response)


def share_proxy(crawler: Crawler, source: Request, request: Request) -> None:
    """Send ``request`` through the proxy that was chosen for ``source``, or else the environment's."""
    if "proxy" in source.meta and not source.meta.get("_scheme_proxy"):
        request.meta["proxy"] = source.meta["proxy"]
        if credentials := source.headers.get("Proxy-Authorization"):
            request.headers["Proxy-Authorization"] = credentials
    elif (middleware := crawler.get_downloader_middleware(HttpProxyMiddleware)) and middleware.proxies:
        middleware.process_request(request)


def decompressor(crawler: Crawler) -> Callable[[Request, Response], Response]:
    """The function raises IgnoreRequest past the request's size limit, and DownloadFailedError for a corrupt body."""
    middleware = HttpCompressionMiddleware(crawler=crawler)
    codecs: Any = _compression

    def decompress(request: Request, response: Response) -> Response:
        try:
            decompressed = middleware.process_response(request, response)
        except (OSError, EOFError, zlib.error, codecs.brotli.error, codecs.zstd.ZstdError) as error:
            raise DownloadFailedError(f"The body cannot be decompressed: {error}") from error
        assert isinstance(decompressed, Response)
        return decompressed

    return decompress


def report_departures(handler: object) -> bool:
    """Make Scrapy's HTTP/1.1 handler call ``on_departure``. False for a handler that cannot tell."""
    pool: Any = getattr(handler, "_pool", None)
    if not hasattr(pool, "getConnection"):
        return False
    get_connection = pool.getConnection

    def connected(connection: object, departed: Callable[[], None], began: float, secure: bool) -> object:
        # A new TLS connection has a handshake ahead, of up to two more round trips. Even a timer of 0 s runs after
        # the loop has flushed the socket.
        asyncio.get_event_loop().call_later(2 * (monotonic() - began) if secure else 0, departed)
        return connection

    def get_reporting_connection(key: tuple[object, ...], endpoint: object) -> Any:
        connecting = get_connection(key, endpoint)
        if departed := on_departure.get():
            connecting.addCallback(connected, departed, monotonic(), key[0] == b"https")
        return connecting

    pool.getConnection = get_reporting_connection
    return True


def lift_connection_limits(handler: object) -> None:
    """The handler of a crawl without a reactor has only so many connections, which open streams would use up."""
    if connector := getattr(getattr(handler, "_session", None), "connector", None):
        connector._limit = connector._limit_per_host = 0


def arriving_status() -> int:
    """For a handler of ``headers_received``, a signal that leaves out the status. 200 if the sender is not Scrapy's."""
    for frame, _ in traceback.walk_stack(None):
        if response := frame.f_locals.get("txresponse"):
            return int(response.code)
        if arguments := frame.f_locals.get("make_response_base_args"):
            return int(arguments["status"])
    return 200


def browser_provider(settings: BaseSettings, launch_options: dict[str, Any]) -> Any:
    """The project's PLAYWRIGHT_BROWSER_PROVIDER, or scrapy-playwright's own."""
    # Playwright is slow to import, and a crawl without a browser does not need it.
    from scrapy_playwright.handler import DEFAULT_BROWSER_PROVIDER, Config

    config = Config.from_settings(settings)
    config.launch_options = launch_options
    return load_object(settings["PLAYWRIGHT_BROWSER_PROVIDER"] or DEFAULT_BROWSER_PROVIDER)(config)


async def start_playwright_handler(handler: Any) -> None:
    """scrapy-playwright starts on engine_started, which a handler that is built later has missed."""
    await handler._maybe_launch_in_thread()
