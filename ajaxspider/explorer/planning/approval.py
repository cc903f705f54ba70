"""The last word on whether an action is fired: the user's rules, the guard, and then the budgets."""

from collections.abc import Callable, Sequence

from ajaxspider.explorer.planning import budgets
from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import PageStats
from ajaxspider.explorer.planning.roles import Roles, meaning
from ajaxspider.explorer.planning.worth import Worth
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control


class Approval:
    """Lets an action through, or logs why not. ``lessons`` object to what the site's other pages have paid for."""

    def __init__(
        self,
        rules: Rules,
        stats: PageStats,
        worth: Worth,
        lessons: Sequence[Callable[[Action], str | None]],
        log: ControlLog,
        must_click: Callable[[str], bool],
    ) -> None:
        self.dropped: list[Action] = []  # one action of each pager that is not to be turned any more
        self.undone: dict[ControlKey, Action] = {}  # those that promise more text, and were given up
        self.is_hurried = False  # the page has had its time for unfolding what it holds, and other pages wait
        self.has_left_folds = False
        self._rules = rules
        self._roles = Roles(rules)
        self._stats = stats
        self._worth = worth
        self._lessons = lessons
        self._log = log
        self._must_click = must_click

    def approves(self, action: Action) -> bool:
        if refusal := self._rules.refusal(action.control):
            self._log.refused(action, *refusal)
        elif self._rules.too_deep(action.depth):
            self._log.too_deep(action)
        elif any(_is_same_pager(action, dropped) for dropped in self.dropped):
            self._log.skipped(action, "the rest of its list is stored already")
        elif objection := self._objection(action):
            self._log.skipped(action, objection)
        elif guess := self._guess_against(action):
            self._log.given_up(action, guess)
        else:
            return True
        return False

    def _objection(self, action: Action) -> str | None:
        control = action.control
        if self.is_hurried and self._stats.only_unfolds(action):
            self.has_left_folds = True
            return "the page has had its time for controls that ask the site for nothing"
        if _is_under_way(action):
            return None
        if danger := self._worth.danger(action):
            return danger
        if self._is_named(control):
            return None
        if self._stats.only_opens_again(action):
            return "a click on its card opens a page, which is queued"
        if self._roles.switches_language(control):
            return "it switches the site's language"
        if self._roles.switches_theme(control, action.kind):
            return "it switches the site's theme"
        return "it only copies, prints or zooms" if self._roles.copies(control) else None

    def _guess_against(self, action: Action) -> str | None:
        """What other controls, or this one on other pages, suggest. It may be wrong."""
        control, is_first = action.control, not self._stats.has_fired(action.key)
        is_named = self._is_named(control)
        if _is_under_way(action) or (control.href and is_first and (is_named or self._must_click(control.href))):
            return None
        if objection := self._worth.objection(action):
            is_tool = objection == budgets.PICKERS.reason
            if meaning(action.kind).continues and is_first and not (control.href or is_tool):
                self.undone[action.key] = action
            return objection
        return None if is_named else next(filter(None, (objection(action) for objection in self._lessons)), None)

    def _is_named(self, control: Control) -> bool:
        return control.marked or self._rules.names(control)


def _is_under_way(action: Action) -> bool:
    """A series or the page's own scrolling, which ends by its own results alone."""
    return action.streak > 0 or (action.control.event == "scroll" and not action.control.landmark)


def _is_same_pager(action: Action, other: Action) -> bool:
    is_beside = meaning(action.kind).pages and action.control.group == other.control.group
    return action.key == other.key or is_beside
