"""Reads .docx, .xlsx and .pptx files (ECMA-376). What anydoc would pass over is first rewritten as plain text."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from html import escape, unescape
from typing import Any

import anydoc
from lxml import etree

from ajaxspider.attachments import (
    cell_comments,
    charts,
    drawings,
    marks,
    number_formats,
    slides,
    symbols,
    word,
    workbooks,
)
from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.office import packed, read_office
from ajaxspider.attachments.word_margins import unshown_margins
from ajaxspider.attachments.word_numbers import note_labels, write_own_marks
from ajaxspider.attachments.word_xml import beside
from ajaxspider.attachments.xlsx_doubts import xlsx_doubts

# Parts that anydoc does not read.
HEADERS = re.compile(r"word/header\d*\.xml")
FOOTERS_AND_COMMENTS = re.compile(r"word/(?:footer|comments)\d*\.xml")
OTHER_TEXT = re.compile(r"(?:xl/(?:threadedC|c)omments/?\w*|ppt/comments/\w+|\w+/drawings/drawing\d*)\.xml")
BODY = re.compile(r"word/document\d*\.xml|ppt/slides/[^/]+\.xml")
PARSED = re.compile(
    r"word/[^/]+\.xml|ppt/(?:notesSlides|slide\w+)/[^/]+\.xml|(?:word|ppt/slide\w+)/_rels/[^/]+\.rels"
    r"|ppt/(?:_rels/)?presentation\.xml(?:\.rels)?|xl/(?:worksheets/)?_rels/[^/]+\.xml\.rels"
    r"|customXml/item\w*\.xml|xl/(?:workbook|sharedStrings|styles)\.xml|xl/drawings/[^/]+\.vml|docProps/(?:app|core)\.xml"
)
ANY = re.compile(".*")
SHEET = re.compile(r"xl/(?:work|chart)sheets/[^/]+\.xml")
BINARY = re.compile(r"xl/(?:workbook|worksheets/[^/]+|comments\d*)\.bin")  # of an .xlsb
_OF_OFFICE = re.compile("microsoft|openxmlformats|ooxml")  # namespaces
_NOT_A_WORD = re.compile(r"\W+")
_NEAR = 2000  # characters
_EMBEDDED = re.compile(rb'relationships/(?:oleObject|control)"|Target="[^"]*embeddings/[^"]*\.(?:docx|pptx)"')
_FROM_1904 = re.compile(rb'date1904="(?:1|true)"')
_ESCAPED = re.compile("(?:_x[0-9A-Fa-f]{4}_)+")  # how a cell or a slide keeps what XML cannot, such as a line's end
_NO_LETTER = re.compile(f"[{symbols.UNKNOWN}\uf020-\uf0ff]")
# A sheet may be too large to hold as a tree, so these work on its bytes.
_HIDDEN_ROW = re.compile(rb'(<(?:\w+:)?(?:row|col) [^<>]*?)\bhidden="(?:1|true)"')
_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Head|Foot)er(?: [^<>]*)?>([^<]*)")


def read_ooxml(archive: zipfile.ZipFile, kind: anydoc.Format, least_objects: int = 0) -> Pieces:
    """``least_objects`` are the embedded ones of the file that it was converted from."""
    parts = {it.filename: archive.read(it) for it in archive.infolist()}
    from_1904 = bool(_FROM_1904.search(parts.get("xl/workbook.xml", b"")))
    unknown, said = 0, set()
    for piece in number_formats.finished(_pieces(parts, kind), from_1904):
        if isinstance(piece, str):
            unknown += len(_NO_LETTER.findall(piece))
            yield marks.as_html(piece if kind == "docx" else _ESCAPED.sub(_unescaped, piece))
        elif str(piece) not in said:
            said.add(str(piece))
            yield piece
    if unknown:
        yield Unreadable("partial", f"{unknown:,} of its symbols have no known letter")
    embedded = sum(len(_EMBEDDED.findall(parts[name])) for name in parts if name.endswith(".rels"))
    if count := max(embedded, least_objects):
        yield Unreadable("partial", f"the objects of other programs inside it are not read (it has {count:,})")


def _pieces(parts: dict[str, bytes], kind: anydoc.Format) -> Pieces:
    trees = {name: _parsed(parts[name]) for name in parts if _needs_tree(name, parts[name])}
    trees = {name: tree for name, tree in trees.items() if tree is not None}
    labels = note_labels(trees["word/document.xml"]) if "word/document.xml" in trees else {}
    for name in trees.keys() & {"word/footnotes.xml", "word/endnotes.xml"}:
        write_own_marks(trees[name], labels)
    problems = list(_spell_out(trees, kind))
    drawn = drawings.Drawings(trees)
    parts = parts | {name: etree.tostring(tree) for name, tree in trees.items()} | drawn.stand_ins
    sheets = {name: _HIDDEN_ROW.sub(rb"\1", parts[name]) for name in parts if SHEET.fullmatch(name)}
    codes = (unescape(code.decode(errors="replace")) for sheet in sheets.values() for code in _MARGIN.findall(sheet))
    around_cells = [line for code in codes for line in workbooks.margin_lines(code)]
    around_cells += (line for name in trees if name.endswith(".vml") for line in workbooks.captions(trees[name]))
    for name in filter(BINARY.fullmatch, parts):
        parts[name], lines = workbooks.opened_xlsb(parts[name])
        around_cells += lines

    unshown = {name: trees.pop(name) for name in unshown_margins(trees)}
    yield from _as_documents(trees, HEADERS, parts)
    entries = (it for tree in trees.values() for it in tree.iterfind("{*}sheets/{*}sheet"))
    names = [it.get("name", "") for it in entries if it.get("state") != "veryHidden"]
    yield from workbooks.lone_heading(names + workbooks.xlsb_names(parts.get("xl/workbook.bin", b"")))
    read = []
    for piece in drawn.placed_in(read_office(packed(parts | sheets), kind, labels)):
        yield piece
        read.append(str(piece))
    yield from _as_html(_passed_over(_paragraphs(trees, BODY), "".join(read)))
    yield from workbooks.as_html(around_cells)
    yield from drawn.unplaced()
    yield from _as_documents(trees, FOOTERS_AND_COMMENTS, parts)
    yield from _as_html(_paragraphs(trees, OTHER_TEXT))
    yield from _as_html(_paragraphs(slides.backgrounds(trees), ANY))
    if hidden := "".join(_as_documents(unshown, ANY, parts)):
        yield f"<div hidden>{hidden}</div>"
    yield from problems
    yield from xlsx_doubts(parts, list(sheets.values()), trees.get("xl/styles.xml"))


def _spell_out(trees: dict[str, Any], kind: anydoc.Format) -> Iterator[Unreadable]:
    if kind == "docx":
        yield from word.spell_out(trees)
    slides.place_holders(trees)
    if "xl/styles.xml" in trees:
        workbooks.write_readable_formats(trees["xl/styles.xml"])
    has_threads = any(name.startswith("xl/threadedComments/") for name in trees)
    for name, tree in trees.items():
        if not name.startswith("word/") or drawings.PARTS.fullmatch(name):
            slides.write_symbols(tree)
        _mark_raised_runs(tree)
        if name.startswith(("ppt/slides/", "ppt/notesSlides/", "xl/drawings/")):
            yield from slides.spell_out(tree)
        yield from charts.doubts(tree, is_in_workbook=kind == "xlsx")
        if has_threads:
            _drop_stand_in_comments(tree)
        if OTHER_TEXT.fullmatch(name) and tree.find(".//{*}oMath") is not None:
            yield Unreadable("partial", "the equations in its drawings are not read")
        for sheet in tree.iterfind("{*}sheets/{*}sheet[@state='hidden']"):  # a reader can show these again
            del sheet.attrib["state"]
    if "xl/workbook.xml" in trees:
        cell_comments.write_places(trees)
    yield from slides.lay_out(trees)


def _drop_stand_in_comments(tree: Any) -> None:
    """A workbook repeats each thread of comments, with a warning, for older programs."""
    authors = [it.text or "" for it in tree.iterfind("{*}authors/{*}author")]
    threads = {str(at) for at, author in enumerate(authors) if author.startswith("tc={")}
    for comment in tree.findall("{*}commentList/{*}comment"):
        if comment.get("authorId") in threads:
            comment.getparent().remove(comment)


def _as_documents(trees: dict[str, Any], names: re.Pattern[str], parts: dict[str, bytes]) -> Iterator[str]:
    """Read each of these parts of a Word file as a body. What each section's header repeats comes once."""
    shared = {name: parts[name] for name in ("word/styles.xml", "word/numbering.xml") if name in parts}
    blocks = []
    for name in sorted(filter(names.fullmatch, trees)):
        if next(trees[name].iter("{*}t"), None) is None:
            continue
        document = etree.Element(beside(trees[name], "document"), nsmap=trees[name].nsmap)
        etree.SubElement(document, beside(document, "body")).extend(trees[name].findall("{*}comment/*") or trees[name])
        html = ""
        for piece in read_office(packed(shared | {"word/document.xml": etree.tostring(document)}), "docx"):
            html += str(piece)
            if not str(piece).endswith(("<table>", "</tr>")):  # a table comes row by row
                blocks.append(html)
                html = ""
        blocks += _as_html(_passed_over(_paragraphs({name: document}, ANY), "".join(blocks)))
    return iter(dict.fromkeys(blocks))


def _unescaped(found: re.Match[str]) -> str:
    text = bytes.fromhex(re.sub("[_x]", "", found[0])).decode("utf-16-be", "replace")
    return escape(re.sub("[\0-\x1f\ufdd0-\ufdef]", " ", text))


def _needs_tree(name: str, xml: bytes) -> bool:
    is_formatted_sheet = SHEET.fullmatch(name) and (b"vertAlign" in xml or b"rFont " in xml)
    return bool(
        is_formatted_sheet or any(names.fullmatch(name) for names in (PARSED, BODY, OTHER_TEXT, drawings.PARTS))
    )


def _parsed(xml: bytes) -> Any:
    """Where a part has the same content in several forms, only the first that Office knows is kept."""
    tree = etree.fromstring(xml.strip(b"\0") or b"<empty/>", etree.XMLParser(recover=True, resolve_entities=False))
    for forms in [] if tree is None else tree.findall(".//{*}AlternateContent"):
        needs = ((it, it.get("Requires", "").split()) for it in forms.iterchildren("{*}Choice", "{*}Fallback"))
        known = (it for it, names in needs if all(_OF_OFFICE.search(it.nsmap.get(name, "")) for name in names))
        holder, at = forms.getparent(), forms.getparent().index(forms)
        holder[at : at + 1] = list(next(known, ()))
    return tree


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
    """The runs of text in each paragraph or comment of these parts."""
    for name in sorted(filter(names.fullmatch, trees)):
        etree.strip_elements(trees[name], "{*}moveFrom", "{*}del", with_tail=False)  # what an edit has taken away
        for holder in trees[name].iter("{*}p", "{*}text"):
            runs = holder.iter("{*}t", "{*}text", "{*}tab", "{*}ptab", "{*}br")
            own = (it for it in runs if next(it.iterancestors("{*}p"), holder) is holder)  # not a text box's
            yield [it.text or " " for it in own if "/math" not in it.tag]


def _passed_over(paragraphs: Iterable[list[str]], html: str) -> Iterator[list[str]]:
    """Those with a run that anydoc's reading lacks, as where it meets an element that it does not know."""
    text, at = _NOT_A_WORD.sub("", unescape(re.sub("<[^>]*>", "", html))), 0
    for runs in paragraphs:
        for run in (_NOT_A_WORD.sub("", it) for it in runs):
            # Looking just after the last run first keeps a long file quick.
            if (found := text.find(run, at, at + len(run) + _NEAR)) < 0 and (found := text.find(run)) < 0:
                yield runs
                break
            at = found


def _as_html(paragraphs: Iterable[list[str]]) -> Iterator[str]:
    """A line comes once, though the layout of each slide may have it."""
    lines = dict.fromkeys("".join(runs).replace(marks.TAB, " ").strip() for runs in paragraphs)
    return (f"<p>{escape(line)}</p>" for line in lines if line)
