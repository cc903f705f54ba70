"""URLs as people type them after ``-a`` or in a list, checked and made exact."""

import re
from urllib.parse import urlsplit

from w3lib.url import safe_url_string

from ajaxspider.errors import AjaxError

MAX_URL_LENGTH = 8192
# "example.org:8080" has a port and "mailto:me" has a scheme.
SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:[/?#]|$))|[a-z0-9+.-]+://", re.IGNORECASE)
HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?|[0-9a-f.]*:[0-9a-f:.]+")


def parse_url(written: str) -> str:
    """Without a scheme, take http as curl does: a site that wants https redirects to it."""
    text = written.strip()
    if len(text) > MAX_URL_LENGTH:
        raise bad_url(written, f"it is longer than {MAX_URL_LENGTH} characters")
    if not SCHEME.match(text):
        text = text.removeprefix("//")
        if text.startswith(("/", "\\")):
            raise bad_url(written, "it has no valid host name")
        text = ("https://" if re.match(r"[^/]*:443(/|$)", text) else "http://") + text
    try:
        url = safe_url_string(text)
        parts = urlsplit(url)
    except ValueError:
        raise bad_url(written, "its host or port is malformed") from None
    if parts.scheme not in ("http", "https"):
        raise bad_url(written, "only http:// and https:// addresses can be crawled")
    if not HOST.fullmatch(parts.hostname or ""):
        raise bad_url(written, "it has no valid host name")
    if "@" in parts.netloc:
        raise bad_url(
            written, "Scrapy does not send a login that is in the address; set HTTPAUTH_USER, _PASS and _DOMAIN"
        )
    return url if parts.path else parts._replace(path="/").geturl()


def bad_url(written: str, cause: str) -> AjaxError:
    without_password = re.sub(r":[^/@:]*@", ":***@", written[:MAX_URL_LENGTH])
    return AjaxError(f"Bad URL {without_password[:200]!r}: {cause}")
