"""Tells from the markup whether a reader can bring up an element that is not shown.

A fold, a tab or a tooltip can be brought up. A sort key, a notice for another case or noise against copying cannot.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from ajaxspider.page.text import BLOCK_TAGS, SILENT_TAGS
from ajaxspider.page.view import FOLDED, HIDDEN, PERMALINK_SIGNS, SPOKEN, TOOLTIP, UNSEEN, UNSURE

Element = Any  # of lxml, or a Node

LONGEST_MESSAGE = 150  # bytes, so that a Chinese character counts for three letters
LONGEST_LABEL = 80
NEIGHBOURS = 2  # on either side

_ROLES = frozenset({"tabpanel", "tooltip", "menu", "menubar", "listbox", "group", "tree", "treeitem", "region"})
_ROWS = frozenset({"li", "tr", "dd", "article"})
_TOOLTIP_NAMES = re.compile(r"tooltip|popover")
_FOLD_NAMES = re.compile(
    r"fold|collaps|accordion|spoiler|dropdown|submenu|carousel|swiper|expand"
    r"|(?<![a-z])(?:tabs?|panes?|panel|slides?|answer|(?:read|show)?more|full|details?|repl(?:y|ies))(?![a-z])"
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAME = re.compile(r"[\w:.-]+")
_POINTER = re.compile(r' (?:(?:aria-(?:controls|owns)|popovertarget|data-(?:bs-)?target|onclick)="|href="#)([^"]*)')


def pointers_in(html: str) -> list[str]:
    """The values of the attributes with which a control names what it opens."""
    return _POINTER.findall(html)


def is_permalink_sign(element: Element) -> bool:
    return element.tag == "a" and _text(element, LONGEST_LABEL) in PERMALINK_SIGNS


class Folds:
    """Judges the elements of one document at one moment. ``pointers`` gives what ``pointers_in`` finds in it."""

    def __init__(self, pointers: Callable[[], Iterable[str]]) -> None:
        self._pointers = pointers
        self._families: dict[Element, tuple[list[Element], dict[Element, int]]] = {}
        self._toggles: dict[Element, bool] = {}

    def settled(self, element: Element, view: str) -> str:
        """``view`` with HIDDEN or FOLDED in place of UNSEEN and SPOKEN."""
        if SPOKEN in view:
            return view.replace(SPOKEN, "" if _stands_for_picture(element) else HIDDEN).strip()
        if TOOLTIP in view and is_permalink_sign(element):
            return HIDDEN
        is_inline = element.tag not in BLOCK_TAGS
        if is_inline and (element.get("role") == "tooltip" or _TOOLTIP_NAMES.search(_names(element))):
            return view.replace(UNSEEN, FOLDED) + f" {TOOLTIP}" * (TOOLTIP not in view)
        if UNSEEN not in view:
            return view
        signs = 2 if self._is_declared(element) else self._weak_signs(element, is_inline)
        return view.replace(UNSEEN, FOLDED if signs > 1 else f"{HIDDEN} {UNSURE}" if signs else HIDDEN)

    def _is_declared(self, element: Element) -> bool:
        """Whether the markup says that it opens, or it is the page itself, which waits for its scripts."""
        parent = element.getparent()
        if parent is None or element.tag == "body" or element.get("role") in _ROLES:
            return True
        if element.get("hidden") == "until-found" or element.get("popover") is not None or parent.tag == "details":
            return True
        if (name := element.get("id")) and name in self._targets:
            return True
        if _FOLD_NAMES.search(_names(element)) or (element.tag in BLOCK_TAGS and _FOLD_NAMES.search(_names(parent))):
            return True
        if any(it.get("aria-expanded") or it.tag == "dt" for near in self._beside(element, 1) for it in _first(near)):
            return element.tag in BLOCK_TAGS
        return any(inner.tag in ("h1", "main", "nav", "math") for inner in _first(element, 20))

    def _weak_signs(self, element: Element, is_inline: bool) -> int:
        """One of these is no proof: "Sold out" stands beside a button too."""
        text = _text(element, LONGEST_MESSAGE)
        if text.startswith(("{", "[{", '["', "<")) and "".join(element.itertext()).rstrip()[-1] in "}]>":
            return 0  # data for a script
        is_long = len(text.encode(errors="replace")) >= LONGEST_MESSAGE
        is_content = is_long or element.tag in _ROWS or element.tag == "dialog" or element.get("role") == "dialog"
        if is_inline and not is_long and (element.tail or "").strip():  # within a sentence or a cell
            return 0
        around, levels = element, 3 if is_content else 1 if is_inline else 2
        for _ in range(levels):
            if around is None or around.tag == "body":
                break
            if any(map(self._is_toggle, self._beside(around, NEIGHBOURS))):
                return is_content + 1
            around = around.getparent()
        before = self._beside(element, 1)[:1]
        return int(is_content or (not is_inline and any(re.fullmatch("h[2-6]", it.tag) for it in before)))

    def _beside(self, element: Element, reach: int) -> list[Element]:
        """Its nearest siblings. A pane's tabs stand before the first pane, and a list's button after the last row."""
        if (parent := element.getparent()) is None:
            return []
        if parent not in self._families:
            children = [child for child in parent if child.tag not in SILENT_TAGS and child.tag != "br"]
            self._families[parent] = children, {child: place for place, child in enumerate(children)}
        children, places = self._families[parent]
        place = places.get(element, 0)
        near = children[max(0, place - reach) : place][::-1] + children[place + 1 : place + 1 + reach]
        ends = [children[0], children[-1]] if reach > 1 and children else []
        return [it for it in near + ends if it is not element]

    def _is_toggle(self, element: Element) -> bool:
        if element not in self._toggles:
            is_short = len(_text(element, LONGEST_LABEL)) < LONGEST_LABEL
            self._toggles[element] = is_short and any(map(_is_control, _first(element, 12)))
        return self._toggles[element]

    @cached_property
    def _targets(self) -> set[str]:
        """The ids that controls name."""
        return {name for value in self._pointers() for name in _NAME.findall(value)}


def _is_control(element: Element) -> bool:
    if element.tag == "a":
        return (element.get("href") or "#").startswith(("#", "javascript:"))
    if element.tag == "button" or element.get("role") in ("button", "tab"):
        return bool(element.get("type") != "submit")
    return any(element.get(name) for name in ("onclick", "onmouseover", "aria-expanded"))


def _stands_for_picture(element: Element) -> bool:
    """Words for screen readers are all the text that an icon, a row of stars or a formula has."""
    if any(inner.tag == "math" for inner in _first(element)):
        return True
    parent = element.getparent()
    return parent is None or _text(parent, LONGEST_MESSAGE) == _text(element, LONGEST_MESSAGE)


def _names(element: Element) -> str:
    return _CAMEL.sub("-", f"{element.get('class') or ''} {element.get('id') or ''}").lower()


def _first(element: Element, count: int = 4) -> list[Element]:
    """The element and the first few inside it, the outer ones first."""
    found = [element]
    for each in found:
        for child in each:
            if len(found) >= count:
                return found
            found.append(child)
    return found


def _text(element: Element, enough: int) -> str:
    text = ""
    for piece in element.itertext():
        if len(text := text + " ".join(piece.split())) >= enough:
            break
    return text[:enough]
