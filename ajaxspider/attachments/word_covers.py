"""Tells whether a drawing of a Word file lies in front of text. How much it covers is known only from a layout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from lxml import etree

from ajaxspider.attachments.slide_covers import MAX_SHAPES, Box, covered_among, placed
from ajaxspider.attachments.word_colours import is_filled
from ajaxspider.attachments.word_xml import Styles, attribute, inherited, integer, is_deleted, is_on

EMUS = 635  # a drawing's units in one of a page's
_PAGE_ENDS = etree.XPath(  # before a drawing in its paragraph
    "count(ancestor::*[local-name()='r'][1]/preceding-sibling::*/*[@*='page' or local-name()='lastRenderedPageBreak'])"
)


def covers_text(body: Any, styles: Styles) -> bool:
    """It is known for the start of a drawing's own paragraph, and of any under a drawing as high as the page."""
    size, margins = body.find(".//{*}pgSz"), body.find(".//{*}pgMar")
    if size is None or margins is None:
        return False
    left, top, below = (EMUS * abs(integer(attribute(margins, it))) for it in ("left", "top", "bottom"))
    height = EMUS * integer(attribute(size, "h")) - top - below
    for drawing in body.iterfind(".//{*}p/{*}r//{*}anchor[@behindDoc='0'][{*}wrapNone]"):
        own = next(drawing.iterancestors("{*}p"))
        if not is_filled(drawing) or drawing.find(".//{*}spPr/*//{*}alpha") is not None:
            continue
        if _reach(drawing, "H", "cx", left) > 0 and (reach := _reach(drawing, "V", "cy", top)) > 0:
            is_on_own = drawing.find("{*}positionV").get("relativeFrom") in ("paragraph", "line")
            under = chain([own], own.itersiblings("{*}p")) if reach >= height else [own] * is_on_own
            if any(_starts_at_margin(it, styles) for it in _until_new_page(under)):
                return True
    return False


def covered_boxes(body: Any) -> Iterator[tuple[Any, bool]]:
    """As on a slide, among the drawings that hang on one paragraph and are measured from the same edges."""
    piles = defaultdict[tuple[Any, ...], list[tuple[Any, Box]]](list)
    drawings = sorted(body.iterfind(".//{*}p//{*}anchor"), key=lambda it: it.get("relativeHeight", "").zfill(10))
    for drawing in sorted(drawings, key=lambda it: not is_on(it.get("behindDoc"))):
        offsets = drawing.findall("*/{*}posOffset")
        if len(offsets) == 2 and _is_drawn(drawing):
            left, top = (integer(it.text) for it in offsets)
            for corner in drawing.iterfind("*/*/*/*/{*}xfrm/{*}off"):  # the outermost shape's own place does not count
                left, top = left - integer(corner.get("x")), top - integer(corner.get("y"))
            pile = piles[
                next(drawing.iterancestors("{*}p")),
                _PAGE_ENDS(drawing),
                *(it.getparent().get("relativeFrom") for it in offsets),
            ]
            for shape, box in placed(drawing):
                if next(shape.iterancestors("{*}anchor", "{*}inline")) is drawing:  # and not in the text of a box
                    pile.append((shape, box._replace(left=box.left + left, top=box.top + top)))
    return (it for pile in piles.values() for it in covered_among(pile[:MAX_SHAPES]))


def _is_drawn(drawing: Any) -> bool:
    run = next(drawing.iterancestors("{*}r"), drawing)
    is_hidden = (
        any(is_on(it.get("hidden")) for it in drawing.iterfind("{*}docPr")) or run.find("{*}rPr/{*}vanish") is not None
    )
    return not is_hidden and not is_deleted(drawing)


def _reach(drawing: Any, axis: str, size: str, margin: int) -> int:
    """How far past the start of the text it goes, or 0 if it does not lie over that start."""
    place, extent = drawing.find(f"{{*}}position{axis}"), drawing.find("{*}extent")
    if place is None or extent is None or place.findtext("{*}align") not in (None, "left", "top"):
        return 0
    if (frame := place.get("relativeFrom")) not in ("page", "margin", "column", "paragraph", "line"):
        return 0
    start = integer(place.findtext("{*}posOffset")) - margin * (frame == "page")
    return start + integer(extent.get(size)) if start <= 0 else 0


def _until_new_page(paragraphs: Iterable[Any]) -> Iterator[Any]:
    for at, paragraph in enumerate(paragraphs):
        breaks = [it for it in paragraph.iterfind("{*}r/{*}br") if attribute(it, "type") == "page"]
        if breaks or (at and paragraph.find("{*}r/{*}lastRenderedPageBreak") is not None):
            return
        yield paragraph
        if paragraph.find("{*}pPr/{*}sectPr") is not None:
            return


def _starts_at_margin(paragraph: Any, styles: Styles) -> bool:
    holders = [paragraph, *styles.line(inherited([paragraph], "{*}pPr/{*}pStyle"))]
    is_indented = any(it.find("{*}pPr/{*}ind") is not None for it in holders)
    is_left = inherited(holders, "{*}pPr/{*}jc") in (None, "left", "start", "both")
    return is_left and not is_indented and (paragraph.findtext("{*}r/{*}t") or "")[:1].isalnum()
