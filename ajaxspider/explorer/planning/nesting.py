"""Works out which controls depend on which: a pager on its tab, a list of regions on the year that is chosen."""

from collections import defaultdict
from collections.abc import Callable, Set

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.page.control import Control, Kind
from ajaxspider.page.dom import Place

Group = tuple[str, str]


def group_of(control: Control) -> Group:
    return control.kind, control.group


def lies_in(place: Place, spots: Set[Place]) -> bool:
    return any(place[:length] in spots for length in range(len(place) + 1))


class Region:
    """The places where a group of controls has shown text."""

    def __init__(self) -> None:
        self.spots: set[Place] = set()
        self.replaces = False
        self.labels: set[str] = set()
        self._above: set[Place] = set()

    def add(self, spots: Set[Place]) -> None:
        for spot in spots if len(self.spots) < 200 else ():
            self.spots.add(spot)
            self._above.update(spot[:length] for length in range(len(spot) + 1))

    def holds(self, place: Place) -> bool:
        return lies_in(place, self.spots)

    def overlaps(self, other: "Region") -> bool:
        return not (self._above.isdisjoint(other.spots) and self.spots.isdisjoint(other._above))


def _is_nearer(place: Place, spots: Set[Place], other: Place, or_as_near: bool = False) -> bool:
    """Whether a place is nearer in the tree to one of the spots than to another place."""
    to_region = max((_shared_depth(place, spot) for spot in spots), default=-1)
    return to_region + or_as_near > _shared_depth(place, other)


def _shared_depth(one: Place, other: Place) -> int:
    return next(
        (depth for depth, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )


class Nesting:
    """Learns where each group of controls shows its text, and from that which group lies inside which."""

    def __init__(self, locate: Callable[[Control], Place]) -> None:
        self._locate = locate
        self._regions: defaultdict[Group, Region] = defaultdict(Region)
        self.turning: set[str] = set()  # the groups in which some control has replaced text

    def notice(self, control: Control) -> None:
        labels = self._regions[group_of(control)].labels
        if len(labels) < 3:
            labels.add(control.label)

    def learn(self, control: Control, seen: Observation) -> None:
        region = self._regions[group_of(control)]
        region.add(seen.text.spots)
        if seen.replaced:
            region.replaces = True
            self.turning.add(control.group)

    def has_shown_text(self, control: Control) -> bool:
        """Whether any control of its group has."""
        return bool(self._regions[group_of(control)].spots)

    def apart(self, first: Control, second: Control) -> bool:
        """Whether both have shown text, and never in the same place."""
        one, other = self._regions[group_of(first)], self._regions[group_of(second)]
        return bool(one.spots and other.spots) and not one.overlaps(other)

    def is_shown_by(self, control: Control, outer: Control, seen: Observation) -> bool:
        """Whether a control lies by the place where ``outer`` has just shown text, and ``outer`` itself does not."""
        if group_of(control) == group_of(outer):
            return False
        place, outer_place, spots = self._locate(control), self._locate(outer), seen.text.spots
        is_among = lies_in(place, spots) or (seen.replaced and _is_nearer(place, spots, outer_place))
        return is_among and not lies_in(outer_place, spots)

    def may_scroll(self, scroller: Control, seen: Observation, is_still: bool) -> bool:
        """Whether text has just been shown in a box, or around one that could be scrolled before."""
        place, spots = self._locate(scroller), seen.text.spots
        is_around = not is_still and lies_in(place, spots)
        return not spots or is_around or any(spot[: len(place)] == place for spot in spots)

    def _place_of(self, action: Action) -> Place:
        """The entry of a menu that has closed is taken to be where the menu was opened."""
        return self._locate(action.control) or (self._locate(action.cause.control) if action.cause else ())

    def is_inner_list(self, scroller: Control, outer: Control) -> bool:
        """Whether ``outer`` stands apart from a scrolled list, and shows its text where that list does."""
        own = self._regions[group_of(scroller)]
        return own.overlaps(self._regions[group_of(outer)]) and not own.holds(self._locate(outer))

    def is_inner(self, control: Control, kind: Kind, outer: Action, is_gone: bool) -> bool:
        """Whether a control may give other text now that ``outer`` has replaced some, and perhaps gone itself."""
        if group_of(control) == group_of(outer.control) or not meaning(kind).depends:
            return False
        if self.apart(control, outer.control):
            return False
        own, around = self._regions[group_of(control)], self._regions[group_of(outer.control)]
        alike = kind == outer.kind or (control.context and control.selector == outer.control.selector)
        if alike and (own.labels == around.labels or min(len(own.labels), len(around.labels)) < 2):
            return False  # the rows of one list, which share a pane or a dialog
        if own.spots and not own.replaces:
            return True
        place, outer_place = self._locate(control), self._place_of(outer)
        pages, outer_pages = meaning(kind).pages, meaning(outer.kind).pages
        if pages and outer_pages and control.group == outer.control.group:
            return False
        inside, outer_inside = around.holds(place), own.holds(outer_place)
        if outer.control.context and len(around.labels) < 2 and not outer_pages:
            if pages and not outer_inside and _is_nearer(place, around.spots, outer_place, or_as_near=is_gone):
                return True  # the entry of a menu, and the pager of the list that it chose
            return inside and not control.context and not outer_inside  # a row rules only over the pane that it fills
        if pages and outer_pages:
            return inside and bool(own.spots) and not outer_inside
        if inside != outer_inside and own.spots:
            return inside
        if pages or outer_pages:
            return pages
        return place > outer_place and not (control.weak and not own.spots)
