"""Tells whether a hyphen at the end of a PDF's line belongs to its word, by how the whole file spells that word."""

import re
from collections.abc import Iterable

BREAK = "\x02"  # PDFium's sign for such a hyphen, hard or soft, and the end of its line
SOFT = "\xad"

_BROKEN = re.compile(rf"(?<![^\W\d_])([^\W\d_]++){BREAK}(?=([^\W\d_]+))")
_WORD = re.compile(rf"[^\W\d_]++(?:{BREAK}[^\W\d_]++)*")
_PAIR = re.compile(r"(?<![^\W\d_])[^\W\d_]++-(?=([^\W\d_]+))")


class Spelling:
    def __init__(self, pages: Iterable[str]) -> None:
        self._words: set[str] = set()
        broken: set[tuple[str, str]] = set()
        for text in map(str.lower, pages):
            self._words.update(_WORD.findall(text), (it[0] + it[1] for it in _PAIR.finditer(text)))
            broken.update(_BROKEN.findall(text))
        # A program that does not divide words ends a line in a hyphen only where the word has one.
        self._divides = any(left + right in self._words for left, right in broken)

    def mended(self, html: str, soft: set[str]) -> str:
        """``soft`` words end in a soft hyphen."""

        def joined(found: re.Match[str]) -> str:
            return found[1] + "-" * (found[1] not in soft and self._has_hyphen(found[1], found[2]))

        html = _BROKEN.sub(joined, html.replace(f"{BREAK}\n", BREAK))
        return re.sub(rf"{SOFT}\n|(?<=\w){SOFT}(?=[^\W\d])(?<!\d.)", "", html).replace(BREAK, "-").replace(SOFT, "-")

    def _has_hyphen(self, left: str, right: str) -> bool:
        """Where nothing tells, it stays as it is printed."""
        is_name = right[0].isupper() and not left.isupper()
        left, right = left.lower(), right.lower()
        if is_name or f"{left}-{right}" in self._words:
            return True
        return left + right not in self._words and (not self._divides or {left, right} <= self._words)


def before_soft_hyphens(lines: Iterable[str]) -> set[str]:
    return {word for line in lines if line.endswith(SOFT) for word in _WORD.findall(line)[-1:]}
