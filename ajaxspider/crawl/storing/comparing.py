"""Holds a crawl's tables, records and pages against those of its earlier runs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from sqlalchemy import Connection, select

from ajaxspider.crawl.storing.found import NO_TABLES
from ajaxspider.politeness.secrets import masked
from ajaxspider.records.addresses import page_key
from ajaxspider.records.finder import SiteRecords
from ajaxspider.records.record import is_found
from ajaxspider.records.spool import Shelf
from ajaxspider.records.tables.building import Tables
from ajaxspider.records.tables.statuses import Statuses
from ajaxspider.records.tables.types import is_retyped
from ajaxspider.store.changes import Data, Entry, History
from ajaxspider.store.reading import stream
from ajaxspider.store.schema import crawls, pages, records, states
from ajaxspider.store.standings import Standings
from ajaxspider.store.volatile import is_same_data, is_same_text

REACHED = ("read", "unchanged", "unsure")
OF_POSTS = ("author", "text", "body")  # the rest are votes, ids and dates, which nobody edits


class Comparison:
    """``site`` has read the crawl's snapshots. For a ``baseline``, they are still those of the run before."""

    def __init__(self, connection: Connection, crawl_id: int, site: SiteRecords, is_baseline: bool) -> None:
        self._connection = connection
        self._crawl_id = crawl_id
        self._site = site
        self._is_baseline = is_baseline
        self._now = datetime.now(UTC)
        run, self._began = connection.execute(
            select(crawls.c.run, crawls.c.started_at).where(crawls.c.id == crawl_id)
        ).one()
        self._standings = Standings(connection, crawl_id, site.spool, site.series_of)
        self._removed: Shelf[None] = site.spool.shelf()  # the keys of the pages of removed rows
        self.history = History(connection, crawl_id, run - is_baseline, site.spool)

    def run(self) -> History:
        are_whole = self._standings.are_whole
        for entry, edits in self._rows():
            if self.history.compare(entry, edits, are_whole) == "removed":
                self._removed.put(entry.key, None)
        self.history.compare_missing(are_whole, self._now)
        for entry in self._records():
            self.history.compare(entry, _record_edits, are_whole)
        for entry in self._pages():
            self.history.compare(entry, _page_edits, are_whole)
        return self.history

    def _time(self, seen: datetime) -> datetime:
        return seen if self._is_baseline else self._now

    def _is_gone(self, url: str) -> bool:
        return not self._is_baseline and self._standings.of(url) == "gone"

    def _rows(self) -> Iterator[tuple[Entry, Callable[[Data, Data], Data]]]:
        """Each with the function that finds its edits."""
        standing = self._standings.of
        before: defaultdict[str, Statuses] = defaultdict(Statuses)
        for name, row in self.history.earlier_rows():
            before[name].add(row)
        for name, table in Tables(self._site.sources, self._site.spool).items():
            statuses = Statuses()
            for row in table.rows():
                statuses.add(row)
            edits = _post_edits if table.is_of_posts else partial(_row_edits, before[name], statuses)
            for key, row, origin in table.rows_with_origins():
                listed = [url for url in origin.lists if standing(url) in REACHED]
                has_page = bool(origin.page) and standing(origin.page) in ("read", "unchanged")
                # A list that is gone takes its rows along, but not the things that have pages of their own.
                is_gone = self._is_gone(origin.page) if origin.page else all(map(self._is_gone, origin.lists or [""]))
                lists = sorted(set(map(self._standings.series_of, listed)))
                entry = Entry(
                    "table", name, key, row, self._time(origin.time), lists, bool(listed) or has_page, is_gone
                )
                entry.unknown = origin.unknown
                yield entry, edits

    def _records(self) -> Iterator[Entry]:
        shown: Shelf[None] = self._site.spool.shelf()
        for thing in (thing for source in self._site.sources for thing in source.things):
            if any(self._standings.of(url) in REACHED for url in thing.pages or [thing.url]):
                shown.put(thing.id, None)
        query = select(*records.c["id", "type", "key", "data", "first_seen", "last_seen"]).order_by(records.c.id)
        query = query.where(records.c.crawl_id == self._crawl_id, records.c.type.not_in(NO_TABLES))
        for row in stream(self._connection, query):
            url = row.data.get("url") if isinstance(row.data.get("url"), str) else ""
            entry = Entry("record", row.type, str(row.id), row.data, self._time(row.first_seen))
            is_seen = row.last_seen >= self._began or (is_found(row.data) and row.key in shown)
            entry.lists = [self._standings.series_of(url)] if url else []
            # Only a page that was read again says that it lacks a record.
            entry.is_shown = is_seen or self._standings.of(url) not in ("read", "unlinked")
            entry.is_gone = bool(url) and self._is_gone(url) and not is_seen
            if is_found(row.data) and row.type == "item":
                entry.is_gone |= page_key(url) in self._removed
                entry.lists = []
            yield entry

    def _pages(self) -> Iterator[Entry]:
        query = select(*pages.c["id", "url", "title", "first_seen"], states.c.text).join_from(states, pages)
        query = query.where(pages.c.crawl_id == self._crawl_id).order_by(states.c.page_id, states.c.state_index)
        for _, parts in groupby(stream(self._connection, query), key=lambda part: part.id):
            page, *others = parts
            data = {"url": masked(page.url), "title": page.title, "text": "\n".join(it.text for it in (page, *others))}
            is_shown = self._standings.of(page.url) in ("read", "unchanged")
            time = self._time(page.first_seen)
            yield Entry("page", "", str(page.id), data, time, is_shown=is_shown, is_gone=self._is_gone(page.url))


def _edits(earlier: Data, now: Data) -> Data:
    """A column that only one of them has is no edit of the thing, and nor is the page on which a row stands."""
    shared = ((name, value) for name, value in earlier.items() if name in now and name != "url" and now[name] != value)
    return {name: value for name, value in shared if not is_same_data({name: value}, {name: now[name]})}


def _row_edits(before: Statuses, statuses: Statuses, earlier: Data, now: Data) -> Data:
    old = {name: value for name, value in _edits(earlier, now).items() if not is_retyped(value, now[name])}
    return old | statuses.unusual(now, earlier) | {name: earlier[name] for name in before.unusual(earlier, now)}


def _post_edits(earlier: Data, now: Data) -> Data:
    return {name: earlier[name] for name in OF_POSTS if name in earlier and earlier[name] != now.get(name)}


def _record_edits(earlier: Data, now: Data) -> Data:
    if not (is_found(earlier) and is_found(now)):
        return _edits(earlier, now)
    return _post_edits(earlier, now) if now["kind"] == "post" else _edits(earlier["fields"], now["fields"])


def _page_edits(earlier: Data, now: Data) -> Data:
    """Lines may move between states, each of which has only what the earlier ones lacked."""
    texts = ("\n".join(dict.fromkeys(it["text"].split("\n"))) for it in (earlier, now))
    old = {} if is_same_text(*texts) else {"text": earlier["text"]}
    return old | _edits({"title": earlier["title"]}, now)
