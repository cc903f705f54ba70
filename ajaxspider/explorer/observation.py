"""What one action did to the page."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ajaxspider.page.dom import Place
from ajaxspider.page.exploration import Event


@dataclass(slots=True)
class Effect:
    event: Event | None = None  # None while the page loads
    events: Callable[[], tuple[Event, ...]] = tuple  # the whole way here, worked out only for a new state

    characters: int = 0  # of new text
    sample: str = ""
    digest: int = 0  # of the new text
    links: int = 0  # new ones in the DOM
    shown: int = 0  # lines that appeared, new or not
    lost: int = 0  # lines that went; counted up to a few
    spots: set[Place] = field(default_factory=set)  # where lines appeared
    returned_to: int | None = None  # the state whose text it showed again
    counted: bool = False  # a figure went up or down by one
    acknowledged: bool = False  # the data that it fetched was no more than "ok"
    filed: bool = False  # its event is among those of a state

    requests: list[str] = field(default_factory=list)
    destinations: list[str] = field(default_factory=list)  # navigations and popups, all stopped
    found_page: bool = False  # one of the destinations is new
    strayed: bool = False  # the browser now shows another page, so this one has to be loaded again
    changed: bool = False  # it touched the DOM at all
    moved: bool = False
    missing: bool = False
    refused: bool = False
    hung: bool = False
    stalled: bool = False  # an answer was cut off because it did not end
    seconds: float = 0.0

    @property
    def yielded(self) -> bool:
        return bool(self.characters or self.links)

    @property
    def replaced(self) -> bool:
        return bool(self.lost and self.shown)

    @property
    def silent(self) -> bool:
        return not (self.changed or self.requests or self.destinations or self.refused or self.hung or self.shown)
