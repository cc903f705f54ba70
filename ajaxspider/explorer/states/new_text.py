"""Decides which lines are new. Text is compared exactly, but in its place: two people's "+1" are two comments."""

import re
from collections import Counter
from collections.abc import Container
from itertools import islice

from ajaxspider.explorer.states.mirror import Delta
from ajaxspider.page.dom import RECORD_TAGS, Line, Node
from ajaxspider.page.text import lines_of

RECORD_LINES = 12  # a bigger subtree is a list or a layout, not one comment
FIGURES = re.compile(r"\d+")


def without_figures(line: Line) -> str:
    return FIGURES.sub("0", line.text)


def ticks(delta: Delta) -> bool:
    """Whether a change is a clock or a live figure moving on."""
    if not delta.added or not (delta.background or (delta.ambient and len(delta.added) == 1)):
        return False
    return list(map(without_figures, delta.removed)) == list(map(without_figures, delta.added))


class NewText:
    def __init__(self) -> None:
        self.state_of: dict[str, int] = {}  # every line seen so far, and the state that has it
        self._copies: Counter[str] = Counter()
        self._most_copies: dict[str, int] = {}

    def count(self, removed: list[Line], added: list[Line]) -> set[Line]:
        """Follow a change. Returns the added lines that make more copies of their text than there ever were."""
        for line in removed:
            self._copies[line.text] -= 1
        extra = set()
        for line in added:
            copies = self._copies[line.text] = self._copies[line.text] + 1
            if copies > self._most_copies.get(line.text, 0):
                self._most_copies[line.text] = copies
                extra.add(line)
        return extra

    def new_lines(self, removed: list[Line], added: list[Line], labels: Container[str]) -> list[Line]:
        """The added lines that were never seen, and among those the repeats that are part of something new."""
        extra = self.count(removed, added)
        unseen = {line for line in added if line.text not in self.state_of}
        if not unseen or len(unseen) == len(added):
            return added if unseen else []
        earlier = {line.text: line for line in removed}
        records = _Records()
        return [
            line
            for position, line in enumerate(added)
            if line in unseen
            or line in extra
            or _between_new_rows(added, position, unseen)
            or records.is_new(line, earlier.get(line.text), unseen, labels)
        ]


def _between_new_rows(added: list[Line], position: int, unseen: set[Line]) -> bool:
    if not 0 < position < len(added) - 1:
        return False
    line, *neighbours = added[position], added[position - 1], added[position + 1]
    return all(
        other in unseen and other.owner.parent is line.owner.parent and other.owner.shape() == line.owner.shape()
        for other in neighbours
    )


class _Records:
    """Finds the comment, card or row that a line is a part of."""

    def __init__(self) -> None:
        self._shapes: dict[Node, Counter[str]] = {}

    def is_new(self, line: Line, earlier: Line | None, unseen: set[Line], labels: Container[str]) -> bool:
        record = self._around(line)
        if unseen.isdisjoint(record):
            return False
        # A record that was drawn again with more in it, such as its replies, is still the old record.
        was = {old.text for old in self._around(earlier) if old.text not in labels} if earlier else set()
        return not was or not was <= {new.text for new in record}

    def _around(self, line: Line) -> list[Line]:
        node: Node | None = line.owner
        while node is not None and node.parent is not None:
            lines = list(islice(lines_of(node), RECORD_LINES + 1)) if node.flow is not None else []
            if len(lines) > RECORD_LINES:
                break
            if len(lines) > 1 and (node.tag in RECORD_TAGS or self._shapes_in(node.parent)[node.shape()] > 1):
                return lines
            node = node.parent
        return [line]

    def _shapes_in(self, parent: Node) -> Counter[str]:
        if parent not in self._shapes:
            self._shapes[parent] = Counter(child.shape() for child in parent.children if isinstance(child, Node))
        return self._shapes[parent]
