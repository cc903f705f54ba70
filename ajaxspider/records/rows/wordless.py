"""Reads the cells of a table that show their value without text: in a field, a tick box or an icon."""

from collections import defaultdict
from collections.abc import Iterable

from ajaxspider.page.elements import Element, is_hidden
from ajaxspider.page.text import TEXT_FIELDS
from ajaxspider.records.markup import Markup, flat_text

TICK = "✓"

_NAMES = ("alt", "aria-label", "title")


def wordless_values(markup: Markup, grid: Iterable[list[Element]]) -> dict[Element, str]:
    """An icon stands for one of a few values, which its column repeats. Any other picture is the thing's own."""
    values: dict[Element, str] = {}
    icons: defaultdict[int, dict[Element, str]] = defaultdict(dict)
    for line in grid:
        for column, cell in enumerate(line):
            if (len(cell) or cell in markup.choices or cell in markup.drawn) and not flat_text(cell):
                if value := markup.choices.get(cell) or _in_field(cell):
                    values[cell] = value
                elif name := _icon_name(markup, cell):
                    icons[column][cell] = name
    for names in icons.values():
        if 2 * len(set(names.values())) <= len(names) + 1 and len(names) > 1:
            values |= names
    return values


def _in_field(cell: Element) -> str:
    for field in cell.iter("input"):
        kind = field.get("type", "").lower()
        if kind == "checkbox" and field.get("checked") is not None:
            return TICK
        if kind in TEXT_FIELDS and (value := field.get("value", "").strip()) and not is_hidden(field):
            return str(value)
    return ""


def _icon_name(markup: Markup, cell: Element) -> str:
    """That of a link or a button says what it does, and nothing of the row."""
    if next(cell.iter("a", "button", "input", "label"), None) is not None:
        return ""
    names = (it.get(name, "") for it in cell.iterdescendants() for name in _NAMES)
    return next(filter(None, map(str.strip, names)), "") or markup.drawn.get(cell, "")
