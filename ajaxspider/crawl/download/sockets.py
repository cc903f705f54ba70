"""Opens a page's WebSocket with the proxy, the certificates and the cookies of the crawl."""

import asyncio
import logging
import ssl
from base64 import b64decode
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any
from urllib.parse import quote, urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.url import add_http_if_no_scheme
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidProxy, InvalidStatus
from websockets.typing import Subprotocol

from ajaxspider.crawl.download.cookies import BrowserCookie, new_jar, put_cookie, to_browser
from ajaxspider.crawl.download.headers import as_text
from ajaxspider.crawl.download.transport import header
from ajaxspider.page.http import ABNORMAL, SocketClosed
from ajaxspider.page.limits import MAX_MESSAGE_BYTES
from ajaxspider.politeness.domains import site_of
from ajaxspider.politeness.pace import Waiting

logger = logging.getLogger(__name__)

CLOSE_SECONDS = 1.0

# At DEBUG, which is Scrapy's default, websockets would log every message and the handshake's cookies.
_socket_logger = logging.getLogger(f"{__name__}.library")
_socket_logger.setLevel(logging.CRITICAL)
_closing: set[asyncio.Task[None]] = set()


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """A browser follows no redirect of a handshake, and this one would pass no check."""
        return exc


class PageSocket:
    """An open connection, as the Socket that the explorer uses."""

    def __init__(self, connection: ClientConnection, request: Request, pace: Callable[[Waiting], Awaitable[None]]):
        self.protocol = str(connection.subprotocol or "")
        self.wait_for_turn = pace
        self._connection = connection
        self.cookies = _cookies_set(connection, request)

    async def send(self, message: str | bytes) -> None:
        try:
            await self._connection.send(message)
        except ConnectionClosed as closed:
            raise _closed(closed) from None

    async def receive(self) -> str | bytes:
        try:
            return await self._connection.recv()
        except ConnectionClosed as closed:
            raise _closed(closed) from None

    def close(self) -> None:
        _closing.add(task := asyncio.create_task(self._connection.close()))
        task.add_done_callback(_closing.discard)


async def open_socket(
    request: Request, protocols: list[str], address: str | None, settings: BaseSettings
) -> ClientConnection | Response:
    """Shake hands at ``address``, or else wherever the request's host or proxy is. A Response is a refusal."""
    options: dict[str, Any] = {"proxy": _proxy_of(request)}
    if address:
        options["host"] = address
    if request.url.startswith("https:"):
        options["ssl"] = _tls(settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"))
    if bound := request.meta.get("bindaddress") or settings["DOWNLOAD_BIND_ADDRESS"]:
        options["local_addr"] = (bound, 0) if isinstance(bound, str) else tuple(bound)
    headers = [
        (name.decode("latin-1"), value.decode("latin-1"))
        for name, values in request.headers.items()
        if name not in (b"Proxy-Authorization", b"User-Agent", b"Accept-Encoding")
        for value in values
    ]
    try:
        return await _Connect(
            "ws" + request.url.removeprefix("http"),
            subprotocols=[Subprotocol(name) for name in protocols] or None,
            additional_headers=headers,
            user_agent_header=header(request, "User-Agent") or None,
            open_timeout=None,
            ping_interval=None,
            close_timeout=CLOSE_SECONDS,
            max_size=MAX_MESSAGE_BYTES,
            logger=_socket_logger,
            **options,
        )
    except ImportError:
        logger.warning("A page's WebSocket cannot use the SOCKS proxy: pip install 'python-socks[asyncio]'")
        raise InvalidProxy("socks", "python-socks is not installed") from None
    except InvalidStatus as refusal:
        answer = refusal.response
        return Response(request.url, status=answer.status_code, headers=list(answer.headers.raw_items()))


def cookie_header(cookies: list[BrowserCookie]) -> str:
    return "; ".join(f"{it['name']}={it['value']}" if it["name"] else it["value"] for it in cookies)


def allowed_cookies(cookies: list[BrowserCookie], url: str, *askers: str) -> list[BrowserCookie]:
    """Another site's page or frame sends and gets only the cookies that allow it, as in a browser."""
    is_same_site = all(site_of(asker) == site_of(url) for asker in askers)
    return [cookie for cookie in cookies if is_same_site or cookie.get("sameSite") == "None"]


def _cookies_set(connection: ClientConnection, request: Request) -> list[BrowserCookie]:
    """The browser takes any cookie that it is handed, so a handshake's are checked here."""
    lines = connection.response.headers.get_all("Set-Cookie") if connection.response else []
    answer = Response(request.url, headers={"Set-Cookie": [as_text(line.encode("latin-1")) for line in lines]})
    jar, host = new_jar(), urlparse_cached(request).hostname or ""
    return [to_browser(it, host) for it in jar.make_cookies(answer, request) if put_cookie(it, jar, request)]


def _proxy_of(request: Request) -> str | None:
    """Scrapy keeps a proxy's login in a header, and websockets takes it in the address."""
    if not (proxy := request.meta.get("proxy")):
        return None
    parts = urlsplit(add_http_if_no_scheme(proxy))
    scheme, _, encoded = header(request, "Proxy-Authorization").partition(" ")
    user, _, password = b64decode(encoded).partition(b":") if scheme.lower() == "basic" else (b"", b"", b"")
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user else ""
    return f"{parts.scheme}://{login}{parts.netloc.rpartition('@')[2]}"


@cache
def _tls(verifies: bool) -> ssl.SSLContext:
    if verifies:
        return ssl.create_default_context()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # as Scrapy does by default
    return context


def _closed(closed: ConnectionClosed) -> SocketClosed:
    frame = closed.rcvd if closed.rcvd_then_sent or not closed.sent else closed.sent
    return SocketClosed(int(frame.code), frame.reason) if frame else SocketClosed(ABNORMAL, "")
