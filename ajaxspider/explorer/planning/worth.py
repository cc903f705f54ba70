"""Decides by the budgets whether an action is worth firing, firing again, or going back for."""

from collections.abc import Hashable, Iterator

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning import budgets
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.budgets import Budget
from ajaxspider.explorer.planning.learning import PageStats, looks_of, signature_of
from ajaxspider.explorer.planning.roles import LAST_TIER, meaning
from ajaxspider.site import thresholds
from ajaxspider.site.backoff import is_probe


class Worth:
    """Weighs actions against what the page and the site have shown.

    A ``patient`` one gives each kind of control ten times the room. From other pages it takes only the lessons about
    writes, links, sorting, editors and guesses, since each of its actions takes real time.
    Unless it ``shares_lessons``, it takes only those about writes, links and editors.
    """

    def __init__(self, stats: PageStats, patient: bool, shares_lessons: bool) -> None:
        self._stats = stats
        self._site = stats.site
        self._patient = patient
        self._shares_lessons = shares_lessons

    def danger(self, action: Action) -> str | None:
        """Why firing it may do harm."""
        signature, page = signature_of(action), self._stats.tally
        accounts = [(budgets.WRITES, self._site.tally), (budgets.HANGS, page), (budgets.REFUSALS, page)]
        return next((budget.reason for budget, tally in accounts if budget.is_spent(tally, signature)), None)

    def objection(self, action: Action) -> str | None:
        """Why it is not worth firing."""
        if self._stats.independent(action.requeued_by) and self._stats.has_fired(action.key):
            return budgets.DEPENDENCE.reason
        for budget, scope, times in self._page_budgets(action):
            if budget.is_spent(self._stats.tally, scope, times):
                return budget.reason
        for budget, scope in self._link_and_write_budgets(action):
            if budget.is_spent(self._site.tally, scope):
                return budget.reason
        return next((it.reason for it, scope in self._site_budgets(action) if self._is_spent_on_site(it, scope)), None)

    def going_back(self, action: Action) -> bool:
        role, page = meaning(action.kind), self._stats.tally
        if action.kind.event == "hover" and not page.count(action.kind, "asked"):
            return not budgets.RETURNS.is_spent(page, "returns") and self._site.is_fruitful(action.kind)
        if not role.promises and budgets.RETURNS.is_spent(page, ("returns", action.kind)):
            return False
        if self._site.is_fruitful(action.kind):
            return role.exit is None or role.tier != LAST_TIER
        if action.rewinds:
            return self._patient or not self._is_spent_on_site(budgets.REWINDS, action.kind)
        if not role.promises and budgets.RETURNS.is_spent(page, "returns"):
            return False
        return not (action.control.weak or role.tier == LAST_TIER or self._stats.is_inert(action.kind))

    def repeating(self, action: Action) -> bool:
        """Whether a control that has just given text may give more."""
        role, site = meaning(action.kind), self._site.tally
        if not role.repeats or action.kind.event in ("hover", "select"):
            return False
        if action.control.aria in ("tab", "expander", "toggle", "popup") and not role.continues:
            return False
        signature = kind, label = signature_of(action)
        if action.streak or self._patient or site.count(signature, "repeated"):
            return True
        # The end of a short list looks like a toggle, so only words that promise nothing are judged across pages.
        if kind.role != "other" or not label:
            return not budgets.REPEATS.is_spent(self._stats.tally, self._stats.repeat_scope(action))
        return not any(self._is_spent_on_site(budgets.REPEATS, scope) for scope in (signature, kind))

    def going_on(self, action: Action, seen: Observation, asked_anew: bool) -> bool:
        """Whether a control that has just given nothing new may be passing through a gap in its list."""
        misses, site = action.misses + 1, self._site.tally
        if action.kind.event == "scroll":
            return seen.dom.moved and misses < thresholds.IDLE_SCROLLS * (
                thresholds.PATIENT_ROOM if seen.replaced else 1
            )
        is_next = action.kind.role == "next"
        is_calendar = action.control.widget == "calendar" and meaning(action.kind).relative
        has_turned = not action.control.aria and self._stats.tally.count(action.key, "replaced") > 0
        has_turned &= action.streak > 0 or seen.text.returned_to is None  # or it is the tab that was open at first
        if not (is_next or is_calendar or (has_turned and action.kind.role == "other")):
            return seen.replaced and action.streak > 1 and misses < thresholds.EXPECTED_TRIES
        is_blank = seen.text.shown <= 1 and (asked_anew or (seen.dom.changed and not seen.network.requests))
        # Known pages lie before the unread ones if they were reached by their numbers, or if new rows have pushed
        # the old onward. Only a request that was never made can show the latter.
        gap = thresholds.EXPECTED_TRIES + self._stats.tally.count("pagers", "jumped")
        gap = thresholds.LONG_GAP if asked_anew and not (is_blank or is_calendar) else min(gap, thresholds.LONG_GAP)
        is_known = seen.replaced and misses < gap and (is_next or action.streak > 1)
        if not (is_blank or (is_calendar and seen.text.shown)):
            return is_known
        if not self._patient and self._is_spent_on_site(budgets.OVERRUNS, action.kind):
            return is_known
        has_gaps = site.count(action.kind, "crossed") or (is_calendar and asked_anew)
        if misses < (thresholds.LONG_GAP if has_gaps or self._patient else thresholds.EMPTY_PAGES):
            return True
        site.add(action.kind, "overran")
        return False

    def drawing_again(self, action: Action, is_long: bool) -> bool:
        """For a control that has replaced text by repeating a request: random suggestions, or a server's own cursor.

        In a sidebar it is taken for suggestions. Elsewhere, only once it has gone on for long on another page.
        """
        signature, page, site = signature_of(action), self._stats.tally, self._site.tally
        if action.control.landmark:
            site.add(signature, "drew")
            return not budgets.DRAWS.is_spent(site, signature)
        if is_long and not site.count(signature, "endless"):
            site.add(signature, "endless")
            page.add(signature, "endless")
        is_free = (
            self._patient
            or not self._shares_lessons
            or page.count(signature, "endless") > 0
            or not site.count(signature, "endless")
        )
        return is_free or action.streak < thresholds.ALIKE_TRIES

    def _is_spent_on_site(self, budget: Budget, scope: Hashable) -> bool:
        """What other pages have shown may not hold for this one, so it is probed as any backoff is."""
        site, skipped = self._site.tally, f"skipped {budget.failures}"
        if not (self._shares_lessons and budget.is_spent(site, scope)):
            return False
        site.add(scope, skipped)
        return not is_probe(site.count(scope, skipped))

    def _link_and_write_budgets(self, action: Action) -> Iterator[tuple[Budget, Hashable]]:
        kind, control, role = action.kind, action.control, meaning(action.kind)
        if control.href and kind.event == "click":
            yield budgets.LINK_KIND, kind
            if kind.role == "other" and not control.aria:
                yield budgets.LINKS, "links"
        if not (role.promises or role.chooses or self._site.is_fruitful(kind)):
            yield budgets.REFUSED_ELSEWHERE, signature_of(action)
        if control.widget == "editor" and not role.promises:
            yield budgets.EDITORS, "editors"

    def _site_budgets(self, action: Action) -> Iterator[tuple[Budget, Hashable]]:
        kind, control, site = action.kind, action.control, self._site.tally
        if control.landmark:
            yield budgets.DRAWS, signature_of(action)
        if control.widget == "calendar" and action.depth > 1:
            yield budgets.PICKERS, "calendars that pop up"
        # Among tabs or folds that give text, "Merge sort" is one more.
        if kind.role == "arrange" and not site.count(kind.shape, "new", "link"):
            yield budgets.ARRANGING, "arranging"
        if control.weak and kind.role == "other" and action.is_in_menus:
            yield budgets.GUESSES_IN_MENUS, "guesses in menus"
        if (kind.role == "other" or control.weak) and not (self._patient or control.choice):
            yield budgets.IDLE_LOOKS, looks_of(kind)
        if action.is_guess and kind.role == "other" and (self._patient or budgets.GUESSES.is_spent(site, "guesses")):
            yield budgets.LATER_DUDS, kind
        elif not self._patient:
            yield budgets.DUDS_AFTER_PAGING if kind.role == "back" and self._stats.has_paged else budgets.DUDS, kind

    def _page_budgets(self, action: Action) -> Iterator[tuple[Budget, Hashable, int]]:
        """Each with its scope, and the multiple of its allowance."""
        kind, control, role = action.kind, action.control, meaning(action.kind)
        room = thresholds.PATIENT_ROOM if self._patient and not (role.revisits or action.is_guess) else 1
        tries = thresholds.PATIENT_ROOM if control.context and not self._stats.tally.count(kind, "asked") else room
        yield budgets.KNOWN_LABEL, signature_of(action), tries
        yield (budgets.KNOWN_AS_EXPECTED, kind, 1) if role.revisits else (budgets.KNOWN_KIND, kind, tries)
        yield budgets.EMPTY_ANSWERS, kind, room
        yield budgets.TICKS, kind, 1
        if budgets.REDONE.is_spent(self._stats.tally, "requests", room):
            yield (
                budgets.LATER_REDONE,
                kind,
                1 if control.weak else thresholds.EXPECTED_TRIES,
            )  # one may be open already
        if kind.event == "hover":
            yield budgets.IDLE_HOVERS, kind, 1
        yield budgets.NOTHING_AS_EXPECTED if control.weak or control.href else budgets.NOTHING, kind, room
        if control.widget == "calendar":
            yield budgets.NO_DAYS, kind, room
            yield budgets.PICKERS, "calendars", room
