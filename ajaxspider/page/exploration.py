"""What the exploration of a page gives back."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

StopReason = Literal[
    "exhausted",  # every control was fired, or ruled out
    "served",  # the document as served; no browser ran
    "max_states",
    "max_depth",
    "timeout",
    "incomplete",  # a read that the page needed kept failing, or a control could not be reached again
    "unresponsive",  # a script never returned
    "blocked",  # looks like a bot check, a CAPTCHA or a login wall
    "max_memory",
    "max_nodes",
    "max_bytes",
    "max_frames",
    "max_messages",  # its sockets and streams passed their limits
    "shutdown",
    "unreadable",  # a file that is broken, encrypted, scanned or too large
]
COMPLETE: frozenset[StopReason] = frozenset({"exhausted", "served"})

SAMPLE_LENGTH = 80  # characters of a control's text that its report keeps

EventType = Literal["click", "hover", "select", "scroll", "type"]


class Event(Struct, frozen=True):
    """An action on a control, done ``times`` times in a row."""

    type: EventType
    label: str
    selector: str
    times: int = 1
    context: str = ""  # the first words of the row, card or comment that the control belongs to

    def __str__(self) -> str:
        target = f'"{self.label}"' if self.label else self.selector
        return f"{self.type} {target}" + (f" ×{self.times}" if self.times > 1 else "")


# In an update: whether the rest of a list is stored already. It gets the events that turned the list, the text that
# they gave, and all the lines and data that the page has had.
CaughtUp = Callable[[tuple[Event, ...], str, Collection[str], Sequence[Any]], bool]


def extended(events: tuple[Event, ...], event: Event) -> tuple[Event, ...]:
    """Repeats are counted, so that page 900 of a list does not carry 899 events."""
    if events and (events[-1].type, events[-1].label, events[-1].selector) == (event.type, event.label, event.selector):
        return (*events[:-1], replace(event, times=events[-1].times + 1))
    return (*events, event)


class Link(Struct, frozen=True):
    """An absolute address, encoded as a browser would send it."""

    url: str
    text: str = ""
    hints: str = ""  # the element's class, title and the like, which may say that following it writes
    picture: str = ""  # the file name of the image that it shows, if it has no text


class State(Struct):
    """One view of a page. ``text``, ``links`` and ``data`` hold only what earlier states did not."""

    index: int
    url: str
    title: str
    text: str
    html: str = ""
    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()
    data: tuple[Any, ...] = ()
    stop_reason: StopReason = "exhausted"
    hidden_text: str = ""  # the lines that no reader can bring up

    def stopped(self, reason: StopReason) -> "State":
        return self if reason == self.stop_reason else replace(self, stop_reason=reason)


class SharedState(State):
    """A state of a heavy page. It shares most of its HTML with other states, and joins it only when asked."""

    pieces: tuple[str, ...] = ()

    @property  # type: ignore[misc]
    def html(self) -> str:  # type: ignore[override]
        return "".join(self.pieces)


class Edge(Struct, frozen=True):
    """An action that led from one state to another, by their indexes. One that only adds text is a loop."""

    source: int
    target: int
    event: Event


class Refusal(Struct, frozen=True):
    """A control that was not fired, or a request that was not sent."""

    guard: str  # "read_only", "robots", "private", "rule" or "scheme"
    reason: str
    control: str = ""
    request: str = ""  # method and URL
    rule: str = ""  # the accept rule that would allow it, as JSON, where only evidence was lacking


class ControlReport(Struct):
    """What became of one control."""

    event: Event  # ``times`` is 0 for a control that never fired
    outcome: str
    revealed_by: int | None = None  # an index into Exploration.controls
    characters: int = 0
    sample: str = ""
    requests: tuple[str, ...] = ()
    seconds: float = 0.0
    result: str = ""  # one word for the outcome, for programs
    given_up: bool = False  # it was not fired, or not again, on a guess that it would give nothing new


DoubtCause = Literal[
    "unshown",  # data was fetched for the page, and only part of it was shown
    "promised",  # a total, or a flag such as has_more, speaks of rows that were not seen
    "read_failed",  # a read that feeds text was refused or failed
    "work_left",  # an enabled "next", a placeholder, an empty application
    "unlike_itself",  # much less text than at the last visit
]


class Doubt(Struct, frozen=True):
    """A reason to think that the page has more text than was found."""

    cause: DoubtCause
    evidence: str  # a plain sentence, without its capital and full stop


NEXT_STEPS: dict[DoubtCause, str] = {
    "unshown": "the text was stored from the data; scrapy explore URL shows which control was missed",
    "promised": "scrapy explore URL shows the controls; an accept rule fires one that was missed",
    "read_failed": "check AJAX_LOGIN and the pace, then crawl with -s AJAX_RUN=retry",
    "work_left": "scrapy explore URL shows what was left and why",
    "unlike_itself": "open the page in a browser: the site may be blocking, or the login may have expired",
}


class RowCount(Struct, frozen=True):
    """How many rows of a list in a page's data were fetched, and how many the site says that there are."""

    key: str  # the same wherever this list is shown
    seen: int
    stated: int = 0  # 0 if the site does not say, or this visit cannot tell


class Exploration(Struct, frozen=True):
    """A page's state graph, and how its exploration went."""

    url: str
    status: int
    states: list[State]
    stop_reason: StopReason
    engine: str  # "chromium", "light", "api", "file" or "none"
    edges: tuple[Edge, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    controls: tuple[ControlReport, ...] = ()
    detail: str = ""  # says more about a stop reason that is not in COMPLETE
    actions: int = 0
    requests: int = 0
    seconds: float = 0.0
    # Characters of text, by where they came from.
    served_characters: int = 0
    script_characters: int = 0
    action_characters: int = 0
    doubts: tuple[Doubt, ...] = ()
    search: dict[str, str] = {}  # the values that were searched for, by the names of their steps
    needed_patience: bool = False  # a patient pass gave text that the fast one had missed
    # A long page is explored in instalments.
    first_state: int = 0  # how many states earlier instalments gave
    way_back: Any = None  # plain data that tells the next instalment where to go on, if this one was cut short
    caught_up: bool = False  # an update left a list early, because it had reached rows that are stored already
    row_counts: tuple[RowCount, ...] = ()

    def stopped(self, reason: StopReason, detail: str = "") -> "Exploration":
        """The same page with this stop reason. Only here is one set, so a page and its states always agree."""
        return replace(self, stop_reason=reason, detail=detail, states=[it.stopped(reason) for it in self.states])

    def doubted(self, doubt: Doubt) -> "Exploration":
        return replace(self, doubts=(*self.doubts, doubt)).stopped("incomplete", doubt.evidence)
