"""The operations that may have written to a site. Every worker of a crawl reads them, and sends them no more."""

from collections.abc import Sequence

from sqlalchemy import Connection, literal, select

from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW, Row
from ajaxspider.store.schema import writes


def add_writes(connection: Connection, crawl_id: int, found: Sequence[Row]) -> None:
    """Each operation is given once. Its first request is kept, and later ones only count."""
    names = ("operation", "request", "control", "page_url", "reason", "times")
    shared = {"crawl_id": literal(crawl_id), "first_seen": NOW, "last_seen": NOW}
    add = bulk.insert_given(connection.dialect.name, writes, names, **shared)
    counted = {"times": writes.c.times + add.excluded.times, "last_seen": NOW}
    # In one order for all workers, or two that found the same operations would deadlock.
    ordered = sorted(found, key=lambda row: row["operation"])
    bulk.run(connection, add.on_conflict_do_update(index_elements=["crawl_id", "operation"], set_=counted), ordered)


def written_operations(connection: Connection, crawl_id: int) -> set[str]:
    return set(connection.scalars(select(writes.c.operation).where(writes.c.crawl_id == crawl_id)))
