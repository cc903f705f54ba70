"""Whether the pages of one template may take a shortcut."""

from datetime import date

from ajaxspider.site import thresholds
from ajaxspider.site.backoff import is_probe
from ajaxspider.site.tables import Table


class Trust:
    """The backoff of the costlier engine: samples in which it adds nothing earn trust, and probes keep testing that.

    Unlike a pattern, a template does not start afresh after a failure. The samples and the failure are in ``table``,
    so they count for all workers and later runs. Each process still takes one sample, since the site may have changed.
    """

    def __init__(self, table: Table[int], key: str) -> None:
        self._table = table
        self._key = key
        self._has_passed_here = False
        self._turns = 0

    @property
    def is_lost(self) -> bool:
        lost_on = self._table.get(self._key)
        return lost_on is not None and date.today().toordinal() - lost_on < thresholds.DISTRUST_DAYS

    @property
    def samples_needed(self) -> int:
        return max(thresholds.SAMPLES - self._table.count(self._key), 0 if self._has_passed_here else 1)

    def allows(self) -> bool:
        """False when the page has to be a sample, or when a sample has failed. Ask once for each page."""
        if self.is_lost or self.samples_needed:
            return False
        self._turns += 1
        return not is_probe(self._turns)

    def passed(self) -> None:
        self._has_passed_here = True
        if not self.is_lost:
            self._table.add(self._key)

    def lose(self) -> None:
        self._table.reset(self._key)
        self._table.set(self._key, date.today().toordinal())
