"""Finds the text on a slide that a later, opaque box covers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_SHAPES = 500


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left <= self.width and 0 <= y - self.top <= self.height


def covered(tree: Any, *in_front: Any) -> Iterator[tuple[Any, bool]]:
    """Each shape with text whose middle is covered, and whether all of it is. An animation may bare anything."""
    own = list(_placed(tree))
    shapes = own + [it for other in in_front for it in _placed(other)]
    is_animated = any(it.find("{*}timing//{*}spTgt") is not None for it in (tree, *in_front))
    covers = [(at, box) for at, (shape, box) in enumerate(shapes) if _is_opaque(shape) and not is_animated]
    for at, (shape, (left, top, width, height)) in enumerate(own):
        over = [box for later, box in covers if later > at and box.holds(left + width / 2, top + height / 2)]
        if over and any((it.text or "").strip() for it in shape.iter("{*}t")):
            if any(it.holds(left, top) and it.holds(left + width, top + height) for it in over):
                yield shape, True
            elif any(2 * it.width * it.height > width * height for it in over):  # and not a label on a frame
                yield shape, False


def _placed(tree: Any) -> Iterator[tuple[Any, Box]]:
    """Those that are not turned, with their places on the slide."""
    for shape in list(tree.iter("{*}sp"))[:MAX_SHAPES]:
        own = shape.find("{*}spPr/{*}xfrm")
        groups = [it for group in shape.iterancestors("{*}grpSp") for it in group.iterfind("{*}grpSpPr/{*}xfrm")]
        if own is None or any(it.get("rot", "0") != "0" for it in (own, *groups)):
            continue
        box = _box(own, "off", "ext")
        for group in groups:
            outer, inner = _box(group, "off", "ext"), _box(group, "chOff", "chExt")
            across, down = outer.width / (inner.width or 1), outer.height / (inner.height or 1)
            left, top = outer.left + (box.left - inner.left) * across, outer.top + (box.top - inner.top) * down
            box = Box(left, top, box.width * across, box.height * down)
        yield shape, box


def _box(transform: Any, corner: str, size: str) -> Box:
    def number(name: str, attribute: str) -> int:
        text = next((it.get(attribute, "") for it in transform.iterfind(f"{{*}}{name}")), "")
        return int(text) if text.removeprefix("-").isdecimal() else 0

    return Box(number(corner, "x"), number(corner, "y"), number(size, "cx"), number(size, "cy"))


def _is_opaque(shape: Any) -> bool:
    fills = [it for it in shape.iterfind("{*}spPr/*") if it.tag.endswith("Fill")]
    if fills:
        is_filled = fills[0].tag.endswith("}solidFill") and fills[0].find(".//{*}alpha") is None
    else:
        is_filled = any(it.get("idx") != "0" for it in shape.iterfind("{*}style/{*}fillRef"))
    is_box = any(it.get("prst") in ("rect", "roundRect") for it in shape.iterfind("{*}spPr/{*}prstGeom"))
    is_hidden = any(it.find("*/{*}cNvPr[@hidden]") is not None for it in (shape, *shape.iterancestors("{*}grpSp")))
    return is_filled and is_box and not is_hidden and shape.find(".//{*}ph") is None
