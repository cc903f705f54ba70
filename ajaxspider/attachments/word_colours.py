"""Tells the text of a Word file that cannot be seen, because it has the colour of what is behind it."""

from collections.abc import Iterator
from typing import Any

from ajaxspider.attachments.word_xml import attribute, inherited

WHITE = "FFFFFF"
_MARKERS = {"black": "000000", "white": WHITE}  # those with which text is blotted out


def drawings_in(tree: Any) -> Iterator[Any]:
    """Those that float, and the page's own colour. Not what stands in for one in older programs."""
    found = tree.iter("{*}anchor", "{*}pict", "{*}background")
    return (it for it in found if next(it.iterancestors("{*}Fallback"), None) is None)


def has_colour_of_ground(holders: list[Any], drawings: list[Any]) -> bool:
    """``holders`` are a run and its styles. Where a drawing may be the ground, it is not known."""
    colour = (inherited(holders, "{*}rPr/{*}color") or "auto").upper()
    if colour == "AUTO":
        return False
    if (marker := inherited(holders, "{*}rPr/{*}highlight")) not in (None, "none"):
        return colour == _MARKERS.get(marker or "")
    around = list(holders[0].iterancestors())
    # The properties of a paragraph, a cell or a table are its first child.
    properties = [*(it for holder in holders for it in holder), *(it[0] for it in around)]
    for shade in (it for found in properties for it in found.iterchildren("{*}shd")):
        if attribute(shade, "val") != "clear" or attribute(shade, "fill") != "auto":
            return attribute(shade, "val") == "clear" and colour == attribute(shade, "fill").upper()
    is_styled = any(it.tag.endswith("}inline") or it[0].find("{*}tblStyle") is not None for it in around)
    return colour == WHITE and not is_styled and not any(_may_be_ground(it, around) for it in drawings)


def _may_be_ground(drawing: Any, around: list[Any]) -> bool:
    shapes = drawing.findall(".//{*}spPr")
    clear = ("{*}noFill", "{*}solidFill/*/{*}alpha[@val='0']", "{*}prstGeom[@prst='line']")
    if len(shapes) == 1 and drawing.find(".//{*}blip") is None and any(shapes[0].find(it) is not None for it in clear):
        return False
    is_in_front = drawing.get("behindDoc") in ("0", "false") and drawing.getroottree().getroot() is around[-1]
    return not is_in_front or any(it.tag.endswith("}txbxContent") for it in around)
