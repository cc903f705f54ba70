"""Keeps what became of each control, which answers "why did it miss that?"."""

from msgspec.structs import replace

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.results import Result
from ajaxspider.page.exploration import ControlReport, Refusal
from ajaxspider.politeness.secrets import masked

MAX_ENTRIES = 5000
MAX_REQUESTS_SHOWN = 5
OUTCOMES: dict[Result, str] = {
    "new": "gave text or links",
    "link": "leads to another page",
    "known": "showed known text",
    "empty": "made a request, but gave no text",
    "nothing": "gave nothing",
    "refused": "its request was refused",
    "wrote": "its request may have written",
    "hung": "hung the page",
}


class ControlLog:
    """One ControlReport for each control that was fired, skipped or refused, and the refusals of requests."""

    def __init__(self) -> None:
        self.controls: list[ControlReport] = []
        self.refusals: dict[Refusal, None] = {}
        self.cut_by_depth = False
        self._indexes: dict[ControlKey, int] = {}

    def fired(self, action: Action, seen: Observation, result: Result) -> None:
        entry = self._entry(action)
        entry.given_up = False
        if not entry.characters or result == "wrote":
            entry.outcome, entry.result = OUTCOMES[result], result
        entry.event = replace(entry.event, times=entry.event.times + 1)
        entry.characters += seen.text.characters
        entry.sample = entry.sample or seen.text.sample or " ".join(seen.dom.destinations[:1])
        entry.requests = (*entry.requests, *map(masked, seen.network.requests))[:MAX_REQUESTS_SHOWN]
        entry.seconds += seen.seconds

    def skipped(self, action: Action, why: str) -> None:
        entry = self._entry(action)
        if not entry.event.times:
            entry.outcome, entry.result = f"skipped: {why}", "skipped"

    def given_up(self, action: Action, why: str) -> None:
        """Skipped on a guess. A link loses nothing by that, since the crawl follows it."""
        self.skipped(action, why)
        self._entry(action).given_up = not action.control.href

    def too_deep(self, action: Action) -> None:
        self.cut_by_depth |= not action.control.weak
        self.skipped(action, "deeper than max_depth")

    def refused(self, action: Action, guard: str | None, reason: str) -> None:
        if guard is None:
            self.skipped(action, reason)
        else:
            entry = self._entry(action)
            entry.outcome, entry.result = f"refused: {reason}", "forbidden"
            self.refuse(Refusal(guard, reason, str(action.control.as_event())))

    def refuse(self, refusal: Refusal) -> None:
        if len(self.refusals) < MAX_ENTRIES:
            self.refusals[replace(refusal, request=masked(refusal.request))] = None

    def _entry(self, action: Action) -> ControlReport:
        if action.key in self._indexes:
            return self.controls[self._indexes[action.key]]
        entry = ControlReport(
            action.control.as_event(0), "", self._indexes.get(action.cause.key) if action.cause else None
        )
        if len(self.controls) < MAX_ENTRIES:
            self._indexes[action.key] = len(self.controls)
            self.controls.append(entry)
        return entry
