"""Lays a table's cells out in columns, for Markdown, which has no merged cells."""

from ajaxspider.page.code import is_code
from ajaxspider.page.elements import Element

MAX_SPAN = 50  # columns
MAX_CELL = 200  # characters; a table with no header and longer cells lays out the page
MAX_GROWTH = 5  # places for each cell; past that the spans are ignored, or the output would grow with their square

Row = tuple[Element, list[Element | None]]


def is_data_table(element: Element) -> bool:
    if element.tag != "table" or element.get("role") == "presentation":
        return False
    if element.xpath("boolean(.//table | .//pre | .//h1 | .//h2 | .//form)") or any(map(is_code, element.iter("td"))):
        return False
    has_short_cells = f"not(.//td[string-length(normalize-space()) > {MAX_CELL}])"
    is_regular = "count(.//tr[td[2]]) > 2 and not(.//td[count(.//br | .//p | .//div) > 3])"
    return bool(
        element.xpath(f"boolean(.//tr/*[self::td or self::th][2]) and (.//th or {has_short_cells} or {is_regular})")
    )


def grid_of(table: Element) -> list[Row]:
    """Each row with the cell at each of its places. A merged cell stands at all that it covers."""
    rows = [(row, list(row.iterchildren("td", "th"))) for row in table.iter("tr")]
    room = 100 + MAX_GROWTH * sum(len(cells) for _, cells in rows)
    above: dict[int, tuple[Element, int]] = {}  # by column: the cell that reaches down, and its last row
    grid: list[Row] = []
    for number, (row, cells) in enumerate(rows):
        above = {column: pair for column, pair in above.items() if pair[1] >= number}
        places: list[Element | None] = []
        for cell in cells:
            while len(places) in above:
                places.append(above[len(places)][0])
            last = number + _span(cell.get("rowspan"), len(rows)) - 1
            for _ in range(_span(cell.get("colspan"), MAX_SPAN)):
                if last > number:
                    above[len(places)] = cell, last
                places.append(cell)
        places += [above[it][0] if it in above else None for it in range(len(places), max(above, default=-1) + 1)]
        if (room := room - len(places)) < 0:
            return [(row, list(cells)) for row, cells in rows if cells]
        if cells:
            grid.append((row, places))
    return grid


def header_rows(grid: list[Row]) -> int:
    """How many of the first rows name the columns. A further one does so only under a merged cell."""
    count = 0
    for row, places in grid[:3]:
        if row.getparent().tag != "thead" and row.find("td") is not None:
            break
        count += 1
        if len(set(places)) == len(places):
            break
    return count if count < len(grid) else min(count, 1)


def _span(written: str | None, most: int) -> int:
    return max(1, min(int(written[:9]), most)) if written and written.isascii() and written.isdecimal() else 1
