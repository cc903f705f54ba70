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
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.page.control import Control, Kind
from ajaxspider.page.exploration import Event, extended
from ajaxspider.page.limits import Clock
from ajaxspider.words.vocabulary import Words

TURNING = ("next", "number")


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
    """Follows which page of a pager the exploration has reached."""

    def __init__(self) -> None:
        self.turns = 0
        self.start = WayBack()  # where this visit began, if it was turned there
        self._last: Action | None = None
        self._yielding: set[Kind] = set()
        self._interrupted: list[Action] = []

    def fired(self, action: Action, seen: Observation) -> None:
        if seen.text.characters:
            self._yielding.add(action.kind)
            if action.kind.role in TURNING:
                self.turns += 1
                self._last = action if seen.replaced else None

    def interrupted(self, action: Action) -> None:
        """The planner has given this action out, so it is not among its leftovers."""
        self._interrupted = [action]

    def way_back(self, delivered: int, leftovers: Iterable[Action]) -> WayBack:
        last = self._last
        if last is None or any(self._is_left_behind(action, last) for action in (*leftovers, *self._interrupted)):
            return WayBack(delivered)
        tabs, page = self.start.tabs, self.start.page or 1
        for step in (*last.chain(), last):
            if step.kind.role == "tab":
                tabs, page = (*tabs, step.control.as_event()), 1
            elif step.kind.role in TURNING and step.control.group == last.control.group:
                page = page + 1 if step.kind.role == "next" else _number(step.control)
            else:
                return WayBack(delivered)
        return WayBack(delivered, tabs, last.control.group, page)

    def _is_left_behind(self, action: Action, last: Action) -> bool:
        """Whether going straight to the pager's last page would pass over this action for good."""
        if action.kind not in self._yielding or action.control.group == last.control.group:
            return False
        cause = action.cause
        while cause is not None and cause.kind.role not in TURNING:
            cause = cause.cause
        return bool(action.streak) or cause not in (None, last)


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
        targets = [(_number(it), it) for role, it in pager if role == "number"]
        targets += [(at + 1, it) for role, it in pager if role == "next"]
        steps = {number: control for number, control in targets if at < number <= way.page}
        if not steps or not (seen := await fire(steps[at := max(steps)])).text.shown or page.has_strayed:
            return Turned(events, None)
    return Turned(events, seen.text.lines)


def _number(control: Control) -> int:
    return int("".join(filter(str.isdecimal, control.label))[:9] or 0)
