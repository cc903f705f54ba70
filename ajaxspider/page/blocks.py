"""Splits a state's markup into the paragraphs, headings, table rows and code that Markdown knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Literal

from lxml import etree

from ajaxspider.page.characters import list_marker, list_numbers
from ajaxspider.page.code import code_of, is_code, is_trimming, language_of
from ajaxspider.page.elements import Element, as_read, strikes, view_of
from ajaxspider.page.formulas import formulas_of, has_written_tex, split_written
from ajaxspider.page.grid import grid_of, header_rows, is_data_table
from ajaxspider.page.markdown_text import Piece, absolute, fenced, inline, plain
from ajaxspider.page.text import BLOCK_TAGS, SILENT_TAGS, SPACED_TAGS, shown_value
from ajaxspider.page.view import PERMALINK_SIGNS, TOOLTIP, counter_style

HEADINGS = {f"h{level}": level for level in range(1, 7)}
MAX_NESTING = 8
LONGEST_REPEATED = 300  # characters of a merged cell that is written at each of its places
_PERMALINK = re.compile(r"anchor|headerlink|permalink|hash-?link", re.IGNORECASE)

_numbers = count(1)


@dataclass(frozen=True, slots=True)
class Container:
    """A list item or a quotation around a block."""

    number: int
    marker: str  # "- ", "3. " or "> "


@dataclass(eq=False, slots=True)
class Block:
    kind: Literal["text", "heading", "code", "header", "row"]
    markdown: str  # empty for what is left out, such as a column of line numbers
    plain: str  # the same without markup
    text: str  # as a state's text has it, by which its lines are found
    element: Element = None  # the innermost one that holds all its text
    containers: tuple[Container, ...] = ()
    linked: int = 0  # characters in links
    level: int = 0  # of a heading
    paragraph: int = 0  # the same for the lines that only a <br> parts
    header: str = ""  # of a row's table, with the rule under it


@dataclass(frozen=True, slots=True)
class _Context:
    containers: tuple[Container, ...] = ()
    heading: int = 0
    link: str = ""
    is_code: bool = False
    is_struck: bool = False
    is_button: bool = False


def blocks_of(root: Element, url: str) -> list[Block]:
    """``root`` is a ``page_tree``. It loses its hidden elements."""
    base = root.find(".//base[@href]")
    return _Reader(root, (base is not None and absolute(url, base.get("href"))) or url).read()


class _Reader:
    """Walks without recursion, because pages nest deeper than Python's stack."""

    def __init__(self, root: Element, base: str) -> None:
        self._root = root
        self._base = base
        self._formulas = formulas_of(root)
        as_read(root)
        self._has_tex = has_written_tex(root)
        self._blocks: list[Block] = []
        self._run: list[tuple[Piece, _Context, Element]] = []
        self._tooltips: list[Block] = []
        self._paragraph = next(_numbers)
        self._positions: dict[Element, int] = {}  # of the items of ordered lists
        self._marker = ""  # the number that the next line of the text begins with

    def read(self) -> list[Block]:
        for event, value, context, element in self._walk(self._root, _Context()):
            if event == "piece":
                self._run.append((value, context, element))
            elif event == "tooltip":
                self._tooltips.append(Block("text", inline([value]), value.text, value.text, element))
            else:
                self._end_line()
                if event != "br":
                    self._paragraph = next(_numbers)
                if event == "item":
                    self._marker = value
                elif event == "code" and (code := code_of(element)):
                    markdown = fenced(code, language_of(element))
                    self._blocks.append(Block("code", markdown, code, _raw(element), element, context.containers))
                elif event == "table":
                    self._blocks += self._rows(element, context)
        self._end_line()
        return self._blocks

    def _walk(self, root: Element, outer: _Context) -> Iterator[tuple[str, Any, _Context, Element]]:
        contexts = [outer]
        walker = etree.iterwalk(root, events=("start", "end"))
        whole = None  # the element that was last read in one piece
        for event, element in walker:
            if event == "start":
                contexts.append(context := self._inside(element, contexts[-1]))
                if (found := self._as_whole(element, context)) is not None:
                    walker.skip_subtree()
                    whole = element
                    yield from ((name, value, context, element) for name, value in found)
                    continue
            else:
                contexts.pop()
                context = contexts[-1]
            tag, layout = element.tag, view_of(element).rpartition(" ")[2]
            if element is whole:
                pass
            elif tag == "br":
                yield "br", None, context, element
            elif layout in ("block", "preformatted") or (tag in BLOCK_TAGS and layout not in ("inline", "spaced")):
                style = counter_style(view_of(element)) if tag == "li" else ""
                marker = list_marker(self._position(element), style) if style and event == "start" else ""
                yield "item" if style else "block", marker, context, element
            elif tag in SPACED_TAGS or layout == "spaced":
                yield "piece", Piece(" "), context, element
            if text := element.text if event == "start" else element is not root and element.tail:
                holder = element if event == "start" else element.getparent()
                for part in split_written(text) if self._has_tex and not context.is_code else [text]:
                    piece = Piece("", context.link, context.is_code, is_struck=context.is_struck)
                    piece = piece._replace(text=part) if isinstance(part, str) else Piece("", formula=part)
                    yield "piece", piece._replace(source=text, is_button=context.is_button), context, holder
                    text = ""

    def _as_whole(self, element: Element, context: _Context) -> list[tuple[str, Any]] | None:
        """What stands for an element whose inside is not walked, or None for any other."""
        tag = element.tag
        if element in self._formulas:
            return [("piece", Piece("", formula=self._formulas[element], source=_raw(element)))]
        if tag in SILENT_TAGS or tag == "iframe":
            return []
        if tag == "img" and not element.text:
            source = self._source_of(element)
            return [("piece", Piece(element.get("alt") or "", context.link, image=source))] if source else []
        if tag == "input":
            value = shown_value(element.attrib) or ""
            return [("piece", Piece(f" {value} ", source=value))]
        if TOOLTIP in view_of(element):
            return [("tooltip", Piece(" ".join(_raw(element).split())))]
        if is_trimming(element) or (tag == "a" and _is_permalink(element, context)):
            piece = ("piece", Piece("", source=_raw(element)))
            return [("block", None), piece, ("block", None)] if tag in BLOCK_TAGS else [piece]
        if is_code(element):
            return [("code", None)]
        return [("table", None)] if is_data_table(element) else None

    def _inside(self, element: Element, context: _Context) -> _Context:
        tag = element.tag
        if strikes(element):
            context = replace(context, is_struck=True)
        if tag == "a":
            address = element.get("href") or ""
            if not context.heading and (address == "#" or address.lower().startswith("javascript:")):
                return replace(context, is_button=True)
            return replace(
                context, link="" if context.heading and address[:1] == "#" else absolute(self._base, address)
            )
        if tag in ("code", "kbd", "samp", "tt"):
            return replace(context, is_code=True)
        if tag in HEADINGS:
            return replace(context, heading=HEADINGS[tag], link="" if "#" in context.link else context.link)
        if tag in ("li", "blockquote") and len(context.containers) < MAX_NESTING:
            is_counted = tag == "li" and element.getparent().tag == "ol" and self._position(element) >= 0
            marker = f"{self._position(element)}. " if is_counted else "- " if tag == "li" else "> "
            if counter_style(view_of(element)) not in ("", "decimal"):  # Markdown counts in figures only
                marker = "- "
            return replace(context, containers=(*context.containers, Container(next(_numbers), marker)))
        return context

    def _position(self, item: Element) -> int:
        if item not in self._positions:
            items = item.getparent().findall("li")
            self._positions.update(zip(items, list_numbers(item.getparent(), items), strict=True))
        return self._positions[item]

    def _source_of(self, image: Element) -> str:
        """A lazy image names its real address in another attribute."""
        sources = (absolute(self._base, image.get(name)) for name in ("data-src", "data-original", "src"))
        return next(filter(None, sources), "")

    def _end_line(self) -> None:
        run, self._run = self._run, []
        if shown := [entry for entry in run if entry[0].image or entry[0].formula or entry[0].source.strip()]:
            pieces, context = [piece for piece, _, _ in run], shown[0][1]
            holder = _common_ancestor(shown[0][2], shown[-1][2])
            text = "".join(piece.source for piece in pieces)
            marker = self._marker if text.strip() else ""
            if marker and not marker[0].isdecimal():
                pieces.insert(0, Piece(marker))
            block = Block("text", inline(pieces), plain(pieces), marker + text, holder, context.containers)
            if marker:
                self._marker, block.plain = "", marker + block.plain.removeprefix(marker)
            block.linked = _linked(pieces)
            if context.heading and block.plain:
                block.kind, block.level = "heading", context.heading
                block.markdown = f"{'#' * block.level} {block.markdown}"
            else:
                block.paragraph = self._paragraph
            self._blocks.append(block)
        self._blocks += self._tooltips
        self._tooltips = []

    def _rows(self, table: Element, context: _Context) -> list[Block]:
        blocks = [self._cell(caption, context) for caption in table.iterfind("caption")]
        grid = grid_of(table)
        cells = {
            it: self._cell(it, context) for it in dict.fromkeys(it for _, row in grid for it in row) if it is not None
        }
        width, named = max(len(places) for _, places in grid), header_rows(grid)
        names = [dict.fromkeys(places[at] for _, places in grid[:named] if at < len(places)) for at in range(width)]
        header = _line([" ".join(cells[it].markdown for it in column if it is not None) for column in names])
        header += "\n|" + " --- |" * width
        for number, (row, places) in enumerate(grid):
            written: list[Block | None] = []
            for at, cell in enumerate(places):
                is_repeated = cell is not None and (cell.getparent() is not row or (at and places[at - 1] is cell))
                is_blank = cell is None or (at and places[at - 1] is cell)
                is_long = is_repeated and len(cells[cell].markdown) > LONGEST_REPEATED
                written.append(None if is_blank or is_long else cells[cell])
            own = [cells[it] for it in row.iterchildren("td", "th")]
            markdown = _line([it.markdown if it else "" for it in written])
            words = " | ".join(it.plain for it in written if it).strip()
            block = Block("row", markdown, words, "".join(it.text for it in own), row, context.containers)
            block.linked, block.header = sum(it.linked for it in own), header
            if number < named:
                block.kind = "header"
            blocks.append(block)
        blocks += [replace(tooltip, markdown="", plain="") for tooltip in self._tooltips]
        self._tooltips = []
        return blocks

    def _cell(self, cell: Element, context: _Context) -> Block:
        """A tooltip stays in its cell, so that the table is not cut."""
        pieces = []
        for event, value, _, element in self._walk(cell, context):
            if event == "tooltip":
                self._tooltips.append(Block("text", "", "", value.text, element))
                pieces.append(Piece(f" ({value.text}) "))
            elif event == "code":
                pieces.append(Piece(code_of(element), is_code=True, source=_raw(element)))
            else:
                pieces.append(value if event == "piece" else Piece(f" {value or ''}", source=value or ""))
        text = "".join(piece.source for piece in pieces)
        block = Block("text", inline(pieces, in_table=True), plain(pieces), text, cell, context.containers)
        block.linked = _linked(pieces)
        return block


def _linked(pieces: list[Piece]) -> int:
    return sum(len(piece.text.strip()) for piece in pieces if (piece.link or piece.is_button) and not piece.image)


def _line(cells: list[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def _raw(element: Element) -> str:
    return "".join(
        element.xpath("descendant-or-self::text()[not(ancestor::script or ancestor::style or parent::title)]")
    )


def _is_permalink(link: Element, context: _Context) -> bool:
    """A mark beside a heading or a definition, which links to it."""
    if "#" not in (link.get("href") or "") or link.find(".//img") is not None:
        return False
    text = "".join(link.itertext()).strip()
    if text.strip("\u200b\ufe0f") in (*PERMALINK_SIGNS, "") or (len(text) == 1 and "\ue000" <= text <= "\uf8ff"):
        return True
    if not _PERMALINK.search(link.get("class") or "") or not link.get("href").startswith("#"):
        return False
    before = link.getprevious()
    is_after_heading = before is not None and before.tag in HEADINGS
    return is_after_heading or (bool(context.heading) and bool((link.getparent().text or "").strip()))


def _common_ancestor(first: Element, last: Element) -> Element:
    if first is last:
        return first
    above = {first, *first.iterancestors()}
    return next(it for it in (last, *last.iterancestors()) if it in above)
