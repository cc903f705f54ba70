"""Reads the states of one page: its posts, its lists, and the outline of its own subject."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from ajaxspider.page.elements import Element
from ajaxspider.page.exploration import State
from ajaxspider.politeness.urls import without_anchor
from ajaxspider.records.addresses import is_same_page
from ajaxspider.records.data import Object, declared_posts, posts_in, scalars
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.markup import Markup, flat_text, letters
from ajaxspider.records.objects import Objects
from ajaxspider.records.posts.layout import Layout
from ajaxspider.records.posts.merging import PagePosts
from ajaxspider.records.posts.reading import Post, read_posts
from ajaxspider.records.posts.threads import Thread, ThreadSearch
from ajaxspider.records.repeats import dated_elements, wrap_bare_text
from ajaxspider.records.rows.choices import Choices
from ajaxspider.records.rows.details import Details
from ajaxspider.records.rows.grids import read_grids
from ajaxspider.records.rows.lists import ListSearch
from ajaxspider.records.rows.merging import PageRows
from ajaxspider.records.rows.row import Listing, Row
from ajaxspider.records.rows.sections import note_sections
from ajaxspider.records.rows.sidebars import side_listings
from ajaxspider.records.subjects import Subject
from ajaxspider.records.totals import total_in_text

MAX_LAYOUTS = 20  # of one site
MAX_LISTS = 500

_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|seite|página)\s?\d+(?: of \d+)?|第\s?\d+\s?[页頁])\W*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Page:
    """One visit's states."""

    states: Sequence[State]
    visited: datetime
    search: Mapping[str, str] = field(default_factory=dict)
    files: Sequence[str] = ()  # those that it offers

    @property
    def host(self) -> str:
        return urlsplit(self.states[0].url).netloc

    def routes(self) -> Iterator["Page"]:
        """An application's other pages are among its states if their addresses do not give them."""
        groups: list[list[State]] = []
        for state in self.states:
            is_route = bool(state.events) and state.events[-1].type != "scroll"
            if (own := next((it for it in groups[::-1] if is_same_page(it[0].url, state.url)), None)) is not None:
                own.append(state)
            elif groups and not is_route:
                groups[-1].append(state)
            else:
                groups.append([state])
        for number, states in enumerate(groups):
            yield Page(states, self.visited, self.search, () if number else self.files)


@dataclass
class Lessons:
    """What a site's pages have taught, by which a post that stands alone and a list of one entry are found."""

    layouts: dict[str, Layout] = field(default_factory=dict)
    lists: set[str] = field(default_factory=set)
    _classes: list[list[str]] = field(default_factory=list)  # that each lesson needs, in the order of learning

    def __len__(self) -> int:
        return len(self._classes)

    def learn(self, layout: Layout) -> None:
        known = self.layouts.get(layout.key)
        if layout.size >= known.size if known else len(self.layouts) < MAX_LAYOUTS:
            self.layouts[layout.key] = layout
            self._classes += [] if known and known.size == layout.size else [_classes_in(layout.root)]

    def learn_list(self, shape: str) -> None:
        if shape and shape not in self.lists and len(self.lists) < MAX_LISTS:
            self.lists.add(shape)
            self._classes.append(_classes_in(shape))

    def may_apply(self, page: Page, since: int) -> bool:
        """A quick test of whether the lessons after so many could find more on the page."""
        html = page.states[-1].html
        return any(all(name in html for name in names) for names in self._classes[since:])


def _classes_in(shape: str) -> list[str]:
    return re.findall(r"\.([A-Za-z]+)", shape)


@dataclass
class Visit:
    """What all the records of a page have in common."""

    url: str
    time: datetime
    search: dict[str, str]
    files: list[str]
    language: str = ""
    heading: str = ""
    title: str = ""
    canonical: str = ""  # the address that it gives as its own
    first_page: str = ""  # where its pager begins
    later_pages: list[str] = field(default_factory=list)  # the others that its pager names
    posts_total: int | None = None  # as it states it


class Reading(NamedTuple):
    """All that one page says, as plain data."""

    visit: Visit
    outline: list[Leaf]
    listings: list[Listing]
    posts: list[Post]
    side_listings: list[Listing]  # these say nothing of what the page is about


class Seen(NamedTuple):
    """Where the markup of one state has its records."""

    threads: list[Thread]
    listings: list[Listing]


class PageReader:
    """Reads the states of one page in their order."""

    def __init__(self, page: Page, lessons: Lessons) -> None:
        visited = page.visited.astimezone() if page.visited.tzinfo else page.visited
        self._visit = Visit(without_anchor(page.states[0].url), visited, dict(page.search), list(page.files))
        self._lessons = lessons
        self._objects = Objects(self._visit.url)
        self._posts = PagePosts()
        self._rows = PageRows()
        self._side_rows = PageRows()
        self._details = Details(self._objects)
        self._choices = Choices()
        self._subject = Subject()
        self._data_posts: list[tuple[list[Post], str, bool]] = []
        self._total: int | None = None
        self._is_first = True

    def read(self, state: State) -> Seen:
        markup = Markup(state.html, state.url)
        if self._is_first:
            self._describe(markup)
        threads = self._read_posts(markup, state.url)
        data = self._objects.add(state.data)
        taken = {element for thread in threads for places in thread.places for element in places.block.elements}
        listings, grids = read_grids(markup, taken)
        in_grids = {element for listing in listings for row in listing.rows for element in row.elements}
        size = sum(len(text) for listing in listings for row in listing.rows for text in row.texts)
        listings += ListSearch(markup, self._objects, self._lessons.lists).run(taken | grids | in_grids, size)
        self._side_rows.add(list(side_listings(markup, self._objects, taken | grids | in_grids)), state.url)
        for listing in listings:
            self._lessons.learn_list(listing.lesson)
        row, panel = self._details.find(state, markup, listings) or (None, None)
        if panel is not None:
            taken.add(panel)
            listings = [it for it in listings if not (it.may_be_labels and _is_in(it, panel))]
        note_sections(markup, listings)
        in_data = self._read_data(state, data, has_records=bool(listings or threads))
        kept = self._rows.add(listings + in_data, state.url, is_unprompted=not state.events)
        self._choices.add(state, markup, kept.values())
        if row in kept:
            self._details.add(state, markup, kept[row], panel)
        self._subject.add(state, markup, taken, grids, listings)
        if listings or threads:
            self._total = max(self._total or 0, total_in_text(state.text) or 0) or None
        return Seen(threads, listings)

    def reading(self) -> Reading:
        self._details.finish()
        self._choices.note()
        # Last, since data may be fetched some states before it is shown.
        for posts, url, is_shown in self._data_posts:
            self._posts.add_data(posts, url, is_shown)
        self._data_posts.clear()
        # A dialog that was closed may stay in the markup, with its labels and values.
        listings = [it for it in self._rows.listings() if not it.is_sheet_of(self._details.labels)]
        for listing in listings:
            if not listing.looks_like_labels:
                listing.total = self._objects.complete_all([row.leaves for row in listing.rows])
        posts, longest = self._posts.posts(), max(listings, key=lambda it: len(it.rows), default=None)
        if longest is None or len(posts) > len(longest.rows):
            self._visit.posts_total = self._total
        elif self._total and not longest.adds_up_to(self._total):
            longest.total = longest.total or self._total
        outline = self._subject.outline(self._objects)
        return Reading(self._visit, outline, listings, posts, self._side_rows.listings())

    def _describe(self, markup: Markup) -> None:
        self._is_first = False
        visit, root = self._visit, markup.root
        visit.language, visit.title = markup.language, _PAGE_NUMBER.sub("", markup.title)
        # A heading that leads to the front page is the site's name.
        headings = root.xpath("//h1[not(.//a[@href='/'] or ancestor::a[@href='/'])]")
        visit.heading = _PAGE_NUMBER.sub("", " ".join(map(flat_text, headings))) or visit.title
        visit.canonical = markup.absolute(root.xpath("string(head/link[@rel='canonical']/@href)")) or ""
        visit.first_page = markup.absolute(root.xpath("string(//a[normalize-space()='1']/@href)")) or ""
        numbered = filter(None, map(markup.absolute, root.xpath("//a[number() > 1]/@href")))
        path = visit.url.partition("?")[0]
        visit.later_pages = [it for it in numbered if it.startswith(f"{path}?") or is_same_page(it, visit.url)]

    def _read_posts(self, markup: Markup, url: str) -> list[Thread]:
        wrap_bare_text(dates := dated_elements(markup.root))
        threads = ThreadSearch(markup, dates).run(self._lessons.layouts.values())
        for thread in threads:
            if thread.is_learned:
                self._lessons.learn(thread.layout)
        if threads:
            self._posts.add_shown(read_posts(threads, markup), url)
        if declared := declared_posts(markup):
            self._data_posts.append((declared, url, True))
        return threads

    def _read_data(self, state: State, lists: list[list[Object]], has_records: bool) -> list[Listing]:
        """Notes the posts in the state's JSON, and returns its rows if the markup gave none."""
        shown = letters(state.text) if lists else ""
        best: list[Object] = []
        for objects in lists:
            if posts := posts_in(objects):
                self._data_posts.append((posts, state.url, any(letters(post.body)[:40] in shown for post in posts)))
                has_records = True
            elif len(objects) > max(1, len(best)) and _is_shown(objects[0], shown):
                best = objects
        rows = [Row([Leaf(key, str(value), key=key) for key, value in scalars(entry)]) for entry in best]
        return [Listing("data", [row for row in rows if row.leaves])] if rows and not has_records else []


def read_page(page: Page, lessons: Lessons) -> Reading:
    reader = PageReader(page, lessons)
    for state in page.states:
        reader.read(state)
    return reader.reading()


def _is_in(listing: Listing, panel: Element) -> bool:
    return panel in listing.rows[0].elements[0].iterancestors()


def _is_shown(entry: Object, shown: str) -> bool:
    texts = [text for _, value in scalars(entry) if isinstance(value, str) and (text := letters(value))]
    return 2 * sum(len(text) for text in texts if text in shown) > sum(map(len, texts))
