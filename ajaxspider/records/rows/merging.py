"""Keeps each row of a page once, however many states show it, and gives it its identity.

An identity leaves out counts and relative dates, which change while the row stays the same.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from ajaxspider.records.dates import drifts, find_date, is_day_first, read_date
from ajaxspider.records.record import FoundRecord
from ajaxspider.records.rows.row import DETAILS, Row
from ajaxspider.records.visit import Visit

MAX_COMPARED = 20  # rows with the same first field, among which one that grew is looked for

_COUNT = re.compile(
    r"[(\[]?\d[\d.,]*\s?[km万千]?\+?[)\]]?(?:\s?[^\W\d]{1,9})?"  # 1.2k, 12 views, 3回复
    r"|\D{0,3}(?:view|vote|like|repl|comment|point|浏览|阅读|点击|回复|评论|赞|顶|踩|[^\w\s])\D{0,5}[\d.,]+[km万千]?\W?",
    re.IGNORECASE,
)
_AUTHOR_FIELD = re.compile(r"author|by|user(?:name)?|nickname|作者|发布人|发帖人|留言人", re.IGNORECASE)


class PageRows:
    """The rows of one page."""

    def __init__(self) -> None:
        self._urls: dict[Row, str] = {}
        self._by_values: defaultdict[frozenset[str], list[Row]] = defaultdict(list)
        self._by_first: defaultdict[str, list[Row]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._urls)

    def add(self, rows: list[Row], url: str) -> list[Row]:
        """The rows of one state. Returns the kept row for each. One whose fold was opened has more fields."""
        kept: dict[Row, None] = {}
        for row in rows:
            values = _values(row)
            alike = self._by_first[next(iter(row.fields.values()))]
            grown = (it for it in alike[-MAX_COMPARED:] if it not in kept and _is_nested(values, _values(it)))
            known = next(chain((it for it in self._by_values[values] if it not in kept), grown), None)
            if known is None:
                known = Row(row.fields)  # without its elements, which would keep the state's whole tree
                alike.append(known)
                self._by_values[values].append(known)
                self._urls[known] = url
            else:
                known.fields |= {name: text for name, text in row.fields.items() if _is_news(name, text, known)}
            kept[known] = None
        return list(kept)

    def records(self, visit: Visit) -> Iterator[FoundRecord]:
        written = {row: next(filter(None, map(_date_of, row.fields.values())), None) for row in self._urls}
        day_first = is_day_first(filter(None, written.values()), visit.language)
        steady = {row: _steady_values(row) for row in self._urls}
        alike = Counter(steady.values())
        twins: Counter[object] = Counter()
        for row, url in self._urls.items():
            # Rows that differ only in their figures are data, and then the figures are what tells them apart.
            key = steady[row] if steady[row] and alike[steady[row]] == 1 else tuple(sorted(_values(row)))
            twins[key] += 1
            has_link = any(name.endswith("_url") for name in row.fields)
            date_text = written[row]
            yield FoundRecord(
                "row",
                url,
                author=next((text for name, text in row.fields.items() if _AUTHOR_FIELD.fullmatch(name)), None),
                date=read_date(date_text, visit.time, day_first) if date_text else None,
                date_text=date_text,
                body=" | ".join(text for name, text in row.fields.items() if not name.endswith("_url")),
                fields=row.fields | visit.search,
                id=visit.identity("row", key, twins[key], is_sitewide=has_link and key is steady[row]),
            )


def _date_of(text: str) -> str | None:
    """A date in a title or a sentence is not the row's."""
    lines = text.split("\n")[:3]
    return next((found for line in lines if (found := find_date(line)) and 2 * len(found) > len(line)), None)


def _is_age(text: str) -> bool:
    return len(text) < 60 and (found := find_date(text)) is not None and drifts(found)


def _values(row: Row) -> frozenset[str]:
    return frozenset(text for name, text in row.fields.items() if name != DETAILS and not _is_age(text))


def _is_nested(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one


def _is_news(name: str, text: str, known: Row) -> bool:
    return name not in known.fields and text not in known.fields.values()


def is_passing(text: str) -> bool:
    """Whether it is a count or a relative date."""
    return bool(_COUNT.fullmatch(text)) or _is_age(text)


def _steady_values(row: Row) -> tuple[str, ...]:
    values = (text for name, text in row.fields.items() if name != DETAILS)
    return tuple(text for text in values if not is_passing(text))
