"""Finds the cells that the ruled lines of a PDF's page enclose."""

import ctypes
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from math import dist
from typing import Any, Literal, NamedTuple

from liteparse.types import AnnotationRect, TextItem
from pypdfium2 import PdfMatrix, PdfPage, raw

from ajaxspider.attachments.pdf_letters import MAX_OBJECTS, Frame, Word

NEAR = 3.0  # points: rules that come so close are one, or meet
MAX_RULES = 600  # on a page. More make a map or a drawing.

Point = tuple[float, float]


class Stroke(NamedTuple):
    """The bounds of a straight stroke or of a whole shape. The sides of an outline come too."""

    left: float
    right: float
    top: float
    bottom: float
    shape: Literal["line", "side", "filled", "square", "slanting", "tip"] = "line"  # a tip has few corners

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, word: Word, margin: float = 0) -> bool:
        """Whether the word's middle is in it."""
        return (
            self.left - margin <= word.x <= self.right + margin and self.top - margin <= word.y <= self.bottom + margin
        )

    def meets(self, other: "Stroke | Word", gap: float) -> bool:
        return (
            max(self.left - other.right, other.left - self.right, self.top - other.bottom, other.top - self.bottom)
            < gap
        )


def box_of(place: AnnotationRect | TextItem) -> Stroke:
    return Stroke(place.x, place.x + place.width, place.y, place.y + place.height)


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class Grid:
    """Rules that meet. A table may be open at its sides, so their ends bound it too."""

    def __init__(self, across: list[Rule], down: list[Rule]) -> None:
        self._across, self._down = across, down
        self.xs, self.ys = _edges(down, across), _edges(across, down)

    def place(self, x: float, y: float) -> tuple[int, int] | None:
        """A point's row and column."""
        row, column = bisect(self.ys, y), bisect(self.xs, x)
        return (row - 1, column - 1) if 0 < row < len(self.ys) and 0 < column < len(self.xs) else None

    def has_wall(self, left: float, right: float, y: float) -> bool:
        return any(left < it.at < right and it.start < y < it.end for it in self._down)

    def cells(self) -> Iterator[tuple[range, range]]:
        """The rows and columns of each. It reaches right and down as far as the next rule."""
        walls, floors = _closed(self._down, self.xs, self.ys), _closed(self._across, self.ys, self.xs)
        free = {(row, column) for row in range(len(self.ys) - 1) for column in range(len(self.xs) - 1)}
        for row, column in sorted(free):
            if (row, column) not in free:
                continue
            right, bottom = column + 1, row + 1
            while (row, right) in free and (right, row) not in walls:
                right += 1
            while all((bottom, it) in free and (bottom, it) not in floors for it in range(column, right)) and not any(
                (it, bottom) in walls for it in range(column + 1, right)
            ):
                bottom += 1
            free -= {(y, x) for y in range(row, bottom) for x in range(column, right)}
            yield range(row, bottom), range(column, right)


def grids_of(strokes: Iterable[Stroke]) -> list[Grid]:
    """The smaller come first, as one may lie inside another."""
    across, down = [], []
    for stroke in strokes:
        if stroke.height <= NEAR and stroke.width > stroke.height:
            across.append(Rule(stroke.y, stroke.left, stroke.right))
        elif stroke.width <= NEAR:
            down.append(Rule(stroke.x, stroke.top, stroke.bottom))
    across, down = _joined(across), _joined(down)
    grids = list(_meeting(across, down)) if max(len(across), len(down)) <= MAX_RULES else []
    return sorted(grids, key=lambda it: (it.xs[-1] - it.xs[0]) * (it.ys[-1] - it.ys[0]))


def strokes_of(page: PdfPage, frame: Frame) -> Iterator[Stroke]:
    def bounds(points: Iterable[Point]) -> Stroke:
        xs, ys = zip(*points, strict=True)
        return Stroke(min(xs), max(xs), min(ys), max(ys))

    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    for path in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), MAX_OBJECTS):
        raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
        matrix, holder = path.get_matrix(), path.container
        while holder:
            matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
        for outline in _outlines(path.raw, matrix):
            points = [frame.point(*point) for point in outline]
            box, sides = bounds(points), [bounds(it) for it in pairwise(points)]
            if is_stroked.value:
                yield from sides if box.height < NEAR else (it._replace(shape="side") for it in sides)
            if _slants(box, sides):
                yield box._replace(shape="tip" if len(set(points)) < 5 else "slanting")
            elif fill.value:
                yield box._replace(shape="filled")
            elif len(points) == 5 and max(abs(box.width - box.height), dist(points[0], points[-1])) < 1:
                yield box._replace(shape="square")


def _slants(box: Stroke, sides: list[Stroke]) -> bool:
    """More than the round corners of a box do."""
    slanting = sum(it.width + it.height for it in sides if min(it.width, it.height) > max(it.width, it.height) / 50)
    return min(box.width, box.height) > 1 and 3 * slanting > sum(it.width + it.height for it in sides)


def _outlines(path: Any, matrix: PdfMatrix) -> Iterator[list[Point]]:
    x, y = ctypes.c_float(), ctypes.c_float()
    outline: list[Point] = []
    for at in range(min(raw.FPDFPath_CountSegments(path), MAX_OBJECTS)):
        segment = raw.FPDFPath_GetPathSegment(path, at)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:  # a curve comes as its handles
            yield from [outline] * (len(outline) > 1)
            outline = []
        outline.append(matrix.on_point(x.value, y.value))
    yield from [outline] * (len(outline) > 1)


def _joined(pieces: list[Rule]) -> list[Rule]:
    """A rule is often drawn a cell or a dash at a time."""
    levels: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not levels or piece.at - levels[-1][0].at > NEAR:
            levels.append([])
        levels[-1].append(piece)
    rules: list[Rule] = []
    for level in levels:
        at = (level[0].at + level[-1].at) / 2
        for piece in sorted(level, key=lambda it: it.start):
            if rules and rules[-1].at == at and piece.start <= rules[-1].end + NEAR:
                rules[-1] = Rule(at, rules[-1].start, max(piece.end, rules[-1].end))
            else:
                rules.append(Rule(at, piece.start, piece.end))
    return [rule for rule in rules if rule.end - rule.start > 2 * NEAR]


def _meeting(across: list[Rule], down: list[Rule]) -> Iterator[Grid]:
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for rule in down:
        met = {it for it in across if _reaches(it, rule.at) and _reaches(rule, it.at)}
        joined = [group for group in groups if group[0] & met]
        groups = [group for group in groups if not group[0] & met]
        groups.append((met.union(*(it[0] for it in joined)), [rule, *(it for group in joined for it in group[1])]))
    return (Grid(sorted(met), sorted(rules)) for met, rules in groups if len(met) > 1)


def _reaches(rule: Rule, place: float) -> bool:
    return rule.start - NEAR <= place <= rule.end + NEAR


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    edges = sorted({rule.at for rule in rules})
    first, last = min(it.start for it in crossing), max(it.end for it in crossing)
    return [first] * (first < edges[0] - 2 * NEAR) + edges + [last] * (last > edges[-1] + 2 * NEAR)


def _closed(rules: Iterable[Rule], edges: list[float], crossing: list[float]) -> set[tuple[int, int]]:
    """Each edge that has a rule, with the number of the row or column in which it has it."""
    middles = [(one + other) / 2 for one, other in pairwise(crossing)]
    return {
        (edges.index(rule.at), number)
        for rule in rules
        for number in range(bisect(middles, rule.start), bisect(middles, rule.end))
    }
