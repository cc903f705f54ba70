"""Finds the controls that a site's pages share, such as menus and search boxes, so that each is paid for once."""

from collections.abc import Iterable

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.budgets import key_of
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.planning.roles import is_first_move, meaning
from ajaxspider.site import thresholds
from ajaxspider.site.backoff import Backoff
from ajaxspider.site.tables import digest

MAX_EFFECTS = 30  # lines, requests and labels of one action that are remembered one by one
REASON = "it did the same on other pages"


class SharedControls:
    """The backoff of controls: a miss is a page on which one did only what it had done on others.

    What a page's own content offers is never shared: its rows, its pagers, and whatever fetches or unfolds its text.
    """

    def __init__(self, site: SiteStats, page: str) -> None:
        self._engine = site.engine
        self._seen = site.memory.seen
        self._effects = site.memory.effects
        self._backoff = Backoff(site.memory.shared_controls)
        self._page = digest(page)
        self._compared: set[ControlKey] = set()
        self._skips: dict[ControlKey, bool] = {}

    def objection(self, action: Action) -> str | None:
        if action.key not in self._skips:
            scope = self._scope(action)
            patience = thresholds.EXPECTED_TRIES if action.is_in_menus else thresholds.TOOL_TRIES
            room = thresholds.PATIENT_ROOM if self._effects.count(scope) else 1  # it has differed before
            is_revisit = self._effects.get(scope) == self._page
            self._skips[action.key] = not is_revisit and self._backoff.skips(scope, patience * room)
        return REASON if self._skips[action.key] else None

    def learn(self, action: Action, seen: Observation, revealed: Iterable[str]) -> None:
        """``revealed`` has the labels that no control of this page had before."""
        if action.key in self._compared or not _is_telling(action, seen):
            if (seen.yielded or (action.is_urgent and seen.dom.found_page)) and not action.is_in_menus:
                self._differs(action)
                self._compared.add(action.key)  # a second firing does nothing on any page, which proves no likeness
            return
        self._compared.add(action.key)
        last_page = self._effects.get(scope := self._scope(action))
        self._effects.set(scope, self._page)
        is_new = self._note_effects(scope, seen, revealed) and last_page is not None
        # A tooltip is new to one page and not to the next, depending on what else that page says.
        is_tooltip = action.kind.event == "hover" and not (seen.network.requests or seen.text.links)
        if is_new and not (is_tooltip and not self._seen.unseen(seen.text.lines)):
            self._differs(action)
        elif last_page != self._page:
            self._backoff.miss(scope)

    def _scope(self, action: Action) -> str:
        """Outside the menus, a control is the same only if the attributes that its script may read are."""
        return key_of(self._engine, action.key, "" if action.is_in_menus else action.control.hints)

    def _note_effects(self, scope: str, seen: Observation, revealed: Iterable[str]) -> bool:
        """Whether it did anything for the first time. Doing less, as on a page that is still starting, is no news."""
        leads = seen.dom.destinations if seen.dom.found_page else ()  # or the page has a link to it anyway
        effects = [*seen.text.lines, *seen.network.requests, *leads, *revealed, seen.text.links]
        parts = [effects] if len(effects) > MAX_EFFECTS else filter(None, effects)
        return sum(self._effects.add(digest(scope, part)) == 1 for part in parts) > 0

    def _differs(self, action: Action) -> None:
        """A menu that always opens alike is still needed, if its entries give each page's own text."""
        for step in () if action.streak else (action, *action.chain()):
            if (scope := self._scope(step)) in self._effects:
                self._backoff.gain(scope)
                self._effects.add(scope)


def _is_telling(action: Action, seen: Observation) -> bool:
    """Whether the same effect on a few pages would speak for the others. That of an empty list would not."""
    role, control, text = meaning(action.kind), action.control, seen.text
    if action.kind.event == "scroll" or is_first_move(action.kind):
        return control.landmark
    if action.is_in_menus:
        return not (role.promises and seen.silent) and not (role.pages and text.shown <= 1)
    if control.choice and seen.silent and not role.pages:
        return True  # it only fills in a form, unless the button after it shows otherwise
    if control.context or role.promises or role.pages or seen.silent or seen.network.requests:
        return False
    if text.lines and text.captions == len(text.lines):
        return True  # it adds to a form, as a builder of filters does
    is_tool = control.aria == "popup" or not text.characters
    return action.kind.event == "hover" or (is_tool and not (text.lost or text.shown == 1))
