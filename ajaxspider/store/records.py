"""Write records: items of any shape, each stored once under its type and key."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Text, case, cast, literal

from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW
from ajaxspider.store.schema import records


@dataclass(slots=True)
class Record:
    type: str
    key: str
    data: dict[str, Any]  # JSON values, with the keys in a stable order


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

    def write(self, connection: Connection, found: Sequence[Record]) -> int:
        """Store a batch, and count its distinct records."""
        latest = {bulk.digest(f"{record.type}\n{record.key}"): record for record in found}
        rows = [
            {"type": new.type, "key": new.key, "digest": digest, "data": new.data} for digest, new in latest.items()
        ]
        return bulk.run(connection, self.put, rows)
