"""Gives a page that skips the browser the views that the browser found on other pages of its template.

Their linked style sheets and scripts are the same, so an element that stands at the same place looks the same.
"""

import re
from itertools import islice
from typing import Any

from ajaxspider.page.document import Document
from ajaxspider.page.elements import Element, page_tree, view_of, with_view
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.page.text import squeeze
from ajaxspider.page.view import FOLDED, HIDDEN, UNSURE

MAX_PLACES = 5000
PIECES = 4  # of an element's text, by which it is found again in the rendered page
_FIGURES = re.compile(r"\d+")

Kind = tuple[str, str | None]  # a tag and its classes


class SampledViews:
    """For one template. A place is an element's names together with those of all around it.

    An element at a place that no sample had looks as its kind always did inside such a parent.
    """

    def __init__(self) -> None:
        self._views: dict[int, list[str]] = {}  # by place, and by parent: the words that held on every sample
        self._kinds: set[Kind] = set()  # those that ever had a view
        self._tags: set[str] = set()

    def learn(self, document: Document, rendered: Exploration) -> None:
        """Note how a sample looked in the browser."""
        if rendered.stop_reason not in COMPLETE:
            return
        shown, served = page_tree(rendered.states[0].html), document.tree
        self._kinds.update(_kind(it) for root in (shown, served) for it in with_view(root) if it is not root)
        self._tags.update(tag for tag, _ in self._kinds)
        hidden = squeeze("".join(state.hidden_text for state in rendered.states))
        text = squeeze("".join(state.text for state in rendered.states))
        found: dict[tuple[Kind, bool, str], list[str]] = {}
        for element in self._candidates(shown):
            start, view = _start_of(element), view_of(element).replace(UNSURE, "")
            if start not in hidden and start in text:  # a later action brought it up
                view = view.replace(HIDDEN, FOLDED)
            _agree(found, _identity(element, start), view.split())
        places: dict[Element, int] = {}
        for element in self._candidates(served):
            if (start := _start_of(element)) and (words := found.get(_identity(element, start))) is not None:
                if (place := _place(element, places)) in self._views or len(self._views) < MAX_PLACES:
                    _agree(self._views, place, words)
                _agree(self._views, _in_parent(element), words)

    def applied(self, document: Document) -> Document:
        """The document as the browser would show it. It is the same one if the samples have nothing to add."""
        places: dict[Element, int] = {}
        changes = {}
        for element in self._candidates(document.tree):
            place = _place(element, places)
            words = self._views.get(place if place in self._views else _in_parent(element))
            if words is not None and (view := " ".join(words)) != view_of(element):
                changes[element] = view
        return document.with_views(changes) if changes else document

    def _candidates(self, root: Element) -> list[Element]:
        return [it for it in root.iter(*self._tags) if _kind(it) in self._kinds] if self._tags else []


def shows_hidden_text(served: Document, rendered: Exploration) -> bool:
    """Whether a page, taken as served, would have a line that the browser kept from the reader."""
    hidden = {line for state in rendered.states for line in state.hidden_text.split("\n")}
    return any(line.text in hidden for line in served.lines)


def _agree(views: dict[Any, list[str]], key: object, words: list[str]) -> None:
    views[key] = [word for word in views.get(key, words) if word in words]


def _kind(element: Element) -> Kind:
    return element.tag, element.get("class")


def _identity(element: Element, start: str) -> tuple[Kind, bool, str]:
    """A numbered item may have the words of an entry in the table of contents."""
    parent = element.getparent()
    return _kind(element), parent is not None and parent.tag == "ol", start


def _in_parent(element: Element) -> int:
    parent = element.getparent()
    around = None if parent is None else (parent.tag, *(parent.get("class") or "").split()[:1])
    return hash((_kind(element), _state(element), around))


def _state(element: Element) -> tuple[str | None, ...]:
    return element.get("hidden"), element.get("style"), element.get("aria-hidden"), element.get("data-state")


def _start_of(element: Element) -> str:
    return "".join(islice(filter(None, map(squeeze, element.itertext())), PIECES))


def _place(element: Element, known: dict[Element, int]) -> int:
    """A class far above can show a notice, so all count. Figures are left out, as they mostly name the content."""
    path = []
    while element is not None and element not in known:
        path.append(element)
        element = element.getparent()
    place = known.get(element, 0)
    for each in reversed(path):
        names = _FIGURES.sub("1", f"{each.get('class')} {each.get('id')}")
        place = known[each] = hash((place, each.tag, names, _state(each)))
    return place
