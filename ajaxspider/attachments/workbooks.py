"""What anydoc passes over in a workbook: hidden rows, columns and sheets, comments, and printed headers and footers.

A reader can bring up all of them. The records are those of [MS-XLS] and [MS-XLSB].
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice, takewhile
from struct import unpack_from
from typing import Any

import olefile
from lxml import etree

from ajaxspider.attachments import xls_strings

# By a record's type, the place of the byte and the bit in it that hide a row, a column or a sheet.
XLS_HIDING = {0x208: (12, 0x20), 0x7D: (8, 1), 0x85: (4, 1)}
XLSB_HIDING = {0: (11, 0x10), 60: (16, 1), 156: (0, 1)}
XLS_HEADERS, XLS_PASSWORD, XLS_TEXT_BOX, XLS_CONTINUE = (0x14, 0x15), 0x2F, 0x1B6, 0x3C
XLS_FONT, XLS_STRINGS, XLS_CHART_TEXT = 0x31, 0xFC, 0x100D
XLSB_HEADERS, XLSB_COMMENT = 479, 637
ODF_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"

_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[\dA-Fa-f+-]{6}|.)', re.DOTALL)
_FIELDS = "PNDTFAZ"  # the page's number, the date and the like, which are filled in as it is printed
_ODF_FIELDS = ("page-number", "page-count", "date", "time", "sheet-name", "file-name", "title")
_FILLED_IN = "…"


def margin_lines(code: str) -> list[str]:
    """The text of a header or footer, without its formatting codes."""

    def shown(found: re.Match[str]) -> str:
        name = found[0][1:]
        return "&" if name == "&" else "\n" if name in ("L", "C", "R") else _FILLED_IN * (name in _FIELDS)

    return _CODE.sub(shown, code).split("\n")


def as_html(lines: Iterable[str]) -> Iterator[str]:
    """A line comes once, though each sheet may have it. One that is only filled in as it is printed says nothing."""
    once = dict.fromkeys(part.strip() for line in lines for part in line.split("\n"))
    return (f"<p>{escape(line)}</p>" for line in once if line.strip(f"{_FILLED_IN} /-()"))


def opened_xls(body: bytes) -> tuple[bytes, list[str]]:
    """The file with nothing hidden, and the lines of its margins, comments, text boxes and charts.

    Raises OSError or ValueError for one that is damaged or of Excel 95.
    """
    with olefile.OleFileIO(file := io.BytesIO(body), write_mode=True) as container:
        stream, lines = bytearray(container.openstream("Workbook").read()), []
        records = _xls_records(memoryview(stream))
        for kind, record in records:
            if kind == XLS_PASSWORD:
                return body, []
            _show(record, XLS_HIDING.get(kind))
            if kind in XLS_HEADERS and len(record) > 3:
                lines += margin_lines(_characters(record[2:]))
            elif kind == XLS_TEXT_BOX and len(record) >= 12:
                lines.append(_continued(records, unpack_from("<H", record, 10)[0]))
            elif kind == XLS_CHART_TEXT:
                lines.append(_characters(record[3:]))
        container.write_stream("Workbook", bytes(stream))
        return file.getvalue(), lines


def with_stand_ins(body: bytes, text: str) -> tuple[bytes, dict[int, str]]:
    """An .xls with letters that its ``text`` lacks in place of its raised figures, and what they stand for."""
    with olefile.OleFileIO(file := io.BytesIO(body), write_mode=True) as container:
        stream, stand_ins = bytearray(container.openstream("Workbook").read()), {}
        fonts: list[int] = []  # whether each is raised or lowered
        for kind, record in (records := _xls_records(memoryview(stream))):
            if kind == XLS_FONT:
                fonts.append(int.from_bytes(record[8:10], "little"))
            elif kind == XLS_STRINGS and any(fonts):
                rest = [it for _, it in takewhile(lambda found: found[0] == XLS_CONTINUE, records)]
                stand_ins = xls_strings.swap_figures([record, *rest], fonts, text)
            if kind in (XLS_STRINGS, XLS_PASSWORD):
                break
        container.write_stream("Workbook", bytes(stream))
        return file.getvalue(), stand_ins


def _xls_records(stream: memoryview) -> Iterator[tuple[int, memoryview]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        yield kind, stream[at + 4 : (at := at + 4 + size)]


def _characters(record: memoryview) -> str:
    """The first byte says whether a character takes two."""
    return str(record[1:], "utf-16-le" if record and record[0] & 1 else "latin-1", "replace")


def _continued(records: Iterator[tuple[int, memoryview]], length: int) -> str:
    text = ""
    while len(text.encode("utf-16-le")) < 2 * length and (found := next(records, None)) and found[0] == XLS_CONTINUE:
        text += _characters(found[1])
    return text


def opened_xlsb(part: bytes) -> tuple[bytes, list[str]]:
    """A sheet, the list of sheets or the comments with nothing hidden, and the lines of its margins and comments."""
    stream, lines = bytearray(part), []
    for kind, record in _xlsb_records(memoryview(stream)):
        _show(record, XLSB_HIDING.get(kind))
        if kind == XLSB_HEADERS:
            lines += [line for code in _strings(record[2:]) for line in margin_lines(code)]
        elif kind == XLSB_COMMENT:
            lines += islice(_strings(record[1:]), 1)
    return bytes(stream), lines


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


def _show(record: memoryview, hiding: tuple[int, int] | None) -> None:
    if hiding and hiding[0] < len(record):
        record[hiding[0]] &= ~hiding[1]


def ods_lines(archive: zipfile.ZipFile) -> Iterator[str]:
    """Those of the margins that its sheets are printed with, and of its comments."""
    pages, comments = {"Default"}, list[str]()
    # A sheet may be too large to hold as a tree.
    with archive.open("content.xml") as content:
        wanted = ("{*}style", "{*}annotation", "{*}table-row")
        for _, element in etree.iterparse(content, tag=wanted, recover=True, resolve_entities=False):
            if element.tag.endswith("}annotation"):
                comments += _paragraphs(element)
            pages.add(_attribute(element, "master-page-name"))
            element.clear()
    if "styles.xml" in archive.namelist():
        styles = etree.fromstring(archive.read("styles.xml"), etree.XMLParser(recover=True, resolve_entities=False))
        for margin in () if styles is None else styles.iterfind(".//{*}master-page/*"):
            if _attribute(margin.getparent(), "name") in pages and _attribute(margin, "display") != "false":
                yield from _paragraphs(margin)
    yield from comments


def _attribute(element: Any, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _paragraphs(holder: Any) -> Iterator[str]:
    for element in holder.iter(*(ODF_TEXT + name for name in _ODF_FIELDS)):
        element.text = _FILLED_IN
    for element in holder.iter(*(ODF_TEXT + name for name in ("s", "tab", "line-break"))):
        element.text = " "
    return ("".join(paragraph.itertext()) for paragraph in holder.iter(f"{ODF_TEXT}p"))
