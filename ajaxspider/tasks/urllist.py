"""The start URLs in a text or CSV file."""

import csv
import io
import re
from collections.abc import Iterator
from importlib.resources.abc import Traversable

from ajaxspider.errors import AjaxError
from ajaxspider.spiders.arguments import parse_url
from ajaxspider.tasks.files import read_text

MAX_MEGABYTES = 20
MAX_HEADING_LINES = 10
DELIMITERS = ",;\t|"
HEADING = re.compile(r"(start[ _-]?)?(url|link|address|(web)?site)s?|网址|網址|链接|連結|地址", re.IGNORECASE)
ADDRESS = re.compile(
    r"https?://[^\s,;|/?#]+([/?#].*)?"
    r"|(//)?(localhost|\d+(\.\d+){3}|([\w-]+\.)+([^\W\d_]{2,}|xn--[\w-]+))(:\d+)?([/?#].*)?",
    re.IGNORECASE,
)

Row = tuple[int, list[str]]  # a line number and its cells


def read_urls(file: Traversable) -> list[str]:
    """A title or a header may come before the first URL. After it, a row without one is a mistake."""
    text = read_text(file, MAX_MEGABYTES)
    opening = text.strip().partition("\n")[0].strip()
    has_header = any(HEADING.fullmatch(clean(cell)) for cell in re.split(f"[{DELIMITERS}]", opening))
    is_table = file.name.lower().endswith((".csv", ".tsv")) or "\t" in opening or has_header
    try:
        rows = table(text) if is_table else list(lines(text))
    except csv.Error as error:
        raise AjaxError(f"is not valid CSV ({error})") from None
    first = first_with_url(rows)
    if first is None:
        raise AjaxError(f"has no URL in its first {MAX_HEADING_LINES} rows")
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


def clean(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].strip() if cell[:1] + cell[-1:] in ('""', "''", "<>", "“”") else cell


def lines(text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if (cell := clean(re.split(r"(?:^|\s)#", line)[0])) != "":
            yield number, [cell]


def split(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    for row in reader:
        cells = [clean(cell) for cell in row]
        if any(cells) and not re.match(r"#\D", cells[0]):
            yield reader.line_num, cells


def table(text: str) -> list[Row]:
    """The delimiter is one that the header has, or else one that every row has. URLs may hold the others."""
    sample = [line for _, (line,) in lines(text[:20_000])][:30]
    for line in sample[:MAX_HEADING_LINES]:
        if HEADING.fullmatch(line):
            return list(lines(text))
        for delimiter in DELIMITERS:
            if any(HEADING.fullmatch(clean(cell)) for cell in line.split(delimiter)):
                return list(split(text, delimiter))
    body = [line for line in sample if "." in line]
    shared = [delimiter for delimiter in "\t;|," if all(delimiter in line for line in body)]
    return list(split(text, shared[0]) if shared else lines(text))


def first_with_url(rows: list[Row]) -> int | None:
    start = enumerate(rows[:MAX_HEADING_LINES])
    return next((index for index, (_, cells) in start if any(map(ADDRESS.fullmatch, cells))), None)


def url_column(headings: list[Row], body: list[Row]) -> int:
    named = [index for _, cells in headings for index, cell in enumerate(cells) if HEADING.fullmatch(cell)]
    found = {index for _, cells in body[:100] for index, cell in enumerate(cells) if ADDRESS.fullmatch(cell)}
    columns = sorted(found.intersection(named) or found)
    if len(columns) > 1:
        numbers = " and ".join(str(column + 1) for column in columns)
        raise AjaxError(f"has URLs in columns {numbers}: give the header 'url' to the one to start from, and no other")
    return columns[0]
