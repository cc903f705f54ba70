"""Reads the data that a reply carries."""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec
from w3lib.encoding import html_to_unicode

from ajaxspider.page.http import PageReply

_CALL = re.compile(r"\s*+(?:/\*\*/\s*+)?[^({\[\n]{1,200}+\(")
_NUMBERED = re.compile(rb"\d{0,20}+(?=[\[{])")


def data_in(reply: PageReply) -> Any:
    """The JSON or JSONP object or array in a reply, or None."""
    if reply.status != 200 or reply.body.lstrip()[:1] == b"<":
        return None
    with suppress(ValueError, RecursionError):
        value = msgspec.json.decode(reply.body)
        return value if isinstance(value, dict | list) else None
    _, text = html_to_unicode(reply.header("content-type"), reply.body)
    with suppress(ValueError, RecursionError):
        value = json.loads(_without_padding(text))
        # Lone surrogates cannot be stored.
        clean = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        return clean if isinstance(clean, dict | list) else None
    return None


def data_in_message(message: bytes) -> Any:
    """The same for a message on a socket or a stream. Some protocols put a number before it."""
    if number := _NUMBERED.match(message):
        with suppress(ValueError, RecursionError):
            return msgspec.json.decode(message[number.end() :])
    return None


def _without_padding(text: str) -> str:
    """The argument of a JSONP call."""
    call, whole = _CALL.match(text), text.rstrip().removesuffix(";").rstrip()
    return whole[call.end() : -1] if call and whole.endswith(")") else text
