"""A small DOM, which holds a served document or the mirror of a rendered one. text.py makes its lines."""

import re
from collections.abc import Iterator
from html import escape, unescape

from ajaxspider.page.view import ATTRIBUTE

# How an element is laid out, where a style overrides its tag. twins.js has the same figures.
BY_TAG, INLINE, BLOCK, SPACED, PREFORMATTED = range(5)

VOID_TAGS = frozenset("area base br col embed hr img input link meta param source track wbr".split())
RAW_TAGS = frozenset({"script", "style", "noscript"})
FRAME_TAGS = frozenset({"iframe", "frame"})
RECORD_TAGS = frozenset({"li", "tr", "article", "dd"})  # each is a row, card or comment; surroundings.js has the same
MAX_KEPT_HTML = 16_000  # characters for one element; each level of nesting holds another copy

Place = tuple[int, ...]


class Node:
    """An element. ``flow`` is set on those that make lines of text: see text.py.

    It has the few methods of an lxml element that folds.py and characters.py use, so that they can read both.
    """

    __slots__ = ("attributes", "children", "display", "flow", "html", "id", "marker", "parent", "tag", "view")

    def __init__(self, tag: str, attributes: str = "", display: int = BY_TAG, id: int = 0) -> None:
        self.id = id
        self.tag = tag
        self.attributes = attributes  # as HTML
        self.display = display
        self.view = ""  # words of view.py
        self.marker = ""  # the list item's number that stands before its first line
        self.parent: Node | None = None
        self.children: list[Node | str] = []
        self.flow: list[Line | Node] | None = None
        self.html: str | None = None  # kept from state to state, so that each costs what changed

    def __iter__(self) -> Iterator["Node"]:
        return (child for child in self.children if isinstance(child, Node))

    def get(self, name: str) -> str | None:
        _, found, rest = self.attributes.partition(f' {name}="')
        return unescape(rest.partition('"')[0]) if found else None

    def getparent(self) -> "Node | None":
        return self.parent

    def itertext(self) -> Iterator[str]:
        stack: list[Node | str] = [self]
        while stack:
            if isinstance(entry := stack.pop(), str):
                yield entry
            elif entry.tag not in RAW_TAGS:
                stack.extend(entry.children[::-1])

    @property
    def tail(self) -> str:
        """The text that follows it in its parent."""
        siblings = self.parent.children if self.parent else [self]
        after = siblings[siblings.index(self) + 1 :][:1] if self in siblings else []
        return "".join(it for it in after if isinstance(it, str))

    def forget_html(self) -> None:
        node: Node | None = self
        while node is not None:
            node.html, node = None, node.parent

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


class Line:
    """One line of text, and the block that shows it."""

    __slots__ = ("owner", "text", "unsaved")

    def __init__(self, text: str, owner: Node) -> None:
        self.text = text
        self.owner = owner
        self.unsaved = False  # it is new, and no state that was handed over has it yet


def to_html(root: Node) -> str:
    """A frame's document follows its element, in a ``<div data-ajax-frame>``, where selectors can reach it."""
    return "".join(html_pieces(root))


def html_pieces(root: Node) -> list[str]:
    """The HTML in pieces, of which those that no change has touched are the same as last time."""
    parts = ["<!DOCTYPE html>"]
    length = 0
    stack: list[Node | str | tuple[Node, int, int]] = [root]  # a tuple ends an element, and says where it began
    while stack:
        entry = stack.pop()
        if isinstance(entry, tuple):
            node, first_part, length_before = entry
            if length - length_before <= MAX_KEPT_HTML:
                node.html = "".join(parts[first_part:])
                parts[first_part:] = [node.html]
        elif (html := entry if isinstance(entry, str) else entry.html) is not None:
            parts.append(html)
            length += len(html)
        elif isinstance(entry, Node):
            stack.append((entry, len(parts), length))
            stack.extend(_markup(entry)[::-1])
    return parts


def _markup(node: Node) -> list[Node | str]:
    """An element's own HTML, with the elements inside it in their places."""
    tag = node.tag
    if tag in ("html", "head", "body", "title", "base") and _in_frame(node):
        if tag not in ("html", "body"):
            return []
        tag = "div"
    view = f' {ATTRIBUTE}="{escape(node.view)}"' if node.view else ""
    start, end = f"<{tag}{node.attributes}{view}>", f"</{tag}>"
    if tag in VOID_TAGS:
        return [start]
    if tag in FRAME_TAGS:
        return [start, end, "<div data-ajax-frame>", *node.children, "</div>"] if node.children else [start, end]
    if tag in RAW_TAGS:
        source = "".join(child for child in node.children if isinstance(child, str))
        return [start, source.replace(f"</{tag}", f"<\\/{tag}"), end]
    return [start, *[escape(child, False) if isinstance(child, str) else child for child in node.children], end]


def _in_frame(node: Node) -> bool:
    above = node.parent
    while above is not None and above.tag not in FRAME_TAGS:
        above = above.parent
    return above is not None
