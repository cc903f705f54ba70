"""Reads an .xls. Its records, which are those of [MS-XLS], are first changed so that anydoc gives all they show."""

import io
from collections.abc import Iterator
from itertools import takewhile
from struct import pack, unpack_from

import olefile

from ajaxspider.attachments import charts, number_formats, workbooks, xls_strings
from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.office import read_office
from ajaxspider.attachments.xlsx_doubts import zero_results

# By a record's type, the place of the byte and the bit in it that hide a row, a column or a sheet.
HIDING = {0x208: (12, 0x20), 0x7D: (8, 1), 0x85: (4, 1)}
HEADERS, PASSWORD, TEXT_BOX, CONTINUE, END = (0x14, 0x15), 0x2F, 0x1B6, 0x3C, 0xA
FONT, FORMAT, STYLE, STRINGS, FORMULA = 0x31, 0x41E, 0xE0, 0xFC, 0x6
CHART_TEXT, LABELS, TREND = 0x100D, 0x100C, 0x104B
SPARE = (0x5C, 0xFF, 0x293, 0x87D, 0x892, 0x896)  # the author, an index, and the names and looks of styles
NOT_OF_A_CELL, TO_BE_COMPUTED, PERCENTAGES = 4, 3, 6  # bits of a style, of a formula and of a chart's labels
FROM_1904 = b"\x22\0\2\0\1\0"  # the whole record that says so of its dates
EMPTY_TEXT = b"\3\0\0\0\0\0\xff\xff"  # as a formula's result


def read_xls(body: bytes) -> Pieces:
    try:
        shown, lines = _opened(body)
        shown = _with_readable_formats(shown)
    except (OSError, ValueError):  # anydoc may still read what the sheets show
        yield from read_office(body, "xlsx")
        raise Unreadable("partial", "its hidden rows, its comments and some number formats could not be read") from None
    pieces = list(number_formats.finished(read_office(shown, "xlsx"), from_1904 := FROM_1904 in shown))
    swapped, stand_ins = _with_stand_ins(shown, "".join(map(str, pieces)))
    for piece in number_formats.finished(read_office(swapped, "xlsx"), from_1904) if stand_ins else pieces:
        yield piece.translate(stand_ins) if isinstance(piece, str) else piece
    yield from workbooks.as_html(lines)
    yield from _doubts(body)


def _opened(body: bytes) -> tuple[bytes, list[str]]:
    """The file with nothing hidden, and the lines of its margins, comments, text boxes and charts.

    Raises OSError or ValueError for one that is damaged or of Excel 95.
    """
    with olefile.OleFileIO(file := io.BytesIO(body), write_mode=True) as container:
        stream, lines = bytearray(container.openstream("Workbook").read()), []
        records = _records(memoryview(stream))
        for kind, record in records:
            if kind == PASSWORD:
                return body, []
            workbooks.show(record, HIDING.get(kind))
            if kind in HEADERS and len(record) > 3:
                lines += workbooks.margin_lines(_characters(record[2:]))
            elif kind == TEXT_BOX and len(record) >= 12:
                lines.append(_continued(records, unpack_from("<H", record, 10)[0]))
            elif kind == CHART_TEXT:
                lines.append(_characters(record[3:]))
        container.write_stream("Workbook", bytes(stream))
        return file.getvalue(), lines


def _doubts(body: bytes) -> Iterator[Unreadable]:
    with olefile.OleFileIO(io.BytesIO(body)) as container:
        objects = {path[0] for path in container.listdir() if path[0].startswith("MBD")}
        has_controls, results, has_computed_labels = container.exists("Ctls"), [], False
        for kind, record in _records(memoryview(container.openstream("Workbook").read())):
            if kind == FORMULA:
                is_stale = not any(record[6:14]) and int.from_bytes(record[14:15], "little") & TO_BE_COMPUTED
                results.append(is_stale or record[6:14] == EMPTY_TEXT)
            has_computed_labels |= kind == LABELS and bool(int.from_bytes(record[:1], "little") & PERCENTAGES)
            has_computed_labels |= kind == TREND and any(record[10:12])
    if results and all(results):
        yield zero_results()
    if has_computed_labels:
        yield charts.computed_labels()
    if objects or has_controls:
        yield Unreadable("partial", "the objects of other programs inside it are not read")


def _with_readable_formats(body: bytes) -> bytes:
    """The stream cannot grow, so the new formats take the room of the old ones and of records that are not needed."""
    with olefile.OleFileIO(file := io.BytesIO(body), write_mode=True) as container:
        stream = bytearray(container.openstream("Workbook").read())
        head = list(takewhile(lambda found: found[0] != END, _records(memoryview(stream))))
        if any(kind == PASSWORD for kind, _ in head):
            return body
        fonts = [_characters(it[15:]).rstrip("\0") for kind, it in head if kind == FONT]
        names = dict(enumerate([*fonts[:4], "", *fonts[4:]]))  # no font has the number 4
        styles = [it for kind, it in head if kind == STYLE and len(it) > 4 and not it[4] & NOT_OF_A_CELL]
        numbers, codes = number_formats.renumbered(
            [(number, names.get(font, "")) for font, number in (unpack_from("<HH", it) for it in styles)],
            {int.from_bytes(it[:2], "little"): _characters(it[4:]) for kind, it in head if kind == FORMAT},
        )
        for style, number in zip(styles, numbers, strict=True):
            style[2:4] = pack("<H", number)
        first, *rest = _without(head, (FORMAT, *SPARE))
        formats = ((FORMAT, _format_record(*it)) for it in codes.items())
        new = b"".join(pack("<HH", kind, len(it)) + it for kind, it in (first, *formats, *rest, (END, b"")))
        if len(new) > (size := sum(4 + len(it) for _, it in head) + 4):
            raise ValueError("no room")
        container.write_stream("Workbook", (new.ljust(size, b"\0") + stream[size:])[: len(stream)])
        return file.getvalue()


def _without(records: list[tuple[int, memoryview]], kinds: tuple[int, ...]) -> Iterator[tuple[int, bytes]]:
    """Nor the continuations that hold no letter, at which anydoc would lose the rest of the strings."""
    is_kept = True
    for kind, record in records:
        if kind == CONTINUE and bytes(record) in (b"", b"\0", b"\1"):
            continue
        if is_kept := is_kept if kind == CONTINUE else kind not in kinds:
            yield kind, bytes(record)


def _format_record(number: int, code: str) -> bytes:
    is_wide = max(code) > "\xff"
    letters = code.encode("utf-16-le" if is_wide else "latin-1")
    return pack("<HHB", number, len(letters) >> is_wide, is_wide) + letters


def _with_stand_ins(body: bytes, text: str) -> tuple[bytes, dict[int, str]]:
    """An .xls with letters that its ``text`` lacks in place of its raised figures, and what they stand for."""
    with olefile.OleFileIO(file := io.BytesIO(body), write_mode=True) as container:
        stream, stand_ins = bytearray(container.openstream("Workbook").read()), {}
        fonts: list[int] = []  # whether each is raised or lowered
        for kind, record in (records := _records(memoryview(stream))):
            if kind == FONT:
                fonts.append(int.from_bytes(record[8:10], "little"))
            elif kind == STRINGS and any(fonts):
                rest = [it for _, it in takewhile(lambda found: found[0] == CONTINUE, records)]
                stand_ins = xls_strings.swap_figures([record, *rest], fonts, text)
            if kind in (STRINGS, PASSWORD):
                break
        container.write_stream("Workbook", bytes(stream))
        return file.getvalue(), stand_ins


def _records(stream: memoryview) -> Iterator[tuple[int, memoryview]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        yield kind, stream[at + 4 : (at := at + 4 + size)]


def _characters(record: memoryview) -> str:
    """The first byte says whether a character takes two."""
    return str(record[1:], "utf-16-le" if record and record[0] & 1 else "latin-1", "replace")


def _continued(records: Iterator[tuple[int, memoryview]], length: int) -> str:
    text = ""
    while len(text.encode("utf-16-le")) < 2 * length and (found := next(records, None)) and found[0] == CONTINUE:
        text += _characters(found[1])
    return text
