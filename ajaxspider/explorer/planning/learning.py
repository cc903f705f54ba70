"""What has been learned about kinds of control, on one page and across the pages of a site."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import PAGING, Action, ControlKey, Pair
from ajaxspider.page.control import Kind

# "known" is text that was seen before, "empty" a request that brought none, "nothing" no request and no text.
# "wrote" is a request that passed the guard, and then only moved a count or brought a receipt.
Result = Literal["new", "link", "known", "empty", "nothing", "refused", "wrote", "hung"]
Look = tuple[Kind, str]  # a kind, and a label less its figures

# How many firings may go unrewarded before a kind is dropped. Cheap and ambiguous failures get more.
KNOWN_PER_LOOK = 3
KNOWN_PER_KIND = 5
KNOWN_WHEN_EXPECTED = 2  # page numbers, "previous" and sorting
EMPTY_PER_KIND = 30
NOTHING_BEFORE_DOUBT = 12
NOTHING_PER_KIND = 1000
WEAK_PER_KIND = 3
WASTE_PER_SITE = 8
ARRANGING_PER_SITE = 4  # all kinds together, since each column may sort by a kind of its own
REWINDS_PER_SITE = 3
WRITES_PER_LOOK = 2
VAIN_REPEATS = 3
FREE_TRIES = 10  # times as many for the rows of a list that cost no request
MISSES_PER_PAIR = 3
MAX_LESSONS = 20_000


def look_of(action: Action) -> Look:
    return action.kind, re.sub(r"\d+", "", action.key.label)


@dataclass
class SiteStats:
    """What carries over to other pages. An empty list of comments says nothing of the next one."""

    fruitful: set[Kind] = field(default_factory=set)
    waste: Counter[tuple[Kind, bool]] = field(default_factory=Counter)  # with whether a pager had moved by then
    arranged_in_vain: int = 0
    rewound_in_vain: Counter[Kind] = field(default_factory=Counter)
    suspects: Counter[Look] = field(default_factory=Counter)  # how often each seemed to write
    replacing: set[Kind] = field(default_factory=set)
    displaces: defaultdict[Kind, set[Kind]] = field(default_factory=lambda: defaultdict(set))
    repeating: set[Look] = field(default_factory=set)  # firing it again has given more
    # How often a second firing only undid or redid the first, by label.
    once: defaultdict[Kind, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    trusted: Counter[Kind] = field(default_factory=Counter)  # above zero if it needs real input; below, tries in vain
    shared: dict[ControlKey, tuple[int, int]] = field(default_factory=dict)  # what it gave, and on how many pages

    def __len__(self) -> int:
        return len(self.waste) + len(self.shared) + len(self.fruitful) + len(self.trusted) + len(self.suspects)


class PageStats:
    def __init__(self, site: SiteStats) -> None:
        self.site = site
        self._results: defaultdict[Kind | Look, Counter[Result]] = defaultdict(Counter)
        self._pairs: defaultdict[Pair, Counter[bool]] = defaultdict(Counter)
        self._independent: set[Pair] = set()
        self._requests: set[str] = set()
        self._fired: set[ControlKey] = set()
        self._asking: set[Kind] = set()  # the kinds that have made a request
        self._once: Counter[tuple[Look, bool]] = Counter()  # as the site's, with whether it had replaced text
        self._replaced: set[ControlKey] = set()
        self._has_paged = False

    def has_fired(self, key: ControlKey) -> bool:
        return key in self._fired

    def learn(self, action: Action, seen: Observation) -> Result:
        result = self._classify(action, seen)
        kind, first_time = action.kind, action.key not in self._fired
        if seen.replaced:
            self.site.replacing.add(kind)
        if result in ("new", "link"):
            self.site.fruitful.add(kind)
        if result == "wrote":
            self.site.suspects[look_of(action)] += 1
        if kind.role == "arrange" and result in ("known", "empty"):
            self.site.arranged_in_vain += 1
        if action.rewinds and result != "new":
            self.site.rewound_in_vain[kind] += 1
        if action.streak == 0 or result in ("refused", "hung"):
            self._results[kind][result] += 1
            self._results[look_of(action)][result] += 1
            is_dud = action.control.weak and result not in ("new", "empty")
            if is_dud or (result == "known" and kind.role in ("arrange", "back")):
                self.site.waste[self._occasion(kind)] += 1
        elif result == "new":
            self.site.repeating.add(look_of(action))
        elif action.streak == 1 and kind.role != "next" and self._undid_or_redid(seen):
            self.site.once[kind][look_of(action)[1]] += 1
            self._once[look_of(action), action.key in self._replaced] += 1
        if action.armed_by and not first_time and (result == "new" or not seen.silent):
            self._pairs[action.armed_by][result == "new"] += 1
        if (
            first_time
            and action.cause is None
            and result == "new"
            and (seen.network.requests or action.control.landmark)
        ):
            given = hash((seen.text.digest, *seen.network.requests))
            before, pages = self.site.shared.get(action.key, (given, 0))
            self.site.shared[action.key] = (given, pages + 1 if before == given and pages >= 0 else -1)
        self._fired.add(action.key)
        self._requests.update(seen.network.requests)
        self._has_paged |= kind.role in PAGING and seen.replaced
        if seen.network.requests:
            self._asking.add(kind)
        if seen.replaced:
            self._replaced.add(action.key)
        return result

    def _occasion(self, kind: Kind) -> tuple[Kind, bool]:
        """A "previous" shows known text after "next", and may not on a page that opens at the end of its list."""
        return kind, kind.role == "back" and self._has_paged

    def _classify(self, action: Action, seen: Observation) -> Result:
        if seen.dom.hung:
            return "hung"
        if seen.network.refused:
            return "refused"
        if self._seems_to_write(action, seen):
            return "wrote"
        if seen.yielded:
            return "new"
        if seen.dom.found_page and not action.control.href:
            return "link"
        # "No replies" under one row says little about the next row.
        own_subject = action.control.context and not self._requests.issuperset(seen.network.requests)
        if seen.text.shown and (
            action.kind.role in ("number", "back", "arrange") or (seen.text.shown > 1 and not own_subject)
        ):
            return "known"
        return "empty" if seen.network.requests else "nothing"

    def _seems_to_write(self, action: Action, seen: Observation) -> bool:
        if (
            not seen.network.requests
            or seen.text.links
            or seen.dom.destinations
            or action.kind.event != "click"
            or action.streak
        ):
            return False
        counted = seen.text.counted and seen.text.shown == 1
        # Rows may have nothing to show, so a receipt counts only against an icon that has never shown anything.
        bare = not any(map(str.isalpha, action.control.label)) and action.kind not in self.site.fruitful
        return action.kind.role in ("other", "number") and (
            counted or (seen.network.acknowledged and not seen.text.shown and bare)
        )

    def _undid_or_redid(self, seen: Observation) -> bool:
        if seen.network.requests:
            return self._requests.issuperset(seen.network.requests)
        return bool(seen.text.lost) and not seen.text.shown

    def worth_repeating(self, action: Action) -> bool:
        if action.control.aria in ("tab", "expander", "toggle", "popup") and action.kind.role not in ("next", "more"):
            return False
        if action.kind.role in ("number", "tab", "arrange", "close", "decline") or action.kind.event in (
            "hover",
            "select",
        ):
            return False
        look = kind, label = look_of(action)
        if action.streak or look in self.site.repeating:
            return True
        # The end of a short list looks like a toggle, so only words that promise nothing are judged across pages.
        if kind.role != "other" or not label:
            return self._once[look, action.key in self._replaced] < VAIN_REPEATS
        once = self.site.once.get(kind, Counter())
        return once[label] < VAIN_REPEATS and len(once) < VAIN_REPEATS

    def separate(self, pair: Pair) -> None:
        self._independent.add(pair)

    def independent(self, pair: Pair | None) -> bool:
        """Whether the outer control has turned out to make no difference to the inner one."""
        if pair is None:
            return False
        outcomes = self._pairs.get(pair)
        return pair in self._independent or bool(outcomes and outcomes[False] >= MISSES_PER_PAIR + 5 * outcomes[True])

    def doubts(self, kind: Kind) -> bool:
        results = self._results.get(kind)
        return results is not None and not results["new"] and results["nothing"] >= NOTHING_BEFORE_DOUBT

    def is_inert(self, kind: Kind) -> bool:
        """It has been tried, has never had any effect on the text, and has no words that promise one."""
        results = self._results.get(kind)
        return results is not None and kind.role == "other" and results.keys() <= {"nothing", "refused"}

    def worth_going_back(self, action: Action) -> bool:
        if action.kind in self.site.fruitful:
            return action.kind.role not in ("close", "decline")
        if action.rewinds:
            return self.site.rewound_in_vain[action.kind] < REWINDS_PER_SITE
        unpromising = action.control.weak or action.kind.role in ("back", "arrange", "close", "decline")
        return not unpromising and not self.is_inert(action.kind)

    def objection(self, action: Action) -> str | None:
        """Why the action is not worth firing."""
        if action.streak or action.kind.event == "scroll":
            return None
        if self.independent(action.armed_by) and action.key in self._fired:
            return "gives the same whatever is chosen around it"
        if action.kind not in self.site.fruitful and self.site.waste[self._occasion(action.kind)] >= WASTE_PER_SITE:
            return "its kind gave nothing on this site"
        if self.site.suspects[look_of(action)] >= WRITES_PER_LOOK:
            return "its like seemed to write"
        if self._arranges_in_vain(action):
            return "sorting and the like gave nothing on this site"
        if self._is_shared(action):
            return "gave the same text on other pages"
        return self._kind_objection(action)

    def _arranges_in_vain(self, action: Action) -> bool:
        spent = action.kind.role == "arrange" and self.site.arranged_in_vain >= ARRANGING_PER_SITE
        # Among tabs or folds that give text, "Merge sort" is one more.
        return spent and all(kind.shape != action.kind.shape for kind in self.site.fruitful)

    def _is_shared(self, action: Action) -> bool:
        given, pages = self.site.shared.get(action.key, (0, 0))
        if action.control.landmark:
            return pages >= 2
        if pages < 4 or action.kind.role not in ("other", "tab"):
            return False
        # Outside the header and footer, the likeness may be chance: check now and then.
        self.site.shared[action.key] = (given, pages + 1)
        return pages % 25 != 0

    def _kind_objection(self, action: Action) -> str | None:
        kind, look = self._results.get(action.kind), self._results.get(look_of(action), Counter())
        if kind is None:
            return None
        if look["hung"]:
            return "its like hung the page"
        if look["refused"] >= 2 and not look["new"]:
            return "its like tried to write"
        tries = FREE_TRIES if action.control.context and action.kind not in self._asking else 1
        if look["known"] >= tries * KNOWN_PER_LOOK * (1 + look["new"]):
            return "its like shows only known text"
        if kind["new"] or kind["link"]:
            return None
        expected = action.kind.role in ("number", "back", "arrange")
        if kind["known"] >= (KNOWN_WHEN_EXPECTED if expected else tries * KNOWN_PER_KIND):
            return "its kind shows only known text"
        unlikely = action.control.weak or action.control.href or action.kind.event == "hover"
        limit = WEAK_PER_KIND if unlikely else NOTHING_PER_KIND
        if kind["empty"] + kind["refused"] >= EMPTY_PER_KIND or kind.total() >= limit:
            return "its kind does nothing"
        return None
