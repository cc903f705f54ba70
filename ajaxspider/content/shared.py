"""What a site's pages have in common. Menus and footers are the same text at the same place on nearly all of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ajaxspider.content.regions import Part
from ajaxspider.content.survey import PARAGRAPH, Facts
from ajaxspider.page.blocks import Block
from ajaxspider.page.elements import Element

LEAST_PAGES = 3
NEARLY_ALL = 0.8  # of the pages that have a place
SECTION = 0.15  # the same, for a link or a paragraph, which the pages of one section may share
LEAST_MENU = 3  # links in a row
NO_PLACE = 0  # that of a line whose markup is not known

Key = tuple[int, str]  # a place in the markup, and the text there
_FIGURES = re.compile(r"\d+")


def keys_of(blocks: Iterable[Block]) -> list[Key]:
    places: dict[Element, int] = {}
    return [(_place(block.element, places), block.plain or block.markdown) for block in blocks]


class Shared:
    """Counts a sample of one site's pages."""

    def __init__(self) -> None:
        self._pages: set[int] = set()
        self._places: Counter[int] = Counter()
        self._texts: Counter[int] = Counter()
        self._given: set[int] = set()

    def add(self, keys: Iterable[Key]) -> None:
        """One page under many addresses counts once."""
        distinct = frozenset(keys)
        if hash(distinct) not in self._pages:
            self._pages.add(hash(distinct))
            self._places.update({place for place, _ in distinct})
            self._texts.update(map(hash, distinct))

    def judge(self, keys: Sequence[Key], are_links: Sequence[bool]) -> list[bool | None]:
        """Whether each text is the template's. None where the sample does not show a template."""
        verdicts: list[bool | None] = []
        for key, is_link in zip(keys, are_links, strict=True):
            pages, copies = self._places[key[0]], self._texts[hash(key)]
            share = SECTION if is_link or len(key[1]) > PARAGRAPH else NEARLY_ALL
            verdicts.append(None if pages < LEAST_PAGES else copies >= max(LEAST_PAGES, share * pages))
        has_template = sum(map(bool, verdicts)) >= min(LEAST_MENU, len(keys) / 10)
        return verdicts if has_template else [None] * len(keys)

    def is_first_with(self, key: Key) -> bool:
        """Furniture that no markup gives away stays on one page, in case it was content after all."""
        is_first = hash(key[1]) not in self._given
        self._given.add(hash(key[1]))
        return is_first


def furniture(facts: Sequence[Facts]) -> list[bool]:
    """Being shared is not enough: so is a label, or a fact that holds for every product, among a page's own text."""
    own = [place for place, it in enumerate(facts) if it.text and not it.is_shared and (it.level or not it.is_link)]
    own = [place for place in own if facts[place].declared & Part.OWN] or own
    span = range(own[0], own[-1] + 1) if own else range(0)
    is_menu = [it.is_shared and it.is_link and it.kind == "text" for it in facts]
    found = []
    for place, block in enumerate(facts):
        starts = range(max(0, place - LEAST_MENU + 1), place + 1)
        is_in_menu = any(sum(is_menu[start : start + LEAST_MENU]) == LEAST_MENU for start in starts)
        follows = bool(block.declared & Part.OWN) and place > span.start and not block.is_link
        found.append(block.is_shared and (is_in_menu or not (place in span or follows)))
    return found


def _place(element: Element, known: dict[Element, int]) -> int:
    """The tags above an element, each with its first class."""
    path = []
    while element is not None and element not in known and element.tag != "body":
        path.append(element)
        element = element.getparent()
    place = known.get(element, 1)
    for each in reversed(path):
        name = _FIGURES.sub("", "".join((each.get("class") or "").split()[:1]))
        place = known[each] = hash((place, each.tag, name))
    return place
