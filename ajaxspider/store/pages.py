"""Write pages with their state graphs and states."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from cachetools import LRUCache
from sqlalchemy import Connection, bindparam, case, exists, func, literal, select

from ajaxspider.politeness.secrets import masked
from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW, Row
from ajaxspider.store.schema import edges, pages, refusals
from ajaxspider.store.states import Shown, StateWriter

PAGE = ("url", "digest", "host", "variant", "search", "title", "stop_reason")
MEASURES = ("status", "detail", "engine", "state_count", "actions", "requests", "seconds")
CHARACTERS = ("served_characters", "script_characters", "action_characters")
LATEST = ("doubts", "way_back", "validators")
CARRIED_OVER = ("partial", "rendered", "whole_characters", "newest_first")  # these also depend on earlier visits
DEFAULTS = {"partial": False, "rendered": False, "whole_characters": 0}
BROWSERS = ("chromium", "light")
MAX_RECENT = 2000


class PageKey(NamedTuple):
    """One exploration of a URL."""

    url: str
    variant: str = ""  # tells apart the steps, POST bodies and searches at that URL

    @property
    def digest(self) -> str:
        return bulk.digest(f"{self.url}\n{self.variant}" if self.variant else self.url)


@dataclass(slots=True)
class Visit:
    """How one exploration of a page went, or one instalment of it."""

    key: PageKey
    columns: Row  # title, stop_reason, MEASURES and CHARACTERS, and any of the others
    edges: list[Row] = field(default_factory=list)
    refusals: list[Row] = field(default_factory=list)
    texts: dict[int, str] = field(default_factory=dict)  # by state index
    is_whole: bool = False  # the page has no other states than these
    first_state: int = 0  # the states before it came in earlier instalments


@dataclass(slots=True)
class PageState:
    page_url: str
    index: int
    url: str
    title: str
    text: str
    events: Sequence[str] = ()
    stop_reason: str = "served"
    variant: str = ""
    search: dict[str, str] | None = None
    is_instalment: bool = False  # its page is still being explored
    hidden_text: str = ""

    @property
    def key(self) -> PageKey:
        return PageKey(self.page_url, self.variant)


class PageRow(NamedTuple):
    id: int
    is_explored: bool
    is_partial: bool


class PageWriter:
    """Holds the statements, which take longer to build than to run."""

    def __init__(self, dialect: str, crawl_id: int) -> None:
        shared = {"crawl_id": literal(crawl_id), "first_seen": NOW, "last_seen": NOW}
        ours = pages.c.crawl_id == crawl_id
        add = bulk.insert_given(dialect, pages, PAGE + MEASURES + CHARACTERS + LATEST + CARRIED_OVER, **shared)
        latest = ("url", "variant", "search", "title", "stop_reason", "last_seen", *MEASURES, *CHARACTERS, *LATEST)
        self.put_visits = add.on_conflict_do_update(
            index_elements=["crawl_id", "digest"],
            set_={name: add.excluded[name] for name in latest} | carried_over(add.excluded),
        )
        add = bulk.insert_given(dialect, pages, PAGE, **shared)
        self.put_pages = add.on_conflict_do_update(
            index_elements=["crawl_id", "digest"],
            set_={"last_seen": NOW, "variant": add.excluded.variant},
            where=pages.c.status.is_(None),
        )
        found = select(*pages.c["digest", "id", "status", "partial"])
        self.find_pages = bulk.gathered(dialect, found.where(ours, bulk.among(dialect, pages.c.digest)))
        self.touch = pages.update().where(ours, bulk.among(dialect, pages.c.digest)).values(last_seen=NOW)
        other = pages.alias()
        is_taken = exists().where(other.c.crawl_id == crawl_id, other.c.digest == bindparam("own"))
        unlabelled = pages.update().where(ours, pages.c.digest == bindparam("plain"), pages.c.variant.is_(None))
        self.adopt = unlabelled.where(~is_taken).values(digest=bindparam("own"))

        self.clear = {table: table.delete().where(bulk.among(dialect, table.c.page_id)) for table in (edges, refusals)}
        self.fill = {table: bulk.insert_given(dialect, table, table.c.keys()[1:]) for table in (edges, refusals)}
        self.states = StateWriter(dialect)
        self._recent_variants: LRUCache[str, str] = LRUCache(MAX_RECENT)  # by URL

    def write(self, connection: Connection, visits: Sequence[Visit], found: Sequence[PageState]) -> dict[str, int]:
        """Store a batch. Counts its pages, and the states whose text is new or changed."""
        latest = {visit.key: visit for visit in visits}
        stored = self.write_pages(connection, latest, found)
        self.write_graphs(connection, [(stored[visit.key].id, visit) for visit in visits])
        rows = [state_row(stored[state.key].id, state) for state in found]
        shown = {stored[key].id: Shown(visit.texts, visit.is_whole) for key, visit in latest.items()}
        changed = self.states.write(connection, rows, shown, {page.id for page in stored.values() if page.is_partial})
        # A page that is never explored has no visit to be counted by.
        unexplored = {state.key for state in found if state.index == 0 and not stored[state.key].is_explored}
        return {"pages": len(latest) + len(unexplored), "states": changed}

    def find(self, connection: Connection, keys: Sequence[PageKey]) -> dict[PageKey, PageRow]:
        wanted = {key.digest: key for key in keys}
        rows = bulk.read(connection, self.find_pages, [{"digest": digest} for digest in wanted])
        return {
            wanted[digest]: PageRow(page, status is not None, bool(partial)) for digest, page, status, partial in rows
        }

    def mark_unchanged(self, connection: Connection, keys: Sequence[PageKey]) -> None:
        bulk.run(connection, self.touch, [{"digest": key.digest} for key in keys])

    def add_refusals(self, connection: Connection, found: Sequence[tuple[str, Row]]) -> None:
        """Add to the latest visits of the pages with these URLs. A page's links are judged after it is stored."""
        keys = {url: PageKey(url, self._recent_variants.get(url, "")) for url, _ in found}
        stored = self.find(connection, list(keys.values()))
        rows = [refusal_row(stored[keys[url]].id, row) for url, row in found if keys[url] in stored]
        bulk.run(connection, self.fill[refusals], rows)

    def write_pages(
        self, connection: Connection, visits: dict[PageKey, Visit], found: Sequence[PageState]
    ) -> dict[PageKey, PageRow]:
        # A state may come in a later batch than its visit, or from a page that was never explored.
        others = {
            state.key: {"title": state.title, "stop_reason": state.stop_reason, "search": state.search}
            for state in reversed(found)
            if state.key not in visits
        }
        keys = [*visits, *others]
        self._recent_variants.update(keys)
        # Before format 3 a URL had one row however it was explored. Its history goes to the first to come back.
        if varied := [{"plain": PageKey(key.url).digest, "own": key.digest} for key in keys if key.variant]:
            connection.execute(self.adopt, varied)
        bulk.run(connection, self.put_visits, [page_row(key) | DEFAULTS | visits[key].columns for key in visits])
        bulk.run(connection, self.put_pages, [page_row(key) | columns for key, columns in others.items()])
        return self.find(connection, keys)

    def write_graphs(self, connection: Connection, visits: list[tuple[int, Visit]]) -> None:
        """A visit's edges and refusals replace the earlier ones, and those of a later instalment are added."""
        starts = {page: position for position, (page, visit) in enumerate(visits) if not visit.first_state}
        kept = [(page, visit) for position, (page, visit) in enumerate(visits) if position >= starts.get(page, 0)]
        for table in (edges, refusals):
            bulk.run(connection, self.clear[table], [{"page_id": page} for page in starts])
        bulk.run(connection, self.fill[edges], [row | {"page_id": page} for page, it in kept for row in it.edges])
        bulk.run(connection, self.fill[refusals], [refusal_row(page, row) for page, it in kept for row in it.refusals])


def carried_over(new: Any) -> dict[str, Any]:
    """What a page's row says after another visit, whose values are ``new``."""
    no_browser = new.engine.not_in([literal(name) for name in BROWSERS])
    partial = new.partial | (pages.c.rendered & no_browser)
    is_whole = ~partial & (new.whole_characters > 0)
    return {
        "partial": partial,
        "rendered": new.rendered | (pages.c.rendered & ~is_whole),
        "whole_characters": case((is_whole, new.whole_characters), else_=pages.c.whole_characters),
        "newest_first": case((partial, func.coalesce(new.newest_first, pages.c.newest_first))),
    }


def page_row(key: PageKey) -> Row:
    try:
        host = urlsplit(key.url).hostname or ""
    except ValueError:
        host = ""
    return {"url": masked(key.url), "digest": key.digest, "host": host, "variant": key.variant}


def state_row(page_id: int, state: PageState) -> Row:
    return {
        "page_id": page_id,
        "state_index": state.index,
        "url": masked(state.url),
        "title": state.title,
        "text": state.text,
        "hidden_text": state.hidden_text,
        "digest": bulk.digest(state.text),
        "stop_reason": state.stop_reason,
        "events": state.events,
        "is_instalment": state.is_instalment,
    }


def refusal_row(page_id: int, refusal: Row) -> Row:
    return {"page_id": page_id, "rule": "", **refusal, "request": masked(refusal["request"])}
