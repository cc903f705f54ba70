"""Takes a page, or one entry of a list, apart into its values, each with its place in the markup.

Outlines of one template have their values in the same places. template.py lays them over each other.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from ajaxspider.page.elements import Element, element_text, strikes
from ajaxspider.records.amounts import amount_in, is_price
from ajaxspider.records.dates import find_date
from ajaxspider.records.leaves import Leaf, Role, Within
from ajaxspider.records.lines import LABELLED, value_in_parts, values_in
from ajaxspider.records.markup import (
    HEADINGS,
    Markup,
    flat_text,
    name_of,
    names_of,
    own_text,
    whole_text,
)
from ajaxspider.records.pairs import Piece, note_labels
from ajaxspider.records.prose import has_blocks, is_sentence, paragraphs_in

MAX_DEPTH = 100  # what lies deeper is one value
MAX_LEAVES = 3000

_EMPHASIS = frozenset({"em", "mark", "sup", "sub", "wbr", "u", "font", "abbr", "code", "ruby", "rb", "rt"})


class _Place(NamedTuple):
    """A path begins at the second class above, so that a wrapper or a banner elsewhere does not move it."""

    path: str = ""
    since_name: str = ""
    home: str = ""
    depth: int = 0
    role: Role = "text"
    link: str = ""
    within: Within = ""

    def inside(self, step: str, is_named: bool) -> "_Place":
        path = f"{self.since_name if is_named else self.path}/{step}"
        since_name, home = (step, path) if is_named else (f"{self.since_name}/{step}", self.home)
        return _Place(path, since_name, home, self.depth + 1, self.role, self.link, self.within)


class Outliner:
    """Reads one page or one entry. ``listed`` has the entries of lists that may be labels and values."""

    def __init__(
        self, markup: Markup, skipped: Container[Element], is_page: bool, listed: Mapping[Element, Within] | None = None
    ) -> None:
        self._markup = markup
        self._skipped = skipped
        self._listed = listed or {}
        self._is_page = is_page
        self._leaves: list[Leaf] = []
        self._paths: Counter[str] = Counter()
        self.elements: dict[str, Element] = {}  # by the paths of their leaves
        self.not_prose: Container[Element] = skipped  # what running text leaves out

    def read(self, elements: Iterable[Element], path: str = "", within: Within = "") -> list[Leaf]:
        pieces = []
        for number, element in enumerate(elements):
            start = len(self._leaves)
            # An entry's own classes tell its state, such as odd or sold out.
            self._visit(element, _Place(path, path, within=within).inside(f"{element.tag}[{number}]", is_named=False))
            pieces.append(Piece(start, len(self._leaves), element.tag))
        note_labels(self._leaves, pieces)
        return self._leaves

    def _visit(self, element: Element, place: _Place) -> None:
        tag = element.tag
        if element in self._skipped or len(self._leaves) >= MAX_LEAVES:
            return
        if (within := self._listed.get(element)) == "sidebar" and place.within != within:
            self._visit_for_labels(element, place._replace(within=within))
            return
        if within and not place.within:
            place = place._replace(within=within)
        if tag == "a" and (link := self._markup.absolute(element.get("href"))):
            place = place._replace(link=link)
        if tag in HEADINGS:
            place = place._replace(role="h1" if tag == "h1" else "heading")
        elif strikes(element):
            place = place._replace(role="struck")
        start = len(self._leaves)
        if image := self._markup.image_in(element):
            self._add(element, place._replace(path=f"{place.path}/@src", role="image", link=image), "")
        if tag == "table" and (columns := _columns_of_one_row(element)):
            self._visit_columns(columns, place)
        elif 1 < len(element) < 4 and (value := value_in_parts(element)):
            self._add(element, place, value)
        elif not len(element) or self._is_one_value(element, place):
            self._add_whole(element, place)
        else:
            self._visit_children(element, place)
        if tag == "a" and place.link and all(leaf.link != place.link for leaf in self._leaves[start:]):
            self._add(element, place, "")

    def _is_one_value(self, element: Element, place: _Place) -> bool:
        """Whether its children are emphasis, links in a sentence, or the parts of one amount or date."""
        if place.depth >= MAX_DEPTH or element.tag in ("pre", "time"):
            return True
        if has_blocks(element) or any(map(strikes, element.iterdescendants())):
            return False
        text, own = flat_text(element), own_text(element)
        if len(element) == 1 and not own:  # a wrapper, which holds more on other pages
            return False
        if own and not LABELLED.match(text) and all(child.tag in _EMPHASIS for child in element):
            return True
        if element.find(".//br") is not None:
            return is_sentence(own) and not LABELLED.match(text)
        if (amount := amount_in(text)) and not amount.prefix and (not amount.suffix or _is_split_price(element, text)):
            figures = [it for it in element.itertext() if it.strip().isdecimal()]
            return len(figures) < 2 or bool(amount.unit)
        return find_date(text) == text or (is_sentence(text) and 2 * len(own) > len(text))

    def _add_whole(self, element: Element, place: _Place) -> None:
        if len(element):
            text = element_text(element, self._skipped)
            links = {self._markup.absolute(it.get("href")) for it in element.iter("a")} - {None}
            if len(links) == 1 and not is_sentence(text):
                place = place._replace(link=links.pop() or "")
        else:
            text = flat_text(element) or element_text(element)
        if text:
            self._add_text(element, place, whole_text(element, text))

    def _visit_children(self, element: Element, place: _Place) -> None:
        has_text = place.within not in ("prose", "sidebar")
        paragraphs = paragraphs_in(element, self.not_prose, self._skipped, self._is_page) if has_text else []
        is_prose = set(paragraphs)
        pieces: list[Piece] = []
        counts: dict[str, int] = {}

        def add_run(text: str | None) -> None:
            if text and (text := " ".join(text.split())):
                counts[""] = number = counts.get("", -1) + 1
                start = len(self._leaves)
                self._add_text(element, place._replace(path=f"{place.path}/[{number}]") if number else place, text)
                pieces.append(Piece(start, len(self._leaves), ""))

        add_run(element.text)
        for child in element:
            name = name_of(child)
            step = f"{child.tag}.{name}" if name else child.tag
            counts[step] = number = counts.get(step, -1) + 1
            inner, start = place.inside(f"{step}[{number}]", bool(name)), len(self._leaves)
            if child in is_prose:
                if child is paragraphs[0]:
                    self._add_prose(paragraphs, place)
                    pieces.append(Piece(start, len(self._leaves), "p"))
                self._visit_for_labels(child, inner._replace(within="prose"))
            else:
                self._visit(child, inner)
                is_term = child.tag == "label" and child.get("for")  # and so never the value of the label before it
                pieces.append(Piece(start, len(self._leaves), "dt" if is_term else child.tag))
            add_run(child.tail)
        note_labels(self._leaves, pieces)

    def _visit_columns(self, columns: list[tuple[Element, Element]], place: _Place) -> None:
        for number, cells in enumerate(columns):
            pieces = []
            for cell in cells:
                start = len(self._leaves)
                self._visit(cell, place.inside(f"tr[{number}]/{cell.tag}[0]", is_named=False))
                pieces.append(Piece(start, len(self._leaves), cell.tag))
            note_labels(self._leaves, pieces)

    def _add_prose(self, paragraphs: list[Element], place: _Place) -> None:
        lines = []
        for paragraph in paragraphs:
            lines += [element_text(paragraph, self.not_prose), " ".join((paragraph.tail or "").split())]
        self._add(paragraphs[0].getparent(), place._replace(role="prose"), "\n".join(filter(None, lines[:-1])))

    def _visit_for_labels(self, element: Element, place: _Place) -> None:
        """A text or a sidebar may hold facts, in lines such as "Deadline: 3 May" or in a table."""
        start = len(self._leaves)
        self._visit(element, place)
        kept, wanted = [], 0
        for leaf in self._leaves[start:]:
            if wanted or leaf.span or LABELLED.match(leaf.text):
                kept.append(leaf)
            wanted = max(wanted - 1, leaf.span)
        self._leaves[start:] = kept

    def _add_text(self, element: Element, place: _Place, text: str) -> None:
        if place.role != "text" or place.link:
            self._add(element, place, text)
        elif is_sentence(text):
            self._add(element, place._replace(role="text" if place.within or LABELLED.match(text) else "prose"), text)
        else:
            for number, part in enumerate(values_in(text)):
                self._add(element, place._replace(path=f"{place.path}/[{number}]|") if number else place, part)

    def _add(self, element: Element, place: _Place, text: str) -> None:
        if text and not any(map(str.isalnum, text)) and len(text) < 4 and text not in "✓✔✗✘√×":
            if text in ":：" and self._leaves and self._leaves[-1].text:
                self._leaves[-1].text += text
            return
        path = place.path
        if place.role == "prose" and self._is_page:
            path = re.sub(r"\[\d+\]$", "", place.home) + "/¶"
        elif (copies := self._paths[path]) > 0:
            path += f"~{copies}"
        self._paths[place.path] += 1
        parent = element.getparent()
        around = [element] if parent is None else [element, parent, parent.getparent()]
        hints = "/".join(names_of(it).strip() for it in around if it is not None and it.tag not in ("html", "body"))
        exact = element.get("datetime") or ""
        if not exact and (tooltip := element.get("title")) and find_date(text):
            exact = find_date(tooltip) or ""
        key = element.get("itemprop", "").partition(" ")[0]
        leaf = Leaf(path, text, place.role, place.link, "", key, hints[:200], place.home, exact, within=place.within)
        self._leaves.append(leaf)
        self.elements.setdefault(path, element)


def _is_split_price(element: Element, text: str) -> bool:
    """Whether no part of it has both the figure and the currency."""
    return (
        is_price(text) and not any(is_price(flat_text(child)) for child in element) and not is_price(own_text(element))
    )


def _columns_of_one_row(table: Element) -> list[tuple[Element, Element]]:
    """Each header with its cell, if the table has only these two lines."""
    lines = table.xpath("(tr | thead/tr | tbody/tr)[position() < 4]")
    if len(lines) != 2 or len(lines[0]) != len(lines[1]) or any(cell.tag != "th" for cell in lines[0]):
        return []
    return list(zip(*lines, strict=True))
