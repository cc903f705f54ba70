"""Holds the counts that a page states, such as "51 comments", against the new rows that an update has found."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ajaxspider.store.volatile import stable

MAX_LENGTH = 80  # of a line that states a count
_NUMBER = re.compile(r"\d[\d,]*")
_COUNT_KEY = re.compile("total|count", re.IGNORECASE)

Counts = dict[str, int]  # by the wording around each, or by its path in the data


def stated_counts(lines: Iterable[str], data: Iterable[Any]) -> Counts:
    """A line counts if it has one number and no other line has its wording, as the rows' own lines would."""
    short = [stable(line) for line in dict.fromkeys(lines) if len(line) <= MAX_LENGTH]
    wordings = Counter(_NUMBER.sub("#", line) for line in short)
    counts = {
        wording: int(numbers[0].replace(",", ""))
        for line in short
        if len(numbers := _NUMBER.findall(line)) == 1 and wordings[wording := _NUMBER.sub("#", line)] == 1
    }
    for value in reversed(list(data)):  # so that the first answer wins
        counts.update(_counts_in(value, ""))
    return counts


def adds_up(before: Counts, now: Counts, data: Sequence[Any], new_text: str, old_text: str) -> bool:
    """Whether each count that has moved did so by rows that are in hand. Rows are told only in a page's data."""
    growths = {now[name] - before[name] for name in before.keys() & now.keys()} - {0}
    if not growths:
        return True
    rows = {
        repr(row): is_nested for value in data for row, is_nested in _rows_in(value) if _is_new(row, new_text, old_text)
    }
    # A site may count replies among its comments, or apart from them.
    return growths <= {len(rows), len(rows) - sum(rows.values()), sum(rows.values())}


def _counts_in(value: Any, path: str) -> Iterator[tuple[str, int]]:
    """Outside the rows."""
    for key, entry in value.items() if isinstance(value, dict) else ():
        if type(entry) in (int, str) and re.fullmatch(r"\d{1,12}", str(entry)) and _COUNT_KEY.search(f"{path}.{key}"):
            yield f"{path}.{key}", int(entry)
        yield from _counts_in(entry, f"{path}.{key}")


def _rows_in(value: Any, is_nested: bool = False) -> Iterator[tuple[dict[str, Any], bool]]:
    for entry in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if is_row := isinstance(value, list) and isinstance(entry, dict):
            yield entry, is_nested
        yield from _rows_in(entry, is_nested or is_row)


def _is_new(row: dict[str, Any], new_text: str, old_text: str) -> bool:
    shown = [text for text in row.values() if isinstance(text, str) and text and (text in new_text or text in old_text)]
    return bool(shown) and max(shown, key=len) not in old_text
