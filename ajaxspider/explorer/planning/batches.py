"""Opens a page's many folds several at a time, since a framework may draw the whole page again after each click."""

from collections import defaultdict

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.page.control import Kind
from ajaxspider.page.dom import Place

PROOF = 10  # controls of a kind that have each added text alone
MOST_COMPANIONS = 24


class Batches:
    """Finds the kinds of control that only ever add text, each in a place of its own, and ask the site for nothing."""

    def __init__(self) -> None:
        self._spots: defaultdict[Kind, list[frozenset[Place]]] = defaultdict(list)
        self._unfit: set[Kind] = set()

    def learn(self, action: Action, seen: Observation) -> None:
        earlier, spots = self._spots[action.kind], seen.text.spots
        # Rows that share a dialog or a pane would only show the last one's text.
        is_shared = len(earlier) < PROOF and not all(map(spots.isdisjoint, earlier))
        has_side_effects = seen.network.requests or seen.network.refused or seen.dom.destinations or seen.dom.hung
        is_no_fold = seen.yielded if action.streak else is_shared or (seen.text.lost and not action.companions)
        if has_side_effects or is_no_fold:
            self._unfit.add(action.kind)
        elif seen.text.characters and spots and len(earlier) < PROOF:
            earlier.append(spots)

    def suits(self, action: Action) -> bool:
        is_plain = action.kind.event == "click" and not (action.streak or action.requeued_by or action.goes_alone)
        return is_plain and action.kind not in self._unfit and len(self._spots[action.kind]) >= PROOF
