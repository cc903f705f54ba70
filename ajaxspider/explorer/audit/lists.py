"""Finds the lists of rows in a page's data, and which of their rows the page showed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from w3lib.html import replace_entities

from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.page.http import Exchange
from ajaxspider.words.vocabulary import width

Path = tuple[str, ...]

MAX_DEPTH = 12
SAMPLE = 6  # rows from each end of a list, which tell whether a field is shown at all
SHORTEST_VALUE = 4  # in Latin letters; a shorter one is on any page by chance
PROBE = 40  # characters of a value that are looked for, since a page may cut it short
_MARKUP = re.compile(r"<[^<>]*>|https?://\S+|[\[\]{}*`\n]")
_NOT_TEXT = re.compile(r"[\W_]+")
_ID = re.compile(r"[^/]*\d[^/]*")


def endpoint_of(url: str) -> str:
    """An address without its query and its ids."""
    parts = urlsplit(url)
    return parts.netloc + _ID.sub("*", parts.path)


def letters(text: str) -> str:
    return _NOT_TEXT.sub("", text).casefold()


class Shown:
    """Tells whether a value of the data is in a page's text, however it was marked up and punctuated."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._last = 0

    @cached_property
    def text(self) -> str:
        return letters("".join(self._evidence.lines))

    @cached_property
    def _served(self) -> str:
        return letters(self._evidence.served)

    def has(self, value: str) -> bool | None:
        """None for a value that is too short to tell."""
        if (probe := _probe(value)) is None:
            return None
        # Rows are mostly shown in the order of the data, so the search goes on from the last one.
        found = self.text.find(probe, self._last)
        found = self.text.find(probe) if found < 0 else found
        self._last = self._last if found < 0 else found
        return found >= 0

    def came_from_data(self, value: str) -> bool:
        """A site's search index repeats the titles in its served menu, and has not fed them."""
        return bool(self.has(value)) and str(_probe(value)) not in self._served


@dataclass(slots=True)
class Batch:
    """The rows of one list in one reply."""

    exchange: Exchange
    rows: list[Any]
    envelope: dict[str, Any]  # the plain values around the list, such as a total; the nearest of a name stands


@dataclass
class RowList:
    """All the batches that one endpoint gave at one place in its replies."""

    endpoint: str
    is_nested: bool  # it lies inside a row of another list, as replies do
    batches: list[Batch] = field(default_factory=list)
    fields: list[Path] = field(default_factory=list)  # those that the page shows, the wordiest first

    @cached_property
    def rows(self) -> list[Any]:
        """Each once, though the page may have asked twice."""
        return list({repr(row): row for batch in self.batches for row in batch.rows}.values())

    def texts(self, row: Any) -> list[str]:
        values = dict(strings_in(row))
        return [values[path] for path in self.fields if values.get(path)]


def shown_lists(evidence: Evidence, shown: Shown) -> list[RowList]:
    """The lists that fed text."""
    found: dict[tuple[str, Path], RowList] = {}
    for exchange in evidence.exchanges:
        if exchange.data is not None:
            endpoint = endpoint_of(exchange.request.url)
            for path, rows, envelope in _lists_in(exchange.data, (), {}):
                rows_there = found.setdefault((endpoint, path), RowList(endpoint, "*" in path))
                rows_there.batches.append(Batch(exchange, rows, envelope))
    for row_list in found.values():
        row_list.fields = _shown_fields(row_list, shown)
    return [row_list for row_list in found.values() if row_list.fields]


def strings_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """A row's own texts. The lists inside it are lists in their own right."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict) and len(path) < MAX_DEPTH and _rows_of(value) is None:
        for name, inner in value.items():
            yield from strings_in(inner, (*path, name))
    elif isinstance(value, list) and not path:  # a table's row of cells
        yield from (((str(index),), cell) for index, cell in enumerate(value) if isinstance(cell, str))


def _shown_fields(row_list: RowList, shown: Shown) -> list[Path]:
    rows = [row for batch in row_list.batches[:SAMPLE] for row in batch.rows]
    values: defaultdict[Path, set[str]] = defaultdict(set)
    for row in rows[:SAMPLE] + rows[SAMPLE:][-SAMPLE:]:
        for path, text in strings_in(row):
            if shown.came_from_data(text):
                values[path].add(text)
    sizes = {path: sum(map(len, texts)) for path, texts in values.items() if len(texts) >= min(2, len(rows))}
    return sorted(sizes, key=sizes.__getitem__, reverse=True)


def _lists_in(value: Any, path: Path, around: dict[str, Any]) -> Iterator[tuple[Path, list[Any], dict[str, Any]]]:
    if len(path) > MAX_DEPTH:
        return
    if (rows := _rows_of(value)) is not None:
        yield path, rows, around
        for row in rows:
            if isinstance(row, dict):
                yield from _lists_in(row, (*path, "*"), {})
    elif isinstance(value, dict) and (holders := [it for it in value.items() if isinstance(it[1], dict | list)]):
        beside = [inner for _, inner in holders if isinstance(inner, dict) and len(inner) < 20]  # such as "pageInfo"
        plain = {key: it for part in (*beside, value) for key, it in part.items() if not isinstance(it, dict | list)}
        for name, inner in holders:
            yield from _lists_in(inner, (*path, name), around | plain)


def _rows_of(value: Any) -> list[Any] | None:
    """An array's entries, or the values of an object whose keys are ids."""
    if isinstance(value, dict) and value and all(key.isdecimal() for key in value):
        return list(value.values())
    return value if isinstance(value, list) else None


def _probe(value: str) -> str | None:
    pieces = _MARKUP.split(replace_entities(value[:2000]) if "&" in value else value[:2000])
    probe = max(map(letters, pieces), key=len)[:PROBE]
    return probe if width(probe) >= SHORTEST_VALUE and not probe.isdecimal() else None
