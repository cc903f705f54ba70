"""Finds the session's secrets in a request. A site puts one there to prove that its user meant an action."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from urllib.parse import unquote, urlsplit

from ajaxspider.guard.parameters import Fields
from ajaxspider.page.markup import parsed
from ajaxspider.politeness.secrets import (
    is_csrf_name,
    is_cursor_name,
    is_secret_name,
    is_session_name,
    is_token_name,
    keep_secret,
    looks_random,
)
from ajaxspider.words.phrases import name_parts

# A hidden field or a meta tag with such a last word tells which item or release the page is about.
ITEM_NAMES = frozenset({"id", "ids", "uuid", "guid", "slug", "sha", "commit", "ref", "version", "name", "title"})
FILE = re.compile(r"\.(?!(?:php\d?|aspx?|as[hm]x|jspx?|do|action|cgi|pl|py|cfm|json|s?html?)$)[a-z\d]{2,5}$", re.I)
EXPIRY = re.compile(r"(?:x-\w+-)?expir\w+", re.IGNORECASE)
PASSWORD_FIELD = re.compile(rb"""(?:pass(?:w|\b)|pwd)[\w%\]]*["']?\s*[=:\r]""", re.IGNORECASE)


class PageSecrets:
    """The values in one page's hidden fields, meta tags and cookies. The page is parsed only if a request needs it."""

    def __init__(self, url: str = "", html: Callable[[], str] = str, cookies: Callable[[], Fields] = list) -> None:
        self._url = unquote(url)
        self._html = html
        self._cookies = cookies

    def source_of(self, value: str) -> str | None:
        """The name under which the page holds this value, if the value belongs to the session."""
        name = self._names.get(value)
        # What the page's own address holds is its subject, such as an item or a search.
        return name if name is not None and (is_secret_name(name) or value not in self._url) else None

    @cached_property
    def _names(self) -> dict[str, str]:
        values: defaultdict[str, set[str]] = defaultdict(set)
        for name, value in self._in_markup() + [(name, unquote(value).strip('"')) for name, value in self._cookies()]:
            if looks_random(value) or (is_secret_name(name) and len(value) >= 8):
                values[name].add(value)
        # A field with another value in each row's form holds the row's id.
        others = {
            value: name for name, found in values.items() if len(found) == 1 and _may_be_secret(name) for value in found
        }
        return others | {value: name for name, found in values.items() if is_secret_name(name) for value in found}

    def _in_markup(self) -> Fields:
        root = parsed(self._html())
        found = []
        for element in () if root is None else root.iter("input", "meta"):
            if element.tag == "meta" or element.get("type", "").lower() == "hidden":
                name = element.get("name") or element.get("property") or element.get("id") or ""
                found.append((name, element.get("content") or element.get("value") or ""))
        return found


def secret_in(url: str, fields: Fields, page: PageSecrets, has_login: bool) -> str | None:
    """The name of the parameter that carries a secret of the session, or "" for one in the path."""
    path = urlsplit(url).path
    # A signed address lets its holder read one file for a while.
    is_signed = bool(FILE.search(path)) or any(EXPIRY.fullmatch(name) for name, _ in fields)
    for name, value in fields:
        if value and is_csrf_name(name):
            return name
        if is_signed or len(value) < 8 or is_cursor_name(name):
            continue
        if has_login and is_token_name(name) and (is_secret_name(name) or looks_random(value)):
            return name
        # An item's id has a name. What defeats a cache has none, but is a number.
        if has_login and not name_parts(name) and looks_random(value) and not re.fullmatch(r"[\d.]+", value):
            return name
        # With no login, a session id in an address only stands in for a cookie.
        if looks_random(value) and page.source_of(value) is not None and (has_login or not is_session_name(name)):
            keep_secret(value)
            return name
    for segment in map(unquote, path.split("/")):
        if not is_signed and looks_random(segment) and is_secret_name(page.source_of(segment) or ""):
            keep_secret(segment)
            return ""
    return None


def has_password(body: bytes) -> bool:
    return bool(PASSWORD_FIELD.search(body))


def cookies_in(header: str) -> Fields:
    return [(name, value) for name, _, value in (pair.strip().partition("=") for pair in header.split(";"))]


def _may_be_secret(name: str) -> bool:
    parts = name_parts(name)
    return is_session_name(name) or not (is_cursor_name(name) or (parts and parts[-1] in ITEM_NAMES))
