"""Puts records that were made from the snapshots in the place of those made before, in short transactions."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Engine, bindparam, func, select

from ajaxspider.politeness.secrets import masked
from ajaxspider.records.record import KINDS, is_found, likenesses
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.store import bulk
from ajaxspider.store.database import writing
from ajaxspider.store.reading import stream
from ajaxspider.store.records import Record, RecordWriter, digest_of
from ajaxspider.store.schema import pages, records, snapshots, states
from ajaxspider.store.volatile import has_drifting_date, is_same_data

T = TypeVar("T")

BATCH = 500


class _Stored(NamedTuple):
    id: int
    digest: str
    url: str
    last_seen: datetime
    dates: dict[str, Any]  # a found record's, as it was first read


class Replacement:
    """``add`` the new records, then call ``compare``, have them written, and call ``finish``.

    A failure on the way loses nothing: earlier records go only at the end, and only if the snapshots had them.
    """

    def __init__(self, engine: Engine, crawl_id: int, spool: Spool, finds_records: bool) -> None:
        self._engine = engine
        self._crawl_id = crawl_id
        self._writer = RecordWriter(engine.name, crawl_id)
        self._spool = spool
        self._finds_records = finds_records
        self._types: set[str] = set()  # a selector that matches nothing deletes nothing
        self._made: Shelf[Record] = spool.shelf()
        self._stored: Shelf[bool] = spool.shelf()  # whether it is as it was made
        self._left: Shelf[_Stored] = spool.shelf()
        self._renamed: Shelf[None] = spool.shelf()

    def add(self, record: Record) -> bool:
        """Returns whether no record had its key."""
        is_first = digest_of(record) not in self._made
        self._made.put(digest_of(record), record)
        self._types |= set() if is_found(record.data) else {record.type}
        return is_first

    def compare(self) -> None:
        """A found record whose id was made otherwise, as by an earlier release, keeps its row and so its history."""
        alike: Shelf[_Stored] = self._spool.shelf()
        types = [*self._types, *(KINDS if self._finds_records else ())]
        query = select(*records.c["id", "digest", "type", "data", "last_seen"])
        query = query.where(records.c.crawl_id == self._crawl_id, records.c.type.in_(types)).order_by(records.c.id)
        with self._engine.connect() as connection:
            for row in stream(connection, query):
                if made := self._made.get(row.digest):
                    self._stored.put(row.digest, _is_same(row.data, made.data))
                elif is_found(row.data) or row.type in self._types:
                    dates = {name: row.data.get(name) for name in ("date", "date_text")}
                    stored = _Stored(row.id, row.digest, str(row.data.get("url")), row.last_seen, dates)
                    self._left.put("", stored)
                    for key in likenesses(row.data):
                        alike.put(key, stored)
        if alike.size:
            # With the data too, which says the same in other words and so is no change.
            rename = self._writer.rename.values(data=bindparam("new_data", type_=records.c.data.type))
            self._in_batches(self._renames(alike), lambda connection, batch: connection.execute(rename, batch))

    def is_stored(self, record: Record) -> bool:
        """Whether the store has it just so."""
        return bool(self._stored.get(digest_of(record)))

    def write(self) -> int:
        """Returns how many records are new or changed."""
        return sum(self._in_batches((latest for *_, latest in self._made.groups()), self._writer.write))

    def finish(self) -> None:
        """Records that are older than their page's snapshots stay, since nothing else holds their text."""
        if not self._left.size:
            return
        taken: Shelf[datetime] = self._spool.shelf()
        with self._engine.connect() as connection:
            for url, source in ((states.c.url, pages.join(states)), (pages.c.url, pages)):
                query = select(url, func.min(snapshots.c.taken_at)).select_from(source.join(snapshots)).group_by(url)
                for address, time in stream(connection, query.where(pages.c.crawl_id == self._crawl_id)):
                    taken.put(address, time)
        left = (it for it in self._left if it.digest not in self._renamed)
        stale = ({"id": it.id} for it in left if (time := taken.get(it.url)) and time <= it.last_seen)
        delete = records.delete().where(bulk.among(self._engine.name, records.c.id))
        self._in_batches(stale, lambda connection, batch: bulk.run(connection, delete, batch))

    def _renames(self, alike: Shelf[_Stored]) -> Iterator[dict[str, Any]]:
        for record in self._made:
            if (digest := digest_of(record)) not in self._stored:
                candidates = (it for key in likenesses(record.data) for it in alike.all(key, limit=50))
                if earlier := next((it for it in candidates if it.digest not in self._renamed), None):
                    self._renamed.put(earlier.digest, None)
                    self._stored.put(digest, False)
                    data = record.data | (earlier.dates if has_drifting_date(record.data) else {})
                    key = masked(record.key)
                    yield {"old_digest": earlier.digest, "new_digest": digest, "new_key": key, "new_data": data}

    def _in_batches(self, entries: Iterable[T], work: Callable[[Connection, list[T]], Any]) -> list[Any]:
        results, remaining = [], iter(entries)
        while batch := list(islice(remaining, BATCH)):
            with writing(self._engine) as connection:
                results.append(work(connection, batch))
        return results


def _is_same(stored: dict[str, Any], made: dict[str, Any]) -> bool:
    return stored == made or (stored.get("fields") == made.get("fields") and is_same_data(stored, made))
