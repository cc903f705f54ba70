"""Keeps each state's markup and data, so that records and Markdown can be made without another crawl.

A snapshot is one Zstandard frame with a line of JSON for each state. States of one page repeat each other, and pages
of one host repeat its dictionary, so only what differs takes room. The first line of a page that came from Scrapy's
HTTP cache begins with the time at which it was fetched.
"""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
from cachetools import LRUCache
from sqlalchemy import Connection, Row, bindparam, select

from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import State
from ajaxspider.page.sanitizing import sanitized
from ajaxspider.store import bulk
from ajaxspider.store.reading import Selection
from ajaxspider.store.schema import Time, crawls, pages, snapshot_dictionaries, snapshots

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_DICTIONARY = 2**17  # bytes
MAX_DICTIONARIES = 128  # in memory
# A state must reach back to the one before it, however large the page.
MANY_STATES = {zstd.CompressionParameter.window_log: 25, zstd.CompressionParameter.enable_long_distance_matching: 1}

_FETCHED = b'{"fetched_at":"'


class Dictionary(NamedTuple):
    id: int
    content: zstd.ZstdDict


class Snapshot(NamedTuple):
    dictionary_id: int
    first_state: int
    digest: str
    taken_at: datetime
    content: bytes


@dataclass(frozen=True)
class StoredPage:
    """One visit of a page, or one instalment of it, without scripts, tokens and hidden fields."""

    url: str
    visited: datetime  # when the site sent it, which is what its ages count from
    states: list[State]
    search: dict[str, str]
    crawl_id: int
    taken_at: datetime


def line_of(state: State, first_state: int = 0) -> bytes:
    fields = msgspec.to_builtins(sanitized(state), enc_hook=str, str_keys=True)
    return bulk.encode([fields | {"index": first_state + state.index}])[1:-1].encode() + b"\n"


def pack(
    states: Sequence[State],
    first_state: int,
    dictionary: Dictionary,
    taken_at: datetime,
    fetched: datetime | None = None,
) -> Snapshot:
    if len(states) > 1:
        options: dict[int, int] = dict(MANY_STATES.items())
        compressor = zstd.ZstdCompressor(options=options, zstd_dict=dictionary.content.as_undigested_dict)
    else:
        compressor = zstd.ZstdCompressor(zstd_dict=dictionary.content.as_digested_dict)
    digest, parts = blake2b(digest_size=16), []
    for number, state in enumerate(states, 1):
        line = line_of(state, first_state)
        if fetched and number == 1:
            line = _FETCHED + fetched.isoformat().encode() + b'",' + line[1:]
        digest.update(line)
        parts.append(
            compressor.compress(line, compressor.FLUSH_FRAME if number == len(states) else compressor.CONTINUE)
        )
    return Snapshot(dictionary.id, first_state, digest.hexdigest(), taken_at, b"".join(parts))


def dictionary_for(connection: Connection, host: str, sample: State) -> Dictionary:
    """The host's dictionary, which is made from ``sample`` if it has none."""
    table = snapshot_dictionaries
    row = {"host": host, "content": zstd.compress(line_of(sample)[:MAX_DICTIONARY])}
    connection.execute(bulk.insert(connection.dialect.name, table).values(row).on_conflict_do_nothing())
    return _dictionary(*connection.execute(select(table.c.id, table.c.content).where(table.c.host == host)).one())


def _dictionary(number: int, content: bytes) -> Dictionary:
    return Dictionary(number, zstd.ZstdDict(zstd.decompress(content), is_raw=True))


class SnapshotWriter:
    def __init__(self, dialect: str, crawl_id: int) -> None:
        add = bulk.insert(dialect, snapshots)
        self.put = add.on_conflict_do_update(
            index_elements=["page_id", "digest"], set_={"taken_at": add.excluded.taken_at}
        )
        self.find_pages = bulk.gathered(
            dialect, select(snapshots.c.page_id).distinct().where(bulk.among(dialect, snapshots.c.page_id))
        )
        run_began = select(crawls.c.started_at).where(crawls.c.id == crawl_id).scalar_subquery()
        self.clear = snapshots.delete().where(
            snapshots.c.page_id == bindparam("page"),
            snapshots.c.taken_at < bindparam("time", type_=Time()),
            (snapshots.c.taken_at < run_began) | (snapshots.c.first_state >= bindparam("first")),
        )

    def write(self, connection: Connection, found: Sequence[tuple[int, Snapshot]], whole: set[int]) -> None:
        """Store snapshots with their pages' ids. Where a page is among ``whole``, what they supersede goes."""
        if not found:
            return
        revisited = {page for (page,) in bulk.read(connection, self.find_pages, [{"page_id": it} for it in whole])}
        connection.execute(self.put, [{"page_id": page, **snapshot._asdict()} for page, snapshot in found])
        latest = {page: snapshot for page, snapshot in found if page in revisited}
        if superseded := [{"page": page, "time": it.taken_at, "first": it.first_state} for page, it in latest.items()]:
            connection.execute(self.clear, superseded)


class SnapshotReader:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._dictionaries: LRUCache[int, Dictionary] = LRUCache(MAX_DICTIONARIES)
        self._decoder = msgspec.json.Decoder(State)

    def states_of(self, page_id: int) -> Iterator[State]:
        """The states of all the page's snapshots, the latest snapshot first."""
        query = select(snapshots.c.id).where(snapshots.c.page_id == page_id).order_by(snapshots.c.taken_at.desc())
        for snapshot_id in self._connection.scalars(query).all():
            yield from self.states(snapshot_id)

    def latest_states(self, page: Row[Any]) -> list[State]:
        """Those of the page's latest visit, or none if one snapshot does not hold them all."""
        query = select(snapshots.c.id).where(snapshots.c.page_id == page.id)
        latest = self._connection.execute(query.order_by(snapshots.c.taken_at.desc()).limit(1)).first()
        states = list(self.states(latest.id)) if latest else []
        return states if len(states) == page.state_count else []

    def visited(self, page_id: int) -> datetime | None:
        """When the site sent what the page's latest snapshot has."""
        query = select(snapshots.c.id, snapshots.c.taken_at).where(snapshots.c.page_id == page_id)
        latest = self._connection.execute(query.order_by(snapshots.c.taken_at.desc()).limit(1)).first()
        return next((time for _, time in self.timed_states(latest.id)), None) or latest.taken_at if latest else None

    def states(self, snapshot_id: int) -> Iterable[State]:
        return (state for state, _ in self.timed_states(snapshot_id))

    def timed_states(self, snapshot_id: int) -> Iterator[tuple[State, datetime | None]]:
        """The first comes with the time at which it was fetched, if that was before its crawl."""
        query = select(snapshots.c.dictionary_id, snapshots.c.content).where(snapshots.c.id == snapshot_id)
        number, content = self._connection.execute(query).one()
        try:
            if number not in self._dictionaries:
                stored = select(snapshot_dictionaries.c.content).where(snapshot_dictionaries.c.id == number)
                self._dictionaries[number] = _dictionary(number, self._connection.execute(stored).scalar_one())
            with zstd.ZstdFile(io.BytesIO(content), zstd_dict=self._dictionaries[number].content) as lines:
                yield from ((self._decoder.decode(line), _fetched(line)) for line in lines)
        except (zstd.ZstdError, EOFError, ValueError, msgspec.DecodeError) as error:
            raise AjaxError(f"Snapshot {snapshot_id} in the store is damaged ({error}): crawl its page again") from None


def _fetched(line: bytes) -> datetime | None:
    return datetime.fromisoformat(line[:80].split(b'"')[3].decode()) if line.startswith(_FETCHED) else None


def stored_pages(connection: Connection, selection: Selection) -> Iterator[StoredPage]:
    """Oldest first. A page comes more than once if it was stored in instalments, or last seen only in part."""
    query = select(snapshots.c.id, snapshots.c.taken_at, *pages.c["url", "search", "crawl_id"]).join_from(
        snapshots, pages
    )
    reader = SnapshotReader(connection)
    for row in connection.execute(
        query.where(selection.of_pages()).order_by(snapshots.c.taken_at, snapshots.c.id)
    ).all():
        timed = list(reader.timed_states(row.id))
        visited = next((time for _, time in timed if time), row.taken_at)
        yield StoredPage(row.url, visited, [state for state, _ in timed], row.search or {}, row.crawl_id, row.taken_at)


def has_snapshots(connection: Connection) -> bool:
    return connection.scalar(select(snapshots.c.id).limit(1)) is not None
