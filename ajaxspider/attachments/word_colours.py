"""Tells the text of a Word file that cannot be seen, because it has the colour of what is behind it."""

from typing import Any

from ajaxspider.attachments.marks import TAB
from ajaxspider.attachments.word_xml import attribute, inherited

WHITE = "FFFFFF"
_MARKERS = {"black": "000000", "white": WHITE}  # those with which text is blotted out
_EFFECTS = tuple(f"}}{it}" for it in ("outline", "shadow", "emboss", "imprint", "textFill", "textOutline", "glow"))
_CLEAR = ("{*}noFill", "{*}solidFill/*/{*}alpha[@val='0']", "{*}prstGeom[@prst='line']")


class Grounds:
    """Where a drawing floats on the page is not known. So white text counts as seen if any might lie behind it."""

    def __init__(self, trees: dict[str, Any]) -> None:
        found = ((name, it) for name in trees for it in trees[name].iter("{*}anchor", "{*}pict", "{*}background"))
        filled = [(name, it) for name, it in found if is_filled(it)]
        self._may_back_boxes = bool(filled)
        self._may_back_text = any(name != "word/document.xml" or it.get("behindDoc") != "0" for name, it in filled)

    def hide(self, holders: list[Any]) -> bool:
        """``holders`` are a run and its styles."""
        colour = (inherited(holders, "{*}rPr/{*}color") or "auto").upper()
        marker = inherited(holders, "{*}rPr/{*}highlight")
        if colour == "AUTO" and marker == "black":  # it turns white on a dark shade, but not under a marker
            colour = _MARKERS[marker]
        if colour == "AUTO" or not any((it.text or "").strip(f" {TAB}") for it in holders[0].iterfind("{*}t")):
            return False
        if any(it.tag.endswith(_EFFECTS) for holder in holders for it in holder.iterfind("{*}rPr/{*}*")):
            return False
        if marker not in (None, "none"):
            return colour == _MARKERS.get(marker or "")
        around = list(holders[0].iterancestors())
        # The properties of a paragraph, a cell or a table are its first child.
        properties = [*(it for holder in holders for it in holder), *(it[0] for it in around)]
        for shade in (it for found in properties for it in found.iterchildren("{*}shd")):
            if attribute(shade, "val") != "clear" or attribute(shade, "fill") != "auto":
                return attribute(shade, "val") == "clear" and colour == attribute(shade, "fill").upper()
        is_styled = any(it.tag.endswith("}inline") or it[0].find("{*}tblStyle") is not None for it in around)
        is_boxed = any(it.tag.endswith("}txbxContent") for it in around)
        return colour == WHITE and not is_styled and not (self._may_back_boxes if is_boxed else self._may_back_text)


def is_filled(drawing: Any) -> bool:
    shapes = drawing.findall(".//{*}spPr")
    is_clear = len(shapes) == 1 and any(shapes[0].find(it) is not None for it in _CLEAR)
    return not is_clear or drawing.find(".//{*}blip") is not None
