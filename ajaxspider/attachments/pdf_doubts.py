"""Checks the reading of a PDF's page against the places of its words, which are all that the file tells.

What stands in one sentence, row or column on the page must do so in the result. One exception puts the page in doubt.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

from ajaxspider.attachments.pdf_letters import HAN, Word
from ajaxspider.attachments.pdf_lines import Line, are_level, in_lines, is_long, is_under, main_word, phrases
from ajaxspider.attachments.pdf_pieces import LEADING, Piece, wraps
from ajaxspider.attachments.pdf_tables import APART, HEADING_LINES, clashes, holds_columns, is_number, is_several

TURNED_LETTERS = 120  # a stamp in the margin has fewer
_YEAR = re.compile(r"(?:19|20)\d\d")


class Reading:
    """A page's pieces in the order of the result, and the texts in them from the top down."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self.tables = [it for it in pieces if it.cells]
        self.unruled = [it for it in self.tables if not it.is_ruled]
        self.paragraphs = [it for it in pieces if not it.html]
        self.cells = [(table, it, in_lines(it.words)) for table in self.tables for it in table.cells if it.words]
        self.piece_of = {word: piece for piece in pieces for word in piece.words}
        self.cell_of = {word: cell for _, cell, _ in self.cells for word in cell.words}
        self.passages = [it.lines for it in self.paragraphs] + [lines for _, _, lines in self.cells]
        lines = (line for lines in self.passages for line in lines if not line[0].is_turned)
        texts = {main_word(text): text for line in lines for text in phrases(line, APART)}
        self._mains = sorted(texts, key=lambda it: it.y)
        self.texts = [texts[main] for main in self._mains]

    def near(self, at: int, reach: float) -> Iterator[Line]:
        """The texts that follow this one, for so many sizes of its type."""
        bottom = self._mains[at].y + reach * self._mains[at].size
        while (at := at + 1) < len(self.texts) and self._mains[at].y <= bottom:
            yield self.texts[at]

    def neighbours(self) -> Iterator[tuple[Line, Line]]:
        """The pairs of texts that are less than a line apart in height."""
        return ((text, other) for at, text in enumerate(self.texts) for other in self.near(at, 1))


def is_doubtful(pieces: Sequence[Piece]) -> bool:
    reading = Reading(pieces)
    return any(check(reading) for check in _CHECKS)


def _cuts_a_sentence(reading: Reading) -> bool:
    """It goes on in the line below, but not in the result."""
    following = {one[-1]: other for lines in reading.passages for one, other in pairwise(lines)}
    following |= {one.lines[-1][-1]: other.lines[0] for one, other in pairwise(reading.pieces) if not other.html}
    for at, text in enumerate(reading.texts):
        under = (it for it in reading.near(at, 1 + LEADING) if is_under(it, text, LEADING))
        if is_long(text) and (below := next(under, None)) and _is_sentence(text, below):
            is_cut = not any(it.y == below[0].y for it in following.get(text[-1], ()))
            table = reading.piece_of[text[-1]]
            may_be_rows = (
                table.cells and below[0].order != text[-1].order + 1 and (table.is_ruled or not is_long(below))
            )
            if is_cut and not may_be_rows:
                return True
    return False


def _is_sentence(text: Line, below: Line) -> bool:
    last, first = text[-1].text, below[0].text
    if not (last[-1].isalpha() or last[-1] in ",，、") or not wraps(text, below, max(text[-1].right, below[-1].right)):
        return False
    if HAN.match(last[-1]) and HAN.match(first):
        return is_long(below)
    is_drawn_so = below[0].order == text[-1].order + 1 and min(len(text), len(below)) > 6
    return (first.islower() and len(text) > 3) or (last.islower() and is_drawn_so)


def _mixes_texts(reading: Reading) -> bool:
    """A text is drawn as going on in the next line, but another comes between."""
    for line, below in (pair for lines in reading.passages for pair in pairwise(lines)):
        end = next((at for at, word in enumerate(line, 1) if word.order + 1 == below[0].order), len(line))
        if sum(len(word.text) for word in line[end:] if word.order > below[0].order) > 7:
            return True
    return False


def _splits_a_text(reading: Reading) -> bool:
    """Words with no more than a space between them are in two cells."""
    return any(
        reading.cell_of.get(before) is not reading.cell_of.get(word)
        for before, word in pairwise(sorted(reading.piece_of, key=lambda it: it.order))
        if before.text[-1].isalpha() and word.text.islower() and are_level(before, word)
        if -0.1 < (word.left - before.right) / word.size < 0.4
    )


def _parts_a_row(reading: Reading) -> bool:
    """Two texts stand side by side and are read apart, though they are in no columns of prose."""
    places = {piece: at for at, piece in enumerate(reading.pieces)}
    for text, other in reading.neighbours():
        one, two = reading.piece_of[text[0]], reading.piece_of[other[0]]
        if one.column != two.column or not are_level(word := main_word(text), mate := main_word(other)):
            continue
        is_exact = abs(word.y - mate.y) < word.size / 4
        if one is two:
            cell, beside = reading.cell_of.get(word), reading.cell_of.get(mate)
            if is_exact and cell and beside and not set(cell.rows).intersection(beside.rows):
                return True
        elif one.is_prose or two.is_prose:
            if is_exact and abs(places[one] - places[two]) > 1 and one.is_prose != two.is_prose:
                return True
        elif max(word.size, mate.size) < 1.6 * min(word.size, mate.size):  # a title has nothing to do with an address
            return True
    return False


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


def _spans_values(reading: Reading) -> bool:
    """Without rules, words that reach over several columns of a full row may be a text for each."""
    for table in reading.unruled:
        filled = [it for it in table.cells if it.words]
        numbers = {(it.rows.start, it.columns.start) for it in filled if is_number(it.words)}
        across = Counter(it.rows.start for it in filled)
        for cell in (it for it in filled if len(it.words) > 1 and len(it.columns) > 1 and across[it.rows.start] > 2):
            beside = (sum((cell.rows.start + step, it) in numbers for it in cell.columns) for step in (-1, 1))
            if max(beside) > 1 or is_number(cell.words[:1] if cell.columns.start else cell.words[-1:]):
                return True
    return False


def _leaves_rows(reading: Reading) -> bool:
    """A table starts with values, and so may be the rest of the one before it, whose headings it lacks."""
    wide = [it for it in reading.tables if len({cell.columns.start for cell in it.cells if cell.words}) > 2]
    for above, table in pairwise(wide):
        top = min(it.rows.start for it in table.cells if it.words)
        values = sum(_is_value(it.words) for it in table.cells if it.rows.start == top and it.columns.start)
        is_below = above.left < table.right and table.left < above.right
        if values > 1 and is_below and 0 < table.first.top - above.last.bottom < 5 * table.first.size:
            return True
    return False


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
        least = min(3, len({it.columns.start for it in table.cells if it.words}))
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
        is_caption = any(reading.piece_of[it[0]].is_ruled for it in short)
        if (len(below) > (len(texts) < 3) and not is_caption) or len(above) > 2:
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


def _overprints(reading: Reading) -> bool:
    """Words reach into each other, or stand over each other in one line as those of a formula do."""
    for one, two in (pair for text in reading.texts for pair in pairwise(text)):
        if min(one.right - two.left, abs(one.baseline - two.baseline)) > one.size / 3:
            return True
    pairs = (it for it in reading.neighbours() if it[0][0].left < it[1][-1].right and it[1][0].left < it[0][-1].right)
    return any(_overlap(*words) for texts in pairs for words in product(*texts))


def _overlap(one: Word, two: Word) -> bool:
    across = min(one.right, two.right) - max(one.left, two.left)
    down = min(one.bottom, two.bottom) - max(one.top, two.top)
    return min(across, down) > min(one.size, two.size) / 4 and "__" not in one.text + two.text


def _turns_texts(reading: Reading) -> bool:
    """Lines at an angle come last and in the order of drawing, apart from whatever they head."""
    turned = [it.first.text for it in reading.paragraphs if it.first.is_turned]
    return len(turned) > 2 or sum(map(len, turned)) > TURNED_LETTERS


_CHECKS: list[Callable[[Reading], bool]] = [
    _cuts_a_sentence,
    _mixes_texts,
    _splits_a_text,
    _parts_a_row,
    _joins_cells,
    _stacks_values,
    _spans_values,
    _leaves_rows,
    _merges_labels,
    _repeats_a_heading,
    _leaves_headings,
    _leaves_columns,
    _may_be_columns,
    _overprints,
    _turns_texts,
]
