"""Reads .docx, .xlsx and .pptx files (ECMA-376). What anydoc would pass over is first rewritten as plain text."""

import io
import re
import zipfile
from collections.abc import Iterator
from html import escape
from typing import Any

import anydoc
from lxml import etree

from ajaxspider.attachments import marks, word
from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.office import read_office

# Parts that anydoc does not read, in the order in which they are added after the body.
HEADERS = re.compile(r"word/header\d*\.xml")
OTHER_TEXT = re.compile(
    r"(?:word/(?:footer|comments)\d*|xl/(?:comments/?\w*|drawings/drawing\d*|diagrams/data\d*)|ppt/comments/\w+)\.xml"
)
PARSED = re.compile(r"word/[^/]+\.xml|ppt/(?:notesS|s)lides/[^/]+\.xml|xl/(?:workbook|sharedStrings)\.xml")
SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
# A sheet may be too large to hold as a tree, so these work on its bytes.
_HIDDEN_ROW = re.compile(rb'(<(?:\w+:)?(?:row|col) [^<>]*?)\bhidden="(?:1|true)"')
_NO_RESULT = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


def read_ooxml(archive: zipfile.ZipFile, kind: anydoc.Format) -> Pieces:
    parts = {it.filename: archive.read(it) for it in archive.infolist()}
    trees = {name: _parsed(parts[name]) for name in parts if _needs_tree(name, parts[name])}
    trees = {name: tree for name, tree in trees.items() if tree is not None}
    if kind == "docx":
        word.spell_out(trees)
    for name, tree in trees.items():
        _mark_raised_runs(tree)
        for sheet in tree.iterfind("{*}sheets/{*}sheet[@state='hidden']"):  # a reader can show these again
            del sheet.attrib["state"]
        parts[name] = etree.tostring(tree)
    sheets = {name: _HIDDEN_ROW.sub(rb"\1", parts[name]) for name in parts if SHEET.fullmatch(name)}

    yield from _paragraphs(trees, HEADERS)
    for piece in read_office(_packed(parts | sheets), kind):
        yield marks.as_html(piece) if isinstance(piece, str) else piece
    yield from _paragraphs(trees, OTHER_TEXT)
    if count := sum(len(_NO_RESULT.findall(sheet)) for sheet in sheets.values()):
        yield Unreadable("partial", f"it was saved without the results of {count:,} of its formulas")


def _needs_tree(name: str, xml: bytes) -> bool:
    return bool(PARSED.fullmatch(name) or OTHER_TEXT.fullmatch(name) or (SHEET.fullmatch(name) and b"vertAlign" in xml))


def _parsed(xml: bytes) -> Any:
    return etree.fromstring(xml or b"<empty/>", etree.XMLParser(recover=True, resolve_entities=False))


def _packed(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def _mark_raised_runs(tree: Any) -> None:
    """Those of cells and slides. Word's also depend on its styles."""
    for properties in tree.iterfind(".//{*}r/{*}rPr"):
        position = properties.find("{*}vertAlign")
        named, offset = None if position is None else position.get("val"), properties.get("baseline", "0")
        if named == "subscript" or offset.startswith("-"):
            marks.mark_run(properties.getparent(), marks.LOWERED)
        elif named == "superscript" or offset.strip("0%"):
            marks.mark_run(properties.getparent(), marks.RAISED)


def _paragraphs(trees: dict[str, Any], names: re.Pattern[str]) -> Iterator[str]:
    """The text of these parts. A line that several have, as the headers of a document's sections do, comes once."""
    holders = ("{*}p", "{*}text")  # a paragraph, and a cell's or a slide's comment
    lines = (
        "".join(it.text or " " for it in holder.iter("{*}t", "{*}tab", "{*}br", "{*}text"))
        for name in sorted(filter(names.fullmatch, trees))
        for holder in trees[name].iter(*holders)
    )
    return (marks.as_html(f"<p>{escape(line)}</p>") for line in dict.fromkeys(map(str.strip, lines)) if line)
