"""Decides by the budgets whether an action is worth firing, firing again, or going back for."""

from collections.abc import Hashable, Iterator

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning import budgets
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.budgets import Budget, Tally
from ajaxspider.explorer.planning.learning import PageStats, look_of
from ajaxspider.explorer.planning.roles import LAST_TIER, meaning

MORE_ROOM = 10  # times the allowance: on a patient visit, and for the rows of a list that cost no request
# How many firings in a row may give nothing new.
KNOWN_PAGES = 2
MOST_JUMPS = 10
EMPTY_PAGES = 3
EMPTY_MONTHS = 12  # also for a pager that has been seen to go on after an empty page
IDLE_SCROLLS = 60
LATER_DRAWS = 3  # of a control that has drawn without end on another page

Account = tuple[Budget, Tally, Hashable, int]  # a budget, the tally and scope that it applies to, and a multiple


class Worth:
    """Weighs actions against what the page and the site have shown.

    A ``patient`` one gives each kind of control ten times the room. From other pages it takes only the lessons about
    writes, links, sorting, editors and guesses, since each of its actions takes real time.
    """

    def __init__(self, stats: PageStats, patient: bool) -> None:
        self._stats = stats
        self._site = stats.site
        self._patient = patient

    def danger(self, action: Action) -> str | None:
        """Why firing it may do harm."""
        look, page = look_of(action), self._stats.tally
        accounts = [(budgets.WRITES, self._site.tally), (budgets.HANGS, page), (budgets.REFUSALS, page)]
        return next((budget.reason for budget, tally in accounts if budget.is_spent(tally, look)), None)

    def objection(self, action: Action) -> str | None:
        """Why it is not worth firing."""
        if self._stats.independent(action.armed_by) and self._stats.has_fired(action.key):
            return budgets.DEPENDENCE.reason
        for budget, tally, scope, times in (*self._site_accounts(action), *self._page_accounts(action)):
            if budget.is_spent(tally, scope, times):
                return budget.reason
        return None

    def going_back(self, action: Action) -> bool:
        role, page = meaning(action.kind), self._stats.tally
        if action.kind.event == "hover" and not page.count(action.kind, "asked"):
            return not budgets.RETURNS.is_spent(page, "returns") and self._site.is_fruitful(action.kind)
        if self._site.is_fruitful(action.kind):
            return role.exit is None or role.tier != LAST_TIER
        if action.rewinds:
            return self._patient or not budgets.REWINDS.is_spent(self._site.tally, action.kind)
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
        look = kind, label = look_of(action)
        if action.streak or self._patient or site.count(look, "repeated"):
            return True
        # The end of a short list looks like a toggle, so only words that promise nothing are judged across pages.
        if kind.role != "other" or not label:
            return not budgets.REPEATS.is_spent(self._stats.tally, self._stats.repeat_scope(action))
        return not (budgets.REPEATS.is_spent(site, look) or budgets.REPEATS.is_spent(site, kind))

    def going_on(self, action: Action, seen: Observation, asked_anew: bool) -> bool:
        """Whether a control that has just given nothing new may be passing through a gap in its list."""
        misses, site = action.misses + 1, self._site.tally
        if action.kind.event == "scroll":
            return seen.dom.moved and (misses < IDLE_SCROLLS or (seen.replaced and misses < MORE_ROOM * IDLE_SCROLLS))
        is_calendar = action.control.widget == "calendar" and meaning(action.kind).relative
        has_turned = not action.control.aria and self._stats.tally.count(action.key, "replaced") > 0
        has_turned &= action.streak > 0 or seen.text.returned_to is None  # or it is the tab that was open at first
        if not (action.kind.role == "next" or is_calendar or (has_turned and action.kind.role == "other")):
            return seen.replaced and action.streak > 1 and misses < KNOWN_PAGES
        is_blank = seen.text.shown <= 1 and (asked_anew or (seen.dom.changed and not seen.network.requests))
        # Pages that were reached out of turn, by their numbers, lie in the way of the unread ones.
        known_pages = KNOWN_PAGES + min(self._stats.tally.count("pagers", "jumped"), MOST_JUMPS)
        is_known = seen.replaced and misses < known_pages and (action.kind.role == "next" or action.streak > 1)
        if not (is_blank or (is_calendar and seen.text.shown)):
            return is_known
        if not self._patient and budgets.OVERRUNS.is_spent(site, action.kind):
            return is_known
        has_gaps = site.count(action.kind, "crossed") or (is_calendar and asked_anew)
        if misses < (EMPTY_MONTHS if has_gaps or self._patient else EMPTY_PAGES):
            return True
        site.add(action.kind, "overran")
        return False

    def drawing_again(self, action: Action, is_long: bool) -> bool:
        """For a control that has replaced text by repeating a request: random suggestions, or a server's own cursor.

        In a sidebar it is taken for suggestions. Elsewhere, only once it has gone on for long on another page.
        """
        look, page, site = look_of(action), self._stats.tally, self._site.tally
        if action.control.landmark:
            site.add(look, "drew")
            return not budgets.DRAWS.is_spent(site, look)
        if is_long and not site.count(look, "endless"):
            site.add(look, "endless")
            page.add(look, "endless")
        is_free = self._patient or page.count(look, "endless") > 0 or not site.count(look, "endless")
        return is_free or action.streak < LATER_DRAWS

    def _site_accounts(self, action: Action) -> Iterator[Account]:
        kind, control, site = action.kind, action.control, self._site.tally
        role = meaning(kind)
        if control.href and kind.event == "click":
            yield budgets.LINK_KIND, site, kind, 1
            if kind.role == "other" and not control.aria:
                yield budgets.LINKS, site, "links", 1
        if control.landmark:
            yield budgets.DRAWS, site, look_of(action), 1
        if not (role.promises or role.chooses or self._site.is_fruitful(kind)):
            yield budgets.REFUSED_ELSEWHERE, site, look_of(action), 1
        if control.widget == "editor" and not role.promises:
            yield budgets.EDITORS, site, "editors", 1
        # Among tabs or folds that give text, "Merge sort" is one more.
        if kind.role == "arrange" and not site.count(kind.shape, "new", "link"):
            yield budgets.ARRANGING, site, "arranging", 1
        if control.weak and kind.role == "other" and action.is_in_menus:
            yield budgets.GUESSES_IN_MENUS, site, "guesses in menus", 1
        is_idle_guess = action.is_guess and kind.role == "other"
        if is_idle_guess and (self._patient or budgets.GUESSES.is_spent(site, "guesses")):
            yield budgets.LATER_DUDS, site, kind, 1
        if not self._patient:
            after_paging = kind.role == "back" and self._stats.has_paged
            yield budgets.DUDS_AFTER_PAGING if after_paging else budgets.DUDS, site, kind, 1

    def _page_accounts(self, action: Action) -> Iterator[Account]:
        kind, control, page = action.kind, action.control, self._stats.tally
        role = meaning(kind)
        room = MORE_ROOM if self._patient and not (role.revisits or action.is_guess) else 1
        tries = MORE_ROOM if control.context and not page.count(kind, "asked") else room
        yield budgets.KNOWN_LOOK, page, look_of(action), tries
        yield (budgets.KNOWN_AS_EXPECTED, page, kind, 1) if role.revisits else (budgets.KNOWN_KIND, page, kind, tries)
        yield budgets.EMPTY_ANSWERS, page, kind, room
        if kind.event == "hover":
            yield budgets.IDLE_HOVERS, page, kind, 1
        is_unlikely = control.weak or control.href
        yield budgets.NOTHING_AS_EXPECTED if is_unlikely else budgets.NOTHING, page, kind, room
        if control.widget == "calendar":
            yield budgets.NO_DAYS, page, kind, room
