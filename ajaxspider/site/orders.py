"""Learns which lists can be sorted, and by which parameters, from views that show the same lines in another order."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from cachetools import LRUCache

from ajaxspider.site import thresholds
from ajaxspider.site.addresses import Address
from ajaxspider.site.repeats import MAX_LINES
from ajaxspider.site.tables import MAX_KEYS


class Orders:
    """Belongs to one process and run. Lines are given as their hashes."""

    def __init__(self) -> None:
        self.parameters: LRUCache[str, None] = LRUCache(MAX_KEYS)  # the names of those that sort
        # The lists that fit one page, by their path and each of their rows.
        self._lists: LRUCache[tuple[str, int], frozenset[int]] = LRUCache(MAX_LINES)

    def __len__(self) -> int:
        return len(self.parameters) + len(self._lists)

    def compare(self, view: Address, lines: Sequence[int], earlier: Address, earlier_lines: Sequence[int]) -> None:
        """Only views that lose none of each other's rows count, since two filters may rank their common rows apart."""
        shared = set(lines).intersection(earlier_lines)
        known = self._rows_among(view.path, shared)
        lost = len((known or set(earlier_lines)) - shared)
        if not known and lost > thresholds.LABEL_LINES:
            return
        first, second = ([line for line in each if line in shared] for each in (earlier_lines, lines))
        if _moved(first, second) <= thresholds.LABEL_LINES + lost:  # a menu may move the chosen entry to its top
            return
        rows = frozenset(one for one, other in zip(first, second, strict=True) if one != other)
        if len(rows) > len(known):
            self._lists.update(dict.fromkeys(((view.path, row) for row in rows), rows))
        names = {name for name, _ in set(view.parameters) ^ set(earlier.parameters)}
        if view.path == earlier.path and len(names) == 1:
            self.parameters[names.pop()] = None

    def regroups(self, view: Address, lines: Sequence[int], new: Iterable[int]) -> bool:
        """Whether a sorted view shows a list that was seen whole, and each new line stands right above a row."""
        if not any(name in self.parameters for name, _ in view.parameters):
            return False
        rows = self._rows_among(view.path, set(lines))
        headings = {line for line, below in pairwise(lines) if below in rows}
        return bool(rows) and headings.issuperset(new)

    def _rows_among(self, path: str, lines: Iterable[int]) -> frozenset[int]:
        """The longest list that the lines have most rows of. The others may have been the headings of groups."""
        counts = Counter(filter(None, (self._lists.get((path, line)) for line in lines)))
        return max((rows for rows, count in counts.items() if 2 * count > len(rows)), key=len, default=frozenset())


def _moved(first: list[int], second: list[int]) -> int:
    """The fewest lines that have to move to turn one order into the other: all but the longest rising run."""
    places = {line: place for place, line in enumerate(first)}
    ends: list[int] = []  # the lowest place at which a rising run of each length can end
    for place in map(places.__getitem__, second):
        length = bisect(ends, place)
        ends[length : length + 1] = [place]
    return len(second) - len(ends)
