"""Reads AJAX_LOGIN: a Playwright storage-state file or a cookies.txt. No message quotes the file, which is secret."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ajaxspider.crawl.download.cookies import BrowserCookie, LocalStorage
from ajaxspider.errors import AjaxError
from ajaxspider.page.encoding import decode_file
from ajaxspider.politeness.urls import origin

MAX_BYTES = 32 * 1024 * 1024
COOKIE_LINE = re.compile(
    r"(?P<http_only>#HttpOnly_)?(?P<domain>[\w.:\[\]-]+)\s+(?P<subdomains>TRUE|FALSE)\s+(?P<path>/.*?)\s+"
    r"(?P<secure>TRUE|FALSE)(\s+(?P<expires>-?\d+(\.\d*)?)|\t)(\t| +)"
    r"(?P<name>[^\t]*(?=\t)|\S*)((\t| +)(?P<value>.*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Login:
    cookies: list[BrowserCookie] = field(default_factory=list, repr=False)
    local_storage: LocalStorage = field(default_factory=dict, repr=False)


class SavedCookie(msgspec.Struct, rename="camel"):
    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float | None = None
    expiration_date: float | None = None  # as browser extensions export it
    secure: bool = False
    http_only: bool = False
    same_site: str | None = None


class SavedItem(msgspec.Struct):
    name: str
    value: str


class SavedOrigin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[SavedItem] = []


class StorageState(msgspec.Struct):
    cookies: list[SavedCookie] = []
    origins: list[SavedOrigin] = []


def read_login(path: str | Path) -> Login:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MiB")
        text = decode_file(content)
        login = _storage_state(text) if text.lstrip().startswith(("{", "[")) else _cookies_txt(text)
        if not login.cookies and not login.local_storage:
            raise ValueError("it holds no cookies and no local storage")
    except OSError as error:
        raise AjaxError(f"AJAX_LOGIN: cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise AjaxError(f"AJAX_LOGIN: cannot use {path}: its encoding is unknown; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise AjaxError(f"AJAX_LOGIN: cannot use {path}: {error}") from None
    return login


def _storage_state(text: str) -> Login:
    written: Any = json.loads(text)
    state = msgspec.convert({"cookies": written} if isinstance(written, list) else written, StorageState, strict=False)
    cookies = [
        msgspec.to_builtins(saved) | {"expires": saved.expires or saved.expiration_date} for saved in state.cookies
    ]
    storage = {origin(saved.origin): {item.name: item.value for item in saved.local_storage} for saved in state.origins}
    return Login(cookies, {site: items for site, items in storage.items() if items})


def _cookies_txt(text: str) -> Login:
    """http.cookiejar's reader insists on a header line and on tabs, and its errors quote the line."""
    cookies = []
    for number, written in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = written.strip()
        if not line or (line.startswith("#") and not line.startswith("#HttpOnly_")):
            continue
        if not (found := COOKIE_LINE.fullmatch(line)):
            raise ValueError(
                f"line {number} is not a cookies.txt line (domain, subdomains, path, secure, expiry, name, value)"
            )
        is_shared = found["subdomains"].upper() == "TRUE" and not re.fullmatch(r"[\d.]+", found["domain"])
        cookies.append(
            {
                "name": found["name"],
                "value": found["value"] or "",
                "domain": "." * is_shared + found["domain"].lstrip("."),
                "path": found["path"],
                "expires": float(found["expires"] or 0),
                "secure": found["secure"].upper() == "TRUE",
                "httpOnly": bool(found["http_only"]),
            }
        )
    return Login(cookies)
