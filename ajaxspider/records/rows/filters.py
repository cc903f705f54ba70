"""Knows the lists that only narrow another, as /orders?status=open does /orders."""

from collections.abc import Iterable, Iterator

from ajaxspider.records.addresses import shorter_keys
from ajaxspider.records.pages import Visit
from ajaxspider.records.record import digest
from ajaxspider.records.rows.row import Listing
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.values import is_age
from ajaxspider.records.views import Views


class Filters:
    """Such a list has more parameters, the same heading, and no row that the other lacks.

    If the other was not read to its end, the rows that it lacks may come last.
    """

    def __init__(self, spool: Spool, views: Views, lists: Iterable[tuple[Visit, str, Listing, bool]]) -> None:
        """Each list comes with the key of its series. They are gone through twice."""
        self._rows: Shelf[None] = spool.shelf()
        self._cut_short: Shelf[None] = spool.shelf()
        wider: Shelf[None] = spool.shelf()
        for visit, series, *_ in lists:
            for key in _wider(visit, series):
                wider.put(key, None)
        for visit, series, listing, _ in lists if wider.size else ():
            if series in wider:
                for row in _rows(listing):
                    self._rows.put(digest(series, visit.heading, row), None)
                if not all(url in views for url in visit.later_pages):
                    self._cut_short.put(series, None)

    def narrowed(self, visit: Visit, series: str, listing: Listing) -> str | None:
        """The series of which this list shows a part."""
        for key in _wider(visit, series) if self._rows.size else ():
            known = [digest(key, visit.heading, row) in self._rows for row in _rows(listing)]
            if all(known) or (key in self._cut_short and known[0] and known == sorted(known, reverse=True)):
                return key
        return None


def _wider(visit: Visit, series: str) -> list[str]:
    return [key for key in shorter_keys(visit.url) if key != series]


def _rows(listing: Listing) -> Iterator[list[str]]:
    """Without ages, and without the rows' numbers, which a filter gives afresh."""
    firsts = [row.texts[0].rstrip(".") for row in listing.rows if row.texts]
    is_numbered = firsts == [str(number + 1) for number in range(len(firsts))]
    return ([text for text in row.texts[is_numbered:] if not is_age(text)] for row in listing.rows)
