"""Tells which links and replies are files, and which of those are worth downloading."""

import re
from email.message import Message
from urllib.parse import unquote, urlsplit

from ajaxspider.page.exploration import Link

_READABLE = r"pdf|docx|xlsx?"
_OTHER = r"doc|pptx?|wps|et|ofd|caj|od[tsp]|rtf|epub|zip|rar|7z"
READABLE_NAME = re.compile(rf"\.(?:{_READABLE})$", re.IGNORECASE)
FILE_NAME = re.compile(rf"\.(?:{_READABLE}|{_OTHER})$", re.IGNORECASE)
FILE_URL = re.compile(rf"https?://[^/?#]+/[^?#]*\.(?:{_READABLE}|{_OTHER})(?:[?#;]|$)", re.IGNORECASE)
READABLE_TYPE = re.compile(r"pdf|wordprocessingml|spreadsheetml|ms-?excel|ms-?word")
# Servers send these for any file, so only the name or the bytes can tell.
VAGUE_TYPE = re.compile(r"$|text/html|\*/\*|.*(?:octet-stream|download|unknown|binary|application/(?:x-)?zip)")


def is_file_url(url: str) -> bool:
    """A document or an archive, by its extension."""
    return FILE_URL.match(url) is not None


def is_readable_url(url: str) -> bool:
    return is_file_url(url) and READABLE_NAME.search(urlsplit(url).path.partition(";")[0]) is not None


def names_a_file(link: Link) -> bool:
    """By its address, or by a label such as "notice.pdf" on an address that says nothing."""
    return is_file_url(link.url) or (link.url.startswith("http") and FILE_NAME.search(link.text) is not None)


def may_be_readable(media_type: str, name: str) -> bool:
    if READABLE_NAME.search(name):
        return True
    return not FILE_NAME.search(name) and bool(READABLE_TYPE.search(media_type) or VAGUE_TYPE.match(media_type))


def file_name(url: str, disposition: str) -> str:
    """The name that a browser would save it under."""
    header = Message()
    header["Content-Disposition"] = disposition
    name = unquote(header.get_filename() or urlsplit(url).path.partition(";")[0])
    return re.split(r"[/\\]", name)[-1].strip()
