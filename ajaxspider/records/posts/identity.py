"""Makes one thing of the posts that show it, on whichever pages, and reads its date by the site's evidence.

An identity leaves out the date, since a site writes "3 days ago" today and "3 May" next week.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from ajaxspider.records.addresses import is_profile, is_under, page_key
from ajaxspider.records.dates import (
    Orders,
    customary,
    drifts,
    find_date,
    in_zone_of,
    narrowed,
    orders_of,
    read_date,
)
from ajaxspider.records.markup import letters
from ajaxspider.records.pages import Reading
from ajaxspider.records.posts.merging import LEAST_SITE_ID, OPENING
from ajaxspider.records.posts.reading import Post
from ajaxspider.records.record import digest
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.template import Cell
from ajaxspider.records.things import MAX_PAGES, Source, Thing

MAX_COMPARED = 30  # posts with the same words, among which the same post is looked for


@dataclass(slots=True)
class _Sighting:
    page: int
    number: int
    parent: int | None  # the number of the post that it answers
    post: Post
    home: str
    date: str | None
    time: datetime
    search: dict[str, str]
    id: str = ""

    @property
    def site_id(self) -> str:
        own = self.post.site_id or ""
        return own if len(own) >= LEAST_SITE_ID else ""

    @property
    def is_elsewhere(self) -> bool:
        """Whether this looks like a list of its author's posts."""
        return not self.post.author or is_profile(self.home)

    @property
    def fixed_date(self) -> str:
        """Without the dates that depend on the time of the visit."""
        is_age = drifts(self.post.exact_date or self.post.date_text or "")
        return "" if is_age or not self.date else self.date[:16]


def post_orders(readings: Shelf[Reading]) -> Orders:
    return orders_of(post.date_text for reading in readings for post in reading.posts if post.date_text)


def post_source(
    host: str, readings: Shelf[Reading], spool: Spool, home_of: Callable[[str], str], orders: Orders
) -> Source:
    by_words: Shelf[_Sighting] = spool.shelf()
    words_by_id: Shelf[str] = spool.shelf()
    for it in _sightings(readings, home_of, orders):
        by_words.put(words := digest(letters(it.post.body), sorted(it.search.items())), it)
        if it.post.site_id and not it.site_id:
            words_by_id.put(it.post.site_id, words)
    has_floors = any(len(set(words)) > 1 for words in words_by_id.groups())
    by_key: Shelf[list[_Sighting]] = spool.shelf()
    for group in by_words.groups():
        twins: Counter[object] = Counter()
        for same in sorted(
            _posts_in(group, has_floors), key=lambda it: it[0].date or ""
        ):  # a new twin gets the new number
            first = next((it for it in same if it.site_id), same[0])
            key: tuple[object, ...] = (host, first.site_id, first.post.author)
            if not first.site_id:
                twins[key := (page_key(first.home), first.post.author, letters(first.post.body))] += 1
                key = (*key, twins[key])
            same[0].id = digest("post", key, sorted(first.search.items()))
            by_key.put(same[0].id, same)
    source = _source(host, by_key, spool)
    source.stated = _stated(source, readings, home_of, spool)
    return source


def _stated(source: Source, readings: Shelf[Reading], home_of: Callable[[str], str], spool: Spool) -> int | None:
    """The sum of the totals beside the posts, if each page with posts has one that can be theirs."""
    totals: Shelf[int] = spool.shelf()
    for visit in (it.visit for it in readings if it.posts) if source.things.size else ():
        if visit.posts_total:
            totals.put(page_key(home_of(visit.url)), visit.posts_total)
    homes: Shelf[str] = spool.shelf()
    for thing in source.things if totals.size else ():
        homes.put(home := page_key(thing.link), home)
    stated = 0
    for posts in homes.groups():
        if (total := max(totals.all(posts[0]), default=0)) < len(posts):
            return None
        stated += total
    return stated or None


def _sightings(readings: Shelf[Reading], home_of: Callable[[str], str], site_orders: Orders) -> Iterator[_Sighting]:
    for page, (visit, _, _, posts, _) in enumerate(readings):
        own = orders_of(post.date_text for post in posts if post.date_text)
        orders = narrowed(own, site_orders, customary(visit.language))
        numbers = {post: number for number, post in enumerate(posts)}
        home = home_of(visit.url) if posts else ""
        for post, number in numbers.items():
            parent, post.parent = numbers.get(post.parent) if post.parent else None, None
            date = _iso_date(post, visit.time, orders)
            yield _Sighting(page, number, parent, post, home, date, visit.time, visit.search)


def _iso_date(post: Post, visited: datetime, orders: Orders) -> str | None:
    written = (find_date(it) or it for it in (post.exact_date, post.date_text) if it)
    date = next(filter(None, (read_date(it, visited, orders) for it in written)), None)
    return in_zone_of(date, post.date_text) if date and post.date_text else date


def _posts_in(group: list[_Sighting], has_floors: bool) -> list[list[_Sighting]]:
    """The sightings have the same words. Each list of them is one post, and begins with that on its own page."""
    posts: list[list[_Sighting]] = []
    by_author: dict[str | None, list[list[_Sighting]]] = {}
    for it in sorted(group, key=_distance):
        others = by_author.setdefault(it.post.author, []) if it.post.author else posts
        elsewhere = (own for own in others[-MAX_COMPARED:] if own[-1].page != it.page)
        if same := next((own for own in elsewhere if _is_same(own[0], it, has_floors)), None):
            same.append(it)
        else:
            posts.append([it])
            if others is not posts:
                others.append(posts[-1])
    return posts


def _distance(it: _Sighting) -> tuple[object, ...]:
    """The least for a post on its own page."""
    return it.is_elsewhere, not it.site_id, len(it.home), it.home, len(it.post.url)


def _is_same(one: _Sighting, other: _Sighting, has_floors: bool) -> bool:
    """One person may say the same under two products on one day, but hardly in one minute.

    A short id is the site's own, unless the site ``has_floors``: posts that differ and have the same.
    """
    if one.page == other.page:
        return False
    if one.site_id and other.site_id:
        return one.site_id == other.site_id
    short, long = sorted((one.fixed_date, other.fixed_date), key=len)
    if not long.startswith(short):
        return False
    if one.post.site_id and one.post.site_id == other.post.site_id and not has_floors:
        return True
    is_long = len(letters(one.post.body)) > OPENING
    is_exact = "T" in short and (is_long or other.is_elsewhere or bool(one.site_id or other.site_id))
    is_listed = is_long and other.is_elsewhere and not one.is_elsewhere
    return is_exact or is_listed or is_under(other.home, one.home) or is_under(one.home, other.home)


def _source(host: str, by_key: Shelf[list[_Sighting]], spool: Spool) -> Source:
    """A post with an id may have been edited, or cut short on one page. An id that two posts have is a floor's."""
    ids: Shelf[str] = spool.shelf()
    chosen: Shelf[tuple[str, _Sighting, _Sighting, list[str]]] = spool.shelf()
    for versions in by_key.groups():
        by_post: dict[str, list[_Sighting]] = {}
        for same in versions:
            first = versions[0][0]
            is_same = same[0].fixed_date == first.fixed_date != "" or page_key(same[0].home) == page_key(first.home)
            by_post.setdefault("" if is_same else page_key(same[0].home), []).extend(same)
        for place, sightings in by_post.items():
            own_id = digest(versions[0][0].id, place)
            for it in sightings:
                ids.put(f"{it.page} {it.number}", own_id)
            best = max(sightings, key=lambda it: (page_key(it.home) == page_key(sightings[0].home), it.time))
            chosen.put(
                "",
                (
                    own_id,
                    best,
                    sightings[0],
                    [it.post.url for it in sightings if not it.is_elsewhere] or [best.post.url],
                ),
            )
    in_order: Shelf[Thing] = spool.shelf()
    for own_id, best, first, pages in chosen:
        post = best.post
        answered = None if best.parent is None else ids.get(f"{best.page} {best.parent}")
        texts = {"author": post.author, "text": post.body, "id": post.site_id or first.post.site_id}
        cells = {
            name: Cell(str(it)) for name, it in (post.fields | texts | {"reply_to": answered}).items() if it or it == 0
        }
        cells["date"] = Cell(post.date_text or "", best.date or "")
        thing = Thing(own_id, first.post.url, best.time, cells, best.search, first.home)
        thing.pages = list(dict.fromkeys(pages))[:MAX_PAGES]
        in_order.put(f"{first.page:09} {first.number:09}", thing)
    source = Source("post", host, spool.shelf(), name="posts")
    for thing in in_order.by_key():
        source.things.put(thing.id, thing)
    return source
