"""Tells a page's polling from its reads, by how its requests behave. Nothing else decides that."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from time import time
from typing import Literal

from cachetools import LRUCache

from ajaxspider.page.http import PageReply, PageRequest

MAX_POLLS = 20  # that are sent for a page; of long polls, for each action
MAX_LAPS = 1000  # of a loop of reads, during one action
MAX_HELD_LAPS = 10  # in a row, after which a loop is a long poll even if it brings news
HELD_SECONDS = 1.0  # a server that takes this long to answer may be holding the request on purpose
SURELY_HELD_SECONDS = 5.0
SAMPLE_BYTES = 1 << 16
_RANDOM = re.compile(r"0\.\d{6,}|\b(?:_|r|rnd|rand|random|nocache)=\d{6,}")
_TIME = re.compile(r"(?<!\d)(\d{10})(?:\d{3})?(?:\.\d+)?(?!\d)")
_SEPARATOR = re.compile(r'[?&=,:"\s]')
_FIGURE = re.compile(rb"(?<![\w\\-])[A-Za-z_-]*+\d[\w-]*")  # but not JSON's escapes, which spell text

Verdict = Literal["read", "poll", "long poll", "excess"]


@dataclass(frozen=True, slots=True)
class Facts:
    """What the agent knows when a request is made."""

    size: int  # rises as the page grows
    pauses: int  # rises as the page waits on timers
    cause: str  # "action", "background" or "other"


@dataclass(eq=False)
class Lap:
    """A request, seen as a possible lap of a loop: one that begins after an earlier one like it has ended."""

    address: str
    step: int
    previous: "Lap | None" = None
    verdict: Verdict = "read"
    count: int = 0  # of the laps before it
    idle: float = 0.0  # at 1, the loop has gone on too long without adding to the page
    held: int = 0  # laps in a row that the server held, up to this one
    held_for_nothing: int = 0  # the same, of those that also brought nothing new
    is_duplex: bool = False  # the page also sends to this address by another method
    is_long_poll: bool = False  # the loop has proved to be one
    cut_short: bool = False  # the loop stops being waited for here, although it still added to the page
    facts: Facts | None = None
    seconds: float | None = None  # on the wire; None until it has ended
    answer: bytes = b""
    is_stale: bool = False  # its answer said nothing new

    @cached_property
    def is_alike(self) -> bool:
        """Whether it asks what the previous lap asked, but for tokens."""
        return self.previous is not None and _differ_in_tokens(self.previous.address, self.address)

    @property
    def hold_limit(self) -> float | None:
        """After how many seconds without an answer it is taken for a long poll."""
        if not self.count or not self.is_alike or not (previous := self.previous):
            return None
        was_held = previous.held_for_nothing or previous.verdict == "long poll"
        margin = 0 if was_held else 2 * (previous.seconds or 0)  # for a server that is only slow
        return margin + (HELD_SECONDS if self.is_duplex or previous.is_stale else SURELY_HELD_SECONDS)


class Polling:
    """Follows the loops among one page's requests: ``begin``, ``judge`` and ``end`` for each request."""

    def __init__(self) -> None:
        self._by_address: LRUCache[str, Lap] = LRUCache(256)
        self._by_path: LRUCache[str, dict[str, Lap]] = LRUCache(256)  # and then by method
        self._step = 0
        self._polls = 0
        self._long_polls = 0

    def action_began(self) -> None:
        self._step += 1
        self._long_polls = 0

    def begin(self, request: PageRequest) -> Lap:
        """A lap that has a ``previous`` is worth the agent's facts."""
        body = request.body.decode("latin-1") if len(request.body) < 2048 else str(hash(request.body))
        address = _without_cache_busters(f"{request.method} {request.url} {body}")
        lap = Lap(address, self._step, self._by_address.get(address))
        self._by_address[address] = lap
        if request.kind in ("data", "stream"):
            methods = self._by_path.setdefault(request.url.partition("?")[0], {})
            last, methods[request.method] = methods.get(request.method), lap
            lap.is_duplex = request.method == "GET" and "POST" in methods
            goes_on = last and last.seconds is not None and (last.step == lap.step or last.verdict != "read")
            lap.previous = lap.previous or (last if goes_on else None)
        return lap

    def judge(self, lap: Lap, facts: Facts | None) -> Verdict:
        lap.facts = facts
        if previous := lap.previous:
            lap.verdict = _verdict(lap, previous)
            previous.previous = None  # or a loop would keep all its laps
        self._polls += lap.verdict == "poll"
        self._long_polls += lap.verdict == "long poll"
        if {"poll": self._polls, "long poll": self._long_polls}.get(lap.verdict, 0) > MAX_POLLS:
            lap.verdict = "excess"
        return lap.verdict

    def end(self, lap: Lap, reply: PageReply | None, seconds: float) -> None:
        previous = lap.previous
        lap.seconds, lap.answer = seconds, reply.body[:SAMPLE_BYTES] if reply else b""
        lap.is_stale = len(lap.answer) <= 4 or (previous is not None and gist(previous.answer) == gist(lap.answer))
        if seconds >= HELD_SECONDS:
            lap.held = 1 + (previous.held if previous and lap.count else 0)
            lap.held_for_nothing = lap.is_stale * (1 + (previous.held_for_nothing if previous and lap.count else 0))
        # Slow reads of different things may all be empty, so they need more laps to prove anything.
        lap.is_long_poll |= lap.held_for_nothing >= (2 if lap.is_alike else 5)


def gist(message: bytes) -> int:
    """A digest of a message without its figures and ids, which change even when nothing has happened."""
    return hash(_FIGURE.sub(b"", message[:SAMPLE_BYTES]))


def _verdict(lap: Lap, previous: Lap) -> Verdict:
    facts, before = lap.facts, previous.facts
    cause = facts.cause if facts else "other"
    if cause == "action":
        return "read"
    if previous.is_long_poll and (lap.is_alike or cause == "background" or lap.step == previous.step):
        lap.is_long_poll = True
        return "long poll"
    if previous.verdict == "long poll" and lap.is_alike:
        lap.count, lap.is_long_poll = previous.count + 1, lap.is_duplex
        return "long poll" if lap.is_duplex else "read"  # until the server holds this one too
    if cause == "background" and (lap.is_alike or previous.verdict != "read"):
        return "poll"
    if lap.step != previous.step:
        return "read"
    lap.count = previous.count + 1
    has_grown = bool(facts and before and facts.size > before.size)
    has_paused = bool(facts and before and facts.pauses > before.pauses)
    lap.idle = 0 if has_grown else previous.idle + 1 / _patience(lap.address == previous.address, previous, has_paused)
    if lap.count >= MAX_LAPS or (previous.held >= MAX_HELD_LAPS and lap.is_alike):
        lap.cut_short, lap.is_long_poll = has_grown, lap.count < MAX_LAPS
        return "long poll" if lap.is_long_poll else "poll"
    return "poll" if lap.idle > 0.999 else "read"


def _patience(is_same: bool, previous: Lap, has_paused: bool) -> float:
    """For how many laps like this a loop may add nothing to the page. Some gather all their parts first."""
    is_stale = previous.is_stale or previous.seconds is None
    if is_same and (is_stale or has_paused):
        return 3
    if is_stale and has_paused:
        return 8
    return 100 if is_same or is_stale else math.inf


def _differ_in_tokens(one: str, other: str) -> bool:
    """A token keeps its length and is no plain number, unlike the number of a page or of a record."""
    pieces, others = _SEPARATOR.split(one), _SEPARATOR.split(other)
    return len(pieces) == len(others) and all(
        a == b or (len(a) == len(b) >= 6 and not a.isdigit()) for a, b in zip(pieces, others, strict=True)
    )


def _without_cache_busters(address: str) -> str:
    """Random figures and the present time go. Any other long figure may be an id."""
    return _TIME.sub(lambda found: "" if abs(int(found[1]) - time()) < 3600 else found[0], _RANDOM.sub("", address))
