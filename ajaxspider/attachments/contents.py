"""What reading a file gives."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

Problem = Literal["broken", "encrypted", "scanned", "partial", "too_large", "too_slow", "unsupported"]


class Contents(Struct):
    """A file as a simple page. With a problem, the text is missing or is only a part."""

    html: str = ""
    text: str = ""
    problem: Problem | None = None
    detail: str = ""
    hidden_text: str = ""


class Unreadable(Exception):
    def __init__(self, problem: Problem, detail: str) -> None:
        super().__init__(detail)
        self.problem: Problem = problem


# What a reader yields: pieces of HTML, and among them what it had to leave out. It raises what stops it.
Pieces = Iterator[str | Unreadable]


def listed(unit: str, numbers: list[int], count: int) -> str:
    """Such as "pages 2-5, 9 of 12"."""
    known = set(numbers)
    firsts, lasts = ([number for number in numbers if number + step not in known] for step in (-1, 1))
    runs = (str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True))
    return f"{unit}{'s' * (len(numbers) > 1)} {', '.join(runs)} of {count}"
