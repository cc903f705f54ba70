"""Finds the posts and rows of a page in its states. It reads only what it is given, so it serves stored pages too."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from ajaxspider.page.elements import Element
from ajaxspider.page.exploration import State
from ajaxspider.records.data import Object, declared_posts, object_lists, posts_in, scalars
from ajaxspider.records.markup import Markup, letters
from ajaxspider.records.posts.layout import Layout
from ajaxspider.records.posts.merging import PagePosts
from ajaxspider.records.posts.reading import Post, read_posts
from ajaxspider.records.posts.threads import Thread, ThreadSearch
from ajaxspider.records.record import FoundRecord
from ajaxspider.records.repeats import dated_elements
from ajaxspider.records.rows.details import Details
from ajaxspider.records.rows.grids import table_rows
from ajaxspider.records.rows.lists import ListSearch
from ajaxspider.records.rows.merging import PageRows
from ajaxspider.records.rows.row import Keys, Row
from ajaxspider.records.visit import Visit


def find_records(
    states: Iterable[State], visited: datetime, search: Mapping[str, str] | None = None
) -> list[FoundRecord]:
    """The records in all the states of one page, each once. ``search`` is what was typed to reach them."""
    page = PageRecords(visited, search)
    for state in states:
        page.read(state)
    return page.records()


class Seen(NamedTuple):
    """Where the markup of one state has its records."""

    threads: list[Thread]
    lists: list[list[Row]]


class PageRecords:
    """Reads the states of one page in their order, with the layouts that the site's other pages taught."""

    def __init__(self, visited: datetime, search: Mapping[str, str] | None, known: Iterable[Layout] = ()) -> None:
        self.visited = visited.astimezone() if visited.tzinfo else visited
        self.search = dict(search or {})
        self.learned: list[Layout] = []
        self.has_loose_date = False  # a layout that is learned later may find a post at it
        self._layouts = {layout.key: layout for layout in known}
        self._posts = PagePosts()
        self._rows = PageRows()
        self._lists = ListSearch()
        self._details = Details()
        self._data_posts: list[tuple[list[Post], str, bool]] = []
        self._url = self._language = ""

    def records(self) -> list[FoundRecord]:
        self._details.finish()
        # Last, since data may be fetched some states before it is shown.
        for posts, url, is_shown in self._data_posts:
            self._posts.add_data(posts, url, is_shown)
        self._data_posts.clear()
        visit = Visit(self._url, self.visited, self._language, self.search)
        return [*self._posts.records(visit), *self._rows.records(visit)]

    def read(self, state: State) -> Seen:
        markup = Markup(state.html, state.url)
        self._url, self._language = self._url or state.url, self._language or markup.language
        dates = dated_elements(markup.root)
        threads = self._read_posts(markup, dates, state.url)
        data = object_lists(state.data)
        lists = self._find_lists(markup, threads, Keys(data))
        rows = [row for found in lists for row in found]
        self.has_loose_date |= not threads and len(dates) > len(rows)
        rows += self._read_data(state, data, has_records=bool(rows or threads))
        before = len(self._rows)
        kept = self._rows.add(rows, state.url)
        self._details.add(state, markup, rows, kept, has_new_rows=len(self._rows) > before)
        return Seen(threads, lists)

    def _read_posts(self, markup: Markup, dates: list[Element], url: str) -> list[Thread]:
        threads = ThreadSearch(markup, dates).run(self._layouts.values())
        for layout in (thread.layout for thread in threads if thread.is_learned):
            if layout.key not in self._layouts or layout.is_sure > self._layouts[layout.key].is_sure:
                self._layouts[layout.key] = layout
                self.learned.append(layout)
        if threads:
            self._posts.add_shown(read_posts(threads, markup), url)
        if declared := declared_posts(markup):
            self._data_posts.append((declared, url, True))
        return threads

    def _find_lists(self, markup: Markup, threads: list[Thread], keys: Keys) -> list[list[Row]]:
        taken = {element for thread in threads for places in thread.places for element in places.block.elements}
        tables = dict(table_rows(markup, taken, keys))
        return [*tables.values(), *self._lists.rows(markup, taken.union(tables), keys)]

    def _read_data(self, state: State, lists: list[list[Object]], has_records: bool) -> list[Row]:
        """Notes the posts in the state's JSON, and returns its rows if the markup gave none."""
        shown = letters(state.text) if lists else ""
        best: list[Object] = []
        for objects in lists:
            if posts := posts_in(objects):
                self._data_posts.append((posts, state.url, any(letters(post.body)[:40] in shown for post in posts)))
                has_records = True
            elif len(objects) > max(1, len(best)) and _is_shown(objects[0], shown):
                best = objects
        return [] if has_records else [Row(it) for entry in best if (it := {k: str(v) for k, v in scalars(entry)})]


def _is_shown(entry: Object, shown: str) -> bool:
    texts = [text for _, value in scalars(entry) if isinstance(value, str) and (text := letters(value))]
    return 2 * sum(len(text) for text in texts if text in shown) > sum(map(len, texts))
