"""Reads .docx, .xlsx and .pptx files (ECMA-376). What anydoc would pass over is first rewritten as plain text."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from html import escape, unescape
from typing import Any

import anydoc
from lxml import etree

from ajaxspider.attachments import charts, date_formats, marks, slides, word, workbooks
from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.office import packed, read_office

# Parts that anydoc does not read, in the order in which they are added after the body.
HEADERS = re.compile(r"word/header\d*\.xml")
OTHER_TEXT = re.compile(
    r"(?:word/(?:footer|comments)\d*|xl/(?:comments/?\w*|drawings/drawing\d*|diagrams/data\d*|charts/chart\d*)"
    r"|ppt/comments/\w+|(?:word|ppt)/drawings/drawing\d*)\.xml"
)
BODY = re.compile(r"word/document\d*\.xml|ppt/slides/[^/]+\.xml|(?:word|ppt)/charts/chart\d*\.xml")
PARSED = re.compile(
    r"word/[^/]+\.xml|ppt/(?:notesSlides|slide\w+)/[^/]+\.xml|(?:word|ppt/slide\w+)/_rels/[^/]+\.rels"
    r"|xl/(?:workbook|sharedStrings)\.xml"
)
ANY = re.compile(".*")
SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
BINARY = re.compile(r"xl/(?:workbook|worksheets/[^/]+|comments\d*)\.bin")  # of an .xlsb
_WORD = re.compile(r"\w+")
_EMBEDDED = re.compile(rb'relationships/oleObject"|Target="[^"]*embeddings/[^"]*\.(?:docx|pptx)"')
# A sheet may be too large to hold as a tree, so these work on its bytes.
_HIDDEN_ROW = re.compile(rb'(<(?:\w+:)?(?:row|col) [^<>]*?)\bhidden="(?:1|true)"')
_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Head|Foot)er(?: [^<>]*)?>([^<]*)")
_NO_RESULT = re.compile(
    rb'<(\w+:|)c (?![^<>]*t="str")[^<>]*><\1f[^<>]*(?:/>|>[^<]*</\1f>)(?:<\1v ?/>|<\1v></\1v>)?</\1c>'
)


def read_ooxml(archive: zipfile.ZipFile, kind: anydoc.Format) -> Pieces:
    parts = {it.filename: archive.read(it) for it in archive.infolist()}
    trees = {name: _parsed(parts[name]) for name in parts if _needs_tree(name, parts[name])}
    trees = {name: tree for name, tree in trees.items() if tree is not None}
    problems = list(word.spell_out(trees)) if kind == "docx" else []
    charts.spell_out([tree for name, tree in trees.items() if "/charts/" in name])
    for name, tree in trees.items():
        if name.startswith("ppt/"):
            slides.write_symbols(tree)
        _mark_raised_runs(tree)
        for sheet in tree.iterfind("{*}sheets/{*}sheet[@state='hidden']"):  # a reader can show these again
            del sheet.attrib["state"]
        parts[name] = etree.tostring(tree)
    sheets = {name: _HIDDEN_ROW.sub(rb"\1", parts[name]) for name in parts if SHEET.fullmatch(name)}
    codes = (unescape(code.decode(errors="replace")) for sheet in sheets.values() for code in _MARGIN.findall(sheet))
    around_cells = [line for code in codes for line in workbooks.margin_lines(code)]
    for name in filter(BINARY.fullmatch, parts):
        parts[name], lines = workbooks.opened_xlsb(parts[name])
        around_cells += lines
    if "xl/styles.xml" in parts:
        parts["xl/styles.xml"] = date_formats.in_xml(parts["xl/styles.xml"])

    unshown = {name: trees.pop(name) for name in word.unshown_margins(trees)}
    yield from _as_html(_paragraphs(trees, HEADERS))
    read = []
    for piece in read_office(packed(parts | sheets), kind):
        yield marks.as_html(piece) if isinstance(piece, str) else piece
        read.append(str(piece))
    yield from _as_html(_passed_over(_paragraphs(trees, BODY), "".join(read)))
    yield from workbooks.as_html(around_cells)
    yield from _as_html(_paragraphs(trees, OTHER_TEXT))
    yield from _as_html(_paragraphs(slides.backgrounds(trees), ANY))
    yield from (f"<div hidden>{html}</div>" for html in _as_html(_paragraphs(unshown, ANY)))
    yield from problems
    if count := sum(len(_EMBEDDED.findall(parts[name])) for name in parts if name.endswith(".rels")):
        yield Unreadable("partial", f"the objects of other programs inside it are not read (it has {count:,})")
    if count := sum(len(_NO_RESULT.findall(sheet)) for sheet in sheets.values()):
        yield Unreadable("partial", f"it was saved without the results of {count:,} of its formulas")


def _needs_tree(name: str, xml: bytes) -> bool:
    is_formatted_sheet = SHEET.fullmatch(name) and b"vertAlign" in xml
    return bool(is_formatted_sheet or any(names.fullmatch(name) for names in (PARSED, BODY, OTHER_TEXT)))


def _parsed(xml: bytes) -> Any:
    return etree.fromstring(xml or b"<empty/>", etree.XMLParser(recover=True, resolve_entities=False))


def _mark_raised_runs(tree: Any) -> None:
    """Those of cells and slides. Word's also depend on its styles."""
    for properties in tree.iterfind(".//{*}r/{*}rPr"):
        position = properties.find("{*}vertAlign")
        named, offset = None if position is None else position.get("val"), properties.get("baseline", "0")
        if named == "subscript" or offset.startswith("-"):
            marks.mark_run(properties.getparent(), marks.LOWERED)
        elif named == "superscript" or offset.strip("0%"):
            marks.mark_run(properties.getparent(), marks.RAISED)


def _paragraphs(trees: dict[str, Any], names: re.Pattern[str]) -> Iterator[list[str]]:
    """The runs of text in each paragraph, comment or chart of these parts."""
    for name in sorted(filter(names.fullmatch, trees)):
        # What stands in for a drawing in an older program, and what an edit has moved away.
        etree.strip_elements(trees[name], "{*}Fallback", "{*}moveFrom", with_tail=False)
        for holder in trees[name].iter("{*}p", "{*}text"):
            runs = holder.iter("{*}t", "{*}text", "{*}tab", "{*}ptab", "{*}br")
            yield [it.text or " " for it in runs if "/math" not in it.tag]
        # A chart's series has a name, labels and numbers. In a workbook, those are cells.
        for values in () if name.startswith("xl/") else trees[name].iterfind(".//{*}ser/*"):
            yield [f"{it.text} " for it in values.iter("{*}v") if it.text]


def _passed_over(paragraphs: Iterable[list[str]], html: str) -> Iterator[list[str]]:
    """Those with a word that anydoc's reading lacks, as where it meets an element that it does not know."""
    text = unescape(re.sub("<[^>]*>", "", html))
    words = set(_WORD.findall(text))
    for runs in paragraphs:
        if any(word not in words and word not in text for run in runs for word in _WORD.findall(run)):
            yield runs


def _as_html(paragraphs: Iterable[list[str]]) -> Iterator[str]:
    """A line comes once, though the header of each section may have it."""
    lines = dict.fromkeys("".join(runs).strip() for runs in paragraphs)
    return (marks.as_html(f"<p>{escape(line)}</p>") for line in lines if line)
