"""Chooses the next action. It sees only controls and observations, so it runs without a browser."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from uuid import uuid4

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import PageStats, SiteStats
from ajaxspider.explorer.planning.nesting import Nesting
from ajaxspider.explorer.planning.queue import ActionQueue
from ajaxspider.explorer.planning.results import content_only
from ajaxspider.explorer.planning.roles import Roles, both_page, is_first_move, meaning
from ajaxspider.explorer.planning.shared import SharedControls
from ajaxspider.explorer.planning.worth import Worth
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control, Kind
from ajaxspider.page.dom import Place

LONG_LIST = 30  # controls of one kind, each in a row of its own


class Planner:
    """Makes an action of each control that appears, and of each that an outer control has given new content.

    ``page`` tells this page from the others of its site. ``must_click`` picks out, by address, the links that are
    fired although they could be queued. For ``patient``, see Worth.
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
    ) -> None:
        self.controls = controls
        self.stats = PageStats(site)
        self.patient = patient
        self._rules = rules
        self._roles = Roles(rules)
        self._log = log
        self._max_streak = max_streak
        self._must_click = must_click
        self._worth = Worth(self.stats, patient)
        self._shared = SharedControls(site.shared, page or uuid4().hex)
        self._nesting = Nesting(locate)
        self._queue = ActionQueue(self.stats, self._nesting)
        self._kinds: dict[ControlKey, Kind] = {}
        # The controls on the page, by kind and by whether they are in a row.
        self._by_kind: defaultdict[tuple[Kind, bool], dict[ControlKey, None]] = defaultdict(dict)
        self._latest: dict[ControlKey, Action] = {}
        self._revealers: dict[ControlKey, ControlKey] = {}  # the fold or tab that first showed each control
        self._scrollers: set[ControlKey] = set()
        self._lookups: set[ControlKey] = set()
        self._idle_choices: dict[ControlKey, None] = {}
        self._exits: dict[ControlKey, int] = {}  # the controls on the page that dismiss an overlay, by preference
        self._proven_exits: set[ControlKey] = set()
        self._dropped: list[Action] = []  # one action of each pager that is not to be turned any more
        self._undone: dict[ControlKey, Action] = {}
        self._last: Action | None = None
        self._batch = 0

    def choose(self) -> tuple[Action, bool] | None:
        """The next action, and whether the page has to be led back to it. None when there is no more to do."""
        while action := self._queue.pop_ready():
            if self._approve(action):
                return action, False
        while action := self._queue.pop_parked():
            is_intact = self._is_intact(action)
            if is_intact and not action.streak and self.stats.has_fired(action.key):
                continue
            if not self._worth.going_back(action):
                self._log.skipped(action, "it is not worth going back for")
            elif self._approve(action):
                harmless = is_intact and action.key in self.controls.present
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

    def left_undone(self) -> list[Control]:
        """The "next" and "more" controls that were given up, although their kind has given text on this page."""
        return [action.control for action in self._undone.values() if self.stats.tally.count(action.kind, "new")]

    def drop_pager(self, action: Action) -> None:
        """Turn that action's pager no more. What its last page revealed is still fired."""
        self._dropped.append(action)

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
        whole, seen = seen, seen if self.patient else content_only(action, seen, self.stats.site.repeats)
        asked_anew = self.stats.asks_anew(seen)
        result = self.stats.learn(action, seen)
        self._log.fired(action, whole, result)
        self._undone.pop(action.key, None)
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
        appeared, vanished = self._take_stock(action, seen)
        self._shared.learn(action, whole, appeared)
        if not seen.yielded and action.key in vanished:
            self.stats.tally.add(action.kind, "closed")
            if action.control.overlay:
                self._proven_exits.add(action.key)
        # A choice may show no rows until a second one is made.
        is_filter = self._nesting.has_shown_text(action.control) or (action.control.choice and asked_anew)
        has_chosen = role.chooses and is_filter and not seen.silent
        if (seen.replaced or has_chosen) and not seen.network.refused:
            self._rearm(action, seen, set(appeared), has_chosen)
        if action.control.choice:
            self._retry_choices(action, seen)
        if action.kind.event != "scroll":
            self._rearm_scrollers(action, seen)
        if action.kind.event == "select" and not (seen.text.shown or seen.network.refused or seen.dom.destinations):
            self._arm_lookup(action)

    def _is_intact(self, action: Action) -> bool:
        """Whether the control that seemed to take its content away has turned out to make no difference to it."""
        if (outer := action.displaced_by) is None:
            return False
        return self.stats.independent((outer.kind, action.kind)) or self._nesting.apart(action.control, outer.control)

    def _approve(self, action: Action) -> bool:
        if refusal := self._rules.refusal(action.control):
            self._log.refused(action, *refusal)
        elif self._rules.too_deep(action.depth):
            self._log.too_deep(action)
        elif any(_is_same_pager(action, dropped) for dropped in self._dropped):
            self._log.skipped(action, "the rest of its list is stored already")
        elif objection := self._objection(action):
            self._log.skipped(action, objection)
        else:
            return True
        return False

    def _objection(self, action: Action) -> str | None:
        if action.streak or (action.kind.event == "scroll" and not action.control.landmark):
            return None
        if danger := self._worth.danger(action):
            return danger
        control = action.control
        is_named = control.marked or self._rules.names(control)
        if not is_named and self._roles.switches_language(control):
            return "it switches the site's language"
        if not is_named and self._roles.copies(control):
            return "it only copies, prints or zooms"
        if control.href and not self.stats.has_fired(action.key) and (is_named or self._must_click(control.href)):
            return None
        if objection := self._worth.objection(action):
            if meaning(action.kind).continues and not (control.href or self.stats.has_fired(action.key)):
                self._undone[action.key] = action
            return objection
        return None if self.patient or is_named else self._shared.objection(action)

    def _action(self, key: ControlKey, cause: Action | None) -> Action:
        kind = self._kinds[key]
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
        elif action.kind.event == "scroll":
            again = seen.dom.moved
        elif (again := self._worth.repeating(action)) and seen.replaced and seen.network.requests and not asked_anew:
            again = self._worth.drawing_again(action, is_long=action.streak + 1 >= self._max_streak)
            if not again and not action.control.landmark:
                self._undone[action.key] = action
        if not again:
            return
        repeat = self._action(action.key, action)
        repeat.streak, repeat.misses = action.streak + 1, 0 if seen.yielded else action.misses + 1
        if repeat.streak == self._max_streak or seen.network.stalled:
            self._queue.park(repeat, last=True)  # an endless list must leave the other controls their turn
        else:
            self._queue.add([repeat])

    def _save_rewinds(self, paging: Action) -> None:
        """A "previous" that was there before a pager moved would show only known pages from here on."""
        if paging.cause is None or not meaning(paging.cause.kind).pages:
            for action in self._queue.ready_with_role("back"):
                if action.cause is paging.cause and self._roles.turns_back(action.control, action.kind):
                    action.rewinds = True
                    self._queue.park(action)

    def _take_stock(self, cause: Action | None, seen: Observation | None) -> tuple[list[ControlKey], list[ControlKey]]:
        appeared, vanished = self.controls.take()
        self._batch += 1
        for key in reversed(vanished):
            self._by_kind[self._kinds[key], bool(key.context)].pop(key, None)
            self._scrollers.discard(key)
            self._lookups.discard(key)
            self._exits.pop(key, None)
            if action := self._queue.ready.get(key):
                self._queue.park(action)
                if cause and seen:
                    self._note_displacement(cause.kind, action.kind)
        for key in self.controls.rebuilt:
            self._nesting.notice(self.controls.present[key])
        actions = [action for key in appeared if (action := self._greet(key, cause, seen))]
        self._queue.add(actions)
        return appeared, vanished

    def _greet(self, key: ControlKey, cause: Action | None, seen: Observation | None) -> Action | None:
        """The action, if any, for a control that has just appeared."""
        control = self.controls.present[key]
        if (kind := self._kinds.get(key)) is None:
            whole = self.controls.around(control)
            kind = self._kinds[key] = self._roles.kind_of(control, self._kinds.get(whole) if whole else None)
        self._by_kind[kind, bool(key.context)][key] = None
        control.weak = control.weak and not self._roles.is_sure(control, kind)
        if kind.event == "scroll":
            self._scrollers.add(key)
        if self._roles.looks_up(control):
            self._lookups.add(key)
        preference = 0 if key in self._proven_exits else self._roles.exit_preference(control, kind, cause is None)
        if preference is not None:
            self._exits[key] = preference
        if (control.weak or kind.event == "hover") and cause and seen and _shows_tooltip(cause, seen):
            return None
        known = self._latest.get(key)
        if known is None:
            if cause and not meaning(cause.kind).pages:
                self._revealers[key] = cause.key
            elif cause and cause.key in self._revealers:
                self._revealers[key] = self._revealers[cause.key]
            return self._action(key, cause)
        same_pager = cause is not None and both_page(cause.kind, kind)
        is_other = bool(cause and seen and self._came_with_content(key, cause, seen))
        is_same = not is_other and (bool(key.context) or same_pager)
        if known in self._queue.parked and known.displaced_by is None:
            is_reopened = bool(cause and known.cause and cause.key == known.cause.key and not (seen and seen.replaced))
            # One that an outer control armed belongs to that control's view, which need not be the one shown now.
            if is_reopened or (is_same and (known.armed_by is None or (same_pager and seen is not None))):
                return None if known.rewinds else known
        if is_same or not (cause and seen and seen.yielded):
            return None
        if not is_other and (self.stats.is_inert(kind) or cause.kind == kind):
            return None
        action = self._action(key, cause)
        action.armed_by = (cause.kind, kind)
        return action

    def _rearm(self, outer: Action, seen: Observation, appeared: set[ControlKey], has_chosen: bool) -> None:
        """Controls that depend on replaced content start afresh, and what they still owed the old is parked."""
        armed = []
        for key in dict.fromkeys(self._candidates(outer)):
            control, kind = self.controls.present[key], self._kinds[key]
            pair = (outer.kind, kind)
            if key in appeared or key == outer.key or kind.event == "scroll" or is_first_move(kind):
                continue
            is_fresh = seen.yielded or (has_chosen and meaning(kind).chooses)
            if not (is_fresh or seen.replaced):
                continue
            if control.weak and not self.stats.site.is_fruitful(kind):
                continue
            if not (self._came_with_content(key, outer, seen) or self._depends_on(key, outer)):
                continue
            self._note_displacement(*pair)
            if pending := self._queue.ready.get(key):
                pending.displaced_by = outer
                self._queue.park(pending)
            if is_fresh:
                armed.append(self._action(key, outer))
                armed[-1].armed_by = pair
        self._queue.add(armed)

    def _candidates(self, outer: Action) -> Iterator[ControlKey]:
        """The controls that ``outer`` may have affected. A row or a pager affects only the rows that it redraws."""
        is_local = bool(outer.control.context) or meaning(outer.kind).pages
        for (kind, in_rows), keys in self._by_kind.items():
            if len(keys) <= LONG_LIST or not ((in_rows and is_local) or self._is_unaffected(kind, outer)):
                yield from keys
        yield from sorted(self.controls.rebuilt, key=lambda key: self.controls.present[key].node)

    def _is_unaffected(self, kind: Kind, outer: Action) -> bool:
        return self.stats.independent((outer.kind, kind)) or self.stats.is_inert(kind)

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
        if outer.kind.event == "scroll" or self._is_unaffected(kind, outer):
            return False
        is_gone = outer.key not in self.controls.present
        if not self._nesting.is_inner(self.controls.present[key], kind, outer, is_gone):
            return False
        # The fold that revealed the outer control would only close again.
        revealer = self._revealers.get(outer.key)
        while revealer is not None and revealer != key:
            revealer = self._revealers.get(revealer)
        return revealer is None

    def _retry_choices(self, choice: Action, seen: Observation) -> None:
        """Options that showed nothing may have been waiting for this one, in another select."""
        if not self._nesting.has_shown_text(choice.control):
            if self.stats.tally.count(choice.key, "fired") == 1:
                self._idle_choices[choice.key] = None
        elif seen.yielded:
            present, idle, self._idle_choices = self.controls.present, self._idle_choices, {}
            keys = [key for key in idle if key in present and key not in self._queue.ready]
            self._queue.add(
                [self._action(key, choice) for key in keys if not self._nesting.has_shown_text(present[key])]
            )

    def _arm_lookup(self, choice: Action) -> None:
        """A choice that shows nothing by itself may be waiting for the button after it."""
        present = self.controls.present
        buttons = [key for key in self._lookups if present[key].node > choice.control.node]
        if buttons:
            self._last = choice
            self._queue.add([self._action(min(buttons, key=lambda key: present[key].node), choice)])

    def _rearm_scrollers(self, cause: Action, seen: Observation) -> None:
        """New text may be scrolled through. If it took the place of a list that was being scrolled, that is parked."""
        for key in self._scrollers:
            pending = self._queue.ready.get(key)
            if (
                pending
                and pending.streak
                and seen.replaced
                and self._nesting.is_inner_list(pending.control, cause.control)
            ):
                self._queue.park(pending)
            if (
                seen.yielded
                and cause.kind.event != "hover"
                and self._nesting.may_scroll(self.controls.present[key], seen)
            ):
                if key not in self._queue.ready:
                    self._queue.add([self._action(key, cause)])
                self._queue.ready[key].restart |= seen.replaced

    def _note_displacement(self, outer: Kind, inner: Kind) -> None:
        if outer != inner and inner.event != "scroll" and not both_page(outer, inner):
            self.stats.site.note_displacement(outer, inner)


def _shows_tooltip(action: Action, seen: Observation) -> bool:
    return action.kind.event == "hover" and seen.text.shown == 1 and not seen.network.requests


def _is_same_pager(action: Action, other: Action) -> bool:
    is_beside = meaning(action.kind).pages and action.control.group == other.control.group
    return action.key == other.key or is_beside
