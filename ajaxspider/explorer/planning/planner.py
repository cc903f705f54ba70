"""Chooses the next action. It sees only controls and observations, so it runs without a browser."""

from collections.abc import Callable
from itertools import islice
from uuid import uuid4

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.approval import Approval
from ajaxspider.explorer.planning.batches import MOST_COMPANIONS, Batches
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import PageStats, SiteStats
from ajaxspider.explorer.planning.nesting import Nesting
from ajaxspider.explorer.planning.pagers import Walk
from ajaxspider.explorer.planning.queue import ActionQueue
from ajaxspider.explorer.planning.repeated_page import RepeatedPage
from ajaxspider.explorer.planning.requeuer import Requeuer
from ajaxspider.explorer.planning.results import Result, content_only
from ajaxspider.explorer.planning.roles import Roles, both_page, meaning
from ajaxspider.explorer.planning.shared import SharedControls
from ajaxspider.explorer.planning.worth import Worth
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control
from ajaxspider.page.dom import Place


class Planner:
    """Makes an action of each control that appears, and of each that an outer control has given new content.

    ``page`` tells this page from the others of its site. ``must_click`` picks out, by address, the links that are
    fired although they could be queued. For ``patient`` and ``shares_lessons``, see Worth.
    """

    def __init__(
        self,
        controls: ControlIndex,
        rules: Rules,
        site: SiteStats,
        log: ControlLog,
        locate: Callable[[Control], Place],
        max_streak: int,
        *,
        page: str = "",
        patient: bool = False,
        must_click: Callable[[str], bool] = lambda address: False,
        shares_lessons: bool = True,
    ) -> None:
        self.controls = controls
        self.stats = PageStats(site)
        self.patient = patient
        self.roles = Roles(rules)
        self._log = log
        self._max_streak = max_streak
        self._worth = Worth(self.stats, patient, shares_lessons)
        self._shared = SharedControls(site, page or uuid4().hex)
        self._batches = Batches()
        self._nesting = Nesting(locate)
        self._queue = ActionQueue(self.stats, self._nesting)
        self._requeuer = Requeuer(controls, self._queue, self._nesting, self.stats, self._action)
        self.repeated_page = RepeatedPage(site)
        lessons = (self._shared.objection, self.repeated_page.objection) if shares_lessons and not patient else ()
        self.approval = Approval(rules, self.stats, self._worth, lessons, log, must_click)
        self._labels: dict[str, None] = {}  # of all its controls, in the order in which they came
        self._latest: dict[ControlKey, Action] = {}
        self._exits: dict[ControlKey, int] = {}  # the controls on the page that dismiss an overlay, by preference
        self._proven_exits: set[ControlKey] = set()
        self._walks: dict[Action, Walk] = {}  # by the last click of each
        self._last: Action | None = None
        self._batch = 0

    def choose(self) -> tuple[Action, bool] | None:
        """The next action, and whether the page has to be led back to it. None when there is no more to do."""
        for action in self._queue.pop_ready():
            if self.approval.approves(action):
                action.companions = self._companions(action)
                return action, False
        while self._queue.parked:
            action = self._queue.pop_parked()
            is_intact = self._is_intact(action)
            if is_intact and not action.streak and self.stats.has_fired(action.key):
                continue
            if not self._worth.going_back(action):
                self._log.given_up(action, "it is not worth going back for")
            elif self.approval.approves(action):
                harmless = is_intact and action.key in self.controls.present
                undisturbed = action.streak > 0 and action.cause is self._last and action.key in self.controls.present
                action.is_return = not (harmless or undisturbed)
                return action, action.is_return
        return None

    def exit_before(self, action: Action) -> Action | None:
        """The control that dismisses an overlay in the way of this action. Declining comes before agreeing."""
        if action.control.overlay or not self._exits:
            return None
        key = min(self._exits, key=self._exits.__getitem__)
        del self._exits[key]
        return Action(key, self.controls.present[key], self._requeuer.kinds[key])

    def leftovers(self) -> list[Action]:
        return [*self._queue.ready.values(), *self._queue.parked]

    def left_undone(self) -> list[Control]:
        """The "next" and "more" controls that were given up, although their kind has given text on this page."""
        return [
            action.control for action in self.approval.undone.values() if self.stats.tally.count(action.kind, "new")
        ]

    def drop_pager(self, action: Action) -> None:
        """Turn that action's pager no more. What its last page revealed is still fired."""
        self.approval.dropped.append(action)

    def addressed(self, action: Action) -> None:
        """A row needs no click, since the address that it leads to is known."""
        self._log.skipped(action, "its address is made as those of the rows before it were, and is queued")
        self.stats.note_card(action, has_opened=True)

    def click_after_all(self, actions: list[Action]) -> None:
        for action in actions:
            self.stats.note_card(action, has_opened=False)
            self._queue.park(action)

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
        for step in filter(None, (action, action.cause)):
            step.control = self.controls.present.get(step.key, step.control)  # it may have been drawn again
        whole, seen = seen, seen if self.patient else content_only(action, seen, self.stats.site.memory.seen)
        asked_anew = self.stats.asks_anew(seen)
        result = self.stats.learn(action, seen)
        self._log.fired(action, whole, result)
        self._batches.learn(action, whole)
        self._account_for_companions(action, result)
        self.approval.undone.pop(action.key, None)
        self._nesting.learn(action.control, seen)
        action.showed = seen.text.shown > 0
        if not seen.silent:
            self._last = action
        if action.streak and action.cause and seen.yielded:
            action.cause.repeated = True
        self._batch += 1
        role = meaning(action.kind)
        if seen.yielded and seen.replaced and role.pages and role.promises and not action.streak:
            self._save_rewinds(action)
        if result != "wrote":
            self._repeat(action, seen, asked_anew)
        labels_before = len(self._labels)
        appeared, vanished = self._take_stock(action, seen)
        if action.kind.role == "next":
            self._follow_walk(action, seen)
        if action.streak + 1 == self._max_streak and role.pages:
            self._hold_back_numbers(action)
        self._shared.learn(action, whole, sorted(islice(reversed(self._labels), len(self._labels) - labels_before)))
        self.repeated_page.learn(action, whole)
        if not seen.yielded and action.key in vanished:
            self.stats.tally.add(action.kind, "closed")
            if action.control.overlay:
                self._proven_exits.add(action.key)
        if self._requeuer.after(action, seen, set(appeared), asked_anew):
            self._last = action  # it changed nothing that can be seen, and is still a step of the way

    def _companions(self, action: Action) -> tuple[Action, ...]:
        is_one_shot = action.control.aria == "expander" or not self._worth.repeating(action)
        if self.patient or not (is_one_shot and self._batches.suits(action)):
            return ()
        alike = (it for it in self._queue.ready_like(action) if self._batches.suits(it))
        others = [self._queue.ready.pop(it.key) for it in list(islice(alike, MOST_COMPANIONS))]
        return tuple(filter(self.approval.approves, others))

    def _account_for_companions(self, action: Action, result: Result) -> None:
        """A page may ignore all clicks but one in a moment, so one that changed nothing is fired again by itself."""
        missed = [it for it in action.companions if it.goes_alone and it.key in self.controls.present]
        action.companions = tuple(it for it in action.companions if not it.goes_alone)
        self._queue.add(missed)
        for companion in action.companions:
            self._log.fired(companion, Observation(), result)
            self.stats.tally.add(companion.key, "fired")

    def _is_intact(self, action: Action) -> bool:
        """Whether the control that seemed to take its content away has turned out to make no difference to it."""
        if (outer := action.displaced_by) is None:
            return False
        return self.stats.independent((outer.kind, action.kind)) or self._nesting.apart(action.control, outer.control)

    def _action(self, key: ControlKey, cause: Action | None) -> Action:
        kind = self._requeuer.kinds[key]
        # The next page of a list is no deeper than this one.
        onward = cause is not None and (cause.key == key or both_page(cause.kind, kind))
        depth = cause.depth + (not onward) if cause else 1
        action = Action(key, self.controls.present[key], kind, cause, self._batch, depth, previous=self._last)
        self._latest[key] = action
        return action

    def _repeat(self, action: Action, seen: Observation, asked_anew: bool) -> None:
        """A control that keeps yielding is fired again, after all that it has revealed."""
        if action.key not in self.controls.present or seen.network.refused or seen.dom.hung or seen.dom.strayed:
            return
        if not seen.yielded:
            again = self._worth.going_on(action, seen, asked_anew)
            if not again and action.kind.role == "next" and asked_anew and seen.replaced and seen.text.shown > 1:
                self._log.given_up(action, "its pages only repeated")
        elif action.kind.event == "scroll":
            again = seen.dom.moved
        elif (again := self._worth.repeating(action)) and seen.replaced and seen.network.requests and not asked_anew:
            again = self._worth.drawing_again(action, is_long=action.streak + 1 >= self._max_streak)
            if not again and not action.control.landmark:
                self.approval.undone[action.key] = action
        if not again:
            return
        repeat = self._action(action.key, action)
        repeat.streak, repeat.misses = action.streak + 1, 0 if seen.yielded else action.misses + 1
        if repeat.streak == self._max_streak or seen.network.stalled:
            self._queue.park_last([repeat])  # an endless list must leave the other controls their turn
        else:
            self._queue.add([repeat])

    def _follow_walk(self, action: Action, seen: Observation) -> None:
        group = action.control.group
        walk = self._walks[action] = self._walks.pop(action.cause, Walk()) if action.streak and action.cause else Walk()
        walk.step(action, seen.replaced and bool(seen.text.characters), self._requeuer.numbers_in(group))
        if walk.is_whole:
            for other in self.leftovers():
                is_beside = other.kind.role in ("number", "back") and other.control.group == group
                if is_beside and other.cause in walk.causes:
                    self._queue.remove(other)
                    self._log.skipped(other, 'all its pages were shown by "next"')

    def _hold_back_numbers(self, paging: Action) -> None:
        """A long pager gives way to the other controls, but not to its own numbers, which would skip pages."""
        parked = (it for it in self._queue.parked if it.kind.role == "number" and not it.streak)
        numbers = (*parked, *self._queue.ready_with_role("number"))
        self._queue.park_last([it for it in numbers if it.control.group == paging.control.group])

    def _save_rewinds(self, paging: Action) -> None:
        """A "previous" that was there before a pager moved would show only known pages from here on."""
        if paging.cause is None or not meaning(paging.cause.kind).pages:
            for action in self._queue.ready_with_role("back"):
                if action.cause is paging.cause and self.roles.turns_back(action.control, action.kind):
                    action.rewinds = True
                    self._queue.park(action)

    def _take_stock(self, cause: Action | None, seen: Observation | None) -> tuple[list[ControlKey], list[ControlKey]]:
        appeared, vanished = self.controls.take()
        self._labels.update(dict.fromkeys(key.label for key in appeared))
        self._batch += 1
        for key in reversed(vanished):
            self._requeuer.remove(key)
            self._exits.pop(key, None)
            if (action := self._queue.ready.get(key)) and self.controls.is_renamed(key, action.control):
                self._queue.ready.pop(key)
            elif action:
                self._queue.park(action)
                if cause and seen:
                    self._requeuer.note_displacement(cause.kind, action.kind)
        for key in self.controls.rebuilt:
            self._nesting.notice(self.controls.present[key])
        actions = [action for key in appeared if (action := self._action_for_new(key, cause, seen))]
        self._queue.add(actions)
        return appeared, vanished

    def _action_for_new(self, key: ControlKey, cause: Action | None, seen: Observation | None) -> Action | None:
        """The action, if any, for a control that has just appeared."""
        control = self.controls.present[key]
        if (kind := self._requeuer.kinds.get(key)) is None:
            whole = self.controls.around(control)
            kind = self.roles.kind_of(control, self._requeuer.kinds.get(whole) if whole else None)
        self._requeuer.add(key, kind, self.roles.looks_up(control))
        control.weak = control.weak and not self.roles.is_sure(control, kind)
        preference = 0 if key in self._proven_exits else self.roles.exit_preference(control, kind, cause is None)
        if preference is not None:
            self._exits[key] = preference
        if (control.weak or kind.event == "hover") and cause and seen and _shows_tooltip(cause, seen):
            return None
        known = self._latest.get(key)
        if known is None:
            if cause:
                self._requeuer.revealed(key, cause)
            return self._action(key, cause)
        same_pager = cause is not None and both_page(cause.kind, kind)
        is_other = bool(cause and seen and self._requeuer.came_with_content(key, cause, seen))
        is_same = not is_other and (bool(key.context) or same_pager)
        if known in self._queue.parked and known.displaced_by is None:
            is_reopened = bool(cause and known.cause and cause.key == known.cause.key and not (seen and seen.replaced))
            # One that an outer control queued again belongs to that control's view, which may not be shown now.
            if is_reopened or (is_same and (known.requeued_by is None or (same_pager and seen is not None))):
                return None if known.rewinds else known
        if is_same or not (cause and seen and seen.yielded):
            return None
        if not is_other and (self.stats.is_inert(kind) or cause.kind == kind):
            return None
        action = self._action(key, cause)
        action.requeued_by = (cause.kind, kind)
        return action


def _shows_tooltip(action: Action, seen: Observation) -> bool:
    return action.kind.event == "hover" and seen.text.shown == 1 and not seen.network.requests
