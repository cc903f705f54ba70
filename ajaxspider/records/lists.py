"""Reads the items of lists: alike siblings that each fill the same slots, whatever their tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from ajaxspider.page.elements import Element, element_text
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import HEADINGS, Markup, flat_text, is_landmark, width
from ajaxspider.records.repeats import shape_of, with_siblings
from ajaxspider.records.rows import DETAILS, Column, Keys, Row, buttons_among, make_rows
from ajaxspider.records.slots import Overlay, Slot

LEAST_ITEMS = 3
LEAST_HEADLINE = 20  # in letters; a list of shorter links is a menu

_ITEM_TAGS = frozenset({"li", "div", "article", "section", "a", "dl", "dt", "dd", "ul", "details", "figure", "table"})
_PROSE_TAGS = frozenset({"p", "pre", "code", "head", "button", "label"}) | HEADINGS
_LABEL = re.compile(r"([^\W\d][^:：\d]{0,19})[:：]\s*(?!//)")
_CLASS_WORD = re.compile(r"[a-z]{3,}")
_STYLE_WORDS = frozenset("col row left right clearfix flex bold small gray grey red muted item cell inner wrap".split())


class ListSearch:
    """Finds lists in the states of one page. One that an earlier state showed is known by a single item later."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Overlay] = {}

    def rows(self, markup: Markup, taken: set[Element], keys: Keys) -> Iterator[Row]:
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
                        yield from rows
            stack += [it for it in reversed(children) if len(it) and it not in used and not is_landmark(it)]

    def _read(self, markup: Markup, parent: Element, items: list[Element], keys: Keys) -> list[Row]:
        place = (f"{shape_of(parent)}#{parent.get('id')}", shape_of(items[0]))
        if len(items) < LEAST_ITEMS:
            # The last page of a list may be short. The items of an earlier page tell labels from values.
            if place not in self._known or place[0].endswith(".#None"):
                return []
            blocks = with_siblings(items)
            rows = _rows(markup, Overlay([*blocks, *self._known[place].blocks[:LEAST_ITEMS]]), keys)
            return [row for row in rows if not set(items).isdisjoint(row.elements)]
        blocks = with_siblings(items)
        if _is_menu(items) or not _is_list(sample := Overlay(blocks[:8]), keys):
            return []
        self._known[place] = sample
        return _rows(markup, sample if len(blocks) == sample.size else Overlay(blocks), keys)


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
            _link_around(fields[0]) is not None and fmean(map(width, texts)) >= LEAST_HEADLINE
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


def _link_around(slot: Slot) -> Slot | None:
    inner: Slot | None = slot
    while inner and inner.path and inner.example.tag != "a":
        inner = inner.parent
    return inner if inner and inner.path else None


def _rows(markup: Markup, overlay: Overlay, keys: Keys) -> list[Row]:
    buttons = buttons_among((it for block in overlay.blocks for it in block.elements), overlay.size)
    columns: list[Column] = []
    details = Column(DETAILS)
    links = set()
    label = ""
    stack = list(reversed(overlay.top.children.values()))
    while stack:
        slot = stack.pop()
        is_usual = overlay.share(slot) >= 0.5
        is_whole = not is_usual or not slot.children or _is_running_text(slot, overlay)
        if not is_whole:
            stack += reversed(slot.children.values())
        texts = (
            _texts(slot, buttons)
            if is_whole
            else {n: it for n, it in slot.texts.items() if slot.elements[n] not in buttons}
        )
        if not is_usual:
            details.texts |= {n: f"{details.texts.get(n, '')}\n{text}".strip() for n, text in texts.items()}
        elif slot.tag == "img":
            sources = {n: markup.absolute(it.get("data-src") or it.get("src")) for n, it in slot.elements.items()}
            if len(set(sources.values())) > 1:
                columns.append(Column("image", links={n: source for n, source in sources.items() if source}))
        elif (
            len(set(texts.values())) == 1
            and len(texts) > 1
            and (text := next(iter(texts.values())))
            and _is_label(text)
        ):
            label = text.rstrip(":： ") if text.endswith((":", "：")) else ""
        elif texts:
            column = _labelled(texts) or Column(label, _guess(slot, texts, columns), texts)
            if (link := _link_around(slot)) and link not in links:
                links.add(link)
                found = {n: markup.absolute(it.get("href")) for n, it in link.elements.items()}
                column.links = {n: address for n, address in found.items() if address}
            columns.append(column)
            label = ""
    return make_rows([*columns, details], [block.elements for block in overlay.blocks], keys)


def _is_label(text: str) -> bool:
    return text.endswith((":", "：")) or not any(map(str.isalnum, text))


def _is_running_text(slot: Slot, overlay: Overlay) -> bool:
    """Whether its children are the writer's emphasis or paragraphs, and not the template's fields."""
    children = slot.children.values()
    return (
        len(slot.path) > 1
        and all(overlay.share(it) < 0.5 or it.name in ("p", "em", "mark") for it in children)
        and (bool(slot.texts) or any(overlay.share(it) < 1 for it in children))
    )


def _texts(slot: Slot, buttons: set[Element]) -> dict[int, str]:
    if not slot.children:
        return {
            n: text
            for n, text in slot.texts.items()
            if buttons.isdisjoint((slot.elements[n], slot.elements[n].getparent()))
        }
    return {n: text for n, it in slot.elements.items() if it not in buttons and (text := element_text(it, buttons))}


def _labelled(texts: dict[int, str]) -> Column | None:
    """Texts such as "Price: 12" name their own column."""
    found = {number: _LABEL.match(text) for number, text in texts.items()}
    labels = Counter(match[1] if match else "" for match in found.values())
    if len(labels) > 1 or "" in labels:
        return None
    return Column(next(iter(labels)).strip(), "", {n: texts[n][match.end() :] for n, match in found.items() if match})


def _guess(slot: Slot, texts: dict[int, str], earlier: list[Column]) -> str:
    if name := slot.example.get("itemprop"):
        return str(name)
    if all(2 * len(find_date(text) or "") > len(text) for text in texts.values()):
        return "date"
    is_title = slot.line.example.tag in HEADINGS or _link_around(slot) is not None
    if is_title and all(column.guess != "title" for column in earlier):
        return "title"
    words = [word for word in re.split(r"[._-]+", slot.name)[1:] if _CLASS_WORD.fullmatch(word)]
    return next((word for word in reversed(words) if word not in _STYLE_WORDS), "text")
