"""The headers that pass between Scrapy and the browser: which go with a page's requests, and which come back."""

import re
from urllib.parse import quote_from_bytes, urlsplit

from scrapy import Request
from scrapy.http import Response

from ajaxspider.page.http import PageRequest
from ajaxspider.politeness.domains import site_of
from ajaxspider.politeness.urls import origin

# These say who is crawling and hold no secret, so they go to every site.
IDENTITY = frozenset({"user-agent", "accept-language", "accept-encoding", "from"})
# These describe one request or one connection.
PER_REQUEST = frozenset(
    {"accept", "cookie", "referer", "origin", "host", "range", "connection", "cache-control", "pragma"}
    | {"proxy-authorization", "transfer-encoding", "upgrade-insecure-requests"}
)
HOP_HEADERS = frozenset({b"Transfer-Encoding", b"Connection", b"Keep-Alive", b"Alt-Svc"})
PRINTABLE = bytes(range(0x20, 0x7F))
# The browser and Scrapy's jars hold text. An octet that is not UTF-8, as in a GBK cookie, becomes a private character.
_TO_PRIVATE = {0xDC00 + octet: 0xF700 + octet for octet in range(0x80, 0x100)}
_FROM_PRIVATE = {private: escape for escape, private in _TO_PRIVATE.items()}
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|::1")
_SURROGATE = re.compile("[\ud800-\udfff]")


def as_text(value: bytes) -> str:
    """``as_octets`` gives the same bytes back."""
    return value.decode() if value.isascii() else value.decode(errors="surrogateescape").translate(_TO_PRIVATE)


def as_octets(value: str) -> bytes:
    if value.isascii():
        return value.encode()
    return _SURROGATE.sub("\ufffd", value).translate(_FROM_PRIVATE).encode(errors="surrogateescape")


def reply_headers(response: Response, *, cookies: bool = True, is_head: bool = False) -> tuple[tuple[str, str], ...]:
    """A response's headers as the browser gets them, beside a body that is decompressed already."""
    left_out = set(HOP_HEADERS) if cookies else {*HOP_HEADERS, b"Set-Cookie"}
    if not is_head and response.headers.get("Content-Length") != b"%d" % len(response.body):
        left_out.add(b"Content-Length")
    return tuple(
        (name.decode("latin-1"), quote_from_bytes(value, PRINTABLE) if name == b"Location" else as_text(value))
        for name, values in response.headers.items()
        if name not in left_out
        for value in values
    )


def is_custom(name: str) -> bool:
    """Whether a header, named in lower case, is the user's own and may be a secret."""
    return name not in IDENTITY and name not in PER_REQUEST and not name.startswith(("content-", "if-", "sec-"))


def fetch_metadata(request: PageRequest, asker: str) -> dict[str, bytes]:
    """The Sec-Fetch headers, which a browser adds only after the point at which its requests are taken over."""
    host = urlsplit(request.url).hostname or ""
    if request.destination == "websocket" or not (request.url.startswith("https:") or _LOOPBACK.fullmatch(host)):
        return {}
    is_same_site = site_of(asker) == site_of(request.url) and urlsplit(asker).scheme == urlsplit(request.url).scheme
    site = "same-origin" if asker == origin(request.url) else "same-site" if is_same_site else "cross-site"
    # The browser does not tell a request's mode. Only one with CORS names its origin when it leaves that origin.
    is_cors = bool(request.header("origin")) or (request.destination == "empty" and site == "same-origin")
    mode = "navigate" if request.kind == "document" else "cors" if is_cors else "no-cors"
    values = {"site": site, "mode": mode, "dest": request.destination}
    return {f"sec-fetch-{name}": value.encode() for name, value in values.items()}


class PageHeaders:
    """Joins the headers of the request that loaded a page to those that the browser made for one of its own."""

    def __init__(self, document: Request, *, sends_cookies: bool) -> None:
        given = {name.decode("latin-1").lower(): values[-1] for name, values in document.headers.items() if values}
        self._origin = origin(document.url)
        self._identity = {name: value for name, value in given.items() if name in IDENTITY}
        self._custom = {name: value for name, value in given.items() if is_custom(name)}
        self._left_out = {"host", "content-length", "connection", "user-agent", "accept-encoding"}
        if not sends_cookies:
            self._left_out.add("cookie")
        if "cookie" in given and (not sends_cookies or document.meta.get("dont_merge_cookies")):
            self._custom["cookie"] = given["cookie"]  # written by the user, since no jar was asked

    def of(self, request: PageRequest) -> dict[str, bytes]:
        headers = dict(self._identity)
        if self._custom and not request.foreign_origin and origin(request.url) == self._origin:
            headers.update(self._custom)
        for written, value in request.headers.items():
            name = written.lower()
            # Client hints would name the browser beside USER_AGENT.
            if name not in self._left_out and not name.startswith("sec-ch-ua"):
                headers[name] = as_octets(value)
        headers |= fetch_metadata(request, request.foreign_origin or self._origin)
        if "range" in headers:  # part of a compressed body cannot be read
            headers["accept-encoding"] = b"identity"
        return headers
