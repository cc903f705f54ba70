"""Spares a page that repeats known text the controls that gave nothing on the site's other pages.

A filtered list or another revision of a file has the same rows, menus and forms as the page before it. What was idle
there is idle here. A page with any text of its own gets every try, since one row in a hundred may open,
but for the very rows that were idle on another page.
"""

from collections.abc import Callable, Iterable
from itertools import product

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.budgets import IDLE, IDLE_ROWS, NO_CONTENT, SiteTally, Tally, is_recheck, key_of
from ajaxspider.explorer.planning.learning import Look, SiteStats, look_of
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.site.tables import digest

LONG_LIST = 10  # idle rows of one look, after which each is remembered
KNOWN_ROW = "it gave nothing in the same row on another page"


class IdleControls:
    """Counts for each look the pages on which it was idle, and those on which it gave what no other page had."""

    def __init__(self, site: SiteStats, page: str, is_parked: Callable[[str], bool]) -> None:
        self.is_known_page = False
        self._page = digest(page)
        self._repeats = site.repeats
        self._table = site.idle
        self._rows = site.idle_rows
        self._tally = SiteTally(site.idle)
        self._is_parked = is_parked
        self._here = Tally()  # of firings, by look
        self._verdicts: dict[Look, str | None] = {}

    def learn(self, action: Action, seen: Observation) -> None:
        if action.streak:
            return
        own = [] if _is_exempt(action) else [action]
        if self._gave_content(seen):
            self._count([*own, *action.chain()], "useful", "content")
        elif self._led_on(seen):
            self._count([*own, *action.chain()], "useful", "no content")
        else:
            self._count(own, "idle", "no content")
            is_long_list = self._here.count(look_of(action), "idle") > LONG_LIST
            if is_long_list and _is_plain_row(action) and not seen.network.requests:
                self._rows.set(key_of(action.key), self._page)

    def is_worth_returning(self, action: Action) -> bool:
        """Going back costs a reload, which is too much for links that a page of known text leads to."""
        return not self.is_known_page or _is_exempt(action) or not NO_CONTENT.is_spent(self._tally, look_of(action))

    def objection(self, action: Action) -> str | None:
        if _is_exempt(action):
            return None
        if not self.is_known_page:
            was_idle = _is_plain_row(action) and self._rows.get(key_of(action.key), self._page) != self._page
            return KNOWN_ROW if was_idle and IDLE_ROWS.is_spent(self._here, look_of(action)) else None
        if (look := look_of(action)) not in self._verdicts:
            is_spent = IDLE.is_spent(self._tally, look) and not is_recheck(self._tally, look)
            self._verdicts[look] = IDLE.reason if is_spent else None
        if IDLE_ROWS.is_spent(self._here, look):
            return IDLE_ROWS.reason
        return self._verdicts[look]

    def _gave_content(self, seen: Observation) -> bool:
        has_asked_anew = self._are_new(() if seen.network.refused else seen.network.requests)
        return has_asked_anew or bool(self._repeats.unseen(seen.text.lines))

    def _led_on(self, seen: Observation) -> bool:
        leads = [url for url in seen.dom.destinations if seen.dom.found_page and not self._is_parked(url)]
        return self._are_new(leads) or seen.text.links > 0

    def _are_new(self, addresses: Iterable[str]) -> bool:
        """All are counted, so that each is known the next time."""
        return sum(self._table.add(digest(it)) == 1 for it in addresses) > 0

    def _count(self, actions: list[Action], *outcomes: str) -> None:
        for look, outcome in product(map(look_of, actions), outcomes):
            if not self._here.count(look, outcome):
                self._tally.add(look, outcome)
            self._here.add(look, outcome)


def _is_exempt(action: Action) -> bool:
    """A page may well begin with known rows, and go on to new ones."""
    role, control = meaning(action.kind), action.control
    is_fold = bool(control.context) or control.aria == "expander"
    return (role.promises and not is_fold) or role.pages or action.kind.event == "scroll"


def _is_plain_row(action: Action) -> bool:
    return bool(action.control.context) and action.kind.role == "other" and not action.control.aria
