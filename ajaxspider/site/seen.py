"""What a run has seen of a site, and what a page adds to that.

Figures, times and known words in a new order are content. A value is noise only if it just repeats the page's address,
or was seen to change by itself.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import LRUCache

from ajaxspider.site import thresholds
from ajaxspider.site.addresses import Address, FollowedLink, address_of
from ajaxspider.site.lines import MAX_LENGTH, counts_up, stable, wording
from ajaxspider.site.orders import Orders
from ajaxspider.site.repeats import MAX_LINES, Repeats
from ajaxspider.site.tables import MAX_KEYS

CELL_BORDER = " | "


@dataclass(frozen=True)
class News:
    """What a page brought."""

    is_gain: bool = False  # it states something that no page did, if only a figure
    has_wording: bool = False  # more than figures, or a view's label
    is_known_path: bool = False  # an earlier page had its path, with other parameters
    # For a page that is no gain, as against the page that links to it:
    is_copy: bool = False  # it has no line more, or it is a view with another choice of known rows
    is_rearranged: bool = False  # it has the rows of a list that was seen whole, and at most other headings
    label: int | None = None  # the hash of its further lines, if it repeats that page's own text


NO_PAGE = News(label=0)  # a link led to an error, a login, a binary file or a page that was visited already


class _Page(NamedTuple):
    """As hashes, so that a page can be compared with the one that links to it."""

    lines: "array[int]"
    wordings: "array[int]"
    own_line: int  # the longest that it was the first to have


class Seen:
    """Belongs to one process and run. What it has forgotten seems new, which costs requests and never text."""

    def __init__(self) -> None:
        self.orders = Orders()
        self._lines = Repeats()
        self._forms: set[int] = set()  # other forms of those lines, such as their wordings
        self._noise: set[str] = set()  # the subjects of the figures that change by themselves
        self._pages: LRUCache[str, _Page] = LRUCache(5 * MAX_LINES, lambda page: 10 + len(page.lines))
        self._last_views: LRUCache[str, str] = LRUCache(MAX_KEYS)  # the URL, by path

    def __len__(self) -> int:
        """In entries of about 100 bytes."""
        return (
            len(self._lines)
            + len(self._forms)
            + len(self.orders)
            + len(self._last_views)
            + int(self._pages.currsize) // 6
        )

    def unseen(self, lines: Iterable[str]) -> list[str]:
        return [line for line in lines if not self._lines.pages_with(stable(line))]

    def content(self, lines: Iterable[str]) -> list[str]:
        """The lines that are not among the menus and footers."""
        return [line for line in lines if not self._lines.is_repeated(stable(line))]

    def add(self, link: FollowedLink, url: str, lines: Sequence[str]) -> News:
        """Take in the page at ``url``, to which the link has led, and say what it brought."""
        address, lines = address_of(url), self._without_noise(list(map(stable, lines[: MAX_LINES // 2])))
        own = {line: _own_part(line, address) for line in lines}
        unseen = [line for line in own if not self._lines.pages_with(line)]
        fresh = [line for line in unseen if self._is_fresh(line, own[line])]
        worded = [line for line in fresh if self._is_first(("wording", wording(line))) and own[line] == line]
        self._lines.add_page(url, lines)
        is_known_path = not self._is_first(("path", address.path)) and url not in self._pages
        self._is_first(("page", address.page))
        referrer = self._pages.get(link.referrer)
        wordings = array("q", {hash(wording(part)) for part in own.values()})
        self._pages[url] = page = _Page(array("q", map(hash, own)), wordings, hash(max(fresh, key=len, default=None)))
        if address.parameters:
            self._learn_orders(link, url, page)
            if not link.is_series and self._are_headings(fresh, address, lines):
                return News(is_known_path=is_known_path, is_copy=True, is_rearranged=True)
        # A filter drops rows, and gives those that are left a label and a count. Those are not what the view is for.
        dropped = 0
        if referrer and link.is_view and not link.is_series:
            dropped = len(set(referrer.wordings) - {hash(wording(form)) for pair in own.items() for form in pair})
        has_words = any(character.isalpha() for line in worded for character in line)
        is_mainly_new = bool(fresh) and thresholds.LABEL_LINES * len(fresh) >= dropped
        if has_words or is_mainly_new or not referrer:
            return News(has_words or is_mainly_new, has_words and is_mainly_new, is_known_path)
        before = set(referrer.lines)
        more = frozenset(part for line, part in own.items() if part and hash(line) not in before)
        is_copy = not more or dropped > thresholds.LABEL_LINES
        label = hash(more) if referrer.own_line in page.lines else None
        return News(is_known_path=is_known_path, is_copy=is_copy, label=label)

    def is_repeat(self, url: str, lines: Iterable[str]) -> bool:
        """Whether other pages had all these lines, figures included."""
        lines = self._without_noise([*map(stable, lines)])
        unseen = [line for line in dict.fromkeys(lines) if not self._lines.pages_with(line)]
        return not unseen or self._are_headings(unseen, address_of(url), lines)

    def has_read(self, url: str) -> bool:
        return url in self._pages

    def has_page(self, url: str) -> bool:
        """Whether it has had this address, in any spelling."""
        return hash(("page", address_of(url).page)) in self._forms

    def add_served(self, url: str, lines: Iterable[str]) -> int:
        """How many wordings of a document no other was served with. It is a guess at a page that waits for a tab."""
        address = address_of(url)
        unseen = (line for line in map(stable, lines) if self._is_first(("served", wording(line))))
        parts = ((line, _own_part(line, address)) for line in unseen)
        return sum(part == line or self._is_first(("served part", wording(part))) for line, part in parts)

    def note_second_visit(self, before: Sequence[str], after: Sequence[str]) -> None:
        """Figures that differ between two visits of one URL change by themselves, as clocks and counters do."""
        first, second = (set(_with_subjects(list(map(stable, lines)))) for lines in (before, after))
        self._noise |= {subject for subject, _ in first - second} & {subject for subject, _ in second - first}

    def _without_noise(self, lines: list[str]) -> list[str]:
        if not self._noise:
            return lines
        return [line for subject, line in _with_subjects(lines) if subject not in self._noise]

    def _learn_orders(self, link: FollowedLink, url: str, page: _Page) -> None:
        """A form changes many parameters of its own page, but its addresses differ from each other in only one."""
        address = address_of(url)
        for other in dict.fromkeys((link.referrer, self._last_views.get(address.path, ""))):
            if earlier := self._pages.get(other):
                self.orders.compare(address, page.lines, address_of(other), earlier.lines)
        self._last_views[address.path] = url

    def _are_headings(self, new: list[str], address: Address, lines: Iterable[str]) -> bool:
        """Whether a page's new lines only head the groups of a known list. Groupings would combine without end."""
        if any(CELL_BORDER in line for line in new):
            return False
        return self.orders.regroups(address, [*map(hash, lines)], map(hash, new))

    def _is_fresh(self, unseen: str, own_part: str) -> bool:
        return not self._lacks_only_columns(unseen) and (own_part == unseen or self._is_first(own_part))

    def _lacks_only_columns(self, line: str) -> bool:
        """Whether a table's row was seen with more columns. Views that hide columns would combine without end."""
        first, *cells = line.split(CELL_BORDER)
        is_narrower = bool(cells) and hash((first, len(cells))) in self._forms
        has_new_cell = sum(self._is_first((first, cell)) for cell in cells) > 0
        self._forms.update(hash((first, count)) for count in range(1, len(cells)))
        return is_narrower and not has_new_cell

    def _is_first(self, form: object) -> bool:
        if (key := hash(form)) in self._forms:
            return False
        if len(self._forms) >= MAX_LINES:
            self._forms.clear()
        self._forms.add(key)
        return True


def _own_part(line: str, address: Address) -> str:
    """What a line says besides its page's address, and the numbers of a pager or the days of a week."""
    if len(line) > MAX_LENGTH:
        return line
    return wording(line) if counts_up(line) else address.strip_from(line)


def _with_subjects(lines: list[str]) -> Iterator[tuple[str, str]]:
    """A figure's subject is the wording around it, and for a bare figure also that of the line above."""
    above = ""
    for line in lines:
        words = wording(line)
        yield words if any(map(str.isalpha, words)) else f"{above}\n{words}", line
        above = words
