"""Decides where an update may leave a pager: it has its new rows at the front, and has reached known ones.

Which end is new is never assumed. It shows in the stored rows' dates, or in where an earlier visit found new ones.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from itertools import combinations, groupby
from typing import Any

from ajaxspider.crawl.storing.counts import Counts, adds_up, stated_counts
from ajaxspider.page.exploration import Event
from ajaxspider.records.dates import find_date, narrowed, orders_of, read_date
from ajaxspider.store.history import StoredState
from ajaxspider.store.volatile import KnownLines, stable

MAX_DATES = 60  # a sample, since each takes a millisecond to read
LEAST_DATES = 8
LEAST_DIFFERENT_DATES = 3
# Shares. Neither is 1, because of replies under a comment, pinned rows, and lines such as "Page 2 of 11".
IN_ORDER = 0.85
KNOWN_TAIL = 0.6


class KnownPagers:
    """The pagers and "load more" controls of one page, as its earlier visits saw them."""

    def __init__(
        self, states: list[StoredState], ages: dict[str, datetime], learned: Iterable[str], counts: Counts
    ) -> None:
        self._counts = counts
        self._states = [(path_of(state.events), state) for state in states]
        self._ages = ages
        self._known = KnownLines(line for state in states for line in state.text.split("\n"))
        # Kept with the page, because an update leaves rows of several visits, whose dates no longer compare.
        self._newest_first = dict.fromkeys(learned, True)

    @property
    def learned(self) -> list[str]:
        return [pager for pager, verdict in self._newest_first.items() if verdict]

    def caught_up(self, events: tuple[Event, ...], text: str, shown: Collection[str], data: Sequence[Any]) -> bool:
        """Whether the action that gave this text need not be repeated."""
        lines = text.split("\n")
        if not ends_in_known_rows(lines, self._known):
            return False
        path = path_of(map(str, events))
        if (pager := " ".join(path)) not in self._newest_first:
            own = [state for steps, state in self._states if steps[: len(path)] == path]
            start = [state for steps, state in self._states if steps == path[:-1]][:1]
            self._newest_first[pager] = is_descending(dates_in(own)) or self._grew_at_front(start, own)
        if not self._newest_first[pager]:
            return False
        old_text, new_text = "\n".join(state.text for _, state in self._states), "\n".join(shown)
        if not adds_up(self._counts, stated_counts(shown, data), data, new_text, old_text):
            return False
        # A control with the same label may belong to another list, such as the replies to one comment.
        now = datetime.now(UTC)
        return share_descending(dates_in([StoredState([], text, now, now)])) >= 0.5

    def _grew_at_front(self, start: list[StoredState], turned: list[StoredState]) -> bool:
        """Whether a visit found new rows only at the front, and every later page filled with rows that had moved on."""
        if not start or not turned:
            return False
        since = min(state.first_seen for state in start + turned)
        lines = [line for state in start + turned for line in state.text.split("\n")]
        new = [position for position, line in enumerate(lines) if line in self._ages and self._ages[line] >= since]
        return bool(new) and new[-1] < len(lines) / 2


def path_of(events: Iterable[str]) -> tuple[str, ...]:
    """The same for every page of one pager."""
    return tuple(event for event, _ in groupby(re.sub(r" ×\d+$|\d+", "", event) for event in events))


def ends_in_known_rows(lines: Sequence[str], known: KnownLines) -> bool:
    """Goes by the lines that only one row has, since a new comment has known buttons, and often a known author."""
    copies = Counter(map(stable, lines))
    own = [line for line in lines if copies[stable(line)] == 1 and line.strip()]
    tail = own[len(own) * 2 // 3 :]
    return bool(tail) and sum(len(line) for line in tail if line in known) >= KNOWN_TAIL * sum(map(len, tail))


def dates_in(states: Iterable[StoredState]) -> list[str]:
    """The first date of each line, in order, as ISO 8601."""
    written = [
        (date, state.last_seen)
        for state in states
        for line in state.text.split("\n")
        if (date := next(filter(None, map(find_date, line.split(" | "))), None))
    ]
    orders = narrowed(orders_of(date for date, _ in written))
    sample = written[:: len(written) // MAX_DATES + 1]
    # The states of one visit are stored moments apart, which must not order two rows of "an hour ago".
    times = (read_date(date, seen.astimezone().replace(minute=0), orders) for date, seen in sample)
    return [time for time in times if time]


def share_descending(dates: Sequence[str]) -> float:
    pairs = [earlier > later for earlier, later in combinations(dates, 2) if earlier != later]
    return sum(pairs) / len(pairs) if pairs else 1.0


def is_descending(dates: Sequence[str]) -> bool:
    return (
        len(dates) >= LEAST_DATES and len(set(dates)) >= LEAST_DIFFERENT_DATES and share_descending(dates) >= IN_ORDER
    )
