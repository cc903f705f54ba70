"""Keeps Scrapy's cookie jars and the browser's in step."""

from collections.abc import Hashable
from contextlib import suppress
from http.cookiejar import Cookie, DefaultCookiePolicy
from typing import Any, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.cookies import CookieJar, WrappedRequest
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.headers import as_text
from ajaxspider.politeness.credentials import has_credentials
from ajaxspider.politeness.domains import is_public_suffix
from ajaxspider.politeness.secrets import is_secret_name, is_session_name, keep_cookie

BrowserCookie = dict[str, Any]  # as the DevTools protocol and Playwright write it
WebStorage = dict[str, dict[str, dict[str, str]]]  # by origin, then by area, then by name

LAST_EXPIRY = 253402300799  # the end of the year 9999


class CookieBridge:
    """Made for one request. With cookies off or ``dont_merge_cookies`` it gives nothing and takes nothing."""

    def __init__(self, crawler: Crawler, request: Request, storage: WebStorage | None = None, logins: int = 0) -> None:
        name = request.meta.get("cookiejar")
        jar = internals.cookie_jar(crawler, name)
        self._jar = None if request.meta.get("dont_merge_cookies") else jar
        self._host = urlparse_cached(request).hostname or ""
        self._exported: dict[tuple[str, str, str], str | None] = {}
        self.enabled = jar is not None
        # Pages with the same key share a browser context. One of an earlier login would still have its tokens.
        self.key: Hashable = ("no jar",) if self._jar is None else ("jar", name, logins)
        self.storage: WebStorage = (storage or {}) if self._jar is not None and name is None else {}

    def export(self) -> list[BrowserCookie]:
        """The jar, as Network.CookieParam objects."""
        cookies = [cookie for cookie in self._jar or () if not cookie.is_expired()]
        self._exported = {_key(cookie): cookie.value for cookie in cookies}
        return [to_browser(cookie, self._host) for cookie in cookies]

    def absorb(self, cookies: list[BrowserCookie]) -> None:
        """Take over only what the visit changed, since other requests have used the jar in the meantime."""
        if self._jar is None:
            return
        found = {_key(cookie): cookie for cookie in map(from_browser, cookies)}
        current = {_key(cookie): cookie.value for cookie in self._jar}
        for key, cookie in found.items():
            if key not in self._exported or self._exported[key] != cookie.value:
                self._jar.set_cookie(cookie)
                note_renewed(cookie)
        for key, value in self._exported.items():
            if key not in found and current.get(key) == value:
                with suppress(KeyError):
                    self._jar.clear(*key)
        self._exported = {key: cookie.value for key, cookie in found.items()}

    def drop_stale_headers(self, request: Request, response: Response) -> None:
        """Remove each Set-Cookie that the page has overruled since, or Scrapy would apply it again."""
        if self._jar is None or not (lines := response.headers.getlist("Set-Cookie")):
            return
        current = {_key(cookie): cookie for cookie in self._jar}
        fresh = []
        for line in lines:
            made = self._jar.make_cookies(Response(request.url, headers={"Set-Cookie": as_text(line)}), request)
            if made and all(_key(cookie) in current and current[_key(cookie)].value == cookie.value for cookie in made):
                fresh.append(line)
        for cookie in current.values():
            self._jar.set_cookie(cookie)  # reading a line that deletes a cookie has deleted it
        del response.headers["Set-Cookie"]
        if fresh:
            response.headers.setlist("Set-Cookie", fresh)


def new_jar() -> CookieJar:
    """Unlike Scrapy's own, it keeps a cookie that names no domain from the host's subdomains."""
    return CookieJar(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))


def put_cookie(cookie: Cookie, jar: CookieJar, request: Request) -> bool:
    """Put it into the jar if a browser would take it from that request's host (RFC 6265, 5.3), and say whether."""
    address, domain = urlparse_cached(request), cookie.domain.removeprefix(".")
    if not address.hostname:
        return False
    if domain and is_public_suffix(domain):
        if domain != address.hostname:
            return False
        cookie.domain = domain
    if not cookie.path.startswith("/"):
        cookie.path = address.path.rpartition("/")[0] or "/"
    if is_allowed := jar.policy.set_ok(cookie, cast(Any, WrappedRequest(request))):
        jar.set_cookie(cookie)
    return is_allowed


def note_renewed(cookie: Cookie) -> None:
    """Once there is a login, a session cookie that the site sets is a part of it."""
    if has_credentials() and (_is_http_only(cookie) or is_session_name(cookie.name) or is_secret_name(cookie.name)):
        keep_cookie(cookie.name, cookie.value or "", renewed=True)


def to_browser(cookie: Cookie, host: str) -> BrowserCookie:
    # http.cookiejar adds .local to a host without a dot, and reads a cookie without a name as one without a value.
    domain = cookie.domain
    if domain.lstrip(".") in ("localhost.local", f"{host}.local"):
        domain = domain.lstrip(".").removesuffix(".local")
    name, value = ("", cookie.name) if cookie.value is None else (cookie.name, cookie.value)
    converted: BrowserCookie = {
        "name": name,
        "value": value,
        "domain": domain,
        "path": cookie.path or "/",
        "secure": cookie.secure,
        "httpOnly": _is_http_only(cookie),
    }
    same_site = (cookie.get_nonstandard_attr("SameSite") or cookie.get_nonstandard_attr("samesite") or "").title()
    if same_site in ("Strict", "Lax") or (same_site == "None" and cookie.secure):
        converted["sameSite"] = same_site
    if cookie.expires:
        converted["expires"] = cookie.expires
    return converted


def from_browser(cookie: BrowserCookie) -> Cookie:
    domain = cookie["domain"].lower()
    extras = {"HttpOnly": ""} if cookie.get("httpOnly") else {}
    if cookie.get("sameSite"):
        extras["SameSite"] = cookie["sameSite"]
    if "." not in domain.lstrip("."):
        domain = domain.lstrip(".") + ".local"
    expires = int(min(cookie["expires"], LAST_EXPIRY)) if (cookie.get("expires") or 0) > 0 else None
    name, value = (cookie["name"], cookie["value"]) if cookie["name"] else (cookie["value"], None)
    return Cookie(
        version=0,
        name=name,
        value=value,
        port=None,
        port_specified=False,
        domain=domain,
        domain_specified=domain.startswith("."),
        domain_initial_dot=domain.startswith("."),
        path=cookie.get("path") or "/",
        path_specified=True,
        secure=bool(cookie.get("secure")),
        expires=expires,
        discard=expires is None,
        comment=None,
        comment_url=None,
        rest=extras,
    )


def _is_http_only(cookie: Cookie) -> bool:
    return any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "Httponly", "HTTPOnly")))


def _key(cookie: Cookie) -> tuple[str, str, str]:
    return cookie.domain, cookie.path, cookie.name
