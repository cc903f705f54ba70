"""Fetches robots.txt for the crawl and for its pages, and names the ways in which a download fails."""

from collections.abc import Awaitable, Callable

from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.internet.error import ConnectError, ConnectingCancelledError, ConnectionClosed
from twisted.web.client import RequestGenerationFailed, RequestTransmissionFailed

from ajaxspider.crawl.download.transport import header
from ajaxspider.politeness.robots import Fetch, RobotsReply, Unreachable

FOR_ROBOTS = "_ajax_robots"  # meta key
TIMEOUT = 30.0
DOWNLOAD_ERRORS = (
    *(exceptions.CannotResolveHostError, exceptions.DownloadCancelledError, exceptions.DownloadFailedError),
    *(exceptions.DownloadConnectionRefusedError, exceptions.DownloadTimeoutError, exceptions.ResponseDataLossError),
    *(exceptions.UnsupportedURLSchemeError, exceptions.NotSupported, exceptions.StopDownload, IgnoreRequest),
    *(ConnectError, ConnectingCancelledError, ConnectionClosed, RequestGenerationFailed, RequestTransmissionFailed),
    *(TunnelError, OSError, ValueError, NotImplementedError),
)


def robots_fetcher(download: Callable[[str, float], Awaitable[Response]]) -> Fetch:
    async def fetch(url: str) -> RobotsReply:
        try:
            response = await download(url, TIMEOUT)
        except IgnoreRequest:
            return RobotsReply(404)  # this crawl refused to ask, which says nothing of the site's health
        except DOWNLOAD_ERRORS as error:
            raise Unreachable(describe(error)) from error
        return RobotsReply(response.status, response.body, header(response, "Location"))

    return fetch


def describe(error: BaseException) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__
