"""A stored crawl as Python values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from importlib.util import find_spec
from os import PathLike
from typing import Any

import msgspec
from scrapy.settings import Settings

from ajaxspider.crawl.storing.found import stored_tables
from ajaxspider.crawl.storing.target import store_url
from ajaxspider.errors import AjaxError
from ajaxspider.export.change_rows import all_changes
from ajaxspider.export.changes import without_removed
from ajaxspider.export.rows import page_rows
from ajaxspider.export.texts import Texts
from ajaxspider.store.database import display_url
from ajaxspider.store.reading import Selection, crawls_called, reading
from ajaxspider.store.status import statuses

Row = dict[str, Any]

MOST_FAILURES = 100  # that a status names


@dataclass(frozen=True)
class Table:
    """A row for each thing, as ``scrapy export --table`` gives it."""

    name: str
    columns: dict[str, str]  # the type of each: text, number, date, url or list
    rows: list[Row] = field(repr=False)
    stated: int | None  # the count of rows that the site gives, if any
    completeness: str  # in words

    def to_pandas(self) -> Any:
        """A DataFrame whose numbers and dates have their types. Dates that name several zones are given in UTC."""
        if not find_spec("pandas"):
            raise AjaxError("A DataFrame needs pandas: pip install pandas")
        import pandas

        frame = pandas.DataFrame(self.rows, columns=list(self.columns), dtype=object)
        for name, kind in self.columns.items():
            if kind == "date":
                zones = {datetime.fromisoformat(it).utcoffset() for it in frame[name] if it and "T" in it}
                is_mixed = len(zones) > 1 or (zones != {None} and any(it and "T" not in it for it in frame[name]))
                frame[name] = pandas.to_datetime(frame[name], format="ISO8601", utc=bool(zones) and is_mixed)
            elif kind != "list":
                frame[name] = pandas.array(frame[name].tolist(), None if kind == "number" else "string")
        return frame


class Crawl:
    """One crawl in a store. Each attribute is read from the store when it is first used."""

    def __init__(self, store: str, crawl_id: int) -> None:
        self.id = crawl_id
        self._store = store
        self._selection = Selection((crawl_id,))

    def __repr__(self) -> str:
        return f"<Crawl {self.id} in {display_url(self._store)}>"

    @cached_property
    def tables(self) -> dict[str, Table]:
        with reading(self._store) as connection, stored_tables(connection, self._selection) as found:
            return {
                name: Table(
                    name,
                    {it.name: it.type for it in table.columns},
                    list(table.rows()),
                    table.stated,
                    table.completeness,
                )
                for name, table in found.items()
            }

    @cached_property
    def pages(self) -> list[Row]:
        """As ``scrapy export`` gives them."""
        with reading(self._store) as connection:
            rows = page_rows(connection, self._selection, Texts(connection, self._selection, False, False))
            return _plain(without_removed(connection, self._selection, rows, "page"))

    @cached_property
    def changes(self) -> list[Row]:
        """What the latest run added to, edited in and removed from the tables. Each row names its ``table``."""
        with reading(self._store) as connection:
            return _plain(all_changes(connection, self._selection, "table", None, {}))

    @cached_property
    def page_changes(self) -> list[Row]:
        """The same for the pages' text."""
        with reading(self._store) as connection:
            return _plain(all_changes(connection, self._selection, "page", None, {}))

    @cached_property
    def status(self) -> dict[str, Any]:
        """As ``scrapy status --json`` gives it."""
        with reading(self._store) as connection:
            return dict(msgspec.to_builtins(statuses(connection, (self.id,), MOST_FAILURES)[0]))

    @property
    def complete(self) -> bool:
        """Whether ``completeness`` begins with "Yes"."""
        return bool(self.status["complete"])

    @property
    def completeness(self) -> str:
        """The answer to "did I get everything?", as the crawl's summary gives it."""
        return str(self.status["completeness"])


def open_crawl(store: str | PathLike[str] | None = None, crawl: str | int | None = None) -> Crawl:
    """A crawl that is stored already: the latest, or the latest with this spider's name or this number.

    ``store`` is a URL as for AJAX_STORE, or the path of an SQLite file. Raises AjaxError.
    """
    url = store_url(Settings()) if store is None else str(store) if "://" in str(store) else f"sqlite:///{store}"
    with reading(url) as connection:
        found = statuses(connection, None if crawl is None else crawls_called(connection, str(crawl)), 0)
    if not found:
        raise AjaxError(f"No crawl has run in the store {display_url(url)}")
    return Crawl(url, found[-1].id)


def _plain(rows: Iterator[Row]) -> list[Row]:
    return list(msgspec.to_builtins(list(rows)))
