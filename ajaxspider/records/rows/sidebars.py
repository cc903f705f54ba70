"""Finds the rows in sidebars, and in what a site calls a menu, that are no way around the site."""

import re
from collections.abc import Iterator

from ajaxspider.page.elements import Element
from ajaxspider.records.amounts import is_price
from ajaxspider.records.markup import Markup, is_landmark, is_sidebar, names_of
from ajaxspider.records.objects import Objects
from ajaxspider.records.rows.grids import read_grids
from ajaxspider.records.rows.lists import ListSearch
from ajaxspider.records.rows.row import Listing, Row
from ajaxspider.records.values import is_passing

_FIGURE = re.compile(r"\d")


def side_listings(markup: Markup, objects: Objects, taken: set[Element]) -> Iterator[Listing]:
    """Such as opening hours, fixtures or a restaurant's dishes. What an entry links to has a page of its own."""
    for side in _sides(markup.root, taken):
        if _FIGURE.search("".join(side.itertext())):
            listings, grids = read_grids(markup, taken, side)
            in_grids = {element for listing in listings for row in listing.rows for element in row.elements}
            listings += ListSearch(markup, objects, set()).run(taken | grids | in_grids, 0, side)
            yield from filter(_has_own_things, listings)


def _sides(root: Element, taken: set[Element]) -> Iterator[Element]:
    stack = [root]
    while stack:
        if (element := stack.pop()) in taken:
            continue
        if not is_landmark(element):
            stack += [child for child in reversed(element) if len(child)]
        elif is_sidebar(element) or (element.tag != "nav" and "menu" in names_of(element).split()):
            yield element


def _has_own_things(listing: Listing) -> bool:
    """Labels with values are facts of the page's subject, and names with counts are filters."""
    rows = listing.rows
    return len(rows) > 1 and not listing.looks_like_labels and 2 * sum(map(_is_own_thing, rows)) > len(rows)


def _is_own_thing(row: Row) -> bool:
    has_fact = any(is_price(text) or (_FIGURE.search(text) and not is_passing(text)) for text in row.texts)
    return has_fact and len(row.texts) > 1 and not any(leaf.link for leaf in row.leaves if leaf.role != "image")
