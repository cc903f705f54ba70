"""The site_memory table as one worker uses it. Every method works inside the caller's transaction."""

from collections import Counter
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, func, select

from ajaxspider.site.memory import ROW_COUNTS
from ajaxspider.site.tables import MAX_KEYS, Entry, Topic, Unsaved
from ajaxspider.store import bulk
from ajaxspider.store.schema import site_memory as memory
from ajaxspider.store.workers import clock

LASTING = 0  # the crawl_id of a row that outlives runs
KEY = ("site", "crawl_id", "topic", "key")
OVERLAP_SECONDS = 5  # a row is dated before its transaction commits, so a read looks this much further back

Stored = list[tuple[Topic, str, Entry]]


class MemoryTable:
    def __init__(self, crawl_id: int) -> None:
        self._crawl_id = crawl_id
        self._ours = memory.c.crawl_id.in_([LASTING, crawl_id])

    def write(self, connection: Connection, changes: Unsaved) -> None:
        """Add the counts to those of other workers, and replace the facts."""
        rows = [
            {
                "site": topic.site,
                "crawl_id": self._crawl_id if topic.per_run else LASTING,
                "topic": topic.name,
                "key": key,
                "count": change.count,
                "value": None if change.value is None else msgspec.json.encode(bulk.storable(change.value)).decode(),
            }
            for (topic, key), change in sorted(changes.items())  # in one order for all workers, or two would deadlock
        ]
        insert = bulk.insert_given(
            connection.dialect.name, memory, (*KEY, "count", "value"), changed_at=clock(connection)
        )
        new = insert.excluded
        merged = {
            "count": memory.c["count"] + new["count"],
            "value": func.coalesce(new.value, memory.c.value),
            "changed_at": new.changed_at,
        }
        bulk.run(connection, insert.on_conflict_do_update(index_elements=KEY, set_=merged), rows)

    def load(self, connection: Connection, site: str) -> Stored:
        """All that is known of a site, oldest first. What a topic has no room for is deleted."""
        this_site = self._ours & (memory.c.site == site)
        stored = self._read(connection, this_site)
        for topic, count in Counter(topic for topic, _, _ in stored).items():
            if count > MAX_KEYS:
                crawl_id = self._crawl_id if topic.per_run else LASTING
                rows = this_site & (memory.c.crawl_id == crawl_id) & (memory.c.topic == topic.name)
                newest = select(memory.c.key).where(rows).order_by(memory.c.changed_at.desc()).limit(MAX_KEYS)
                connection.execute(memory.delete().where(rows, memory.c.key.not_in(newest)))
        return stored

    def changed_since(self, connection: Connection, moment: float) -> Stored:
        return self._read(connection, self._ours & (memory.c.changed_at > moment - OVERLAP_SECONDS))

    def now(self, connection: Connection) -> float:
        return connection.execute(select(clock(connection))).scalar_one()

    def _read(self, connection: Connection, rows: ColumnElement[bool]) -> Stored:
        columns = (memory.c[name] for name in ("changed_at", *KEY, "count", "value"))
        found = bulk.gather(connection, bulk.gathered(connection.dialect.name, select(*columns).where(rows)))
        return [
            (Topic(site, topic, crawl_id != LASTING), key, Entry(count, _decoded(value)))
            for _, site, crawl_id, topic, key, count, value in sorted(found, key=lambda row: row[0])
        ]


def stated_rows(connection: Connection, crawl_id: int) -> tuple[int, int]:
    """The rows that a crawl's latest run has of the lists that state a total, and the sum of those totals."""
    query = select(memory.c.value).where(memory.c.crawl_id == crawl_id, memory.c.topic == ROW_COUNTS)
    counts = [_decoded(value) for value in connection.scalars(query) if value]
    return sum(seen for seen, _ in counts), sum(stated for _, stated in counts)


def _decoded(value: str | None) -> Any:
    return None if value is None else msgspec.json.decode(value)
