"""The actions that are still to be done, and their order."""

from collections.abc import Iterator
from typing import NamedTuple

from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.learning import PageStats
from ajaxspider.explorer.planning.nesting import Nesting
from ajaxspider.explorer.planning.pagers import number_of
from ajaxspider.explorer.planning.roles import LAST_TIER, is_first_move, meaning
from ajaxspider.page.control import Kind, Role


class Rank(NamedTuple):
    """The lowest goes first."""

    is_doubted: bool
    waits: bool
    tier: float
    age: int
    place: float


class ActionQueue:
    """An action is ready if its control is on the page now, and parked if the page has to be led back to it."""

    def __init__(self, stats: PageStats, nesting: Nesting) -> None:
        self.ready: dict[ControlKey, Action] = {}
        self.parked: dict[Action, None] = {}
        self._stats = stats
        self._nesting = nesting
        self._stacks: dict[Kind, list[Action]] = {}  # may still hold actions that are no longer ready
        self._last_number = 0

    def add(self, actions: list[Action]) -> None:
        """The first of them is taken first."""
        for action in reversed(actions):
            self.parked.pop(action, None)
            self.ready[action.key] = action
            self._stacks.setdefault(action.kind, []).append(action)

    def park(self, action: Action) -> None:
        if self.ready.get(action.key) is action:
            del self.ready[action.key]
        self.parked[action] = None

    def remove(self, action: Action) -> None:
        self.park(action)
        del self.parked[action]

    def park_last(self, actions: list[Action]) -> None:
        """They wait for all that are parked already."""
        for action in actions:
            self.park(action)
        self.parked = dict.fromkeys(actions) | self.parked

    def ready_with_role(self, role: Role) -> list[Action]:
        stacks = (stack for kind, stack in self._stacks.items() if kind.role == role)
        return [action for stack in stacks for action in stack if self.ready.get(action.key) is action]

    def ready_like(self, action: Action) -> Iterator[Action]:
        """Those of its kind, in their order."""
        return (it for it in reversed(self._stacks.get(action.kind, [])) if self.ready.get(it.key) is it)

    def pop_ready(self) -> Iterator[Action]:
        """The ready actions, best first. Call it anew once one has been fired, since that may change the order."""
        ranks: dict[Action, Rank] = {}  # most actions are passed over, and ranking all kinds for each would be slow

        def rank(kind: Kind) -> Rank:
            if (action := self._stacks[kind][-1]) not in ranks or ranks[action].waits:
                ranks[action] = self._rank(kind)
            return ranks[action]

        while self._tidy_stacks():
            stack = self._stacks[kind := min(self._stacks, key=rank)]
            yield self.ready.pop((self._next_number(stack) if kind.role == "number" else stack[-1]).key)

    def pop_parked(self) -> Action:
        return self.parked.popitem()[0]

    def _tidy_stacks(self) -> bool:
        """Returns whether any action is ready."""
        for kind, stack in list(self._stacks.items()):
            while stack and self.ready.get(stack[-1].key) is not stack[-1]:
                stack.pop()
            if not stack:
                del self._stacks[kind]
        return bool(self._stacks)

    def _rank(self, kind: Kind) -> Rank:
        action = self._stacks[kind][-1]
        if action.is_urgent:
            return Rank(False, False, -1, 0, 0)
        site = self._stats.site
        # Whatever would take another ready control away waits for it, unless that would do the same.
        waits = any(
            other in self._stacks and kind not in site.displaced_by(other) and not self._is_last(other)
            for other in site.displaced_by(kind)
        )
        # A page number would take "next" out of its order, even while that waits for the rows of this page.
        waits |= kind.role == "number" and any(
            other.role == "next" and stack[-1].control.group == action.control.group and not self._stats.doubts(other)
            for other, stack in self._stacks.items()
        )
        tier: float = self._tier(action)
        if kind.event == "scroll" and waits:  # for the controls in its rows, but not for a pager that waits as well
            waits, tier = False, 1.5
        # The later on the page, the further inside. A guess at a part of a control comes just after the whole.
        control = action.control
        node = control.within - 0.5 if control.weak and control.within else control.node
        return Rank(self._stats.doubts(kind) and kind.event != "scroll", waits, tier, -action.batch, -node)

    def _is_last(self, kind: Kind) -> bool:
        if meaning(kind).tier == LAST_TIER:
            return self._stacks[kind][-1].requeued_by is None
        return self._stats.doubts(kind)

    def _tier(self, action: Action) -> int:
        """Controls that add come before those that replace, and of those the innermost come first."""
        kind = action.kind
        if kind.event == "scroll" or is_first_move(kind):
            return 0
        if (tier := meaning(kind).tier) is not None:
            return tier
        if self._stats.site.replaces(kind) and not action.control.context:
            return 2 if action.streak else 4
        return 4 if action.control.group in self._nesting.turning and not action.control.context else 1

    def _next_number(self, stack: list[Action]) -> Action:
        """Upwards, so that a sliding window of page numbers keeps the next one in view."""
        newest = stack[-1].control.group
        actions = [
            action for action in stack[-50:] if self.ready.get(action.key) is action and action.control.group == newest
        ]
        action = min(
            actions, key=lambda action: ((ahead := number_of(action.key) - self._last_number) <= 0, abs(ahead))
        )
        self._last_number = number_of(action.key) if len(actions) > 1 else 0
        return action
