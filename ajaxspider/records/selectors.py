"""Writes selectors for the records that were seen, so that a task file can name, narrow and add to them."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from parsel.csstranslator import css2xpath

from ajaxspider.page.elements import Element
from ajaxspider.records.pages import Seen
from ajaxspider.records.posts.threads import Thread
from ajaxspider.records.repeats import dated_elements
from ajaxspider.records.rows.row import Row
from ajaxspider.records.template import Template

SAMPLE = 20  # records on which a field's selector is tried
_BEFORE = "preceding-sibling::*"
_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]*\d?")  # more figures tell one element, and not its kind

Cells = dict[Element, dict[str, Element]]  # by record, and by the name of the field


class Selectors(NamedTuple):
    """One entry of a task's records."""

    kind: str
    css: str
    fields: dict[str, dict[str, str]]  # each is {"css": ...} or {"xpath": ...}


def selectors_for(seen: Iterable[Seen]) -> list[Selectors]:
    """One entry for each list, from the state that shows most of it."""
    best: dict[object, tuple[str, Cells]] = {}
    for threads, listings in seen:
        found = [("post", _cells_of(thread)) for thread in threads]
        found += [("row", _cells_in(it.rows)) for it in listings if not it.looks_like_labels]
        for kind, cells in found:
            first = next(iter(cells), None)
            key = None if first is None else (kind, _steps(first)[0], *cells[first])
            if key and len(cells) > len(best.get(key, ("", ()))[1]):
                best[key] = (kind, cells)
    entries = [Selectors(kind, _record_css(list(cells)), _fields(cells)) for kind, cells in best.values()]
    return list({entry.css: entry for entry in entries}.values())


def _cells_of(thread: Thread) -> Cells:
    layout, cells = thread.layout, {}
    for places in thread.places:
        line = places.at(layout.date)
        parts = {
            "author": places.at(layout.authors[0]),
            "date": None if line is None else next(iter(dated_elements(line)), line),
            "text": places.at(layout.body) if layout.body else places.block.root,
        }
        cells[places.block.root] = {name: element for name, element in parts.items() if element is not None}
    return cells


def _cells_in(rows: list[Row]) -> Cells:
    template, cells = Template([row.leaves for row in rows], is_page=False), {}
    for row in rows:
        read, _ = template.read(row.leaves)
        own = {name: row.cells[it.path] for name, it in read.items() if it.path in row.cells}
        for name, element in own.items():
            if name.endswith("_url") and element.tag != "img":
                own[name] = next(iter(element.xpath("ancestor-or-self::a[@href] | .//a[@href] | .//img")), element)
        if own:
            cells[row.elements[0]] = own
    return cells


def _steps(element: Element) -> list[str]:
    """The ways to name one element, the most telling first."""
    ids = [f"#{name}" for name in [element.get("id", "")] if _NAME.fullmatch(name)]
    classes = [f".{name}" for name in element.get("class", "").split() if _NAME.fullmatch(name)]
    return [*classes[:3], *ids, element.tag if _NAME.fullmatch(element.tag) else "*"]


def _may_be_implied(element: Element) -> bool:
    """A browser adds a <tbody> that the served markup lacks, and a task must match both."""
    return bool(element.tag == "tbody") and not element.get("class") and not element.get("id")


def _candidates(element: Element, ancestors: list[Element]) -> Iterator[str]:
    own = _steps(element)
    if element.tag == "tr":
        own = [f"{step}:has(td)" for step in own]
    yield from own
    for distance, above in enumerate(ancestors[:5]):
        if not _may_be_implied(above):
            yield from (f"{outer}{' ' if distance else ' > '}{inner}" for outer in _steps(above) for inner in own)
    place = 1 + len(list(element.itersiblings(element.tag, preceding=True)))
    yield f"{own[-1]}:nth-of-type({place})" if own[-1] != "*" else f"*:nth-child({len(element.xpath(_BEFORE)) + 1})"


def _record_candidates(first: Element, roots: list[Element]) -> Iterator[str]:
    yield from _candidates(first, list(first.iterancestors()))
    own = _steps(first)[0]
    yield from (f"{own}:has({_steps(inner)[0]})" for inner in first.xpath(".//*[@class]")[:10])
    # A record of several siblings comes at every so many.
    places = [place for place, sibling in enumerate(first.xpath("../*")[:50], 1) if sibling in roots[:2]]
    if len(places) == 2:
        parent = first.getparent()
        around = _steps(parent.getparent())[0] if _may_be_implied(parent) else f"{_steps(parent)[0]} >"
        yield f"{around} {own}:nth-child({places[1] - places[0]}n+{places[0]})"


def _record_css(roots: list[Element]) -> str:
    """The simplest selector of those that match most nearly these elements. Two kinds of them get one each."""
    page, left = roots[0].getroottree(), set(roots)
    parts: list[str] = []
    while left and len(parts) < 3:
        first = next(root for root in roots if root in left)
        matches = {css: set(page.xpath(css2xpath(css))) for css in _record_candidates(first, roots)}
        errors = {css: len(left - found) + 2 * len(found.difference(roots)) for css, found in matches.items()}
        parts.append(css := min(errors, key=errors.__getitem__))
        left -= matches[css] | {first}
    return ", ".join(parts)


def _fields(cells: Cells) -> dict[str, dict[str, str]]:
    fields = {}
    for name in dict.fromkeys(name for own in cells.values() for name in own):
        pairs = [(root, own[name]) for root, own in cells.items() if name in own][:SAMPLE]
        attribute = {"a": "href", "img": "src"}.get(pairs[0][1].tag) if name.endswith("_url") else None
        language, query = _field(pairs)
        ending = "" if not attribute else f"::attr({attribute})" if language == "css" else f"/@{attribute}"
        fields[name] = {language: query + ending}
    return fields


def _field(pairs: list[tuple[Element, Element]]) -> tuple[str, str]:
    """A task takes a field's first match. Where no CSS selector gives that, the way to it is written in XPath."""
    root, cell = pairs[0]
    for css in _candidates(cell, list(takewhile(lambda it: it is not root, cell.iterancestors()))):
        if all(own_root.xpath(css2xpath(css))[:1] == [own_cell] for own_root, own_cell in pairs):
            return "css", css
    if all(_way(own_root, own_cell) == _way(root, cell) for own_root, own_cell in pairs):
        return "xpath", _way(root, cell)
    return "xpath", _way(root, cell, from_end=True)


def _way(root: Element, cell: Element, from_end: bool = False) -> str:
    """By place, counted from the end if a varying number of elements comes before, as quoted posts do."""
    steps = []
    while cell is not root:
        if cell.getparent() is root.getparent():  # the record goes on beside its root
            distance = root.getparent().index(cell) - root.getparent().index(root)
            steps.append(f"{'following' if distance > 0 else 'preceding'}-sibling::*[{abs(distance)}]")
            break
        before = len(list(cell.itersiblings(cell.tag, preceding=not from_end)))
        step = f"{cell.tag}[last()-{before}]".replace("-0]", "]") if from_end else f"{cell.tag}[{before + 1}]"
        steps.append("" if _may_be_implied(cell) and steps else step)
        cell = cell.getparent()
    return "/".join([".", *reversed(steps)])
