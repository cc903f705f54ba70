"""Which of a Scrapy request's headers the page's own requests carry."""

from scrapy import Request

from ajaxspider.page.http import PageRequest
from ajaxspider.politeness.urls import origin

# These say who is crawling and hold no secret, so they go to every site.
IDENTITY = frozenset({"user-agent", "accept-language", "accept-encoding", "from"})
# These describe one request or one connection.
PER_REQUEST = frozenset(
    {"accept", "cookie", "referer", "origin", "host", "range", "connection", "cache-control", "pragma"}
    | {"proxy-authorization", "transfer-encoding", "upgrade-insecure-requests"}
)


def is_custom(name: str) -> bool:
    """Whether a header, named in lower case, is the user's own and may be a secret."""
    return name not in IDENTITY and name not in PER_REQUEST and not name.startswith(("content-", "if-", "sec-"))


class PageHeaders:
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

    def of(self, request: PageRequest) -> dict[str, str | bytes]:
        headers: dict[str, str | bytes] = {}
        if self._custom and origin(request.url) == self._origin:
            headers.update(self._custom)
        for written, value in request.headers.items():
            name = written.lower()
            # Client hints would name the browser beside USER_AGENT.
            if name not in self._left_out and not name.startswith("sec-ch-ua"):
                headers[name] = value
        headers.update(self._identity)
        return headers
