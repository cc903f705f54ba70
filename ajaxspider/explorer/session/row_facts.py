"""Finds what a page knows about the row that a control belongs to: its attributes, and its entry in the page's data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec

from ajaxspider.page.document import Document
from ajaxspider.page.dom import Node
from ajaxspider.page.http import Exchange
from ajaxspider.site import thresholds

Facts = dict[str, str]

LEVELS = 6  # of elements from a control up to its row
MAX_DEPTH = 8  # of the data
MAX_PIECES = 100  # of text; an element with more is no row
MAX_HOLDERS = 8  # a value that more rows have tells none of them
SHORTEST_VALUE = 3
_ATTRIBUTE = re.compile(r' ([^\s="]+)="([^"]*)"')
_ARGUMENT = re.compile(r"""(?<=['(,])\s*([^'(),\s]+)""")


class RowFacts:
    """``exchanges`` grows as the page makes requests."""

    def __init__(self, document: Document, exchanges: Sequence[Exchange]) -> None:
        self._document: Document | None = document  # until its data has been read
        self._exchanges = exchanges
        self._read: set[int] = set()
        self._holders: defaultdict[str, list[Facts]] = defaultdict(list)  # the rows of the data, by their values
        self._values: defaultdict[str, set[str]] = defaultdict(set)  # the first few of each fact

    def of(self, node: Node) -> Facts:
        self._read_data()
        facts: Facts = {}
        entry: Facts = {}
        for level, above in enumerate(islice(_self_and_ancestors(node), LEVELS)):
            facts |= _attributes_of(above, level)
            if not entry and (entry := self._entry_shown_by(above)):
                entry["/level"] = str(level)
        self._note(facts)
        return facts | entry

    def has_few_values(self, name: str) -> bool:
        """Such a fact, like a type or a status, may decide where its row leads. An id or a title has many values."""
        return len(self._values[name]) < thresholds.IDENTIFIER_SAMPLES

    def _entry_shown_by(self, node: Node) -> Facts:
        """The entry with the most values in an element's text. Of several such, only what they have in common."""
        pieces = [piece.strip() for piece in islice(node.itertext(), MAX_PIECES + 1)]
        shown = set(pieces) if len(pieces) <= MAX_PIECES else set()
        holders = (self._holders.get(piece, ()) for piece in shown)
        rows = [row for some in holders if len(some) <= MAX_HOLDERS for row in some]
        sizes = [sum(map(len, shown.intersection(row.values()))) for row in rows]
        best = [row for row, size in zip(rows, sizes, strict=True) if size == max(sizes)]
        if not best:
            return {}
        entry = {name: value for name, value in best[0].items() if all(row.get(name) == value for row in best)}
        # A row that is not in the data may share a price with one that is, but not its title.
        longest = max((name for name in entry if entry[name] in shown), key=lambda it: len(entry[it]), default="")
        return entry | {"/shown": longest}

    def _read_data(self) -> None:
        values = list(_data_in(self._document)) if self._document else []
        self._document = None
        for number, exchange in enumerate(self._exchanges):
            if exchange.data is not None and number not in self._read:
                self._read.add(number)
                values.append(exchange.data)
        for row in (dict(_fields_of(row)) for row in _rows_in(*values)):
            self._note(row)
            for value in {it for it in row.values() if len(it) >= SHORTEST_VALUE}:
                if len(holders := self._holders[value]) <= MAX_HOLDERS and row not in holders:
                    holders.append(row)

    def _note(self, facts: Facts) -> None:
        for name, value in facts.items():
            if self.has_few_values(name):
                self._values[name].add(value)


def _self_and_ancestors(node: Node | None) -> Iterator[Node]:
    while node is not None and node.tag != "body":
        yield node
        node = node.parent


def _attributes_of(node: Node, level: int) -> Facts:
    """With the arguments of a handler such as open(12), each by itself."""
    facts = {}
    for name, _ in _ATTRIBUTE.findall(node.attributes):
        if name == "id" or name.startswith(("data-", "on")) or (name == "class" and not level):
            facts[f"{level} {name}"] = value = node.get(name) or ""
            arguments = _ARGUMENT.findall(value) if name.startswith("on") else ()
            facts |= {f"{level} {name} {number}": it for number, it in enumerate(arguments)}
    return facts


def _data_in(document: Document) -> Iterator[Any]:
    """A page that the server has drawn carries the data that it was drawn from."""
    for script in document.tree.iter("script"):
        if script.get("type") == "application/json":
            with suppress(ValueError, RecursionError):
                yield msgspec.json.decode(script.text or "")


def _rows_in(*values: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    for value in values if depth < MAX_DEPTH else ():
        if isinstance(value, list):
            yield from (row for row in value if isinstance(row, dict))
            yield from _rows_in(*value, depth=depth + 1)
        elif isinstance(value, dict):
            yield from _rows_in(*value.values(), depth=depth + 1)


def _fields_of(row: dict[str, Any], path: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    for name, value in row.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            yield from _fields_of(value, f"{path}.{name}", depth + 1)
        elif not isinstance(value, dict | list):
            yield f"{path}.{name}", "" if value is None else str(value).strip()
