"""The one answer to "did I get everything?", for the summary, scrapy status, the report and Python."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, func, select

from ajaxspider.page.exploration import COMPLETE
from ajaxspider.site.tables import Entry, Topic
from ajaxspider.store.schema import clean_urls, crawls, pages
from ajaxspider.store.schema import site_memory as memory
from ajaxspider.store.site_memory import MemoryTable, stated_rows
from ajaxspider.store.workers import live_workers
from ajaxspider.terminal import counted, rows_in_words

# What a run may leave, each with the noun that counts it, if any, and its words.
MISSING = {
    "waiting": ("URL", "still to visit"),
    "cut short": ("page", "not read to the end"),
    "stopped": ("", "it was stopped"),
    "running": ("", "it is still running"),
}
UNSEEN = {
    "parked": ("URL", "not visited"),
    "unchecked": ("page", "not checked"),
    "held": ("", "requests held back"),
    "forms": ("", "search forms not filled in"),
    "refused": ("", "pages refused by the site"),
    "totals": ("", "the site's totals not checked"),
    "unnoted": ("", "no page is known to be missing, but the run did not note what it skipped"),
}
ON_READ_PAGES = {
    "unrendered": ("page", "not rendered"),
    "unfired": ("control", "not fired"),
    "files": ("file", "not read"),
}
UNEXPLAINED = "no page was cut short, so the site may count rows that it does not show"
NOTES = Topic("", "left out", per_run=True)
NOTED = "noted"  # a key that every run has which keeps such notes
TABLE_ROWS = "table rows"  # the key of the rows in the tables that state a total, and the sum of those totals


@dataclass(frozen=True)
class Completeness:
    """Prints as the answer in words."""

    left: Mapping[str, int]  # by the keys of MISSING, UNSEEN and ON_READ_PAGES
    rows_seen: int = 0  # of the lists that state a total
    rows_stated: int = 0

    @property
    def missing(self) -> str | None:
        """The first kind of work that is known to be undone."""
        return next((kind for kind in MISSING if self.left.get(kind)), None)

    @property
    def is_complete(self) -> bool:
        """The site's own count shows that no row was lost to a shortcut, on as many pages as it has rows."""
        if self.missing or self._told(UNSEEN) or self.rows_seen < self.rows_stated:
            return False
        return not self._told(ON_READ_PAGES) or self.rows_stated >= max(1, self.left.get("unrendered", 0))

    def __str__(self) -> str:
        rows, left = rows_in_words(self.rows_seen, self.rows_stated), self._told(UNSEEN | ON_READ_PAGES)
        if kind := self.missing:
            return f"No: {rows}{self._told({kind: MISSING[kind]})}"
        if not self.is_complete:
            return f"Not certain: {rows}{left or UNEXPLAINED}"
        if left:
            return f"Yes: {rows}for other text, {left}"
        return f"Yes: {rows}no page was cut short" if rows else "Yes, as far as its pages tell"

    def _told(self, kinds: Mapping[str, tuple[str, str]]) -> str:
        return ", ".join(
            f"{counted(count, noun)} {words}" if noun else words
            for kind, (noun, words) in kinds.items()
            if (count := self.left.get(kind, 0)) > 0
        )


def completeness_of(connection: Connection, crawl_id: int) -> Completeness:
    """Of the crawl's latest run, with all the processes that have worked on it."""
    crawl = connection.execute(select(crawls).where(crawls.c.id == crawl_id)).one()
    by_fate = select(clean_urls.c.fate, func.count()).where(clean_urls.c.crawl_id == crawl_id)
    fates = Counter({row[0]: row[1] for row in connection.execute(by_fate.group_by(clean_urls.c.fate))})
    visits = (pages.c.crawl_id == crawl_id) & (pages.c.last_seen >= crawl.started_at)
    cut_short = connection.execute(select(func.count()).where(visits, pages.c.stop_reason.not_in(COMPLETE)))
    notes = notes_of(connection, crawl_id)
    left = Counter({kind: entry.count for kind, entry in notes.items()})
    left.update(waiting=fates["waiting"], parked=fates["parked"], unnoted=NOTED not in notes)
    left["cut short"] += max(cut_short.scalar_one(), fates["incomplete"]) + fates["failed"]
    left["running" if live_workers(connection, crawl_id) else "stopped"] += not crawl.finished_at
    counts = [stated_rows(connection, crawl_id)]
    if TABLE_ROWS in notes:
        counts.append(tuple(notes[TABLE_ROWS].value))
        del left["totals"]
    # The pages' data and the tables may count the same rows, so they are not added up.
    return Completeness(left, *max(counts, key=lambda it: (it[1] - it[0], it[1])))


def notes_of(connection: Connection, crawl_id: int) -> dict[str, Entry]:
    query = select(*memory.c["key", "count", "value"]).where(
        memory.c.site == NOTES.site, memory.c.crawl_id == crawl_id, memory.c.topic == NOTES.name
    )
    return {key: Entry(count, value and msgspec.json.decode(value)) for key, count, value in connection.execute(query)}


def add_notes(connection: Connection, crawl_id: int, notes: Mapping[str, Entry]) -> None:
    """Counts are added to those of the run's other processes."""
    MemoryTable(crawl_id).write(connection, {(NOTES, key): entry for key, entry in notes.items()})
