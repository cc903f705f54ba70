"""What one page may cost. Past a limit, that page stops with a named reason and keeps what it has."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from ajaxspider.page.exploration import StopReason

MAX_MEMORY = 1 << 30  # bytes held by its renderer
MAX_NODES = 300_000  # elements in one document
MAX_STATE_CHARACTERS = 256 << 20  # of HTML, in all its states
MAX_FRAMES = 50
MAX_DOCUMENTS_WHILE_LOADING = 5  # redirects and reloads by script
MAX_HANGS = 3
MAX_MESSAGES = 50_000  # on all its sockets, streams and long polls, in both directions
MAX_CHANNEL_BYTES = 64 << 20  # of those messages
MAX_MESSAGE_BYTES = 16 << 20
MAX_CONNECTIONS = 20  # sockets that are open at once, or opened during one action
# Waits for the host's pace stop a page's clock for this long in all. It leaves room for the longest Retry-After.
MAX_PAUSED_SECONDS = 3 * 3600.0


class PageStopped(Exception):
    def __init__(self, reason: StopReason, detail: str) -> None:
        super().__init__(detail)
        self.reason: StopReason = reason


class Clock:
    """A page's own time, which stands still while the page waits for the host's pace."""

    def __init__(self, limit: float, stopping: Callable[[], bool]) -> None:
        self.limit = limit
        self._deadline = limit
        self._stopping = stopping
        self._began = monotonic()
        self._stop: PageStopped | None = None
        self._waiters = 0
        self._paused_at = 0.0
        self._paused_for = 0.0  # in the pauses that are over

    @property
    def request_timeout(self) -> float:
        """A stalled request must leave time for the rest of the page."""
        return min(30.0, self.limit * 0.7)

    @property
    def script_timeout(self) -> float:
        return min(10.0, max(3.0, self.limit / 4))

    def elapsed(self) -> float:
        return (self._paused_at if self._waiters else monotonic()) - self._began

    def stop(self, why: PageStopped) -> None:
        """For a limit that is passed outside the explorer's own task. The next ``check`` raises it."""
        self._stop = self._stop or why

    def check(self) -> None:
        if self._stop:
            raise self._stop
        if self._stopping():
            raise PageStopped("shutdown", "the crawl is stopping")
        if self.elapsed() > self._deadline:
            raise PageStopped("timeout", f"it reached the limit of {self.limit:g} s (AJAX_PAGE_TIMEOUT)")
        if self._waiters and self._paused_for + monotonic() - self._paused_at > MAX_PAUSED_SECONDS:
            raise PageStopped("timeout", f"it waited for its host's pace past the limit of {MAX_PAUSED_SECONDS:g} s")

    def refund(self, seconds: float) -> None:
        """Give back time that is not to count against the limit."""
        self._began += seconds

    def start_anew(self) -> None:
        """Allow the whole limit again from now on."""
        self._deadline = self.elapsed() + self.limit

    def extend(self) -> None:
        """Allow a last moment, whatever has stopped the page."""
        self.limit = self._deadline = self.elapsed() + 2
        self._stopping = bool
        self._paused_for, self._stop = -math.inf, None

    @contextmanager
    def paused(self) -> Iterator[None]:
        if not self._waiters:
            self._paused_at = monotonic()
        self._waiters += 1
        try:
            yield
        finally:
            self._waiters -= 1
            if not self._waiters:
                seconds = monotonic() - self._paused_at
                self._began += seconds
                self._paused_for += seconds
