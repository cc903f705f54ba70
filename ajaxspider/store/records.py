"""Write records: items of any shape, each stored once under its type and key."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Connection, Text, bindparam, literal, select

from ajaxspider.politeness.secrets import masked
from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW
from ajaxspider.store.schema import crawls, records
from ajaxspider.store.volatile import has_drifting_date, is_same_data


@dataclass
class Record:
    type: str
    key: str
    data: dict[str, Any]  # JSON values
    # Set if the key depends on a relative date or a count: a digest of the data without them.
    content_digest: str | None = None


class RecordWriter:
    """Holds the statements, which take longer to build than to run."""

    def __init__(self, dialect: str, crawl_id: int) -> None:
        ours = records.c.crawl_id == crawl_id
        shared = {"crawl_id": literal(crawl_id), "first_seen": NOW, "changed_at": NOW, "last_seen": NOW}
        add = bulk.insert_given(dialect, records, ("type", "key", "digest", "data", "content_digest"), **shared)
        latest = {name: add.excluded[name] for name in ("data", "content_digest", "last_seen")}
        self.put = add.on_conflict_do_update(index_elements=["crawl_id", "digest"], set_=latest)
        chosen = ours & bulk.among(dialect, records.c.digest)
        columns: list[Any] = [records.c.digest, records.c.data.cast(Text)]
        self.find = bulk.gathered(dialect, select(*columns).where(chosen))
        self.mark_changed = records.update().where(chosen).values(changed_at=NOW)

        run_began = select(crawls.c.started_at).where(crawls.c.id == crawl_id).scalar_subquery()
        alike = ours & records.c.content_digest.is_not(None) & bulk.among(dialect, records.c.content_digest)
        unseen = select(records.c.content_digest, records.c.digest).where(alike, records.c.last_seen < run_began)
        self.find_unseen = bulk.gathered(dialect, unseen)
        renamed: dict[str, Any] = {"key": bindparam("new_key"), "digest": bindparam("new_digest")}
        self.rename = records.update().where(ours, records.c.digest == bindparam("old_digest")).values(renamed)

    def write(self, connection: Connection, found: Sequence[Record]) -> int:
        """Store a batch, and count the records that are new or changed."""
        latest = {digest_of(record): record for record in found}
        stored = self.stored_data(connection, latest)
        stored |= self.stored_data(connection, self.take_over(connection, latest, stored))
        rows, changed = [], []
        # In one order for all workers, or two that found the same records would deadlock.
        for digest in sorted(latest) if connection.dialect.name == "postgresql" else latest:
            data, earlier = latest[digest].data, stored.get(digest)
            if earlier is not None and earlier != data:
                if has_drifting_date(data) and earlier.get("date"):
                    # "3 minutes ago" was more exact than today's "a year ago".
                    data = data | {name: earlier.get(name) for name in ("date", "date_text")}
                if not is_same_data(earlier, msgspec.json.decode(msgspec.json.encode(data))):
                    changed.append({"digest": digest})
            rows.append(vars(latest[digest]) | {"digest": digest, "data": data, "key": masked(latest[digest].key)})
        bulk.run(connection, self.put, rows)
        bulk.run(connection, self.mark_changed, changed)
        return len(changed) + len(latest) - len(stored)

    def stored_data(self, connection: Connection, digests: Iterable[str]) -> dict[str, Any]:
        found = bulk.read(connection, self.find, [{"digest": digest} for digest in digests])
        return {digest: msgspec.json.decode(data) for digest, data in found}

    def take_over(self, connection: Connection, latest: dict[str, Record], stored: Collection[str]) -> list[str]:
        """Give each unknown record whose key may have moved its earlier row, if this run has not seen that yet."""
        unknown = {digest: it for digest, it in latest.items() if it.content_digest and digest not in stored}
        free = defaultdict(list)
        wanted = [{"content_digest": record.content_digest} for record in unknown.values()]
        for content, digest in bulk.read(connection, self.find_unseen, wanted):
            if digest not in latest:
                free[content].append(digest)
        renamed = [
            {"old_digest": free[record.content_digest].pop(0), "new_digest": digest, "new_key": masked(record.key)}
            for digest, record in unknown.items()
            if free[record.content_digest]
        ]
        if renamed:
            connection.execute(self.rename, renamed)
        return [row["new_digest"] for row in renamed]


def digest_of(record: Record) -> str:
    return bulk.digest(f"{record.type}\n{record.key}")
