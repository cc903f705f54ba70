"""What only the places of a PDF's characters tell: where a line ends on purpose, and which figures are raised."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import pypdfium2
from liteparse.types import AnnotationRect, LayoutBlock, LayoutCell, TextItem, WordBox

from ajaxspider.attachments import marks

FULL_LINE = 0.85  # of its block's width
NARROWEST_COLUMN = 14  # in heights of its type; a block that is narrower is a stack of labels
WIDEST_SPACE = 2  # likewise; a wider gap parts the cells of a row
SMALLER = 0.9  # raised and lowered figures are at most this share of the height of the text before them
CONTEXT = 8  # characters before such figures, by which they are found again in the page's text
FIGURES = frozenset("0123456789+-−")
NUMBER = re.compile(r"\W{0,2}\d[\d,./:-]*\W?")

Piece = TextItem | WordBox


def paragraphs_of(block: LayoutBlock, items: Sequence[TextItem]) -> Iterator[str]:
    """LiteParse joins all lines of a block. Here only a full line goes on in the next, after a newline."""
    text = " ".join(filter(None, (block.marker, block.text, *(block.lines or ()))))
    lines = _in_lines(_inside(block.bbox, items))
    counts = [sum(map(str.isalnum, "".join(item.text for item in line))) for line in lines]
    letters = [at for at, letter in enumerate(text) if letter.isalnum()]
    if sum(counts) != len(letters):  # they are not the block's lines, as where the type is turned
        # Any space may be a line's end, which HTML shows as nothing between Chinese characters.
        yield from block.lines or filter(None, [text.replace(" ", "\n")])
        return
    start, seen, paragraph = 0, 0, ""
    for line, count in zip(lines[:-1], counts, strict=False):
        seen += count
        if 0 < seen < len(letters) and (gap := text.find(" ", letters[seen - 1], letters[seen])) >= start:
            gap = _line_end(text, gap, letters[seen], line[-1].text.rstrip()[-1:])
            paragraph += text[start:gap] + "\n"
            start = gap + 1
            if not _is_full(line, block):
                yield paragraph
                paragraph = ""
    if text:
        yield paragraph + text[start:]


def _line_end(text: str, first_space: int, next_letter: int, last: str) -> int:
    """Punctuation may stand apart between two lines' letters, as French sets it."""
    found = text.find(last + " ", first_space - 1, next_letter)
    return first_space if found < 0 else found + len(last)


def rows_of(table: LayoutBlock, items: Sequence[TextItem]) -> Iterator[list[str]]:
    """A table's rows. LiteParse may take two for one that wraps, so each is held against the words in its place."""
    words = _inside(table.bbox, [word for item in items for word in item.words])
    rows = [row for row in (table.header, *(table.rows or ())) if row]
    tops = [min((cell.bbox.y for cell in row if cell.bbox), default=math.inf) for row in rows]
    for row, (top, bottom) in zip(rows, pairwise([*tops, math.inf]), strict=True):
        cells: list[list[Piece]] = [[] for _ in row]
        for word in words:
            if top <= _middle([word]) < bottom:
                distances = [_distance(word, cell) for cell in row]
                cells[distances.index(min(distances))].append(word)
        if all(_characters(_text(found)) == _characters(cell.text) for found, cell in zip(cells, row, strict=True)):
            yield from _parted([_in_lines(found) for found in cells])
        else:
            yield [cell.text for cell in row]


def _parted(cells: list[list[list[Piece]]]) -> Iterator[list[str]]:
    """A number never wraps, so where several cells have one above or below another line, each line is a row."""
    stacks = [lines for lines in cells if len(lines) > 1 and any(NUMBER.fullmatch(_text(line)) for line in lines)]
    levels = [_middle(line) for line in max(stacks, key=len)] if len(stacks) > 1 else [0.0]

    def level_of(line: list[Piece]) -> float:
        return min(levels, key=lambda level: abs(level - _middle(line)))

    for level in levels:
        yield ["\n".join(_text(line) for line in lines if level_of(line) == level) for lines in cells]


def _distance(word: Piece, cell: LayoutCell) -> float:
    if not (box := cell.bbox) or not cell.text:
        return math.inf
    middle = word.x + word.width / 2
    return max(box.x - middle, middle - box.x - box.width, 0)


def _text(line: list[Piece]) -> str:
    return " ".join(piece.text for piece in line)


def _characters(text: str) -> list[str]:
    return sorted(text.replace(" ", ""))


def _middle(line: list[Piece]) -> float:
    return line[0].y + line[0].height / 2


def _inside(box: AnnotationRect | None, items: Sequence[Piece]) -> list[Piece]:
    if not box:
        return []
    return [
        it
        for it in items
        if 0 <= it.x + it.width / 2 - box.x <= box.width and 0 <= it.y + it.height / 2 - box.y <= box.height
    ]


def _in_lines(items: list[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for item in sorted(items, key=lambda it: it.y + it.height / 2):
        if lines and item.y + item.height / 2 < max(it.y + it.height for it in lines[-1]):
            lines[-1].append(item)
        else:
            lines.append([item])
    return [sorted(line, key=lambda it: it.x) for line in lines]


def _is_full(line: list[Piece], block: LayoutBlock) -> bool:
    assert block.bbox
    height, width = max(it.height for it in line), line[-1].x + line[-1].width - block.bbox.x
    has_cells = any(right.x - left.x - left.width > WIDEST_SPACE * height for left, right in pairwise(line))
    return width >= max(FULL_LINE * block.bbox.width, NARROWEST_COLUMN * height) and not has_cells


class _Character(NamedTuple):
    letter: str
    left: float
    right: float
    baseline: float
    height: float


def raised_figures(page: pypdfium2.PdfTextPage) -> Iterator[tuple[str, str, str]]:
    """Each run of raised or lowered figures, as the characters before it, the figures, and their mark."""
    letters = [(at, chr(pypdfium2.raw.FPDFText_GetUnicode(page, at) & 0xFFFF)) for at in range(page.count_chars())]
    letters = [(at, letter) for at, letter in letters if not letter.isspace()]
    shifts: list[str] = []
    base = None
    for number, (at, letter) in enumerate(letters):
        mark = ""
        if letter in FIGURES and number:
            before = _character(page, *letters[number - 1])
            base = base if shifts[-1] else before
            mark = _shift(_character(page, at, letter), before, base or before)
        shifts.append(mark)
    for mark, run in groupby(range(len(letters)), key=shifts.__getitem__):
        numbers = list(run)
        if mark and re.search(r"\d", figures := "".join(letters[it][1] for it in numbers)):
            yield "".join(letter for _, letter in letters[max(0, numbers[0] - CONTEXT) : numbers[0]]), figures, mark


def _shift(figure: _Character, before: _Character, base: _Character) -> str:
    rise = (figure.baseline - base.baseline) / (base.height or 1)
    if figure.height > SMALLER * base.height or abs(figure.left - before.right) > base.height / 3:
        return ""
    return marks.RAISED if 0.15 < rise < 0.7 else marks.LOWERED if -0.4 < rise < -0.05 else ""


def _character(page: pypdfium2.PdfTextPage, at: int, letter: str) -> _Character:
    left, bottom, right, top = page.get_charbox(at, loose=True)
    x, y = ctypes.c_double(), ctypes.c_double()
    pypdfium2.raw.FPDFText_GetCharOrigin(page, at, x, y)
    return _Character(letter, left, right, y.value, top - bottom)
