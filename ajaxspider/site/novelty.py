"""Judges whether a page brought content that the run had not seen.

A new line is not always new content. A calendar prints the date that its URL names, a filter prints its own terms,
a table drops a column, and a footer tells the time.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from cachetools import LRUCache

from ajaxspider.site.addresses import Address, address_of, tokens
from ajaxspider.site.phrases import Phrases
from ajaxspider.site.repeats import Repeats
from ajaxspider.site.views import CELL_BORDER, Views

ENOUGH_LINES = 25  # new ones, after which the rest of a page is not examined
LABEL_CHARACTERS = 60
LONG_LINE = 300
SMALL_NUMBER = 2  # digits; beside the terms of a filter, such a number is a count of rows
SAMPLE_LINES = 8
MAX_SECTIONS = 5
MAX_REMEMBERED = 20_000
MAX_UNDER_WAY = 64  # pages that have left the browser and are not noted yet

_TIME = re.compile(
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?:\d\d(?::\d\d)?|\d+\s?\w{1,8} ago"
    r"|\d+(?:[.,]\d+)?\s?(?:[mµ]?s\b|sec|毫?秒|分钟前|小时前)"
)
_DIGITS = re.compile("[0-9]+")

Kind = Literal[
    "new",  # it has content that no earlier page had
    "named",  # its only new words stand beside what its URL names, such as the name of a month
    "reworded",  # its new lines are made of known phrases, as when a file is shown on another branch
    "numbered",  # it differs from an earlier page of its pattern only in figures, or by what its URL names
    "empty",  # it is the same as an earlier page of its pattern
    "copy",  # it shows the page that links to it again
    "known",  # it has only what earlier pages had
]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    is_variant: bool = False  # its path was seen before, with other parameters
    is_slight: bool = False  # what is new may be a mere label, such as "No results"

    @property
    def is_gain(self) -> bool:
        return self.kind in ("new", "named", "reworded")

    @property
    def is_barren(self) -> bool:
        """A view with only a new label, such as "List view", offers no links that its page lacked."""
        return self.kind != "new" or (self.is_slight and self.is_variant)


class Novelty:
    """Belongs to one process and run. What it does not remember seems new, which costs requests and never text."""

    def __init__(self, repeats: Repeats) -> None:
        self.views = Views()
        self._repeats = repeats
        self._phrases = Phrases()
        self._barren: LRUCache[str, bool] = LRUCache(MAX_REMEMBERED)  # by URL
        self._seen: LRUCache[int, bool] = LRUCache(5 * MAX_REMEMBERED)  # cells, words and paths
        self._bodies: LRUCache[int, str] = LRUCache(MAX_REMEMBERED)  # the pattern that first gave each
        self._brought: LRUCache[str, tuple[int, tuple[int, ...]]] = LRUCache(MAX_REMEMBERED)  # body, new lines by URL
        self._as_served: LRUCache[str, list[str]] = LRUCache(MAX_UNDER_WAY)
        self._sections: set[str] = set()
        self._counters: set[str] = set()  # lines, less their digits, that every section of the site has

    def __len__(self) -> int:
        return len(self._seen) + len(self._bodies) + len(self._brought) + len(self.views) + len(self._phrases)

    def judge(self, url: str, address: Address, lines: Sequence[str], referrer: str) -> Verdict:
        """Call this before ``note``."""
        verdict = self._verdict(url, address, lines, referrer)
        self._barren[url] = verdict.is_barren
        return verdict

    def was_barren(self, url: str) -> bool | None:
        """Whether a page brought nothing new, or None if it has not been judged."""
        return self._barren.get(url)

    def _verdict(self, url: str, address: Address, lines: Sequence[str], referrer: str) -> Verdict:
        text = _DIGITS.sub("", "\n".join(lines))
        self._note_section(address, text)
        unseen = self._repeats.unseen(lines)
        fresh, has_named = self._fresh(self._not_rearranged(unseen, address, referrer), address)
        is_variant = not self._is_first(("path", address.path))
        for _, value in address.parameters:
            text = text.replace(value, "") if len(value) > 2 else text
        body = hash(text)
        referrer_body, brought = self._brought.get(referrer, (0, ()))
        self._brought[url] = body, tuple(map(hash, sorted(fresh, key=len)[-SAMPLE_LINES:]))
        is_like_its_pattern = self._bodies.get(body) == address.pattern
        self._bodies.setdefault(body, address.pattern)
        is_view = is_variant and address.is_view(address_of(referrer))
        if fresh and not self._is_reworded(unseen, url):
            return Verdict("new", is_view, is_slight=len(fresh) < 3 and sum(map(len, fresh)) <= LABEL_CHARACTERS)
        # A view is worth only the pages that it leads to.
        if has_named or (fresh and not is_view):
            return Verdict("named" if has_named else "reworded")
        if is_like_its_pattern and not address.has_return_address:
            return Verdict("numbered" if unseen else "empty", is_variant)
        is_copy = body == referrer_body or 2 * len(set(map(hash, lines)).intersection(brought)) > len(brought) > 0
        return Verdict("copy" if is_copy else "known", is_variant)

    def note_served(self, url: str, lines: list[str]) -> None:
        """Without its styles a page breaks into other lines. These are noted with it, so that both forms are known."""
        self._as_served[url] = [*lines, *map(without_times, lines)]

    def note(self, url: str, lines: Sequence[str]) -> None:
        served = self._as_served.pop(url, [])
        self.views.add(address_of(url), lines)
        self._phrases.add(self._repeats.unseen([*lines, *served]))
        self._repeats.add_page(url, [*lines, *served])

    def unseen(self, lines: Iterable[str]) -> list[str]:
        """The lines that no page has shown, not even with another time in them."""
        repeats = self._repeats
        unseen = (line for line in repeats.unseen(lines) if not self._is_counter(line))
        return [line for line in unseen if not repeats.pages_with(without_times(line))]

    def is_known(self, url: str, lines: Collection[str], referrer: str) -> bool:
        """Whether a page only repeats others. Unlike ``judge``, it notes nothing.

        The empty shell of an item's page does not count, as it has no text to tell by.
        """
        address = address_of(url)
        if not self._is_reworded(self._not_rearranged(self._repeats.unseen(lines), address, referrer), url):
            return False
        return address.is_view(address_of(referrer)) or any(map(self._repeats.pages_with, self._repeats.content(lines)))

    def with_new_words(self, lines: Iterable[str], beside: str, page: Iterable[str]) -> list[str]:
        """The unseen lines with a word that is neither in ``beside`` nor in the page's known lines."""
        if not (unseen := self.unseen(lines)):
            return []
        known = " ".join((beside, *filter(self._repeats.pages_with, page))).lower()
        return [line for line in unseen if any(word not in known for word in tokens(without_times(line)))]

    def _is_reworded(self, unseen: list[str], url: str) -> bool:
        lines = (without_times(line) for line in unseen if not self._is_counter(line))
        return self._phrases.are_known(lines, url) and not any(map(_is_row_of_figures, unseen))

    def _not_rearranged(self, unseen: list[str], address: Address, referrer: str) -> list[str]:
        """A view puts its page's words into new lines: a row without a column, a value beside its count."""
        if not (unseen and address.is_view(address_of(referrer)) and (known := self.views.words(address))):
            return unseen
        known |= address.echoes

        def is_rearranged(line: str) -> bool:
            words = tokens(without_times(line))
            new = (word for word in words if word not in known)
            return not _is_row_of_figures(line) and all(it.isdecimal() and len(it) <= SMALL_NUMBER for it in new)

        return [line for line in unseen if not is_rearranged(line)]

    def _is_counter(self, line: str) -> bool:
        """Whether every section of the site has the line, with other figures."""
        return len(self._sections) > 1 and _DIGITS.sub("", line) in self._counters

    def _fresh(self, unseen: list[str], address: Address) -> tuple[list[str], bool]:
        """The lines that are new content, and whether a line that echoes the URL has a new word."""
        fresh: list[str] = []
        has_named = False
        for line in unseen:
            if len(line) > LONG_LINE and not address.parameters:
                fresh.append(line)
            elif not self._is_counter(line):
                is_new, is_named = self._examine(line, address)
                has_named |= is_named
                fresh += [line] * is_new
            if len(fresh) >= ENOUGH_LINES:
                break
        return fresh, has_named

    def _examine(self, line: str, address: Address) -> tuple[bool, bool]:
        is_new = is_named = False
        cells = [tokens(cell) for cell in without_times(line).split(CELL_BORDER)]
        if _counts_up([token for cell in cells for token in cell]):
            return False, False
        for cell in cells:
            if address.echoes.isdisjoint(cell):
                is_new |= bool(cell) and self._is_first(tuple(cell))
            else:
                words = (word for word in cell if not (word.isdecimal() and len(word) <= SMALL_NUMBER))
                is_named |= sum(self._is_first(word) for word in words if word not in address.echoes) > 0
        # A row of figures may be new though each of them has been seen.
        if _is_row_of_figures(line):
            is_new |= self._is_first(tuple(map(tuple, cells)))
        return is_new, is_named

    def _is_first(self, key: object) -> bool:
        if self._seen.get(digest := hash(key)):
            return False
        self._seen[digest] = True
        return True

    def _note_section(self, address: Address, text: str) -> None:
        section = "".join(address.segments[:1])
        if section not in self._sections and len(self._sections) < MAX_SECTIONS:
            lines = {line for line in text.split("\n") if any(map(str.isalpha, line))}
            self._counters = self._counters & lines if self._sections else lines
            self._sections.add(section)


@lru_cache(maxsize=4096)
def without_times(line: str) -> str:
    """Less its dates, clock times, ages and durations."""
    return _TIME.sub("", line)


def _is_row_of_figures(line: str) -> bool:
    return CELL_BORDER in line and sum(cell.strip().isdecimal() for cell in line.split(CELL_BORDER)) > 1


def _counts_up(row: list[str]) -> bool:
    """Whether a line is a week of a calendar or the numbers of a pager. A month may begin in the middle of a week."""
    if len(row) < 3 or not all(token.isdecimal() and len(token) < 8 for token in row):
        return False
    return sum(int(after) != int(before) + 1 for before, after in pairwise(row)) <= len(row) // 5
