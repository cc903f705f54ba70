"""Lays the outlines of one template over each other. What is the same is the template, and what varies is a field.

The outlines may be the pages of a site, or the entries of a list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ajaxspider.records.amounts import is_price
from ajaxspider.records.labels import Labels
from ajaxspider.records.leaves import Leaf, kind_of
from ajaxspider.records.naming import Field, name_fields, without_byline
from ajaxspider.records.outline import MAX_LEAVES
from ajaxspider.records.values import agree

DETAILS = "details"  # the field for what a row's dialog or fold shows
LEAST_FILL = 0.1  # of a template's pages, for a value with no label to be a field
MAX_FIELDS = 300
TO_SIBLING = "to-sibling"  # a hint: the leaf links to another page of its template

_LABEL = "label:"
_REPEATED_STEP = re.compile(r"(?:^|/)(?:li|a|img|\w+\.[^/\[]+)\[([1-9]\d*)\]")


class Cell(NamedTuple):
    """A value as it is written."""

    text: str
    exact: str = ""  # a date as it is written for programs
    path: str = ""
    is_detail: bool = False  # from a row's dialog or fold


class Template:
    """The fields of one template, by their names."""

    def __init__(self, samples: Sequence[Sequence[Leaf]], is_page: bool) -> None:
        self.size = len(samples)
        self._is_page = is_page
        self._labels = Labels(samples)
        values = [list(self._labels.applied(leaves)) for leaves in samples]
        self._lists = _lists_in(values)
        self._first_sight = {leaf.path for leaves in values for leaf in leaves if not leaf.within}
        self._texts = {leaf.home: leaf.path for leaves in values for leaf in leaves if leaf.path.endswith("¶")}
        beside_text = [leaves for leaves in values if any(leaf.role == "prose" for leaf in leaves)]
        self._beside_text = {leaf.path for leaves in beside_text for leaf in leaves if not leaf.within}
        found = _in_order(map(self._by_slot, values))
        fields = _without_copies(self._chosen(_with_alternatives(found.values())))
        self.fields = {field.name: field for field in name_fields(fields[:MAX_FIELDS], self.size, is_page)}
        self._known = set(found)
        lacking = {it for it in fields[MAX_FIELDS:] if not it.is_fixed} | {it for it in fields if self._is_rare(it)}
        self._lacking = {slot for it in lacking - set(self.fields.values()) for slot in it.slots}
        for field in self.fields.values():
            field.forget_samples()

    def read(self, leaves: Sequence[Leaf]) -> tuple[dict[str, Cell], bool]:
        """The cells, and whether it has values that are in none, being too rare or too many.

        A value that links somewhere gives a second cell, whose name ends in ``_url``.
        """
        slots = self._by_slot(self._labels.applied(leaves))
        cells = {}
        for name, field in self.fields.items():
            if leaf := next((slots[slot] for slot in field.slots if slot in slots), None):
                if leaf.text and field.has_text:
                    text = without_byline(leaf.text) if field.meaning == "author" and not field.label else leaf.text
                    cells[name] = Cell(text, leaf.exact, leaf.path, leaf.within == "details")
                if leaf.link and field.has_link:
                    cells[f"{name}_url"] = Cell(leaf.link, "", leaf.path, leaf.within == "details")
        for slot, leaf in slots.items():  # a label that no sample had
            if leaf.label and leaf.text and slot not in self._known:
                cells.setdefault(leaf.label, Cell(leaf.text, leaf.exact, leaf.path, leaf.within == "details"))
        others = (it.text for slot, it in slots.items() if slot in self._lacking or slot not in self._known)
        has_more = any(all(text not in cell.text for cell in cells.values()) for text in others if text)
        return cells, has_more or len(leaves) >= MAX_LEAVES

    def labels_in(self, leaves: Sequence[Leaf]) -> set[str]:
        """Those that name a field in this outline."""
        return {leaf.label for leaf in self._labels.applied(leaves) if leaf.label in self.fields}

    def _by_slot(self, values: Iterable[Leaf]) -> dict[str, Leaf]:
        slots: dict[str, Leaf] = {}
        leaves = list(values)
        paths = {leaf.path for leaf in leaves}
        for leaf in leaves:
            if leaf.label:
                slot = f"{_LABEL}{leaf.label}" + ("/@src" if leaf.role == "image" else "")
                if slot in slots and self._is_page and agree(slots[slot].text, leaf.text):
                    continue
                while slot in slots:
                    slot += "'"
            elif leaf.within == "details" and leaf.path not in self._first_sight:
                slot, leaf = DETAILS, replace(leaf, link="", role="text", key=DETAILS)
            elif leaf.within in ("prose", "list", "sheet", "sidebar"):
                continue
            elif (text := self._text_around(leaf)) and text not in paths and leaf.path not in self._beside_text:
                slot = text  # too short to be known for running text, but it stands where other pages have theirs
            else:
                slot = leaf.kind if leaf.kind in self._lists else leaf.path
            if (first := slots.setdefault(slot, leaf)) is not leaf and leaf.text:
                slots[slot] = replace(first, text=f"{first.text}\n{leaf.text}".strip(), link="")
        facts = {leaf.text for leaf in leaves if leaf.label and leaf.within == "prose"}
        for slot, leaf in list(slots.items()) if facts else ():
            if leaf.role == "prose" and not leaf.label:
                slots[slot] = replace(leaf, text=_without_facts(leaf.text, facts))
        return {slot: leaf for slot, leaf in slots.items() if leaf.text or leaf.link}

    def _text_around(self, leaf: Leaf) -> str | None:
        """The slot of the running text that other outlines have in its element, or in the one around that."""
        outer = leaf.home.partition("/p.")[0]
        found = (path for home, path in self._texts.items() if outer != leaf.home and home.endswith(f"/{outer}"))
        return self._texts.get(leaf.home) or next(found, None)

    def _is_rare(self, field: Field) -> bool:
        return self._is_page and self.size > 1 and len(field.leaves) < max(2, LEAST_FILL * self.size)

    def _chosen(self, fields: list[Field]) -> list[Field]:
        """An entry of a list is all content. Of a page, only what the template's other pages do not share."""
        fields = [it for it in fields if not _leads_to_neighbours(it, self.size)]
        varying_sheets = {it.example.kind for it in fields if it.label and it.varies}
        for field in fields:
            texts, links = field.texts(), {leaf.link for leaf in field.leaves.values()} - {""}
            # "Read more" on each entry is no value, and the same picture on each is an icon.
            field.has_text = bool(texts) and (field.varies or len(links) < 2 or bool(field.label))
            field.has_text &= field.varies or bool(field.label) or any(map(str.isalnum, "".join(texts[:1])))
            field.has_link = len(links) > 1 or (bool(links) and (len(field.leaves) == 1 or bool(texts)))
            field.has_link &= not (texts and field.slots[0] in self._lists and field.slots[0] != field.example.path)
            field.is_fixed = self.size > 1 and not field.varies and len(links) < 2
            if field.label or field.example.role == "declared":
                field.is_fixed &= field.example.kind not in varying_sheets and len(field.leaves) > 1
                field.is_fixed &= field.example.role != "declared"
            elif self._is_page and self.size > 1 and field.example.role != "struck":
                field.is_fixed |= self._is_rare(field)
                # The headings of sections that some pages lack, and a button's link, are the template's too.
                field.is_fixed |= field.example.role == "heading" and 2 * len(set(texts)) <= len(texts)
                field.is_fixed |= not field.has_text and field.example.role != "image"
                field.is_fixed &= not (field.example.role == "prose" and len(field.leaves) < self.size / 2)
        return [field for field in fields if field.has_text or field.has_link]


def _in_order(samples: Iterable[dict[str, Leaf]]) -> dict[str, Field]:
    """A field for each slot. One that the first samples lack comes after what stands before it in its own."""
    found: dict[str, Field] = {}
    following: dict[str | None, str | None] = {None: None}
    for number, slots in enumerate(samples):
        for previous, slot in pairwise([None, *slots]):
            assert slot is not None
            if slot not in found:
                found[slot] = Field([slot])
                following[slot], following[previous] = following[previous], slot
            found[slot].leaves[number] = slots[slot]
    ordered, last = {}, None
    while (last := following[last]) is not None:
        ordered[last] = found[last]
    return ordered


def _leads_to_neighbours(field: Field, size: int) -> bool:
    """As "Next article" does: nearly every page names another of its template, and each a different one."""
    links = [leaf.link for leaf in field.leaves.values() if TO_SIBLING in leaf.hints]
    return len(links) > max(1, 0.6 * size) and len(set(links)) > 0.9 * len(links)


def _lists_in(samples: list[list[Leaf]]) -> set[str]:
    """The kinds of leaves that come in varying numbers, as tags and a gallery's pictures do."""
    counts: defaultdict[str, set[int]] = defaultdict(set)
    repeated: set[str] = set()
    for leaves in samples:
        plain = [leaf for leaf in leaves if not leaf.label and not leaf.within]
        for kind, count in Counter(leaf.kind for leaf in plain).items():
            counts[kind].add(count)
        repeated.update(leaf.kind for leaf in plain if _REPEATED_STEP.search(leaf.path.rpartition("/td[")[2]))
    return {kind for kind in repeated if len(counts[kind]) > 1 or max(counts[kind]) > 6}


def _with_alternatives(fields: Iterable[Field]) -> list[Field]:
    """Joins the places that take turns, as where a class tells the state or a sale wraps the price."""
    kept: list[Field] = []
    alike: defaultdict[object, list[Field]] = defaultdict(list)
    for field in fields:
        leaf = field.example
        parent, _, step = leaf.path.removesuffix("/@src").rpartition("/")
        sort = leaf.role, field.share(lambda it: is_price(it.text)) > 0.5  # a badge does not stand in for a price
        likenesses = [(sort, parent, re.sub(r"\.[^\[]*", "", step))]
        likenesses += [(sort, "", kind_of(step))] if "." in step else []
        others = () if field.label or leaf.role == "declared" else (it for key in likenesses for it in alike[key][:20])
        if other := next((it for it in others if it.leaves.keys().isdisjoint(field.leaves)), None):
            other.take(field)
            continue
        kept.append(field)
        for key in likenesses if not field.label else ():
            alike[key].append(field)
    return kept


def _without_copies(fields: list[Field]) -> list[Field]:
    """A template may show a value twice, and link a picture, a title and a button to one page."""
    texts: dict[object, Field] = {}
    links: set[tuple[int, str]] = set()
    by_size = sorted(fields, key=lambda it: -len(it.leaves))
    for field in sorted(
        by_size, key=lambda it: (not it.label, it.example.role not in ("h1", "heading"), not it.varies)
    ):
        own_texts = tuple((number, leaf.text) for number, leaf in field.leaves.items())
        own_links = {(number, leaf.link) for number, leaf in field.leaves.items() if leaf.link}
        is_telling = field.varies and not field.label and field.example.role != "declared"
        if texts.setdefault(own_texts, field) is not field and is_telling:
            field.has_text = False
        field.has_link &= not own_links <= links or (bool(field.label) and field.has_text)
        links |= own_links if field.has_link else set()
    return [field for field in fields if field.has_text or field.has_link]


def _without_facts(text: str, facts: set[str]) -> str:
    """The lines at the edges of a text that became fields, such as its editor's, are not part of it."""
    lines = text.split("\n")
    own = [n for n, line in enumerate(lines) if re.split("[:：]", line, maxsplit=1)[-1].strip() not in facts]
    return "\n".join(lines[own[0] : own[-1] + 1]) if own else ""
