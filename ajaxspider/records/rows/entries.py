"""Tells whether alike elements are the entries of a list, or a menu, the parts of a page, or lines that hold lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from statistics import fmean

from ajaxspider.page.elements import Element
from ajaxspider.records.amounts import is_price
from ajaxspider.records.markup import HEADINGS, is_placeholder, name_of, own_text, width
from ajaxspider.records.values import is_passing

SAMPLE = 10  # entries that are compared
MAX_ELEMENTS = 400  # of one entry
LEAST_LIKENESS = 0.3

_MENU_NAMES = re.compile(r"facet|filters|dropdown|drawer|modal|(?<![a-z])nav", re.IGNORECASE)
ENTRY_TAGS = frozenset("li div article section a dl dt dd ul details figure table tbody tr".split())


class Build:
    """What one element is made of."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.texts: dict[tuple[str, int], str] = {}  # by the names of the element and its parent, and their number
        self.features: set[str] = set()
        self.links: list[str] = []
        self.has_heading = self.has_picture = self.is_page = False
        self.choices = 0
        self.linked = self.running = 0  # characters in links, and in sentences that run on around other elements
        counts: Counter[str] = Counter()
        stack, left = [(element, "", False)], MAX_ELEMENTS
        while stack and (left := left - 1):
            inner, outer, is_linked = stack.pop()
            tag = inner.tag
            name = "*" if inner is element else f"{tag}.{name_of(inner)}"
            if tag == "a" and not is_placeholder(address := inner.get("href", "")):
                self.links.append(address)
                is_linked = True
            self.has_heading |= tag in HEADINGS
            self.has_picture |= tag == "img"
            self.choices += tag == "input" and inner.get("type") not in ("hidden", "button", "submit")
            self.is_page |= tag in ("h1", "main")
            if (text := own_text(inner)) or tag in ("img", "a"):
                place = "price" if is_price(text) else f"{outer}>{name}"  # a sale moves it
                self.features.add(place)
                if any(map(str.isalnum, text)):
                    self.texts[place, counts[place]] = text
                    counts[place] += 1
                    self.linked += len(text) * is_linked
                    self.running += len(text) * (len(inner) > 0 and inner[0].tag != "br")
            stack += [(child, name, is_linked) for child in reversed(inner)]
        self.size = sum(map(len, self.texts.values()))


class Builds(dict[Element, Build]):
    """Each is made once."""

    def __missing__(self, element: Element) -> Build:
        self[element] = Build(element)
        return self[element]


class Group:
    """Elements of one shape, without those that are built otherwise, such as an advertisement between them."""

    def __init__(self, elements: list[Element], builds: Builds) -> None:
        self._builds = builds
        filled = [builds[it] for it in elements if builds[it].texts]
        sample = filled[:: len(filled) // SAMPLE + 1]
        counts = Counter(feature for it in sample for feature in it.features)
        self.features = {feature for feature, count in counts.items() if 2 * count >= max(len(sample), 3)}
        self.members = [it for it in filled if len(filled) == 1 or self.fits(it)]
        self.sample = self.members[:: len(self.members) // SAMPLE + 1]
        self.share = len(self.members) / len(filled) if filled else 0

    def fits(self, build: Build, least: float = LEAST_LIKENESS) -> bool:
        """An entry may have much more than most, as one that is unfolded does."""
        shared = len(build.features & self.features)
        return shared >= max(1, 1.5 * least * len(self.features), least / 2 * len(build.features))

    def mean(self, values: Iterable[float]) -> float:
        return fmean(values) if self.sample else 0

    @cached_property
    def fields(self) -> list[list[str]]:
        """The texts of each place that most entries fill, and not all alike."""
        places = defaultdict(list)
        for it in self.sample:
            for place, text in it.texts.items():
                places[place].append(text)
        return [own for own in places.values() if len(own) >= 0.6 * len(self.sample) and len(set(own)) > 1]

    @property
    def is_plain(self) -> bool:
        """Whether each is one name, at most with a count, as the entries of menus and filters are."""
        if len(self.sample) == 1:
            return len(self.sample[0].texts) < 2 or self.sample[0].linked == self.sample[0].size
        words = {tuple(own) for own in self.fields if sum(map(_is_count, own)) < 0.7 * len(own)}
        are_links = all(it.linked == it.size and not it.has_picture and len(it.links) > 1 for it in self.sample)
        is_short = len(self.fields) < 2 or self.mean(len(it.texts) for it in self.sample) < 2.5
        if self.sample and _is_named_as_menu(self.sample[0].element) and not self.sample[0].has_picture:
            return True
        return (len(words) < 2 and is_short) or (are_links and self.headline < 25)

    @property
    def headline(self) -> float:
        return max((fmean(map(width, own)) for own in self.fields), default=0)

    def inner(self) -> list[Element]:
        """The entries in them, if they are lines of cards or sections of links, and no entries themselves."""
        holders = [own for it in self.sample if (own := _main_group(it, self._builds))]
        if 2 * len(holders) < len(self.sample) or not holders:
            return []
        shape = Counter(shape_of(own.members[0].element) for own in holders).most_common(1)[0][0]
        model = next(own for own in holders if shape_of(own.members[0].element) == shape)
        entries, stack = [], [child for it in reversed(self.members) for child in reversed(it.element)]
        while stack:
            element = stack.pop()
            if shape_of(element) == shape and model.fits(self._builds[element]) and not _is_wrapper(element, model):
                entries.append(element)
            else:
                stack += reversed(element)
        return entries


def shape_of(element: Element) -> str:
    return str(element.tag) if element.tag in ("li", "tbody") else f"{element.tag}.{name_of(element)}"


def alike(siblings: Iterable[Element]) -> list[list[Element]]:
    groups: defaultdict[str, list[Element]] = defaultdict(list)
    for element in siblings:
        if element.tag in ENTRY_TAGS or "-" in element.tag:
            groups[shape_of(element)].append(element)
    return list(groups.values())


def _is_named_as_menu(entry: Element) -> bool:
    return any(_MENU_NAMES.search(name_of(it)) for it in (entry, entry.getparent()))


def _is_count(text: str) -> bool:
    return len(text) < 20 and is_passing(text) and "." not in text and text[0] in "([（0123456789"


def _is_wrapper(element: Element, model: Group) -> bool:
    return sum(1 for _ in element.iterancestors()) < sum(1 for _ in model.members[0].element.iterancestors()) - 1


def _main_group(outer: Build, builds: Builds) -> Group | None:
    """The entries that have most of its text."""
    element = outer.element
    while len(element):
        for elements in alike(element):
            if len(elements) > 1 and _holds_entries(outer, group := Group(elements, builds)):
                return group
        element = max(element, key=lambda it: builds[it].size)
        if 3 * builds[element].size <= outer.size:
            break
    return None


def _holds_entries(outer: Build, group: Group) -> bool:
    """A card has a list of facts or tags too, but beside its own fields. A row has cells, which lead nowhere."""
    if len(group.members) < 2 or group.share < 0.6 or 2 * sum(it.size for it in group.members) <= outer.size:
        return False
    likeness = group.mean(len(it.features & group.features) / len(it.features | group.features) for it in group.sample)
    links = {it.links[0] for it in group.members if it.links}
    are_linked = len(links) > 0.7 * len(group.members) or group.mean(it.has_heading for it in group.sample) > 0.7
    if likeness > 0.5 and are_linked and len(group.members) > 2 and len(group.fields) > 1 and group.headline > 15:
        return True
    is_long = len(group.members) > 2 and group.members[0].element.tag in ("li", "tr") and len(group.fields) > 1
    has_own_fields = len(outer.texts) - sum(len(it.texts) for it in group.members) > 2
    return likeness > 0.6 and not has_own_fields and (are_linked or is_long or len(group.fields) > 2)
