"""Carries what one page teaches to the other pages of its site, so that a comment that stands alone is found."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from cachetools import LRUCache

from ajaxspider.page.exploration import State
from ajaxspider.records.finder import PageRecords
from ajaxspider.records.posts.layout import Layout
from ajaxspider.records.record import FoundRecord

MAX_LAYOUTS = 20  # of one site
MAX_SITES = 1000
MAX_WAITING = 8_000_000  # characters of HTML
MAX_SEEN = 200_000


@dataclass(frozen=True, eq=False)
class Page:
    """One visit's states."""

    states: Sequence[State]
    visited: datetime
    search: Mapping[str, str]

    @property
    def host(self) -> str:
        return urlsplit(self.states[0].url).netloc


class SiteRecords:
    """Finds the records of a crawl's pages in any order, and gives each once.

    A page that has a date and no post waits, while there is room, and is read again when its site teaches a layout.
    """

    def __init__(self) -> None:
        self._layouts: LRUCache[str, dict[str, Layout]] = LRUCache(MAX_SITES)
        self._waiting: LRUCache[Page, int] = LRUCache(MAX_WAITING, getsizeof=int)
        self._sizes: LRUCache[str, int] = LRUCache(MAX_SEEN)

    def layouts(self, host: str) -> dict[str, Layout]:
        """By their keys."""
        return self._layouts.setdefault(host, {})

    def read(self, page: Page) -> Iterator[list[FoundRecord]]:
        """Yields after each state, mostly nothing, so that the caller can do other work during a long page."""
        reader = yield from self._read(page)
        if not self._learn(page.host, reader.learned):
            return
        for waiting in [it for it in self._waiting if it.host == page.host and it is not page]:
            if self._waiting.pop(waiting, None):
                yield from self._read(waiting)

    def _read(self, page: Page) -> Generator[list[FoundRecord], None, PageRecords]:
        reader = PageRecords(page.visited, page.search, self.layouts(page.host).values())
        size = 1
        for state in page.states:
            reader.read(state)
            size += len(state.html)
            yield []
        records = reader.records()
        if reader.has_loose_date and size < MAX_WAITING / 8 and all(record.kind != "post" for record in records):
            self._waiting[page] = size
        yield list(filter(self._is_news, records))
        return reader

    def _learn(self, host: str, learned: Iterable[Layout]) -> bool:
        """Returns whether one of them is of a template that was not known."""
        layouts = self.layouts(host)
        before = len(layouts)
        for layout in learned:
            if layout.key in layouts or len(layouts) < MAX_LAYOUTS:
                layouts[layout.key] = layout
        return len(layouts) > before

    def _is_news(self, record: FoundRecord) -> bool:
        """Other pages may show a record again. It is news then only if it grew."""
        if self._sizes.get(record.id, -1) >= len(record.body):
            return False
        self._sizes[record.id] = len(record.body)
        return True
