"""Paragraphs whose texts are lined up by tabs, as the table that a reader sees in them."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from unicodedata import east_asian_width

from ajaxspider.attachments.marks import TAB

LETTERS_PER_TAB = 7  # about so many fit between two of the default stops
LONGEST_LABEL = 60  # letters of a line without tabs that is still a row
MAX_LABELS = 2  # such lines, one after another

_GAP = re.compile(f"((?: *{TAB})+ *)")
_NUMBERED = re.compile(
    rf"[ {TAB}]*(?:[(\[（]?[\w.]{{1,4}}[.)\]）、]|\d[\d.]*|第\w+[条章节節]|[^\w {TAB}]|o) *{TAB}[ {TAB}]*(?=\D)"
)


def with_tables(blocks: Iterable[str]) -> Iterator[str]:
    """Takes and gives HTML. Any tab that parts no cells becomes a space."""
    run: list[str] = []
    labels: list[str] = []
    for html in blocks:
        if html.startswith("<p>") and "<br>" not in html:
            if _is_row(html):
                run += *labels, html
                labels = []
                continue
            if run and len(labels) < MAX_LABELS and len(html) < LONGEST_LABEL:
                labels.append(html)
                continue
        yield from _finished(run, labels)
        run, labels = [], []
        yield html.replace(TAB, " ")
    yield from _finished(run, labels)


def _inner(html: str) -> str:
    """Without the tab after a list's number."""
    line = html.removeprefix("<p>").removesuffix("</p>").rstrip(f" {TAB}")
    numbered = _NUMBERED.match(line)
    return numbered[0].replace(TAB, " ") + line[numbered.end() :] if numbered else line


def _is_row(html: str) -> bool:
    return TAB in _inner(html).lstrip(f" {TAB}")


def _finished(run: list[str], labels: list[str]) -> Iterator[str]:
    """A line after the last row is one too, if tabs take it to a later column."""
    while run and labels and _inner(labels[0]).lstrip().startswith(2 * TAB):
        run, labels = [*run, labels[0]], labels[1:]
    if len(run) > 1:
        yield "<table>"
        yield from (f"<tr>{''.join(f'<td>{it}</td>' for it in row)}</tr>" for row in _rows(list(map(_inner, run))))
        yield "</table>"
    yield from (it.replace(TAB, " ") for it in run * (len(run) == 1) + labels)


def _rows(lines: list[str]) -> Iterator[list[str]]:
    """The fullest line sets the columns. A text of a line that has fewer goes to the nearest."""
    fullest = max(lines, key=lambda it: len(_placed(it, has_own_stops=True)))
    has_own_stops = all(gap.count(TAB) == 1 for gap in _GAP.findall(fullest))
    columns = [place for place, _ in _placed(fullest, has_own_stops)]
    for line in lines:
        row, texts, start = [""] * len(columns), _placed(line, has_own_stops), 0
        for number, (place, text) in enumerate(texts):
            free = range(start, len(columns) - len(texts) + number + 1)
            row[at := min(free, key=lambda it: abs(columns[it] - place))] = text
            start = at + 1
        yield row


def _placed(line: str, has_own_stops: bool) -> list[tuple[int, str]]:
    """Each text with the number of its stop. A text runs past default stops, and not past a paragraph's own."""
    found, stop = [], 0
    for part in filter(None, _GAP.split(line)):
        if TAB in part:
            stop += part.count(TAB)
        else:
            found.append((stop, part))
            letters = unescape(re.sub("<[^>]*>", "", part))
            stop += 0 if has_own_stops else sum(1 + (east_asian_width(it) in "WF") for it in letters) // LETTERS_PER_TAB
    return found
