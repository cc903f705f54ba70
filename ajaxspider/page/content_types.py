"""Decides whether a response is a page, for Scrapy's downloads and the browser's navigations alike."""

import re

from ajaxspider.page.http import PageReply

XHTML = "application/xhtml+xml"
PAGE_TYPES = ("text/html", XHTML, "application/vnd.wap.xhtml+xml")
UNTYPED = ("", "unknown/unknown", "application/unknown", "*/*")
# The tags of the MIME Sniffing standard, and a few more with which fragments of pages start.
_HTML_START = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype\s+html|!--|(html|head|meta|link|script|iframe|frameset|h[1-6]|div|font|table|a"
    rb"|style|title|b|body|br|p|main|ul|span)[\s>/])",
    re.IGNORECASE,
)


def essence(content_type: str) -> str:
    """A Content-Type without its parameters."""
    return re.split(r"[;,]", content_type)[0].strip().lower()


def is_attachment(content_disposition: str) -> bool:
    return content_disposition.lstrip().lower().startswith("attachment")


def is_html(reply: PageReply) -> bool:
    """By its type, or by its start if it has none."""
    kind = essence(reply.header("content-type"))
    return kind in PAGE_TYPES or (kind in UNTYPED and _HTML_START.match(reply.body) is not None)


def is_page(reply: PageReply) -> bool:
    """Whether a browser that navigated to it would show it as a page."""
    return is_html(reply) and not is_attachment(reply.header("content-disposition")) and reply.status not in (204, 205)
