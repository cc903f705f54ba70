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
