"""Open a store for reading, and choose a part of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, Connection, Select, and_, func, select, true
from sqlalchemy.exc import DBAPIError

from ajaxspider.errors import AjaxError
from ajaxspider.store.database import cause_of, display_url, open_store
from ajaxspider.store.read_only import is_read_only, open_read_only
from ajaxspider.store.schema import crawls, pages, records, states


@contextmanager
def reading(url: str) -> Iterator[Connection]:
    """A connection that cannot write, and that sees the store as of one moment while a crawl goes on."""
    engine = open_read_only(url) if is_read_only(url) else open_store(url)
    try:
        with engine.connect() as connection:
            if engine.name == "sqlite":
                connection.exec_driver_sql("PRAGMA query_only = ON")
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            if connection.scalar(select(crawls.c.id).limit(1)) is None:
                raise AjaxError(f"The store {display_url(url)} is empty: run a crawl first")
            yield connection
    except DBAPIError as error:
        raise AjaxError(f"Cannot read the store {display_url(url)}: {cause_of(error)}") from None
    finally:
        engine.dispose()


def require_text(connection: Connection, or_records: bool = False) -> None:
    if connection.scalar(select(states.c.id).limit(1)) is None:
        if connection.scalar(select(records.c.id).limit(1)) is None:
            raise AjaxError("The store is empty: its crawls stored nothing, and scrapy status may say why")
        if not or_records:
            raise AjaxError("The store has records but no text of pages: try scrapy export --per record")


@dataclass(frozen=True)
class Selection:
    """A part of the store. A field that is None leaves nothing out."""

    crawl_ids: tuple[int, ...] | None = None
    host: str | None = None  # with its subdomains
    since: datetime | None = None
    until: datetime | None = None
    added: bool = False  # only what each crawl's latest run added

    @property
    def has_period(self) -> bool:
        return bool(self.since or self.until or self.added)

    def in_crawls(self, crawl_id: ColumnElement[int]) -> ColumnElement[bool]:
        return true() if self.crawl_ids is None else crawl_id.in_(self.crawl_ids)

    def on_host(self, host: ColumnElement[str]) -> ColumnElement[bool]:
        return true() if self.host is None else (host == self.host) | host.endswith(f".{self.host}", autoescape=True)

    def in_period(self, time: ColumnElement[datetime]) -> ColumnElement[bool]:
        return and_(time >= self.since if self.since else true(), time < self.until if self.until else true())

    def is_added(self, first_seen: ColumnElement[datetime], crawl_id: ColumnElement[int]) -> ColumnElement[bool]:
        began = select(crawls.c.started_at).where(crawls.c.id == crawl_id).scalar_subquery()
        return first_seen >= began if self.added else true()

    def of_texts(self, first_seen: ColumnElement[datetime]) -> ColumnElement[bool]:
        """For states or passages, joined with their pages."""
        return self.of_pages() & self.in_period(first_seen) & self.is_added(first_seen, pages.c.crawl_id)

    def of_records(self) -> ColumnElement[bool]:
        """All but the host, which ``has_record`` checks."""
        is_added = self.is_added(records.c.first_seen, records.c.crawl_id)
        return self.in_crawls(records.c.crawl_id) & self.in_period(records.c.changed_at) & is_added

    def has_record(self, data: dict[str, Any]) -> bool:
        """The store does not know a record's page, so this goes by its fields that are named like a URL."""
        if self.host is None:
            return True
        for name, value in data.items():
            with suppress(ValueError):
                if name.endswith("url") and f".{urlsplit(str(value)).hostname}".endswith(f".{self.host}"):
                    return True
        return False

    def of_pages(self) -> ColumnElement[bool]:
        return self.in_crawls(pages.c.crawl_id) & self.on_host(pages.c.host)


def stream(connection: Connection, query: Select[Any]) -> Iterable[Any]:
    return connection.execute(query.execution_options(yield_per=200))


def spread(record: dict[str, Any]) -> dict[str, Any]:
    """For a table, each of a found record's ``fields`` is a column."""
    if "date_text" not in record or not isinstance(fields := record.get("fields"), dict):
        return record
    own = {name: value for name, value in record.items() if name != "fields"}
    if record.get("kind") == "row":  # a post's fields that a row leaves empty
        own = {name: value for name, value in own.items() if value not in (None, "")}
    return own | {f"fields.{name}" if name in own else name: value for name, value in fields.items()}


def runs_so_far(connection: Connection) -> int:
    return connection.scalar(select(func.sum(crawls.c.run))) or 0


def crawls_called(connection: Connection, name: str) -> tuple[int, ...]:
    """The crawls of the spider with this name, or the one crawl with this number."""
    known = connection.execute(select(crawls.c.id, crawls.c.name).order_by(crawls.c.id)).all()
    if chosen := tuple(crawl.id for crawl in known if name in (crawl.name, str(crawl.id))):
        return chosen
    names = ", ".join(dict.fromkeys(crawl.name for crawl in known))
    raise AjaxError(f"The store has no crawl {name!r}; it has {names}")
