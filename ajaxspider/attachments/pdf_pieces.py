"""Joins a PDF's words into the pieces that a layout never parts: a paragraph, a label, or the text of a cell."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ajaxspider.attachments.pdf_letters import HAN, Word
from ajaxspider.attachments.pdf_lines import (
    MARKER,
    NARROWEST_COLUMN,
    Line,
    are_level,
    drawn_lines,
    gap,
    in_lines,
    is_broken,
    is_long,
    is_under,
    main_word,
    width,
)
from ajaxspider.attachments.pdf_tables import Cell, is_number, is_spaced_out, parts

# Lengths are in sizes of the type.
GUTTER = 0.9  # the least gap between columns
LEADING = 1.5  # the widest gap between the lines of a paragraph
WIDEST_SPACE = 3.5  # of a justified line, or after a list's marker
WIDE_BLANK = 1.6  # the space that Chinese puts after the number of a clause is a letter wide


@dataclass(eq=False)
class Piece:
    lines: list[Line]
    html: str = ""  # of a ruled table or a figure, which is finished
    cells: list[Cell] = field(default_factory=list)  # of a table
    is_ruled: bool = False
    column: tuple[int, ...] = ()  # for each column of prose that it lies in, a number

    @cached_property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line]

    @cached_property
    def left(self) -> float:
        return min(word.left for word in self.words)

    @cached_property
    def right(self) -> float:
        return max(word.right for word in self.words)

    @cached_property
    def first(self) -> Word:
        """The word that sets the level of its first line."""
        return main_word(self.lines[0])

    @cached_property
    def last(self) -> Word:
        return main_word(self.lines[-1])

    @cached_property
    def order(self) -> int:
        return min(word.order for word in self.words)

    @property
    def is_prose(self) -> bool:
        return len(self.lines) > 1 and not self.html


Strip = list[Piece]


def strips_of(pieces: Iterable[Piece]) -> list[Strip]:
    """From the top down, parted wherever a blank band runs across them all."""
    strips: list[Strip] = []
    lowest = None
    for piece in sorted(pieces, key=lambda it: it.first.y):
        if not lowest or (piece.first.y > lowest.y and not are_level(piece.first, lowest)):
            strips.append([])
        strips[-1].append(piece)
        lowest = piece.last if not lowest or piece.last.y > lowest.y else lowest
    return strips


def leading(above: Strip, below: Strip) -> float:
    """The height of the blank band between them, in sizes of the type."""
    return (below[0].first.top - max(it.last.bottom for it in above)) / min(above[0].last.size, below[0].first.size)


def pieces_of(words: Sequence[Word]) -> list[Piece]:
    stacks: list[list[Line]] = []
    for text in sorted(_joined(_texts(words)), key=lambda it: main_word(it).order):
        if not stacks or not is_under(text, stacks[-1][-1], LEADING):
            stacks.append([])
        stacks[-1].append(text)
    row_starts = {one[-1][0] for one, other in pairwise(stacks) if are_level(one[-1][-1], other[0][0])}
    edges = sorted(line[-1].right for stack in stacks for line in stack if is_long(line))
    return [Piece(lines) for stack in stacks for lines in _paragraphs(stack, edges, row_starts)]


def _texts(words: Sequence[Word]) -> Iterator[Line]:
    """Each drawn line, parted at the gaps that are no spaces."""
    runs = sorted((sorted(run, key=lambda it: it.left) for run in drawn_lines(words)), key=lambda it: main_word(it).y)
    levels, split = [main_word(it).y for it in runs], [[it] if _is_justified(it) else parts(it) for it in runs]
    for run, (text, *rest) in zip(runs, split, strict=True):
        main = main_word(run)
        start, end = (bisect_left(levels, main.y + side * (1 + LEADING) * main.size) for side in (-1, 1))
        near = [split[at] for at in range(start, end) if abs(levels[at] - main.y) > main.size / 2] if rest else []
        below = next((it for it in near if it[0][0].order == run[-1].order + 1), None)
        if below and len(below) == 1 and _runs_on([text, *rest], below[0]):
            yield run
            continue
        for part in rest:
            if _is_space(text, part, near, len(rest) == 1):
                text = text + part
            else:
                yield text
                text = part
        yield text


def _runs_on(split: list[Line], below: Line) -> bool:
    """Whether a line with gaps, such as follow a footnote's number, is the start of the sentence below it."""
    run = [word for part in split for word in part]
    is_near = all(gap(one[-1], other[0]) < 2 * WIDEST_SPACE for one, other in pairwise(split))
    is_prose = goes_on(run, below) or (is_long(split[-1]) and is_long(below))
    is_row = any(map(is_number, split[1:])) or below[0].left > split[0][-1].right
    is_full = is_long(run) and wraps(run, below, max(run[-1].right, below[-1].right))
    return is_near and is_prose and is_full and not is_row


def _is_justified(run: Line) -> bool:
    """Then it is a sentence whose spaces are nearly all of one width, however wide."""
    gaps = sorted(gap(*pair) for pair in pairwise(run))
    if len(gaps) < 3 or gaps[-1] > WIDEST_SPACE or any(word.follows_rule for word in run):
        return False
    is_even = gaps[-1] - gaps[len(gaps) // 3] < 0.1
    return is_even and 3 * sum(word.text.islower() for word in run) > len(run) and run[1].follows_space


def _is_space(before: Line, after: Line, near: list[list[Line]], is_only_gap: bool) -> bool:
    """A wide space has text above or below it, whereas the gap between two columns goes on in the next line."""
    last, first = before[-1], after[0]
    is_label = all(is_spaced_out(word, first) for word in before)
    if gap(last, first) > WIDEST_SPACE * (1 + is_label) or first.follows_rule:
        return False
    if is_label or (is_only_gap and HAN.match(first.text) and gap(last, first) < WIDE_BLANK):
        return True
    left, right, least = last.right, first.left, GUTTER * first.size / 2
    gaps = ((one[-1].right, other[0].left) for line in near for one, other in pairwise(line))
    if any(min(right, end) - max(left, start) > least for start, end in gaps):
        return False
    covers = (part[0].left < left + least and right - least < part[-1].right for line in near for part in line)
    return any(covers) or is_spaced_out(last, first)


def _joined(texts: Iterable[Line]) -> list[Line]:
    """Parts of a line may be drawn at different times, as a list's markers or the words in another font are."""
    lines: list[Line] = []
    reaching: list[Line] = []
    for text in sorted(texts, key=lambda it: it[0].left):
        main = main_word(text)
        reaching = [it for it in reaching if text[0].left - it[-1].right < 2 * WIDEST_SPACE * it[-1].size]
        level = (it for it in reaching if abs(it[-1].y - main.y) < 2 * main.size and are_level(main_word(it), main))
        for line in level:
            if _goes_on_in(line, text) and len(one := in_lines(line + text)) == 1:
                line[:] = one[0]
                break
        else:
            lines.append(text)
            reaching.append(text)
    return lines


def _goes_on_in(line: Line, text: Line) -> bool:
    if text[0].follows_rule:
        return False
    between = gap(line[-1], text[0]) if text[0].left > line[-1].right else 0
    if len(line) == 1 and MARKER.fullmatch(line[0].text) and any(map(str.isalpha, text[0].text)):
        return between < WIDEST_SPACE
    is_alike = abs(line[-1].size - text[0].size) < text[0].size / 8
    return between < GUTTER / 2 or (is_alike and not is_long(text) and len(parts([line[-1], text[0]])) == 1)


def _paragraphs(stack: list[Line], edges: list[float], row_starts: set[Word]) -> Iterator[list[Line]]:
    """Of lines that are drawn one under another. ``edges`` are the right ends of the page's long lines, in order."""
    steps = [main_word(below).baseline - main_word(line).baseline for line, below in pairwise(stack)]
    start = 0
    for end, (line, below) in enumerate(pairwise(stack), 1):
        size, right = main_word(line).size, line[-1].right
        around = [it[-1].right for it in stack[max(0, end - 6) : end + 6] if main_word(it).size < 1.1 * size]
        edge = max(it[-1].right for it in stack[max(start, end - 3) : end + 1])
        is_close = steps[end - 1] < min(steps[max(0, end - 2) : end + 1]) + size / 3
        if is_broken(line):
            is_joined = is_close or below[0].text.islower()
        elif not goes_on(line, below):
            is_edge = sum(it > max(around) - 3 * size for it in around) > 1  # and not just the longest of a list
            is_indented = below[0].left > line[0].left + size and end - start > 1
            is_ended = line[-1].text.endswith((".", "!", "?", ":")) and right < edge - size / 2
            is_new = is_indented or is_ended or below[0].font != line[-1].font or below[0] in row_starts
            is_joined = wraps(line, below, max(edge, *around)) and is_close and is_edge and not is_new
        elif HAN.match(below[0].text) and is_long(line):  # which has no capitals to show a start, but fills its lines
            level = bisect_left(edges, right + 1.5 * size) - bisect_left(edges, right - 1.5 * size)
            is_full = level > 1 or (right > edges[-1] - size and below[0].font == line[-1].font)
            is_joined = wraps(line, below, edge) and is_full
        else:
            is_joined = wraps(line, below, edge) and (is_close or line[-1].text[-1].isalpha())
        if not is_joined:
            yield stack[start:end]
            start = end
    yield stack[start:]


def goes_on(line: Line, below: Line) -> bool:
    """Whether their words show that they are of one sentence."""
    last, first = line[-1].text[-1], below[0].text
    is_chinese = HAN.match(last) and HAN.match(first) and (last.isalpha() or last in "，、") and is_long(line)
    return bool(is_broken(line) or is_chinese or (first.islower() and first[0].isalpha()))


def wraps(line: Line, below: Line, edge: float) -> bool:
    """Whether a sentence goes on below, since its next word would not have fitted before the edge."""
    word, size = below[0], main_word(line).size
    if abs(main_word(below).size - size) > size / 8 or (len(below) > 1 and MARKER.fullmatch(word.text)):
        return False
    if not all(any(map(str.isalnum, "".join(it.text for it in side))) for side in (line, below)):  # a typed rule
        return False
    is_chinese = HAN.match(word.text) and HAN.match(line[-1].text[-1])
    if is_chinese and any(len(it) > 2 and all(gap(*pair) > 0.5 for pair in pairwise(it)) for it in (line, below)):
        return False  # a title's lines are stretched to one width
    needed = 2 * size if is_chinese else word.right - word.left + size
    if is_lower := word.text.islower():  # a centred or evened paragraph leaves more room
        needed += width(line) / 3
    is_wide = edge - line[0].left > NARROWEST_COLUMN * size
    return line[-1].right + needed > edge and (is_wide or (is_lower and len(line) > 2))
