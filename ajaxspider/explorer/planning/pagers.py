"""Tells when "next" has shown every page of a pager, whose other controls could then only show them again."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ajaxspider.explorer.planning.action import Action, ControlKey


@dataclass
class Walk:
    """One series of clicks on a "next". ``causes`` has those clicks, and the action that showed the pager."""

    causes: set[Action | None] = field(default_factory=set)
    pages: int = 1  # that had new text
    highest: int = 0  # of the numbers that the pager has offered

    def step(self, action: Action, is_new_page: bool, numbers: Iterable[ControlKey]) -> None:
        self.causes |= {action, action.cause}
        self.pages += is_new_page
        self.highest = max(self.highest, *map(number_of, numbers), 0)

    @property
    def is_whole(self) -> bool:
        """A list that opened in its middle has more numbers than "next" has given pages."""
        return 1 < self.highest == self.pages


def number_of(key: ControlKey) -> int:
    return int("".join(filter(str.isdecimal, key.label))[:9] or 0)
