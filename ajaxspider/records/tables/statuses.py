"""Tells what a column held in a run that lacks it.

A text that every thing has is no column, and nor is a badge that none has. So the first "Sold out" brings a new column,
and the last one takes it away.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

MAX_VALUES = 4  # of a status
MAX_LENGTH = 60

_DERIVED = ("_text", "_unit", "_currency", "_url", "page_title", "section")


class Statuses:
    """The columns of one table in one run that have only a few short texts."""

    def __init__(self) -> None:
        self._counts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        self._others: set[str] = set()

    def add(self, row: Mapping[str, Any]) -> None:
        for name, value in row.items():
            is_short = value is None or (isinstance(value, str) and len(value) < MAX_LENGTH)
            if name not in self._others and is_short and len(self._counts[name]) <= MAX_VALUES:
                self._counts[name][value] += 1
            else:
                self._others.add(name)

    def unusual(self, row: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, str | None]:
        """The usual value of each status in which the row differs from most, and which its other version lacks."""
        found = {}
        for name in row.keys() - other.keys() - self._others:
            counts = self._counts[name]
            is_renamed = row[name] is not None and row[name] in other.values()
            if 1 < len(counts) <= MAX_VALUES and not is_renamed and not name.endswith(_DERIVED):
                [(usual, count)] = counts.most_common(1)
                if row[name] != usual and 2 * count > counts.total():
                    found[name] = usual
        return found
