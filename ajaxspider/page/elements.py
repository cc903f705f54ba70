"""The text of an lxml element, by the same rules as a page's: see text.py."""

from collections.abc import Container
from typing import Any

from ajaxspider.page.dom import Node
from ajaxspider.page.text import SILENT_TAGS, shown_value, text_of

Element = Any  # lxml has no types


def element_text(element: Element, without: Container[Element] = ()) -> str:
    """A line per block, leaving out the elements in ``without``."""
    return text_of(to_nodes(element, without=without))


def to_nodes(tree: Element, attributes: bool = False, without: Container[Element] = ()) -> Node:
    """A copy of the tree that text.py can read. Attributes are copied only on request, as they take time."""
    root = Node(tree.tag)
    stack = [(tree, root)]
    while stack:
        element, node = stack.pop()
        children = node.children
        if text := element.text:
            children.append(text)
        for inner in element:
            tag = inner.tag  # a function, for a comment
            if tag not in SILENT_TAGS and isinstance(tag, str):
                child = Node(tag, "".join(f' {name}="{value}"' for name, value in inner.items()) if attributes else "")
                child.parent = node
                children.append(child)
                if tag == "input" and inner not in without and (value := shown_value(inner.attrib)):
                    child.children.append(value)
                elif tag != "iframe" and inner not in without:
                    stack.append((inner, child))
            if tail := inner.tail:
                children.append(tail)
    return root
