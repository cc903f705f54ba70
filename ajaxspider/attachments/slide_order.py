"""Puts a slide's shapes into the order in which they are read. The file has them from the back to the front."""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import Any, NamedTuple

from ajaxspider.attachments.drawing_order import drawn_together
from ajaxspider.attachments.slide_covers import place_of

MAX_BLOCKS = 200  # in one group. More make a drawing, which has no order.
_KINDS = ("{*}sp", "{*}graphicFrame", "{*}grpSp")
_TITLES = ("title", "ctrTitle")


class Span(NamedTuple):
    start: float
    end: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


class Block(NamedTuple):
    """A shape or a group that has something to read."""

    layer: int
    shape: Any
    spans: tuple[Span, Span]  # down and across


DOWN, ACROSS = 0, 1
Parts = list[list[Block]]


def arrange(slide: Any) -> None:
    """The title comes first and the slide's number last, and a group stays together."""
    for holder in [it for it in slide.iter("{*}ph") if it.get("type") in _TITLES][1:]:  # a copy heads only its part
        holder.getparent().remove(holder)
    for group in list(slide.iter("{*}spTree", "{*}grpSp")):
        shapes = [it for it in group.iterchildren(*_KINDS) if _texts_in(it)]
        titles, numbers = _holding(shapes, *_TITLES), _holding(shapes, "sldNum")
        others = [it for it in shapes if it not in (*titles, *numbers)]
        if len(placed := list(filter(None, starmap(_block, enumerate(others))))) == len(others) <= MAX_BLOCKS:
            others = [it.shape for it in _in_order(placed)]
        group.extend([*titles, *others, *numbers])


def _texts_in(shape: Any) -> list[Any]:
    """A table or a chart counts as one."""
    found = shape.iter("{*}sp", "{*}graphicFrame")
    return [it for it in found if it.tag.endswith("Frame") or any((run.text or "").strip() for run in it.iter("{*}t"))]


def _holding(shapes: list[Any], *kinds: str) -> list[Any]:
    """The placeholders of these kinds."""
    return [shape for shape in shapes for it in shape.iterfind("{*}nvSpPr/{*}nvPr/{*}ph") if it.get("type") in kinds]


def _block(layer: int, shape: Any) -> Block | None:
    if not (boxes := list(filter(None, map(place_of, _texts_in(shape))))):
        return None
    down = Span(min(it.top for it in boxes), max(it.top + it.height for it in boxes))
    return Block(layer, shape, (down, Span(min(it.left for it in boxes), max(it.left + it.width for it in boxes))))


def _in_order(blocks: Sequence[Block]) -> list[Block]:
    """Where both rows and columns would do, the order of drawing decides between them, and then the wider gap."""
    rows, columns = _parted(blocks, DOWN), _parted(blocks, ACROSS)
    if len(rows) == len(columns) == 1 or not blocks:
        return sorted(blocks, key=lambda it: it.layer)
    if len(drawn := max(_as_drawn(rows), _as_drawn(columns), key=len)) > 1:
        parts = drawn
    elif len(columns) == 1:
        parts = _with_whole_columns(rows)
    elif len(rows) == 1:
        parts = columns
    else:
        parts = rows if _cost(rows, DOWN) <= _cost(columns, ACROSS) else columns
    return [block for part in parts for block in _in_order(part)]


def _parted(blocks: Sequence[Block], axis: int) -> Parts:
    """A box is often larger than its text, so two are apart unless one reaches the middle of the other."""
    ordered = sorted(blocks, key=lambda it: it.spans[axis].middle)
    spans = [it.spans[axis] for it in ordered]
    cuts = [
        at
        for at in range(1, len(spans))
        if spans[at - 1].middle < min(it.start for it in spans[at:])
        and max(it.end for it in spans[:at]) < spans[at].middle
    ]
    return [ordered[start:end] for start, end in pairwise([0, *cuts, len(ordered)])]


def _as_drawn(parts: Parts) -> Parts:
    """Joined, except where all that comes before is also drawn before."""
    cuts = drawn_together([[it.layer for it in part] for part in parts])
    return [[it for part in parts[start:end] for it in part] for start, end in pairwise(cuts)]


def _with_whole_columns(rows: Parts) -> Parts:
    """Rows that have a gap in common are joined, as they may be columns between two wide blocks."""
    parts = rows[:1]
    for row in rows[1:]:
        if len(_parted(parts[-1], ACROSS)) > 1 and len(_parted(parts[-1] + row, ACROSS)) > 1:
            parts[-1] = parts[-1] + row
        else:
            parts.append(row)
    return parts


def _cost(parts: Parts, axis: int) -> tuple[int, float]:
    """How often the drawing goes back to an earlier part, and how near the parts come to each other."""
    drawn = sorted((block.layer, at) for at, part in enumerate(parts) for block in part)
    ends = [Span(min(it.spans[axis].start for it in part), max(it.spans[axis].end for it in part)) for part in parts]
    return sum(b < a for (_, a), (_, b) in pairwise(drawn)), min(one.end - other.start for one, other in pairwise(ends))
