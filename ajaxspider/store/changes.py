"""The history of a crawl's rows, records and pages: what each run added, edited and removed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Engine, Row, func, select

from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.store import bulk
from ajaxspider.store.database import writing
from ajaxspider.store.reading import Selection, stream
from ajaxspider.store.schema import changes, crawls

Kind = Literal["table", "record", "page"]
Data = dict[str, Any]

TOLD = ("added", "edited", "removed")
UNSEEN = "unseen"  # no stored page shows it any more, but the site has not said that it is gone
SAME = "same"  # it only moved to another list, or has another column
RUN = "run"  # the kind of the row that says that a run's history is whole
BATCH = 500


@dataclass(slots=True)
class Entry:
    """A thing as the store has it now."""

    kind: Kind
    name: str  # of its table, or its type
    key: str
    data: Data
    time: datetime
    lists: list[str] = field(default_factory=list)  # the series of the pages that list it
    is_shown: bool = True  # by a page that the run reached
    is_gone: bool = False  # its own page is
    unknown: frozenset[str] = frozenset()  # fields that no stored page can tell now


class _Earlier(NamedTuple):
    kind: Kind
    name: str
    key: str
    change: str
    data: Data
    lists: list[str]


class History:
    """Compares a crawl's things with what they were before one of its runs."""

    def __init__(self, connection: Connection, crawl_id: int, run: int, spool: Spool) -> None:
        self._crawl_id = crawl_id
        self._run = run
        self._earlier: Shelf[_Earlier] = spool.shelf()
        self._compared: Shelf[None] = spool.shelf()
        self._new: Shelf[Data] = spool.shelf()
        self.counts: Counter[tuple[Kind, str, str]] = Counter()  # by kind, name and change
        query = select(changes.c.digest, *changes.c[_Earlier._fields]).order_by(changes.c.run)
        query = query.where(changes.c.crawl_id == crawl_id, changes.c.run < run, changes.c.kind != RUN)
        for digest, *fields in stream(connection, query):
            self._earlier.put(digest, _Earlier(*fields))

    def earlier_rows(self) -> Iterator[tuple[str, Data]]:
        """Those that the tables had, each with its table's name."""
        latest = (versions[-1] for versions in self._earlier.groups())
        return ((it.name, it.data) for it in latest if it.kind == "table" and it.change not in ("removed", UNSEEN))

    def compare(
        self, entry: Entry, edits: Callable[[Data, Data], Data], are_whole: Callable[[list[str]], bool]
    ) -> str | None:
        """Returns its change. ``edits`` gives the earlier values of the fields that differ."""
        digest = _digest(entry.kind, entry.key)
        if digest in self._compared:
            return None
        self._compared.put(digest, None)
        earlier = self._earlier.get(digest)
        if earlier is None or earlier.change == "removed":
            is_there = not entry.is_gone and (entry.is_shown or earlier is None)
            return self._note(entry, "added") if is_there else None
        if entry.is_gone or (not entry.is_shown and are_whole(earlier.lists)):
            return self._note(self._as_it_was(earlier, entry.time), "removed")
        entry.data |= {name: earlier.data[name] for name in entry.unknown if name in earlier.data}
        entry.lists = entry.lists or earlier.lists
        if old := edits(earlier.data, entry.data):
            return self._note(entry, "edited", old)
        is_as_before = (entry.name, entry.lists, entry.data.keys()) == (
            earlier.name,
            earlier.lists,
            earlier.data.keys(),
        )
        return None if is_as_before and earlier.change != UNSEEN else self._note(entry, SAME)

    def compare_missing(self, are_whole: Callable[[list[str]], bool], time: datetime) -> None:
        """The rows that were there, and were not among those compared."""
        for *_, earlier in self._earlier.groups():
            is_missing = earlier.kind == "table" and _digest(earlier.kind, earlier.key) not in self._compared
            change = "removed" if are_whole(earlier.lists) else UNSEEN
            if is_missing and earlier.change not in ("removed", change):
                self._note(self._as_it_was(earlier, time), change)

    def write(self, engine: Engine, time: datetime) -> None:
        """In the place of what an interrupted end of this run wrote, or another worker's."""
        ours = (changes.c.crawl_id == self._crawl_id) & (changes.c.run == self._run)
        put = bulk.insert(engine.name, changes)
        values = {name: put.excluded[name] for name in ("name", "change", "data", "old", "lists", "changed_at")}
        put = put.on_conflict_do_update(index_elements=["crawl_id", "digest", "run"], set_=values)
        with writing(engine) as connection:
            connection.execute(changes.delete().where(ours))
        rows = self._new.by_key()  # in one order for all workers, or two would deadlock
        while batch := list(islice(rows, BATCH)):
            with writing(engine) as connection:
                connection.execute(put, batch)
        end: Data = {"kind": RUN, "name": "", "key": "", "digest": RUN, "change": SAME, "data": {}}
        end |= {"old": None, "lists": []}
        with writing(engine) as connection:
            connection.execute(put, [end | {"crawl_id": self._crawl_id, "run": self._run, "changed_at": time}])

    def _as_it_was(self, earlier: _Earlier, time: datetime) -> Entry:
        return Entry(earlier.kind, earlier.name, earlier.key, earlier.data, time, earlier.lists)

    def _note(self, entry: Entry, change: str, old: Data | None = None) -> str:
        digest = _digest(entry.kind, entry.key)
        row = {"kind": entry.kind, "name": entry.name, "key": entry.key, "data": entry.data, "lists": entry.lists}
        own = {"crawl_id": self._crawl_id, "run": self._run, "digest": digest, "changed_at": entry.time}
        self._new.put(digest, {name: _storable(it) for name, it in row.items()} | own | {"change": change, "old": old})
        self.counts[entry.kind, entry.name, change] += change in TOLD
        return change


def _digest(kind: str, key: str) -> str:
    return bulk.digest(f"{kind}\n{key}")


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {bulk.storable(name): _storable(inner) for name, inner in value.items()}
    return list(map(_storable, value)) if isinstance(value, list) else bulk.storable(value)


def last_compared_run(connection: Connection, crawl_id: int) -> int:
    """Zero if the crawl has no history."""
    query = select(func.max(changes.c.run)).where(changes.c.crawl_id == crawl_id, changes.c.digest == RUN)
    return connection.scalar(query) or 0


def told_changes(connection: Connection, selection: Selection, kind: Kind, name: str | None) -> Iterator[Row[Any]]:
    """Those of the period, or else of each crawl's latest run. The oldest run first."""
    query = select(changes).join_from(changes, crawls).where(changes.c.kind == kind, changes.c.change.in_(TOLD))
    query = query.where(selection.in_crawls(changes.c.crawl_id), selection.in_period(changes.c.changed_at))
    if not (selection.since or selection.until):
        query = query.where(changes.c.run == crawls.c.run)
    if name is not None:
        query = query.where(changes.c.name == name)
    rows = stream(connection, query.order_by(changes.c.run, changes.c.name, changes.c.change, changes.c.key))
    return (row for row in rows if selection.has_record(row.data))


def absent(connection: Connection, selection: Selection, kind: Kind) -> Iterable[Row[Any]]:
    """The things that are removed or unseen by the latest that is known of them."""
    later = changes.alias()
    is_later = (later.c.crawl_id == changes.c.crawl_id) & (later.c.digest == changes.c.digest)
    query = select(changes).where(changes.c.kind == kind, changes.c.change.in_(("removed", UNSEEN)))
    query = query.where(~select(later.c.id).where(is_later, later.c.run > changes.c.run).exists())
    return stream(connection, query.where(selection.in_crawls(changes.c.crawl_id)).order_by(changes.c.id))


def compared_names(connection: Connection, selection: Selection, kind: Kind) -> list[str]:
    query = select(changes.c.name).distinct().where(changes.c.kind == kind, selection.in_crawls(changes.c.crawl_id))
    return sorted(connection.scalars(query))
