"""Spares a page that repeats known text the controls that gave nothing on the site's other pages.

A filtered list or another revision of a file has the same rows, menus and forms as the page before it. What was idle
there is idle here. A page with any text of its own gets every try, since one row in a hundred may open.
"""

from collections.abc import Callable

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.budgets import IDLE, IDLE_ROWS, SiteTally, Tally, is_recheck
from ajaxspider.explorer.planning.learning import Look, SiteStats, look_of
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.site.tables import digest


class IdleControls:
    """Counts for each look the pages on which it was idle, and those on which it gave what no other page had."""

    def __init__(self, site: SiteStats, is_parked: Callable[[str], bool]) -> None:
        self.is_known_page = False
        self._repeats = site.repeats
        self._table = site.idle
        self._tally = SiteTally(site.idle)
        self._is_parked = is_parked
        self._here = Tally()  # of firings, by look
        self._verdicts: dict[Look, str | None] = {}

    def learn(self, action: Action, seen: Observation) -> None:
        if action.streak or _is_exempt(action):
            if not action.streak and self._is_useful(seen):
                self._credit(action.chain())
        elif self._is_useful(seen):
            self._credit([action, *action.chain()])
        else:
            self._count(action, "idle")

    def objection(self, action: Action) -> str | None:
        if not self.is_known_page or _is_exempt(action):
            return None
        if (look := look_of(action)) not in self._verdicts:
            is_spent = IDLE.is_spent(self._tally, look) and not is_recheck(self._tally, look)
            self._verdicts[look] = IDLE.reason if is_spent else None
        if action.control.context and IDLE_ROWS.is_spent(self._here, look):
            return IDLE_ROWS.reason
        return self._verdicts[look]

    def _is_useful(self, seen: Observation) -> bool:
        if seen.text.links or self._repeats.unseen(seen.text.lines):
            return True
        asked = () if seen.network.refused else seen.network.requests
        leads = [url for url in seen.dom.destinations if seen.dom.found_page and not self._is_parked(url)]
        # Counted without a short cut, so that each is known the next time.
        return sum(self._table.add(digest(it)) == 1 for it in (*asked, *leads)) > 0

    def _credit(self, steps: list[Action]) -> None:
        for step in steps:
            self._count(step, "useful")

    def _count(self, action: Action, outcome: str) -> None:
        if not self._here.count(look := look_of(action), outcome):
            self._tally.add(look, outcome)
        self._here.add(look, outcome)


def _is_exempt(action: Action) -> bool:
    """A page may well begin with known rows, and go on to new ones."""
    role, control = meaning(action.kind), action.control
    is_fold = bool(control.context) or control.aria == "expander"
    return (role.promises and not is_fold) or role.pages or action.kind.event == "scroll"
