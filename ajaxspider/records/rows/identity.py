"""Makes one thing of the rows that show it, on whichever pages. Two rows are one if they have one key, or all agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeVar

from ajaxspider.records.addresses import page_key
from ajaxspider.records.amounts import amount_in
from ajaxspider.records.clusters import Clusters
from ajaxspider.records.items import Items
from ajaxspider.records.markup import letters
from ajaxspider.records.objects import ID
from ajaxspider.records.pages import Reading, Visit
from ajaxspider.records.record import digest
from ajaxspider.records.rows.filters import Filters
from ajaxspider.records.rows.row import Listing
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.template import DETAILS, Cell, Template
from ajaxspider.records.things import MAX_PAGES, SECTION, Source, Thing
from ajaxspider.records.values import COUNTER, agree, date_of, is_age, is_count
from ajaxspider.records.views import Views

SAMPLE = 300  # rows that are laid over each other
KEY_SAMPLE = 5000  # rows in which a key must be unique
LEAST_LIKENESS = 0.6
QUOTED = 16  # letters by which a post is known in a list
LEAST_UNIQUE = 0.9  # for a link or an id; some rows change while a site is crawled
LEAST_LINKED = 0.5  # of a list's rows
MAX_COMPARED = 20  # rows with one key

T = TypeVar("T")

_OPENED = "opened"  # in the place of a field's name: the page that a row opens by a script


class _Shown(NamedTuple):
    visit: Visit
    series: str
    listing: Listing
    is_in_sidebar: bool


@dataclass(slots=True)
class _Sighting:
    thing: Thing
    visit: int  # the number of the list among those of its shape
    scope: str  # rows with no key of the site's are the same only in one scope
    opened: str = ""
    steady: tuple[tuple[str, str], ...] = ()

    def value(self, name: str) -> str:
        text = self.opened if name == _OPENED else self.thing.cells.get(name, Cell("")).text
        return page_key(text) if text and (name == _OPENED or name.endswith("_url")) else text


@dataclass
class _Totals:
    """What the pages of each list state, and how many rows were seen of it."""

    stated: dict[str, int] = field(default_factory=dict)
    seen: Counter[str] = field(default_factory=Counter)

    def of(self, rows: int) -> int | None:
        """The whole list may be known beside parts of it, or only parts that do not overlap, such as categories."""
        if not self.stated:
            return None
        if (largest := max(self.stated.values())) >= rows:
            return largest
        is_whole = sum(self.seen[scope] for scope in self.stated) == rows
        return total if is_whole and (total := sum(self.stated.values())) >= rows else None


class Rows:
    """Settles the lists of each site."""

    def __init__(self, spool: Spool, views: Views, items: Items) -> None:
        self._spool = spool
        self._views = views
        self._items = items

    def sources(self, host: str, readings: Shelf[Reading]) -> Iterator[Source]:
        clusters: Clusters[Shelf[_Shown]] = Clusters(self._spool.shelf, LEAST_LIKENESS)
        bodies: Shelf[None] = self._spool.shelf()
        for reading in readings:
            visit = reading.visit
            for post in reading.posts:
                bodies.put(letters(post.body)[:QUOTED], None)
            for listing in (*reading.listings, *reading.side_listings):
                is_sheet = listing.may_be_labels and listing.is_sheet_of(self._items.labels_on(visit.url))
                if not is_sheet and not _are_files(listing, visit, self._items):
                    shown = _Shown(visit, self._views.series(visit.url), listing, listing in reading.side_listings)
                    clusters.of(listing.features()).put("", shown)
        shapes: Counter[str] = Counter()
        for lists in clusters.all:
            shape = next(iter(lists)).listing.shape
            shapes[shape] += 1
            source = self._source(host, lists, f"{host} {shape} {shapes[shape]}", readings.size)
            if source.things.size and not (bodies.size and _are_posts(source, bodies)):
                yield source

    def _source(self, host: str, lists: Shelf[_Shown], name: str, pages: int) -> Source:
        rows = (row.leaves for it in lists.sample(SAMPLE // 10) for row in _spread(it.listing.rows, SAMPLE))
        distinct = {digest([(leaf.text, leaf.link) for leaf in leaves]): leaves for leaves in rows}
        template = Template(_spread(list(distinct.values()), SAMPLE), is_page=False)
        source = Source("row", host, self._spool.shelf(), template.fields)
        sightings, totals = self._sightings(lists, template, source)
        sample = list(islice(sightings, KEY_SAMPLE))
        passing = _passing(sample, template)
        for it in sample:
            _steady(it, passing)
        own_page, key, is_sitewide = _keys(sample, template, self._items)
        stand_ins = self._stand_ins(sample, own_page)
        source.is_in_sidebar = all(it.is_in_sidebar for it in lists.sample(SAMPLE // 10))
        source.own_link = own_page
        source.is_aside = all(self._items.is_subject(it.thing.url) for it in sample[:50])
        # One row on each page of a template is more facts of the page's subject.
        is_part = len(sample) == lists.size > 1 and source.is_aside
        source.is_furniture = lists.size > max(2, pages / 2) and 3 * len({it.steady for it in sample}) < len(sample)
        alike: Shelf[_Sighting] = self._spool.shelf()
        actions = _actions(sample, template, own_page)
        for it in sightings:
            it.thing.cells = {name: cell for name, cell in it.thing.cells.items() if name not in actions}
            _steady(it, passing)
            scope = "" if is_sitewide and it.value(key) else it.scope
            alike.put(digest(name, sorted(it.thing.search.items()), scope, it.value(key) or it.steady), it)
        for group in alike.groups():
            first = group[0]
            scope = "" if is_sitewide and first.value(key) else first.scope
            base = (name, sorted(first.thing.search.items()), scope, first.value(key) or first.steady)
            for number, same in enumerate(things := _things_in(group, key)):
                thing = _merged(same)
                link = same[-1].opened if own_page == _OPENED else thing.cells.get(own_page, Cell("")).text
                link = link or (thing.url if is_part else "")
                thing.id = digest("row", *base, number)
                home = link and self._views.home(link)
                thing.link, thing.shares_link = link if home in stand_ins else home, len(things) > 1
                source.add(thing)
                totals.seen.update({it.scope for it in same} & totals.stated.keys())
        source.stated = None if source.is_furniture else totals.of(source.things.size)
        return source

    def _stand_ins(self, sample: list[_Sighting], own_page: str) -> set[str]:
        """The pages that several rows of one list seem to lead to, as when all their own pages show one notice."""
        links: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        for it in sample:
            if cell := it.thing.cells.get(own_page):
                links[it.visit, self._views.home(cell.text)].add(it.value(own_page))
        return {home for (_, home), own in links.items() if len(own) > 2}

    def _sightings(self, lists: Shelf[_Shown], template: Template, source: Source) -> tuple[Shelf[_Sighting], _Totals]:
        sightings: Shelf[_Sighting] = self._spool.shelf()
        totals = _Totals()
        copies: Shelf[tuple[str, str]] = self._spool.shelf()
        for it in lists:
            copies.put(_content(it.listing), (it.series, it.visit.heading))
        filters = Filters(self._spool, self._views, lists)
        title = next((name for name, it in template.fields.items() if it.meaning == "title"), None)
        # A thing with a page is the same under any heading, and may move from "New" to "Earlier".
        has_sections = SECTION not in template.fields and not (title and template.fields[title].has_link)
        has_sections &= any(len({row.section for row in it.listing.rows}) > 1 for it in lists.sample(SAMPLE // 10))
        for number, (visit, series, listing, is_in_sidebar) in enumerate(lists):
            scope = series
            source.language = source.language or visit.language
            # The very same list under one heading, or on many pages, is one list under several addresses.
            first, *others = copies.all(_content(listing), limit=3)
            if len(others) > 1 or is_in_sidebar or first[1] == visit.heading:
                scope = first[0]
            whole = filters.narrowed(visit, scope, listing) if scope == series else None
            scope = whole or scope
            if listing.total and not whole:
                totals.stated[scope] = listing.total
            for row in listing.rows:
                cells, has_more = template.read(row.leaves)
                if cells:
                    cells |= {SECTION: Cell(row.section)} if has_sections and row.section else {}
                    thing = Thing("", row.url, visit.time, cells, visit.search, heading=visit.heading)
                    thing.has_more = has_more or row.is_cut
                    names = [title] if title else list(cells)[:3]
                    texts = [cells[name].text for name in names if name in cells]
                    found = (self._items.page_of(text, cells.get(ID, Cell("")).text) for text in texts)
                    opened = next((url for url in found if url and page_key(url) != page_key(visit.url)), "")
                    sightings.put("", _Sighting(thing, number, scope, opened))
        return sightings, totals


def _spread(values: list[T], size: int) -> list[T]:
    return values[:: len(values) // size + 1]


def _content(listing: Listing) -> str:
    """Two pages' histories may read alike, and differ only in the times behind their ages."""
    return digest([(row.texts, [leaf.exact for leaf in row.leaves if leaf.exact]) for row in listing.rows])


def _are_posts(source: Source, bodies: Shelf[None]) -> bool:
    """Whether it only quotes posts that have their own pages, as a profile or a box of the latest comments does."""
    texts = ([letters(cell.text)[:QUOTED] for cell in thing.cells.values()] for thing in source.things.sample(30))
    found = [any(len(text) > QUOTED / 2 and text in bodies for text in own) for own in texts]
    is_index = any(it.meaning == "title" for it in source.fields.values()) and not any(
        "#" in cell.text
        for thing in source.things.sample(3)
        for name, cell in thing.cells.items()
        if name[-4:] == "_url"
    )
    return 2 * sum(found) > len(found) and not is_index


def _are_files(listing: Listing, visit: Visit, items: Items) -> bool:
    """Whether it only lists the attachments of the page's subject."""
    files = set(map(page_key, visit.files))
    is_of_files = all(any(leaf.link and page_key(leaf.link) in files for leaf in row.leaves) for row in listing.rows)
    return is_of_files and items.is_subject(visit.url)


def _passing(sample: list[_Sighting], template: Template) -> set[str]:
    """The fields that may differ between two sights of one thing: ages, counters, and a row's number in its list."""
    columns: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for it in sample:
        for name, cell in it.thing.cells.items():
            columns[name].append((it.visit, cell.text))
    passing = {DETAILS}
    for name, cells in columns.items():
        texts = [text for _, text in cells[:200]]
        is_figure = all(amount_in(text) and not date_of(text) for text in texts) and name != ID
        first = [text.rstrip(".") for visit, text in cells if visit == cells[0][0]]
        is_numbering = first == [str(number + 1) for number in range(len(first))] and len(columns) > 2 and name != ID
        is_counter = all(map(is_count, texts)) or (is_figure and COUNTER.search(name))
        is_unnamed = name in template.fields and not template.fields[name].label and all(map(str.isdecimal, texts))
        is_counter = is_counter or (is_unnamed and name != ID and _moves_under_one_heading(name, sample, template))
        if any(map(is_age, texts)) or is_counter or (is_numbering and _differ_without(name, sample)):
            passing.add(name)
    return passing if len(passing.intersection(columns)) < len(columns) else set()


def _moves_under_one_heading(name: str, sample: list[_Sighting], template: Template) -> bool:
    """A figure that differs beside one title in one list is a counter. Under another heading it is another fact."""
    link = next((f"{it.name}_url" for it in template.fields.values() if it.meaning == "title" and it.has_link), "")
    figures: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for it in sample:
        if it.value(link):
            figures[it.value(link), it.thing.heading].add(it.value(name))
    return any(len(own) > 1 for own in figures.values())


def _differ_without(name: str, sample: list[_Sighting]) -> bool:
    rests = {(it.visit, *(cell.text for other, cell in it.thing.cells.items() if other != name)) for it in sample}
    return len(rests) == len(sample)


def _steady(sighting: _Sighting, passing: set[str]) -> None:
    cells = sighting.thing.cells.items()
    is_own = [(name, cell) for name, cell in cells if name not in passing and not cell.is_detail]
    sighting.steady = tuple((name, cell.text) for name, cell in is_own)


def _keys(sample: list[_Sighting], template: Template, items: Items) -> tuple[str, str, bool]:
    """The field that leads to a row's own page, the field that is its key, and whether that holds on the whole site.

    A customer's link is no key of orders, since rows that differ have the same.
    """

    def is_unique(name: str, least: float, in_scope: bool = False) -> bool:
        filled = [it for it in sample if it.value(name)]
        # Some things have no page yet, or none any more.
        is_title = name.endswith("_url") and 2 * len({it.value(name[:-4]) for it in filled}) > len(filled)
        if not filled or len(filled) < (LEAST_LINKED if name == _OPENED or is_title else least) * len(sample):
            return False
        by_value: defaultdict[tuple[str, str], list[_Sighting]] = defaultdict(list)
        for it in filled:
            others = by_value[it.value(name), it.scope * in_scope]
            others += [] if any(_agree(it, other) for other in others[:MAX_COMPARED]) else [it]
        return len(by_value) >= least * sum(map(len, by_value.values()))

    fields = sorted(template.fields.values(), key=lambda it: it.meaning != "title")
    links = [f"{it.name}_url" for it in fields if it.has_link and it.example.role != "image" and it.meaning != "author"]
    links = [name for name in links if not template.fields[name[:-4]].example.link.startswith(("mailto:", "tel:"))]
    if len({it.steady for it in sample}) == 1:
        links = [name for name in links if _names_lone_row(name, sample[0], template, items)]
    own_page = next((name for name in (*links[:3], _OPENED) if is_unique(name, LEAST_UNIQUE)), "")
    for name in (own_page, ID) if own_page != _OPENED else (ID, own_page):
        if name and is_unique(name, LEAST_UNIQUE):
            return own_page, name, True
    # An amount may be unique by chance, and a row stays the same when it changes.
    steady = dict(sample[0].steady) if sample else {}
    names = [name for name, text in steady.items() if not amount_in(text) or re.fullmatch(r"\D*\d{4,}", text)]
    names = [name for name in names if not name.endswith("_url")][:3]
    return own_page, next((name for name in names if is_unique(name, 1, in_scope=True)), ""), False


def _names_lone_row(link: str, row: _Sighting, template: Template, items: Items) -> bool:
    """In a table of one row every link is unique. Its own is in the first column, or reads as its page's title."""
    labelled = [name for name, it in template.fields.items() if it.label and name in row.thing.cells]
    if link[:-4] not in labelled[1:]:
        return True
    page = items.page_of(row.value(link[:-4]), "")
    return page is not None and page_key(page) == row.value(link)


def _agree(one: _Sighting, other: _Sighting) -> bool:
    """A list that was last read only in part is there twice, and some values have changed in between.

    Links are left out, since a button's may be made from the address of the page that shows it.
    """
    own = dict(one.steady)
    same = [agree(own[name], text) for name, text in other.steady if name in own and not name.endswith("_url")]
    is_revisit = one.thing.url == other.thing.url and one.thing.time != other.thing.time
    return all(same) or (is_revisit and 2 * sum(same) >= len(same))


def _actions(sample: list[_Sighting], template: Template, own_page: str) -> set[str]:
    """The fields of links such as "Add to cart", which read alike and only add a parameter to the page's address."""
    found = set()
    for name in template.fields:
        things = [it.thing for it in sample[:200] if f"{name}_url" in it.thing.cells]
        links = {(it.url.partition("?")[0], it.cells[f"{name}_url"].text) for it in things}
        texts = {it.cells.get(name, Cell("")).text for it in things}
        are_own = all(link.startswith(f"{page}?") for page, link in links)
        if own_page not in ("", f"{name}_url") and are_own and len(links) > 2 * len(texts):
            found |= {name, f"{name}_url"}
    return found


def _things_in(group: list[_Sighting], key: str) -> list[list[_Sighting]]:
    """Rows with one key are still two things if they stand in one list, or differ in most of their other values."""
    things: list[list[_Sighting]] = []
    taken: Counter[int] = Counter()
    for it in group:
        if not key:  # alike in all, and so told apart only by their number in a list
            same = things[taken[it.visit]] if taken[it.visit] < len(things) else None
            taken[it.visit] += 1
        else:
            same = next((other for other in things[-MAX_COMPARED:] if _is_same(other[-1], it, key)), None)
        if same is None:
            things.append([it])
        else:
            same.append(it)
    return things


def _is_same(one: _Sighting, other: _Sighting, key: str) -> bool:
    own = dict(one.steady)
    shared = [(own[name], text) for name, text in other.steady if name in own and name not in (key, key[:-4])]
    differing = sum(not agree(*pair) for pair in shared)
    if one.visit == other.visit:
        return not differing and (key == ID or key.endswith("_url"))  # a pinned row stands in its place too
    return differing < max(2, len(shared) / 2 + 0.5) or one.thing.url == other.thing.url


def _merged(sightings: list[_Sighting]) -> Thing:
    """The latest values, under the plainest address. A dialog may have been opened on another visit."""
    thing = sightings[-1].thing
    for earlier in reversed(sightings[:-1]):
        thing.cells |= {
            name: it for name, it in earlier.thing.cells.items() if it.is_detail and name not in thing.cells
        }
    thing.pages = list(dict.fromkeys(it.thing.url for it in sightings))[-MAX_PAGES:]
    url = min((it.thing.url for it in sightings), key=len)
    thing.url, thing.heading = url, next(it.thing.heading for it in reversed(sightings) if it.thing.url == url)
    return thing
