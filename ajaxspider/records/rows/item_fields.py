"""Makes a column of each slot that the items of a list fill, and gives it a name."""

import re

from ajaxspider.page.elements import element_text
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import HEADINGS, Markup
from ajaxspider.records.rows.row import DETAILS, Column, Keys, Row, buttons_among, make_rows
from ajaxspider.records.slots import Overlay, Slot

_LABEL = re.compile(r"([^\W\d][^:：\d]{0,19})[:：]\s*(?!//)")
_CLASS_WORD = re.compile(r"[a-z]{3,}")
_STYLE_WORDS = frozenset("col row left right clearfix flex bold small gray grey red muted item cell inner wrap".split())


def item_rows(markup: Markup, overlay: Overlay, keys: Keys) -> list[Row]:
    return make_rows(_Columns(markup, overlay).read(), [block.elements for block in overlay.blocks], keys)


def link_around(slot: Slot) -> Slot | None:
    while slot.parent and slot.example.tag != "a":
        if not (slot := slot.parent).path:
            return None
    return slot


class _Columns:
    """Goes through the slots in reading order. What few items have, as an opened fold, is their details."""

    def __init__(self, markup: Markup, overlay: Overlay) -> None:
        self._markup = markup
        self._overlay = overlay
        self._buttons = buttons_among((it for block in overlay.blocks for it in block.elements), overlay.size)
        self._columns: list[Column] = []
        self._links: set[Slot] = set()
        self._label = ""  # waits for the next column

    def read(self) -> list[Column]:
        details = Column(DETAILS)
        stack = list(reversed(self._overlay.top.children.values()))
        while stack:
            slot = stack.pop()
            if self._overlay.share(slot) < 0.5:
                for number, text in self._whole_texts(slot).items():
                    details.texts[number] = f"{details.texts.get(number, '')}\n{text}".strip()
            elif slot.tag == "img":
                self._add_images(slot)
            elif self._is_one_text(slot):
                self._add(slot, self._whole_texts(slot))
            else:
                self._add(slot, self._own_texts(slot))
                stack += reversed(slot.children.values())
        return [*self._columns, details]

    def _is_one_text(self, slot: Slot) -> bool:
        """Whether its children are a label, emphasis or paragraphs, and not fields of their own."""
        children = list(slot.children.values())
        if not children or len(slot.path) == 1:
            return False
        if len(children) == 1 and slot.texts and _is_label(children[0].texts):
            return True
        shares = [self._overlay.share(child) for child in children]
        is_prose = all(
            share < 0.5 or it.name in ("p", "em", "mark") for it, share in zip(children, shares, strict=True)
        )
        return is_prose and (bool(slot.texts) or min(shares) < 1)

    def _own_texts(self, slot: Slot) -> dict[int, str]:
        elements, buttons = slot.elements, self._buttons
        return {n: text for n, text in slot.texts.items() if buttons.isdisjoint((elements[n], elements[n].getparent()))}

    def _whole_texts(self, slot: Slot) -> dict[int, str]:
        texts = {n: element_text(it, self._buttons) for n, it in slot.elements.items() if it not in self._buttons}
        return {number: text for number, text in texts.items() if text}

    def _add(self, slot: Slot, texts: dict[int, str]) -> None:
        if not texts:
            return
        if _is_label(texts):
            self._label = re.sub(r"^\W+|\W+$", "", min(texts.values()))
            return
        column = _labelled(texts) or Column(self._label, self._guess(slot, texts), texts)
        if (link := link_around(slot)) and link not in self._links:
            self._links.add(link)
            column.links, column.anchors = self._addresses(link, "href"), link.elements
        column.cells = slot.elements
        self._columns.append(column)
        self._label = ""

    def _add_images(self, slot: Slot) -> None:
        sources = self._addresses(slot, "src") | self._addresses(slot, "data-src")
        if len(set(sources.values())) > 1:  # else it is an icon
            self._columns.append(Column("image", links=sources, anchors=slot.elements))

    def _addresses(self, slot: Slot, attribute: str) -> dict[int, str]:
        return {
            n: url for n, element in slot.elements.items() if (url := self._markup.absolute(element.get(attribute)))
        }

    def _guess(self, slot: Slot, texts: dict[int, str]) -> str:
        if name := slot.example.get("itemprop"):
            return str(name)
        if all(2 * len(find_date(text) or "") > len(text) for text in texts.values()):
            return "date"
        is_title = slot.line.example.tag in HEADINGS or link_around(slot) is not None
        if is_title and all(column.guess != "title" for column in self._columns):
            return "title"
        words = [word for word in re.split(r"[._-]+", slot.name)[1:] if _CLASS_WORD.fullmatch(word)]
        return next((word for word in reversed(words) if word not in _STYLE_WORDS), "text")


def _is_label(texts: dict[int, str]) -> bool:
    """Whether every item has the same "Price:", or the same separator."""
    text = next(iter(texts.values()), "")
    is_fixed = len(texts) > 1 and len(set(texts.values())) == 1
    return is_fixed and (text.endswith((":", "：")) or not any(map(str.isalnum, text)))


def _labelled(texts: dict[int, str]) -> Column | None:
    """Texts such as "Price: 12" name their own column."""
    found = {number: match for number, text in texts.items() if (match := _LABEL.match(text))}
    labels = {match[1].strip() for match in found.values()}
    if len(found) < len(texts) or len(labels) > 1:
        return None
    return Column(labels.pop(), "", {number: texts[number][match.end() :] for number, match in found.items()})
