"""A row as a page shows it, and the list that it is in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lxml import etree

from ajaxspider.page.elements import Element, view_of
from ajaxspider.page.view import FOLDED
from ajaxspider.records.amounts import amount_in
from ajaxspider.records.labels import label_in
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.markup import flat_text, is_button, letters, names_of, width
from ajaxspider.records.values import date_of

_MAY_BE_MENUS = etree.XPath("*/descendant::*[descendant::a[2]]")
_MENU = re.compile("menu|dropdown")


@dataclass(eq=False, slots=True)
class Row:
    """A row of a table or an entry of a list."""

    leaves: list[Leaf]
    elements: list[Element] = field(default_factory=list)
    cells: dict[str, Element] = field(default_factory=dict)  # where each leaf was read, by its path
    url: str = ""  # of the state that first showed it
    section: str = ""  # the heading that it stands under, where its page has such rows under several
    is_cut: bool = False  # it has more cells than were read

    @property
    def texts(self) -> list[str]:
        return [leaf.text for leaf in self.leaves if leaf.text]


@dataclass(eq=False, slots=True)
class Listing:
    """The rows of one table or list."""

    shape: str  # its headers, or the tags and classes of the list and its entries
    rows: list[Row]
    may_be_labels: bool = False  # its rows may be the labels and values of the page's subject
    looks_like_labels: bool = False  # likely so, if there is no other page to tell by
    lesson: str = ""  # by which a list of its kind is known when it has only one entry
    total: int | None = None  # of rows, as the site states it

    def is_sheet_of(self, labels: set[str]) -> bool:
        """Whether its rows are fields with these labels."""
        firsts = (label_in(re.split("[:：]", row.texts[0])[0]) for row in self.rows if row.texts)
        return self.may_be_labels and 2 * sum(first in labels for first in firsts) >= len(self.rows)

    def adds_up_to(self, figure: int) -> bool:
        """Whether the figure is the sum of one of its columns, and so no count of rows."""
        sums: defaultdict[str, float] = defaultdict(float)
        for leaf in (leaf for row in self.rows for leaf in row.leaves) if figure > len(self.rows) else ():
            if amount := amount_in(leaf.text):
                sums[leaf.label or leaf.path] += amount.value() or 0
        numbering = len(self.rows) * (len(self.rows) + 1) / 2  # the sum of 1, 2, 3 and so on
        return figure != numbering and figure in sums.values()

    def features(self) -> frozenset[str]:
        """What most of its rows have. Lists of one template share most of it."""
        counts = Counter(it for row in self.rows[:20] for it in {leaf.label or leaf.kind for leaf in row.leaves})
        return frozenset(name for name, count in counts.items() if 2 * count >= min(len(self.rows), 20)) | {self.shape}


def are_unlike(values: list[str]) -> bool:
    """Whether they are values of different properties, such as a colour, a weight and a date, and not one column."""
    forms = Counter(re.sub(r"[\d.,]+", "9", text) if re.search(r"\d", text) else "" for text in values)
    return bool(values) and max(forms.values()) < 0.75 * len(values)


def buttons_among(elements: Iterable[Element], rows: int) -> set[Element]:
    """The controls that the rows share, such as "Details". One with a label of its own may be the row's title."""
    labels = {it: flat_text(it) for top in elements for it in top.iter() if is_button(it)}
    labels = {it: label for it, label in labels.items() if not date_of(label)}  # which only has a tooltip
    counts = Counter(labels.values())
    are_titles = sum(count == 1 for count in counts.values()) > rows / 2
    return {
        it
        for it, label in labels.items()
        if label and (counts[label] > 1 or not are_titles or (rows == 1 and (it.tag == "button" or width(label) < 13)))
    }


def actions_among(lines: list[Element]) -> set[Element]:
    """The links that stand beside a row's values: a menu, and a label that leads each row somewhere else."""
    by_label: defaultdict[str, list[Element]] = defaultdict(list)
    menus = set()
    for line in lines:
        for link in line.iter("a"):
            by_label[flat_text(link)].append(link)
        for it in _MAY_BE_MENUS(line):
            links = (
                it.findall(".//a") if FOLDED in view_of(it) or _MENU.search(f"{names_of(it)} {it.get('role')}") else []
            )
            if len(links) > 1 and letters("".join(map(flat_text, links))) == letters(flat_text(it)):
                menus.add(it)
    least = max(1, 0.8 * len(lines))
    shared = (own for label, own in by_label.items() if label and not any(map(str.isdigit, label)))
    return menus.union(*(own for own in shared if len({link.get("href") for link in own}) > least))
