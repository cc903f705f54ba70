"""Tells which of a site's addresses show one thing: its later pages, its permalinks, its other spellings."""

from typing import NamedTuple

from ajaxspider.records.addresses import page_key, series_key, shorter_keys
from ajaxspider.records.markup import letters
from ajaxspider.records.pages import Reading
from ajaxspider.records.record import digest
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.values import is_age, is_count

MAX_HOPS = 3


class _Known(NamedTuple):
    url: str
    heading: str
    content: str  # a digest of what it says of its subject
    canonical: str
    first_page: str
    has_text: bool
    thread: str | None  # its title, if it has posts


class Views:
    """Knows all the pages that were read."""

    def __init__(self, spool: Spool) -> None:
        self._pages: Shelf[_Known] = spool.shelf()
        self._alike: Shelf[_Known] = spool.shelf()  # by what pages of one thing have in common

    def add(self, reading: Reading) -> None:
        visit = reading.visit
        texts = [leaf.text for leaf in reading.outline if leaf.within != "sidebar"]
        texts = [text for text in texts if not (is_count(text) or is_age(text))]
        has_text = any(leaf.role == "prose" for leaf in reading.outline) and not reading.listings
        content = digest(texts, [post.body for post in reading.posts[:1]])
        thread = letters(visit.title) if reading.posts else None
        known = _Known(visit.url, letters(visit.heading), content, visit.canonical, visit.first_page, has_text, thread)
        self._pages.put(page_key(visit.url), known)
        for key in _likenesses(known):
            if (first := self._alike.get(key)) is None or len(known.url) < len(first.url):
                self._alike.put(key, known)

    def __contains__(self, url: str) -> bool:
        return page_key(url) in self._pages

    def home(self, url: str) -> str:
        """The plainest address of the thing that is at this one."""
        page = self._pages.get(page_key(url))
        for _ in range(MAX_HOPS):
            if page is None or (plainer := self._plainer(page)) is None:
                break
            page = plainer
        return page.url if page else url

    def series(self, url: str) -> str:
        """Equal for the pages of one list."""
        page = self._pages.get(page_key(url))
        first = self._pages.get(page_key(page.first_page)) if page and page.first_page else None
        return series_key(first.url if page and first and first.heading == page.heading else url)

    def _plainer(self, page: _Known) -> _Known | None:
        named = [self._pages.get(page_key(url)) for url in (page.canonical, page.first_page) if url]
        if named and named[0] and named[0].url == page.url and page.canonical:
            return None
        others = [*map(self._alike.get, _likenesses(page))]
        shorter = filter(None, map(self._pages.get, shorter_keys(page.url)))
        others += [it for it in shorter if it.content == page.content or it.thread == page.thread is not None]
        found = [*(it for it in named if it), *(it for it in others if it and len(it.url) <= len(page.url))]
        return next((it for it in found if it.url != page.url and it.heading == page.heading), None)


def _likenesses(page: _Known) -> list[str]:
    """Pages with no text may be alike by chance. A canonical address that many things give is a mistake."""
    keys = [f"series {series_key(page.url)} {page.heading}"]
    keys += [f"content {page.content} {page.heading}"] if page.has_text else []
    return keys + ([f"canonical {page_key(page.canonical)} {page.content}"] if page.canonical else [])
