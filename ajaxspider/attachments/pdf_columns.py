"""Tells the columns of a PDF's page, which are read one after another, from those of a table, which are read across."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

from ajaxspider.attachments.drawing_order import drawn_together
from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import drawn_lines, is_item, is_label, phrases
from ajaxspider.attachments.pdf_pieces import GUTTER, LEADING, Piece, Strip, leading, strips_of
from ajaxspider.attachments.pdf_tables import is_number

LEAST_LINES = 5  # on both sides of a gutter, where nothing but their number speaks for columns
TALLEST_ROW = 12  # sizes of the type
MAX_GUTTERS = 60  # that are tried in one part of a page


class Columns(NamedTuple):
    left: list[Piece]
    right: list[Piece]

    @classmethod
    def at(cls, x: float, strips: Sequence[Strip]) -> "Columns":
        pieces = [piece for strip in strips for piece in strip]
        return cls([it for it in pieces if it.right <= x], [it for it in pieces if it.right > x])

    @property
    def are_sure(self) -> bool:
        """Whether what stands level on both sides does so by chance."""
        if _is_mostly_prose(self.right) or _are_lists(self):
            return True
        return _is_mostly_prose(self.left) and not _are_answers(*self)

    @property
    def height(self) -> float:
        return min(max(it.last.bottom for it in side) - min(it.first.top for it in side) for side in self)


def draw_apart(words: list[Word]) -> None:
    """Some programs draw columns of prose or lists a line of each at a time. If so, give them the order of reading."""
    starts: defaultdict[int, list[Word]] = defaultdict(list)
    for run in drawn_lines(words):
        for left, right in pairwise(phrases(run, GUTTER)):
            is_prose = min(len(left), len(right)) > 3 and right[0].text.islower() and left[0].text.islower()
            if is_prose or (left[0].text == right[0].text and is_item(left) and is_item(right)):
                starts[round(right[0].left)].append(right[0])
    if gutters := {x - 2: found for x, found in sorted(starts.items()) if len(found) >= LEAST_LINES}:
        heights = [word.y for found in gutters.values() for word in found]
        across = [word.y for word in words if any(word.left < x < word.right for x in gutters)]
        top = max((y for y in across if y < min(heights)), default=-inf)
        bottom = min((y for y in across if y > max(heights)), default=inf)
        inside = [word for word in words if top + 1 < word.y < bottom - 1]
        orders = [word.order for word in inside]
        for order, word in zip(orders, sorted(inside, key=lambda it: sum(x < it.left for x in gutters)), strict=True):
            word.order = order


def tallest_columns(strips: Sequence[Strip]) -> Columns | None:
    """Columns are drawn one after another, so none reaches across a level at which the drawing moves down for good."""
    parts = (range(*ends) for ends in pairwise(drawn_together([[it.order for it in strip] for strip in strips])))
    found = (
        columns
        for part in parts
        if not _is_row(strips[part.start : part.stop])
        for columns in _columns_in(part, strips)
    )
    columns = max(found, key=lambda it: it.height, default=None)
    return columns and _with_top(columns, strips)


def _with_top(columns: Columns, strips: Sequence[Strip]) -> Columns:
    """The right column may start higher than the left, as beside a picture, and be drawn first."""
    first = min(columns.right, key=lambda it: it.first.y)
    above = strips[: next(at for at, strip in enumerate(strips) if first in strip)]
    for piece, *others in reversed(above):
        is_in_line = max(abs(piece.left - first.left), abs(piece.right - first.right)) < first.first.size
        if others or not (piece.is_prose and first.is_prose and is_in_line and leading([piece], [first]) < LEADING):
            break
        columns.right.append(first := piece)
    return columns


def _columns_in(part: range, strips: Sequence[Strip]) -> Iterator[Columns]:
    for x in sorted({x for at in part for x in _gutters(strips[at])})[:MAX_GUTTERS]:
        is_open = [not any(it.left < x < it.right for it in strip) for strip in strips]
        for band in (list(numbers) for is_band, numbers in groupby(part, is_open.__getitem__) if is_band):
            at = band[0]
            is_headed = at > 0 and is_open[at - 1] and all(Columns.at(x, [strips[at - 1]]))
            is_headed = is_headed and leading(strips[at - 1], strips[at]) < LEADING
            yield from (it for it in _candidates(x, strips[at : band[-1] + 1]) if _are_independent(it, is_headed))


def _is_row(strips: Sequence[Strip]) -> bool:
    strip, first = strips[0], strips[0][0].first
    is_low = max(it.last.bottom for it in strip) - first.top < TALLEST_ROW * first.size
    return len(strips) == 1 and is_low and not any(it.html for it in strip)


def _gutters(strip: Strip) -> Iterator[float]:
    reach = inf
    for piece in sorted(strip, key=lambda it: it.left):
        if piece.left - 1 > reach:
            yield int(piece.left - 1)
        reach = piece.right if reach == inf else max(reach, piece.right)


def _candidates(x: float, band: Sequence[Strip]) -> Iterator[Columns]:
    """Notes in a margin stay by what they stand beside. A column of prose goes on as far as it is drawn in one go."""
    sides = [Columns.at(x, [strip]) for strip in band]
    both = [at for at, side in enumerate(sides) if all(side)]
    if not both:
        return
    start, end = both[0], both[-1] + 1
    left, right = Columns.at(x, band[start:end])
    if not all(any(it.is_prose for it in side) for side in (left, right)):
        whole = Columns(left, right)
        if _tied(whole) < 0.5 and not _are_lists(whole):
            for has_both, numbers in groupby(range(start, end), both.__contains__):
                if has_both:
                    yield Columns.at(x, [band[at] for at in numbers])
            return
    lefts, rights = ([it.order for it in side] for side in (left, right))
    while start and all(it.right <= x or max(lefts) < it.order < max(rights) for it in band[start - 1]):
        start -= 1
    while end < len(band) and all(it.right > x or min(lefts) < it.order < min(rights) for it in band[end]):
        end += 1
    yield Columns.at(x, band[start:end])


def _tied(columns: Columns) -> float:
    return max(_share_in_rows(*columns), _share_in_rows(columns.right, columns.left))


def _share_in_rows(side: list[Piece], others: list[Piece]) -> float:
    """Of those that start on one level with one of the others. A number may stand beside any line of its label."""
    baselines = sorted(it.first.baseline for it in others)
    beside = {y for it in others for y in range(int(it.first.top) - 3, int(it.last.bottom) + 4)}
    count = 0
    for piece in side:
        word = piece.first
        reach = word.size * (0.25 if piece.is_prose else 0.35)
        is_level = bisect(baselines, word.baseline - reach) < bisect(baselines, word.baseline + reach)
        count += not piece.html and (is_level or (int(word.y) in beside and is_number(piece.words)))
    return count / len(side)


def _are_answers(prose: list[Piece], others: list[Piece]) -> bool:
    """Whether most of the others stand on a paragraph's last line, as answers do at the ends of their questions."""
    ends = {round(it.last.baseline) + off for it in prose for off in (-1, 0, 1)}
    return 2 * sum(round(it.first.baseline) in ends for it in others if not it.html) >= len(others)


def _are_independent(columns: Columns, is_headed: bool) -> bool:
    """``is_headed`` says that a row stands right over them."""
    if _is_row(strips_of(columns.left + columns.right)):
        return False
    tied = _tied(columns)
    if all(_is_mostly_prose(side) for side in columns):
        return tied < 0.8 or min(map(len, columns)) < 3
    return (not is_headed or _is_sidebar(columns)) and (tied < 0.5 or _are_lists(columns))


def _is_mostly_prose(side: list[Piece]) -> bool:
    return 3 * sum(len(it.lines) for it in side if it.is_prose) > sum(len(it.lines) for it in side if not it.html)


def _is_sidebar(columns: Columns) -> bool:
    """Both are tall, are drawn apart, and have headings and text of their own that seldom stand level."""
    left, right = ([it.order for it in side] for side in columns)
    if min(map(len, columns)) <= LEAST_LINES or (max(left) > min(right) and max(right) > min(left)):
        return False
    have_headings = all(len({round(it.first.size) for it in side}) > 1 for side in columns)
    are_values = any(4 * sum(is_number(it.words) or is_label(it.words) for it in side) > len(side) for side in columns)
    return have_headings and not are_values and _tied(columns) < 0.75


def _are_lists(columns: Columns) -> bool:
    """Or tables: each is drawn whole from the top down, and names its own rows. Labels and values come in pairs."""
    if _is_sidebar(columns):
        return True
    left, right = sides = [[sorted(it, key=lambda piece: piece.left) for it in strips_of(side)] for side in columns]
    is_in_order = all(a.order < b.order for a, b in pairwise(piece for strip in left + right for piece in strip))
    are_labels = all(is_label(strip[0].words) for strip in left)
    if not is_in_order or are_labels or min(map(len, sides)) < 2 or any(is_number(it[0].words) for it in left + right):
        return False
    if all(any(is_item(it.lines[0]) for it in side) for side in columns) or _tied(columns) <= 0.75:
        return True
    if min(map(len, sides)) < LEAST_LINES or any(leading(*it) > LEADING for side in sides for it in pairwise(side)):
        return False
    across = len(columns.left) // len(left)
    return across == len(columns.right) // len(right) and (across > 1 or abs(len(left) - len(right)) > 2)
