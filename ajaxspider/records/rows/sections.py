"""Gives each row the heading that it stands under, such as its day in a timetable."""

from bisect import bisect
from collections import defaultdict

from ajaxspider.page.elements import Element
from ajaxspider.records.markup import HEADINGS, Markup, flat_text
from ajaxspider.records.rows.row import Listing, Row

MAX_HEADING = 100  # characters


def note_sections(markup: Markup, listings: list[Listing]) -> None:
    """Only where rows of one shape stand under several. One heading above them all may change with each click."""
    if not listings:
        return
    in_rows = {element for listing in listings for row in listing.rows for element in row.elements}
    headings = [it for it in markup.root.iter(*HEADINGS, "caption", "summary", "tr") if _is_heading(it, in_rows)]
    if len(headings) < 2:
        return
    places = [markup.positions[it] for it in headings]
    by_shape: defaultdict[str, dict[Row, str]] = defaultdict(dict)
    for listing in listings:
        for row in listing.rows:
            number = bisect(places, markup.positions.get(row.elements[0], 0))
            by_shape[listing.shape][row] = flat_text(headings[number - 1]) if number else ""
    for sections in by_shape.values():
        for row, section in sections.items() if len(set(sections.values())) > 1 else ():
            row.section = section


def _is_heading(element: Element, in_rows: set[Element]) -> bool:
    """A table's line of one wide cell is one too."""
    if element.tag == "tr" and not (len(element) == 1 and element[0].get("colspan")):
        return False
    is_free = element not in in_rows and in_rows.isdisjoint(element.iterancestors())
    return is_free and 0 < len(flat_text(element)) < MAX_HEADING
