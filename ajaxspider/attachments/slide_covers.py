"""Finds the text that a later shape or picture covers, on a slide or among a Word file's drawings."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

MAX_SHAPES = 500
INSET = 91440  # of a text in its box, unless it has its own


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left <= self.width and 0 <= y - self.top <= self.height


def covered(tree: Any, *in_front: Any) -> Iterator[tuple[Any, bool]]:
    """Those of a slide, a layout or a master. An animation may bare anything."""
    if all(it.find("{*}timing//{*}spTgt") is None for it in (tree, *in_front)):
        yield from covered_among(list(placed(tree)), [it for other in in_front for it in placed(other)])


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
    """Those that are not turned, with their places on the slide."""
    for shape in list(tree.iter("{*}sp", "{*}wsp", "{*}pic"))[:MAX_SHAPES]:
        own = shape.find("{*}spPr/{*}xfrm")
        groups = [
            it for group in shape.iterancestors("{*}grpSp", "{*}wgp") for it in group.iterfind("{*}grpSpPr/{*}xfrm")
        ]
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
    return is_box and next(shape.iter("{*}blipFill", "{*}ph"), None) is None
