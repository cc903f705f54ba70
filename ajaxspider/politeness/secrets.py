"""Tells secrets by their names and their look, and masks them for the log and the store."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from cachetools import LRUCache

from ajaxspider.politeness.credentials import (
    UNMISTAKABLE,
    has_credentials,
    keep_credential,
    without_credentials,
)

MAX_KNOWN = 4096

# These name a token against forged requests, whatever their value looks like.
_CSRF_NAME = re.compile(
    r"nonce|[cx]srf|sectok|sesskey|formhash|^sesc$|(?:form|post|logout|sess)key"
    r"|(?:authenticity|verification|forgery|security|request|form)token"
)
_CREDENTIAL_NAME = re.compile(r"secret|passw|pwd$|apikey|(?:access|refresh|auth|api|id|user|session)token")
# These name a secret only when the value looks like one: ?key=tea and ?sid=12 choose content.
_TOKEN_NAME = re.compile(r"(?:token|tok|ticket|hash)$")
_LOGIN_NAME = re.compile(r"(?:token|ticket)$|^x?(?:auth|sid)$")
_KEY_NAME = re.compile(r"sess|^(?:app|access|auth|private)(?:key|sid)$")
_SIGNATURE_NAME = re.compile(r"signature|^(?:x|app|auth)?(?:sign|sig|auth)$")
_CURSOR_NAME = re.compile(r"page|paging|pagination|next|prev|cursor|continu|resumption|skip|scroll|after|before")
_SESSION_NAME = re.compile(r"sess(?:ion)?(?:id)?$|sid$|^s$|^zenid$")

_PARAMETER = re.compile(r"(?<=[?&;])([\w.%\[\]@-]{1,80})=([^&;#\s\"'<>()*.][^?&;#\s\"'<>]*)")
_RUN = re.compile(r"[\w-]{8,}", re.ASCII)
_TOKEN_CHARACTERS = re.compile(r"[\w+/=.:|~\\-]{8,}", re.ASCII)
_HEXADECIMAL = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]{8,}", re.IGNORECASE)
_UNBROKEN = re.compile(r"[A-Za-z\d]{20}|(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{16}")
_SWITCH = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z](?![a-z]{2}))")

_known: LRUCache[str, bool] = LRUCache(MAX_KNOWN)


def _letters(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def is_csrf_name(name: str) -> bool:
    return bool(_CSRF_NAME.search(_letters(name).replace("nnonce", "")))  # annonce is French for a notice


def is_cursor_name(name: str) -> bool:
    return bool(_CURSOR_NAME.search(_letters(name)))


def is_token_name(name: str) -> bool:
    """A name such as token or ticket, but not pageToken."""
    return bool(_TOKEN_NAME.search(_letters(name))) and not is_cursor_name(name)


def is_session_name(name: str) -> bool:
    return bool(_SESSION_NAME.search(_letters(name)))


def is_secret_name(name: str) -> bool:
    """Whether a parameter, attribute or key of this name holds a secret, whatever its value."""
    letters = _letters(name)
    is_token = letters.endswith("token") and not is_cursor_name(name)
    return is_token or is_csrf_name(name) or bool(_CREDENTIAL_NAME.search(letters))


def is_key_header(name: str) -> bool:
    """Whether a request's header, named in lower case, carries a login."""
    return not name.startswith(("proxy-", "sec-", ":")) and bool(
        re.search("auth(?!ority)|key|token|secret|session", name)
    )


def looks_random(value: str) -> bool:
    """Whether a value looks made by a machine, as words, dates and counts do not."""
    if not _TOKEN_CHARACTERS.fullmatch(value) or value.isdigit():
        return False
    return bool(_HEXADECIMAL.fullmatch(value) or _UNBROKEN.search(value)) or len(_SWITCH.findall(value)) >= 3


def keep_secret(value: str) -> None:
    """Mask this value from now on, under whatever name."""
    _known[value] = True


def keep_cookie(name: str, value: str, *, renewed: bool = False) -> None:
    """Mask a login's cookie or key from now on, unless it only holds a choice such as a language or a city."""
    value = value.strip('"')
    is_named = is_session_name(name) or is_secret_name(name) or "auth" in name.lower() or name.lower().endswith("key")
    tokens = [run for run in _RUN.findall(unquote(value)) if len(run) >= UNMISTAKABLE and looks_random(run)]
    # A signed cookie has parts, and a page may repeat just one.
    for secret in (value, *tokens) if tokens or (is_named and len(value) >= 8) else ():
        keep_credential(secret, renewed=renewed)


def keep_parameters(url: str) -> None:
    """Mask the keys and tokens of an address that the user gave from now on, wherever a site repeats them."""
    for name, value in _PARAMETER.findall(url):
        if _CREDENTIAL_NAME.search(_letters(unquote(name))) and looks_random(unquote(value)):
            keep_credential(value)


def keep_stored_value(name: str, value: object) -> None:
    """The same for an entry of localStorage. One that holds JSON may cache public data, so there only names count."""
    if not isinstance(value, str):
        return
    with suppress(ValueError, RecursionError):
        json.loads(value, object_hook=_keep_named)
        if value.lstrip().startswith(("{", "[")):
            return
    keep_cookie(name, value)


def _keep_named(entries: dict[str, object]) -> None:
    for name, value in entries.items():
        if is_secret_name(name) or is_session_name(name) or name.lower() in ("jwt", "value"):
            keep_stored_value(name, value)


def masked(text: str) -> str:
    """Text or an address as it may be written: without credentials, and without parameters that name a secret."""
    text = without_credentials(text)
    if "=" in text:
        text = _PARAMETER.sub(lambda found: f"{found[1]}=***" if _is_secret(*found.groups()) else found[0], text)
    return _RUN.sub(lambda found: "***" if found[0] in _known else found[0], text) if _known else text


def masked_request(url: str) -> str:
    """The address of a page's request, for a message. Nobody needs to open it, so its signature goes too."""
    return _PARAMETER.sub(lambda it: f"{it[1]}=***" if _SIGNATURE_NAME.search(_letters(it[1])) else it[0], masked(url))


@lru_cache(maxsize=4096)  # a page's links repeat a few names thousands of times
def _may_name_secret(written: str) -> bool:
    letters = _letters(unquote(written))
    return is_csrf_name(letters) or any(it.search(letters) for it in (_CREDENTIAL_NAME, _LOGIN_NAME, _KEY_NAME))


def _is_secret(name: str, value: str) -> bool:
    if not _may_name_secret(name):
        return unquote(value) in _known
    name, value = unquote(name), unquote(value)
    letters = _letters(name)
    if value in _known or is_csrf_name(name) or _CREDENTIAL_NAME.search(letters):
        return True
    # For a visitor, ?token=, ?ticket= and ?sid= are part of a public address.
    is_of_login = has_credentials() and _LOGIN_NAME.search(letters) and not is_cursor_name(name)
    return bool(is_of_login or _KEY_NAME.search(letters)) and looks_random(value)
