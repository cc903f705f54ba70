"""Puts a PDF's words into the cells of a table, by its rules or by how they line up."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ajaxspider.attachments.office import COVERED
from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import Line, as_html, gap, in_lines, main_word
from ajaxspider.attachments.pdf_rules import Grid

# Gaps that part two cells, in sizes of the type. Numbers may stand closer than words.
BETWEEN_WORDS, BETWEEN_NUMBERS = 0.9, 0.45
WIDEST_IN_NUMBER = 0.29  # a space
HEADING_LINES = 4  # at most
MAX_TITLES = 8  # that are tried as the start of another table
MAX_CROSSED = 3  # words
LEAST_FILLED = 0.1  # of a grid's cells; one with fewer is a chart's
NUMBER = re.compile(r"\W{0,2}\d[\d,./:-]*\W{0,2}")
_CURRENCY = re.compile(r"[$€£¥￥]")
_LEADER = re.compile(r"[.…·_]{3,}|\.")


class Cell(NamedTuple):
    rows: range
    columns: range
    words: list[Word]


def ruled(grid: Grid, words: Sequence[Word]) -> list[Cell]:
    """No cells, if the grid is a frame or a chart. ``words`` lie inside it."""
    cells = [Cell(rows, columns, []) for rows, columns in grid.cells()]
    places = {(row, column): cell for cell in cells for row in cell.rows for column in cell.columns}
    for word in words:
        if place := grid.place(word.x, word.y):
            places[place].words.append(word)
    filled = [cell for cell in cells if cell.words]
    rows, columns = {it.rows.start for it in filled}, {it.columns.start for it in filled}
    if len(rows) < 2 or len(columns) < 2 or len(filled) < max(3, LEAST_FILLED * len(cells)):
        return []
    crossed = sum(_is_crossed(word, cell, grid) for cell in filled for word in cell.words)
    if crossed > max(MAX_CROSSED, len(filled) / 2):  # the rules run through a text, so they are not its table's
        return []
    if any(map(_holds_columns, filled)):
        return aligned(in_lines(words), grid.xs)
    return _parted([part for cell in cells for row in _by_rows(cell, grid) for part in _unmerged(row, grid)])


def _is_crossed(word: Word, cell: Cell, grid: Grid) -> bool:
    walls = grid.xs[cell.columns.start], grid.xs[cell.columns.stop]
    return any(word.left + word.size / 4 < x < word.right - word.size / 4 for x in walls)


def _by_rows(cell: Cell, grid: Grid) -> list[Cell]:
    """A form's numbered lines do without the rules between the boxes that they lead to."""
    rows = [Cell(range(at, at + 1), cell.columns, []) for at in cell.rows]
    for word in cell.words if len(rows) > 1 else ():
        rows[bisect(grid.ys, word.y) - 1 - cell.rows.start].words.append(word)
    firsts = [in_lines(row.words)[0] for row in rows if row.words]
    numbered = sum(len(line) > 1 and (is_number(line[:1]) or bool(_LEADER.fullmatch(line[-1].text))) for line in firsts)
    return rows if numbered > 0.6 * len(rows) else [cell]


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


def _holds_columns(cell: Cell) -> bool:
    """Rules may stand only between groups of columns."""
    counts = (sum(is_number(part) for part in parts(line)) for line in in_lines(cell.words))
    return sum(count > 1 for count in counts) > 1


def is_number(line: Line) -> bool:
    return NUMBER.fullmatch("".join(word.text for word in line)) is not None


def parts(line: Line, rules: Sequence[float] = ()) -> list[Line]:
    """What would be a line's cells. A sign of currency may stand far from its amount."""
    found = [[line[0]]]
    for before, word in pairwise(line):
        are_numbers = (NUMBER.fullmatch(before.text) or _LEADER.fullmatch(before.text)) and NUMBER.fullmatch(word.text)
        is_ruled = any(before.right - 1 < x < word.left + 1 for x in rules)
        is_apart = is_ruled or gap(before, word) > (BETWEEN_NUMBERS if are_numbers else BETWEEN_WORDS)
        if _CURRENCY.fullmatch(before.text) and len(found[-1]) == 1:
            is_apart = False
        elif _CURRENCY.fullmatch(word.text) and NUMBER.fullmatch(before.text) and word is not line[-1]:
            is_apart = is_apart or _CURRENCY.match(found[-1][0].text) is not None
        if is_apart:
            found.append([])
        found[-1].append(word)
    return found


def aligned(lines: Sequence[Line], rules: Sequence[float] = ()) -> list[Cell]:
    """The cells of lines whose parts stand one under another."""
    split = [parts(line, rules) for line in lines]
    columns = _columns(split)
    if any(len(_under(part, columns)) > 1 for line in split for part in line):
        split = [_by_columns(line, columns) for line in split]
    cells: list[Cell] = []
    for number, row in enumerate(_rows(split, columns)):
        merged: list[Cell] = []
        for part in sorted(row, key=lambda it: _under(it, columns)[0]):
            under = _under(part, columns)
            first, last, words = under[0], under[-1], part
            if merged and first in merged[-1].columns:
                before = merged.pop()
                first, last, words = before.columns[0], max(last, before.columns[-1]), before.words + part
            merged.append(Cell(range(number, number + 1), range(first, last + 1), words))
        cells += merged
    return _parted(cells)


def _by_columns(line: list[Line], columns: list[tuple[float, float]]) -> list[Line]:
    """Cells may come as close as words do. They are parted before a number, or where that fills every column."""
    everywhere: list[Line] = []
    at_numbers: list[Line] = []
    for part in line:
        everywhere.append(part[:1])
        at_numbers.append(part[:1])
        for before, word in pairwise(part):
            one, other = _under([before], columns), _under([word], columns)
            if one and len(other) == 1 and one[-1] < other[0] and not _CURRENCY.fullmatch(before.text):
                everywhere.append([])
                if gap(before, word) > WIDEST_IN_NUMBER and is_number([word]) and is_number(part[-1:]):
                    at_numbers.append([])
            everywhere[-1].append(word)
            at_numbers[-1].append(word)
    is_full = len(everywhere) >= len(columns) - (0 not in _under(line[0], columns))
    return everywhere if is_full and 2 * len(line) > len(columns) > 3 else at_numbers


def stacked(lines: Sequence[Line]) -> list[list[Cell]]:
    """One table, or two if a title among the lines parts rows whose columns do not agree."""
    choices = [[aligned(lines)]]
    if clashes(choices[0][0]):
        titles = [at for at in range(2, len(lines) - 2) if len(parts(lines[at])) == 1][:MAX_TITLES]
        choices += ([aligned(lines[:at]), aligned(lines[at:])] for at in titles)
    return min(choices, key=lambda tables: sum(map(clashes, tables)))


def clashes(cells: list[Cell]) -> int:
    """The lines of cells in which two numbers stand apart, and so belong to two columns."""
    lines = (line for cell in cells if len(cell.words) > 1 for line in in_lines(cell.words))
    return sum(sum(map(is_number, parts(line))) > 1 for line in lines)


def _columns(lines: list[list[Line]]) -> list[tuple[float, float]]:
    """The fullest lines set them, as a heading may stretch over several."""
    columns: list[tuple[float, float]] = []
    for line in sorted(lines, key=lambda it: (-len(it), -sum(map(is_number, it)))):
        under = [_under(part, columns) for part in line]
        for part, found in zip(line, under, strict=True):
            left, right = part[0].left, part[-1].right
            if not found:
                columns.append((left, right))
            elif len(found) == 1 and under.count(found) == 1 and len(line) > 1:
                columns[found[0]] = min(left, columns[found[0]][0]), max(right, columns[found[0]][1])
        columns.sort()
    # A heading that is set left over numbers that are set right is in their column.
    used = [{at for part in line for at in _under(part, columns)} for line in lines]
    for at in reversed(range(len(columns) - 1)):
        one, other = ({number for number, found in enumerate(used) if it in found} for it in (at, at + 1))
        heading, body = sorted((one, other), key=lambda it: min(it, default=0))
        if heading and max(heading) < min([HEADING_LINES, *body]) and len(body) > 2:
            columns[at : at + 2] = [(columns[at][0], columns[at + 1][1])]
            used = [{it - (it > at) for it in found} for found in used]
    return columns


def _under(part: Line, columns: list[tuple[float, float]]) -> list[int]:
    return [at for at, (left, right) in enumerate(columns) if left <= part[-1].right and part[0].left <= right]


def drawn_rows(lines: Sequence[Line]) -> list[int]:
    """Where each starts. A cell that wraps is drawn before the next, so a row's lines are drawn among each other."""
    orders = [[word.order for word in line] for line in lines]
    latest = list(accumulate(map(max, orders), max))
    earliest = list(accumulate(map(min, reversed(orders)), min))[::-1]
    return [at for at in range(len(lines)) if not at or latest[at - 1] < earliest[at]]


def _rows(lines: list[list[Line]], columns: list[tuple[float, float]]) -> Iterator[list[Line]]:
    starts = drawn_rows([[word for part in line for word in part] for line in lines])
    starts = [at for at in starts if not at or not _goes_on(lines[at - 1], lines[at], columns)]
    for start, end in pairwise([*starts, len(lines)]):
        spans = {tuple(_under(part, columns)) for line in lines[start:end] for part in line}
        has_levels = len({at for span in spans for at in span}) < sum(map(len, spans))  # headings over headings
        if has_levels or 2 * (end - start) > len(lines):  # or it is drawn a column at a time
            yield from lines[start:end]
        else:
            yield [part for line in lines[start:end] for part in line]


def _goes_on(above: list[Line], line: list[Line], columns: list[tuple[float, float]]) -> bool:
    """Whether the line is only the rest of the last cell above it."""
    under = _under(line[0], columns)
    is_text = not is_number(line[0]) and not is_number(above[-1])
    is_close = line[0][0].top - above[-1][0].bottom < line[0][0].size / 2
    return len(line) == 1 and is_text and is_close and under[0] > 0 and under == _under(above[-1], columns)


def _parted(cells: list[Cell]) -> list[Cell]:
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
        return _cuts_in_text([in_lines(cell.words) for cell in row if cell.words])
    if max(counts) < 3:
        return _between(stacks[counts.index(max(counts))])
    return _between(in_lines(word for cell in row for word in cell.words))


def _between(lines: list[Line]) -> list[float]:
    return sorted((main_word(one).y + main_word(other).y) / 2 for one, other in pairwise(lines))


def _cuts_in_text(stacks: list[list[Line]]) -> list[float]:
    """Rows of text show by many lines that are level in all cells, or by a blank band across all of them."""
    if len(stacks) < 2 or min(map(len, stacks)) < 2:
        return []
    lines = in_lines(word for lines in stacks for line in lines for word in line)
    if len(lines) > HEADING_LINES and all(len(it) == len(lines) for it in stacks) and len(stacks) > 2:
        return _between(lines)
    bands = (pair for pair in pairwise(lines) if pair[1][0].top - pair[0][0].bottom > 0.8 * pair[0][0].size)
    cuts = sorted(cut for pair in bands for cut in _between(list(pair)))
    return [cut for cut in cuts if all(it[0][0].y < cut < it[-1][0].y for it in stacks)]


def table_html(cells: list[Cell]) -> str:
    """Without the rows and columns in which no text starts, such as lie between double rules."""
    rows = sorted({it.rows.start for it in cells if it.words})
    columns = sorted({it.columns.start for it in cells if it.words})
    slots: dict[tuple[int, int], str] = {}
    for cell in cells:
        down, across = [it for it in rows if it in cell.rows], [it for it in columns if it in cell.columns]
        if cell.words:
            slots |= {(row, column): COVERED for row in down for column in across}
            spans = "".join(f' {name}span="{len(it)}"' for name, it in (("row", down), ("col", across)) if len(it) > 1)
            slots[down[0], across[0]] = f"<td{spans}>{as_html(in_lines(cell.words))}</td>"
    html = ("".join(slots.get((row, column), "<td></td>") for column in columns) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in html)}</table>"
