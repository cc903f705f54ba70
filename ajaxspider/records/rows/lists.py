"""Finds the items of lists: alike siblings that each fill the same slots, whatever their tags."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from ajaxspider.page.elements import Element
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import HEADINGS, Markup, flat_text, is_landmark, width
from ajaxspider.records.repeats import shape_of, with_siblings
from ajaxspider.records.rows.item_fields import item_rows, link_around
from ajaxspider.records.rows.row import Keys, Row
from ajaxspider.records.slots import Overlay, Slot

LEAST_ITEMS = 3
LEAST_HEADLINE = 20  # in letters; a list of shorter links is a menu

_ITEM_TAGS = frozenset({"li", "div", "article", "section", "a", "dl", "dt", "dd", "ul", "details", "figure", "table"})
_PROSE_TAGS = frozenset({"p", "pre", "code", "head", "button", "label"}) | HEADINGS


class ListSearch:
    """Finds lists in the states of one page. One that an earlier state showed is known by a single item later."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Overlay] = {}

    def rows(self, markup: Markup, taken: set[Element], keys: Keys) -> Iterator[list[Row]]:
        around_taken = {above for element in taken for above in element.iterancestors()}
        stack = [markup.root]
        while stack:
            parent = stack.pop()
            children = [child for child in parent if child not in taken and child.tag not in _PROSE_TAGS]
            used: set[Element] = set()
            if len(children) >= LEAST_ITEMS or (self._known and children):
                for items in _alike([child for child in children if child not in around_taken]):
                    if used.isdisjoint(items) and (rows := self._read(markup, parent, items, keys)):
                        used.update(element for row in rows for element in row.elements)
                        yield rows
            stack += [it for it in reversed(children) if len(it) and it not in used and not is_landmark(it)]

    def _read(self, markup: Markup, parent: Element, items: list[Element], keys: Keys) -> list[Row]:
        place = (f"{shape_of(parent)}#{parent.get('id')}", shape_of(items[0]))
        if len(items) < LEAST_ITEMS:
            # The last page of a list may be short. The items of an earlier page tell labels from values.
            if place not in self._known or place[0].endswith(".#None"):
                return []
            blocks = with_siblings(items)
            rows = item_rows(markup, Overlay([*blocks, *self._known[place].blocks[:LEAST_ITEMS]]), keys)
            return [row for row in rows if not set(items).isdisjoint(row.elements)]
        blocks = with_siblings(items)
        if _is_menu(items) or not _is_list(sample := Overlay(blocks[:8]), keys):
            return []
        self._known[place] = sample
        return item_rows(markup, sample if len(blocks) == sample.size else Overlay(blocks), keys)


def _alike(siblings: list[Element]) -> list[list[Element]]:
    groups: defaultdict[str, list[Element]] = defaultdict(list)
    for element in siblings:
        if element.tag in _ITEM_TAGS or "-" in element.tag:
            groups["li" if element.tag == "li" else shape_of(element)].append(element)
    return list(groups.values())


def _is_menu(items: list[Element]) -> bool:
    """A quick test, as most alike siblings are short links."""
    sample = items[:6]
    has_one_text = all(sum(not text.isspace() for text in item.itertext()) <= 1 for item in sample)
    is_linked = any(next(item.iter("a", "button"), None) is not None for item in sample)
    return has_one_text and is_linked and fmean(width(flat_text(item)) for item in sample) < LEAST_HEADLINE


def _is_list(overlay: Overlay, keys: Keys) -> bool:
    sizes = {slot: sum(map(len, slot.texts.values())) for slot in overlay.slots if slot.texts}
    fields = [slot for slot in sizes if len(slot.texts) >= 0.6 * overlay.size and len(set(slot.texts.values())) > 1]
    total = sum(sizes.values())
    if not fields or sum(size for slot, size in sizes.items() if _is_in_inner_list(slot)) > total / 2:
        return False
    if 3 * sum(sizes[slot] for slot in fields) < total or any(slot.tag == "h1" for slot in sizes):
        return False  # the parts of a page, and not the items of a list
    if len(fields) == 1:
        texts = fields[0].texts.values()
        return bool(keys.of(texts)) or (
            link_around(fields[0]) is not None and fmean(map(width, texts)) >= LEAST_HEADLINE
        )
    # In prose, the text of an item runs on around its links and emphasis.
    return not any(len(slot.texts) > 1 and slot.children and sizes[slot] > 0.7 * total for slot in fields) or any(
        find_date(text) for slot in fields for text in slot.texts.values()
    )


def _is_in_inner_list(slot: Slot) -> bool:
    """A line of cards or a section of links is no item. The cards and the links are."""
    inner = slot
    while inner.parent and inner.parent.path:
        is_item = inner.tag in ("li", "tr") or ("." in inner.name and len(inner.children) > 1)
        if is_item and (inner.name, 1) in inner.parent.children and inner.children:
            return True
        inner = inner.parent
    return False
