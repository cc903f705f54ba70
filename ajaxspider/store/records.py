"""Write records: items of any shape, each stored once under its type and key."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Text, case, cast, literal, select

from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW
from ajaxspider.store.schema import records


@dataclass
class Record:
    type: str
    key: str
    data: dict[str, Any]  # JSON values


class RecordWriter:
    def __init__(self, dialect: str, crawl_id: int) -> None:
        shared = {"crawl_id": literal(crawl_id), "first_seen": NOW, "changed_at": NOW, "last_seen": NOW}
        add = bulk.insert_given(dialect, records, ("type", "key", "digest", "data"), **shared)
        same = cast(records.c.data, Text) == cast(add.excluded.data, Text)
        changed_at = case((same, records.c.changed_at), else_=NOW)
        self.put = add.on_conflict_do_update(
            index_elements=["crawl_id", "digest"],
            set_={"data": add.excluded.data, "changed_at": changed_at, "last_seen": NOW},
        )
        written = select(records.c.id).where(records.c.crawl_id == crawl_id, bulk.among(dialect, records.c.digest))
        self.find_changed = bulk.gathered(dialect, written.where(records.c.changed_at == records.c.last_seen))

    def write(self, connection: Connection, found: Sequence[Record]) -> int:
        """Store a batch, and count the records that are new or changed."""
        latest = {bulk.digest(f"{record.type}\n{record.key}"): record for record in found}
        # In one order for all workers, or two that found the same records would deadlock.
        ordered = sorted(latest) if connection.dialect.name == "postgresql" else latest
        bulk.run(connection, self.put, [vars(latest[digest]) | {"digest": digest} for digest in ordered])
        return len(bulk.read(connection, self.find_changed, [{"digest": digest} for digest in latest]))
