"""Reads the data that a reply carries."""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec

from ajaxspider.page.encoding import detect_encoding
from ajaxspider.page.http import PageReply

_JSONP = re.compile(r"\s*(?:/\*\*/)?[^({\[\n]{1,200}\(\s*([\[{].*[\]}])\s*\)\s*;?\s*", re.DOTALL)


def data_in(reply: PageReply) -> Any:
    """The JSON or JSONP object or array in a reply, or None."""
    kind = reply.header("content-type")
    if reply.status != 200 or reply.body.lstrip()[:1] == b"<":
        return None
    with suppress(ValueError, RecursionError):
        value = msgspec.json.decode(reply.body)
        return value if isinstance(value, dict | list) else None
    text = reply.body.decode(detect_encoding(reply.body, kind), "replace").removeprefix("\ufeff")
    with suppress(ValueError, RecursionError):
        value = json.loads(padded[1] if (padded := _JSONP.fullmatch(text)) else text)
        # Lone surrogates cannot be stored.
        clean = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        return clean if isinstance(clean, dict | list) else None
    return None
