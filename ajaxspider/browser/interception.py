"""Translates between the DevTools protocol's paused requests and our own types."""

import re
from base64 import b64decode, b64encode
from functools import lru_cache
from http import HTTPStatus

from ajaxspider.browser.cdp import Params
from ajaxspider.page.http import PageReply, PageRequest, RequestKind

KINDS: dict[str, RequestKind] = {
    "Document": "document",
    "XHR": "data",
    "Fetch": "data",
    "Script": "asset",
    "Stylesheet": "asset",
    "EventSource": "stream",
    "Ping": "beacon",
    "CSPViolationReport": "beacon",
    "Other": "asset",  # a worker's script
    "Preflight": "data",
}
DESTINATIONS = {"Document": "iframe", "Script": "script", "Stylesheet": "style", "Image": "image", "Font": "font"}
_SCRIPT_FILE = re.compile(r"\.[mc]?js$|/[^?]*\.[mc]?js[?;]", re.IGNORECASE)
_CALLBACK = re.compile(r"[?&]\w*(callback|jsonp|cb)\w*=", re.IGNORECASE)
_UNSENDABLE = re.compile(r"[\0\r\n]")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def request_of(paused: Params, acting: bool) -> PageRequest:
    asked = paused["request"]
    url, kind = asked["url"], KINDS.get(paused["resourceType"], "media")
    # A script that is no file, and is asked for by an action or names a callback, carries data.
    if paused["resourceType"] == "Script" and (_CALLBACK.search(url) or (acting and not _SCRIPT_FILE.search(url))):
        kind = "data"
    entries = asked.get("postDataEntries")
    body = b"".join(b64decode(entry.get("bytes", "")) for entry in entries) if entries else b""
    body, destination = (
        body or (asked.get("postData") or "").encode(),
        DESTINATIONS.get(paused["resourceType"], "empty"),
    )
    return PageRequest(url, kind, asked["method"], asked["headers"], body, destination=destination)


def fulfilment(reply: PageReply, shared: bool) -> Params:
    """``shared`` says that other pages will get the same body."""
    return {
        "responseCode": reply.status,
        "responsePhrase": _phrase(reply.status),
        "responseHeaders": [
            {"name": name, "value": _UNSENDABLE.sub(" ", value)}
            for name, value in reply.headers
            if _TOKEN.fullmatch(name)
        ],
        "body": (_shared_base64 if shared else _base64)(reply.body),
    }


def _base64(body: bytes) -> str:
    return b64encode(body).decode()


_shared_base64 = lru_cache(maxsize=16)(_base64)


def _phrase(status: int) -> str:
    try:
        return HTTPStatus(status).phrase
    except ValueError:
        return "Unknown"
