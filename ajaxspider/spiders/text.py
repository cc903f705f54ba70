"""The text of an element, for an item's field."""

import re

from lxml import etree
from parsel import Selector

BLOCKS = frozenset({"p", "div", "br", "li", "tr", "dd", "dt", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"})
SILENT = frozenset({"script", "style", "template", "noscript"})
SPACES = re.compile(r"[ \t\r\n\f]+")


def text_of(match: Selector) -> str:
    """A line per block. A match that is already text, such as an attribute, is only stripped."""
    if not etree.iselement(match.root):
        return str(match.get()).strip()
    parts = []
    for event, node in etree.iterwalk(match.root, ("start", "end", "comment", "pi")):
        parts.append("\n" if node.tag in BLOCKS else " " if node.tag in ("td", "th") else "")
        if event == "start" and (node is match.root or node.tag not in SILENT):
            parts.append(SPACES.sub(" ", node.text or ""))
        elif event != "start" and node is not match.root:
            parts.append(SPACES.sub(" ", node.tail or ""))
    lines = (SPACES.sub(" ", line).strip() for line in "".join(parts).split("\n"))
    return "\n".join(filter(None, lines))


def first_text(element: Selector, css: str) -> str:
    return next(map(text_of, element.css(css)), "")
