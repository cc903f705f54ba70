"""Takes a page, or one entry of a list, apart into its values, each with its place in the markup.

Outlines of one template have their values in the same places. template.py lays them over each other.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from ajaxspider.page.elements import Element, element_text, strikes
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.records.amounts import amount_in
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import (
    HEADINGS,
    Markup,
    flat_text,
    name_of,
    names_of,
    own_text,
    whole_text,
    width,
)
from ajaxspider.records.prose import has_blocks, is_sentence, paragraphs_in

MAX_DEPTH = 100  # what lies deeper is one value
MAX_LEAVES = 3000
MAX_LABEL = 48  # in letters

# A leaf in running text, in an entry of a list, in a list that looks like labels and values, or in a row's dialog.
Within = Literal["", "prose", "list", "sheet", "details"]
Role = Literal["text", "heading", "h1", "struck", "image", "prose", "declared"]

ENUMERATOR = r"(?:[(（]?(?:\d{1,2}(?:\.\d)?|[一二三四五六七八九十]{1,2})[、.．)）]\s?)"
LABELLED = re.compile(
    rf"{ENUMERATOR}?[\W_]{{0,2}}?([^\W\d][^:：\d，。,!?！？\n]{{0,29}}?)\s?(?:：|:(?!//|[^\s\d]*[a-z]))\s*(?=\S)"
)
BY = r"(?:(?:(?:posted|written) )?(?:by|von|par|por|door)\s|.{0,4}(?:记者|作者)\s?|文\s?[/／]\s?)"
_NEXT_LABEL = re.compile(r"(?<=[^\s:：])\s+(?=[^\W\d]{2,12}\s?[:：](?!//))")
_SEPARATOR = re.compile(r"\s[·•]\s|\s?[|｜]\s?")
_EMPHASIS = frozenset({"em", "mark", "sup", "sub", "wbr", "u", "font", "abbr", "code"})


class Leaf(Struct, array_like=True):
    """One value, or what may be the label of the next."""

    path: str
    text: str = ""
    role: Role = "text"
    link: str = ""  # where it leads, or an image's address
    label: str = ""  # a column's header
    key: str = ""  # its name in the page's JSON or microdata
    hints: str = ""  # the classes of its element and of those around it
    home: str = ""  # the path of the nearest element that has a class
    exact: str = ""  # a date as it is written for programs
    span: int = 0  # how many of the next leaves are its value, if it is a label
    is_term: bool = False  # the markup or a colon says that it is a label
    within: Within = ""  # then it is a field only if it has a label

    @property
    def kind(self) -> str:
        """Equal for the leaves of alike siblings."""
        return kind_of(self.path)


def kind_of(path: str) -> str:
    return re.sub(r"\[\d+\]|~\d+", "", path)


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


class _Piece(NamedTuple):
    """The leaves of one child, or of one run of text between children."""

    start: int
    end: int
    tag: str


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
            pieces.append(_Piece(start, len(self._leaves), element.tag))
        self._pair(pieces)
        return self._leaves

    def _visit(self, element: Element, place: _Place) -> None:
        tag = element.tag
        if element in self._skipped or len(self._leaves) >= MAX_LEAVES:
            return
        if element in self._listed and not place.within:
            place = place._replace(within=self._listed[element])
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
        elif 1 < len(element) < 4 and (date := _date_in_parts(element)):
            self._add(element, place, date)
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
        if own and not LABELLED.match(text) and all(child.tag in _EMPHASIS for child in element):
            return True
        if element.find(".//br") is not None:
            return is_sentence(own) and not LABELLED.match(text)
        if (amount := amount_in(text)) and not amount.prefix and not amount.suffix:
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
        paragraphs = [] if place.within == "prose" else paragraphs_in(element, self.not_prose, self._is_page)
        is_prose = set(paragraphs)
        pieces: list[_Piece] = []
        counts: dict[str, int] = {}

        def add_run(text: str | None) -> None:
            if text and (text := " ".join(text.split())):
                counts[""] = number = counts.get("", -1) + 1
                start = len(self._leaves)
                self._add_text(element, place._replace(path=f"{place.path}/[{number}]") if number else place, text)
                pieces.append(_Piece(start, len(self._leaves), ""))

        add_run(element.text)
        for child in element:
            name = name_of(child)
            step = f"{child.tag}.{name}" if name else child.tag
            counts[step] = number = counts.get(step, -1) + 1
            inner, start = place.inside(f"{step}[{number}]", bool(name)), len(self._leaves)
            if child in is_prose:
                if child is paragraphs[0]:
                    self._add_prose(paragraphs, place)
                    pieces.append(_Piece(start, len(self._leaves), "p"))
                self._visit_for_labels(child, inner)
            else:
                self._visit(child, inner)
                pieces.append(_Piece(start, len(self._leaves), child.tag))
            add_run(child.tail)
        self._pair(pieces)

    def _visit_columns(self, columns: list[tuple[Element, Element]], place: _Place) -> None:
        for number, cells in enumerate(columns):
            pieces = []
            for cell in cells:
                start = len(self._leaves)
                self._visit(cell, place.inside(f"tr[{number}]/{cell.tag}[0]", is_named=False))
                pieces.append(_Piece(start, len(self._leaves), cell.tag))
            self._pair(pieces)

    def _add_prose(self, paragraphs: list[Element], place: _Place) -> None:
        lines = []
        for paragraph in paragraphs:
            lines += [element_text(paragraph, self.not_prose), " ".join((paragraph.tail or "").split())]
        self._add(paragraphs[0].getparent(), place._replace(role="prose"), "\n".join(filter(None, lines[:-1])))

    def _visit_for_labels(self, element: Element, place: _Place) -> None:
        """A text may hold facts, in lines such as "Deadline: 3 May" or in a table."""
        start = len(self._leaves)
        self._visit(element, place._replace(within="prose"))
        kept, wanted = [], 0
        for leaf in self._leaves[start:]:
            if wanted or leaf.span or LABELLED.match(leaf.text):
                kept.append(leaf)
            wanted = max(wanted - 1, leaf.span)
        self._leaves[start:] = kept

    def _add_text(self, element: Element, place: _Place, text: str) -> None:
        """A short line may hold several values, as "Source: AP  Editor: Ann" and "Berlin · Full time" do."""
        if place.role != "text" or place.link:
            self._add(element, place, text)
        elif is_sentence(text):
            self._add(element, place._replace(role="text" if place.within or LABELLED.match(text) else "prose"), text)
        else:
            parts = [part for piece in _SEPARATOR.split(text) for cut in _at_labels(piece) for part in _at_byline(cut)]
            for number, part in enumerate(filter(None, parts)):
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

    def _pair(self, pieces: list[_Piece]) -> None:
        """Notes which of an element's children could be the label of the next."""
        is_row = bool(pieces) and all(piece.tag in ("td", "th") for piece in pieces)
        if not is_row:  # where an empty cell is an empty value
            pieces = [it for it in pieces if it.tag == "br" or any(leaf.text for leaf in self._of(it))]
        for number, (piece, following) in enumerate(pairwise(pieces)):
            texts = [position for position in range(piece.start, piece.end) if self._leaves[position].text]
            texts = texts[-1:] if not piece.tag and texts and self._leaves[texts[-1]].text[-1] in ":：" else texts
            if len(texts) != 1 or not _may_be_label(leaf := self._leaves[texts[0]]):
                continue
            is_term = piece.tag in ("th", "dt", "label") or leaf.text.endswith((":", "："))
            if following.tag == "br" and number + 2 < len(pieces) and is_term:
                following = pieces[number + 2]
            if is_term and following.tag not in ("th", "dt"):
                end = self._end_of_value(following, pieces[number + 2 : number + 40])
            elif (is_row and not len(pieces) % 2 and not number % 2) or (len(pieces) == 2 and not leaf.link):
                end = following.end
            else:
                continue
            value = [it for it in self._leaves[following.start : end] if it.text and it.within != "prose"]
            is_labelled = any(it.span or it.role == "h1" or it.text.endswith((":", "：")) for it in value)
            is_labelled |= any(LABELLED.match(it.text) and it.role == "text" for it in value[: 1 if is_term else None])
            if is_labelled and not (is_row and is_term):
                continue
            if is_term or len({it.kind for it in value}) <= 1 + is_row:
                leaf.span, leaf.is_term = end - texts[0] - 1, is_term

    def _end_of_value(self, first: _Piece, others: list[_Piece]) -> int:
        """A value goes on through alike siblings, as several authors do, and past a price that is struck out."""
        last = first
        for piece in others:
            leaves = self._of(piece)
            if piece is first:
                continue
            is_alike = piece.tag == first.tag in ("a", "dd") or (not piece.tag and first.tag not in BLOCK_TAGS)
            follows_struck = all(leaf.role == "struck" for leaf in self._of(last))
            if any(it.text.endswith((":", "：")) or LABELLED.match(it.text) or it.path[-1] == "|" for it in leaves):
                break
            if not leaves or not (is_alike or follows_struck):
                break
            last = piece
        parts = [n for n in range(first.start, last.end) if self._leaves[n].path[-1] == "|"]
        return parts[0] if parts and not first.tag else last.end

    def _of(self, piece: _Piece) -> list[Leaf]:
        return self._leaves[piece.start : piece.end]


def _may_be_label(leaf: Leaf) -> bool:
    text = leaf.text
    if leaf.role not in ("text", "heading") or width(text) > MAX_LABEL or LABELLED.match(text):
        return False
    return any(map(str.isalpha, text)) and not (find_date(text) or ((it := amount_in(text)) and it.unit))


def _at_labels(text: str) -> list[str]:
    """Cut before each label but the first, which may have several words."""
    first = LABELLED.match(text)
    cuts = [found for found in _NEXT_LABEL.finditer(text, first.end() if first else 0) if first or find_date(text)]
    edges = [0, *(found.end() for found in cuts), len(text)]
    return [text[start:end].strip() for start, end in pairwise(edges)]


def _at_byline(text: str) -> list[str]:
    """Cut between the author and the date, as in "By Ann on 3 May" and "3 May by Ann"."""
    if LABELLED.match(text) or not (date := find_date(text)):
        return [text]
    before, _, after = text.partition(date)
    if re.match(BY, after := after.lstrip(" ,-–—/"), re.IGNORECASE):
        return [before + date, after]
    if re.match(BY, before, re.IGNORECASE):
        return [re.sub(r"(?:\s(?:on|am|le|el|op))?[\s,–—/-]*$", "", before), date + text.partition(date)[2]]
    return [text]


def _columns_of_one_row(table: Element) -> list[tuple[Element, Element]]:
    """Each header with its cell, if the table has only these two lines."""
    lines = table.xpath("(tr | thead/tr | tbody/tr)[position() < 4]")
    if len(lines) != 2 or len(lines[0]) != len(lines[1]) or any(cell.tag != "th" for cell in lines[0]):
        return []
    return list(zip(*lines, strict=True))


def _date_in_parts(element: Element) -> str | None:
    """As on a calendar's leaf: a large 04 above 2025-11, or 04 above Nov 2025."""
    if any(len(child) for child in element) or own_text(element):
        return None
    parts = [flat_text(child) for child in element]
    if not all(0 < len(part) < 10 for part in parts):
        return None
    in_figures = "-".join(sorted(parts, key=lambda part: not re.match(r"\d{4}", part)))
    if len(parts) == 2 and re.fullmatch(r"(?:19|20)\d\d[-./]\d\d[-./]\d\d", in_figures):
        return in_figures
    in_words = " ".join(parts)
    return in_words if re.search(r"[^\W\d]", in_words) and find_date(in_words) == in_words else None
