"""Reads an .xls. Its records, which are those of [MS-XLS], are first changed so that anydoc gives all they show."""

import io
from collections.abc import Iterator
from itertools import takewhile
from struct import pack, unpack_from

import olefile

from ajaxspider.attachments import cell_comments, charts, number_formats, workbooks, xls_strings
from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.office import read_office
from ajaxspider.attachments.xlsx_doubts import zero_results

HEADERS, PASSWORD, TEXT_BOX, CONTINUE, END = (0x14, 0x15), 0x2F, 0x1B6, 0x3C, 0xA
FONT, FORMAT, STYLE, STRINGS, FORMULA, SHEET = 0x31, 0x41E, 0xE0, 0xFC, 0x6, 0x85
OBJECT, COMMENT = 0x5D, 0x1C
CHART_TEXT, LABELS, TREND = 0x100D, 0x100C, 0x104B
# By a record's type, the place of the byte and the bit in it that hide a row, a column or a sheet.
HIDING = {0x208: (12, 0x20), 0x7D: (8, 1), SHEET: (4, 1)}
SPARE = (0x5C, 0xFF, 0x293, 0x87D, 0x892, 0x896)  # the author, an index, and the names and looks of styles
NOT_OF_A_CELL, TO_BE_COMPUTED, PERCENTAGES = 4, 3, 6  # bits of a style, of a formula and of a chart's labels
FROM_1904 = b"\x22\0\2\0\1\0"  # the whole record that says so of its dates
EMPTY_TEXT = b"\3\0\0\0\0\0\xff\xff"  # as a formula's result


def read_xls(body: bytes) -> Pieces:
    try:  # it fails for a file that is damaged or of Excel 95
        container = olefile.OleFileIO(file := io.BytesIO(body), write_mode=True)
        stream = bytearray(container.openstream("Workbook").read())
        if any(kind == PASSWORD for kind, _ in _head(stream)):
            raise ValueError("encrypted")
        lines, doubts = _show_all(stream), list(_doubts(container, stream))
        _write_readable_formats(stream)
        container.write_stream("Workbook", bytes(stream))
    except (OSError, ValueError):  # anydoc may still read what the sheets show
        yield from read_office(body, "xlsx")
        lost = "hidden rows, comments, printed headers and footers, some number formats and an only sheet's name"
        raise Unreadable("partial", f"its {lost} could not be read") from None
    pieces = list(number_formats.finished(read_office(file.getvalue(), "xlsx"), from_1904 := FROM_1904 in stream))
    if stand_ins := _swap_figures(stream, "".join(map(str, pieces))):
        container.write_stream("Workbook", bytes(stream))
        pieces = list(number_formats.finished(read_office(file.getvalue(), "xlsx"), from_1904))
    shown = (it for kind, it in _head(stream) if kind == SHEET and it[4:5] != workbooks.VERY_HIDDEN)
    yield from workbooks.lone_heading([_characters(it[7:]) for it in shown])
    yield from (it.translate(stand_ins) if isinstance(it, str) else it for it in pieces)
    yield from workbooks.as_html(lines)
    yield from doubts


def _show_all(stream: bytearray) -> list[str]:
    """Leave nothing hidden. Returns the lines of the margins, comments, text boxes and charts."""
    for kind, record in _records(stream):
        workbooks.show(record, HIDING.get(kind))
    sheets = _sheets(stream)
    ends = [*(start for start, _ in sheets[1:]), len(stream)]
    return [it for (start, name), end in zip(sheets, ends, strict=False) for it in _lines(stream[start:end], name)]


def _sheets(stream: bytearray) -> list[tuple[int, str]]:
    """Where each starts, and its name."""
    sheets = (it for kind, it in _head(stream) if kind == SHEET)
    return sorted((int.from_bytes(it[:4], "little"), _characters(it[7:])) for it in sheets)


def _lines(sheet: bytearray, name: str) -> list[str]:
    lines: list[str] = []
    box, places = b"", dict[bytes, int]()  # the id of the last box, and where each one's text is in the lines
    for kind, record in (records := _records(sheet)):
        if kind in HEADERS and len(record) > 3:
            lines += workbooks.margin_lines(_characters(record[2:]))
        elif kind == OBJECT:
            box = bytes(record[6:8])
        elif kind == TEXT_BOX and len(record) >= 12:
            places[box] = len(lines)
            lines.append(_continued(records, unpack_from("<H", record, 10)[0]))
        elif kind == COMMENT and len(record) >= 8 and (at := places.pop(bytes(record[6:8]), None)) is not None:
            lines[at] = cell_comments.placed(lines[at], name, cell_comments.cell_name(*unpack_from("<HH", record)))
        elif kind == CHART_TEXT:
            lines.append(_characters(record[3:]))
    return lines


def _doubts(container: olefile.OleFileIO, stream: bytearray) -> Iterator[Unreadable]:
    results, has_computed_labels = [], False
    for kind, record in _records(stream):
        if kind == FORMULA:
            is_stale = not any(record[6:14]) and int.from_bytes(record[14:15], "little") & TO_BE_COMPUTED
            results.append(is_stale or record[6:14] == EMPTY_TEXT)
        has_computed_labels |= kind == LABELS and bool(int.from_bytes(record[:1], "little") & PERCENTAGES)
        has_computed_labels |= kind == TREND and any(record[10:12])
    if results and all(results):
        yield zero_results()
    if has_computed_labels:
        yield charts.computed_labels()
    if container.exists("Ctls") or any(path[0].startswith("MBD") for path in container.listdir()):
        yield Unreadable("partial", "the objects of other programs inside it are not read")


def _write_readable_formats(stream: bytearray) -> None:
    """The stream cannot grow, so the new formats take the room of the old ones and of records that are not needed."""
    head = _head(stream)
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
    if len(new) > (size := min(len(stream), sum(4 + len(it) for _, it in head) + 4)):
        raise ValueError("no room")
    stream[:size] = new.ljust(size, b"\0")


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


def _swap_figures(stream: bytearray, text: str) -> dict[int, str]:
    """Put letters that the ``text`` lacks in place of the raised figures. Returns what they stand for."""
    fonts: list[int] = []  # whether each is raised or lowered
    for kind, record in (records := iter(_head(stream))):
        if kind == FONT:
            fonts.append(int.from_bytes(record[8:10], "little"))
        elif kind == STRINGS and any(fonts):
            rest = [it for _, it in takewhile(lambda found: found[0] == CONTINUE, records)]
            return xls_strings.swap_figures([record, *rest], fonts, text)
    return {}


def _head(stream: bytearray) -> list[tuple[int, memoryview]]:
    """The records that all sheets share."""
    return list(takewhile(lambda found: found[0] != END, _records(stream)))


def _records(stream: bytearray) -> Iterator[tuple[int, memoryview]]:
    view, at = memoryview(stream), 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        yield kind, view[at + 4 : (at := at + 4 + size)]


def _characters(record: memoryview) -> str:
    """The first byte says whether a character takes two."""
    return str(record[1:], "utf-16-le" if record and record[0] & 1 else "latin-1", "replace")


def _continued(records: Iterator[tuple[int, memoryview]], length: int) -> str:
    text = ""
    while len(text.encode("utf-16-le")) < 2 * length and (found := next(records, None)) and found[0] == CONTINUE:
        text += _characters(found[1])
    return text
