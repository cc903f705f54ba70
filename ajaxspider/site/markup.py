"""Learns which parts of a site's markup have been in the browser without giving anything.

A real application builds its pages from the same parts in ever other combinations, so that few pages have exactly
the same template. A page made only of parts that have proved idle needs no sample of its own.
"""

from collections import Counter, deque
from collections.abc import Callable, Set

from ajaxspider.site.templates import HOOK, Parts

IDLE_PAGES = 2  # for a part that is there for scripts; one is enough for the others
MAX_PARTS = 20_000
MAX_ACTIVE_PAGES = 100


class Markup:
    """For the pages of one site that run the same scripts. It belongs to one process."""

    def __init__(self) -> None:
        self._idle: Counter[str] = Counter()  # on how many pages that gave nothing each part stood
        self._active: deque[tuple[Set[str], set[str]]] = deque()  # the parts and additions of the other pages
        self._suspects: list[Set[str]] = []
        self._is_full = False

    def __len__(self) -> int:
        return 1 + len(self._idle)

    def add(self, page: Parts, added: set[str], are_common: Callable[[set[str]], bool]) -> None:
        """Note a page that was read in the browser. What an earlier one added may have proved common by now."""
        if self._is_full:
            return
        if (page.markup, added) not in self._active:
            self._active.append((page.markup, added))
        for cleared in [entry for entry in self._active if are_common(entry[1])]:
            self._active.remove(cleared)
            self._idle.update(cleared[0])
        self._suspects = [self._rarest(parts) for parts, _ in self._active]
        if len(self._active) > MAX_ACTIVE_PAGES or len(self._idle) > MAX_PARTS:
            self._is_full = True
            self._active.clear()

    def is_idle(self, page: Parts) -> bool:
        """Whether each part has stood on idle pages, and the page lacks what set an active one apart."""
        if self._is_full or any(self._idle[part] < (IDLE_PAGES if part[0] == HOOK else 1) for part in page.markup):
            return False
        return not any(suspects <= page.markup for suspects in self._suspects)

    def _rarest(self, parts: Set[str]) -> Set[str]:
        least = min((self._idle[part] for part in parts), default=0)
        return {part for part in parts if self._idle[part] == least}
