"""Splits a state's markup into the paragraphs, headings, table rows and code that Markdown knows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Literal

from lxml import etree

from ajaxspider.page.elements import as_read, page_tree
from ajaxspider.page.interface import Interface, Use
from ajaxspider.page.markdown_text import Piece, absolute, fenced, inline
from ajaxspider.page.text import BLOCK_TAGS, SILENT_TAGS, SPACED_TAGS

HEADINGS = {f"h{level}": level for level in range(1, 7)}
MAX_NESTING = 8
MAX_SPAN = 50
MAX_CELL = 200  # characters; a table with no header and longer cells lays out the page

_numbers = count(1)


@dataclass(frozen=True, slots=True)
class Container:
    """A list item or a quotation around a block."""

    number: int
    marker: str  # "- ", "3. " or "> "


@dataclass(eq=False, slots=True)
class Block:
    kind: Literal["text", "heading", "code", "header", "row"]
    markdown: str
    text: str
    containers: tuple[Container, ...] = ()
    use: Use = "content"
    paragraph: int = 0  # the same for the lines that only a <br> parts
    header: str = ""  # of a row's table, with the rule under it


@dataclass(frozen=True, slots=True)
class _Context:
    containers: tuple[Container, ...] = ()
    use: Use = "content"
    heading: int = 0
    link: str = ""
    is_code: bool = False


def blocks_of(html: str, url: str) -> list[Block]:
    as_read(root := page_tree(html))
    base = root.find(".//base[@href]")
    return _Reader(Interface(root), (base is not None and absolute(url, base.get("href"))) or url).read(root)


class _Reader:
    """Walks without recursion, because pages nest deeper than Python's stack."""

    def __init__(self, interface: Interface, base: str) -> None:
        self._interface = interface
        self._base = base
        self._blocks: list[Block] = []
        self._run: list[tuple[Piece, _Context]] = []
        self._paragraph = next(_numbers)
        self._positions: dict[Any, Iterator[int]] = {}  # by ordered list

    def read(self, root: Any) -> list[Block]:
        for event, value, context in self._walk(root, _Context()):
            if event == "piece":
                self._run.append((value, context))
                continue
            self._end_line()
            if event != "br":
                self._paragraph = next(_numbers)
            if event == "pre" and (code := _code_of(value)).strip():
                self._blocks.append(Block("code", fenced(code), code, context.containers, context.use))
            elif event == "table":
                self._blocks += self._rows(value, context)
        self._end_line()
        return self._blocks

    def _walk(self, root: Any, outer: _Context) -> Iterator[tuple[str, Any, _Context]]:
        contexts = [outer]
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            tag = element.tag
            if event == "end":
                contexts.pop()
            else:
                contexts.append(self._inside(element, contexts[-1]))
            context = contexts[-1]
            if event == "start" and (tag in SILENT_TAGS or tag in ("pre", "iframe") or _is_data_table(element)):
                walker.skip_subtree()
                if tag in ("pre", "table"):
                    yield tag, element, context
                continue
            if tag in BLOCK_TAGS or tag == "br":
                yield "br" if tag == "br" else "block", None, context
            elif tag in SPACED_TAGS:
                yield "piece", Piece(" "), context
            elif tag == "img" and event == "start" and not element.text and (source := self._source_of(element)):
                yield "piece", Piece(element.get("alt") or "", context.link, image=source), context
            if text := element.text if event == "start" else element is not root and element.tail:
                yield "piece", Piece(text, context.link, context.is_code), context

    def _inside(self, element: Any, context: _Context) -> _Context:
        tag = element.tag
        if (use := self._interface.use_of(element, context.use)) != context.use:
            context = replace(context, use=use)
        if tag == "a":
            return replace(context, link=absolute(self._base, element.get("href")))
        if tag in ("code", "kbd", "samp"):
            return replace(context, is_code=True)
        if tag in HEADINGS:
            return replace(context, heading=HEADINGS[tag])
        if tag in ("li", "blockquote") and len(context.containers) < MAX_NESTING:
            return replace(context, containers=(*context.containers, Container(next(_numbers), self._marker(element))))
        return context

    def _marker(self, element: Any) -> str:
        parent = element.getparent()
        if element.tag == "blockquote" or parent is None or parent.tag != "ol":
            return "> " if element.tag == "blockquote" else "- "
        return f"{next(self._positions.setdefault(parent, count(_figure(parent.get('start'), 10**8))))}. "

    def _source_of(self, image: Any) -> str:
        """A lazy image names its real address in another attribute."""
        sources = (absolute(self._base, image.get(name)) for name in ("data-src", "data-original", "src"))
        return next(filter(None, sources), "")

    def _end_line(self) -> None:
        run, self._run = self._run, []
        shown = [context for piece, context in run if piece.image or piece.text.strip()]
        if not shown:
            return
        context, uses = shown[0], {each.use for each in shown}
        markdown = inline(piece for piece, _ in run)
        text = "".join(piece.text for piece, _ in run if not piece.image)
        block = Block("text", markdown, text, context.containers, context.use if len(uses) == 1 else "content")
        if context.heading:
            block.kind, block.markdown = "heading", f"{'#' * context.heading} {markdown}"
        else:
            block.paragraph = self._paragraph
        self._blocks.append(block)

    def _rows(self, table: Any, context: _Context) -> list[Block]:
        blocks: list[Block] = []
        for caption in table.iterfind("caption"):
            markdown, text = self._cell(caption, context)
            blocks.append(Block("text", markdown, text, context.containers, context.use))
        rows = [(row, cells) for row, cells in _grid_of(table) if cells]
        width = max(len(cells) for _, cells in rows)
        header = "|" + " |" * width + "\n|" + " --- |" * width
        for number, (row, cells) in enumerate(rows):
            read = [("", "") if cell is None else self._cell(cell, context) for cell in cells]
            line = "| " + " | ".join([markdown for markdown, _ in read] + [""] * (width - len(cells))) + " |"
            block = Block("row", line, "".join(text for _, text in read), context.containers, context.use)
            if number == 0 and (row.getparent().tag == "thead" or row.find("td") is None):
                block.kind, header = "header", f"{line}\n|" + " --- |" * width
            block.header = header
            blocks.append(block)
        return blocks

    def _cell(self, cell: Any, context: _Context) -> tuple[str, str]:
        pieces = [value if event == "piece" else Piece(" ") for event, value, _ in self._walk(cell, context)]
        return inline(pieces, in_table=True), "".join(piece.text for piece in pieces if not piece.image)


def _is_data_table(element: Any) -> bool:
    if element.tag != "table" or element.xpath("boolean(.//table | .//pre | .//h1 | .//h2 | .//form)"):
        return False
    has_short_cells = f"not(.//td[string-length(normalize-space()) > {MAX_CELL}])"
    return bool(element.xpath(f"boolean(.//tr/*[self::td or self::th][2]) and (.//th or {has_short_cells})"))


def _grid_of(table: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Each row with its cells, and None where a cell spans, so that the columns line up."""
    covered_until: dict[int, int] = {}  # the last row, by column
    for number, row in enumerate(table.iter("tr")):
        cells: list[Any] = []
        for cell in row.iterchildren("td", "th"):
            while covered_until.get(len(cells), -1) >= number:
                cells.append(None)
            for column in range(max(1, _figure(cell.get("colspan"), MAX_SPAN))):
                covered_until[len(cells)] = number + _figure(cell.get("rowspan"), 10**6) - 1
                cells.append(None if column else cell)
        yield row, cells


def _figure(written: str | None, most: int) -> int:
    return min(int(written[:9]), most) if written and written.isascii() and written.isdecimal() else 1


def _code_of(pre: Any) -> str:
    """Highlighters wrap each line in a block, or end it with a <br>."""
    parts: list[str] = []
    for event, element in etree.iterwalk(pre, events=("start", "end")):
        if event == "start":
            parts.append("\n" if element.tag == "br" else element.text or "")
        elif element is not pre:
            is_open = element.tag in BLOCK_TAGS and not "".join(parts[-3:]).endswith("\n")
            parts += ["\n" * is_open, element.tail or ""]
    return "".join(parts).rstrip().lstrip("\r\n")
