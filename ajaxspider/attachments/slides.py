"""What a slide shows beside its own plain text: its lists' numbers, its symbols, and its layout's and master's text."""

import posixpath
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from lxml import etree

from ajaxspider.attachments import marks, numerals, symbols
from ajaxspider.attachments.contents import Unreadable, listed
from ajaxspider.attachments.package_links import link_of, links
from ajaxspider.attachments.slide_covers import covered
from ajaxspider.attachments.slide_order import arrange
from ajaxspider.attachments.word_xml import beside, integer, new_run

# A way of numbering is named by its figures and by what stands around them, as in "alphaLcParenR".
_SCHEME = re.compile(r"(.*?)(Period|ParenR|ParenBoth|Plain|Minus|)$")
_HOLDERS = ".//{*}nvPr/{*}ph/../../.."
_AROUND = {"Period": "{}.", "ParenR": "{})", "ParenBoth": "({})", "Minus": "{}-"}
_WAYS = {
    "arabic": "decimal",
    "arabicDb": "decimalFullWidth",
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    **dict.fromkeys(("circleNumDb", "circleNumWdWhite", "circleNumWdBlack"), "decimalEnclosedCircle"),
    **dict.fromkeys(("ea1Chs", "ea1Cht", "ea1JpnChsDb"), "chineseCounting"),
}


def spell_out(tree: Any) -> Iterator[Unreadable]:
    for body in tree.iter("{*}txBody"):
        yield from _write_numbers(body)
        for text in body.iter("{*}t"):
            text.text = (text.text or "").replace("\t", marks.TAB)
    for name in tree.iterfind(".//{*}cNvPr[@hidden]"):
        # A sheet's buttons and boxes are hidden here, because Excel draws them from another part.
        is_hidden = name.get("hidden") in ("1", "true") and name.find(".//{*}compatExt") is None
        for run in name.getparent().getparent().iter("{*}r", "{*}fld") if is_hidden else ():
            marks.mark_run(run, marks.HIDDEN)


def lay_out(trees: dict[str, Any]) -> Iterator[Unreadable]:
    """Number and order each slide, and hide its covered text. The slides are named on which more may be covered."""
    if (deck := trees.get("ppt/presentation.xml")) is None:
        return
    for notes in (trees[name] for name in trees if name.startswith("ppt/notesSlides/")):
        for field in notes.findall(".//{*}fld[@type='slidenum']"):
            if field.getparent().find("{*}r") is None:  # alone, it numbers a page of printed notes
                field.getparent().remove(field)
    targets = {it.id: it.target for it in links("ppt/presentation.xml", trees)}
    names, numbers = [targets.get(link_of(it), "") for it in deck.iterfind("{*}sldIdLst/{*}sldId")], list[int]()
    for number, slide in ((number, trees[name]) for number, name in enumerate(names, 1) if name in trees):
        for text in slide.iterfind(".//{*}fld[@type='slidenum']/{*}t"):
            text.text = str(integer(deck.get("firstSlideNum", "1")) + number - 1)
        shapes = list(covered(slide))
        numbers += [number] * (not all(is_whole for _, is_whole in shapes))
        for run in (it for shape, is_whole in shapes if is_whole for it in shape.iter("{*}r", "{*}fld")):
            marks.mark_run(run, marks.HIDDEN)
        arrange(slide)
        for holder in slide.findall(".//{*}ph[@type='sldNum']"):  # which anydoc would leave out
            holder.getparent().remove(holder)
    if numbers:
        yield Unreadable(
            "partial", f"a picture or shape may cover some of the text on {listed('slide', numbers, len(names))}"
        )


def _write_numbers(body: Any) -> Iterator[Unreadable]:
    """anydoc counts on where PowerPoint starts again: after a paragraph of the same level that is not in the list."""
    counts: dict[int, tuple[tuple[str, int], int]] = {}  # by level: the list's way and start, and its last number
    styles = body.findall("{*}lstStyle/*")
    for paragraph in body.iterfind("{*}p"):
        if not any(it.text for it in paragraph.iter("{*}t")):
            continue
        own = paragraph.find("{*}pPr")
        level = 0 if own is None else int(own.get("lvl", 0))
        holders = [*paragraph.iterfind("{*}pPr"), *(it for it in styles if it.tag.endswith(f"}}lvl{level + 1}pPr"))]
        kinds = ("{*}buAutoNum", "{*}buNone", "{*}buChar", "{*}buBlip")
        bullet = next((it for holder in holders for it in holder.iterchildren(*kinds)), None)
        last_list, last = counts.get(level, (None, 0))
        counts = {depth: it for depth, it in counts.items() if depth < level}
        if bullet is None or not bullet.tag.endswith("}buAutoNum"):
            continue
        scheme, start = this_list = bullet.get("type", ""), int(bullet.get("startAt", 1))
        counts[level] = this_list, (number := last + 1 if this_list == last_list else start)
        figures, around = _SCHEME.findall(scheme)[0]
        if (label := numerals.written(number, _WAYS.get(figures, ""))) is None:
            yield Unreadable(
                "partial", f"a list is numbered in figures, where PowerPoint writes them as {figures[:40]}"
            )
        if own is None:
            paragraph.insert(0, own := etree.Element(beside(paragraph, "pPr")))
        etree.strip_elements(own, "{*}buAutoNum")
        etree.SubElement(own, beside(own, "buNone"))
        own.addnext(new_run(paragraph, _AROUND.get(around, "{}").format(label or number) + " "))


def write_symbols(tree: Any) -> None:
    """Those of slides, of drawings and of the runs in cells."""
    for run in tree.iterfind(".//{*}r"):
        for font in run.iterfind("{*}rPr/*"):
            for text in run.iterfind("{*}t") if font.tag.endswith(("}latin", "}sym", "}rFont")) else ():
                is_whole = not font.tag.endswith("}sym")  # a font for symbols draws only the private characters
                text.text = symbols.in_text(font.get("typeface") or font.get("val", ""), text.text or "", is_whole)


def backgrounds(trees: dict[str, Any]) -> dict[str, Any]:
    """The layouts and masters that show behind a slide, without their placeholders, which only prompt the author."""
    shown: dict[str, Any] = {}
    unseen: dict[str, set[Any]] = {}  # the shapes that are covered on every slide
    for slide in [name for name in trees if posixpath.dirname(name) == "ppt/slides"]:
        for layout in _behind(slide, "slideLayout", trees):
            layers = [*_behind(layout, "slideMaster", trees), layout, slide]
            for at, name in reversed(list(enumerate(layers[:-1], 1))):
                if name in shown and not unseen[name]:  # all of it has been seen, as is usual after one slide
                    continue
                shown[name] = trees[name]
                shapes = {it for it, is_whole in covered(trees[name], *map(trees.get, layers[at:])) if is_whole}
                unseen[name] = unseen.get(name, shapes) & shapes
    for name, tree in shown.items():
        for shape in (*tree.findall(_HOLDERS), *unseen[name]):
            shape.clear()
        etree.strip_elements(tree, "{*}fld")
    return shown


def place_holders(trees: dict[str, Any]) -> None:
    """A placeholder that was not moved has its place from the layout, by its index, or from the master, by its type."""
    for folder, kind, key in (("ppt/slideLayouts", "slideMaster", "type"), ("ppt/slides", "slideLayout", "idx")):
        for name in (it for it in trees if posixpath.dirname(it) == folder):
            models = (it for other in _linked(name, kind, trees) for it in trees[other].iterfind(_HOLDERS))
            places = {it.find(".//{*}ph").get(key): it.find("{*}spPr/{*}xfrm") for it in models}
            for holder in trees[name].findall(_HOLDERS):
                own, place = holder.find("{*}spPr"), places.get(holder.find(".//{*}ph").get(key))
                if own is not None and own.find("{*}xfrm") is None and place is not None:
                    own.insert(0, deepcopy(place))


def _behind(name: str, kind: str, trees: dict[str, Any]) -> Iterator[str]:
    if trees[name].get("showMasterSp") not in ("0", "false"):
        yield from _linked(name, kind, trees)


def _linked(name: str, kind: str, trees: dict[str, Any]) -> Iterator[str]:
    return (it.target for it in links(name, trees) if it.kind == kind and it.target in trees)
