"""The tables of the latest format, for queries. migrations/ makes them, and docs/reference/store.md lists them."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)

FATES = ("waiting", "done", "incomplete", "failed", "dropped", "parked")
# Literal SQL, because SQLite uses a partial index only for a query that spells out its condition.
UNCLAIMED = text("fate = 'waiting' AND worker_id IS NULL")
CLAIMED = text("worker_id IS NOT NULL")

Id = BigInteger().with_variant(Integer, "sqlite")


class Time(TypeDecorator[datetime]):
    """A moment: aware in Python, UTC in the database."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def counts(*names: str) -> list[Column[int]]:
    return [Column(name, Integer, nullable=False, server_default="0") for name in names]


def optional(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def reference(name: str, target: str) -> Column[int]:
    return Column(name, Id, ForeignKey(target), nullable=False)


metadata = MetaData()

version = Table("ajaxspider_version", metadata, *required(Integer, "version"))

# A spider with its start URLs. The times are those of its latest run.
crawls = Table(
    "crawls",
    metadata,
    Column("id", Id, primary_key=True),
    *required(Text, "name", "key", "digest"),
    *counts("run"),
    *required(Time, "started_at"),
    Column("finished_at", Time),
    UniqueConstraint("digest"),
)

# One exploration of a URL. A column describes the latest visit, unless its name or comment says otherwise.
pages = Table(
    "pages",
    metadata,
    Column("id", Id, primary_key=True),
    reference("crawl_id", "crawls.id"),
    *required(Text, "url", "digest", "host", "title", "stop_reason"),
    Column("detail", Text, nullable=False, server_default=""),
    Column("engine", Text, nullable=False, server_default="none"),
    Column("status", Integer),
    *counts("state_count", "actions", "requests", "served_characters", "script_characters", "action_characters"),
    Column("seconds", Double, nullable=False, server_default="0"),
    *required(Time, "first_seen", "last_seen"),
    # A digest of the steps and POST body, or empty for neither. Null where no visit has told.
    Column("variant", Text),
    *optional(JSON(none_as_null=True), "search", "doubts", "way_back", "validators"),
    Column("newest_first", JSON(none_as_null=True)),  # the pagers that are known to have their new rows at the front
    Column("partial", Boolean, nullable=False),  # the visit saw only a part, so it takes no text away
    Column("rendered", Boolean, nullable=False),  # some of the stored text needed a browser
    *counts("whole_characters"),  # of the last visit that saw the whole page
    UniqueConstraint("crawl_id", "digest"),
)

# The page as it was last seen. A state whose text changes is replaced, under the same id.
states = Table(
    "states",
    metadata,
    Column("id", Id, primary_key=True),
    reference("page_id", "pages.id"),
    *required(Integer, "state_index"),
    *required(Text, "url", "title", "text", "digest", "stop_reason"),
    *required(JSON, "events"),
    *required(Time, "first_seen", "last_seen"),
    Column("hidden_text", Text, nullable=False, server_default=""),
    UniqueConstraint("page_id", "state_index"),
)

# The page's history: lines that first appeared together, wherever on the page they have moved since.
passages = Table(
    "passages",
    metadata,
    Column("id", Id, primary_key=True),
    reference("page_id", "pages.id"),
    *required(Text, "text", "digest"),
    *required(Time, "first_seen", "last_seen"),
    UniqueConstraint("page_id", "digest"),
)

# Source and target are state indexes of the latest visit. A state without text may have no row in states.
edges = Table(
    "edges",
    metadata,
    Column("id", Id, primary_key=True),
    reference("page_id", "pages.id"),
    *required(Integer, "source", "target", "times"),
    *required(Text, "type", "label", "selector"),
)

refusals = Table(
    "refusals",
    metadata,
    Column("id", Id, primary_key=True),
    reference("page_id", "pages.id"),
    *required(Text, "guard", "reason", "control", "request", "rule"),
)

# The markup and data of some states of one visit, compressed together. store/snapshots.py has the format.
snapshots = Table(
    "snapshots",
    metadata,
    Column("id", Id, primary_key=True),
    reference("page_id", "pages.id"),
    reference("dictionary_id", "snapshot_dictionaries.id"),
    *required(Integer, "first_state"),
    *required(Text, "digest"),
    *required(Time, "taken_at"),
    *required(LargeBinary, "content"),
    UniqueConstraint("page_id", "digest"),
)

# A page of each host that its snapshots are compressed against, so that they do not repeat its menus.
snapshot_dictionaries = Table(
    "snapshot_dictionaries",
    metadata,
    Column("id", Id, primary_key=True),
    *required(Text, "host"),
    *required(LargeBinary, "content"),
    UniqueConstraint("host"),
)

# The files that pages offer. A file that was read is also a page.
files = Table(
    "files",
    metadata,
    Column("id", Id, primary_key=True),
    reference("crawl_id", "crawls.id"),
    *required(Text, "page_url", "page_digest", "url", "digest", "label"),
    *required(Time, "first_seen"),
    UniqueConstraint("crawl_id", "page_digest", "digest"),
)

# Requests that were sent and may have changed the site, by operation.
writes = Table(
    "writes",
    metadata,
    Column("id", Id, primary_key=True),
    reference("crawl_id", "crawls.id"),
    *required(Text, "operation", "request", "control", "page_url", "reason"),
    *counts("times"),
    *required(Time, "first_seen", "last_seen"),
    UniqueConstraint("crawl_id", "operation"),
)

records = Table(
    "records",
    metadata,
    Column("id", Id, primary_key=True),
    reference("crawl_id", "crawls.id"),
    *required(Text, "type", "key", "digest"),
    *required(JSON, "data"),
    *required(Time, "first_seen", "changed_at", "last_seen"),
    Column("content_digest", Text),  # where the key may move: of the data, less relative dates and counts
    UniqueConstraint("crawl_id", "digest"),
)

# Each version of a table's row, a record or a page, from a crawl's second run on. store/changes.py has the meanings.
changes = Table(
    "changes",
    metadata,
    Column("id", Id, primary_key=True),
    reference("crawl_id", "crawls.id"),
    *required(Integer, "run"),
    *required(Text, "kind", "name", "key", "digest", "change"),
    *required(JSON, "data"),
    Column("old", JSON(none_as_null=True)),
    *required(JSON, "lists"),
    *required(Time, "changed_at"),
    UniqueConstraint("crawl_id", "digest", "run"),
)

# The frontier of each crawl's latest run. A URL in flight is "waiting" and has a worker.
clean_urls = Table(
    "clean_urls",
    metadata,
    Column("id", Id, primary_key=True),
    reference("crawl_id", "crawls.id"),
    *required(Text, "key", "url", "host", "fate", "reason"),
    *required(BigInteger, "priority"),
    Column("request", Text),
    Column("worker_id", BigInteger),
    Column("finished_at", Time),
    Column("tag", Text),  # groups the rows that may be queued again together
    UniqueConstraint("crawl_id", "key"),
)

# Leases and turns are seconds since 1970 on the database's clock, so that the machines' clocks need not agree.
workers = Table(
    "workers",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    reference("crawl_id", "crawls.id"),
    *required(Text, "machine"),
    *required(Integer, "pid"),
    *required(Double, "process_started", "lease_ends"),
)

hosts = Table("hosts", metadata, Column("host", Text, primary_key=True), *required(Double, "next_turn"))

# What crawls have learned of each site. A row whose crawl_id is 0 outlives runs. The time is as that of a lease.
site_memory = Table(
    "site_memory",
    metadata,
    Column("site", Text, primary_key=True),
    Column("crawl_id", BigInteger, primary_key=True, autoincrement=False),
    Column("topic", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("count", BigInteger, nullable=False, server_default="0"),
    Column("value", Text),
    *required(Double, "changed_at"),
)
