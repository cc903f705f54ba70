"""How often controls may fail before others like them are left alone. The numbers are in site/thresholds.py."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ajaxspider.site import thresholds as tries
from ajaxspider.site.tables import Table, digest


class Tally:
    """Counts outcomes by scope. A scope is one control, a kind of control, a pair of kinds, or the like."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[Hashable, str]] = Counter()

    def add(self, scope: Hashable, outcome: str) -> None:
        self._counts[scope, outcome] += 1

    def count(self, scope: Hashable, *outcomes: str) -> int:
        return sum(self._counts[scope, outcome] for outcome in outcomes)


class SiteTally(Tally):
    """A tally in the site's memory, which all its pages and all workers share. Each engine has its own."""

    def __init__(self, table: Table[Any], engine: str) -> None:
        self._table = table
        self._engine = engine

    def add(self, scope: Hashable, outcome: str) -> None:
        self._table.add(key_of(self._engine, scope, outcome))

    def count(self, scope: Hashable, *outcomes: str) -> int:
        return sum(self._table.count(key_of(self._engine, scope, outcome)) for outcome in outcomes)


key_of = lru_cache(maxsize=8192)(digest)


@dataclass(frozen=True, slots=True)
class Budget:
    """How many failures a scope may have. One success lifts it for good, unless it ``renews``: each then adds to it."""

    allowance: int
    failures: tuple[str, ...]
    reason: str = ""  # why a control is skipped once the budget is spent
    successes: tuple[str, ...] = ("new", "link")
    renews: bool = False

    def is_spent(self, tally: Tally, scope: Hashable, times: int = 1) -> bool:
        allowances = tally.count(scope, *self.failures) // (times * self.allowance)
        successes = tally.count(scope, *self.successes) if allowances else 0
        return allowances > tries.REWARD * successes and (self.renews or not successes)


FAILURES = ("known", "empty", "nothing", "refused", "wrote", "hung")

# On one page, by signature: a kind of control together with its label, less the figures.
HANGS = Budget(tries.HARMFUL_TRIES, ("hung",), "others like it hung the page", renews=True)
REFUSALS = Budget(tries.HARMFUL_TRIES, ("refused",), "others like it tried to write", ("new",))
KNOWN_LABEL = Budget(tries.ALIKE_TRIES, ("known",), "others like it showed only known text", ("new",), renews=True)
# On one page, by kind.
KNOWN_KIND = Budget(tries.KIND_TRIES, ("known",), "controls of its kind showed only known text")
KNOWN_AS_EXPECTED = Budget(tries.EXPECTED_TRIES, ("known",), KNOWN_KIND.reason, renews=True)  # numbers and sorting
NOTHING = Budget(tries.IDLE_CONTROLS, FAILURES, "controls of its kind did nothing")
NOTHING_AS_EXPECTED = Budget(tries.ALIKE_TRIES, FAILURES, NOTHING.reason)  # weak evidence, or a link
IDLE_HOVERS = Budget(tries.ALIKE_TRIES, FAILURES, NOTHING.reason, renews=True)
NO_DAYS = Budget(tries.TOOL_TRIES, ("nothing",), "the days of this calendar show no text", ("new", "link", "empty"))
EMPTY_ANSWERS = Budget(tries.EMPTY_ANSWERS, ("empty", "refused"), "controls of its kind asked for data and showed none")
TICKS = Budget(tries.TOOL_TRIES, ("ticked",), "it only ticks its row", ())
DOUBT = Budget(tries.UNCLEAR_TRIES, ("nothing",), successes=("new",))  # after which a kind waits for all others
# On one page, by a form's button and the select before it: the choice made no difference to what the button did.
LOOKUPS = Budget(tries.TOOL_TRIES, ("same",), successes=("differs",), renews=True)
# On one page, for all kinds together, and by kind for those that have given text: going back for a control.
RETURNS = Budget(tries.KIND_TRIES, ("nothing", "refused"), renews=True)
# On one page, for all kinds together, and then by kind: the icon, caption and margin of one row all do what it did.
REDONE = Budget(tries.KIND_TRIES, ("redid",), successes=())
LATER_REDONE = Budget(1, REDONE.failures, "controls of its kind only repeated a request")
# For a page's calendars together, and for a site's that pop up: they have shown only dates, and fetched nothing.
PICKERS = Budget(tries.UNCLEAR_TRIES, ("only dates",), "it belongs to a date picker", ("more",), renews=True)
# On one page, by pair of kinds.
DEPENDENCE = Budget(tries.ALIKE_TRIES, ("same",), "it gives the same text whatever is chosen around it", ("new",), True)
COMBINATIONS = Budget(tries.UNCLEAR_TRIES, ("unclear",), successes=("new",), renews=True)
# On a page or a site, by signature: a second firing only undid or redid the first.
REPEATS = Budget(tries.ALIKE_TRIES, ("undid",), successes=("repeated",))

# On a site, by kind.
DUDS = Budget(tries.KIND_TRIES, ("dud",), "controls of its kind gave nothing on this site")
LATER_DUDS = Budget(1, DUDS.failures, DUDS.reason)  # once GUESSES is spent, and on a patient visit
DUDS_AFTER_PAGING = Budget(tries.KIND_TRIES, ("dud after paging",), DUDS.reason)
REWINDS = Budget(tries.ALIKE_TRIES, ("rewound",))
REAL_INPUT = Budget(tries.EXPECTED_TRIES, ("real in vain",), successes=("real",))
OVERRUNS = Budget(tries.EXPECTED_TRIES, ("overran",), successes=("crossed",))  # going on after an empty page
LINK_KIND = Budget(1, ("only led away",), "it is an ordinary link, which is queued instead", ("in place",))
# On a site, by a kind's own tag and classes: they have neither asked for anything nor shown new text.
IDLE_LOOKS = Budget(tries.SITE_GUESSES, ("idle",), DUDS.reason, ("worked",))
# On a site, by signature.
WRITES = Budget(tries.HARMFUL_TRIES, ("wrote",), "others like it may have written", ())
REFUSED_ELSEWHERE = Budget(tries.TOOL_TRIES, ("refused",), REFUSALS.reason, ())
DRAWS = Budget(tries.KIND_TRIES, ("drew",), "it draws other suggestions each time", ())
# On a site, for all kinds together.
ARRANGING = Budget(tries.TOOL_TRIES, ("vain",), "sorting and the like gave nothing on this site", ())
GUESSES = Budget(tries.SITE_GUESSES, ("dud",), renews=True)  # controls with weak evidence, and hovers
GUESSES_IN_MENUS = Budget(tries.TOOL_TRIES, ("dud",), "such parts of the menus did nothing")
LINKS = Budget(tries.EXPECTED_TRIES, LINK_KIND.failures, LINK_KIND.reason, LINK_KIND.successes)
EDITORS = Budget(tries.TOOL_TRIES, ("fired",), "it belongs to an editor", ("fetched",), renews=True)
