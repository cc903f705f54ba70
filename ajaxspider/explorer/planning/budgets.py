"""One way to give up: count the outcomes in a scope, and stop when the failures pass a budget that success raises."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from ajaxspider.site.tables import Table, digest

FOR_GOOD = 1 << 40  # a reward that no failures use up
FIRST_RECHECK = 8  # pages; the gap doubles after each check


class Tally:
    """Counts outcomes by scope. A scope is one control, a kind of control, a pair of kinds, or the like."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[Hashable, str]] = Counter()

    def add(self, scope: Hashable, outcome: str) -> None:
        self._counts[scope, outcome] += 1

    def count(self, scope: Hashable, *outcomes: str) -> int:
        return sum(self._counts[scope, outcome] for outcome in outcomes)


class SiteTally(Tally):
    """A tally in the site's memory, which all its pages and all workers share."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def add(self, scope: Hashable, outcome: str) -> None:
        self._table.add(key_of(scope, outcome))

    def count(self, scope: Hashable, *outcomes: str) -> int:
        return sum(self._table.count(key_of(scope, outcome)) for outcome in outcomes)


@lru_cache(maxsize=8192)
def key_of(scope: Hashable, outcome: str = "") -> str:
    return digest(scope, outcome)


@dataclass(frozen=True, slots=True)
class Budget:
    """How many failures a scope may have."""

    allowance: int
    failures: tuple[str, ...]
    reason: str = ""  # why a control is skipped once the budget is spent
    successes: tuple[str, ...] = ("new", "link")
    reward: int = FOR_GOOD  # what each success adds to the allowance

    def is_spent(self, tally: Tally, scope: Hashable, times: int = 1) -> bool:
        failures = tally.count(scope, *self.failures)
        if failures < times * self.allowance:
            return False
        return failures >= times * (self.allowance + self.reward * tally.count(scope, *self.successes))


def is_recheck(tally: Tally, scope: Hashable) -> bool:
    """Count a page on which the scope is given up. That may be a mistake, so it is tried again, ever more rarely."""
    tally.add(scope, "skipped")
    pages = tally.count(scope, "skipped")
    return pages >= FIRST_RECHECK and pages.bit_count() == 1


# A "look" is a kind of control together with its label, less the figures. Cheap and ambiguous failures get more room.
FAILURES = ("known", "empty", "nothing", "refused", "wrote", "hung")

# On one page, by look.
HANGS = Budget(2, ("hung",), "others like it hung the page", reward=1)
REFUSALS = Budget(2, ("refused",), "others like it tried to write", ("new",))
KNOWN_LOOK = Budget(3, ("known",), "others like it showed only known text", ("new",), reward=3)
# On one page, by kind.
KNOWN_KIND = Budget(5, ("known",), "controls of its kind showed only known text")
KNOWN_AS_EXPECTED = Budget(2, ("known",), KNOWN_KIND.reason, reward=4)  # page numbers, "previous" and sorting
NOTHING = Budget(1000, FAILURES, "controls of its kind did nothing")
NOTHING_AS_EXPECTED = Budget(3, FAILURES, NOTHING.reason)  # weak evidence, or a link
IDLE_HOVERS = Budget(3, FAILURES, NOTHING.reason, reward=3)
NO_DAYS = Budget(4, ("nothing",), "the days of this calendar show no text", ("new", "link", "empty"))
EMPTY_ANSWERS = Budget(30, ("empty", "refused"), "controls of its kind asked for data and showed none")
DOUBT = Budget(12, ("nothing",), successes=("new",))  # after which a kind waits for all others
IDLE_ROWS = Budget(3, ("idle",), "others like it gave nothing, and the page has no new text", ("useful",), reward=3)
# On one page, for all kinds together: going back for a control.
RETURNS = Budget(8, ("nothing", "refused"), reward=4)
# On one page, by pair of kinds.
DEPENDENCE = Budget(3, ("same",), "it gives the same text whatever is chosen around it", ("new",), reward=5)
COMBINATIONS = Budget(12, ("unclear",), successes=("new",), reward=12)
# On a page or a site, by look: a second firing only undid or redid the first.
REPEATS = Budget(3, ("undid",), successes=("repeated",))

# On a site, by kind.
DUDS = Budget(8, ("dud",), "controls of its kind gave nothing on this site")
DUDS_AFTER_PAGING = Budget(8, ("dud after paging",), DUDS.reason)
LATER_DUDS = Budget(1, DUDS.failures, DUDS.reason)  # once GUESSES is spent, and on a patient visit
REWINDS = Budget(3, ("rewound",))
REAL_INPUT = Budget(2, ("real in vain",), successes=("real",))
OVERRUNS = Budget(2, ("overran",), successes=("crossed",), reward=10)  # going on after an empty page
LINK_KIND = Budget(1, ("only led away",), "it is an ordinary link, which is queued instead", ("in place",))
# On a site, by look.
WRITES = Budget(2, ("wrote",), "others like it may have written", ())
REFUSED_ELSEWHERE = Budget(4, ("refused",), REFUSALS.reason, ())
DRAWS = Budget(8, ("drew",), "it draws other suggestions each time", ())
IDLE = Budget(1, ("idle",), "it gave nothing on other pages, and this one has no new text", ("useful",), reward=1)
NO_CONTENT = Budget(2, ("no content",), successes=("content",), reward=1)  # going back, on such a page
# On a site, by control: the pages on which it did just what it did on the page before.
SHARED_MENU = Budget(2, ("same",), "it did the same on other pages", ("differs",), reward=10)
SHARED = Budget(4, ("same",), SHARED_MENU.reason, ("differs",))
# On a site, for all kinds together.
ARRANGING = Budget(4, ("vain",), "sorting and the like gave nothing on this site", ())
GUESSES = Budget(40, ("dud",), reward=60)  # controls with weak evidence, and hovers
GUESSES_IN_MENUS = Budget(4, ("dud",), "such parts of the menus did nothing")
LINKS = Budget(2, LINK_KIND.failures, LINK_KIND.reason, LINK_KIND.successes)
EDITORS = Budget(4, ("fired",), "it belongs to an editor", ("fetched",), reward=4)
