"""Find the states that match a query, and rank them the same way on either database."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Engine, Select, select

from ajaxspider.store import bulk
from ajaxspider.store.database import writing
from ajaxspider.store.reading import Selection
from ajaxspider.store.schema import pages, states
from ajaxspider.store.search import index
from ajaxspider.store.search.query import Term, composed
from ajaxspider.store.search.snippet import Snippet, snippet_of

MAX_RANKED = 1000  # of more matches than this, the newest are ranked
BATCH = 256
# BM25's usual constants. Every match has every term, so the terms are not weighted by their rarity.
SATURATION, LENGTH_EFFECT, TYPICAL_LENGTH = 1.2, 0.75, 1000
TITLE_BONUS = 0.5


@dataclass(frozen=True)
class Hit:
    url: str
    page_url: str
    title: str
    state: int
    events: list[str]
    crawl_id: int
    first_seen: datetime
    score: float
    snippet: Snippet


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    matches: int
    more: bool  # older states match too, and were not counted


def catch_up(engine: Engine) -> None:
    """Index what is queued, in short transactions that a running crawl can come between."""
    taken = index.BATCH
    while taken == index.BATCH:
        with writing(engine) as connection:
            taken = index.index_batch(connection)


def find(connection: Connection, terms: Sequence[Term], selection: Selection, limit: int) -> Results:
    most = max(MAX_RANKED, limit)
    scored = list(islice(matches(connection, terms, selection), most + 1))
    hits = list(hits_of(connection, heapq.nlargest(limit, scored[:most]), terms))
    return Results(hits, min(len(scored), most), len(scored) > most)


def matches(connection: Connection, terms: Sequence[Term], selection: Selection) -> Iterator[tuple[float, int]]:
    """The score and id of each matching state, newest first."""
    tokens = {token for term in terms for token in term.tokens}
    chosen = select(states.c.id).join(pages).where(selection.of_pages(), selection.in_period(states.c.first_seen))
    texts = select(*states.c["id", "state_index", "title", "text"])
    queued = index.queued(connection)
    for window in index.windows(connection):
        ids = index.candidates(connection, tokens, window) | {state_id for state_id in queued if state_id in window}
        if ids and selection != Selection():
            ids &= index.ids_of(connection, chosen.where(index.within(states.c.id, window)))
        for state_id, position, title, body in rows_of(connection, texts, sorted(ids, reverse=True)):
            if score := score_of(terms, composed(title), composed(body), position):
                yield score, state_id


def score_of(terms: Sequence[Term], title: str, body: str, index: int) -> float:
    """Zero for no match. A page's states share its title, so the title alone matches only the first of them."""
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * len(body) / TYPICAL_LENGTH)
    in_body = in_title = 0.0
    for term in terms:
        count, titled = len(term.pattern.findall(body)), bool(term.pattern.search(title))
        if not count and not titled:
            return 0
        in_body += count / (count + damping)
        in_title += TITLE_BONUS * titled
    return in_body + in_title if in_body or index == 0 else 0


def hits_of(connection: Connection, best: list[tuple[float, int]], terms: Sequence[Term]) -> Iterator[Hit]:
    query = select(states, pages.c.url.label("page_url"), pages.c.crawl_id).join_from(states, pages)
    rows = {row.id: row for row in rows_of(connection, query, [state_id for _, state_id in best])}
    for score, state_id in best:
        row = rows[state_id]
        place = (row.url, row.page_url, row.title, row.state_index, row.events, row.crawl_id, row.first_seen)
        yield Hit(*place, score, snippet_of(row.text, terms))


def rows_of(connection: Connection, query: Select[Any], ids: list[int]) -> Iterator[Any]:
    """The rows of these states, fetched only as far as they are read. The query's first column is the id."""
    given = select(bulk.given(connection.dialect.name, states, "id"))
    query = query.where(states.c.id.in_(given))
    for start in range(0, len(ids), BATCH):
        batch = bulk.encode([{"id": state_id} for state_id in ids[start : start + BATCH]])
        yield from sorted(connection.execute(query, {"rows": batch}).all(), key=lambda row: -row[0])
