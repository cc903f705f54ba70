"""The tasks that are still to be done, and their order."""

from ajaxspider.browser.habits import Habits
from ajaxspider.browser.nesting import Nesting
from ajaxspider.browser.task import PAGING, Key, Kind, Task


class Agenda:
    """A task is ready if its control is on the page now, and parked if the page has to be led back to it."""

    def __init__(self, habits: Habits, nesting: Nesting) -> None:
        self.ready: dict[Key, Task] = {}
        self.parked: dict[Task, None] = {}
        self._habits = habits
        self._nesting = nesting
        self._stacks: dict[Kind, list[Task]] = {}  # may still hold tasks that are no longer ready
        self._last_number = 0

    def add(self, tasks: list[Task]) -> None:
        """The first of them is taken first."""
        for task in reversed(tasks):
            self.parked.pop(task, None)
            self.ready[task.key] = task
            self._stacks.setdefault(task.kind, []).append(task)

    def park(self, task: Task, last: bool = False) -> None:
        if self.ready.get(task.key) is task:
            del self.ready[task.key]
        if last:
            self.parked = {task: None} | self.parked
        else:
            self.parked[task] = None

    def pop_ready(self) -> Task | None:
        for kind, stack in list(self._stacks.items()):
            while stack and self.ready.get(stack[-1].key) is not stack[-1]:
                stack.pop()
            if not stack:
                del self._stacks[kind]
        if not self._stacks:
            return None
        kind = min(self._stacks, key=self._rank)
        task = self._next_number(self._stacks[kind]) if kind.role == "number" else self._stacks[kind][-1]
        return self.ready.pop(task.key)

    def pop_parked(self) -> Task | None:
        return self.parked.popitem()[0] if self.parked else None

    def _rank(self, kind: Kind) -> tuple[bool, bool, int, int, int]:
        task = self._stacks[kind][-1]
        site = self._habits.site
        # Whatever would take another ready control away waits for it, unless that would do the same.
        waits = any(
            other in self._stacks and kind not in site.displaces.get(other, ()) and not self._is_last(other)
            for other in site.displaces.get(kind, ())
        )
        return self._habits.doubts(kind), waits, self._tier(task), -task.batch, -task.control.node

    def _is_last(self, kind: Kind) -> bool:
        if kind.role in ("back", "arrange", "close", "decline"):
            return self._stacks[kind][-1].armed_by is None
        return self._habits.doubts(kind)

    def _tier(self, task: Task) -> int:
        """Controls that add come before those that replace, and of those the innermost come first."""
        kind = task.kind
        if kind.event == "scroll":
            return 0
        if kind.role in ("back", "arrange", "close", "decline"):
            return 5
        if kind.role in PAGING:
            return 2 if kind.role == "next" else 3
        if kind in self._habits.site.replacing and not task.control.context:
            return 2 if task.streak else 4
        return 4 if task.control.group in self._nesting.turning and not task.control.context else 1

    def _next_number(self, stack: list[Task]) -> Task:
        """Upwards, so that a sliding window of page numbers keeps the next one in view."""
        newest = stack[-1].control.group
        tasks = [task for task in stack[-50:] if self.ready.get(task.key) is task and task.control.group == newest]
        task = min(tasks, key=lambda task: (_number(task) <= self._last_number, abs(_number(task) - self._last_number)))
        self._last_number = _number(task) if len(tasks) > 1 else 0
        return task


def _number(task: Task) -> int:
    return int("".join(character for character in task.key.label if character.isdecimal())[:9] or 0)
