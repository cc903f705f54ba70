"""Keeps what became of each control, which answers "why did it miss that?"."""

from msgspec.structs import replace

from ajaxspider.browser.effect import Effect
from ajaxspider.browser.habits import Result
from ajaxspider.browser.network import masked
from ajaxspider.browser.state import ControlReport, Refusal
from ajaxspider.browser.task import Key, Task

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


class Journal:
    def __init__(self) -> None:
        self.controls: list[ControlReport] = []
        self.refusals: dict[Refusal, None] = {}
        self.cut_by_depth = False
        self._indexes: dict[Key, int] = {}

    def fired(self, task: Task, effect: Effect, result: Result) -> None:
        entry = self._entry(task)
        if not entry.characters or result == "wrote":
            entry.outcome = OUTCOMES[result]
        entry.event = replace(entry.event, times=entry.event.times + 1)
        entry.characters += effect.characters
        entry.sample = entry.sample or effect.sample or " ".join(effect.destinations[:1])
        entry.requests = (*entry.requests, *map(masked, effect.requests))[:MAX_REQUESTS_SHOWN]
        entry.seconds += effect.seconds

    def skipped(self, task: Task, why: str) -> None:
        entry = self._entry(task)
        if not entry.event.times:
            entry.outcome = f"skipped: {why}"

    def too_deep(self, task: Task) -> None:
        self.cut_by_depth |= not task.control.weak
        self.skipped(task, "deeper than max_depth")

    def refused(self, task: Task, guard: str | None, reason: str) -> None:
        if guard is None:
            self.skipped(task, reason)
        else:
            self._entry(task).outcome = f"refused: {reason}"
            self.refuse(Refusal(guard, reason, str(task.control.as_event())))

    def refuse(self, refusal: Refusal) -> None:
        if len(self.refusals) < MAX_ENTRIES:
            self.refusals[replace(refusal, request=masked(refusal.request))] = None

    def _entry(self, task: Task) -> ControlReport:
        if task.key in self._indexes:
            return self.controls[self._indexes[task.key]]
        entry = ControlReport(task.control.as_event(0), "", self._indexes.get(task.cause.key) if task.cause else None)
        if len(self.controls) < MAX_ENTRIES:
            self._indexes[task.key] = len(self.controls)
            self.controls.append(entry)
        return entry
