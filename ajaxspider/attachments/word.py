"""Writes into a Word file's text what Word draws by itself: ticks, choices, symbols, raised figures and numbers."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from ajaxspider.attachments import marks, symbols, word_bindings, word_boxes, word_fields
from ajaxspider.attachments.contents import Unreadable
from ajaxspider.attachments.word_colours import Grounds
from ajaxspider.attachments.word_covers import covered_boxes, covers_text
from ajaxspider.attachments.word_numbers import Numbering
from ajaxspider.attachments.word_xml import (
    Styles,
    attribute,
    beside,
    inherited,
    is_deleted,
    is_on,
    new_run,
    new_text,
    value,
)

USUAL_BOXES = 5  # more lay out a page, as in a curriculum vitae or a diagram


def spell_out(trees: dict[str, Any]) -> Iterator[Unreadable]:
    """Change the parts of a document, given by their names, and tell what could not be written out."""
    styles = Styles(trees.get("word/styles.xml"))
    numbering = Numbering(trees.get("word/numbering.xml", etree.Element("none")), styles)
    lost_fields: set[str] = set()
    grounds = Grounds({name: tree for name, tree in trees.items() if name.startswith("word/")})
    _drop_unused_notes(trees)
    boxes = [it for tree in trees.values() for it in covered_boxes(tree)]
    yield from word_bindings.fill(trees)
    for name, tree in trees.items():
        if name.startswith("word/"):
            _unwrap_rows(tree)
            _join_paragraphs(tree)
            _hide_boxes_of_hidden_runs(tree, styles)
            word_boxes.move_floating(tree)
            _write_symbol_fonts(tree, styles)  # first, as what the others write needs no font
            lost_fields.update(word_fields.write_into(tree))
            _write_characters(tree)
            numbering.write_into(tree)
            _mark_runs(tree, styles, grounds)
    yield from word_fields.admitted(lost_fields)
    if (count := word_boxes.count_floating(trees.get("word/document.xml"))) > USUAL_BOXES:
        yield Unreadable(
            "partial", f"its floating text boxes, up to {count:,} on a page, are given in no order of reading"
        )
    for run in (it for box, is_whole in boxes if is_whole for it in box.iter("{*}r")):
        marks.mark_run(run, marks.HIDDEN)
    is_covered = "word/document.xml" in trees and covers_text(trees["word/document.xml"], styles)
    if is_covered or not all(is_whole for _, is_whole in boxes):
        yield Unreadable("partial", "a picture or shape in front of the text may cover some of what is given")
    if numbering.unknown_ways:
        ways = ", ".join(sorted(numbering.unknown_ways))[:100]
        yield Unreadable("partial", f"its paragraphs are numbered in figures, where Word writes them as {ways}")
    if any(next(tree.iter("{*}altChunk", "{*}subDoc"), None) is not None for tree in trees.values()):
        yield Unreadable("partial", "a part that it includes from another file or format is not read")


def _drop_unused_notes(trees: dict[str, Any]) -> None:
    """A file keeps a note whose mark was deleted."""
    for kind in ("footnote", "endnote"):
        found = (it for tree in trees.values() for it in tree.iter(f"{{*}}{kind}Reference"))
        used = {attribute(it, "id") for it in found if not is_deleted(it)}
        for note in [it for tree in trees.values() for it in tree.iterchildren(f"{{*}}{kind}")]:
            if attribute(note, "id") not in used:
                note.getparent().remove(note)


def _unwrap_rows(tree: Any) -> None:
    """anydoc passes over the rows that stand in a content control, and keeps those that were deleted."""
    for row in tree.findall(".//{*}tr/{*}trPr/{*}del/../.."):
        row.getparent().remove(row)
    for control in reversed(list(tree.iter("{*}sdt", "{*}customXml"))):
        if (holder := control.getparent()) is not None and (
            rows := control.findall("{*}sdtContent/{*}tr") or control.findall("{*}tr")
        ):
            holder[holder.index(control) : holder.index(control) + 1] = rows


def _join_paragraphs(tree: Any) -> None:
    """A large first letter is kept as a paragraph, and so is the text before a paragraph's end that was deleted."""
    joined: dict[Any, Any] = {}  # each paragraph that was emptied, with the one that has its text
    for paragraph in reversed(list(tree.iter("{*}p"))):
        is_letter = any(attribute(it, "dropCap") in ("drop", "margin") for it in paragraph.iterfind("*/{*}framePr"))
        is_open = any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{it}") is not None for it in ("del", "moveFrom"))
        rest = next(paragraph.itersiblings("{*}p", "{*}tbl"), None) if is_letter or is_open else None
        if rest is not None and rest.tag == paragraph.tag:
            rest = joined[paragraph] = joined.get(rest, rest)
            start = sum(it.tag.endswith("}pPr") for it in rest[:1])
            rest[start:start] = [it for it in paragraph if it.tag != beside(paragraph, "pPr")]


def _hide_boxes_of_hidden_runs(tree: Any, styles: Styles) -> None:
    for box in tree.iterfind(".//{*}p//{*}r//{*}txbxContent"):
        holders = _with_styles(next(box.iterancestors("{*}r")), styles)
        for run in box.iter("{*}r") if _mark_of(holders) == marks.HIDDEN else ():
            marks.mark_run(run, marks.HIDDEN)


def _write_symbol_fonts(tree: Any, styles: Styles) -> None:
    for run in tree.iterfind(".//{*}r[{*}rPr]"):
        holders = _with_styles(run, styles)
        fonts = next((found for it in holders if (found := it.find("{*}rPr/{*}rFonts")) is not None), None)
        for text in () if fonts is None else run.iterfind("{*}t"):
            text.text = symbols.in_text(attribute(fonts, "ascii") or attribute(fonts, "hAnsi"), text.text or "")


def _write_characters(tree: Any) -> None:
    for symbol in list(tree.iter("{*}sym")):
        character = symbols.in_font(attribute(symbol, "font"), int(attribute(symbol, "char") or "0", 16))
        symbol.getparent().replace(symbol, new_text(symbol.getparent(), character))  # whose run may be a formula's
    for emoji in list(tree.iter("{*}symEx")):
        emoji.getparent().replace(emoji, new_text(emoji.getparent(), chr(int(attribute(emoji, "char") or "FFFD", 16))))
    for hyphen in list(tree.iter("{*}noBreakHyphen")):
        hyphen.getparent().replace(hyphen, new_text(hyphen, "-"))
    for tab in [it for it in tree.iter("{*}ptab", "{*}tab") if it.getparent().tag.endswith("}r")]:  # and no stop
        tab.getparent().replace(tab, new_text(tab, marks.TAB))
    for strike in tree.iter("{*}dstrike"):
        if is_on(attribute(strike, "val")):
            etree.strip_elements(strike.getparent(), "{*}strike")
            strike.tag = beside(strike, "strike")
    for ruby in list(tree.iter("{*}ruby")):  # characters with their reading above them
        base, reading = (
            "".join(it.text or "" for it in ruby.iterfind(f"{{*}}{part}//{{*}}t")) for part in ("rubyBase", "rt")
        )
        ruby.getparent().replace(ruby, new_text(ruby, f"{base}({reading})"))
    for field in list(tree.iter("{*}ffData")):
        run = field.getparent().getparent()
        run.addprevious(new_run(run, _shown_by(field)))
    for art in list(tree.iterfind(".//{*}textpath[@string]")):  # WordArt, and a watermark
        if (run := next(art.iterancestors("{*}r"), None)) is not None:
            run.addnext(new_run(run, f" {art.get('string')} "))


def _mark_runs(tree: Any, styles: Styles, grounds: Grounds) -> None:
    for paragraph in tree.iter("{*}p"):
        of_paragraph = list(styles.line(value(paragraph, "{*}pPr/{*}pStyle")))
        by_paragraph = _mark_of(of_paragraph)
        holder = paragraph.getparent()  # the cell above may cover it
        is_covered = holder.tag.endswith("}tc") and value(holder, "{*}tcPr/{*}vMerge") in ("", "continue")
        is_covered = is_covered and next(holder.getparent().itersiblings("{*}tr", preceding=True), None) is not None
        for run in list(paragraph.iter("{*}r")):
            if next(run.iterancestors("{*}p")) is not paragraph:  # it is in a text box
                continue
            if run.find("{*}rPr") is None:
                mark = by_paragraph
            else:
                holders = [run, *styles.line(value(run, "{*}rPr/{*}rStyle")), *of_paragraph]
                mark = _mark_of(holders)
                if mark != marks.HIDDEN and grounds.hide(holders):
                    mark = marks.HIDDEN
                    run.addnext(new_run(run, " "))  # it still takes room
            if mark or is_covered:
                marks.mark_run(run, marks.HIDDEN if is_covered else mark)


def _with_styles(run: Any, styles: Styles) -> list[Any]:
    """A run, its styles and its paragraph's, in the order in which their settings count."""
    holders = [run, *styles.line(value(run, "{*}rPr/{*}rStyle"))]
    if (paragraph := next(run.iterancestors("{*}p"), None)) is not None:
        holders += styles.line(value(paragraph, "{*}pPr/{*}pStyle"))
    return holders


def _mark_of(holders: list[Any]) -> str:
    if is_on(inherited(holders, "{*}rPr/{*}vanish")):
        return marks.HIDDEN
    position = inherited(holders, "{*}rPr/{*}vertAlign") or ""
    return {"superscript": marks.RAISED, "subscript": marks.LOWERED}.get(position, "")


def _shown_by(field: Any) -> str:
    """A field of a form keeps its tick or its choice among its settings."""
    if (box := field.find("{*}checkBox")) is not None:
        return "☒" if is_on(value(box, "{*}default" if box.find("{*}checked") is None else "{*}checked")) else "☐"
    choices = [attribute(entry, "val") for entry in field.iterfind("{*}ddList/{*}listEntry")]
    chosen = int(value(field, "{*}ddList/{*}result") or value(field, "{*}ddList/{*}default") or 0)
    return choices[chosen] if 0 <= chosen < len(choices) else ""
