"""Tells new text from known text that is put another way: in other lines, in another order, beside another label."""

import re
from collections.abc import Iterable
from itertools import pairwise

from ajaxspider.site.views import CELL_BORDER

MAX_ENTRIES = 100_000  # more would soon hold a whole language, and any short text would seem known
MAX_CHARACTERS = 50_000  # of one page
MOST_NEW_PAIRS = 12  # about one sentence
_WORD_OR_BREAK = re.compile(r"\d+|[^\W\d_]+|\n")


class Phrases:
    """The words that a site has shown, and which of them stood side by side. What it has forgotten seems new."""

    def __init__(self) -> None:
        self._known: set[int] = set()

    def __len__(self) -> int:
        return len(self._known)

    def add(self, lines: Iterable[str]) -> None:
        if len(self._known) > MAX_ENTRIES:
            self._known.clear()
        words = _words("\n".join(lines)[:MAX_CHARACTERS])
        self._known.update(map(hash, words), map(hash, pairwise(words)))

    def are_known(self, lines: Iterable[str], beside: str = "") -> bool:
        """Whether the lines have no new word, and few words in a new order. The words of ``beside`` are never new."""
        given = set(_words(beside))
        new_pairs: set[tuple[str, str]] = set()
        for words in map(_words, lines):
            if any(hash(word) not in self._known for word in words if word != "\n" and word not in given):
                return False
            new_pairs.update(it for it in pairwise(words) if "\n" not in it and hash(it) not in self._known)
            if len(new_pairs) > MOST_NEW_PAIRS:
                return False
        return True


def _words(text: str) -> list[str]:
    return _WORD_OR_BREAK.findall(text.replace(CELL_BORDER, "\n").lower())
