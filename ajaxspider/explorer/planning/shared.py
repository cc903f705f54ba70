"""Finds the controls that a site's pages share, such as menus and search boxes, so that each is paid for once."""

from collections.abc import Iterable

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.budgets import SHARED, SHARED_MENU, SiteTally, is_recheck, key_of
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.planning.roles import is_first_move, meaning
from ajaxspider.site.tables import digest

MOST_EFFECTS = 30  # lines, requests and labels of one action that are remembered one by one


class SharedControls:
    """Compares what a control does on this page with what it did on others. The rows of lists are left out."""

    def __init__(self, site: SiteStats, page: str) -> None:
        self._repeats = site.repeats
        self._table = site.shared
        self._tally = SiteTally(site.shared)
        self._page = digest(page)
        self._compared: set[ControlKey] = set()
        self._asked: set[ControlKey] = set()
        self._verdicts: dict[ControlKey, str | None] = {}

    def learn(self, action: Action, seen: Observation, revealed: Iterable[str]) -> None:
        """``revealed`` has the labels that no control of this page had before."""
        if action.key in self._compared or not _is_telling(action, seen):
            if seen.yielded and not action.is_in_menus:
                self._credit_causes(action)
                self._compared.add(action.key)  # a second firing does nothing on any page, which proves no likeness
            return
        self._compared.add(action.key)
        page = self._table.get(key_of(action.key, "page"))
        self._table.set(key_of(action.key, "page"), self._page)
        is_new = self._note_effects(action, seen, revealed) and page is not None
        # A tooltip is new to one page and not to the next, depending on what else that page says.
        is_known_tip = action.kind.event == "hover" and not (seen.network.requests or seen.text.links)
        if is_new and not (is_known_tip and not self._repeats.unseen(seen.text.lines)):
            self._tally.add(action.key, "differs")
            self._credit_causes(action)
        elif page != self._page:
            self._tally.add(action.key, "same")

    def is_under_way(self, action: Action) -> bool:
        """Whether other pages are trying this part of the menus just now, and will soon tell what it does.

        It is so at most once for each control. Otherwise the page is counted among those that try it.
        """
        key, tally = action.key, self._tally
        if not action.control.landmark or action.cause or key in self._asked:
            return False
        self._asked.add(key)
        if tally.count(key, "same", "differs") < SHARED_MENU.allowance <= tally.count(key, "begun"):
            return True
        tally.add(key, "begun")
        return False

    def objection(self, action: Action) -> str | None:
        key, budget = action.key, SHARED_MENU if action.is_in_menus else SHARED
        if key not in self._verdicts:
            self._verdicts[key] = None
            if budget.is_spent(self._tally, key) and self._table.get(key_of(key, "page")) != self._page:
                self._verdicts[key] = None if is_recheck(self._tally, key) else budget.reason
        return self._verdicts[key]

    def _note_effects(self, action: Action, seen: Observation, revealed: Iterable[str]) -> bool:
        """Whether it did anything for the first time. Doing less, as on a page that is still starting, is no news."""
        leads = seen.dom.destinations if seen.dom.found_page else ()  # or the page has a link to it anyway
        effects = [*seen.text.lines, *seen.network.requests, *leads, *revealed, seen.text.links]
        parts = [effects] if len(effects) > MOST_EFFECTS else filter(None, effects)
        return sum(self._table.add(digest(action.key, part)) == 1 for part in parts) > 0

    def _credit_causes(self, action: Action) -> None:
        """A menu that always opens alike is still needed, if its entries give each page's own text."""
        if not action.streak:
            for step in action.chain():
                if step.key in self._compared:
                    self._tally.add(step.key, "differs")


def _is_telling(action: Action, seen: Observation) -> bool:
    """Whether the same effect on a few pages would speak for the others. That of an empty list would not."""
    role, control, text = meaning(action.kind), action.control, seen.text
    if action.kind.event == "scroll" or is_first_move(action.kind):
        return control.landmark
    if action.is_in_menus:
        return not (role.promises and seen.silent) and not (role.pages and text.shown <= 1)
    if control.context or role.promises or role.pages or seen.silent:
        return False
    if seen.network.requests:
        return seen.yielded
    return action.kind.event == "hover" or not (text.lost or text.shown == 1)
