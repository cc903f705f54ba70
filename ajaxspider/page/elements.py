"""A state's HTML as an lxml tree that says how each element looked, and an element's text as a reader sees it."""

import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import Any

from lxml import etree

from ajaxspider.page.characters import picture_text, shifted
from ajaxspider.page.dom import BY_TAG, Node
from ajaxspider.page.folds import Folds, pointers_in
from ajaxspider.page.markup import parsed
from ajaxspider.page.styles import with_views
from ajaxspider.page.text import LONGEST_EXPONENT, SILENT_TAGS, number_items, shown_value, text_of
from ajaxspider.page.view import (
    ATTRIBUTE,
    FOLDED,
    HIDDEN,
    LAYOUTS,
    LOWERED,
    PAGE,
    RAISED,
    STRUCK,
    STRUCK_TAGS,
    UNSURE,
    counter_style,
)

Element = Any  # lxml has no types

LEAST_FALLBACK = 300  # characters

with_view = etree.XPath(f"descendant-or-self::*[@{ATTRIBUTE}]")
_HAS_VIEWS = re.compile(rf'(?:<!DOCTYPE html>)?<html[^>]* {ATTRIBUTE}="{PAGE}')
_DISPLAYS = {name: display for display, name in enumerate(LAYOUTS)}


def page_tree(html: str) -> Element:
    """The root of a whole document. One that was not rendered gets its views from its own markup and styles."""
    has_views = _HAS_VIEWS.match(html)
    dom = html if has_views else with_views(html)
    if (root := parsed(dom)) is None:
        return etree.Element("html")
    if not has_views:
        folds = Folds(lambda: pointers_in(dom))
        for element in with_view(root):
            # With no browser to try the controls, what may be a fold is taken for one.
            view = folds.settled(element, element.get(ATTRIBUTE)).replace(f"{HIDDEN} {UNSURE}", FOLDED)
            element.set(ATTRIBUTE, view)
        for template in root.iterfind(".//template[@shadowrootmode]"):
            template.tag = "div"
        root.set(ATTRIBUTE, PAGE)
    return root


def view_of(element: Element) -> str:
    return element.get(ATTRIBUTE) or ""


def is_hidden(element: Element) -> bool:
    """Whether no reader can bring it up."""
    return any(HIDDEN in view_of(it) for it in _and_ancestors(element))


def is_folded(element: Element) -> bool:
    """Whether it was not shown, though a reader can bring it up."""
    return any(map(_folds, _and_ancestors(element))) and not is_hidden(element)


def is_struck(element: Element) -> bool:
    return any(map(strikes, _and_ancestors(element)))


def strikes(element: Element) -> bool:
    """Whether the line through its text starts at this very element."""
    return element.tag in STRUCK_TAGS or STRUCK in view_of(element)


def as_read(root: Element) -> None:
    """Change a tree so that ``itertext`` gives a reader's characters: nothing hidden, 10⁴ for 104, and emoji."""
    marked = with_view(root)
    for element in marked:
        if HIDDEN in view_of(element) and element is not root:
            element.tag = "ajax-hidden"
    etree.strip_elements(root, "ajax-hidden", with_tail=False)
    for element in [*root.iter("sup", "sub"), *marked]:
        is_raised = element.tag == "sup" or RAISED in view_of(element)
        if is_raised or element.tag == "sub" or LOWERED in view_of(element):
            parts = list(islice(element.iter(), LONGEST_EXPONENT))
            text = "".join(element.itertext()) if len(parts) < LONGEST_EXPONENT else ""
            if len(text.strip()) <= LONGEST_EXPONENT and (written := shifted(text, is_raised)) != text:
                holder = next((part for part in parts if (part.text or "").strip()), element)
                for part in parts:
                    part.text, part.tail = None, part.tail if part is element else None
                holder.text = written
    for image in root.iter("img"):
        image.text = picture_text(image) or None


def element_text(element: Element, without: Container[Element] = (), struck: bool = True) -> str:
    """A line per block, leaving out hidden elements, those in ``without``, and unless ``struck`` the struck ones."""
    if not struck and is_struck(element):
        return ""
    return text_of(to_nodes(element, without=without, struck=struck))


def fallbacks(root: Element) -> dict[Element, str]:
    """What an application offers to readers without scripts, if that is more than a plea to turn them on."""
    return {it: text for it in root.iter("noscript") if len(text := element_text(it)) > LEAST_FALLBACK}


def to_nodes(tree: Element, attributes: bool = False, without: Container[Element] = (), struck: bool = True) -> Node:
    """A copy of the tree that text.py can read. Attributes are copied only on request, as they take time."""
    root = Node(tree.tag)
    stack = [(tree, root)]
    while stack:
        element, node = stack.pop()
        children, items = node.children, []
        if text := element.text:
            children.append(text)
        for inner in element:
            tag = inner.tag  # a function, for a comment
            if tag not in SILENT_TAGS and isinstance(tag, str):
                child = Node(tag, "".join(f' {name}="{value}"' for name, value in inner.items()) if attributes else "")
                child.parent = node
                children.append(child)
                if view := inner.get(ATTRIBUTE):
                    child.view, child.display = view, _DISPLAYS.get(view.rpartition(" ")[2], BY_TAG)
                    if counter_style(view):
                        items.append((child, inner))
                if inner in without or (not struck and strikes(inner)):
                    child.attributes = ""
                elif tag == "img":
                    child.children.append(picture_text(inner))
                elif tag == "input" and (value := shown_value(inner.attrib)):
                    child.children.append(value)
                elif tag != "iframe":
                    stack.append((inner, child))
            if tail := inner.tail:
                children.append(tail)
        if items:
            for child, marker in number_items(element, items):
                child.marker = marker
    return root


def _folds(element: Element) -> bool:
    parent = element.getparent()
    is_closed = parent is not None and parent.tag == "details" and parent.get("open") is None
    return FOLDED in view_of(element) or (is_closed and element.tag != "summary")


def _and_ancestors(element: Element) -> Iterator[Element]:
    yield element
    yield from element.iterancestors()
