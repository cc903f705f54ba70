"""Takes the place of Scrapy's cookie middleware, so that the jar holds what a browser's would."""

from collections.abc import Iterable
from functools import cache
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached
from tldextract import TLDExtract

from ajaxspider.crawl.download.headers import as_octets, as_text
from ajaxspider.crawl.internals import CookiesMiddlewareBase


class CookiesMiddleware(CookiesMiddlewareBase):
    """Differs from Scrapy's in three ways.

    It never downloads the public suffix list, which would block the crawl and go past any proxy in meta. A path that
    does not start with a slash means the default path. A value that is not UTF-8 is sent back as it came.
    """

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        super().process_request(request)
        if (line := request.headers.get("Cookie")) and not line.isascii():
            request.headers["Cookie"] = as_octets(as_text(line))

    def process_response(self, request: Request, response: Response) -> Response:  # type: ignore[override]
        lines = response.headers.getlist("Set-Cookie")
        if all(map(bytes.isascii, lines)):
            super().process_response(request, response)
        else:
            super().process_response(request, Response(response.url, headers={"Set-Cookie": map(as_text, lines)}))
        return response

    def keep(self, cookies: Iterable[Cookie], jar: CookieJar, request: Request) -> None:
        address = urlparse_cached(request)
        for cookie in cookies if address.hostname else ():
            domain = cookie.domain.removeprefix(".")
            if domain and not _split_domain()(domain).domain:  # a public suffix, such as com.cn
                if domain != address.hostname:
                    continue
                cookie.domain = domain
            if not cookie.path.startswith("/"):
                cookie.path = address.path.rpartition("/")[0] or "/"
            jar.set_cookie_if_ok(cookie, request)


@cache
def _split_domain() -> TLDExtract:
    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
