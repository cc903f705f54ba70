"""The rows of a list that was typed in an editor or saved from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from ajaxspider.errors import AjaxError

DELIMITERS = ",;\t|"
MAX_HEADING_ROWS = 10
SAMPLE_LINES = 50
SAMPLE_CHARACTERS = 10_000


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def clean(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].strip() if cell[:1] + cell[-1:] in ('""', "''", "<>", "“”") else cell


def lines(text: str, comment: re.Pattern[str]) -> Iterator[Row]:
    """Each line as a row of one cell, without blank lines and comments."""
    for number, line in enumerate(text.split("\n"), 1):
        if cell := clean(comment.split(line)[0]):
            yield Row(number, [cell])


def table(text: str) -> list[Row]:
    """The rows that hold anything."""
    from clevercsv import Detector  # it takes a while to import

    sample = "\n".join(text[:SAMPLE_CHARACTERS].split("\n")[:SAMPLE_LINES])
    dialect = Detector().detect(sample, delimiters=[*DELIMITERS])
    delimiter = (dialect and dialect.delimiter) or ","
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [Row(reader.line_num, [clean(cell) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise AjaxError(f"is not valid CSV ({error})") from None
    return [row for row in rows if any(row.cells)]


def is_table(name: str, text: str, heading: re.Pattern[str]) -> bool:
    """By the file's name, or by a first line with tabs or with a cell that ``heading`` matches."""
    opening = text.strip().partition("\n")[0].strip()
    has_header = any(heading.fullmatch(clean(cell)) for cell in re.split(f"[{DELIMITERS}]", opening))
    return name.lower().endswith((".csv", ".tsv")) or "\t" in opening or has_header
