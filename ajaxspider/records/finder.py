"""Finds the things of whole sites. Pages are read one by one, and then settled by the evidence of them all."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import datetime
from functools import cached_property, reduce
from operator import and_

from cachetools import LRUCache

from ajaxspider.page.exploration import State
from ajaxspider.records.addresses import page_key
from ajaxspider.records.items import Items
from ajaxspider.records.pages import Lessons, Page, Reading, read_page
from ajaxspider.records.posts.identity import post_orders, post_source
from ajaxspider.records.posts.layout import SURE
from ajaxspider.records.record import FoundRecord
from ajaxspider.records.rows.identity import Rows
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.things import Source
from ajaxspider.records.views import Views

MAX_SITES = 1000  # whose lessons are remembered at one time
MAX_WAITING = 8_000_000  # characters of HTML


class SiteRecords:
    """Give it the pages with ``add``, the oldest first, and then ask for what it found. Close it afterwards."""

    def __init__(self) -> None:
        self.spool = Spool()
        self.pages = 0
        self._lessons: LRUCache[str, Lessons] = LRUCache(MAX_SITES)
        self._readings: dict[str, Shelf[Reading]] = {}
        self._views = Views(self.spool)
        self._waiting: list[tuple[Page, Reading, int]] = []
        self._waiting_size = 0

    def close(self) -> None:
        self.spool.close()

    def add(self, page: Page) -> None:
        """A page waits, while there is room, and is read again if its site has taught more by then."""
        self.pages += 1
        for route in page.routes():
            lessons = self._lessons_of(route)
            reading = read_page(route, lessons)
            self._waiting.append((route, reading, len(lessons)))
            self._waiting_size += _size(route)
        while self._waiting_size > MAX_WAITING:
            self._keep_oldest()

    @cached_property
    def sources(self) -> list[Source]:
        """The templates of pages, then the posts, then the lists."""
        self._keep_all()
        items = Items(self.spool, self._views)
        for host, readings in self._readings.items():
            items.read_site(host, readings)
        rows = Rows(self.spool, self._views, items)
        lists = [source for host, readings in self._readings.items() for source in rows.sources(host, readings)]
        listed: Shelf[None] = self.spool.shelf()
        for thing in (thing for source in lists if not source.is_furniture for thing in source.things if thing.link):
            listed.put(page_key(thing.link), None)
        subjects, posts = list(items.sources(listed)), []
        for host, readings in self._readings.items():
            own = [source for source in (*subjects, *lists) if source.host == host]
            orders = reduce(and_, (it for source in own for it in source.orders()), post_orders(readings))
            for source in own:
                source.site_orders = orders
            posts.append(
                post_source(host, readings, self.spool, lambda url: items.owner(self._views.home(url)), orders)
            )
        return [*subjects, *(source for source in posts if source.things.size), *lists]

    def records(self) -> Iterator[FoundRecord]:
        return (source.record(thing) for source in self.sources for thing in source.things)

    def series_of(self, url: str) -> str:
        """Equal for the pages of one list."""
        self._keep_all()
        return self._views.series(url)

    def _keep_all(self) -> None:
        while self._waiting:
            self._keep_oldest()

    def _lessons_of(self, page: Page) -> Lessons:
        return self._lessons.setdefault(page.host, Lessons())

    def _keep_oldest(self) -> None:
        page, reading, known = self._waiting.pop(0)
        self._waiting_size -= _size(page)
        lessons = self._lessons_of(page)
        if len(reading.posts) < SURE and lessons.may_apply(page, since=known):
            reading = read_page(page, lessons)
        if page.host not in self._readings:
            self._readings[page.host] = self.spool.shelf()
        self._readings[page.host].put("", reading)
        self._views.add(reading)


def find_records(
    states: Iterable[State], visited: datetime, search: Mapping[str, str] | None = None
) -> list[FoundRecord]:
    """The records of a page with no other to compare. ``search`` is what was typed to reach it."""
    with closing(SiteRecords()) as site:
        site.add(Page(list(states), visited, search or {}))
        return list(site.records())


def _size(page: Page) -> int:
    return sum(len(state.html) + 2000 for state in page.states)
