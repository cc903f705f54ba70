"""The tables of the store. docs/store.md describes them; a change needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)

FATES = ("waiting", "done", "incomplete", "failed", "dropped")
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


def reference(name: str, target: str, index: bool = False) -> Column[int]:
    return Column(name, Id, ForeignKey(target), nullable=False, index=index)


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

# All but first_seen describe the latest visit.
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
    reference("page_id", "pages.id", index=True),
    *required(Integer, "source", "target", "times"),
    *required(Text, "type", "label", "selector"),
)

refusals = Table(
    "refusals",
    metadata,
    Column("id", Id, primary_key=True),
    reference("page_id", "pages.id", index=True),
    *required(Text, "guard", "reason", "control", "request"),
)

records = Table(
    "records",
    metadata,
    Column("id", Id, primary_key=True),
    reference("crawl_id", "crawls.id"),
    *required(Text, "type", "key", "digest"),
    *required(JSON, "data"),
    *required(Time, "first_seen", "changed_at", "last_seen"),
    UniqueConstraint("crawl_id", "digest"),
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
    UniqueConstraint("crawl_id", "key"),
)
# Spelt out, because Index(postgresql_where=...) would import that dialect for every SQLite crawl.
PARTIAL_INDEXES = (
    f"CREATE INDEX clean_urls_unclaimed ON clean_urls (crawl_id, host, priority DESC, id) WHERE {UNCLAIMED.text}",
    f"CREATE INDEX clean_urls_claimed ON clean_urls (worker_id) WHERE {CLAIMED.text}",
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
