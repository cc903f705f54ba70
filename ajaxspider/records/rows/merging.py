"""Keeps each row of a page once, however many states show it."""

from collections import defaultdict
from itertools import chain

from msgspec.structs import replace

from ajaxspider.records.leaves import Leaf
from ajaxspider.records.rows.row import Listing, Row
from ajaxspider.records.values import is_age

MAX_COMPARED = 20  # rows with the same first value, among which one that grew is looked for

Values = frozenset[tuple[str, str]]  # each with its header or place, since Paris to Rome is not Rome to Paris


class PageRows:
    """The rows of one page."""

    def __init__(self) -> None:
        self.size = 0
        self._listings: dict[frozenset[str], Listing] = {}
        self._values: dict[Row, Values] = {}
        self._by_values: defaultdict[Values, list[Row]] = defaultdict(list)
        self._by_first: defaultdict[str, list[Row]] = defaultdict(list)

    def add(self, listings: list[Listing], url: str, is_unprompted: bool = False) -> dict[Row, Row]:
        """The lists of one state, which ``is_unprompted`` if no action led to it. Returns the kept row for each row."""
        kept: dict[Row, Row] = {}
        in_sections: dict[Row, str] = {}
        for listing in listings:
            used: set[Row] = set()  # two alike rows of one list are two things, and so are those of two sections
            features = listing.features()
            for row in listing.rows:
                known = self._known(row, used, in_sections) or (self._as_shown(row, kept) if is_unprompted else None)
                if known is None:
                    known = self._keep(row, url)
                    own = Listing(listing.shape, [], listing.may_be_labels, listing.looks_like_labels)
                    self._listings.setdefault(features, own).rows.append(known)
                used.add(known)
                known.section = known.section or row.section
                in_sections.setdefault(known, row.section)
                kept[row] = known
        return kept

    def listings(self) -> list[Listing]:
        return list(self._listings.values())

    def _known(self, row: Row, used: set[Row], in_sections: dict[Row, str]) -> Row | None:
        """A row whose fold was opened has more values."""
        values = _values(row)
        alike = self._by_first[_first(row)][-MAX_COMPARED:]
        grown = (it for it in alike if _has_grown(self._values[it], values, row))
        free = (it for it in chain(self._by_values[values], grown) if it not in used)
        known = next((it for it in free if in_sections.get(it, row.section) == row.section), None)
        if known is not None and (added := values - self._values[known]):
            is_image = [leaf for leaf in row.leaves if leaf.role == "image"]
            known.leaves += [replace(it, within="details") for it in row.leaves if (_place(it), it.text) in added]
            known.leaves += is_image if all(leaf.role != "image" for leaf in known.leaves) else []
            self._values[known] |= added
            self._by_values[values].append(known)
        return known

    def _as_shown(self, row: Row, kept: dict[Row, Row]) -> Row | None:
        """The served document may follow a page's rendered states, with the words that a linked style sheet hides."""
        alike = self._by_first[_first(row)][-MAX_COMPARED:]
        return next((it for it in alike if _is_within(it, row) and it not in kept.values()), None)

    def _keep(self, row: Row, url: str) -> Row:
        # Without its elements, which would keep the state's whole tree.
        kept = Row(list(row.leaves), url=url, is_cut=row.is_cut)
        self._values[kept] = _values(row)
        self._by_values[self._values[kept]].append(kept)
        self._by_first[_first(row)].append(kept)
        self.size += 1
        return kept


def _place(leaf: Leaf) -> str:
    return leaf.label or leaf.path


def _first(row: Row) -> str:
    return next(iter(row.texts), "")


def _values(row: Row) -> Values:
    texts = ((_place(leaf), leaf.text) for leaf in row.leaves if leaf.text and not is_age(leaf.text))
    links = ((f"{_place(leaf)} link", leaf.link) for leaf in row.leaves if leaf.link and leaf.role != "image")
    return frozenset(chain(texts, links))


def _is_within(shown: Row, served: Row) -> bool:
    """Whether both lead to one page, and the served one has all the other's words in the same places."""
    places = {_place(leaf): leaf for leaf in served.leaves}
    own = [leaf for leaf in shown.leaves if not leaf.within and leaf.role != "image" and not is_age(leaf.text)]
    return any(leaf.link for leaf in own) and all(
        (other := places.get(_place(leaf)))
        and other.link == leaf.link
        and {*leaf.text.split()} <= {*other.text.split()}
        for leaf in own
    )


def _has_grown(known: Values, values: Values, row: Row) -> bool:
    """A table's row with one more cell filled is another row."""
    headers = {leaf.label for leaf in row.leaves}
    return values <= known or (known <= values and headers.isdisjoint(place for place, _ in values - known))
