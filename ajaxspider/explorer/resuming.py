"""Lets a long page go on where an earlier visit had to stop.

A visit may always start again from the top: what is stored already then counts against no limit, and is not given to
the callback twice. Where one pager was all that was left to do, it is turned straight to its page instead.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from ajaxspider.browser.agent import call
from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.page.control import Control, Kind
from ajaxspider.page.exploration import Event, extended
from ajaxspider.page.limits import Clock
from ajaxspider.words.vocabulary import Words


class WayBack(Struct, frozen=True, omit_defaults=True):
    """Stored as JSON with a page that is not finished."""

    delivered: int = 0  # how many of the stored states the callback has had; after a kill, not all
    tabs: tuple[Event, ...] = ()  # those that show the pager
    pager: str = ""  # its controls' group; empty if the page has to be gone through from the top
    page: int = 0


class Turned(Struct, frozen=True):
    events: tuple[Event, ...]
    lines: tuple[str, ...] | None  # the new ones on the page that was reached; None if it was not


class Earlier:
    """The text that earlier visits of this run have stored."""

    def __init__(self, way_back: Any, texts: Sequence[str]) -> None:
        try:
            way = msgspec.convert(way_back, WayBack)
        except msgspec.ValidationError:  # there is none, or another release wrote it
            way, texts = WayBack(), ()
        self.way = way if way.delivered <= len(texts) else WayBack()
        self.delivered = Counter(line for text in texts[: self.way.delivered] for line in text.split("\n"))
        self._stored = {line for text in texts for line in text.split("\n")}

    def has_most_of(self, lines: Sequence[str]) -> bool:
        """Not all of them, since votes and relative dates move on between two visits."""
        if not self._stored or not lines:
            return False
        return 2 * sum(len(line) for line in lines if line in self._stored) > sum(map(len, lines))


class Position:
    """Follows which pages of a pager the exploration has shown. The planner may take them in any order."""

    def __init__(self) -> None:
        self.turns = 0
        self._start = WayBack()  # where this visit began, if it was turned there
        self._at: int | None = 1  # None while it is not known
        self._pages: dict[Action, int | None] = {}  # where each turn led
        self._groups: set[str] = set()
        self._last: Action | None = None
        self._yielding: set[Kind] = set()
        self._interrupted: list[Action] = []

    def loaded(self, start: WayBack) -> None:
        self._start, self._at = start, start.page or 1

    def went_back(self, action: Action) -> None:
        turn = _turn_before(action)
        self._at = self._pages.get(turn) if turn else self._start.page or 1

    def fired(self, action: Action, seen: Observation) -> None:
        role, is_turn = action.kind.role, meaning(action.kind).advances and seen.replaced
        if seen.text.characters:
            self._yielding.add(action.kind)
            self.turns += meaning(action.kind).advances
        if is_turn:
            self._at = (self._at and self._at + 1) if role == "next" else _number(action.control) or None
            self._pages[action], self._last = self._at, action
            self._groups.add(action.control.group)
        elif seen.replaced and not action.control.context:
            self._at = 1 if role == "tab" and not self._pages else None

    @property
    def is_before_start(self) -> bool:
        """Whether a visit that was turned to its page has now gone back from there."""
        return bool(self._start.pager) and self._at is not None and self._at < self._start.page

    def interrupted(self, action: Action) -> None:
        """The planner has given this action out, so it is not among its leftovers."""
        self._interrupted = [action]

    def way_back(self, delivered: int, leftovers: Iterable[Action]) -> WayBack:
        """To the last page before the first one that was not shown."""
        last, shown, page = self._last, set(self._pages.values()), self._start.page or 1
        if last is None or len(self._groups) > 1:
            return WayBack(delivered)
        while page + 1 in shown:
            page += 1
        chains = (step for step in last.chain() if not meaning(step.kind).advances)
        tabs = [(step.kind.role, step.control.as_event()) for step in chains]
        pending = (it for it in (*leftovers, *self._interrupted) if it.control.group != last.control.group)
        if any(role != "tab" for role, _ in tabs) or any(self._is_passed_over(action, page) for action in pending):
            return WayBack(delivered)
        return WayBack(delivered, (*self._start.tabs, *(event for _, event in tabs)), last.control.group, page)

    def _is_passed_over(self, action: Action, page: int) -> bool:
        """Whether going straight to a page would leave this action out for good."""
        if action.kind not in self._yielding:
            return False
        turn = _turn_before(action)
        return bool(action.streak) or (turn is not None and (self._pages.get(turn) or 0) < page)


def _turn_before(action: Action) -> Action | None:
    cause = action.cause
    while cause is not None and not meaning(cause.kind).advances:
        cause = cause.cause
    return cause


async def turn_to(way: WayBack, page: LivePage, clock: Clock, words: Words, events: tuple[Event, ...]) -> Turned:
    """Show a pager's page by as few clicks as its numbers allow. The time is not counted."""
    seen, at = Observation(), 1

    async def fire(control: Control) -> Observation:
        nonlocal events
        here = events = extended(events, control.as_event())
        began = clock.elapsed()
        seen = await page.act(control, lambda: here, call("act", control.node, control.event, False))
        clock.refund(clock.elapsed() - began)
        return seen

    for tab in way.tabs:
        if (control := next((it for it in page.controls.present.values() if it.as_event() == tab), None)) is None:
            return Turned(events, None)
        await fire(control)
    while at < way.page:
        pager = [(words.role(it), it) for it in page.controls.present.values() if it.group == way.pager]
        # Of a number and a "next" that lead to one page, the later entry stands.
        targets = [(_number(it), it) for role, it in pager if role == "number" or it.label.isdecimal()]
        targets += [(at + 1, it) for role, it in pager if role == "next"]
        steps = {number: control for number, control in targets if at < number <= way.page}
        if not steps or not (seen := await fire(steps[at := max(steps)])).text.shown or page.has_strayed:
            return Turned(events, None)
    return Turned(events, seen.text.lines)


def _number(control: Control) -> int:
    return int("".join(filter(str.isdecimal, control.label))[:9] or 0)
