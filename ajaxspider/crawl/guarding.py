"""The signs of a login in a request."""

import re

from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.guard.tokens import has_password

CONTEXT_LOGINS = frozenset({"storage_state", "http_credentials"})
KEY_HEADER = re.compile(rb"authorization|x-[\w-]*(?:auth|token|api-?key)[\w-]*", re.IGNORECASE)


def login_in(request: Request) -> str | None:
    """The sign of a login in a request as the spider made it, before the cookie jar has had its say."""
    if request.cookies or request.headers.get("Cookie"):
        return "cookies from the spider"
    if has_password(request.body):
        return "a password that the spider sends"
    if CONTEXT_LOGINS.intersection(request.meta.get("playwright_context_kwargs") or ()):
        return "a browser context"
    return "HTTP auth" if has_credentials(request) else None


def has_credentials(request: Request) -> bool:
    has_key = any(values and KEY_HEADER.fullmatch(name) for name, values in request.headers.items())
    return has_key or bool(request.meta.get("http_user") or urlparse_cached(request).username)
