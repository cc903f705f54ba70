"""Finds the strips of a PDF's page that are the rows of one table without rules."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ajaxspider.attachments.pdf_lines import in_lines
from ajaxspider.attachments.pdf_pieces import GUTTER, LEADING, Piece, Strip, leading
from ajaxspider.attachments.pdf_tables import is_several
from ajaxspider.attachments.pdf_unruled import unruled

BETWEEN_ROWS = 2.5  # sizes of the type: the widest gap between rows, unless they line up
TITLE = 1.3  # type that is so many times as large as a table's is that of a title above it
MAX_CUTS = 4  # that are tried in one table
MAX_DEPTH = 3  # of cuts in the parts of a table


def groups_of(strips: list[Strip]) -> Iterator[list[Strip]]:
    """Each strip alone, but together the rows of a table with the lines that keep to its columns."""
    start = 0
    rows = [at for at, strip in enumerate(strips) if len(strip) > 1 and not any(it.html for it in strip)]
    while rows:
        first = last = rows.pop(0)
        while rows and _continues(strips[first : last + 1], strips[last + 1 : rows[0] + 1]):
            last = rows.pop(0)
        table = [piece for strip in strips[first : last + 1] if len(strip) > 1 for piece in strip]
        while first > start and _is_attached(strips[first - 1], strips[first], table):
            first -= 1
        while last + 1 < (rows[0] if rows else len(strips)) and _is_attached(strips[last + 1], strips[last], table):
            last += 1
        yield from ([strip] for strip in strips[start:first])
        yield strips[first : (start := last + 1)]
    yield from ([strip] for strip in strips[start:])


def _under(piece: Piece, row: Strip) -> list[Piece]:
    return [it for it in row if it.left < piece.right and piece.left < it.right]


def _continues(table: list[Strip], following: list[Strip]) -> bool:
    """Whether the last of the following strips is its next row."""
    *between, row = following
    fullest = max(table[-9:], key=len)
    if any(it.html for strip in between for it in strip):
        return False
    wide = max(it.right for it in fullest + row) - min(it.left for it in fullest + row)
    for (piece,) in between:
        is_label = not piece.is_prose and piece.right - piece.left < wide * 0.6
        if not is_label and any(piece.left < it.left < piece.right and it.left > piece.left + wide / 5 for it in row):
            return False
    widest = max(leading(*pair) for pair in pairwise([table[-1], *following]))
    mates = max(_mates(row, it) for it in (fullest, table[-1]))
    if mates > 1:
        return widest < BETWEEN_ROWS * 2 or (not between and mates > 2)
    title_size = TITLE * max(it.first.size for it in row)
    if all(any(it.first.size > title_size for it in strip) for strip in table):
        return False
    usual = BETWEEN_ROWS if len(table) == 1 else min(LEADING, max(GUTTER, leading(*table[-2:]) + 0.3))
    return widest < usual and len(between) < 4


def _mates(row: Strip, other: Strip) -> int:
    """How many of their texts stand one under another. None count if one stands under two that are side by side."""
    for some, others in ((row, other), (other, row)):
        for found in (_under(piece, others) for piece in some):
            if found and min(it.right for it in found) < max(it.left for it in found):
                return 0
    return sum(bool(_under(piece, other)) for piece in row)


def _is_attached(strip: Strip, row: Strip, table: list[Piece]) -> bool:
    """Whether it is a heading or the rest of a cell, and not the start of the text before or after."""
    piece, between = strip[0], max(leading(strip, row), leading(row, strip))
    is_in_line = any(abs(it.left - piece.left) < 1 for it in table)
    is_near = between < (BETWEEN_ROWS if is_in_line else GUTTER)
    return not piece.html and is_near and piece.left > min(it.right for it in table)


def tables_of(strips: Sequence[Strip], depth: int = 0) -> list[Sequence[Strip]]:
    """One table, or several if rows that stand apart do not agree on their columns."""
    if depth == MAX_DEPTH or not (misfits := _misfits(strips)):
        return [strips]
    gaps = sorted(range(1, len(strips)), key=lambda at: -leading(strips[at - 1], strips[at]) - (len(strips[at]) == 1))
    count, at = min(
        ((_misfits(strips[:at]) + _misfits(strips[at:]), rank) for rank, at in enumerate(gaps[:MAX_CUTS])),
        default=(misfits, 0),
    )
    if count >= misfits:
        return [strips]
    return tables_of(strips[: gaps[at]], depth + 1) + tables_of(strips[gaps[at] :], depth + 1)


def _misfits(strips: Sequence[Strip]) -> int:
    """The lines of cells that hold several texts."""
    cells = unruled([piece for strip in strips for piece in strip])
    return sum(is_several(line) for it in cells for line in in_lines(it.words))
