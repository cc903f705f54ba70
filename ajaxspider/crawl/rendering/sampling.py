"""Whether the pages of one template may take a shortcut."""

import asyncio
from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")

SAMPLES = 3
FIRST_GAP = 8  # pages between spot checks; it doubles
LONGEST_GAP = 100
MAX_REMEMBERED = 50_000


class Trust(Generic[T]):
    """Earned by samples, kept by spot checks and lost for good."""

    def __init__(self) -> None:
        self.lost = False
        self.pages = 0  # that have asked for the shortcut
        self._passed = 0
        self._checking = 0
        self._until_check = self._gap = FIRST_GAP
        self._decided = asyncio.Event()
        self._skipped: deque[T] = deque(maxlen=MAX_REMEMBERED)

    @property
    def samples_under_way(self) -> bool:
        """Enough samples are running to decide, so another would be wasted."""
        return not self.lost and self._passed < SAMPLES <= self._passed + self._checking

    async def wait_for_samples(self) -> None:
        while self.samples_under_way:
            self._decided.clear()
            await self._decided.wait()

    def allows(self) -> bool:
        """False when the page has to be checked, or when checks have failed."""
        if self.lost or self._passed < SAMPLES:
            return False
        self._until_check -= 1
        if self._until_check >= 0:
            return True
        self._until_check = self._gap = min(LONGEST_GAP, self._gap * 2)
        return False

    def skipped(self, page: T) -> None:
        self._skipped.append(page)

    def begin_check(self) -> None:
        self._checking += 1

    def end_check(self, passed: bool | None) -> list[T]:
        """None if the check could not be finished. Returns the pages that have to be done again."""
        self._checking -= 1
        self._passed += bool(passed)
        self.lost |= passed is False
        self._decided.set()
        doubtful = list(self._skipped) if self.lost else []
        if doubtful:
            self._skipped.clear()
        return doubtful
