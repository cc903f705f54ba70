"""Gives a row what the dialog or panel shows that a click in it opened."""

import re
from collections import Counter

from ajaxspider.page.elements import Element, element_text
from ajaxspider.page.exploration import State
from ajaxspider.records.labels import label_in
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.markup import Markup, flat_text, is_button, letters, names_of
from ajaxspider.records.objects import ID, Objects
from ajaxspider.records.outline import Outliner
from ajaxspider.records.rows.row import Listing, Row

DIALOG = "dialog"  # where the paths of its leaves begin

_DIALOG_NAMES = re.compile(r"dialog|modal|drawer|popup|layer|detail")


class Details:
    """Finds what each click showed, in the states of one page."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self.labels: set[str] = set()  # what may be the labels in its dialogs
        self._path = ""  # the XPath of the element in which an earlier click showed its text
        self._waiting: list[tuple[State, Row]] = []
        self._known: set[str] = set()  # the shapes of the lists that earlier states showed

    def find(self, state: State, markup: Markup, listings: list[Listing]) -> tuple[Row, Element | None] | None:
        """The row that was clicked, and the element that shows its details."""
        lists = [it for it in listings if not it.may_be_labels] or listings
        if not lists or not state.events or state.events[-1].type != "click":
            self._known.update(it.shape for it in listings)
            return None
        clicked = _by_context(letters(state.events[-1].context), lists)
        listing = clicked[0] if clicked else max(lists, key=lambda it: (it.shape in self._known, len(it.rows)))
        self._known.add(listing.shape)
        shown = letters(state.text)
        has_new_rows = 2 * sum(letters(max(row.texts, key=len, default="")) in shown for row in listing.rows) > len(
            listing.rows
        )
        rows = {element for row in listing.rows for element in row.elements}
        panel = _panel(markup, state.text, rows, needs_name=has_new_rows or not clicked)
        if clicked:
            return (clicked[1], panel) if panel is not None or has_new_rows else None
        row = None if panel is None else self._by_content(panel, listing)
        return (row, panel) if row else None

    def _by_content(self, panel: Element, listing: Listing) -> Row | None:
        """A button in a fixed column has no text of its row around it. The dialog may repeat a cell, or have the id."""
        text = letters(element_text(panel))
        counts = Counter(cell for row in listing.rows for cell in set(map(letters, row.texts)))
        sizes = {
            row: sum(len(cell.encode()) for cell in map(letters, row.texts) if counts[cell] == 1 and cell in text)
            for row in listing.rows
        }
        first, *others = sorted(sizes, key=sizes.__getitem__, reverse=True)
        if sizes[first] >= 6 and all(sizes[it] < sizes[first] for it in others[:1]):
            return first
        words = {word for address in panel.xpath(".//iframe/@src") for word in re.findall(r"\w+", address)}
        named = [row for row in listing.rows if words and self._id_of(row) in words]
        return named[0] if len(named) == 1 else None

    def _id_of(self, row: Row) -> str | None:
        self._objects.complete(leaves := [Leaf(leaf.path, leaf.text) for leaf in row.leaves])
        return next((leaf.text for leaf in leaves if leaf.key == ID), None)

    def add(self, state: State, markup: Markup, row: Row, panel: Element | None) -> None:
        if panel is None:
            self._waiting.append((state, row))
        else:
            self._path = panel.getroottree().getpath(panel)
            _give(row, markup, panel)
            self.labels.update(label_in(leaf.text) for leaf in row.leaves if leaf.span and leaf.within)

    def finish(self) -> None:
        """One state may add both a page of rows and the first row's dialog. Other clicks showed where that is."""
        for state, row in self._waiting if self._path else ():
            markup = Markup(state.html, state.url)
            for panel in markup.root.xpath(self._path):
                _give(row, markup, panel)
        self._waiting.clear()


def _by_context(context: str, listings: list[Listing]) -> tuple[Listing, Row] | None:
    if not context:
        return None
    texts = {(it, row): letters(" ".join(map(flat_text, row.elements))) for it in listings for row in it.rows}
    found = [place for place, text in texts.items() if text.startswith(context)]
    return next(iter(found or [place for place, text in texts.items() if context in text]), None)


def _panel(markup: Markup, new_text: str, rows: set[Element], needs_name: bool) -> Element | None:
    """The outermost element, clear of the rows, that holds the most new text."""
    around_rows = {above for row in rows for above in row.iterancestors()}
    new_lines = set(new_text.split("\n"))
    others = [it for parent in around_rows for it in parent if it not in rows and it not in around_rows]
    if needs_name:
        others = [dialog for it in others for dialog in _dialogs_in(it)]
    sizes = {it: sum(len(line) for line in element_text(it).split("\n") if line in new_lines) for it in others}
    best = max(sorted(sizes, key=markup.positions.__getitem__), key=sizes.__getitem__, default=None)
    return best if best is not None and sizes[best] else None


def _dialogs_in(top: Element) -> list[Element]:
    found, stack = [], [top]
    while stack:
        element = stack.pop()
        if _DIALOG_NAMES.search(f"{element.tag} {element.get('role')} {names_of(element)}"):
            found += [] if is_button(element) else [element]
        else:
            stack.extend(element)
    return found


def _give(row: Row, markup: Markup, panel: Element) -> None:
    """A row's second dialog adds what the first did not have."""
    leaves = Outliner(markup, {it for it in panel.iter() if is_button(it)}, is_page=False).read(
        [panel], DIALOG, within="details"
    )
    known = {(leaf.path, leaf.text) for leaf in row.leaves}
    if any((leaf.path, leaf.text) not in known for leaf in leaves):
        row.leaves += leaves
