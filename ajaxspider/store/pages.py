"""Write pages with their states and state graphs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from sqlalchemy import Connection, Table, case, literal, select

from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW, Row
from ajaxspider.store.passages import PassageWriter
from ajaxspider.store.schema import edges, pages, refusals, states

PAGE = ("url", "digest", "host", "title", "stop_reason")
MEASURES = ("status", "detail", "engine", "state_count", "actions", "requests", "seconds")
CHARACTERS = ("served_characters", "script_characters", "action_characters")
STATE = ("url", "title", "text", "digest", "stop_reason", "events")
NO_RULE = {"rule": ""}
# A visit that ended otherwise met a mishap, which says nothing of what the page holds.
AS_PLANNED = frozenset({"exhausted", "served", "max_states", "max_depth"})


@dataclass(slots=True)
class Visit:
    """How one exploration of a page went."""

    url: str
    columns: Row  # title, stop_reason, MEASURES and CHARACTERS
    edges: list[Row] = field(default_factory=list)
    refusals: list[Row] = field(default_factory=list)
    # After a complete visit, the indexes of the states that have text. The page's other states are gone.
    indexes: frozenset[int] | None = None


@dataclass(slots=True)
class PageState:
    page_url: str
    index: int
    url: str
    title: str
    text: str
    events: Sequence[str] = ()
    stop_reason: str = "served"


class PageWriter:
    """Holds the statements, which take longer to build than to run."""

    def __init__(self, dialect: str, crawl_id: int) -> None:
        seen = {"first_seen": NOW, "last_seen": NOW}
        add = bulk.insert_given(dialect, pages, PAGE + MEASURES + CHARACTERS, crawl_id=literal(crawl_id), **seen)
        latest = ("title", "stop_reason", "last_seen", *MEASURES, *CHARACTERS)
        self.put_visits = add.on_conflict_do_update(
            index_elements=["crawl_id", "digest"], set_={name: add.excluded[name] for name in latest}
        )
        add = bulk.insert_given(dialect, pages, PAGE, crawl_id=literal(crawl_id), **seen)
        self.put_pages = add.on_conflict_do_update(
            index_elements=["crawl_id", "digest"], set_={"last_seen": NOW}, where=pages.c.status.is_(None)
        )
        self.find_pages = bulk.gathered(
            dialect,
            select(pages.c.digest, pages.c.id, pages.c.status).where(
                pages.c.crawl_id == crawl_id, bulk.among(dialect, pages.c.digest)
            ),
        )

        self.find_states = bulk.gathered(
            dialect,
            select(states.c.page_id, states.c.state_index, states.c.id, states.c.digest).where(
                bulk.among(dialect, states.c.page_id)
            ),
        )
        add = bulk.insert_given(dialect, states, ("page_id", "state_index", *STATE), **seen)
        first_seen = case((states.c.digest == add.excluded.digest, states.c.first_seen), else_=NOW)
        self.put_states = add.on_conflict_do_update(
            index_elements=["page_id", "state_index"],
            set_={name: add.excluded[name] for name in (*STATE, "last_seen")} | {"first_seen": first_seen},
        )
        self.find_texts = bulk.gathered(
            dialect,
            select(states.c.page_id, states.c.state_index, states.c.text).where(bulk.among(dialect, states.c.id)),
        )
        self.delete_states = states.delete().where(bulk.among(dialect, states.c.id))
        self.clear = {table: table.delete().where(bulk.among(dialect, table.c.page_id)) for table in (edges, refusals)}
        self.fill = {table: bulk.insert_given(dialect, table, table.c.keys()[1:]) for table in (edges, refusals)}
        self.passages = PassageWriter(dialect)

    def write(self, connection: Connection, visits: Sequence[Visit], found: Sequence[PageState]) -> dict[str, int]:
        """Store a batch. Counts its pages, and the states whose text is new or changed."""
        latest = {visit.url: visit for visit in visits}
        page_ids, unexplored = self.write_pages(connection, latest, found)
        visited = {page_ids[url]: visit for url, visit in latest.items()}
        self.replace(connection, edges, {page: visit.edges for page, visit in visited.items()})
        self.replace(
            connection, refusals, {page: [NO_RULE | row for row in visit.refusals] for page, visit in visited.items()}
        )

        rows = [state_row(page_ids[state.page_url], state) for state in found]
        current = {(row["page_id"], row["state_index"]): row for row in rows}
        stored = bulk.read(connection, self.find_states, [{"page_id": page} for page in page_ids.values()])
        gone = [
            {"id": state_id}
            for page, index, state_id, _ in stored
            if page in visited and (indexes := visited[page].indexes) is not None and index not in indexes
            if (page, index) not in current
        ]
        at_risk = [
            {"id": state_id}
            for page, index, state_id, _ in stored
            if (page, index) in current and current[page, index]["stop_reason"] not in AS_PLANNED
        ]
        for page, index, text in bulk.read(connection, self.find_texts, at_risk):
            current[page, index] = with_earlier_lines(current[page, index], text)
        digests = {(page, index): digest for page, index, _, digest in stored}
        changed = [place for place, row in current.items() if digests.get(place) != row["digest"]]
        bulk.run(connection, self.delete_states, gone)
        bulk.run(connection, self.put_states, list(current.values()))
        self.passages.write(connection, rows, revisited={page for page, *_ in stored})
        # A page that is never explored has no visit to be counted by.
        first_states = {page for page, index in current if index == 0}
        return {"pages": len(visited) + len(unexplored & first_states), "states": len(changed)}

    def add_refusals(self, connection: Connection, found: Sequence[tuple[str, Row]]) -> None:
        """Add to the latest visits of the pages with these URLs. A page's links are judged after it is stored."""
        wanted = [{"digest": bulk.digest(url)} for url in dict(found)]
        ids = {digest: page for digest, page, _ in bulk.read(connection, self.find_pages, wanted)}
        rows = [row | {"page_id": page} for url, row in found if (page := ids.get(bulk.digest(url)))]
        bulk.run(connection, self.fill[refusals], [NO_RULE | row for row in rows])

    def write_pages(
        self, connection: Connection, visits: dict[str, Visit], found: Sequence[PageState]
    ) -> tuple[dict[str, int], set[int]]:
        """The pages' ids by URL, and the ids of those that were never explored."""
        visited = [page_row(url) | visit.columns for url, visit in visits.items()]
        # A state may come in a later batch than its visit, or from a page that was never explored.
        others = {
            state.page_url: page_row(state.page_url) | {"title": state.title, "stop_reason": state.stop_reason}
            for state in reversed(found)
            if state.page_url not in visits
        }
        bulk.run(connection, self.put_visits, visited)
        bulk.run(connection, self.put_pages, list(others.values()))
        urls = {row["digest"]: row["url"] for row in (*visited, *others.values())}
        ids = bulk.read(connection, self.find_pages, [{"digest": digest} for digest in urls])
        return {urls[digest]: page for digest, page, _ in ids}, {page for _, page, status in ids if status is None}

    def replace(self, connection: Connection, table: Table, rows: dict[int, list[Row]]) -> None:
        bulk.run(connection, self.clear[table], [{"page_id": page} for page in rows])
        bulk.run(connection, self.fill[table], [row | {"page_id": page} for page in rows for row in rows[page]])


def with_earlier_lines(state: Row, earlier: str) -> Row:
    found = Counter(state["text"].split("\n"))
    lines = [state["text"]]
    for line in earlier.split("\n"):
        found[line] -= 1
        if found[line] < 0:
            lines.append(line)
    text = "\n".join(lines)
    return state | {"text": text, "digest": bulk.digest(text)}


def page_row(url: str) -> Row:
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        host = ""
    return {"url": url, "digest": bulk.digest(url), "host": host}


def state_row(page_id: int, state: PageState) -> Row:
    return {
        "page_id": page_id,
        "state_index": state.index,
        "url": state.url,
        "title": state.title,
        "text": state.text,
        "digest": bulk.digest(state.text),
        "stop_reason": state.stop_reason,
        "events": state.events,
    }
