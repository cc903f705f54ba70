"""Tells from the markup whether a part of a page is content, or serves to work the page."""

import re
from functools import cached_property
from typing import Any, Literal

Use = Literal[
    "content",
    "control",  # a button or a label
    "navigation",  # a menu, or the site's header or footer
    "hidden",  # interface text that a reader does not see; folded content is "content"
]

MAX_MESSAGE = 100  # characters; hidden text that is longer is taken for content
MAX_DIALOG = 300
_NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden"})
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-?reader")
_POPUP_ROLES = frozenset({"menu", "listbox", "tooltip", "alert", "status", "toolbar", "progressbar"})
_FOLD_NAMES = re.compile("fold|collaps|accordion|pane|tab|answer|more|full|spoiler|detail|content|repl[yi]|comment")
_TOGGLE = (
    "boolean(descendant-or-self::*[self::button or self::a or self::dt or self::label or @aria-expanded or @role])"
)


class Interface:
    """Judges the elements of one document. Hidden text counts as folded content on any sign that it can be unfolded."""

    def __init__(self, root: Any) -> None:
        self._root = root

    def use_of(self, element: Any, outer: Use) -> Use:
        """``outer`` is the use of its parent."""
        tag, role = element.tag, element.get("role")
        if outer == "hidden" or tag == "select" or (_is_hidden(element) and self._is_interface(element)):
            return "hidden"
        if tag == "nav" or role in ("navigation", "banner", "contentinfo", "menubar"):
            return "navigation"
        if (
            tag in ("header", "footer")
            and next(element.iterancestors("article", "main", "section", "li"), None) is None
        ):
            return "navigation"
        return "control" if outer == "content" and (tag in ("button", "label") or role == "button") else outer

    def _is_interface(self, element: Any) -> bool:
        role = element.get("role")
        if role in _POPUP_ROLES or _FOR_SCREEN_READERS.search(element.get("class", "")):
            return True
        length = element.xpath("string-length(normalize-space())")
        if element.tag == "dialog" or role in ("dialog", "alertdialog"):
            # One that shows a row's details has at most a button to close it.
            return bool(length < MAX_DIALOG and element.xpath("count(.//button) > 1 or .//input or .//textarea"))
        if element.xpath("boolean(descendant-or-self::form | .//textarea)"):
            return bool(length < MAX_DIALOG)
        return bool(length < MAX_MESSAGE) and not self._is_folded(element)

    def _is_folded(self, element: Any) -> bool:
        names = f"{element.get('class', '')} {element.get('id', '')} {element.get('role', '')}".lower()
        if (
            element.tag in ("li", "tr", "dd", "article")
            or element.get("id") in self._targets
            or _FOLD_NAMES.search(names)
        ):
            return True
        if next(element.iterancestors("details"), None) is not None:
            return True
        for sibling in (element.getprevious(), element.getnext()):
            if sibling is None:
                continue
            if element.get("class") and (sibling.tag, sibling.get("class")) == (element.tag, element.get("class")):
                return True  # one of a list, or of a set of panes
            is_short = sibling.xpath("string-length(normalize-space())") < MAX_MESSAGE
            if is_short and (re.fullmatch("h[2-6]", sibling.tag) or sibling.xpath(_TOGGLE)):
                return True
        return False

    @cached_property
    def _targets(self) -> set[str]:
        """The ids that controls name."""
        values = self._root.xpath("//@aria-controls | //@*[starts-with(., '#')] | //@data-target")
        return {name.lstrip("#") for value in values for name in value.split()}


def _is_hidden(element: Any) -> bool:
    if element.tag == "dialog":
        return element.get("open") is None
    if not (attributes := element.attrib):
        return False
    classes = attributes.get("class", "")
    return (
        attributes.get("hidden", "until-found") != "until-found"
        or attributes.get("aria-hidden") == "true"
        or not _HIDING_CLASSES.isdisjoint(classes.split())
        or bool(_FOR_SCREEN_READERS.search(classes) or _NOT_SHOWN.search(attributes.get("style", "")))
    )
