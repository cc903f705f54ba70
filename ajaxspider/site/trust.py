"""Whether the pages of one template may take a shortcut."""

from datetime import date

from ajaxspider.site.tables import Table

SAMPLES = 3
FIRST_GAP = 8  # pages between spot checks; it doubles
LONGEST_GAP = 100
DAYS_LOST = 30


class Trust:
    """Earned by samples, kept by spot checks, and lost by one failure.

    The samples and the failure are in ``table``, so they count for all workers and later runs. Each process still takes
    one sample of its own, since the site may have changed.
    """

    def __init__(self, table: Table, key: str) -> None:
        self._table = table
        self._key = key
        self._has_passed_here = False
        self._until_check = self._gap = FIRST_GAP

    @property
    def is_lost(self) -> bool:
        lost_on = self._table.get(self._key)
        return lost_on is not None and date.today().toordinal() - lost_on < DAYS_LOST

    @property
    def samples_needed(self) -> int:
        return max(SAMPLES - self._table.count(self._key), 0 if self._has_passed_here else 1)

    def allows(self) -> bool:
        """False when the page has to be checked, or when a check has failed."""
        if self.is_lost or self.samples_needed:
            return False
        self._until_check -= 1
        if self._until_check >= 0:
            return True
        self._until_check = self._gap = min(LONGEST_GAP, self._gap * 2)
        return False

    def passed(self) -> None:
        self._has_passed_here = True
        if not self.is_lost:
            self._table.add(self._key)

    def lose(self) -> None:
        self._table.add(self._key, -self._table.count(self._key))
        self._table.set(self._key, date.today().toordinal())
