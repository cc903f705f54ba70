"""Speaks to the agent between the explorer's own calls, about what only Python can see."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ajaxspider.browser.agent import call
from ajaxspider.browser.cdp import Params, ProtocolError
from ajaxspider.browser.tab import Frame, ScriptError, Tab, value_of
from ajaxspider.errors import BrowserCrashed
from ajaxspider.page.limits import Clock

ANSWER_SECONDS = 1.0
NOTABLE_WAIT_SECONDS = 0.05  # the page is not told of a shorter wait for the pace
REMINDER_SECONDS = 0.5  # so that frames which appear during a wait hear of it too


class Messenger:
    """Keeps every frame informed of the page's conditions, and asks questions whose answers may never come."""

    def __init__(self, tab: Tab, clock: Clock) -> None:
        self.conditions: dict[str, bool] = {}  # those that hold, of the agent's "lazy", "live" and "still"
        self._tab = tab
        self._clock = clock
        self._waiters = 0
        self._reminder: asyncio.TimerHandle | None = None
        self._unanswered: asyncio.Future[Params] | None = None
        self._is_closed = False

    def announce(self, condition: str) -> None:
        if condition not in self.conditions:
            self.conditions[condition] = True
            self._inform()

    def send(self, frame: Frame, method: str, *arguments: object) -> asyncio.Future[Params] | None:
        """Calls to one frame arrive in order."""
        with suppress(BrowserCrashed):
            return None if self._is_closed else self._tab.evaluate(frame, call(method, *arguments))
        return None

    async def ask(self, frame: Frame, method: str, *arguments: object, seconds: float = 0) -> Any:
        """None if the frame has gone or does not answer, as it cannot during a synchronous request."""
        answer = self.send(frame, method, *arguments)
        if answer and (seconds or self._unanswered is None or self._unanswered.done()):
            await asyncio.wait([answer], timeout=seconds or ANSWER_SECONDS)
            self._unanswered = None if answer.done() else answer
        return result_of(answer)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """A wait for the host's pace, for which both our clock and the page's timers stand still."""
        self._waiters += 1
        if self._waiters == 1:
            self._reminder = asyncio.get_running_loop().call_later(NOTABLE_WAIT_SECONDS, self._remind)
        try:
            with self._clock.paused():
                yield
        finally:
            self._waiters -= 1
            if not self._waiters and self._reminder:
                self._reminder.cancel()
                if self.conditions.pop("still", False):
                    self._inform()

    def close(self) -> None:
        self._is_closed = True

    def _remind(self) -> None:
        self.conditions["still"] = True
        self._inform()
        self._reminder = asyncio.get_running_loop().call_later(REMINDER_SECONDS, self._remind)

    def _inform(self) -> None:
        for frame in (self._tab.main, *self._tab.subframes.values()):
            self.send(frame, "learn", self.conditions)


def result_of(answer: asyncio.Future[Params] | None) -> Any:
    """What the agent has returned, or None."""
    with suppress(ProtocolError, ScriptError, BrowserCrashed):
        return value_of(answer.result()) if answer and answer.done() else None
    return None
