"""Arranges the words of a PDF's page as headings, paragraphs and tables. Each word comes exactly once.

Columns of prose are read one after another. All else that stands side by side keeps its rows and columns, as a table.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from liteparse.types import LayoutBlock

from ajaxspider.attachments import pdf_pieces, pdf_tables
from ajaxspider.attachments.pdf_columns import draw_apart, tallest_columns
from ajaxspider.attachments.pdf_doubts import is_doubtful
from ajaxspider.attachments.pdf_letters import HAN, Word
from ajaxspider.attachments.pdf_lines import (
    Line,
    as_html,
    drawn_lines,
    in_lines,
    is_broken,
    is_long,
    is_right_to_left,
    is_under,
    phrases,
)
from ajaxspider.attachments.pdf_pieces import GUTTER, Piece, Strip, goes_on, pieces_of, strips_of
from ajaxspider.attachments.pdf_rows import groups_of, tables_of
from ajaxspider.attachments.pdf_rules import Grid, box_of
from ajaxspider.attachments.pdf_unruled import unruled

WIDEST_SPACE = 0.65  # sizes of the type, between the words of one text
MAX_DEPTH = 30  # of columns inside columns


def page_html(
    words: list[Word], headings: Sequence[LayoutBlock], grids: Sequence[Grid], labels: set[Word]
) -> tuple[str, bool]:
    """Also whether its layout is in doubt. ``labels`` are those of its figures."""
    finished = list(_ruled_tables(words, grids, labels)) if grids else []
    taken = {word for table in finished for word in table.words}
    upright = [word for word in words if word not in taken and not word.is_turned]
    if inside := [word for word in upright if word in labels]:
        finished.append(Piece(in_lines(inside), "".join(f"<p>{as_html(it)}</p>" for it in _labels(inside))))
    loose = [word for word in upright if word not in labels]
    draw_apart(loose)
    pieces = _with_whole_sentences(list(_arranged(pieces_of(loose) + finished)))
    turned = [word for word in words if word.is_turned and word not in taken]
    if all(HAN.match(word.text) for word in turned):  # its columns go from right to left
        turned.sort(key=lambda it: (-round(it.x), it.top))
    pieces += [Piece([[word]]) for word in turned]
    return "".join(it.html or _paragraph(it, headings) for it in pieces), is_doubtful(pieces)


def _ruled_tables(words: list[Word], grids: Sequence[Grid], labels: set[Word]) -> Iterator[Piece]:
    """The rules of a grid that is no table still part the words on both sides of them."""
    texts, taken = [phrase for line in drawn_lines(words) for phrase in phrases(line, WIDEST_SPACE)], set[Word]()
    for grid in grids:
        inside = _held_by(grid, texts, taken)
        if len(inside) > max(2, 2 * len(labels.intersection(inside))) and (cells := pdf_tables.ruled(grid, inside)):
            taken.update(inside)
            yield _table(cells, is_ruled=True)
        else:
            for before, word in (pair for line in in_lines(inside) for pair in pairwise(line)):
                word.follows_rule |= grid.has_wall(before.right - 1, word.left + 1, word.y)


def _held_by(grid: Grid, texts: list[Line], taken: set[Word]) -> list[Word]:
    """Not the ends of lines that run beside it, and nothing if it mostly parts a sentence's words."""
    held = [it for it in texts if grid.place((it[0].left + it[-1].right) / 2, it[0].y) and not _is_watermark(it[0])]
    places = {
        word: place for text in held for word in text if word not in taken and (place := grid.place(word.x, word.y))
    }
    pairs = [pair for text in held for pair in pairwise(text) if all(it in places and it.text.isalpha() for it in pair)]
    parted = sum(places[one] != places[other] for one, other in pairs)
    return [] if parted > max(9, 0.8 * len(pairs)) else list(places)


def _is_watermark(word: Word) -> bool:
    return word.is_turned and min(word.right - word.left, word.bottom - word.top) > 2 * word.size


def _labels(words: list[Word]) -> list[list[Line]]:
    """Each apart from the others, in the order of drawing. One may have several lines."""
    labels: list[list[Line]] = []
    for line in (phrase for run in drawn_lines(words) for phrase in phrases(run, GUTTER)):
        if not labels or not is_under(line, labels[-1][-1], GUTTER / 2) or pdf_tables.is_number(labels[-1][-1]):
            labels.append([])
        labels[-1].append(line)
    return labels


def _table(cells: list[pdf_tables.Cell], is_ruled: bool = False) -> Piece:
    lines = in_lines(word for cell in cells for word in cell.words)
    return Piece(sorted(lines, key=lambda it: it[0].y), pdf_tables.table_html(cells), cells, is_ruled)


def _arranged(pieces: list[Piece], depth: int = 0) -> Iterator[Piece]:
    """In the order of reading, with those that stand in rows made into tables."""
    strips = strips_of(pieces)
    if depth >= MAX_DEPTH or not (columns := tallest_columns(strips)):
        yield from (piece for group in groups_of(strips) for piece in _in_rows(group, depth))
        return
    inside, are_sure = {*columns.left, *columns.right}, columns.are_sure
    top, outside = min(it.first.y for it in inside), [it for it in pieces if it not in inside]
    yield from _arranged([it for it in outside if it.first.y < top], depth + 1)
    for side in columns[::-1] if is_right_to_left([word for it in inside for word in it.words]) else columns:
        for piece in _arranged(side, depth + 1):
            piece.column += (side[0].order,) * are_sure
            yield piece
    yield from _arranged([it for it in outside if it.first.y >= top], depth + 1)


def _in_rows(group: list[Strip], depth: int) -> Iterator[Piece]:
    """A finished table is never a cell, nor is a paragraph that flows round other text."""
    pieces = [piece for strip in group for piece in strip]
    whole = next((it for it in pieces if it.html or _surrounds(it, pieces)), None)
    if whole and len(pieces) > 1 and depth < MAX_DEPTH:
        yield from _arranged([it for it in pieces if _is_before(it, whole)], depth + 1)
        yield whole
        yield from _arranged([it for it in pieces if not _is_before(it, whole) and it is not whole], depth + 1)
        return
    for rows in tables_of(group) if _count_rows(pieces) > 1 else [group]:
        if _count_rows(texts := [piece for strip in rows for piece in strip]) > 1:
            yield _table(unruled(texts))
        else:
            yield from (piece for strip in rows for piece in _in_sequence(strip))


def _is_before(piece: Piece, other: Piece) -> bool:
    """It starts above the other, or stands to the left of its first line."""
    y, size = other.first.y, other.first.size
    return piece.first.y < y - size or (piece.last.y < y + size / 2 and piece.right < other.lines[0][0].left)


def _surrounds(piece: Piece, others: list[Piece]) -> bool:
    return len(piece.lines) > 2 and any(
        it is not piece and piece.first.top < it.first.y < piece.last.bottom and piece.left < it.first.x < piece.right
        for it in others
    )


def _count_rows(pieces: list[Piece]) -> int:
    """The levels on which several of them start."""
    return sum(len(line) > 1 for line in in_lines(it.first for it in pieces))


def _in_sequence(strip: Strip) -> Iterator[Piece]:
    """Texts in one line are joined, unless they are so far apart that they are cells."""
    if len(strip) == 1 or len(lines := in_lines(word for it in strip for word in it.words)) > 1:
        yield from sorted(strip, key=lambda it: it.order)
    elif len(texts := phrases(lines[0], pdf_pieces.WIDEST_SPACE)) > 1:
        yield _table([pdf_tables.Cell(range(1), range(at, at + 1), text) for at, text in enumerate(texts)])
    else:
        yield Piece(lines)


def _with_whole_sentences(pieces: list[Piece]) -> list[Piece]:
    """A paragraph that breaks off at a column's foot goes on in the next column, past any footnotes and captions."""
    drawn = sorted((it for it in pieces if not it.html), key=lambda it: it.order)
    joined = {piece: piece for piece in pieces}
    for at in reversed(range(len(drawn))):
        piece, end = drawn[at], drawn[at].lines[-1]
        rest = next((it for it in drawn[at + 1 : at + 12] if abs(it.first.size - piece.last.size) < 0.3), None)
        if rest and rest in joined and (goes_on(end, rest.lines[0]) or (rest.is_prose and _breaks_off(piece))):
            is_next_column = rest.left > piece.right and rest.first.y < piece.last.y - piece.last.size
            is_rest_of_word = is_broken(end) and rest is drawn[at + 1] and not _starts_anew(rest, piece)
            if is_rest_of_word or (is_next_column and is_long(end)):
                joined[piece] = Piece(piece.lines + joined.pop(rest).lines, column=(*piece.column, *rest.column))
    return list(joined.values())


def _starts_anew(rest: Piece, piece: Piece) -> bool:
    """Whether it has a capital and stands where no text goes on: higher up, and not to the right."""
    return rest.lines[0][0].text[0].isupper() and rest.first.y < piece.last.y and rest.left < piece.right


def _breaks_off(piece: Piece) -> bool:
    last = piece.lines[-1][-1]
    return piece.is_prose and last.text.isalpha() and last.right > piece.right - 3 * last.size


def _paragraph(piece: Piece, headings: Sequence[LayoutBlock]) -> str:
    around = (it for it in headings if it.bbox and all(map(box_of(it.bbox).holds, (piece.first, piece.last))))
    tag = next((f"h{it.level or 2}" for it in around), "p")
    return f"<{tag}>{as_html(piece.lines)}</{tag}>"
