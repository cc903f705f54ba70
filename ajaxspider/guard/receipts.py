"""Knows the answer to a write: a status, and nothing to read."""

import re

from ajaxspider.page.http import Exchange

LONGEST_MESSAGE = 60
_STATUS = re.compile(r"ok|success(?:ful)?|status|state|(?:err|ret|status)?_?(?:code|no)|ret|rc|error", re.IGNORECASE)
_MESSAGE = re.compile(r"(?:err_?|ret_?)?(?:msg|message)|info|id|d|data|result", re.IGNORECASE)
_DONE = frozenset({"ok", "success", "true", "done", "saved"})


def is_receipt(exchange: Exchange) -> bool:
    """A read that finds nothing says so with an empty list or text, or by naming what it has none of."""
    reply, posted = exchange.reply, exchange.request.method != "GET"
    if reply is None or not 200 <= reply.status < 300:
        return False
    if reply.status == 201 or (posted and reply.status == 204):
        return True
    if isinstance(value := exchange.data, dict):
        return _is_status(value, posted)
    text = reply.body[:20].decode(errors="replace").strip('" \r\n').lower()
    return text in _DONE or (posted and text == "1")


def _is_status(value: dict[str, object], posted: bool) -> bool:
    if not value or any(value.get(name) is False for name in ("ok", "success")):
        return False
    for name, inner in value.items():
        if not (_STATUS.fullmatch(name) or _MESSAGE.fullmatch(name)) or isinstance(inner, list) or inner == "":
            return False
        if name.lower() in ("d", "data", "result"):
            is_done = isinstance(inner, int) or (isinstance(inner, str) and inner.lower() in _DONE)
            if not (is_done or (posted and inner in (None, {}))):
                return False
        elif isinstance(inner, dict) or len(str(inner)) > LONGEST_MESSAGE:
            return False
    return not value.keys() <= {"msg", "message", "info"}
