"""Gives a row the text of the dialog or panel that a click in it opened."""

import re

from ajaxspider.page.elements import Element, element_text
from ajaxspider.page.exploration import State
from ajaxspider.records.markup import Markup, flat_text, is_button, letters, names_of
from ajaxspider.records.rows.row import DETAILS, Row

_DIALOG_NAMES = re.compile(r"dialog|modal|drawer|popup|layer|detail")


class Details:
    """Finds what each click showed, in the states of one page."""

    def __init__(self) -> None:
        self._panel = ""  # the XPath of the element in which an earlier click showed its text
        self._waiting: list[tuple[State, Row]] = []

    def add(self, state: State, markup: Markup, shown: list[Row], kept: list[Row], has_new_rows: bool) -> None:
        """``kept`` has the page's own row for each that the state shows."""
        context = letters(state.events[-1].context) if state.events else ""
        texts = [letters(" ".join(map(flat_text, row.elements))) for row in shown] if context else []
        clicked = [row for row, text in zip(kept, texts, strict=False) if text.startswith(context)]
        clicked = clicked or [row for row, text in zip(kept, texts, strict=False) if context in text]
        if not clicked or DETAILS in clicked[0].fields:
            return
        rows = {element for row in shown for element in row.elements}
        if (panel := _panel(markup, state.text, rows, needs_name=has_new_rows)) is not None:
            self._panel = panel.getroottree().getpath(panel)
            _give(clicked[0], panel)
        elif has_new_rows:
            self._waiting.append((state, clicked[0]))

    def finish(self) -> None:
        """One state may add both a page of rows and the first row's dialog. Other clicks showed where that is."""
        for state, row in self._waiting if self._panel else ():
            for panel in Markup(state.html, state.url).root.xpath(self._panel):
                _give(row, panel)


def _panel(markup: Markup, new_text: str, rows: set[Element], needs_name: bool) -> Element | None:
    """The outermost element, clear of the rows, that holds the most new text."""
    around_rows = {above for row in rows for above in row.iterancestors()}
    new_lines = set(new_text.split("\n"))
    others = [it for parent in around_rows for it in parent if it not in rows and it not in around_rows]
    if needs_name:
        others = [dialog for it in others if (dialog := next(filter(_is_dialog, it.iter()), None)) is not None]
    sizes = {it: sum(len(line) for line in element_text(it).split("\n") if line in new_lines) for it in others}
    best = max(sorted(sizes, key=markup.positions.__getitem__), key=sizes.__getitem__, default=None)
    return best if best is not None and sizes[best] else None


def _is_dialog(element: Element) -> bool:
    return bool(_DIALOG_NAMES.search(f"{element.tag} {element.get('role')} {names_of(element)}"))


def _give(row: Row, panel: Element) -> None:
    if text := element_text(panel, {it for it in panel.iter() if is_button(it)}):
        row.fields[DETAILS] = text
