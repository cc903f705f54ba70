"""What reading a file gives."""

from typing import Literal

from msgspec import Struct

Problem = Literal["broken", "encrypted", "scanned", "too_large", "too_slow", "unsupported"]


class Contents(Struct):
    """A file as a simple page. With a problem, the text is missing or is only a part."""

    html: str = ""
    text: str = ""
    problem: Problem | None = None
    detail: str = ""


class Unreadable(Exception):
    def __init__(self, problem: Problem, detail: str) -> None:
        super().__init__(detail)
        self.problem: Problem = problem
