"""Arranges the words of a PDF's page as headings, paragraphs and tables. Each word comes exactly once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from liteparse.types import LayoutBlock

from ajaxspider.attachments import pdf_tables
from ajaxspider.attachments.pdf_blocks import GUTTER, LEADING, LONGEST_MARKER, Block, blocks_of
from ajaxspider.attachments.pdf_doubts import is_doubtful
from ajaxspider.attachments.pdf_letters import HAN, Word
from ajaxspider.attachments.pdf_lines import (
    Line,
    as_html,
    drawn_lines,
    in_lines,
    is_broken,
    is_long,
    is_under,
    main_word,
    paragraphs_of,
    phrases,
    width,
)
from ajaxspider.attachments.pdf_rules import Grid

# Lengths are in sizes of the type.
BETWEEN_ROWS = 2.5  # the widest gap between the rows of a table
WIDEST_CELL = 25
WIDEST_SPACE = 0.65  # between the words of one text


def page_html(
    words: list[Word], layout: Sequence[LayoutBlock], grids: Iterable[Grid], labels: set[Word]
) -> tuple[str, bool]:
    """Also whether its layout may have been misread. ``labels`` are those of its figures."""
    tables, taken = [], set[Word]()
    texts = [phrase for line in drawn_lines(words) for phrase in phrases(line, WIDEST_SPACE)]
    for grid in grids:
        inside = _held_by(grid, texts, taken)
        if len(inside) > max(2, 2 * len(labels.intersection(inside))) and (cells := pdf_tables.ruled(grid, inside)):
            tables.append((inside, _table([cells], is_ruled=True)))
            taken.update(inside)
    words = [word for word in words if word not in taken]
    upright = [word for word in words if not word.is_turned]
    if inside := [word for word in upright if word in labels]:
        tables.append((inside, Block(html="".join(f"<p>{as_html(it)}</p>" for it in _labels(inside)))))
    blocks = blocks_of([word for word in upright if word not in labels], layout)
    for inside, table in sorted(tables, key=lambda it: it[0][0].top):
        _insert(table, inside, blocks)
    turned = [word for word in words if word.is_turned]
    if all(HAN.match(word.text) for word in turned):  # its columns go from right to left
        turned.sort(key=lambda it: (-round(it.x), it.top))
    blocks += [Block(lines=[[word]]) for word in turned]
    blocks = list(_with_whole_words(list(_with_tables(blocks))))
    html = "".join(_html(blocks))
    return html, is_doubtful(blocks, texts, html)


def _held_by(grid: Grid, texts: list[Line], taken: set[Word]) -> list[Word]:
    """Not the ends of lines that run beside it, and nothing if it mostly parts a sentence's words."""
    held = [text for text in texts if grid.place((text[0].left + text[-1].right) / 2, text[0].y)]
    places = {
        word: place for text in held for word in text if word not in taken and (place := grid.place(word.x, word.y))
    }
    pairs = [pair for text in held for pair in pairwise(text) if all(it in places and it.text.isalpha() for it in pair)]
    parted = sum(places[one] != places[other] for one, other in pairs)
    return [] if parted > max(9, 0.8 * len(pairs)) else list(places)


def _labels(words: list[Word]) -> list[list[Line]]:
    """Each apart from the others, in the order of drawing. One may have several lines."""
    labels: list[list[Line]] = []
    for line in (phrase for run in drawn_lines(words) for phrase in phrases(run, GUTTER)):
        if not labels or not is_under(line, labels[-1][-1], LEADING / 2) or pdf_tables.is_number(labels[-1][-1]):
            labels.append([])
        labels[-1].append(line)
    return labels


def _table(tables: list[list[pdf_tables.Cell]], is_ruled: bool = False) -> Block:
    return Block(html="".join(map(pdf_tables.table_html, tables)), tables=tables, is_ruled=is_ruled)


def _insert(table: Block, words: list[Word], blocks: list[Block]) -> None:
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
        blocks[at : at + 1] = Block(blocks[at].tag, blocks[at].lines[:number]), Block(blocks[at].tag, rest)
    while at + 1 < len(blocks) and blocks[at + 1].html:
        at += 1
    blocks.insert(at + 1, table)


def _with_tables(blocks: list[Block]) -> Iterator[Block]:
    """LiteParse may miss some rows of a table or all, and may take the prose around it for rows."""
    for is_ruled, group in groupby(blocks, key=lambda it: bool(it.html)):
        if is_ruled:
            yield from group
            continue
        owned = [(block, line) for block in group for line in block.lines]
        lines = [line for _, line in owned]
        tables: dict[int, Block] = {}  # by its first line
        free = set(range(len(lines)))
        for start, end in sorted(_runs_of_rows(owned), key=lambda it: it[0] - it[1]):
            if free >= (rows := set(range(start, end))):
                rows |= _strays(lines[start:end], {at: lines[at] for at in free - rows})
                free -= rows
                tables[start] = _table(pdf_tables.stacked(in_lines(word for at in rows for word in lines[at])))
        owners = {at: owned[at][0] for at in free} | tables
        for owner, numbers in groupby(sorted(owners), key=owners.__getitem__):
            yield owner if owner.html else Block(owner.tag.replace("table", "p"), [lines[at] for at in numbers])


def _strays(rows: list[Line], others: dict[int, Line]) -> set[int]:
    """The lines that stand among the rows or head their columns, wherever LiteParse has put them."""
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    top, bottom = min(row[0].top for row in rows), max(row[0].bottom for row in rows)
    found = set()
    for at, line in sorted(others.items(), key=lambda it: -it[1][0].y) * 2:  # again, as headings move the top
        word = main_word(line)
        if left < line[-1].right and line[0].left < right and width(line) < right - left + 4 * word.size:
            is_heading = 0 < top - word.y < 2 * word.size and len(phrases(line, 1.5)) > 1
            if is_heading or (top < word.y < bottom and (not is_long(line) or width(line) < 0.6 * (right - left))):
                found.add(at)
                top = min(top, word.top)
    return found


def _runs_of_rows(owned: list[tuple[Block, Line]]) -> Iterator[tuple[int, int]]:
    """From one line with cells to another, with nothing between them but short lines or the same table's."""
    runs: list[list[int]] = [[]]
    for at, (block, line) in enumerate(owned):
        above, cells = owned[at - 1][1], len(phrases(line, 1.5))
        leading = (main_word(line).top - main_word(above).bottom) / main_word(line).size
        is_near = -1 < leading < BETWEEN_ROWS * (2 if cells > 3 or len(phrases(above)) > 3 else 1)
        in_table = block.tag == "table"
        is_row = len(pdf_tables.parts(line)) > 1 if in_table else cells > (1 if runs[-1] and is_near else 2)
        is_row = is_row or (cells == 2 and _has_column(line, [it for _, it in owned[at + 1 : at + 5]]))
        is_label = bool(runs[-1]) and width(line) < max(width(owned[it][1]) for it in runs[-1][:9]) / 2
        is_far = bool(runs[-1]) and at - runs[-1][-1] > (24 if in_table else 4)
        is_prose = not is_row and not is_label and is_long(line)
        if not is_near or is_far or (is_prose and (not in_table or width(line) > WIDEST_CELL * line[0].size)):
            runs.append([])
        if is_row:
            runs[-1].append(at)
    for rows in runs:
        if len(rows) > 2 or (len(rows) == 2 and owned[rows[0]][0].tag == "table"):
            end, last = rows[-1] + 1, owned[rows[-1]]
            while end < len(owned) and _is_rest(*owned[end], owned[end - 1][1], *last):
                end += 1
            yield rows[0], end


def _has_column(line: Line, below: list[Line]) -> bool:
    """Whether its second part lines up with those of the lines below, and its first is no marker of a list."""
    first, second = phrases(line, 1.5)
    seconds = [found[-1] for it in below if len(found := phrases(it, 1.5)) == 2]
    level = sum(min(abs(it[0].left - second[0].left), abs(it[-1].right - second[-1].right)) < 1 for it in seconds)
    return level > 1 and (len(first) > 1 or len(first[0].text) > LONGEST_MARKER)


def _is_rest(block: Block, line: Line, above: Line, table: Block, row: Line) -> bool:
    """Whether the line is the rest of a cell of a table's last row."""
    is_later_cell = (
        (block is table or not is_long(line)) and line[0].left > row[0].right and is_under(line, above, LEADING / 2)
    )
    is_close = -1 < (line[0].top - above[0].bottom) / line[0].size < LEADING / 2
    return len(phrases(line)) == 1 and (
        is_later_cell or (block is table and block.tag == "table" and is_close and not is_long(line))
    )


def _with_whole_words(blocks: list[Block]) -> Iterator[Block]:
    """A word that is broken at a block's end goes on in the next, as in an item of a list or at a column's foot."""
    for block, following in pairwise([*blocks, Block()]):
        last, rest = block.lines[-1:], following.lines
        if last and rest and is_broken(last[0]) and rest[0][0].order == last[0][-1].order + 1:
            following.tag, following.lines = block.tag, block.lines + rest
        else:
            yield block


def _html(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        yield block.html
        for lines in paragraphs_of(block.lines) if block.lines else ():
            yield f"<{block.tag}>{as_html(lines)}</{block.tag}>"
