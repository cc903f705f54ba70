"""The signs that a value in a PDF's table may have lost its row or its heading."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from operator import attrgetter
from statistics import median

from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import MARKER, Line, gap, in_lines, is_long, is_under, main_word, phrases
from ajaxspider.attachments.pdf_pieces import LEADING, Piece
from ajaxspider.attachments.pdf_reading import Reading
from ajaxspider.attachments.pdf_tables import (
    APART,
    BETWEEN_NUMBERS,
    HEADING_LINES,
    Cell,
    clashes,
    holds_columns,
    is_number,
    is_several,
    is_spaced_out,
)

_height = attrgetter("y")
_YEAR = re.compile(r"(?:19|20)\d\d")


def _joins_cells(reading: Reading) -> bool:
    """A cell holds texts that stand apart. Inside its rules they may, unless they are numbers or line up."""
    return any(
        clashes(lines) or (holds_columns(lines) if table.is_ruled else any(map(is_several, lines)))
        for table, _, lines in reading.cells
    )


def _stacks_values(reading: Reading) -> bool:
    """A cell holds several numbers, each of which may belong to a line of the cell beside it."""
    tall = Counter((table, cell.rows.start) for table, cell, lines in reading.cells if len(lines) > 1)
    return any(
        sum(is_number(line) and line[-1].text[-1] not in ",、" for line in lines) > 1
        for table, cell, lines in reading.cells
        if tall[table, cell.rows.start] > 1
    )


def _is_irregular(reading: Reading) -> bool:
    """Only the texts show a table without rules. It is sure if each is in one column, in line with others there."""
    for table in reading.unruled:
        cells = [it for it in table.cells if it.words]
        across, columns = Counter(it.rows.start for it in cells), defaultdict[int, list[Cell]](list)
        for cell in cells:
            orders = [word.order for word in cell.words]
            is_mixed = max(orders) - min(orders) >= len(orders) and len(in_lines(cell.words)) > 1
            if is_mixed or (len(cell.columns) > 1 and across[cell.rows.start] > 1):
                return True
            columns[cell.columns.start] += [cell] * (len(cell.columns) == 1)
        if not all(_is_column(at, columns) for at in list(columns)) or _rows_overlap(cells):
            return True
    return False


def _has_headings(columns: defaultdict[int, list[Cell]]) -> bool:
    """Whether several columns have words in the first row, and none has a value there."""
    firsts = [it for at, cells in columns.items() for it in cells if at and not it.rows.start]
    return len(firsts) > 1 and not any(_is_value(it.words) for it in firsts)


def _rows_overlap(cells: list[Cell]) -> bool:
    rows: defaultdict[int, list[Word]] = defaultdict(list)
    for cell in cells:
        rows[cell.rows.start] += cell.words
    ends = ((max(rows[one], key=_height), min(rows[other], key=_height)) for one, other in pairwise(sorted(rows)))
    return any(below.y - above.y < 0.75 * min(above.size, below.size) for above, below in ends)


def _pairs_by_chance(reading: Reading) -> bool:
    """Without rules, texts that are drawn a column at a time and do not stand level may be two blocks."""
    for table in reading.unruled:
        for one, other in pairwise(it for it in table.cells if it.words):
            first, mate = min(one.words, key=_height), min(other.words, key=_height)
            is_apart = one.rows == other.rows and abs(other.words[0].order - max(it.order for it in one.words)) > 1
            if is_apart and abs(first.baseline - mate.baseline) > first.size / 5:
                return True
    return False


def _leaves_turned_headings(reading: Reading) -> bool:
    turned = [it.first for it in reading.paragraphs if it.first.is_turned]
    return any(
        table.left < word.x < table.right and table.first.top - 2 * word.size < word.bottom < table.last.bottom
        for table in reading.tables
        for word in turned
    )


def _hides_a_column(reading: Reading) -> bool:
    """Without rules, words in line may be a column, if they follow more than a space or are drawn alone."""
    starts = Counter(
        (table, round(word.left))
        for table, _, lines in reading.cells
        for line in lines * (not table.is_ruled)
        for before, word in pairwise(line)
        if not word.follows_true_space and not MARKER.fullmatch(before.text)
        if (gap(before, word) > BETWEEN_NUMBERS and len(before.text) > 2) or _is_drawn_alone(word, before)
    )
    return any(count > 1 for count in starts.values())


def _is_drawn_alone(word: Word, before: Word) -> bool:
    """As a spreadsheet prints each cell."""
    is_next = word.follows_space and word.order == before.order + 1
    return is_next and bool(word.objects) and set(word.objects).isdisjoint(before.objects)


def _spans_texts(reading: Reading) -> bool:
    """A cell over several columns has more than a space between two words, which may each head one of them."""
    across = Counter((table, cell.rows.start) for table, cell, _ in reading.cells)
    return any(
        gap(*pair) > BETWEEN_NUMBERS and not is_spaced_out(*pair)
        for table, cell, lines in reading.cells
        if len(cell.columns) > 1 and across[table, cell.rows.start] > 2
        for line in lines
        for pair in pairwise(line)
    )


def _is_column(at: int, columns: defaultdict[int, list[Cell]]) -> bool:
    """A heading over nothing may be that of the words beside it. Others may be set otherwise than their values."""
    values = [it for it in columns[at] if it.rows.start]
    if len(columns[at]) == 1:
        return not values and _lines_up(columns[at + 1])
    if at and values and len(values) == len(columns[at]) and _has_headings(columns):  # it may share its neighbour's
        return False
    return not at or all(is_number(it.words) for it in values) or _lines_up(values)  # the first may be indented


def _holds_a_heading(reading: Reading) -> bool:
    """A cell's first line has a type of its own, and its row starts only at the second."""
    levels = {(table, cell.rows, round(main_word(lines[0]).baseline)) for table, cell, lines in reading.cells}
    return any(
        main_word(lines[0]).font != (second := main_word(lines[1])).font
        and (table, cell.rows, round(second.baseline)) in levels
        for table, cell, lines in reading.cells
        if len(lines) > 1
    )


def _lines_up(cells: list[Cell]) -> bool:
    """Whether most of their lines share a left edge, a right edge or a middle."""
    lines = [line for cell in cells for line in in_lines(cell.words)]
    edges = zip(*((it[0].left, it[-1].right, (it[0].left + it[-1].right) / 2) for it in lines), strict=True)
    usual = ((xs, median(xs)) for xs in edges)
    return not lines or any(sum(abs(x - middle) < 3 for x in xs) > 0.8 * len(lines) for xs, middle in usual)


def _leaves_rows(reading: Reading) -> bool:
    """A table starts with values, and so may be the rest of the one before it, whose headings it lacks."""
    for above, table in pairwise(reading.tables):
        top = min(it.rows.start for it in table.cells if it.words)
        values = sum(_is_value(it.words) for it in table.cells if it.rows.start == top and it.columns.start)
        is_below = above.left < table.right and table.left < above.right
        last = max(it.rows.start for it in above.cells if it.words)
        ends_in_headings = not any(is_number(it.words) for it in above.cells if it.rows.start == last)
        may_be_rest = values and _count_columns(table) > 2 and (ends_in_headings or _count_columns(above) > 2)
        if may_be_rest and is_below and 0 < table.first.top - above.last.bottom < 5 * table.first.size:
            return True
    return False


def _count_columns(table: Piece) -> int:
    return len({it.columns.start for it in table.cells if it.words})


def _is_value(words: Line) -> bool:
    return is_number(words) and not _YEAR.fullmatch(words[0].text)


def _merges_labels(reading: Reading) -> bool:
    """A cell beside several rows holds texts that stand far apart, and so may each head some of them."""
    for _, cell, lines in reading.cells:
        places = sorted((min(it.top for it in line), max(it.bottom for it in line)) for line in lines)
        if len(cell.rows) > 1 and any(b[0] - a[1] > 2 * lines[0][0].size for a, b in pairwise(places)):
            return True
    return False


def _repeats_a_heading(reading: Reading) -> bool:
    """Two columns end up with the same heading, as nothing tells how far a heading over headings reaches."""
    for table in reading.unruled:
        numbers = [it for it in table.cells if is_number(it.words)]
        values = Counter(it.rows.start for it in numbers if _is_value(it.words))
        top = min((row for row in values if values[row] > 1), default=0)
        heads = [it for it in table.cells if it.rows.start < top <= HEADING_LINES + 1]
        columns = {it.columns.start for it in numbers}
        names = Counter(tuple(word.text for it in heads if at in it.columns for word in it.words) for at in columns)
        has_levels = len(in_lines(word for it in heads for word in it.words)) > 1
        if has_levels and any(name and count > 1 for name, count in names.items()):
            return True
    return False


def _leaves_headings(reading: Reading) -> bool:
    """Words stand side by side right over a table's columns, and are not in it."""
    for table in reading.tables:
        above = [
            text
            for text in reading.texts
            if 0 < table.first.top - text[0].y < 2.5 * text[0].size
            if table.left < text[-1].right and text[0].left < table.right and not reading.piece_of[text[0]].is_ruled
        ]
        least = min(3, _count_columns(table))
        if not any(map(is_number, above)) and any(len(it) >= least > 1 for it in in_lines(map(main_word, above))):
            return True
    return False


def _leaves_columns(reading: Reading) -> bool:
    """A line outside a table has several texts, which head short texts or stand under them."""
    for line in (it.lines[0] for it in reading.paragraphs if len(it.lines) == 1 and is_several(it.lines[0])):
        short = [it for it in reading.texts if abs(it[0].y - line[0].y) < 3 * line[0].size and not is_long(it)]
        texts = phrases(line, APART)
        below = {next((it[0] for it in short if is_under(it, text, LEADING)), None) for text in texts} - {None}
        above = {next((it[0] for it in short if is_under(text, it, LEADING)), None) for text in texts} - {None}
        if any(
            abs(it[0].left - text[0].left) < 1 and 1 < abs(it[0].y - text[0].y) < 2 * text[0].size
            for text in texts[1:]
            for it in short
        ):
            return True
        is_caption = any(reading.piece_of[it[0]].is_ruled for it in short)
        if (len(below) > (len(texts) < 3) and not is_caption) or len(above) > 2:
            return True
    return False


def _runs_down_cells(reading: Reading) -> bool:
    """Without rules, sentences in several columns are drawn as going on in the next row."""
    for table in reading.unruled:
        ends = {max(word.order for word in it.words) + 1: it for it in table.cells if len(it.words) > 3}
        rests = (it for it in table.cells if it.words and it.words[0].text[0].islower() and it.words[0].order in ends)
        if len({it.columns for it in rests if ends[it.words[0].order].columns == it.columns}) > 1:
            return True
    return False


def _may_be_columns(reading: Reading) -> bool:
    """Without rules, long texts side by side may as well be a page's columns, unless drawn as wrapped cells in turn."""
    for table in reading.unruled:
        cells = [(it, lines) for owner, it, lines in reading.cells if owner is table and len(it.words) > 3]
        is_in_turn = all(one.words[0].order < other.words[0].order for (one, _), (other, _) in pairwise(cells))
        long = Counter(it.rows for it, lines in cells if is_long(lines[0]) and (len(lines) == 1 or not is_in_turn))
        if sum(count > 1 for count in long.values()) > 2:
            return True
    return False


CHECKS: list[Callable[[Reading], bool]] = [
    _joins_cells,
    _stacks_values,
    _is_irregular,
    _spans_texts,
    _hides_a_column,
    _pairs_by_chance,
    _leaves_turned_headings,
    _holds_a_heading,
    _leaves_rows,
    _merges_labels,
    _repeats_a_heading,
    _leaves_headings,
    _leaves_columns,
    _runs_down_cells,
    _may_be_columns,
]
