"""What anydoc passes over in a workbook: hidden rows, columns and sheets, comments, and printed headers and footers.

A reader can bring up all of them. The records are those of [MS-XLSB].
"""

import re
import zipfile
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, islice
from struct import unpack_from
from typing import Any

from lxml import etree

from ajaxspider.attachments import number_formats
from ajaxspider.attachments.word_xml import beside

XLSB_SHEET, XLSB_HEADERS, XLSB_COMMENT = 156, 479, 637
# By a record's type, the place of the byte and the bit in it that hide a row, a column or a sheet.
XLSB_HIDING = {0: (11, 0x10), 60: (16, 1), XLSB_SHEET: (0, 1)}
VERY_HIDDEN = b"\2"  # the state of a sheet that only a macro can show
ODF_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"

_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[\dA-Fa-f+-]{6}|.)', re.DOTALL)
_FIELDS = "PNDTFAZ"  # the page's number, the date and the like, which are filled in as it is printed
_ODF_FIELDS = ("page-number", "page-count", "date", "time", "sheet-name", "file-name", "title")
_FILLED_IN = "…"


def lone_heading(names: list[str]) -> list[str]:
    """anydoc heads a sheet with its name only if there are several."""
    return [f"<h2>{escape(name)}</h2>" for name in names if len(names) == 1]


def margin_lines(code: str) -> list[str]:
    """The text of a header or footer, without its formatting codes."""

    def shown(found: re.Match[str]) -> str:
        name = found[0][1:]
        return "&" if name == "&" else "\n" if name in ("L", "C", "R") else _FILLED_IN * (name in _FIELDS)

    return _CODE.sub(shown, code).split("\n")


def captions(shapes: Any) -> Iterator[str]:
    """Those of the buttons and labels on a sheet, from its VML. anydoc reads its boxes to tick."""
    for shape in shapes.iter("{*}shape"):
        kinds = {it.get("ObjectType") for it in shape.iterfind("{*}ClientData")}
        for box in shape.iterfind("{*}textbox") if kinds & {"Button", "Label", "GBox", "Radio"} else ():
            tick = "☒" if shape.findtext("*/{*}Checked", "0").strip() != "0" else "☐"
            yield tick * ("Radio" in kinds) + " ".join("".join(box.itertext()).split())


def as_html(lines: Iterable[str]) -> Iterator[str]:
    """A line comes once, though each sheet may have it. One that is only filled in as it is printed says nothing."""
    once = dict.fromkeys(part.strip() for line in lines for part in line.split("\n"))
    return (f"<p>{escape(line)}</p>" for line in once if line.strip(f"{_FILLED_IN} /-()"))


def write_readable_formats(styles: Any) -> None:
    """Into the styles of an .xlsx."""
    fonts = {str(at): it.find("{*}name") for at, it in enumerate(styles.iterfind("{*}fonts//{*}font"))}
    names = {at: it.get("val", "") for at, it in fonts.items() if it is not None}
    cells = styles.findall("{*}cellXfs//{*}xf")
    numbers, codes = number_formats.renumbered(
        [(int(it.get("numFmtId") or 0), names.get(it.get("fontId"), "")) for it in cells],
        {int(it.get("numFmtId") or 0): it.get("formatCode", "") for it in styles.iterfind("{*}numFmts/{*}numFmt")},
    )
    for cell, number in zip(cells, numbers, strict=True):
        cell.set("numFmtId", str(number))
    etree.strip_elements(styles, "{*}numFmts")
    styles.insert(0, formats := etree.Element(beside(styles, "numFmts")))
    for number, code in codes.items():
        etree.SubElement(formats, beside(styles, "numFmt"), numFmtId=str(number), formatCode=code)


def opened_xlsb(part: bytes) -> tuple[bytes, list[str]]:
    """A sheet, the list of sheets or the comments with nothing hidden, and the lines of its margins and comments."""
    stream, lines = bytearray(part), []
    for kind, record in _xlsb_records(memoryview(stream)):
        show(record, XLSB_HIDING.get(kind))
        if kind == XLSB_HEADERS:
            lines += [line for code in _strings(record[2:]) for line in margin_lines(code)]
        elif kind == XLSB_COMMENT:
            lines += islice(_strings(record[1:]), 1)
    return bytes(stream), lines


def xlsb_names(book: bytes) -> list[str]:
    """Each sheet's follows that of the link to its part."""
    sheets = (
        record for kind, record in _xlsb_records(memoryview(book)) if kind == XLSB_SHEET and record[:1] != VERY_HIDDEN
    )
    return [name for record in sheets for name in islice(_strings(record[8:]), 1, 2)]


def _xlsb_records(stream: memoryview) -> Iterator[tuple[int, memoryview]]:
    at = 0

    def number() -> int:
        """Seven bits to a byte, whose eighth says that another follows."""
        nonlocal at
        value = 0
        for shift, byte in enumerate(stream[at : at + 4]):
            value, at = value | (byte & 127) << 7 * shift, at + 1
            if byte < 128:
                break
        return value

    while at < len(stream):
        kind, size = number(), number()
        yield kind, stream[at : (at := at + size)]


def _strings(record: memoryview) -> Iterator[str]:
    """Each follows its length, which is -1 for none."""
    while len(record) >= 4:
        end = 4 + 2 * max(0, unpack_from("<i", record)[0])
        yield str(record[4:end], "utf-16-le", "replace")
        record = record[end:]


def show(record: memoryview, hiding: tuple[int, int] | None) -> None:
    if hiding and hiding[0] < len(record):
        record[hiding[0]] &= ~hiding[1]


def around_ods(archive: zipfile.ZipFile) -> tuple[list[str], Iterator[str]]:
    """The names of its sheets, and the lines of the margins that they are printed with and of its comments."""
    pages, names, comments = {"Default"}, list[str](), list[str]()
    # A sheet may be too large to hold as a tree.
    with archive.open("content.xml") as content:
        wanted = ("{*}style", "{*}annotation", "{*}table-row", "{*}table")
        for _, element in etree.iterparse(content, tag=wanted, recover=True, resolve_entities=False):
            if element.tag.endswith("}annotation"):
                comments += _paragraphs(element)
            elif element.tag.endswith("}table"):
                names.append(_attribute(element, "name"))
            pages.add(_attribute(element, "master-page-name"))
            element.clear()
    return names, chain(_ods_margins(archive, pages), comments)


def _ods_margins(archive: zipfile.ZipFile, pages: set[str]) -> Iterator[str]:
    if "styles.xml" in archive.namelist():
        styles = etree.fromstring(archive.read("styles.xml"), etree.XMLParser(recover=True, resolve_entities=False))
        for margin in () if styles is None else styles.iterfind(".//{*}master-page/*"):
            if _attribute(margin.getparent(), "name") in pages and _attribute(margin, "display") != "false":
                yield from _paragraphs(margin)


def _attribute(element: Any, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _paragraphs(holder: Any) -> Iterator[str]:
    for element in holder.iter(*(ODF_TEXT + name for name in _ODF_FIELDS)):
        element.text = _FILLED_IN
    for element in holder.iter(*(ODF_TEXT + name for name in ("s", "tab", "line-break"))):
        element.text = " "
    return ("".join(paragraph.itertext()) for paragraph in holder.iter(f"{ODF_TEXT}p"))
