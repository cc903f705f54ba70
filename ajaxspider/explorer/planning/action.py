"""The planner's units: controls that are still to be fired, and the tree of causes that leads to them."""

from dataclasses import dataclass
from typing import NamedTuple

from ajaxspider.page.control import Control, Kind
from ajaxspider.page.exploration import Event


class ControlKey(NamedTuple):
    """Names a control across redraws and reloads."""

    kind: str
    event: str
    label: str
    context: str
    ordinal: int


Pair = tuple[Kind, Kind]  # an outer control, such as a tab, and an inner one that depends on it, such as a pager


@dataclass(eq=False, slots=True)
class Action:
    """One firing of one control. Once done, it is the cause of the actions that it revealed."""

    key: ControlKey
    control: Control
    kind: Kind
    cause: "Action | None" = None
    batch: int = 0  # later batches go first, so that what an action revealed is explored before it is lost
    depth: int = 1
    streak: int = 0  # how often the control has just been fired
    misses: int = 0  # firings in a row that gave nothing new
    requeued_by: Pair | None = None  # it was fired before, and an outer control has given it new content
    displaced_by: "Action | None" = None  # it has replaced the content that it was meant for
    rewinds: bool = False  # a "previous" that is to be fired where its pager began, which may be the middle
    is_urgent: bool = False  # the button that shows what has just been chosen
    is_return: bool = False  # the page had to be led back to it
    companions: "tuple[Action, ...]" = ()  # others of its kind that are fired in the same moment
    goes_alone: bool = False  # it did nothing as a companion
    restart: bool = False  # scroll from the top
    previous: "Action | None" = None  # the last action that changed the page before it was revealed
    showed: bool = False  # it brought lines onto the page
    repeated: bool = False  # firing it again gave more
    events: tuple[Event, ...] | None = None  # the way here, once a state has needed it

    @property
    def is_guess(self) -> bool:
        """Most such actions do nothing."""
        return self.control.weak or self.kind.event == "hover"

    @property
    def is_in_menus(self) -> bool:
        """It is in the site's header, footer or sidebar, or in a dialog that was opened from there."""
        return self.control.landmark or bool(self.control.overlay and self.cause and self.cause.control.landmark)

    def chain(self, thorough: bool = False) -> list["Action"]:
        """What to replay after a reload: its causes, or if those are not enough, all that happened before it."""
        steps = []
        step = self.previous if thorough else self.cause
        while step is not None:
            steps.append(step)
            step = step.previous if thorough else step.cause
        return steps[::-1]
