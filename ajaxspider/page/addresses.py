"""Resolves the addresses that a page holds, as the URL standard does."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url

_QUERY = re.compile(r"([^?#]*\?)([^#]*)(.*)", re.DOTALL)
_WIDE = re.compile(r"[^\0-\x7f]")
_REFRESH = re.compile(r"""\s*([\d.]+)(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))""", re.I | re.DOTALL)


@lru_cache(maxsize=4096)
def resolve(base: str, address: str, encoding: str = "utf-8") -> str | None:
    """The path is sent in UTF-8, and the query in the page's ``encoding``. None for what is not an address."""
    if not address.isascii() and not encoding.startswith("utf") and (parts := _QUERY.fullmatch(address)):
        address = parts[1] + _WIDE.sub(lambda found: _escaped(found[0], encoding), parts[2]) + parts[3]
    with suppress(ValueError):
        return str(join_url(base, address))
    return None


def refresh_of(value: str) -> tuple[float, str] | None:
    """The seconds and the address in a Refresh header or its meta tag. None unless it names an address."""
    found = _REFRESH.match(value)
    address = found and (found[2] or found[3] or found[4] or "").strip()
    return (float(found[1].partition(".")[0] or 0), address) if found and address else None


def _escaped(character: str, encoding: str) -> str:
    """A character that the encoding lacks is sent as its character reference."""
    return quote(character, safe="", encoding=encoding, errors="xmlcharrefreplace")
