"""Takes the place of Scrapy's cookie middleware, so that the jar holds what a browser's would."""

from collections import defaultdict
from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from ajaxspider.crawl.download.cookies import new_jar, note_renewed, put_cookie
from ajaxspider.crawl.download.headers import as_octets, as_text
from ajaxspider.crawl.internals import CookiesMiddlewareBase


class CookiesMiddleware(CookiesMiddlewareBase):
    """Differs from Scrapy's in four ways.

    A cookie that names no domain does not go to subdomains. It never downloads the public suffix list. A path that
    does not start with a slash means the default path. A value that is not UTF-8 is sent back as it came.
    """

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        self.jars = defaultdict(new_jar)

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
        for cookie in cookies:
            if put_cookie(cookie, jar, request):
                note_renewed(cookie)
