"""Reads the style sheets of a page without scripts, to see whether it needs the browser all the same."""

from contextlib import nullcontext
from urllib.parse import urlsplit

from cachetools import LRUCache
from w3lib.encoding import html_to_unicode

from ajaxspider.page.document import Document
from ajaxspider.page.http import Network, PageRequest, Refused, Unanswered
from ajaxspider.page.styled_text import linked_sheets, restyles, text_selectors

MAX_SHEETS = 1000
TIMEOUT = 30


class LinkedSheets:
    """Each sheet is fetched once in a crawl."""

    def __init__(self) -> None:
        self._selectors: LRUCache[str, tuple[str, ...] | None] = LRUCache(MAX_SHEETS)  # None if they are not known

    async def may_change_text(self, document: Document, network: Network) -> bool:
        selectors: list[str] = []
        for url in linked_sheets(document):
            if url not in self._selectors:
                self._selectors[url] = await _selectors_at(url, network)
            if (found := self._selectors[url]) is None:
                return True
            selectors += found
        return restyles(document, selectors)


async def _selectors_at(url: str, network: Network) -> tuple[str, ...] | None:
    """What is not a plain file is left to the browser, whose requests have its cookies and pass the guard."""
    if not urlsplit(url).path.lower().endswith(".css"):
        return None
    try:
        reply = await network.fetch(PageRequest(url, "asset", destination="style"), TIMEOUT, nullcontext)
    except (Refused, Unanswered):
        return ()  # the browser would not get it either
    if reply.status != 200:
        return () if reply.status == 404 else None
    sheet = html_to_unicode(reply.header("content-type"), reply.body)[1]
    return None if "@import" in sheet else text_selectors(sheet)
