"""Keeps the secrets that addresses hold out of the log and the store."""

import re

_SECRET = re.compile(
    r"([?&;](?:[\w.-]{0,40}(?:token|secret|passw|session|csrf|xsrf|ticket|signature|api_?key)[\w.-]{0,40}"
    r"|(?:[\w-]{0,40}[_-])?(?:key|auth|sid|sign|pwd))=)[^&#\s]+",
    re.IGNORECASE,
)


def masked(text: str) -> str:
    """For the log and the store: a page may put the user's login into the addresses that it asks for."""
    return _SECRET.sub(r"\1***", text)
