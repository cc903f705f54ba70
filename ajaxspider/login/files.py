"""Reads AJAX_LOGIN in each form that people have a login in. No message quotes the file, which is secret."""

import json
import re
import shlex
import unicodedata
import warnings
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from ajaxspider.errors import AjaxError
from ajaxspider.login.state import Login
from ajaxspider.page.encoding import decode_file
from ajaxspider.politeness.secrets import is_key_header
from ajaxspider.politeness.urls import origin

MAX_BYTES = 32 * 1024 * 1024
SAME_SITE = {"norestriction": "None", "none": "None", "lax": "Lax", "strict": "Strict"}
MILLISECONDS = 1e12  # a later expiry than this is not in seconds
# Up to the name. No part can match what its neighbour does, so a long line fails at once.
COOKIE_START = re.compile(
    r"(?P<http_only>#HttpOnly_)?(?P<domain>[\w.:\[\]-]++)\s++(?P<subdomains>TRUE|FALSE)\s++"
    r"(?P<path>/\S*+(?: (?!TRUE\s|FALSE\s)\S++)*+)\s++(?P<secure>TRUE|FALSE)"
    r"(\s++(?P<expires>-?\d++(\.\d*+)?)|\t)(\t| ++)",
    re.IGNORECASE,
)
COOKIE_HEADER = re.compile(r"^[^\S\n]*+cookie[^\S\n]*+[:：]\s*+(.*)", re.IGNORECASE | re.MULTILINE)
BARE_COOKIES = re.compile(r"[^\s=;]++=[^\n\t]*+")
CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")  # which RFC 6265bis forbids in a cookie
CURL = re.compile(r"curl(?:\.exe)?\s", re.IGNORECASE)
FENCE = re.compile(r"^```\w*+(?=\s*?$)", re.MULTILINE)  # around what was copied from Markdown
BASH_STRING = re.compile(r"(?<=\s)\$'((?:[^'\\]|\\.)*+)'")


class SavedCookie(msgspec.Struct, rename="camel"):
    """As Playwright, Selenium and the browsers' extensions write it."""

    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float | None = None
    expiration_date: float | None = None
    expiry: float | None = None
    secure: bool = False
    http_only: bool = False
    host_only: bool | None = None
    same_site: str | None = None


class SavedItem(msgspec.Struct):
    name: str
    value: str


class SavedOrigin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[SavedItem] = []
    session_storage: list[SavedItem] = []


class StorageState(msgspec.Struct):
    cookies: list[SavedCookie] = []
    origins: list[SavedOrigin] = []


def read_login(path: str | Path) -> Login:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MiB")
        login = parse_login(decode_file(content))
    except OSError as error:
        # It may be the cookie itself, given in place of a file's name.
        shown = (
            "it: give the name of a file that holds the cookies" if "=" in str(path) else f"{path}: {error.strerror}"
        )
        raise AjaxError(f"AJAX_LOGIN: cannot read {shown}") from None
    except UnicodeError:
        raise AjaxError(f"AJAX_LOGIN: cannot use {path}: its encoding is unknown; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise AjaxError(f"AJAX_LOGIN: cannot use {path}: {error}") from None
    return login


def parse_login(written: str) -> Login:
    """Raises ValueError."""
    written = FENCE.sub("", written)
    text = re.sub(r"\r\n?", "\n", written).strip()
    if text.startswith(("{", "[")):
        login = _storage_state(json.loads(text))
    elif CURL.match(text):
        login = _curl(text)
    elif headers := COOKIE_HEADER.findall(text) or (BARE_COOKIES.fullmatch(text) and [text]):
        login = Login(_pasted("; ".join(headers), ""))
    else:
        login = Login([_cookie_line(*line) for line in enumerate(written.splitlines(), 1) if _is_cookie_line(line[1])])
    if not (login.cookies or login.storage or login.headers):
        raise ValueError("it holds no cookies and no local storage")
    if any(CONTROL.search(cookie["name"] + cookie["value"]) for cookie in login.cookies):
        raise ValueError("a cookie holds a control character, as when it is copied from a terminal: copy it again")
    return login


def _storage_state(written: Any) -> Login:
    state = msgspec.convert({"cookies": written} if isinstance(written, list) else written, StorageState, strict=False)
    storage = {}
    for saved in state.origins:
        areas = {"localStorage": saved.local_storage, "sessionStorage": saved.session_storage}
        if kept := {area: {item.name: item.value for item in items} for area, items in areas.items() if items}:
            storage[origin(saved.origin)] = kept
    return Login(list(map(_saved_cookie, state.cookies)), storage)


def _saved_cookie(saved: SavedCookie) -> dict[str, Any]:
    expires = saved.expires or saved.expiration_date or saved.expiry or 0
    domain = saved.domain if saved.host_only is None else _domain(saved.domain, not saved.host_only)
    cookie = {"domain": domain, "expires": expires / 1000 if expires > MILLISECONDS else expires}
    kept = {"name": saved.name, "value": saved.value, "path": saved.path, "secure": saved.secure}
    same_site = re.sub("[^a-z]", "", unicodedata.normalize("NFKC", saved.same_site or "").lower())
    return cookie | kept | {"httpOnly": saved.http_only, "sameSite": SAME_SITE.get(same_site)}


def _curl(command: str) -> Login:
    """A browser's "Copy as cURL", for bash or for Windows's cmd, which puts ^ before most punctuation."""
    if '^"' in command or "^\n" in command:
        command = re.sub(r"\^(.)", r"\1", command.replace("^\n", " "))
    command = BASH_STRING.sub(_unescaped, command.replace("\\\n", " "))
    try:
        words = shlex.split(command)
        site = origin(next(word for word in words if word.startswith(("http://", "https://"))))
    except (ValueError, StopIteration):
        raise ValueError("it is not a whole curl command") from None
    lines = [value for flag, value in pairwise(words) if flag in ("-H", "--header")]
    headers = {name.strip().lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    pasted = [headers.get("cookie", ""), *(value for flag, value in pairwise(words) if flag in ("-b", "--cookie"))]
    cookies = _pasted("; ".join(pasted), urlsplit(site).hostname or "")
    keys = {name: value for name, value in headers.items() if is_key_header(name)}
    return Login(cookies, headers={site: keys} if keys else {})


def _unescaped(string: re.Match[str]) -> str:
    with warnings.catch_warnings(action="ignore"):
        return shlex.quote(string[1].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace"))


def _pasted(header: str, host: str) -> list[dict[str, Any]]:
    pairs = (pair.strip().partition("=") for pair in header.split(";"))
    return [{"name": name.strip(), "value": value.strip(), "domain": host} for name, equals, value in pairs if equals]


def _is_cookie_line(line: str) -> bool:
    return bool(line.strip()) and (line.strip().startswith("#HttpOnly_") or not line.strip().startswith("#"))


def _cookie_line(number: int, written: str) -> dict[str, Any]:
    """Of a cookies.txt. http.cookiejar's reader insists on a header line and on tabs, and its errors quote the line."""
    line = written.strip()
    if not (found := COOKIE_START.match(line)):
        raise ValueError(
            f"line {number} is not a cookies.txt line (domain, subdomains, path, secure, expiry, name, value)"
        )
    rest = line[found.end() :]
    name, _, value = rest.partition("\t" if "\t" in rest else " ")
    return {
        "name": name,
        "value": value.lstrip(" "),
        "domain": _domain(found["domain"], found["subdomains"].upper() == "TRUE"),
        "path": found["path"],
        "expires": float(found["expires"] or 0),
        "secure": found["secure"].upper() == "TRUE",
        "httpOnly": bool(found["http_only"]),
    }


def _domain(written: str, has_subdomains: bool) -> str:
    return "." * (has_subdomains and not re.fullmatch(r"[\d.]+", written)) + written.lstrip(".")
