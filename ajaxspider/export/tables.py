"""Rows as XLSX and Parquet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, BinaryIO

from ajaxspider.export.formats import Row, as_text, parts_of

MAX_SHEET_ROWS = 1_048_575  # below the header
EXACT_IN_EXCEL = 10**11  # it shows longer numbers with an exponent, and keeps only 15 digits
GROUP_ROWS = 2000
TIMES = frozenset({"first_seen", "last_seen", "_first_seen", "_changed_at", "_last_seen"})


def write_xlsx(file: BinaryIO, rows: Iterable[Row], columns: Sequence[str]) -> None:
    """Text is always a string cell, so nothing that was crawled is a formula, a link or a number."""
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(columns), 24)
            for column, name in enumerate([*columns, "_part"]):
                sheet.write_string(0, column, name, bold)
            return sheet

        sheet = new_sheet()
        for number, cells in enumerate(part for row in rows for part in parts_of(row, columns)):
            if number and not number % MAX_SHEET_ROWS:
                sheet = new_sheet()
            for column, cell in enumerate(cells):
                if not isinstance(cell, str) and abs(cell) < EXACT_IN_EXCEL:
                    sheet.write_number(1 + number % MAX_SHEET_ROWS, column, cell)
                elif text := str(cell):
                    # Without the space, the library would take this for the markup of rich text.
                    is_markup = text.startswith("<r>") and text.endswith("</r>")
                    sheet.write_string(1 + number % MAX_SHEET_ROWS, column, f"{text} " if is_markup else text)


def column_kinds(rows: Iterable[Row], columns: Sequence[str]) -> dict[str, str]:
    """A column whose values differ in kind holds text."""
    found = defaultdict(set)
    for row in rows:
        for name, value in row.items():
            if value is not None:
                found[name].add(_kind_of(name, value))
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
        "time": pyarrow.timestamp("ms", "UTC"),
    }
    schema = pyarrow.schema({name: types[kind] for name, kind in kinds.items()})
    with ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(rows, GROUP_ROWS)):
            values = {name: [_as_kind(row.get(name), kind) for row in group] for name, kind in kinds.items()}
            writer.write_table(pyarrow.table(values, schema))


def _as_kind(value: Any, kind: str) -> Any:
    if value is None or kind not in ("text", "time"):
        return value
    return as_text(value) if kind == "text" else datetime.fromisoformat(value)
