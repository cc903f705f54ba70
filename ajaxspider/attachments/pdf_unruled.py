"""Puts the texts of a table without rules into rows and columns, by how they line up."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ajaxspider.attachments.drawing_order import drawn_together
from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import Line, gap, in_lines, is_label, main_word
from ajaxspider.attachments.pdf_pieces import GUTTER, Piece
from ajaxspider.attachments.pdf_tables import HEADING_LINES, Cell, by_values, is_number, parts

# Lengths are in sizes of the type.
WIDEST_IN_NUMBER = 0.29  # a space
FLUSH = 0.15  # edges that are so near line up

Column = tuple[float, float]
Row = list[Line]  # the texts on one level


def unruled(pieces: Sequence[Piece]) -> list[Cell]:
    lines = _levels([line for piece in pieces for line in piece.lines])
    columns = _columns(lines)
    lines = [[part for text in line for part in _by_columns(text, columns, len(line))] for line in lines]
    cells: list[Cell] = []
    for number, row in enumerate(_rows(lines, columns, {line[0] for it in pieces for line in it.lines[1:]})):
        merged: list[Cell] = []
        for text in sorted(row, key=lambda it: _under(it, columns)[0]):
            under = _under(text, columns)
            first, last, words = under[0], under[-1], text
            if merged and first in merged[-1].columns:
                before = merged.pop()
                first, last, words = before.columns[0], max(last, before.columns[-1]), before.words + text
            merged.append(Cell(range(number, number + 1), range(first, last + 1), words))
        cells += merged
    return by_values(cells)


def _levels(texts: list[Line]) -> list[Row]:
    by_main = {main_word(text): text for text in texts}
    return [[by_main[word] for word in line] for line in in_lines(by_main)]


def _columns(lines: list[Row]) -> list[Column]:
    """The fullest lines set them, as a heading may stretch over several."""
    columns: list[Column] = []
    for line in sorted(lines, key=lambda it: (-len(it), -sum(map(is_number, it)))):
        places = [_under(text, columns) for text in line]
        for text, found in zip(line, places, strict=True):
            left, right = text[0].left, text[-1].right
            if not found:
                columns.append((left, right))
            elif len(found) == 1 and places.count(found) == 1 and len(line) > 1:
                columns[found[0]] = min(left, columns[found[0]][0]), max(right, columns[found[0]][1])
        columns.sort()
    # A heading that is set left over numbers that are set right is in their column.
    used = [{under[0] for text in line if len(under := _under(text, columns)) == 1} for line in lines]
    first_values = next((at for at, line in enumerate(lines[:HEADING_LINES]) if any(map(is_number, line))), 0)
    for at in reversed(range(len(columns) - 1)):
        one, other = ({number for number, found in enumerate(used) if it in found} for it in (at, at + 1))
        heading, body = sorted((one, other), key=lambda it: min(it, default=0))
        if heading and body and max(heading) < min([HEADING_LINES, *body]) and min(body) >= first_values:
            columns[at : at + 2] = [(columns[at][0], columns[at + 1][1])]
            used = [{it - (it > at) for it in found} for found in used]
    return columns


def _under(text: Line, columns: list[Column]) -> list[int]:
    return [at for at, (left, right) in enumerate(columns) if left <= text[-1].right and text[0].left <= right]


def _by_columns(text: Line, columns: list[Column], beside: int) -> list[Line]:
    """Cells may come as close as words do. Numbers are parted, and words if each column then has its own."""
    under = _under(text, columns)
    if len(under) < 2 or len(text) < 2:
        return [text]
    space = min(gap(*pair) for pair in pairwise(text))
    sure, likely = {0, len(text)}, set()
    for (_, end), (start, _) in pairwise(columns[under[0] : under[-1] + 1]):
        places = [at for at in range(1, len(text)) if text[at - 1].x < start and end < text[at].x]
        for at in sorted(places, key=lambda at: -gap(text[at - 1], text[at])):
            before, word = text[at - 1 : at + 1]
            is_value = is_number([word]) and is_number(text[-1:]) and gap(before, word) > WIDEST_IN_NUMBER
            is_flush = min(abs(before.right - end), abs(word.left - start)) < FLUSH * word.size
            if len(parts([before, word])) > 1 or (is_value and beside > 1):
                sure.add(at)
            elif (is_flush and not word.text.islower()) or gap(before, word) > 1.5 * max(space, WIDEST_IN_NUMBER):
                likely.add(at)
            else:
                continue
            break
    cuts = sure | likely if beside > 1 and len(sure | likely) > len(under) else sure
    found = [text[start:end] for start, end in pairwise(sorted(cuts))]
    return found if all(_under(it, columns) for it in found) else [text]


def _rows(lines: list[Row], columns: list[Column], wrapped: set[Word]) -> Iterator[Row]:
    """``wrapped`` words start a line that goes on from the line above."""
    drawn = drawn_together([[word.order for text in line for word in text] for line in lines])
    inside = {at for start, end in pairwise(drawn) if 2 * (end - start) <= len(lines) for at in range(start + 1, end)}
    start = 0
    for end in range(1, len(lines) + 1):
        row = [text for line in lines[start:end] for text in line]
        is_heading = not start and end < min(HEADING_LINES, len(lines) / 2)
        if end < len(lines) and _goes_on(row, lines[end], columns, wrapped, end in inside, is_heading):
            spans = {tuple(_under(text, columns)) for text in row + lines[end] if text[0] not in wrapped}
            if len({at for span in spans for at in span}) == sum(map(len, spans)):  # or headings stand over headings
                continue
        yield row
        start = end


def _goes_on(row: Row, line: Row, columns: list[Column], wrapped: set[Word], is_drawn: bool, is_heading: bool) -> bool:
    """Whether the line holds only the rest of the row's cells, or cells that are set a little lower.

    Two cells that each get a new line may as well be labels and their values, unless they are headings.
    """
    taken = {at for text in row for at in _under(text, columns)}
    new = [text for text in line if text[0] not in wrapped and taken.intersection(_under(text, columns))]
    if not new and any(text[0] in wrapped for text in line):
        return True
    lowest, highest = max(map(main_word, row), key=lambda it: it.y), min(map(main_word, line), key=lambda it: it.y)
    between = (highest.top - lowest.bottom) / highest.size
    may_be_labels = not is_heading or any(text[0].left < columns[0][1] or is_label(text) for text in new)
    if (len(new) > 1 and may_be_labels) or between > GUTTER:
        return False
    if is_drawn:
        return True
    if between < -0.2:
        return not any(map(is_number, new))
    last, under = max(row, key=lambda it: (it[0].left, it[0].y)), _under(line[0], columns)
    is_text = not is_number(line[0]) and not is_number(last)
    return len(line) == 1 and is_text and between < 0.5 and under[0] > 0 and under == _under(last, columns)
