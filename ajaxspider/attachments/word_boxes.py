"""Gives the floating text boxes of a Word file a place in its text."""

from itertools import islice, takewhile
from typing import Any

from lxml import etree

from ajaxspider.attachments.word_xml import attribute, beside, value

LONGEST_PASSAGE = 12  # paragraphs that a box may stand beside
_NEW_STARTS = (".//{*}txbxContent", "{*}pPr/{*}pageBreakBefore", ".//{*}lastRenderedPageBreak")


def move_floating(tree: Any) -> None:
    """A text box may be anchored in the middle of a word, though it is drawn elsewhere. It goes after the paragraph."""
    boxes = list(tree.iter("{*}txbxContent"))
    holders = (next(it.iterancestors("{*}p"), None) for it in boxes)
    ends = {it: _end_of_passage(it) for it in dict.fromkeys(holders) if it is not None}
    for box in boxes:
        box.tag = beside(tree, "txbxContent")  # the strict format has it in a namespace that anydoc does not know
        around = list(takewhile(lambda it: not it.tag.endswith("}r"), box.iterancestors()))
        is_floating = any(it.tag.endswith("}anchor") or "position:absolute" in it.get("style", "") for it in around)
        paragraph = next(box.iterancestors("{*}p", "{*}del", "{*}moveFrom"), None)
        if is_floating and paragraph is not None and paragraph.tag.endswith("}p") and paragraph not in around:
            if sum(bool(_own_text(it)) for it in box.iter("{*}p")) > 1:
                paragraph = ends[paragraph]
            etree.SubElement(paragraph, beside(paragraph, "r")).append(around[-1])


def _end_of_passage(paragraph: Any) -> Any:
    """A box of several lines stands beside several, such as those of an address, and must not come between them."""
    for following in islice(paragraph.itersiblings("{*}p", "{*}tbl"), LONGEST_PASSAGE):
        if not _goes_on(paragraph, following):
            break
        paragraph = following
    return paragraph


def _goes_on(paragraph: Any, following: Any) -> bool:
    """Both have text in one style, no sentence or page ends between them, and the second has no box of its own."""
    breaks = (attribute(it, "type") for one in (paragraph, following) for it in one.iterfind("{*}r/{*}br"))
    if "page" in breaks or any(following.find(it) is not None for it in _NEW_STARTS):
        return False
    text, styles = _own_text(paragraph), {value(it, "{*}pPr/{*}pStyle") for it in (paragraph, following)}
    is_alike = following.tag == paragraph.tag and len(styles) == 1
    return is_alike and bool(text and _own_text(following)) and text[-1] not in ".!?。！？"


def _own_text(paragraph: Any) -> str:
    own = (it for it in paragraph.iter("{*}t") if next(it.iterancestors("{*}p"), None) is paragraph)
    return "".join(it.text or "" for it in own).strip()


def count_floating(tree: Any) -> int:
    """The most that hang on one paragraph, and so on one page."""
    paragraphs = () if tree is None else tree.iterfind("{*}body//{*}p")
    boxes = (it.iterfind(".//{*}anchor//{*}txbxContent") for it in paragraphs)
    return max((sum(box.find(".//{*}t") is not None for box in it) for it in boxes), default=0)
