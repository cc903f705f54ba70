"""Parses HTML, and prepares a served document's source for that."""

import html
import re
from contextlib import suppress
from itertools import islice
from typing import Any

from lxml import etree

# Scripts and comments are matched whole, so that the tags written inside them do not count.
_ELEMENT = re.compile(rb"<!--.*?(?:-->|\Z)|(<script\b.*?(?:</script|\Z)|<\0?[a-z])", re.IGNORECASE | re.DOTALL)
# In HTML such an element would hold all that follows, whatever the slash says.
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-z][a-z0-9]*+)([^<>]*)/>")
_CDATA = re.compile(r"(<(script|style)\b.*?(?:</\2|\Z))|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_PAGE_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)


def parsed(source: str) -> Any:
    """The root element of a fragment or a written DOM, or None if there is none. For a page, see ``page_tree``."""
    # A parser of its own, since threads cannot share one.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # A browser reads on after </html>, which old templates write too early. libxml2 would drop all that follows.
    source = _PAGE_END.sub("", source)
    return etree.fromstring(source.encode(errors="replace"), parser) if source.strip() else None


def first_elements(body: bytes, limit: int) -> bytes:
    """The source up to the element that passes the limit. A tree costs many times the size of its source."""
    if body.count(b"<") <= limit:
        return body
    starts = (found.start() for found in _ELEMENT.finditer(body) if found.lastindex)
    return body[: next(islice(starts, limit, None), None)]


def xhtml_as_html(source: str) -> str:
    """Rewrites the two forms in which XML's syntax would cost text."""
    closed = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", source)
    return _CDATA.sub(lambda found: found[1] or html.escape(found[3], quote=False), closed)


def is_well_formed(source: str) -> bool:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    with suppress(etree.XMLSyntaxError):
        etree.fromstring(source.encode(), parser)
        return True
    return False
