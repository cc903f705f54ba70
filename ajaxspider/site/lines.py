"""The forms in which lines are compared. They serve to order the work, and are never what is stored."""

import re
from functools import lru_cache
from itertools import pairwise

from ajaxspider.records.dates import without_ages

MAX_LENGTH = 200  # a longer line is prose, and is compared as it stands
_NUMBER = re.compile(r"\d+")
_FIGURE = re.compile(r"(?<![a-z])[a-z]*\d[a-z\d]*(?:[.,]\d+)*")


def stable(line: str) -> str:
    """The line as it would read at any moment: without ages such as "3 minutes ago". All other figures are content."""
    return _stable(line) if len(line) <= MAX_LENGTH else line


def wording(line: str) -> str:
    """What is left of a line without its figures and ids. Lines of one wording may still state different facts."""
    return _wording(line) if len(line) <= MAX_LENGTH else line


@lru_cache(maxsize=1 << 14)
def counts_up(line: str) -> bool:
    """Whether a line is a run of numbers. It may break once, where a month begins or a pager skips to its end."""
    numbers = [int(number) for number in _NUMBER.findall(line)]
    breaks = sum(after != before + 1 for before, after in pairwise(numbers))
    return len(numbers) > 2 and breaks <= (len(numbers) > 4)


@lru_cache(maxsize=1 << 14)
def _stable(line: str) -> str:
    return without_ages(line, "#").lower()


@lru_cache(maxsize=1 << 14)
def _wording(line: str) -> str:
    return _FIGURE.sub("#", line.lower())
