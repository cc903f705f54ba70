"""What the store knows of a page that is about to be visited again."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.http import Response
from sqlalchemy import Connection, Row
from sqlalchemy.exc import DBAPIError

from ajaxspider.crawl.storing.counts import stated_counts
from ajaxspider.crawl.storing.origin import variant_of
from ajaxspider.crawl.storing.pagers import KnownPagers
from ajaxspider.crawl.storing.writer import Writer
from ajaxspider.page.exploration import COMPLETE, CaughtUp, Doubt, Exploration
from ajaxspider.politeness.urls import without_login
from ajaxspider.store import history
from ajaxspider.store.pages import PageKey
from ajaxspider.store.snapshots import SnapshotReader
from ajaxspider.words.vocabulary import Words

SITEMAP_DATE = "_ajax_lastmod"  # meta key: the page's date in a sitemap, as written
MUCH_LESS = 1 / 3
LEAST_LOSS = 100  # characters

T = TypeVar("T")


class LastVisit:
    """A page's latest visit. In an update, ``caught_up`` tells the explorer where it may leave a pager."""

    def __init__(self, page: Row[Any], stored: Sequence[str] = (), pagers: KnownPagers | None = None) -> None:
        self.stored = stored  # the texts of the states, where there is a way back
        self.page = page
        self.pagers = pagers
        self.caught_up: CaughtUp | None = pagers.caught_up if pagers else None
        # A new run begins every page again.
        self.way_back: Any = page.way_back[0] if page.way_back and page.in_this_run else None

    def doubt(self, exploration: Exploration, words: Words) -> Doubt | None:
        """A doubt if a visit that seems whole gave much less than the last whole one."""
        if exploration.stop_reason not in COMPLETE or exploration.status >= 400:
            return None
        now, before = sum(len(state.text) for state in exploration.states), self.page.whole_characters
        if exploration.first_state or exploration.caught_up or now > MUCH_LESS * before or before - now < LEAST_LOSS:
            return None
        if self._was_as_short(now) or self._is_emptied(exploration, words):
            return None
        return Doubt("unlike_itself", f"it gave {now:,} characters, and {before:,} at an earlier visit")

    def _is_emptied(self, exploration: Exploration, words: Words) -> bool:
        """Whether it is still the same page, and says that its list is empty."""
        lines = (line for state in exploration.states for line in state.text.split("\n"))
        said = [line for line in lines if words["empty_list"].starts(words.plain(line))]
        return bool(said) and exploration.states[0].title == self.page.title

    def _was_as_short(self, characters: int) -> bool:
        """A page that has been this short in two runs has shrunk, and must not raise a doubt for ever."""
        page = self.page
        then = page.served_characters + page.script_characters + page.action_characters
        doubted = [doubt["cause"] for doubt in page.doubts or ()] == ["unlike_itself"]
        return doubted and not page.in_this_run and bool(abs(characters - then) <= then / 10)


class History:
    """Looks pages up off the reactor's thread. It knows nothing until the store's pipeline has opened it."""

    def __init__(self, is_update: bool) -> None:
        self.is_update = is_update
        self._writer: Writer | None = None
        self._moved: dict[str, str] = {}
        self._visits: WeakKeyDictionary[Request, LastVisit | None] = WeakKeyDictionary()

    def open(self, writer: Writer) -> None:
        # The first run on a file has nothing to look up. In a shared store another worker may have begun a page.
        if writer.engine.name != "sqlite" or writer.transact(lambda it: history.has_pages(it, writer.crawl_id)):
            self._writer = writer
            self._moved = writer.transact(lambda it: history.moved_pages(it, writer.crawl_id))

    def close(self) -> None:
        self._writer = None

    async def last_visit(self, request: Request) -> LastVisit | None:
        if not self._writer:
            return None
        if request not in self._visits:
            key = requested_key(request, variant_of(request, self._writer.crawler.spider))
            self._visits[request] = await self.read(lambda connection: self._load(connection, key))
        return self._visits[request]

    async def read(self, work: Callable[[Connection], T]) -> T | None:
        """None if the store cannot be read. The page is then visited in full, and the writer reports the fault."""
        if not (writer := self._writer):
            return None

        def run() -> T:
            with writer.engine.connect() as connection:
                return work(connection)

        try:
            return await asyncio.to_thread(run)
        except DBAPIError:
            return None

    def page_with(self, connection: Connection, key: PageKey) -> Row[Any] | None:
        if not (writer := self._writer):
            return None
        return history.page_with(connection, writer.crawl_id, self._moved.get(key.digest, key.digest))

    def was_visited(self, request: Request) -> bool:
        """As far as ``last_visit`` has told."""
        return self._visits.get(request) is not None

    def notes_for_later(self, request: Request, stored_as: PageKey, kept: Response | None) -> dict[str, Any]:
        """The columns of a visit that the next one will look up. ``kept`` is its response, if that has a snapshot."""
        requested = requested_key(request, stored_as.variant)
        validators = {"requested": requested.digest if requested != stored_as else ""}
        if kept:
            validators["etag"] = (kept.headers.get("ETag") or b"").decode("latin-1")
            validators["last_modified"] = (kept.headers.get("Last-Modified") or b"").decode("latin-1")
            validators["sitemap_date"] = str(request.meta.get(SITEMAP_DATE) or "")
        last = self._visits.get(request)
        return {
            "validators": {name: value for name, value in validators.items() if value} or None,
            "newest_first": (last and last.pagers and last.pagers.learned) or None,
        }

    def _load(self, connection: Connection, key: PageKey) -> LastVisit | None:
        if (page := self.page_with(connection, key)) is None:
            return None
        if page.way_back and page.in_this_run:
            return LastVisit(page, history.texts_of(connection, page.id))
        # Rows that no visit has reached yet lie beyond the known ones, unless the last one got to the end.
        was_finished = page.stop_reason in COMPLETE and not (page.engine == "none" and page.rendered)
        if not (self.is_update and was_finished):
            return LastVisit(page)
        states, ages = history.states_of(connection, page.id), history.line_ages(connection, page.id)
        first = next(SnapshotReader(connection).states_of(page.id), None)
        opening = first or (states[0] if states else None)
        counts = stated_counts(opening.text.split("\n") if opening else (), first.data if first else ())
        return LastVisit(page, (), KnownPagers(states, ages, page.newest_first or (), counts))


def requested_key(request: Request, variant: str) -> PageKey:
    return PageKey(without_login(request.url), variant)
