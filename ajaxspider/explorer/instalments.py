"""Hands over a long page's states while it is explored, so that a kill loses no more than a few seconds."""

from collections.abc import Callable
from time import monotonic

import msgspec

from ajaxspider.explorer.resuming import WayBack
from ajaxspider.explorer.states.builder import StateBuilder
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Exploration

INTERVAL = 3  # seconds


class Instalments:
    """``start`` is the way back from which this visit began."""

    def __init__(
        self, receiver: Callable[[Exploration], None] | None, builder: StateBuilder, engine: str, start: WayBack
    ) -> None:
        self._receiver = receiver
        self._builder = builder
        self._engine = engine
        self._start = start
        self._given = 0  # states that the receiver has had in full
        self._due = monotonic() + INTERVAL

    def hand_over(self, document: Document) -> None:
        """Does nothing until the next one is due."""
        if not self._receiver or (began := monotonic()) < self._due:
            return
        states, finished = self._builder.so_far(self._given)
        if states:
            where = {"first_state": self._start.delivered + self._given, "way_back": msgspec.to_builtins(self._start)}
            self._receiver(Exploration(document.url, document.reply.status, states, "shutdown", self._engine, **where))
        self._given = finished
        # A list that only grows is one state, which takes longer to hand over each time.
        self._due = monotonic() + max(INTERVAL, 20 * (monotonic() - began))
