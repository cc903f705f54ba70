"""Rows as XLSX and Parquet."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import count, islice
from typing import Any, BinaryIO, NamedTuple

from ajaxspider.errors import AjaxError
from ajaxspider.export.formats import Row, as_text, sheet_lines

MAX_SHEET_ROWS = 1_048_575  # below the header
MAX_SHEET_COLUMNS = 16_384
EXACT_IN_EXCEL = 10**11  # it shows longer numbers with an exponent, and keeps only 15 digits
GROUP_ROWS = 2000
TIMES = frozenset({"first_seen", "last_seen", "_first_seen", "_changed_at", "_last_seen"})


class Sheet(NamedTuple):
    rows: Iterable[Row]
    columns: Sequence[str]
    name: str = "Sheet"
    dates: frozenset[str] = frozenset()  # the columns that hold dates in ISO 8601


def write_workbook(file: BinaryIO, sheets: Iterable[Sheet]) -> None:
    """Text is always a string cell, so nothing that was crawled is a formula, a link or a number."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    taken: set[str] = set()
    try:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            for sheet in sheets:
                _write_sheet(book, sheet, taken)
    except FileCreateError as error:  # which wraps an OSError, such as that of a full disk
        raise error.args[0] from None


def free_name(name: str, taken: set[str]) -> str:
    """Short enough for a sheet. Sheets, and some systems' files, do not tell capitals apart."""
    candidates = (name[:26] + (f"_{number}" if number > 1 else "") for number in count(1))
    free = next(it for it in candidates if it.lower() not in taken)
    taken.add(free.lower())
    return free


def _write_sheet(book: Any, content: Sheet, taken: set[str]) -> None:
    columns = content.columns
    if len(columns) >= MAX_SHEET_COLUMNS:
        raise AjaxError(f"A sheet cannot hold {len(columns):,} columns: export JSON Lines or CSV")
    bold = book.add_format({"bold": True})
    day, moment = (book.add_format({"num_format": it}) for it in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm"))
    lines = sheet_lines(content.rows, columns)
    header = next(lines)

    def new_sheet() -> Any:
        sheet = book.add_worksheet(free_name(re.sub(r"[^\w -]", "_", content.name), taken))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 24)
        for column, name in enumerate(header):
            sheet.write_string(0, column, _as_string(name), bold)
        return sheet

    sheet = new_sheet()
    dated = {number for number, name in enumerate(columns) if name in content.dates}
    for number, cells in enumerate(lines):
        if number and not number % MAX_SHEET_ROWS:
            sheet = new_sheet()
        line = 1 + number % MAX_SHEET_ROWS
        for column, cell in enumerate(cells):
            if not isinstance(cell, str) and abs(cell) < EXACT_IN_EXCEL:
                sheet.write_number(line, column, cell)
            elif column in dated and _date_kind(cell) in ("day", "local time") and cell > "1900-03":
                sheet.write_datetime(line, column, datetime.fromisoformat(cell), moment if "T" in cell else day)
            elif text := str(cell):
                sheet.write_string(line, column, _as_string(text))


def _as_string(text: str) -> str:
    """Without the space, the library would take this for the markup of rich text."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _date_kind(text: str) -> str:
    return {10: "day", 19: "local time", 25: "time"}.get(len(text), "text")


def column_kinds(rows: Iterable[Row], columns: Sequence[str], dates: Container[str] = ()) -> dict[str, str]:
    """A column whose values differ in kind holds text."""
    found = defaultdict(set)
    for row in rows:
        for name, value in row.items():
            if value is not None:
                found[name].add(_date_kind(value) if name in dates else _kind_of(name, value))
    kinds = {name: found[name] - {"int"} if "float" in found[name] else found[name] for name in columns}
    return {name: kind.pop() if len(kind) == 1 else "text" for name, kind in kinds.items()}


def _kind_of(name: str, value: Any) -> str:
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return "texts"
    if type(value) is int:
        return "int" if abs(value) < 2**53 else "text"
    if name in TIMES and isinstance(value, str) and value.endswith("+00:00") and len(value) == 25:
        return "time"
    return {bool: "bool", float: "float"}.get(type(value), "text")


def write_parquet(file: BinaryIO, rows: Iterator[Row], kinds: dict[str, str]) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types = {
        "text": pyarrow.string(),
        "texts": pyarrow.list_(pyarrow.string()),
        "int": pyarrow.int64(),
        "float": pyarrow.float64(),
        "bool": pyarrow.bool_(),
        "day": pyarrow.date32(),
        "local time": pyarrow.timestamp("ms"),
        "time": pyarrow.timestamp("ms", "UTC"),
    }
    schema = pyarrow.schema({name: types[kind] for name, kind in kinds.items()})
    with ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(rows, GROUP_ROWS)):
            values = {name: [_as_kind(row.get(name), kind) for row in group] for name, kind in kinds.items()}
            writer.write_table(pyarrow.table(values, schema))


def _as_kind(value: Any, kind: str) -> Any:
    if value is None or kind not in ("text", "time", "local time", "day"):
        return value
    if kind == "day":
        return date.fromisoformat(value)
    return as_text(value) if kind == "text" else datetime.fromisoformat(value)
