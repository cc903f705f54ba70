"""Finds the text that a later shape or picture covers, on a slide or among a Word file's drawings."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ajaxspider.attachments.word_xml import integer

MAX_SHAPES = 500
RIGHT_ANGLE = 5_400_000
INSET = 91440  # of a text in its box, unless it has its own


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def middle(self) -> complex:
        return complex(self.left + self.width / 2, self.top + self.height / 2)

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left <= self.width and 0 <= y - self.top <= self.height


def covered(tree: Any, *in_front: Any) -> Iterator[tuple[Any, bool]]:
    """Those of a slide, a layout or a master."""
    return covered_among(list(_still(tree)), [it for other in in_front for it in _still(other)])


def _still(tree: Any) -> Iterator[tuple[Any, Box]]:
    """The shapes that no animation moves, brings in or takes away."""
    animated = {it.get("spid") for it in tree.iterfind("{*}timing//{*}spTgt")}
    for shape, box in placed(tree):
        names = (name for it in (shape, *shape.iterancestors("{*}grpSp")) for name in it.iterfind("*/{*}cNvPr"))
        if animated.isdisjoint(it.get("id") for it in names):
            yield shape, box


def covered_among(own: list[tuple[Any, Box]], in_front: Sequence[tuple[Any, Box]] = ()) -> Iterator[tuple[Any, bool]]:
    """Each shape with text whose middle is covered, and whether all of it is known to be."""
    covers = [(at, box, _is_plain_box(it)) for at, (it, box) in enumerate([*own, *in_front]) if _is_filled(it)]
    for at, (shape, (left, top, width, height)) in enumerate(own):
        over = {it[1:] for it in covers if it[0] > at and it[1].holds(left + width / 2, top + height / 2)}
        if over and any((it.text or "").strip() for it in shape.iter("{*}t")):
            if any(it.holds(left, top) and it.holds(left + width, top + height) for it, is_box in over if is_box):
                yield shape, True
            elif shape.find(".//{*}r/{*}t") is not None:  # and not only the slide's number
                # A label on a frame covers no text, nor does a picture in the room that a text leaves.
                large = [(it, is_box) for it, is_box in over if 2 * it.width * it.height > width * height]
                if any(is_box or it.holds(*_start(shape, own[at][1])) for it, is_box in large):
                    yield shape, False


def _start(shape: Any, box: Box) -> tuple[float, float]:
    """Where the text is anchored in its box."""
    is_centred = any(shape.find(it) is not None for it in (".//{*}pPr[@algn='ctr']", ".//{*}jc"))
    down = {"ctr": 0.5, "b": 1}.get(next((it.get("anchor") for it in shape.iter("{*}bodyPr")), ""), 0)
    return box.left + (box.width / 2 if is_centred else min(INSET, box.width)), box.top + box.height * down


def placed(tree: Any) -> Iterator[tuple[Any, Box]]:
    shapes = list(tree.iter("{*}sp", "{*}wsp", "{*}pic"))[:MAX_SHAPES]
    return ((shape, box) for shape in shapes if (box := place_of(shape)))


def place_of(shape: Any) -> Box | None:
    """The upright box around it on the slide."""
    if (own := shape.find("{*}xfrm" if shape.tag.endswith("Frame") else "{*}spPr/{*}xfrm")) is None:
        return None
    box = _turned(_box(own, "off", "ext"), own)
    for group in _groups(shape):
        outer, inner = _box(group, "off", "ext"), _box(group, "chOff", "chExt")
        across, down = outer.width / (inner.width or 1), outer.height / (inner.height or 1)
        left, top = outer.left + (box.left - inner.left) * across, outer.top + (box.top - inner.top) * down
        box = _turned(Box(left, top, box.width * across, box.height * down), group)
    return box


def _groups(shape: Any) -> list[Any]:
    """The transforms of those that hold it, from the innermost."""
    return [it for group in shape.iterancestors("{*}grpSp", "{*}wgp") for it in group.iterfind("{*}grpSpPr/{*}xfrm")]


def _turned(box: Box, transform: Any) -> Box:
    """A transform mirrors, and then turns, about its own middle."""
    pivot = _box(transform, "off", "ext").middle
    turn = cmath.rect(1, math.pi / 2 * integer(transform.get("rot")) / RIGHT_ANGLE)
    across, down = (-1 if transform.get(it) in ("1", "true") else 1 for it in ("flipH", "flipV"))
    middle = pivot + complex(across * (box.middle - pivot).real, down * (box.middle - pivot).imag) * turn
    width = box.width * abs(turn.real) + box.height * abs(turn.imag)
    height = box.width * abs(turn.imag) + box.height * abs(turn.real)
    return Box(*(round(it) for it in (middle.real - width / 2, middle.imag - height / 2, width, height)))


def _box(transform: Any, corner: str, size: str) -> Box:
    def number(name: str, attribute: str) -> int:
        return next((integer(it.get(attribute), digits=15) for it in transform.iterfind(f"{{*}}{name}")), 0)

    return Box(number(corner, "x"), number(corner, "y"), number(size, "cx"), number(size, "cy"))


def _is_filled(shape: Any) -> bool:
    fills = [it for it in (*shape.iterfind("*"), *shape.iterfind("{*}spPr/*")) if it.tag.endswith("Fill")]
    if fills:
        is_filled = not fills[0].tag.endswith(("noFill", "grpFill")) and not any(map(_is_clear, fills[0].iter("{*}*")))
    else:
        is_filled = any(it.get("idx") != "0" for it in shape.iterfind("{*}style/{*}fillRef"))
    is_hidden = any(it.find("*/{*}cNvPr[@hidden]") is not None for it in (shape, *shape.iterancestors("{*}grpSp")))
    is_prompt = shape.find("{*}nvSpPr//{*}ph") is not None and shape.find(".//{*}t") is None
    return is_filled and not is_hidden and not is_prompt


def _is_clear(setting: Any) -> bool:
    return bool(setting.tag.endswith("}alpha") or (setting.tag.endswith("}alphaModFix") and setting.get("amt")))


def _is_plain_box(shape: Any) -> bool:
    """Another shape leaves its corners bare, a picture may have clear parts, and a placeholder may not be drawn."""
    is_box = any(it.get("prst") in ("rect", "roundRect") for it in shape.iterfind("{*}spPr/{*}prstGeom"))
    is_level = not any(integer(it.get("rot")) % RIGHT_ANGLE for it in (shape.find("{*}spPr/{*}xfrm"), *_groups(shape)))
    return is_box and is_level and next(shape.iter("{*}blipFill", "{*}ph"), None) is None
