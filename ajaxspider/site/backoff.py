"""The one rule for giving up, which URL patterns, shared controls, engines and patient passes all follow."""

from ajaxspider.site import thresholds
from ajaxspider.site.tables import Table


def is_probe(turn: int) -> bool:
    """Whether something that was given up is tried all the same at this turn. Such turns grow ever rarer."""
    return turn >= thresholds.FIRST_PROBE and turn.bit_count() == 1


class Backoff:
    """Gives a scope up after some misses in a row, probes it ever more rarely, and takes it up again after a gain.

    A scope is any name for work that is alike. The counts are in ``table``, so all workers share them.
    """

    def __init__(self, table: Table[None]) -> None:
        self._table = table

    def misses(self, scope: str) -> int:
        return self._table.count(scope)

    def miss(self, scope: str) -> None:
        self._table.add(scope)

    def gain(self, scope: str) -> bool:
        """Returns whether work was skipped in this scope, which now deserves doing."""
        self._table.reset(scope)
        return self._table.reset(f"left {scope}") > 0

    def small_gain(self, scope: str) -> bool:
        """Like ``gain``, but it only makes up for a few misses. A scope that seldom has more still comes to an end."""
        self._table.add(scope, -min(self.misses(scope), thresholds.REWARD))
        return self._table.reset(f"left {scope}") > 0

    def skips(self, scope: str, patience: int) -> bool:
        """Whether to skip the next piece of work. Ask once for each piece, since the probes go by the count."""
        if self.misses(scope) < patience or is_probe(self._table.add(f"turns {scope}")):
            return False
        self._table.add(f"left {scope}")
        return True
