"""Puts a PDF's words into the cells of a table, by its rules."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ajaxspider.attachments.office import COVERED
from ajaxspider.attachments.pdf_letters import HAN, Word
from ajaxspider.attachments.pdf_lines import MARKER, Line, as_html, gap, in_lines, is_broken, is_label, main_word, width
from ajaxspider.attachments.pdf_rules import Grid

# Gaps that part two cells, in sizes of the type. Numbers may stand closer than words.
BETWEEN_WORDS, BETWEEN_NUMBERS = 0.9, 0.45
APART = 1.5  # a wider gap in a cell parts two texts
HEADING_LINES = 4  # at most
NARROWEST_ROOM = 10  # points, of a column
MAX_CROSSED = 3  # words
LEAST_FILLED = 0.1  # of a grid's cells; one with fewer is a chart's
NUMBER = re.compile(r"\W{0,2}\d[\d,./:-]*\W{0,2}")
_CURRENCY = re.compile(r"[$€£¥￥]")


class Cell(NamedTuple):
    rows: range
    columns: range
    words: list[Word]
    room: float = 0  # between its rules


def ruled(grid: Grid, words: Sequence[Word]) -> list[Cell]:
    """No cells, if the grid is a frame or a chart, or parts only groups of columns. ``words`` lie inside it."""
    cells = [Cell(rows, columns, []) for rows, columns in grid.cells()]
    places = {(row, column): cell for cell in cells for row in cell.rows for column in cell.columns}
    for word in words:
        if place := grid.place(word.x, word.y):
            places[place].words.append(word)
    crossed = sum(_is_crossed(word, cell, grid) for cell in cells for word in cell.words)
    if crossed > max(MAX_CROSSED, sum(bool(it.words) for it in cells) / 2):  # they run through a text
        return []
    levels = {round(word.baseline) for cell in cells if len(cell.rows) == 1 for word in cell.words}
    cells = [part for cell in cells for row in _by_rows(cell, grid, levels) for part in _unmerged(row, grid)]
    filled = [cell for cell in cells if cell.words]
    rows, columns = {it.rows.start for it in filled}, {it.columns.start for it in filled}
    is_one_row = len(grid.ys) == 2 and len(grid.xs) > 2  # as at the top of the page on which a table ends
    least = max(3, LEAST_FILLED * sum(it.columns.start in columns for it in cells))
    if len(columns) < 2 or (not is_one_row and (len(rows) < 2 or len(filled) < least)):
        return []
    stacks = [in_lines(it.words) for it in filled]
    if sum(map(clashes, stacks)) > 1 or any(holds_columns(it) > 1 for it in stacks):
        return []
    if any(_lacks_rules(cell, filled) for cell in filled):
        return []
    return by_values([it._replace(room=grid.xs[it.columns.stop] - grid.xs[it.columns.start]) for it in cells])


def _lacks_rules(cell: Cell, cells: list[Cell]) -> bool:
    """Whether it seems merged, but has a line of its own for most of the rows beside it."""
    if len(cell.rows) < 3 or len(lines := in_lines(cell.words)) < 3:
        return False
    beside = [it for it in cells if len(it.rows) < len(cell.rows) and it.rows.start in cell.rows]
    level = {it.rows for it in beside if any(abs(it.words[0].baseline - line[0].baseline) < 1 for line in lines)}
    return len(level) > max(2, 0.6 * len({it.rows for it in beside}))


def _is_crossed(word: Word, cell: Cell, grid: Grid) -> bool:
    walls = grid.xs[cell.columns.start], grid.xs[cell.columns.stop]
    return any(word.left + word.size / 4 < x < word.right - word.size / 4 for x in walls)


def _by_rows(cell: Cell, grid: Grid, levels: set[int]) -> list[Cell]:
    """A column may do without the rules between its rows. Then its lines stand on the ``levels`` of their text."""
    if len(cell.rows) == 1 or not cell.words:
        return [cell]
    rows = [Cell(range(at, at + 1), cell.columns, []) for at in cell.rows]
    for word in cell.words:
        rows[bisect(grid.ys, word.y) - 1 - cell.rows.start].words.append(word)
    filled = [row for row in rows if row.words]
    if len(filled) == 1:  # a merged cell's number would stand at its top or in its middle
        return rows if cell.columns.start and rows[-1].words and len(rows) > 2 and is_number(cell.words) else [cell]
    level = sum(any(round(word.baseline) + it in levels for word in row.words for it in (-1, 0, 1)) for row in filled)
    goes_on = sum(in_lines(row.words)[0][0].text.islower() for row in filled[1:])
    is_list = len(filled) > 2 or cell.rows.start > 1 or all(is_number(row.words) for row in filled)
    return rows if is_list and level == len(filled) > 0.6 * len(rows) and 3 * goes_on < len(filled) else [cell]


def _unmerged(cell: Cell, grid: Grid) -> list[Cell]:
    """A row may do without the rules between its cells that other rows have."""
    lines = [parts(line) for line in in_lines(cell.words)] if len(cell.columns) > 1 else []
    if all(len(line) == 1 for line in lines):
        return [cell]
    pieces = [part for line in lines for part in line]
    cuts = [at for at in cell.columns[1:] if not any(it[0].left + 1 < grid.xs[at] < it[-1].right - 1 for it in pieces)]
    cells = [Cell(cell.rows, range(*ends), []) for ends in pairwise([cell.columns.start, *cuts, cell.columns.stop])]
    for word in cell.words:
        cells[sum(grid.xs[at] <= word.x for at in cuts)].words.append(word)
    return cells


def is_number(line: Line) -> bool:
    return NUMBER.fullmatch("".join(word.text for word in line)) is not None


def parts(line: Line) -> list[Line]:
    """What would be a line's cells. A sign of currency may stand far from its amount."""
    found = [[line[0]]]
    for before, word in pairwise(line):
        are_numbers = NUMBER.fullmatch(before.text) and NUMBER.fullmatch(word.text)
        is_apart = word.follows_rule or gap(before, word) > (BETWEEN_NUMBERS if are_numbers else BETWEEN_WORDS)
        if _CURRENCY.fullmatch(before.text) and len(found[-1]) == 1:
            is_apart = False
        elif _CURRENCY.fullmatch(word.text) and NUMBER.fullmatch(before.text) and word is not line[-1]:
            is_apart = is_apart or _CURRENCY.match(found[-1][0].text) is not None
        if is_apart:
            found.append([])
        found[-1].append(word)
    return found


def is_spaced_out(before: Word, word: Word) -> bool:
    """Chinese sets the letters of a short heading far apart."""
    return len(before.text) == len(word.text) == 1 and bool(HAN.match(before.text) and HAN.match(word.text))


def _wide_gaps(line: Line) -> list[tuple[float, float]]:
    """Those that part two texts, and not a list's marker from its item."""
    return [
        (one[-1].right, other[0].left)
        for at, (one, other) in enumerate(pairwise(parts(line)))
        if gap(one[-1], other[0]) > APART
        and not is_spaced_out(one[-1], other[0])
        and other[0].text not in "☐☑☒"
        and (at or len(one) > 1 or not _is_marker(one[0]) or is_number(other))
    ]


def _is_marker(word: Word) -> bool:
    return len(word.text) < 3 or MARKER.fullmatch(word.text) is not None


def is_several(line: Line) -> bool:
    return bool(_wide_gaps(line))


def holds_columns(lines: list[Line]) -> int:
    """How often a wide gap goes on in the next line that has one."""
    gaps = filter(None, map(_wide_gaps, lines))
    return sum(any(a < d and c < b for a, b in one for c, d in other) for one, other in pairwise(gaps))


def clashes(lines: list[Line]) -> int:
    """How many hold numbers that stand apart, and so belong to two columns."""
    return sum(sum(map(is_number, parts(line))) > 1 for line in lines)


def by_values(cells: list[Cell]) -> list[Cell]:
    """A number never wraps, so where several cells of a row have numbers one under another, each line is a row."""
    rows = defaultdict(list)
    for cell in cells:
        rows[cell.rows].append(cell)
    cuts = [_cuts(rows[range(row, row + 1)]) for row in range(max(it.rows.stop for it in cells))]
    starts = [0, *accumulate(len(it) + 1 for it in cuts)]
    parted = []
    for cell in cells:
        first, own = starts[cell.rows.start], cuts[cell.rows.start]
        if len(cell.rows) > 1 or not own:
            parted.append(cell._replace(rows=range(first, starts[cell.rows.stop])))
            continue
        stack = [Cell(range(first + at, first + at + 1), cell.columns, []) for at in range(len(own) + 1)]
        for line in in_lines(cell.words):
            stack[bisect(own, main_word(line).y)].words.extend(line)
        parted += stack
    return parted


def _cuts(row: list[Cell]) -> list[float]:
    """The heights at which it is several rows."""
    stacks = [lines for cell in row if len(lines := in_lines(cell.words)) > 1]
    counts = [sum(map(is_number, lines)) for lines in stacks]
    if sum(count > 1 for count in counts) < 2 and (len(stacks) < 2 or max(counts) < 3):
        return _cuts_in_text([cell for cell in row if cell.words])
    if max(counts) < 3:
        return _between(stacks[counts.index(max(counts))])
    return _between(in_lines(word for cell in row for word in cell.words))


def _between(lines: list[Line]) -> list[float]:
    return sorted((main_word(one).y + main_word(other).y) / 2 for one, other in pairwise(lines))


def _cuts_in_text(row: list[Cell]) -> list[float]:
    """Rows of text show by level lines that end with room to spare, or by a blank band across all cells."""
    stacks = [in_lines(cell.words) for cell in row]
    if len(stacks) < 2 or min(map(len, stacks)) < 2:
        return []
    lines = in_lines(word for cell in row for word in cell.words)
    is_heading = row[0].rows.start == 0 and len(lines) <= HEADING_LINES
    has_room = all(
        _has_room(line, below, cell) for cell, stack in zip(row, stacks, strict=True) for line, below in pairwise(stack)
    )
    if is_heading and _starts_in_own_type(stacks):
        return _between(lines[:2])
    is_full = len(lines) > HEADING_LINES and len(stacks) > 2
    is_list = len(lines) > 2 or all(map(is_label, stacks[0]))
    if ((has_room and is_list and not is_heading) or is_full) and all(len(it) == len(lines) for it in stacks):
        return _between(lines)
    bands = (pair for pair in pairwise(lines) if pair[1][0].top - pair[0][0].bottom > 0.8 * pair[0][0].size)
    cuts = sorted(cut for pair in bands for cut in _between(list(pair)))
    return [cut for cut in cuts if all(it[0][0].y < cut < it[-1][0].y for it in stacks)]


def _starts_in_own_type(stacks: list[list[Line]]) -> bool:
    """Whether the cells' first lines are headings that no rule parts from the values, some of which are numbers."""
    firsts, seconds = ({main_word(lines[at]).font for lines in stacks} for at in (0, 1))
    return firsts.isdisjoint(seconds) and any(is_number(lines[1]) for lines in stacks)


def _has_room(line: Line, below: Line, cell: Cell) -> bool:
    """Whether the line was ended on purpose, as the next word would have fitted. Chinese wraps at any letter."""
    needed = line[0].size if HAN.match(below[0].text) else width(below[:1])
    return width(line) + needed + 2 * line[0].size < cell.room


def _cell_html(cell: Cell) -> str:
    """Chinese has no space where a line wraps, but needs one between the lines of a list."""
    lines = in_lines(cell.words)
    ends = [at for at, pair in enumerate(pairwise(lines), 1) if _has_room(*pair, cell) and not is_broken(pair[0])]
    return " ".join(as_html(lines[start:end]) for start, end in pairwise([0, *ends, len(lines)]))


def table_html(cells: list[Cell]) -> str:
    """Without empty rows, or columns such as lie between double rules. An empty one may be filled on the next page."""
    rows = sorted({it.rows.start for it in cells if it.words})
    roomy = Counter(it.columns.start for it in cells if len(it.columns) == 1 and it.room > NARROWEST_ROOM)
    columns = sorted({it.columns.start for it in cells if it.words or 2 * roomy[it.columns.start] > len(rows)})
    slots: dict[tuple[int, int], str] = {}
    for cell in cells:
        down, across = [it for it in rows if it in cell.rows], [it for it in columns if it in cell.columns]
        if cell.words:
            slots |= {(row, column): COVERED for row in down for column in across}
            spans = "".join(f' {name}span="{len(it)}"' for name, it in (("row", down), ("col", across)) if len(it) > 1)
            slots[down[0], across[0]] = f"<td{spans}>{_cell_html(cell)}</td>"
    html = ("".join(slots.get((row, column), "<td></td>") for column in columns) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in html)}</table>"
