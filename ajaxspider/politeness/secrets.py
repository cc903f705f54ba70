"""Knows the secrets that addresses hold, by name and by look, and keeps them out of the log and the store."""

import re
from urllib.parse import unquote

from cachetools import LRUCache

MAX_KNOWN = 4096

# These name a token against forged requests, whatever their value looks like.
_CSRF_NAME = re.compile(
    r"nonce|[cx]srf|sectok|sesskey|formhash|^sesc$|(?:form|post|logout|sess)key"
    r"|(?:authenticity|verification|forgery|security|request|form)token"
)
_CREDENTIAL_NAME = re.compile(r"secret|passw|pwd$|apikey|(?:access|refresh|auth|api|id|user|session)token")
# These name a secret only when the value looks like one: ?key=tea and ?sid=12 choose content.
_TOKEN_NAME = re.compile(r"(?:token|tok|ticket|hash)$")
_OTHER_NAME = re.compile(r"signature|sess|^(?:x|app|access|auth|private)?(?:key|auth|sid|sign|sig)$")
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


def looks_random(value: str) -> bool:
    """Whether a value looks made by a machine, as words, dates and counts do not."""
    if not _TOKEN_CHARACTERS.fullmatch(value) or value.isdigit():
        return False
    return bool(_HEXADECIMAL.fullmatch(value) or _UNBROKEN.search(value)) or len(_SWITCH.findall(value)) >= 3


def keep_secret(value: str) -> None:
    """Mask this value from now on, under whatever name."""
    _known[value] = True


def masked(text: str) -> str:
    """For the log and the store: a page may put the user's login into the addresses that it asks for."""
    if "=" in text:
        text = _PARAMETER.sub(lambda found: f"{found[1]}=***" if _is_secret(*found.groups()) else found[0], text)
    return _RUN.sub(lambda found: "***" if found[0] in _known else found[0], text) if _known else text


def _is_secret(name: str, value: str) -> bool:
    name, value = unquote(name), unquote(value)
    if is_secret_name(name) or value in _known:
        return True
    letters = _letters(name)
    if letters in ("sign", "sig", "signature", "auth"):
        return value.isascii() and len(value) > 5 and not value.isalpha()
    return (letters.endswith("ticket") or bool(_OTHER_NAME.search(letters))) and looks_random(value)
