"""Puts the lines of a PDF's page into blocks, in the order of reading.

LiteParse goes by their places alone, and may read across two columns. Then the order of drawing decides.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from math import inf

from liteparse.types import AnnotationRect, LayoutBlock

from ajaxspider.attachments import pdf_tables
from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import (
    Line,
    are_level,
    drawn_lines,
    gap,
    in_lines,
    is_item,
    is_long,
    is_under,
    main_word,
    phrases,
)

# Lengths are in sizes of the type.
GUTTER = 0.9  # the least gap between columns of prose
LEADING = 0.9  # the widest gap between the lines of a paragraph
LONGEST_MARKER = 4  # characters of a list's bullet or number
LEAST_LINES = 5  # that go on in the middle of a sentence on both sides of a gutter
TALLEST_ROW = 12  # lines
LEAST_FULL = 0.7  # of the rows of a table that is drawn a column at a time
NO_ORDER = 0.2  # the share of a page's blocks that are drawn after the one below them


@dataclass(eq=False)
class Block:
    tag: str = "p"
    lines: list[Line] = field(default_factory=list)
    html: str = ""  # of a finished table, which has no lines
    tables: Sequence[list[pdf_tables.Cell]] = ()  # what ``html`` was made of
    is_ruled: bool = False


def blocks_of(words: list[Word], layout: Sequence[LayoutBlock]) -> list[Block]:
    is_redrawn = _draw_columns_apart(words)
    blocks = _as_laid_out(words, [it for it in layout if it.bbox and it.kind not in ("rule", "figure")])
    mixed = set(filter(_mixes_columns, blocks))
    if not mixed and not is_redrawn and not _breaks_a_sentence(blocks):
        return blocks
    kept = [it for it in blocks if it not in mixed and (it.tag == "table" or _is_drawn_at_once(it))]
    loose = [word for it in blocks if it not in kept for line in it.lines for word in line]
    drawn = sorted(_as_drawn(loose) + kept, key=lambda it: min(word.order for word in it.lines[0]))
    if _climbing(drawn) > NO_ORDER:
        across = sum(sum(map(is_long, _runs(line))) > 1 for block in blocks for line in block.lines)
        drawn = blocks if across <= LEAST_LINES else sorted(drawn, key=lambda it: it.lines[0][0].top)
    return drawn


def _climbing(blocks: list[Block]) -> float:
    """The share of them that go back up a column, as those of a form or an invoice may. Two such are usual."""
    steps = [(one.lines[0], other.lines[0]) for one, other in pairwise(blocks)]
    count = sum(is_under(line, following, inf) for line, following in steps)
    return count / len(steps) if count > 2 else 0


def _draw_columns_apart(words: list[Word]) -> bool:
    """Some programs draw columns of prose or lists a line of each at a time. If so, give them the order of reading."""
    starts: defaultdict[int, list[Word]] = defaultdict(list)
    for run in drawn_lines(words):
        for left, right in pairwise(phrases(run, GUTTER)):
            is_prose = min(len(left), len(right)) > 3 and right[0].text.islower() and left[0].text.islower()
            if is_prose or (left[0].text == right[0].text and is_item(left) and is_item(right)):
                starts[round(right[0].left)].append(right[0])
    gutters = {x - 2: found for x, found in sorted(starts.items()) if len(found) >= LEAST_LINES}
    if not gutters:
        return False
    heights = [word.y for found in gutters.values() for word in found]
    across = [word.y for word in words if any(word.left < x < word.right for x in gutters)]
    top = max((y for y in across if y < min(heights)), default=-inf)
    bottom = min((y for y in across if y > max(heights)), default=inf)
    inside = [word for word in words if top + 1 < word.y < bottom - 1]
    orders = [word.order for word in inside]
    for order, word in zip(orders, sorted(inside, key=lambda it: sum(x < it.left for x in gutters)), strict=True):
        word.order = order
    return True


def _as_laid_out(words: list[Word], layout: list[LayoutBlock]) -> list[Block]:
    """What is drawn as one line stays together, unless it is a line of each of two columns."""
    boxes = [it.bbox for it in layout if it.bbox]
    if not boxes:
        return _as_drawn(words)
    held: list[list[Word]] = [[] for _ in boxes]
    for run in drawn_lines(words):
        split = phrases(run, GUTTER)
        for piece in split if all(map(is_long, split)) else [run]:
            word = main_word(min(split, key=lambda it: it[0].left) if piece is run else piece)
            held[min(range(len(boxes)), key=lambda at: _distance(word, boxes[at]))] += piece
    return [_block(it, in_lines(found)) for it, found in zip(layout, held, strict=True) if found]


def _block(found: LayoutBlock, lines: list[Line]) -> Block:
    if found.kind == "table" and any(len(pdf_tables.parts(line)) > 1 for line in lines):
        return Block("table", lines)
    drawn = sorted(lines, key=lambda it: it[0].order)
    if all(is_under(line, above, inf) or line[0].left > above[-1].right for above, line in pairwise(drawn)):
        lines = drawn  # a paragraph may go on at the top of the next column
    return Block(f"h{found.level or 2}" if found.kind == "heading" else "p", lines)


def _distance(word: Word, box: AnnotationRect) -> tuple[float, float]:
    """Of two boxes that hold the word, the smaller is nearer."""
    across = max(box.x - word.x, word.x - box.x - box.width, 0)
    return across + 3 * max(box.y - word.y, word.y - box.y - box.height, 0), box.width * box.height


def _mixes_columns(block: Block) -> bool:
    """Whether its lines join texts that stand side by side and are drawn apart."""
    joined = [line for line in block.lines if not all(_belong_together(*it) for it in pairwise(_runs(line)))]
    return bool(joined) and not _is_table(block)


def _breaks_a_sentence(blocks: list[Block]) -> bool:
    """Whether prose that is drawn as going on in the line below was put into blocks that do not follow each other."""
    firsts = {block.lines[0][0].order: block.lines[0] for block in blocks}
    for block, following in zip_longest(blocks, blocks[1:]):
        last = block.lines[-1]
        rest = firsts.get(last[-1].order + 1)
        if rest and is_long(last) and is_under(rest, last, LEADING) and not (following and following.lines[0] is rest):
            return True
    return False


def _runs(line: Line) -> list[Line]:
    return sorted((sorted(run, key=lambda it: it.left) for run in drawn_lines(line)), key=lambda run: run[0].left)


def _belong_together(left: Line, right: Line) -> bool:
    """As a line's own pieces do, a label and what is filled in beside it, or a bullet and its item."""
    last = left[-1]
    if right[0].left < last.right or abs(right[0].order - last.order) < 3:
        return True
    if is_long(left) and is_long(right):
        return gap(last, right[0]) < GUTTER / 2
    is_marker = len(left) == 1 and len(last.text) <= LONGEST_MARKER and gap(last, right[0]) < 3
    is_label = last.text.endswith((":", "：", "_", "..")) or (pdf_tables.is_number(right) and not is_long(left))
    return is_marker or is_label or gap(last, right[0]) < GUTTER


def _is_table(block: Block) -> bool:
    """Of numbers, or drawn row by row, or with short cells in most of its places."""
    rows = [pdf_tables.parts(line) for line in block.lines]
    if 2 * sum(sum(map(pdf_tables.is_number, row)) > 1 for row in rows) >= len(rows):
        return True
    starts = pdf_tables.drawn_rows(block.lines)
    twins = sum(sum(len(pdf_tables.parts(run)) > 1 for run in _runs(line)) > 1 for line in block.lines)
    if len(starts) < 3 and 2 * twins > len(rows) > TALLEST_ROW:  # tables side by side
        return False
    if block.tag != "table" and sum(len(row) > 1 for row in rows) < 2:
        return False
    longest = max(end - start for start, end in pairwise([*starts, len(rows)]))
    prose = sum(sum(map(is_long, _runs(line))) > 1 for line in block.lines)
    if (prose > 1 and longest > TALLEST_ROW) or (3 * prose >= len(rows) and len(starts) < 3):
        return False
    if len(rows) == 1 or (len(starts) > 1 and longest <= (LEAST_FULL if block.tag == "table" else 0.4) * len(rows)):
        return len(rows) > 1 or block.tag == "table"
    width = max(map(len, rows))
    full = sum(len(row) == width and not any(map(is_long, row[1:])) for row in rows)
    return block.tag == "table" and width > 2 and full >= LEAST_FULL * len(rows)


def _is_drawn_at_once(block: Block) -> bool:
    orders = [word.order for line in block.lines for word in line]
    return max(orders) - min(orders) < len(orders) + 3 or any(len(_runs(line)) > 1 for line in block.lines)


def _as_drawn(words: list[Word]) -> list[Block]:
    lines: list[Line] = []
    for run in drawn_lines(words):
        run = sorted(run, key=lambda it: it.left)
        main = main_word(run)
        level = (
            at
            for at, line in enumerate(lines)
            if abs(line[0].y - main.y) < main.size and are_level(main_word(line), main)
        )
        for at in level:
            if (
                _belong_together(*sorted((lines[at], run), key=lambda it: it[0].left))
                and len(one := in_lines(lines[at] + run)) == 1
            ):
                lines[at] = one[0]
                break
        else:
            lines.append(run)
    blocks: list[Block] = []
    for row in _rows(lines):
        if len(row) > 1:
            blocks.append(Block("table", in_lines(word for line in row for word in line)))
        elif blocks and blocks[-1].tag == "p" and is_under(row[0], blocks[-1].lines[-1], LEADING):
            blocks[-1].lines += row
        else:
            blocks.append(Block(lines=row))
    return blocks


def _rows(lines: list[Line]) -> Iterator[list[Line]]:
    """Each line alone, but together those that are drawn as three or more cells from left to right, some wrapped."""
    start = 0
    while start < len(lines):
        end, top, right = start + 1, lines[start][0].top, lines[start][-1].right
        is_wrapped = False
        while end < len(lines) and not any(map(is_long, phrases(lines[end - 1]))):
            line, before = lines[end], lines[end - 1]
            if line[0].left > right and abs(line[0].top - top) < line[0].size:
                is_wrapped = True
            elif (
                not is_under(line, before, LEADING / 2) or line[0].left < phrases(before)[-1][0].left - 2 * line[0].size
            ):
                break
            end, right = end + 1, max(right, line[-1].right)
        row = lines[start:end]
        level = in_lines(word for line in row for word in line) if is_wrapped else []
        if not level or len(level) > TALLEST_ROW or len(phrases(level[0], GUTTER)) < 3:
            row = row[:1]
        yield row
        start += len(row)
