"""Arranges the words of a PDF's page as headings, paragraphs and tables. Each word comes exactly once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from liteparse.types import AnnotationRect, LayoutBlock

from ajaxspider.attachments import pdf_tables
from ajaxspider.attachments.pdf_lines import (
    Line,
    are_level,
    as_html,
    drawn_lines,
    in_lines,
    is_broken,
    is_long,
    main_word,
    paragraphs_of,
    phrases,
    width,
)
from ajaxspider.attachments.pdf_rules import Grid
from ajaxspider.attachments.pdf_words import HAN, Word

# Lengths are in sizes of the type.
GUTTER = 0.9  # the least gap between columns of prose
LEADING = 0.9  # the widest gap between the lines of a paragraph
BETWEEN_ROWS = 2.5  # and between the rows of a table
FAR = 40  # words that are drawn between two pieces of text, more than the other cells of a row have
MOST_WORDS = 12  # in a line of one cell


@dataclass(eq=False)
class _Block:
    tag: str = "p"
    lines: list[Line] = field(default_factory=list)
    html: str = ""  # of a ruled table, which has no lines


def page_html(words: list[Word], layout: Sequence[LayoutBlock], grids: Iterable[Grid]) -> str:
    tables = []
    for grid in grids:
        inside = [word for word in words if grid.place(word.x, word.y)]
        if len(inside) > 2 and (cells := pdf_tables.ruled(grid, inside)):
            tables.append((inside, _Block(html=pdf_tables.table_html(cells))))
            taken = set(inside)
            words = [word for word in words if word not in taken]
    upright = [word for word in words if not word.is_turned]
    blocks = _as_laid_out(upright, [it for it in layout if it.bbox and it.kind not in ("rule", "figure")])
    if any(map(_mixes_columns, blocks)):
        blocks = _as_drawn(blocks)
    for inside, table in sorted(tables, key=lambda it: it[0][0].top):
        _insert(table, inside, blocks)
    turned = [word for word in words if word.is_turned]
    if all(HAN.match(word.text) for word in turned):  # its columns go from right to left
        turned.sort(key=lambda it: (-round(it.x), it.top))
    blocks += [_Block(lines=[[word]]) for word in turned]
    return "".join(_html(list(_with_whole_words(list(_with_tables(blocks))))))


def _as_laid_out(words: list[Word], layout: list[LayoutBlock]) -> list[_Block]:
    """What is drawn as one line stays together, unless it is a line of each of two columns."""
    boxes = [it.bbox for it in layout if it.bbox]
    if not boxes:
        return _as_drawn([_Block(lines=drawn_lines(words))])
    held: list[list[Word]] = [[] for _ in boxes]
    for run in drawn_lines(words):
        split = phrases(run, GUTTER)
        for piece in split if all(map(is_long, split)) else [run]:
            word = main_word(min(split, key=lambda it: it[0].left) if piece is run else piece)
            held[min(range(len(boxes)), key=lambda at: _distance(word, boxes[at]))] += piece
    tags = (f"h{it.level or 2}" if it.kind == "heading" else "table" if it.kind == "table" else "p" for it in layout)
    return [_Block(tag, in_lines(found)) for tag, found in zip(tags, held, strict=True) if found]


def _distance(word: Word, box: AnnotationRect) -> tuple[float, float]:
    """Of two boxes that hold the word, the smaller is nearer."""
    across = max(box.x - word.x, word.x - box.x - box.width, 0)
    return across + 3 * max(box.y - word.y, word.y - box.y - box.height, 0), box.width * box.height


def _mixes_columns(block: _Block) -> bool:
    """Whether its lines join prose that stands side by side and is drawn apart."""

    def is_mixed(line: Line) -> bool:
        runs = [run for run in drawn_lines(line) if _is_prose(phrases(run)[-1]) and len(phrases(run)) < 3]
        return any(
            other[0].order - one[-1].order > (FAR if block.tag == "table" else 3) for one, other in pairwise(runs)
        )

    def has_margin(line: Line) -> bool:
        """Whether a sentence that goes on in the next line has something else beside it."""
        runs = drawn_lines(line)
        prose = max(runs, key=len)
        is_open = len(prose) > MOST_WORDS and len(phrases(prose)) == 1 and prose[-1].text[-1].isalpha()
        mark = 2 if block.tag == "table" else 4  # the longest bullet or number of a list
        apart = (run for run in runs if abs(run[0].order - prose[0].order) > FAR)
        return is_open and len(phrases(line, GUTTER)) > 1 and any(len(it.text) > mark for run in apart for it in run)

    lines = [line for line in block.lines if sum(map(pdf_tables.is_number, pdf_tables.parts(line))) < 2]
    if 2 * len(lines) < len(block.lines):  # a table of numbers
        return False
    return any(map(has_margin, lines)) or sum(map(is_mixed, lines)) > (block.tag == "table")


def _is_prose(phrase: Line) -> bool:
    return is_long(phrase) or sum(word.text.isalpha() for word in phrase) > 3


def _as_drawn(blocks: list[_Block]) -> list[_Block]:
    """The order in which a file draws its text is mostly the one in which it was written."""
    tags = {word: it.tag for it in blocks if not _mixes_columns(it) for line in it.lines for word in line}
    kept = [it for it in blocks if it.tag == "table" and not _mixes_columns(it)]
    drawn: list[_Block] = []
    for run in drawn_lines(word for it in blocks if it not in kept for line in it.lines for word in line):
        line, tag = sorted(run, key=lambda it: it.left), tags.get(run[0], "p")
        if drawn and are_level(main_word(line), main_word(drawn[-1].lines[-1])):
            drawn[-1].lines[-1:] = in_lines([*drawn[-1].lines[-1], *line])
            continue
        if not drawn or drawn[-1].tag != tag or not _is_under(line, drawn[-1].lines[-1], LEADING):
            drawn.append(_Block(tag))
        drawn[-1].lines.append(line)
    return sorted(drawn + kept, key=lambda it: it.lines[0][0].order)


def _is_under(line: Line, above: Line, widest: float) -> bool:
    word, upper = main_word(line), main_word(above)
    is_next = word.y > upper.y and not are_level(word, upper) and word.top - upper.bottom < widest * word.size
    return is_next and line[0].left < above[-1].right and above[0].left < line[-1].right


def _insert(table: _Block, words: list[Word], blocks: list[_Block]) -> None:
    """After the nearest line above it."""
    top, left, right = min(it.top for it in words), min(it.left for it in words), max(it.right for it in words)
    above = [
        (line[0].y, at, number)
        for at, block in enumerate(blocks)
        for number, line in enumerate(block.lines, 1)
        if line[0].y < top and line[0].left < right and left < line[-1].right
    ]
    _, at, number = max(above, default=(0, -1, 0))
    if above and (rest := blocks[at].lines[number:]):
        blocks[at : at + 1] = _Block(blocks[at].tag, blocks[at].lines[:number]), _Block(blocks[at].tag, rest)
    while at + 1 < len(blocks) and blocks[at + 1].html:
        at += 1
    blocks.insert(at + 1, table)


def _with_tables(blocks: list[_Block]) -> Iterator[_Block]:
    """LiteParse may miss some rows of a table or all, and may take the prose around it for rows."""
    for is_ruled, group in groupby(blocks, key=lambda it: bool(it.html)):
        if is_ruled:
            yield from group
            continue
        owned = [(block, line) for block in group for line in block.lines]
        lines = [line for _, line in owned]
        tables: dict[int, _Block] = {}  # by its first line
        free = set(range(len(lines)))
        for start, end in sorted(_runs_of_rows(owned), key=lambda it: it[0] - it[1]):
            if free >= (rows := set(range(start, end))):
                rows |= _strays(lines[start:end], {at: lines[at] for at in free - rows})
                free -= rows
                cells = pdf_tables.aligned(in_lines(word for at in rows for word in lines[at]))
                tables[start] = _Block(html=pdf_tables.table_html(cells))
        owners = {at: owned[at][0] for at in free} | tables
        for owner, numbers in groupby(sorted(owners), key=owners.__getitem__):
            yield owner if owner.html else _Block(owner.tag.replace("table", "p"), [lines[at] for at in numbers])


def _strays(rows: list[Line], others: dict[int, Line]) -> set[int]:
    """The lines that stand among the rows or head their columns, wherever LiteParse has put them."""
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    top, bottom = min(row[0].top for row in rows), max(row[0].bottom for row in rows)
    found = set()
    for at, line in sorted(others.items(), key=lambda it: -it[1][0].y):
        word = main_word(line)
        if left < line[-1].right and line[0].left < right and width(line) < right - left + 4 * word.size:
            is_heading = 0 < top - word.y < 2 * word.size and len(phrases(line, 1.5)) > 1
            if is_heading or (top < word.y < bottom and not is_long(line)):
                found.add(at)
                top = min(top, word.top)
    return found


def _runs_of_rows(owned: list[tuple[_Block, Line]]) -> Iterator[tuple[int, int]]:
    """From one line with cells to another, with nothing between them but short lines or the same table's."""
    runs: list[list[int]] = [[]]
    for at, (block, line) in enumerate(owned):
        above, cells = owned[at - 1][1], len(phrases(line, 1.5))
        leading = (main_word(line).top - main_word(above).bottom) / main_word(line).size
        is_near = -1 < leading < BETWEEN_ROWS * (2 if cells > 3 or len(phrases(above)) > 3 else 1)
        in_table = block.tag == "table"
        is_row = len(pdf_tables.parts(line)) > 1 if in_table else cells > (1 if runs[-1] and is_near else 2)
        is_label = bool(runs[-1]) and width(line) < max(width(owned[it][1]) for it in runs[-1][:9]) / 2
        is_far = bool(runs[-1]) and at - runs[-1][-1] > (24 if in_table else 4)
        is_prose = not is_row and not is_label and is_long(line)
        if not is_near or is_far or (is_prose and (not in_table or len(line) > MOST_WORDS)):
            runs.append([])
        if is_row:
            runs[-1].append(at)
    for rows in runs:
        if len(rows) > 2 or (len(rows) == 2 and owned[rows[0]][0].tag == "table"):
            end, last = rows[-1] + 1, owned[rows[-1]]
            while end < len(owned) and owned[end][0] is last[0] and _is_rest(owned[end][1], owned[end - 1][1], last[1]):
                end += 1
            yield rows[0], end


def _is_rest(line: Line, above: Line, row: Line) -> bool:
    """Whether the line is the rest of a later cell of a table's last row."""
    return len(phrases(line)) == 1 and line[0].left > row[0].right and _is_under(line, above, LEADING / 2)


def _with_whole_words(blocks: list[_Block]) -> Iterator[_Block]:
    """A word that is broken at a block's end goes on in the next, as in an item of a list or at a column's foot."""
    for block, following in pairwise([*blocks, _Block()]):
        last, rest = block.lines[-1:], following.lines
        if last and rest and is_broken(last[0]) and rest[0][0].order == last[0][-1].order + 1:
            following.tag, following.lines = block.tag, block.lines + rest
        else:
            yield block


def _html(blocks: list[_Block]) -> Iterator[str]:
    for block in blocks:
        yield block.html
        for lines in paragraphs_of(block.lines) if block.lines else ():
            yield f"<{block.tag}>{as_html(lines)}</{block.tag}>"
