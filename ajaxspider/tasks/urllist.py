"""The start URLs in a text or CSV file."""

import re
from importlib.resources.abc import Traversable

from ajaxspider.errors import AjaxError
from ajaxspider.inputs.files import read_text
from ajaxspider.inputs.tables import DELIMITERS, MAX_HEADING_ROWS, SAMPLE_LINES, Row, clean, is_table, lines, table
from ajaxspider.spiders.arguments import parse_url

MAX_MEGABYTES = 20
COMMENT = re.compile(r"(?:^|\s)#")
HEADING = re.compile(r"(start[ _-]?)?(url|link|address|(web)?site)s?|网址|網址|链接|連結|地址", re.IGNORECASE)
ADDRESS = re.compile(
    r"https?://[^\s,;|/?#]+([/?#].*)?"
    r"|(//)?(localhost|\d+(\.\d+){3}|([\w-]+\.)+([^\W\d_]{2,}|xn--[\w-]+))(:\d+)?([/?#].*)?",
    re.IGNORECASE,
)


def read_urls(file: Traversable) -> list[str]:
    """A title or a header may come before the first URL. After it, a row without one is a mistake."""
    rows = rows_of(file.name, read_text(file, MAX_MEGABYTES))
    first = first_with_url(rows)
    if first is None:
        raise AjaxError(f"has no URL in its first {MAX_HEADING_ROWS} rows")
    column = url_column(rows[:first], rows[first:])
    urls = []
    for index, (number, cells) in enumerate(rows):
        cell = cells[column] if column < len(cells) else ""
        if (index < first and not re.match(r"\w+:/", cell)) or HEADING.fullmatch(cell) or not cell:
            continue
        try:
            if not ADDRESS.fullmatch(cell):
                raise AjaxError(f"{cell[:80]!r} is not an http or https URL")
            if len(cells) == 1 and len(cell.split()) > 1:
                raise AjaxError(f"{cell[:80]!r} has a space: put one URL on a line, and write a space in it as %20")
            urls.append(parse_url(cell))
        except AjaxError as error:
            raise AjaxError(f"line {number}: {error}; correct it, or start the line with #") from None
    return list(dict.fromkeys(urls))


def rows_of(name: str, text: str) -> list[Row]:
    """Nobody quotes the commas of a URL in a list of one column, so such a list is not read as a table."""
    listed = list(lines(text, COMMENT))
    if not is_table(name, text, HEADING) or is_one_column(listed[:SAMPLE_LINES]):
        return listed
    return [row for row in table(text) if not re.match(r"#\D", row.cells[0])]


def is_one_column(listed: list[Row]) -> bool:
    """Whether the header, or without one any address, stands alone on its line."""
    for _, (line,) in listed:
        cells = [clean(cell) for cell in re.split(f"[{DELIMITERS}]", line)]
        if any(map(HEADING.fullmatch, cells)) or (len(cells) == 1 and ADDRESS.fullmatch(line)):
            return len(cells) == 1
    return False


def first_with_url(rows: list[Row]) -> int | None:
    start = enumerate(rows[:MAX_HEADING_ROWS])
    return next((index for index, (_, cells) in start if any(map(ADDRESS.fullmatch, cells))), None)


def url_column(headings: list[Row], body: list[Row]) -> int:
    named = [index for _, cells in headings for index, cell in enumerate(cells) if HEADING.fullmatch(cell)]
    found = {index for _, cells in body[:100] for index, cell in enumerate(cells) if ADDRESS.fullmatch(cell)}
    columns = sorted(found.intersection(named) or found)
    if len(columns) > 1:
        numbers = " and ".join(str(column + 1) for column in columns)
        raise AjaxError(f"has URLs in columns {numbers}: give the header 'url' to the one to start from, and no other")
    return columns[0]
