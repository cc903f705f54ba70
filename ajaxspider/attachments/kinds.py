"""Tells which links and replies are files, and which of those are worth downloading."""

import re
from email.message import Message
from email.utils import collapse_rfc2231_value
from urllib.parse import unquote, urlsplit

from ajaxspider.page.exploration import Link

_EXTENSIONS = r"pdf|docx?|docm|xls[xmb]?|pptx?|ppsx?|wps|et|dps|ofd|caj|od[tsp]|rtf|epub|zip|rar|7z"
FILE_NAME = re.compile(rf"\.(?:{_EXTENSIONS})$", re.IGNORECASE)
FILE_URL = re.compile(rf"https?://[^/?#]+/[^?#]*\.(?:{_EXTENSIONS})(?:[?#;]|$)", re.IGNORECASE)
FILE_TYPE = re.compile(r"pdf|officedocument|opendocument|ms-?(?:excel|word|powerpoint)|rtf|rar|7z")
# Servers send these for any file, so only the name or the bytes can tell.
VAGUE_TYPE = re.compile(r"$|text/html|\*/\*|.*(?:octet-stream|download|unknown|binary|application/(?:x-)?zip)")


def is_file_url(url: str) -> bool:
    """A document or an archive, by its extension."""
    return FILE_URL.match(url) is not None


def names_a_file(link: Link) -> bool:
    """By its address, or by a label such as "notice.pdf" on an address that says nothing."""
    return is_file_url(link.url) or (link.url.startswith("http") and FILE_NAME.search(link.text) is not None)


def may_be_attachment(media_type: str, name: str) -> bool:
    return bool(FILE_NAME.search(name) or FILE_TYPE.search(media_type) or VAGUE_TYPE.match(media_type))


def file_name(url: str, disposition: str) -> str:
    """The name that a browser would save it under. Of two, filename* wins (RFC 6266, 4.3)."""
    header = Message()
    header["Content-Disposition"] = disposition
    names = [value for key, value in header.get_params([], "Content-Disposition") if key == "filename"]
    encoded = (collapse_rfc2231_value(name) for name in names if isinstance(name, tuple))
    name = next(encoded, None) or unquote(header.get_filename() or urlsplit(url).path.partition(";")[0])
    return re.split(r"[/\\]", name)[-1].strip()
