"""Reads the rows of tables, and of grids that say by their roles that they are tables."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ajaxspider.page.elements import Element, element_text
from ajaxspider.records.markup import Markup, flat_text, is_in_landmark, width
from ajaxspider.records.rows.row import DETAILS, Column, Keys, Row, buttons_among, make_rows

MAX_COLUMNS = 200

_TABLES = "//table[not(@role='presentation')] | //*[@role='table' or @role='grid' or @role='treegrid'][not(.//table)]"
_CELLS = ".//*[@role='cell' or @role='gridcell' or @role='columnheader' or @role='rowheader']"

Cells = list[Element]


def table_rows(markup: Markup, taken: set[Element], keys: Keys) -> Iterator[tuple[Element, list[Row]]]:
    """Each table of data that is outside the taken elements, with its rows."""
    lone_headers: list[str] = []
    for table in markup.root.xpath(_TABLES):
        if table in taken or not taken.isdisjoint(table.iterancestors()) or is_in_landmark(table):
            continue
        lines = _lines(table)
        grid = _spread([cells for cells in lines.values() if len(cells) > 1])
        if not grid or not taken.isdisjoint(lines) or _lays_out_page(grid, taken):
            continue
        count = _count_headers(grid)
        headers = _headers(grid[:count])
        if count == len(grid):  # a header that stays in view is a table of its own, above the rows
            lone_headers = headers
        elif not count and (pairs := _as_pairs(grid)):
            yield table, [Row(pairs, [table])]
        elif not _is_calendar(grid[count:]):
            headers = headers or (lone_headers if 0 <= len(lone_headers) - len(grid[0]) <= 1 else [])
            if headers or len(grid) > 2:
                yield table, _rows(markup, lines, grid[count:], headers, keys)


def _lines(table: Element) -> dict[Element, Cells]:
    if table.tag != "table":
        return {line: line.xpath(_CELLS) for line in table.xpath(".//*[@role='row']")}
    return {line: [it for it in line if it.tag in ("td", "th")] for line in table.xpath("tr | thead/tr | tbody/tr")}


def _spread(lines: list[Cells]) -> list[Cells]:
    """With a cell that spans rows or columns in each of its places."""
    grid: list[dict[int, Element]] = [{} for _ in lines]
    for number, cells in enumerate(lines):
        column = 0
        for cell in cells:
            while column in grid[number]:
                column += 1
            end = min(column + _span(cell, "colspan"), MAX_COLUMNS)
            for below in grid[number : number + _span(cell, "rowspan")]:
                below.update(dict.fromkeys(range(column, end), cell))
    return [[line[column] for column in sorted(line)] for line in grid]


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "").strip()
    return max(1, int(written[:4])) if written.isdecimal() else 1


def _lays_out_page(grid: list[Cells], taken: set[Element]) -> bool:
    """Its cells hold other tables, posts, or the fields of a form."""
    cells = [cell for line in grid[:3] for cell in line]
    return any(it.tag in ("table", "h1", "form") or it in taken for cell in cells for it in cell.iter())


def _is_header(cell: Element) -> bool:
    return bool(cell.tag == "th" or cell.get("role") == "columnheader" or cell.getparent().getparent().tag == "thead")


def _count_headers(grid: list[Cells]) -> int:
    """Tables that were pasted from a word processor have no <th>. Their first row has words above figures or links."""
    count = len(list(takewhile(lambda line: all(_is_header(it) or not flat_text(it) for it in line), grid)))
    if count or len(grid) < 2 or any(map(_is_header, grid[0])):
        return count
    labels = [flat_text(cell) for cell in grid[0]]
    if any(width(label) > 40 or re.search(r"\d|[:：]$", label) for label in labels) or any(map(_has_link, grid[0])):
        return 0
    is_bold = all(cell.find(".//b") is not None or cell.find(".//strong") is not None for cell in grid[0])
    return int(
        is_bold or all(any(re.search(r"\d", flat_text(it)) or _has_link(it) for it in line) for line in grid[1:4])
    )


def _headers(lines: list[Cells]) -> list[str]:
    return [" ".join(filter(None, map(flat_text, dict.fromkeys(cells)))) for cells in zip(*lines, strict=False)]


def _as_pairs(grid: list[Cells]) -> dict[str, str]:
    """A table that describes one thing has a label before each value."""
    pairs = {}
    for line in grid:
        cells = list(dict.fromkeys(line))
        if len(cells) % 2:
            return {}
        for label, value in zip(cells[::2], cells[1::2], strict=True):
            name = flat_text(label)
            if _has_link(label) or not (label.tag == "th" or name.endswith((":", "："))):
                return {}
            pairs[name.rstrip(":： ")] = element_text(value)
    return {name: text for name, text in pairs.items() if name and text}


def _is_calendar(grid: list[Cells]) -> bool:
    return len(grid[0]) == 7 and all(len(flat_text(cell)) <= 2 for line in grid[:6] for cell in line)


def _link_in(cell: Element) -> Element | None:
    links = [link for link in cell.iter("a") if link.get("href")] if len(cell) else []
    return max(links, key=lambda link: len(flat_text(link)), default=None)


def _has_link(cell: Element) -> bool:
    return _link_in(cell) is not None


def _rows(markup: Markup, lines: dict[Element, Cells], grid: list[Cells], headers: list[str], keys: Keys) -> list[Row]:
    names = [*headers, *[""] * MAX_COLUMNS][: max(map(len, grid))]
    columns = [Column(name, f"column_{number}") for number, name in enumerate(names, 1)]
    details = Column(DETAILS)
    own = [[line] for line, cells in lines.items() if len(cells) > 1][-len(grid) :]
    buttons = buttons_among((elements[0] for elements in own), len(grid))
    for number, cells in enumerate(grid):
        for position, (column, cell) in enumerate(zip(columns, cells, strict=False)):
            if position and cell is cells[position - 1]:
                continue
            if text := element_text(cell, buttons):
                column.texts[number], column.cells[number] = text, cell
            if (anchor := _link_in(cell)) is not None and (link := markup.absolute(anchor.get("href"))):
                column.links[number], column.anchors[number] = link, anchor
        # A fold is a line of one wide cell, right under its row.
        below = own[number][0].getnext()
        if len(lines.get(below, ())) == 1 and lines[below][0].tag != "th" and (text := element_text(lines[below][0])):
            details.texts[number] = text
            own[number].append(below)
    return make_rows([*columns, details], own, keys)
