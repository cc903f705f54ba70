"""Tells the files that a page's scripts fetch from its data."""

import re

from ajaxspider.page.http import PageReply, PageRequest

_DOCUMENT_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DOCUMENT_TYPE = re.compile(r"pdf|officedocument|ms-?excel|ms-?word", re.IGNORECASE)


def is_download(request: PageRequest, reply: PageReply) -> bool:
    """Whether a read brought a document that its address would bring again."""
    return request.method == "GET" and request.kind in ("data", "document") and holds_document(reply)


def holds_document(reply: PageReply) -> bool:
    if reply.status != 200:
        return False
    is_offered = reply.header("content-disposition") or _DOCUMENT_TYPE.search(reply.header("content-type"))
    return reply.body.startswith(_DOCUMENT_STARTS if is_offered else _DOCUMENT_STARTS[0])
