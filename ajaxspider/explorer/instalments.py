"""Takes a long page in instalments: hands over its states on the way, and lets a list that gives rows go on."""

from collections.abc import Callable
from time import monotonic

import msgspec

from ajaxspider.explorer.job import PageJob
from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.explorer.resuming import WayBack
from ajaxspider.explorer.states.builder import StateBuilder
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Exploration, RowCount
from ajaxspider.page.limits import Clock
from ajaxspider.site import thresholds

INTERVAL = 3  # seconds

Counter = Callable[[], tuple[RowCount, ...]]


class Instalments:
    """Hands over states, so that a kill loses only a few seconds. This visit began at the way back ``start``."""

    def __init__(self, job: PageJob, builder: StateBuilder, count: Counter, engine: str, start: WayBack) -> None:
        self._receiver = job.progress
        self._builder = builder
        self._count = count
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
            part = Exploration(
                document.url,
                document.reply.status,
                states,
                "shutdown",
                self._engine,
                row_counts=self._count(),
                first_state=self._start.delivered + self._given,
                way_back=msgspec.to_builtins(self._start),
            )
            self._receiver(part)
        self._given = finished
        # A list that only grows is one state, which takes longer to hand over each time.
        self._due = monotonic() + max(INTERVAL, 20 * (monotonic() - began))


class Allowance:
    """A page's changes and time. The defaults are there for what has no end, so new rows renew them."""

    def __init__(self, job: PageJob, clock: Clock, count: Counter) -> None:
        self.changes = 0
        self.limit = job.max_states
        self._job = job
        self._clock = clock
        self._count = count
        self._rows_at: int | None = None  # the count of changes when rows last came

    def note(self, action: Action, seen: Observation, asked_anew: bool) -> None:
        """Months have no end, and nor has what one request draws anew each time."""
        is_of_list = meaning(action.kind).promises or action.kind.event == "scroll" or bool(action.control.context)
        is_endless = action.control.widget == "calendar" or (bool(seen.network.requests) and not asked_anew)
        if seen.dom.found_page or (seen.text.characters and is_of_list and not is_endless):
            self._rows_at = self.changes
            if self._job.renews_time:
                self._clock.start_anew()
                if self._clock.elapsed() > self._job.timeout:
                    self._job.give_way()

    def is_spent(self) -> bool:
        """Whether the page has had all its changes. If it is still giving rows, it gets as many again."""
        job = self._job
        gives_rows = self._rows_at is not None and self.changes - self._rows_at <= thresholds.IDLE_SCROLLS
        if self.changes >= self.limit and job.renews_states and gives_rows:
            has_total = any(count.stated for count in self._count())
            if self.limit < job.max_states * (thresholds.STATED_INSTALMENTS if has_total else thresholds.INSTALMENTS):
                self.limit += job.max_states
                job.give_way()
        return self.changes >= self.limit
