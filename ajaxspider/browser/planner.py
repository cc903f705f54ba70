"""Chooses the next action. It sees only controls and effects, so it runs without a browser."""

from collections.abc import Callable

from ajaxspider.browser.agenda import Agenda
from ajaxspider.browser.control import Control
from ajaxspider.browser.dom import Place
from ajaxspider.browser.effect import Effect
from ajaxspider.browser.habits import Habits, SiteHabits
from ajaxspider.browser.inventory import Inventory
from ajaxspider.browser.journal import Journal
from ajaxspider.browser.nesting import Nesting
from ajaxspider.browser.rules import Rules
from ajaxspider.browser.task import PAGING, Key, Kind, Task

PATIENCE = 2  # a pager may pass through this many known pages, less one, on its way to new ones


class Planner:
    def __init__(
        self,
        inventory: Inventory,
        rules: Rules,
        site: SiteHabits,
        journal: Journal,
        locate: Callable[[Control], Place],
        max_streak: int,
    ) -> None:
        self.inventory = inventory
        self.habits = Habits(site)
        self._rules = rules
        self._journal = journal
        self._max_streak = max_streak
        self._nesting = Nesting(locate)
        self._agenda = Agenda(self.habits, self._nesting)
        self._kinds: dict[Key, Kind] = {}
        self._latest: dict[Key, Task] = {}
        self._revealers: dict[Key, Key] = {}  # the fold or tab that first showed each control
        self._scrollers: set[Key] = set()
        self._lookups: set[Key] = set()
        self._exits: dict[Key, int] = {}  # the controls on the page that dismiss an overlay, by preference
        self._proven_exits: set[Key] = set()
        self._last: Task | None = None
        self._batch = 0

    def choose(self) -> tuple[Task, bool] | None:
        """The next task, and whether the page has to be led back to it. None when there is no more to do."""
        while task := self._agenda.pop_ready():
            if self._approve(task):
                return task, False
        while task := self._agenda.pop_parked():
            if not task.streak and self.habits.has_fired(task.key) and self.habits.independent(task.displaced_by):
                continue
            if not self.habits.worth_going_back(task):
                self._journal.skipped(task, "not worth going back for")
            elif self._approve(task):
                harmless = self.habits.independent(task.displaced_by) and task.key in self.inventory.present
                undisturbed = task.streak > 0 and task.cause is self._last and task.key in self.inventory.present
                return task, not (harmless or undisturbed)
        return None

    def exit_before(self, task: Task) -> Task | None:
        """The control that dismisses an overlay in the way of this task. Declining comes before agreeing."""
        if task.control.overlay or not self._exits:
            return None
        key = min(self._exits, key=self._exits.__getitem__)
        del self._exits[key]
        return Task(key, self.inventory.present[key], self._kinds[key])

    def leftovers(self) -> list[Task]:
        return [*self._agenda.ready.values(), *self._agenda.parked]

    def loaded(self) -> None:
        """The page has been loaded, or loaded again."""
        self._last = None
        self.passed(None)

    def passed(self, step: Task | None) -> None:
        """The page changed on the way to a task, or by itself."""
        self._last = step or self._last
        self._take_stock(step, None)

    def arrived(self, task: Task) -> None:
        """The page is back where a task belongs, and so where its siblings do."""
        present = self.inventory.present
        siblings = {other.key: other for other in self._agenda.parked if other.cause is task.cause}
        self._agenda.add([other for key, other in siblings.items() if key in present and key != task.key])

    def unreachable(self, task: Task) -> None:
        """Its siblings would cost a reload each, and fail alike."""
        for other in [task, *(other for other in self._agenda.parked if other.cause is task.cause)]:
            if other.kind == task.kind and other.key not in self.inventory.present:
                self._agenda.parked.pop(other, None)
                self._journal.skipped(other, "the page could not be led back to it")

    def fired(self, task: Task, effect: Effect) -> None:
        task.control = self.inventory.present.get(task.key, task.control)  # it may have been drawn again
        result = self.habits.learn(task, effect)
        self._journal.fired(task, effect, result)
        self._nesting.learn(task.control, effect)
        if task.armed_by and task.cause and not task.streak and self._nesting.apart(task.control, task.cause.control):
            self.habits.separate(task.armed_by)
        if not effect.silent:
            self._last = task
        if task.streak and task.cause and effect.yielded:
            task.cause.repeated = True
        self._batch += 1
        if effect.yielded and effect.replaced and task.kind.role in ("next", "number") and not task.streak:
            self._save_rewinds(task)
        if result != "wrote":
            self._repeat(task, effect)
        appeared, vanished = self._take_stock(task, effect)
        if not effect.yielded and task.control.overlay and task.key in vanished:
            self._proven_exits.add(task.key)
        if effect.replaced and not effect.refused:
            self._rearm(task, effect, set(appeared))
        if effect.yielded and task.kind.event != "scroll":
            self._rearm_scrollers(task, effect)
        if task.kind.event == "select" and not (effect.shown or effect.refused or effect.destinations):
            self._arm_lookup(task)

    def _approve(self, task: Task) -> bool:
        if refusal := self._rules.refusal(task.control):
            self._journal.refused(task, *refusal)
        elif self._rules.too_deep(task.depth):
            self._journal.too_deep(task)
        elif objection := self.habits.objection(task):
            self._journal.skipped(task, objection)
        else:
            return True
        return False

    def _task(self, key: Key, cause: Task | None) -> Task:
        kind = self._kinds[key]
        # The next page of a list is no deeper than this one.
        onward = cause is not None and (cause.key == key or {cause.kind.role, kind.role} <= PAGING)
        depth = cause.depth + (not onward) if cause else 1
        task = Task(key, self.inventory.present[key], kind, cause, self._batch, depth, previous=self._last)
        self._latest[key] = task
        return task

    def _repeat(self, task: Task, effect: Effect) -> None:
        """A control that keeps yielding is fired again, after all that it has revealed."""
        if task.key not in self.inventory.present or effect.refused or effect.hung or effect.strayed:
            return
        misses = 0 if effect.yielded else task.misses + 1
        if task.kind.event == "scroll":
            again = effect.moved
        elif effect.yielded:
            again = self.habits.worth_repeating(task)
        else:
            again = effect.replaced and misses < PATIENCE and (task.kind.role == "next" or task.streak > 1)
        if not again:
            return
        repeat = self._task(task.key, task)
        repeat.streak, repeat.misses = task.streak + 1, misses
        if repeat.streak == self._max_streak or effect.stalled:
            self._agenda.park(repeat, last=True)  # an endless list must leave the other controls their turn
        else:
            self._agenda.add([repeat])

    def _save_rewinds(self, paging: Task) -> None:
        """A "previous" that was there before a pager moved would show only known pages from here on."""
        if paging.cause is None or paging.cause.kind.role not in PAGING:
            for task in list(self._agenda.ready.values()):
                if task.cause is paging.cause and self._rules.turns_back(task.control, task.kind):
                    task.rewinds = True
                    self._agenda.park(task)

    def _take_stock(self, cause: Task | None, effect: Effect | None) -> tuple[list[Key], list[Key]]:
        appeared, vanished = self.inventory.take()
        self._batch += 1
        for key in reversed(vanished):
            self._scrollers.discard(key)
            self._lookups.discard(key)
            self._exits.pop(key, None)
            if task := self._agenda.ready.get(key):
                self._agenda.park(task)
                if cause and effect:
                    self._note_displacement(cause.kind, task.kind)
        tasks = [task for key in appeared if (task := self._greet(key, cause, effect))]
        self._agenda.add(tasks)
        return appeared, vanished

    def _greet(self, key: Key, cause: Task | None, effect: Effect | None) -> Task | None:
        """The task, if any, for a control that has just appeared."""
        control = self.inventory.present[key]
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
            return self._task(key, cause)
        same_pager = cause is not None and {cause.kind.role, kind.role} <= PAGING
        is_other = bool(cause and effect and self._came_with_content(key, cause, effect))
        is_same = not is_other and (bool(key.context) or same_pager)
        if is_same and known in self._agenda.parked and known.displaced_by is None:
            return None if known.rewinds else known
        if is_same or not (cause and effect and effect.yielded):
            return None
        if not is_other and (self.habits.is_inert(kind) or cause.kind == kind):
            return None
        task = self._task(key, cause)
        task.armed_by = (cause.kind, kind)
        return task

    def _rearm(self, outer: Task, effect: Effect, appeared: set[Key]) -> None:
        """Controls that depend on replaced content start afresh, and what they still owed the old is parked."""
        armed = []
        for key, control in self.inventory.present.items():
            kind = self._kinds[key]
            pair = (outer.kind, kind)
            if key in appeared or key == outer.key or kind.event == "scroll":
                continue
            if control.weak and kind not in self.habits.site.fruitful:
                continue
            if not (self._came_with_content(key, outer, effect) or self._depends_on(key, outer)):
                continue
            self._note_displacement(*pair)
            if pending := self._agenda.ready.get(key):
                pending.displaced_by = pair
                self._agenda.park(pending)
            if effect.yielded:
                armed.append(self._task(key, outer))
                armed[-1].armed_by = pair
        self._agenda.add(armed)

    def _came_with_content(self, key: Key, outer: Task, effect: Effect) -> bool:
        """A new element among new text is a new control, though it looks like one that was there."""
        is_new = effect.yielded and key in self.inventory.rebuilt and outer.key in self.inventory.present
        # A record's words tell its controls apart, unless the outer control is in that record too.
        return (
            is_new
            and key.context in ("", outer.key.context)
            and self._nesting.is_shown_by(self.inventory.present[key], outer.control, effect)
        )

    def _depends_on(self, key: Key, outer: Task) -> bool:
        kind = self._kinds[key]
        if self.habits.independent((outer.kind, kind)) or self.habits.is_inert(kind):
            return False
        if not self._nesting.is_inner(self.inventory.present[key], kind, outer):
            return False
        # The fold that revealed the outer control would only close again.
        revealer = self._revealers.get(outer.key)
        while revealer is not None and revealer != key:
            revealer = self._revealers.get(revealer)
        return revealer is None

    def _arm_lookup(self, choice: Task) -> None:
        """A choice that shows nothing by itself may be waiting for the button after it."""
        present = self.inventory.present
        buttons = [key for key in self._lookups if present[key].node > choice.control.node]
        if buttons:
            self._last = choice
            self._agenda.add([self._task(min(buttons, key=lambda key: present[key].node), choice)])

    def _rearm_scrollers(self, cause: Task, effect: Effect) -> None:
        for key in self._scrollers:
            if key not in self._agenda.ready:
                self._agenda.add([self._task(key, cause)])
            self._agenda.ready[key].restart |= effect.replaced

    def _note_displacement(self, outer: Kind, inner: Kind) -> None:
        if outer != inner and inner.event != "scroll" and not {outer.role, inner.role} <= PAGING:
            self.habits.site.displaces[outer].add(inner)
