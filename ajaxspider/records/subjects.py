"""Outlines what a page says of its own subject, apart from its menus, lists and posts."""

import re

from ajaxspider.page.elements import Element
from ajaxspider.page.exploration import State
from ajaxspider.records.declared import declared_facts
from ajaxspider.records.leaves import Leaf, Within
from ajaxspider.records.markup import Markup, flat_text, is_button, is_landmark, is_pager, is_sidebar, letters
from ajaxspider.records.naming import IN_TITLE
from ajaxspider.records.objects import Objects
from ajaxspider.records.outline import Outliner
from ajaxspider.records.rows.row import Listing

MAX_STATES = 12  # tabs and folds; later states are those of a pager


class Subject:
    """Gathers one page's outline from its states."""

    def __init__(self) -> None:
        self._leaves: list[Leaf] = []
        self._by_path: dict[str, Leaf] = {}
        self._states = 0

    def add(
        self, state: State, markup: Markup, taken: set[Element], grids: set[Element], listings: list[Listing]
    ) -> None:
        """``taken`` are the elements of posts, and of the dialog of a row."""
        self._states += 1
        if self._states > MAX_STATES:
            return
        if not any(leaf.role == "declared" for leaf in self._leaves):
            for key, text in declared_facts(state.html, markup).items():
                link, text = (text, "") if key == "image" else ("", text)
                self._leaves.append(Leaf(f"@{key}", text, "declared", link, key=key))
        leaves = _outline(markup, taken, grids, listings)
        title = letters(markup.title)
        for leaf in leaves:
            if 1 < len(leaf.text) < 300 and leaf.role != "prose" and letters(leaf.text) in title:
                leaf.hints += f" {IN_TITLE}"
        self._merge(leaves, re.sub(r"\W*\d+\W*", "", state.events[-1].label) if state.events else "")

    def _merge(self, leaves: list[Leaf], tab: str) -> None:
        """A later state adds what the earlier lacked. A tab may put its text or labels in the place of another's."""
        known = {(leaf.kind, leaf.text) for leaf in self._leaves}
        earlier = dict(self._by_path)
        labelled = 0
        for leaf in leaves:
            is_new = (leaf.kind, leaf.text) not in known
            if labelled or leaf.path not in earlier or (leaf.span and is_new):
                self._leaves.append(leaf)
                self._by_path.setdefault(leaf.path, leaf)
                labelled = max(labelled - 1, leaf.span)
            elif leaf.role == "prose" and is_new:
                if leaf.text.startswith(earlier[leaf.path].text[:-12]):  # it was unfolded
                    earlier[leaf.path].text = max(earlier[leaf.path].text, leaf.text, key=len)
                elif tab:
                    leaf.label = tab
                    self._leaves.append(leaf)

    def outline(self, objects: Objects) -> list[Leaf]:
        objects.complete(self._leaves)
        return self._leaves


def _outline(markup: Markup, taken: set[Element], grids: set[Element], listings: list[Listing]) -> list[Leaf]:
    if (body := markup.root.find("body")) is None:
        return []
    around_title = {above for title in body.iter("h1", "main") for above in title.iterancestors()}
    furniture = set(taken)
    for element in body.iterdescendants():
        if is_button(element):
            if len(flat_text(element)) < 60:
                furniture.add(element)
        elif (
            element not in around_title and (is_landmark(element) or is_pager(element)) and not _is_own_header(element)
        ):
            furniture.add(element)
    rows = {element for it in listings if not it.may_be_labels for row in it.rows for element in row.elements}
    listed: dict[Element, Within] = {
        element: "sheet" if it.looks_like_labels else "list"
        for it in listings
        if it.may_be_labels
        for row in it.rows
        for element in row.elements
    }
    sidebars = {it for it in furniture - taken if is_landmark(it) and is_sidebar(it)}
    listed |= dict.fromkeys(sidebars, "sidebar")
    outliner = Outliner(markup, (furniture - sidebars) | grids | rows, is_page=True, listed=listed)
    outliner.not_prose = furniture
    return outliner.read([body])


def _is_own_header(element: Element) -> bool:
    return element.tag in ("header", "footer") and next(element.iterancestors("article", "main"), None) is not None
