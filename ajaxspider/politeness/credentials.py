"""The values of a login: its cookies, tokens and passwords. They are taken out of whatever is written.

They are kept for the whole process, as its log is shared by all its crawls.
"""

import html
import re
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from typing import Any
from urllib.parse import quote, quote_plus, unquote

MASK = "***"
MIN_LENGTH = 6  # a shorter value could be a page's own word, so it is masked only where it is called a password
UNMISTAKABLE = 16  # a shorter value is masked only where it stands as a word
MAX_RENEWED = 200  # a site may renew a cookie with each response, and every value is looked for in every text
PASSWORD_NAME = r"(?i:pass(?:w|phrase|code|(?![a-z]))|pwd|密[码碼])"

_NAMING_KEYS, _VALUE_KEYS = ("css", "name", "type"), ("text", "value")  # of a step, and of a field
_PLACEHOLDER = re.compile(r"\*\*\*[\da-f]{16}\*\*\*")

_given: dict[str, None] = {}
_renewed: dict[str, None] = {}
# Replaced whole, since the store's thread reads it. The longest comes first, as one value may hold another.
_spellings: tuple[str, ...] = ()
_short: tuple[str, ...] = ()


def keep_credential(value: str, *, renewed: bool = False) -> None:
    """Mask this value from now on, also where an address or markup escapes it. ``renewed`` ones come from the site."""
    global _spellings, _short
    if not value or value in _given or value in _renewed:
        return
    plain = unquote(value)
    spellings = (value, plain, html.escape(plain), quote(plain, safe=""), quote_plus(plain))
    if len(value) < MIN_LENGTH:
        _short = tuple(dict.fromkeys((*_short, *spellings)))
        return
    (_renewed if renewed else _given).update(dict.fromkeys(it for it in spellings if len(it) >= MIN_LENGTH))
    for old in list(_renewed)[:-MAX_RENEWED]:
        del _renewed[old]
    _spellings = tuple(sorted(_given | _renewed, key=len, reverse=True))


def has_credentials() -> bool:
    return bool(_spellings or _short)


def without_credentials(value: Any) -> Any:
    """The same text, or the same lists and dicts of texts, with *** for each credential."""
    value = _each_text(value, lambda text: _replaced(text, lambda _: MASK)) if _spellings else value
    return without_short_passwords(value)


def without_short_passwords(value: Any) -> Any:
    """Masks one that follows a word for a password, or is the value of a field, step or address that takes one."""
    if not _short:
        return value
    if isinstance(value, str):
        for spelling in _short:
            value = _called_a_password(spelling).sub(rf"\1{MASK}", value) if spelling in value else value
    elif type(value) is dict:
        is_of_password = any(is_password_name(value.get(key)) for key in _NAMING_KEYS)
        return {
            key: entry.replace(entry.strip(), MASK)
            if isinstance(entry, str)
            and entry.strip() in _short
            and (is_password_name(key) or (is_of_password and key in _VALUE_KEYS))
            else without_short_passwords(entry)
            for key, entry in value.items()
        }
    elif type(value) in (list, tuple):
        return type(value)(map(without_short_passwords, value))
    return value


def is_password_name(name: object) -> bool:
    """Whether the name of a field, or a selector for it, says that it takes a password."""
    return isinstance(name, str) and re.search(PASSWORD_NAME, name) is not None


@cache
def _called_a_password(spelling: str) -> re.Pattern[str]:
    secret, held = re.escape(spelling), rf"""\b(?:{"|".join(_VALUE_KEYS)})["']?[=:] ?["']?"""
    places = (
        rf"""{PASSWORD_NAME}[A-Za-z_\]]{{0,12}}["']?\s?(?:[=:：是为]|is\b)\s?["']?""",
        rf"{PASSWORD_NAME}[^<>{{}}\n]{{0,200}}?{held}",
        rf"{held}(?={secret}[^<>{{}}\n]{{0,200}}{PASSWORD_NAME})",
        rf"://[^\s/:@]{{0,100}}:(?={secret}@)",
    )
    return re.compile(rf"({'|'.join(places)}){secret}(?![A-Za-z\d])")


def with_placeholders(value: Any) -> Any:
    """Masks all but short passwords so that ``with_credentials`` can undo it in a process that has the same login."""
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
