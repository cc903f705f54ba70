"""Checks the reading of a PDF's page against the places of its words, which are all that the file tells.

What stands in one sentence, row or column on the page must do so in the result. One exception puts the page in doubt.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise, product

from ajaxspider.attachments import pdf_table_doubts
from ajaxspider.attachments.pdf_letters import HAN, Word
from ajaxspider.attachments.pdf_lines import SMALLER, Line, are_level, is_long, is_right_to_left, is_under, main_word
from ajaxspider.attachments.pdf_pieces import LEADING, Piece, wraps
from ajaxspider.attachments.pdf_reading import Reading

TURNED_LETTERS = 120  # a stamp in the margin has fewer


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
        starts = {word.order: at for at, word in enumerate(below)}
        for end, word in enumerate(line, 1):
            if (start := starts.get(word.order + 1)) is not None and word.size > SMALLER * main_word(line).size:
                between = (it for it in line[end:] + below[:start] if not -9 < it.order - word.order <= 0)
                if sum(sum(map(str.isalnum, it.text)) for it in between) > 3:
                    return True
    return False


def _parts_a_stack(reading: Reading) -> bool:
    """A text stands right under another and in line with it, but is read in another place or outside its table."""
    for at, text in enumerate(reading.texts):
        left, size = text[0].left, main_word(text).size
        under = (it for it in reading.near(at, 3) if _are_in_line(it, text) and is_under(it, text, LEADING))
        if (below := next(under, None)) and main_word(below).size < 1.2 * size:
            one, two = reading.piece_of[text[0]], reading.piece_of[below[0]]
            is_cell = any(it in reading.unruled and it.left < left - 3 * size for it in (one, two))
            # A picture's caption may come between two paragraphs, but not between two lines of one.
            may_have_caption = one.is_prose and text[-1].text.endswith((".", "!", "?", ":", "。"))
            is_far = reading.steps_between(one, two) > 1 + 3 * may_have_caption
            if is_far or (is_cell and not (one.cells and two.cells)):
                return True
    return False


def _are_in_line(one: Line, other: Line) -> bool:
    left, right = one[0].left - other[0].left, one[-1].right - other[-1].right
    return abs(left) < 2 or abs(left + right) < 2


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
            if is_exact and reading.steps_between(one, two) > 1 and one.is_prose != two.is_prose:
                return True
        elif max(word.size, mate.size) < 1.6 * min(word.size, mate.size):  # a title has nothing to do with an address
            return True
    return False


def _overprints(reading: Reading) -> bool:
    """Words reach into each other, or stand over each other in one line as those of a formula do."""
    for one, two in (pair for text in reading.texts for pair in pairwise(text)):
        if one.right - two.left > one.size / 3 and abs(one.baseline - two.baseline) > one.size / 8:
            return True
    pairs = (it for it in reading.neighbours() if it[0][0].left < it[1][-1].right and it[1][0].left < it[0][-1].right)
    return any(_overlap(*words) for texts in pairs for words in product(*texts))


def _overlap(one: Word, two: Word) -> bool:
    across = min(one.right, two.right) - max(one.left, two.left)
    down = min(one.bottom, two.bottom) - max(one.top, two.top)
    return min(across, down) > min(one.size, two.size) / 4 and "__" not in one.text + two.text


def _runs_backwards(reading: Reading) -> bool:
    """In a script that runs from right to left, the order of figures, signs and other words is a guess."""
    return any(len(text) > 1 and is_right_to_left(text) for text in reading.texts)


def _turns_texts(reading: Reading) -> bool:
    """Lines at an angle come last and in the order of drawing, apart from whatever they head."""
    turned = [it.first for it in reading.paragraphs if it.first.is_turned]
    # PDFium puts letters that are drawn one by one in order from the left, whichever way they run.
    is_shuffled = any(len(it.objects) > max(2, len(it.text) / 2) and not HAN.match(it.text) for it in turned)
    return is_shuffled or len(turned) > 2 or sum(len(it.text) for it in turned) > TURNED_LETTERS


_CHECKS: list[Callable[[Reading], bool]] = [
    _cuts_a_sentence,
    _mixes_texts,
    _splits_a_text,
    _parts_a_stack,
    _parts_a_row,
    _overprints,
    _runs_backwards,
    _turns_texts,
    *pdf_table_doubts.CHECKS,
]
