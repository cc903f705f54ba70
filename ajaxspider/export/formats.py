"""Rows as text. Each format yields its output piece by piece, and keeps what was crawled from being obeyed."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any
from urllib.parse import quote

from ajaxspider.page.markdown_text import escaped
from ajaxspider.records.spool import Shelf, Spool

Row = dict[str, Any]

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 in the system's code page
MAX_CELL = 32_000  # Excel holds 32,767 UTF-16 units in a cell, and spills the rest into the rows below
FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[-=+@－＝＋＠]")
NEGATIVE = re.compile(r"-[0-9]+(?:[.,][0-9]+)*%?")  # a number, which a spreadsheet does not run


class Markdown(str):
    """Text that is Markdown already."""


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def json_lines(rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        # JSON allows these as they are, but many readers split lines at them.
        yield re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", as_json(row)) + "\n"


def csv_lines(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    yield BYTE_ORDER_MARK
    yield from _csv(list(map(_harmless, cells)) for cells in sheet_lines(rows, columns))


def _harmless(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) and not NEGATIVE.fullmatch(cell) else cell


def raw_csv_lines(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    """For programs: every value as it is stored, in one row."""
    return _csv(chain([list(columns)], ([as_cell(row.get(column)) for column in columns] for row in rows)))


def _csv(lines: Iterable[list[Any]]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for cells in lines:
        writer.writerow(cells)
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def as_cell(value: Any) -> Any:
    return value if type(value) in (int, float) else as_text(value)


def sheet_lines(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[list[Any]]:
    """The header, and then each row's cells.

    A cell that is too long for Excel goes on in further rows, and only then does a last column number the parts.
    """
    with closing(Spool()) as spool:
        lines: Shelf[list[Any]] = spool.shelf()
        is_split = False
        for cells in (part for row in rows for part in _parts_of(row, columns)):
            lines.put("", cells)
            is_split |= cells[-1] > 1
        for cells in chain([[*columns, "_part"]], lines):
            yield cells if is_split else cells[:-1]


def _parts_of(row: Row, columns: Sequence[str]) -> Iterator[list[Any]]:
    values = (as_cell(row.get(column)) for column in columns)
    cells: list[list[Any]] = [pieces_of(value) if isinstance(value, str) else [value] for value in values]
    for part in range(max(map(len, cells))):
        yield [*(cell[0] if len(cell) == 1 else "".join(cell[part : part + 1]) for cell in cells), part + 1]


def pieces_of(text: str) -> list[str]:
    size = MAX_CELL if len(text.encode("utf-16-le", "surrogatepass")) == 2 * len(text) else MAX_CELL // 2
    return [text[start : start + size] for start in range(0, len(text) or 1, size)]


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return "\n".join(value)
    return value if isinstance(value, str) else as_json(value)


def markdown(row: Row) -> str:
    """A heading, a list of the short fields, and then the long ones."""
    fields = {name: text for name, value in row.items() if (text := as_text(value))}
    heading = fields.pop("title", "") or fields.get("_type") or fields.get("url", "Untitled")
    text = fields.pop("text", "")
    body = text if isinstance(text, Markdown) else escaped(text)
    facts = (f"- {one_line(name.lstrip('_'))}: {fact(text)}\n" for name, text in fields.items())
    return f"# {one_line(heading)}\n\n{''.join(facts)}\n" + (f"{body}\n\n" if body else "")


def markdown_table(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    def line(cells: Iterable[Any]) -> str:
        return (
            "| " + " | ".join(re.sub(r"(?<!\\)((?:\\\\)*)\|", r"\1\\|", one_line(as_text(it))) for it in cells) + " |\n"
        )

    yield line(columns) + "| --- " * len(columns) + "|\n"
    yield from (line(row.get(column) for column in columns) for row in rows)


def fact(text: str) -> str:
    if re.fullmatch(r"https?://\S+", text):
        return "<" + re.sub(r"[<>\x00-\x1f\x7f]", lambda match: quote(match[0]), text) + ">"
    return escaped(text).replace("\n", "\n  ")


def one_line(text: str) -> str:
    return escaped(" ".join(text.split()))
