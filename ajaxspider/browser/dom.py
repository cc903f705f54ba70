"""A small DOM, which holds a served document or the mirror of a rendered one."""

import re
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ajaxspider.browser.text import Line

# How an element is laid out, where a style overrides its tag. mirror.js has the same figures.
BY_TAG, INLINE, BLOCK, SPACED, PREFORMATTED = range(5)

VOID_TAGS = frozenset("area base br col embed hr img input link meta param source track wbr".split())
RAW_TAGS = frozenset({"script", "style", "noscript"})
FRAME_TAGS = frozenset({"iframe", "frame"})

Place = tuple[int, ...]


class Node:
    """An element. ``flow`` is set on those that make lines of text: see text.py."""

    __slots__ = ("attributes", "children", "display", "flow", "id", "parent", "tag")

    def __init__(self, tag: str, attributes: str = "", display: int = BY_TAG, id: int = 0) -> None:
        self.id = id
        self.tag = tag
        self.attributes = attributes  # as HTML
        self.display = display
        self.parent: Node | None = None
        self.children: list[Node | str] = []
        self.flow: list[Line | Node] | None = None

    def place(self) -> Place:
        """The path of child indexes from the root."""
        path = []
        node = self
        while node.parent is not None and node in node.parent.children:
            path.append(node.parent.children.index(node))
            node = node.parent
        return tuple(reversed(path))

    def shape(self) -> str:
        """Equal for the rows of one list."""
        names = re.findall(r' (?:id|class)="([^\d" ]*)', self.attributes)
        return " ".join((self.tag, *names))

    def descendants(self) -> list["Node"]:
        """This node and all below it."""
        found = [self]
        for node in found:
            found.extend(child for child in node.children if isinstance(child, Node))
        return found


def to_html(root: Node) -> str:
    """A frame's document follows its element, in a ``<div data-ajax-frame>``, where selectors can reach it."""
    parts = ["<!DOCTYPE html>"]
    stack: list[Node | str] = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            parts.append(node)
            continue
        tag = node.tag
        if tag in ("html", "head", "body", "title", "base") and _in_frame(node):
            if tag not in ("html", "body"):
                continue
            tag = "div"
        parts.append(f"<{tag}{node.attributes}>")
        if tag in FRAME_TAGS:
            parts.append(f"</{tag}><div data-ajax-frame>" if node.children else f"</{tag}>")
            stack.extend(("</div>", *node.children) if node.children else ())
        elif tag in RAW_TAGS:
            source = "".join(child for child in node.children if isinstance(child, str))
            parts.append(source.replace(f"</{tag}", f"<\\/{tag}") + f"</{tag}>")
        elif tag not in VOID_TAGS:
            stack.append(f"</{tag}>")
            stack.extend([escape(child, False) if isinstance(child, str) else child for child in node.children[::-1]])
    return "".join(parts)


def _in_frame(node: Node) -> bool:
    above = node.parent
    while above is not None and above.tag not in FRAME_TAGS:
        above = above.parent
    return above is not None
