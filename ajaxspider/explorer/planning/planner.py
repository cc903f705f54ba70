"""Chooses the next action. It sees only controls and observations, so it runs without a browser."""

from collections.abc import Callable

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import PAGING, Action, ControlKey
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import PageStats, SiteStats
from ajaxspider.explorer.planning.nesting import Nesting
from ajaxspider.explorer.planning.queue import ActionQueue
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control, Kind
from ajaxspider.page.dom import Place

PATIENCE = 2  # a pager may pass through this many known pages, less one, on its way to new ones


class Planner:
    def __init__(
        self,
        controls: ControlIndex,
        rules: Rules,
        site: SiteStats,
        log: ControlLog,
        locate: Callable[[Control], Place],
        max_streak: int,
    ) -> None:
        self.controls = controls
        self.stats = PageStats(site)
        self._rules = rules
        self._log = log
        self._max_streak = max_streak
        self._nesting = Nesting(locate)
        self._queue = ActionQueue(self.stats, self._nesting)
        self._kinds: dict[ControlKey, Kind] = {}
        self._latest: dict[ControlKey, Action] = {}
        self._revealers: dict[ControlKey, ControlKey] = {}  # the fold or tab that first showed each control
        self._scrollers: set[ControlKey] = set()
        self._lookups: set[ControlKey] = set()
        self._exits: dict[ControlKey, int] = {}  # the controls on the page that dismiss an overlay, by preference
        self._proven_exits: set[ControlKey] = set()
        self._last: Action | None = None
        self._batch = 0

    def choose(self) -> tuple[Action, bool] | None:
        """The next action, and whether the page has to be led back to it. None when there is no more to do."""
        while action := self._queue.pop_ready():
            if self._approve(action):
                return action, False
        while action := self._queue.pop_parked():
            if not action.streak and self.stats.has_fired(action.key) and self.stats.independent(action.displaced_by):
                continue
            if not self.stats.worth_going_back(action):
                self._log.skipped(action, "not worth going back for")
            elif self._approve(action):
                harmless = self.stats.independent(action.displaced_by) and action.key in self.controls.present
                undisturbed = action.streak > 0 and action.cause is self._last and action.key in self.controls.present
                return action, not (harmless or undisturbed)
        return None

    def exit_before(self, action: Action) -> Action | None:
        """The control that dismisses an overlay in the way of this action. Declining comes before agreeing."""
        if action.control.overlay or not self._exits:
            return None
        key = min(self._exits, key=self._exits.__getitem__)
        del self._exits[key]
        return Action(key, self.controls.present[key], self._kinds[key])

    def leftovers(self) -> list[Action]:
        return [*self._queue.ready.values(), *self._queue.parked]

    def loaded(self) -> None:
        """The page has been loaded, or loaded again."""
        self._last = None
        self.passed(None)

    def passed(self, step: Action | None) -> None:
        """The page changed on the way to an action, or by itself."""
        self._last = step or self._last
        self._take_stock(step, None)

    def arrived(self, action: Action) -> None:
        """The page is back where an action belongs, and so where its siblings do."""
        present = self.controls.present
        siblings = {other.key: other for other in self._queue.parked if other.cause is action.cause}
        self._queue.add([other for key, other in siblings.items() if key in present and key != action.key])

    def unreachable(self, action: Action) -> None:
        """Its siblings would cost a reload each, and fail alike."""
        for other in [action, *(other for other in self._queue.parked if other.cause is action.cause)]:
            if other.kind == action.kind and other.key not in self.controls.present:
                self._queue.parked.pop(other, None)
                self._log.skipped(other, "the page could not be led back to it")

    def fired(self, action: Action, seen: Observation) -> None:
        action.control = self.controls.present.get(action.key, action.control)  # it may have been drawn again
        result = self.stats.learn(action, seen)
        self._log.fired(action, seen, result)
        self._nesting.learn(action.control, seen)
        if (
            action.armed_by
            and action.cause
            and not action.streak
            and self._nesting.apart(action.control, action.cause.control)
        ):
            self.stats.separate(action.armed_by)
        if not seen.silent:
            self._last = action
        if action.streak and action.cause and seen.yielded:
            action.cause.repeated = True
        self._batch += 1
        if seen.yielded and seen.replaced and action.kind.role in ("next", "number") and not action.streak:
            self._save_rewinds(action)
        if result != "wrote":
            self._repeat(action, seen)
        appeared, vanished = self._take_stock(action, seen)
        if not seen.yielded and action.control.overlay and action.key in vanished:
            self._proven_exits.add(action.key)
        if seen.replaced and not seen.network.refused:
            self._rearm(action, seen, set(appeared))
        if seen.yielded and action.kind.event != "scroll":
            self._rearm_scrollers(action, seen)
        if action.kind.event == "select" and not (seen.text.shown or seen.network.refused or seen.dom.destinations):
            self._arm_lookup(action)

    def _approve(self, action: Action) -> bool:
        if refusal := self._rules.refusal(action.control):
            self._log.refused(action, *refusal)
        elif self._rules.too_deep(action.depth):
            self._log.too_deep(action)
        elif objection := self.stats.objection(action):
            self._log.skipped(action, objection)
        else:
            return True
        return False

    def _action(self, key: ControlKey, cause: Action | None) -> Action:
        kind = self._kinds[key]
        # The next page of a list is no deeper than this one.
        onward = cause is not None and (cause.key == key or {cause.kind.role, kind.role} <= PAGING)
        depth = cause.depth + (not onward) if cause else 1
        action = Action(key, self.controls.present[key], kind, cause, self._batch, depth, previous=self._last)
        self._latest[key] = action
        return action

    def _repeat(self, action: Action, seen: Observation) -> None:
        """A control that keeps yielding is fired again, after all that it has revealed."""
        if action.key not in self.controls.present or seen.network.refused or seen.dom.hung or seen.dom.strayed:
            return
        misses = 0 if seen.yielded else action.misses + 1
        if action.kind.event == "scroll":
            again = seen.dom.moved
        elif seen.yielded:
            again = self.stats.worth_repeating(action)
        else:
            again = seen.replaced and misses < PATIENCE and (action.kind.role == "next" or action.streak > 1)
        if not again:
            return
        repeat = self._action(action.key, action)
        repeat.streak, repeat.misses = action.streak + 1, misses
        if repeat.streak == self._max_streak or seen.network.stalled:
            self._queue.park(repeat, last=True)  # an endless list must leave the other controls their turn
        else:
            self._queue.add([repeat])

    def _save_rewinds(self, paging: Action) -> None:
        """A "previous" that was there before a pager moved would show only known pages from here on."""
        if paging.cause is None or paging.cause.kind.role not in PAGING:
            for action in list(self._queue.ready.values()):
                if action.cause is paging.cause and self._rules.turns_back(action.control, action.kind):
                    action.rewinds = True
                    self._queue.park(action)

    def _take_stock(self, cause: Action | None, seen: Observation | None) -> tuple[list[ControlKey], list[ControlKey]]:
        appeared, vanished = self.controls.take()
        self._batch += 1
        for key in reversed(vanished):
            self._scrollers.discard(key)
            self._lookups.discard(key)
            self._exits.pop(key, None)
            if action := self._queue.ready.get(key):
                self._queue.park(action)
                if cause and seen:
                    self._note_displacement(cause.kind, action.kind)
        actions = [action for key in appeared if (action := self._greet(key, cause, seen))]
        self._queue.add(actions)
        return appeared, vanished

    def _greet(self, key: ControlKey, cause: Action | None, seen: Observation | None) -> Action | None:
        """The action, if any, for a control that has just appeared."""
        control = self.controls.present[key]
        kind = self._kinds.setdefault(key, self._rules.kind_of(control))
        if control.weak and kind.role in ("next", "more") and (key.label or kind.role == "next"):
            control.weak = False
        self._nesting.notice(control)
        if kind.event == "scroll":
            self._scrollers.add(key)
        if self._rules.looks_up(control):
            self._lookups.add(key)
        preference = 0 if key in self._proven_exits else self._rules.exit_preference(control, kind.role, cause is None)
        if preference is not None:
            self._exits[key] = preference
        known = self._latest.get(key)
        if known is None:
            if cause and cause.kind.role not in PAGING:
                self._revealers[key] = cause.key
            elif cause and cause.key in self._revealers:
                self._revealers[key] = self._revealers[cause.key]
            return self._action(key, cause)
        same_pager = cause is not None and {cause.kind.role, kind.role} <= PAGING
        is_other = bool(cause and seen and self._came_with_content(key, cause, seen))
        is_same = not is_other and (bool(key.context) or same_pager)
        if is_same and known in self._queue.parked and known.displaced_by is None:
            return None if known.rewinds else known
        if is_same or not (cause and seen and seen.yielded):
            return None
        if not is_other and (self.stats.is_inert(kind) or cause.kind == kind):
            return None
        action = self._action(key, cause)
        action.armed_by = (cause.kind, kind)
        return action

    def _rearm(self, outer: Action, seen: Observation, appeared: set[ControlKey]) -> None:
        """Controls that depend on replaced content start afresh, and what they still owed the old is parked."""
        armed = []
        for key, control in self.controls.present.items():
            kind = self._kinds[key]
            pair = (outer.kind, kind)
            if key in appeared or key == outer.key or kind.event == "scroll":
                continue
            if control.weak and kind not in self.stats.site.fruitful:
                continue
            if not (self._came_with_content(key, outer, seen) or self._depends_on(key, outer)):
                continue
            self._note_displacement(*pair)
            if pending := self._queue.ready.get(key):
                pending.displaced_by = pair
                self._queue.park(pending)
            if seen.yielded:
                armed.append(self._action(key, outer))
                armed[-1].armed_by = pair
        self._queue.add(armed)

    def _came_with_content(self, key: ControlKey, outer: Action, seen: Observation) -> bool:
        """A new element among new text is a new control, though it looks like one that was there."""
        is_new = seen.yielded and key in self.controls.rebuilt and outer.key in self.controls.present
        # A record's words tell its controls apart, unless the outer control is in that record too.
        return (
            is_new
            and key.context in ("", outer.key.context)
            and self._nesting.is_shown_by(self.controls.present[key], outer.control, seen)
        )

    def _depends_on(self, key: ControlKey, outer: Action) -> bool:
        kind = self._kinds[key]
        if self.stats.independent((outer.kind, kind)) or self.stats.is_inert(kind):
            return False
        if not self._nesting.is_inner(self.controls.present[key], kind, outer):
            return False
        # The fold that revealed the outer control would only close again.
        revealer = self._revealers.get(outer.key)
        while revealer is not None and revealer != key:
            revealer = self._revealers.get(revealer)
        return revealer is None

    def _arm_lookup(self, choice: Action) -> None:
        """A choice that shows nothing by itself may be waiting for the button after it."""
        present = self.controls.present
        buttons = [key for key in self._lookups if present[key].node > choice.control.node]
        if buttons:
            self._last = choice
            self._queue.add([self._action(min(buttons, key=lambda key: present[key].node), choice)])

    def _rearm_scrollers(self, cause: Action, seen: Observation) -> None:
        for key in self._scrollers:
            if key not in self._queue.ready:
                self._queue.add([self._action(key, cause)])
            self._queue.ready[key].restart |= seen.replaced

    def _note_displacement(self, outer: Kind, inner: Kind) -> None:
        if outer != inner and inner.event != "scroll" and not {outer.role, inner.role} <= PAGING:
            self.stats.site.displaces[outer].add(inner)
