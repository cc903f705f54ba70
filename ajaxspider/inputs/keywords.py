"""The keywords in a text or CSV file."""

import re
from importlib.resources.abc import Traversable
from itertools import islice

from ajaxspider.errors import AjaxError
from ajaxspider.inputs.files import read_text
from ajaxspider.inputs.tables import DELIMITERS, MAX_HEADING_ROWS, Row, clean, is_table, lines, table

MAX_MEGABYTES = 5
MAX_CHARACTERS = 500
HEADING = re.compile(
    r"key[ _-]?words?|(search[ _-]?)?terms?|quer(y|ies)|[关關][键鍵][词詞字]|(搜索|搜尋|检索|檢索|查询|查詢)[词詞]",
    re.IGNORECASE,
)
FENCE = "```"  # around a list that was copied from Markdown
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")  # which would be typed as keys
CODE = re.compile(r"[A-Za-z._/-]*\d[\dA-Za-z._/-]*")
COMMENT = re.compile(r"^\s*#(?:\s|$)")  # "#topic#" and "C#" are keywords


def read_keywords(file: Traversable, column: str | None = None, name: str | None = None) -> list[str]:
    """Each keyword once, in order. ``column`` is the header of the one to take, and ``name`` may be."""
    text = read_text(file, MAX_MEGABYTES)
    heading = _exactly(column) if column else HEADING
    if name and not column and not _header(_opening(text), HEADING) and _header(_opening(text), _exactly(name)):
        heading = _exactly(name)
    rows = list(lines(text, COMMENT))
    if not _header(rows, heading) and is_table(file.name, text, heading):
        rows = table(text)
    if header := _header(rows, heading):
        place, index = header
        cells = [
            Row(row.line, [row.cell(index)]) for row in rows[place + 1 :] if not heading.fullmatch(row.cell(index))
        ]
    elif column:
        raise AjaxError(f"has no column headed {column!r}")
    else:
        cells = _only_column(rows)
        _refuse_header(cells)
    for line, (cell,) in cells:
        if len(cell) > MAX_CHARACTERS:
            raise AjaxError(f"line {line}: a keyword may have {MAX_CHARACTERS} characters: put one on a line")
        if CONTROL.search(cell):
            raise AjaxError(f"line {line}: a keyword holds a control character, such as a terminal's code for a colour")
    if not (keywords := [" ".join(cell.split()) for _, (cell,) in cells if cell and not cell.startswith(FENCE)]):
        raise AjaxError("has no keyword")
    return list(dict.fromkeys(keywords))


def _exactly(header: str) -> re.Pattern[str]:
    return re.compile(re.escape(header.strip()), re.IGNORECASE)


def _opening(text: str) -> list[Row]:
    """The first row, as cells."""
    first = islice(lines(text, COMMENT), 1)
    return [Row(line, list(map(clean, re.split(f"[{DELIMITERS}]", cell)))) for line, (cell,) in first]


def _header(rows: list[Row], heading: re.Pattern[str]) -> tuple[int, int] | None:
    """The row and the column of the heading. What stands above it is a title."""
    cells = (
        (place, index, cell)
        for place, row in enumerate(rows[:MAX_HEADING_ROWS])
        for index, cell in enumerate(row.cells)
    )
    return next(((place, index) for place, index, cell in cells if heading.fullmatch(cell)), None)


def _only_column(rows: list[Row]) -> list[Row]:
    for row in rows:
        if sum(map(bool, row.cells)) > 1:
            raise AjaxError(
                f"line {row.line} has several columns: give the header 'keyword' to the one to search for, "
                "or name its header with column ="
            )
    return [Row(row.line, ["".join(row.cells)]) for row in rows]


def _refuse_header(rows: list[Row]) -> None:
    """Among words a header cannot be told from a keyword, but above codes or numbers it can."""
    if len(rows) > 3 and not re.search(r"\d", rows[0].cell(0)) and all(CODE.fullmatch(it.cell(0)) for it in rows[1:]):
        raise AjaxError(
            f"line {rows[0].line}: {rows[0].cell(0)[:80]!r} looks like a header: name it with column =, "
            "or to search for it too, put a line 'keyword' above it"
        )
