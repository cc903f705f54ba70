"""Find the states and records that match a query, and rank them the same way on either database."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Engine, Select, select

from ajaxspider.politeness.secrets import masked
from ajaxspider.store import bulk
from ajaxspider.store.database import writing
from ajaxspider.store.reading import Selection
from ajaxspider.store.schema import pages, records, states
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
    type: str | None = None  # of a record, which has no title, state or events
    key: str | None = None
    search: dict[str, str] | None = None


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    matches: int
    more: bool  # older ones match too, and were not counted


def catch_up(engine: Engine) -> None:
    """Index what is queued, in short transactions that a running crawl can come between."""
    for each in (index.STATES, index.RECORDS):
        taken = index.BATCH
        while taken == index.BATCH:
            with writing(engine) as connection:
                taken = each.index_batch(connection)


def find(connection: Connection, terms: Sequence[Term], selection: Selection, limit: int) -> Results:
    most = max(MAX_RANKED, limit)
    hits: list[Hit] = []
    count, more = 0, False
    for matching, described in ((state_matches, state_hits), (record_matches, record_hits)):
        scored = list(islice(matching(connection, terms, selection), most + 1))
        hits += described(connection, heapq.nlargest(limit, scored[:most]), terms)
        count, more = count + min(len(scored), most), more or len(scored) > most
    return Results(heapq.nlargest(limit, hits, key=lambda hit: hit.score), count, more)


def candidate_rows(
    connection: Connection, source: index.Index, terms: Sequence[Term], chosen: Select[Any] | None, query: Select[Any]
) -> Iterator[Any]:
    """The rows that may match, newest first. ``chosen`` selects the ids that the filters leave."""
    tokens = {token for term in terms for token in term.tokens}
    queued = source.queued(connection)
    for window in source.windows(connection):
        ids = source.candidates(connection, tokens, window) | {number for number in queued if number in window}
        if ids and chosen is not None:
            ids &= index.ids_of(connection, chosen.where(index.within(source.id, window)))
        yield from rows_of(connection, query, sorted(ids, reverse=True))


def state_matches(connection: Connection, terms: Sequence[Term], selection: Selection) -> Iterator[tuple[float, int]]:
    """The score and id of each matching state, newest first."""
    chosen = select(states.c.id).join(pages).where(selection.of_texts(states.c.first_seen))
    texts = select(*states.c["id", "state_index", "title", "text"])
    for row in candidate_rows(connection, index.STATES, terms, None if selection == Selection() else chosen, texts):
        if score := score_of(terms, composed(row.title), composed(row.text), row.state_index):
            yield score, row.id


def record_matches(connection: Connection, terms: Sequence[Term], selection: Selection) -> Iterator[tuple[float, int]]:
    query = select(*records.c["id", "data"]).where(selection.of_records())
    for row in candidate_rows(connection, index.RECORDS, terms, None, query):
        if selection.has_record(row.data) and (
            score := score_of(terms, "", composed(index.text_of_record(row.data)), 0)
        ):
            yield score, row.id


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


def state_hits(connection: Connection, best: list[tuple[float, int]], terms: Sequence[Term]) -> Iterator[Hit]:
    query = select(states, pages.c.url.label("page_url"), pages.c.crawl_id, pages.c.search).join_from(states, pages)
    rows = {row.id: row for row in rows_of(connection, query, [state_id for _, state_id in best])}
    for score, state_id in best:
        row = rows[state_id]
        place = (masked(row.url), masked(row.page_url), row.title, row.state_index, row.events)
        yield Hit(*place, row.crawl_id, row.first_seen, score, snippet_of(row.text, terms), search=row.search)


def record_hits(connection: Connection, best: list[tuple[float, int]], terms: Sequence[Term]) -> Iterator[Hit]:
    rows = {row.id: row for row in rows_of(connection, select(records), [record_id for _, record_id in best])}
    for score, record_id in best:
        row = rows[record_id]
        url, snippet = masked(str(row.data.get("url") or "")), snippet_of(index.text_of_record(row.data), terms)
        yield Hit(url, url, "", 0, [], row.crawl_id, row.first_seen, score, snippet, row.type, row.key)


def rows_of(connection: Connection, query: Select[Any], ids: list[int]) -> Iterator[Any]:
    """The rows with these ids, fetched only as far as they are read. The query's first column is the id."""
    given = select(bulk.given(connection.dialect.name, states, "id"))
    query = query.where(query.selected_columns[0].in_(given))
    for start in range(0, len(ids), BATCH):
        batch = bulk.encode([{"id": number} for number in ids[start : start + BATCH]])
        yield from sorted(connection.execute(query, {"rows": batch}).all(), key=lambda row: -row[0])
