"""The values of a login: its cookies, tokens and passwords. They are taken out of whatever is written.

They are kept for the whole process, as its log is shared by all its crawls.
"""

import html
import re
from collections.abc import Callable
from hashlib import blake2b
from typing import Any
from urllib.parse import quote, quote_plus, unquote

MASK = "***"
MIN_LENGTH = 6  # a shorter value could not be told from a page's own words
UNMISTAKABLE = 16  # a shorter value is masked only where it stands as a word
MAX_RENEWED = 200  # a site may renew a cookie with each response, and every value is looked for in every text

_PLACEHOLDER = re.compile(r"\*\*\*[\da-f]{16}\*\*\*")

_given: dict[str, None] = {}
_renewed: dict[str, None] = {}
# Replaced whole, since the store's thread reads it. The longest comes first, as one value may hold another.
_spellings: tuple[str, ...] = ()


def keep_credential(value: str, *, renewed: bool = False) -> None:
    """Mask this value from now on, also where an address or markup escapes it. ``renewed`` ones come from the site."""
    global _spellings
    if len(value) < MIN_LENGTH or value in _given or value in _renewed:
        return
    plain = unquote(value)
    spellings = (value, plain, html.escape(plain), quote(plain, safe=""), quote_plus(plain))
    (_renewed if renewed else _given).update(dict.fromkeys(it for it in spellings if len(it) >= MIN_LENGTH))
    for old in list(_renewed)[:-MAX_RENEWED]:
        del _renewed[old]
    _spellings = tuple(sorted(_given | _renewed, key=len, reverse=True))


def has_credentials() -> bool:
    return bool(_spellings)


def without_credentials(value: Any) -> Any:
    """The same text, or the same lists and dicts of texts, with *** for each credential."""
    return _each_text(value, lambda text: _replaced(text, lambda _: MASK)) if _spellings else value


def with_placeholders(value: Any) -> Any:
    """Like ``without_credentials``, but ``with_credentials`` can undo it in a process that has the same login."""
    return _each_text(value, lambda text: _replaced(text, _placeholder)) if _spellings else value


def with_credentials(value: Any) -> Any:
    def fill(found: re.Match[str]) -> str:
        return next((it for it in _spellings if _placeholder(it) == found[0]), MASK)

    return _each_text(value, lambda text: _PLACEHOLDER.sub(fill, text) if MASK in text else text)


def _placeholder(spelling: str) -> str:
    return MASK + blake2b(spelling.encode(errors="surrogatepass"), digest_size=8).hexdigest() + MASK


def _replaced(text: str, stand_in: Callable[[str], str]) -> str:
    for spelling in _spellings:
        if spelling not in text:
            continue
        if len(spelling) >= UNMISTAKABLE:
            text = text.replace(spelling, stand_in(spelling))
        else:
            word = rf"(?:(?<![A-Za-z\d])|(?<=%[\dA-F]{{2}})){re.escape(spelling)}(?![A-Za-z\d])"
            text = re.sub(word, stand_in(spelling), text)
    return text


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if type(value) is dict:
        return {key: _each_text(entry, change) for key, entry in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_each_text(entry, change) for entry in value)
    return value
