"""Turns a DOM into lines of text: a line per block, table rows whole, code as written.

A block's ``flow`` lists its own lines and the blocks inside it, in reading order, so that a change costs only the
block that holds it. Nothing here recurses, because pages nest deeper than Python's stack.
"""

import re
from collections.abc import Iterator, Mapping

from ajaxspider.page.dom import BLOCK, BY_TAG, PREFORMATTED, SPACED, Line, Node

SILENT_TAGS = frozenset({"script", "style", "template", "noscript", "noframes", "head", "title", "desc", "datalist"})
SPACED_TAGS = frozenset({"button", "input", "textarea", "text"})
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form frame frameset h1 h2 h3 h4 h5 h6 header hgroup hr html iframe legend li main marquee menu nav ol
    optgroup option p pre section select summary table tbody td tfoot th thead tr ul xmp""".split()
)
TEXT_FIELDS = frozenset({"", "text", "number", "date", "datetime-local", "time", "month", "email", "tel", "url"})
ALL = slice(None)

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_BREAK_IN_CHINESE = re.compile(f"(?<=[{_WIDE}])[ \t]*\n[ \t\r\n]*(?=[{_WIDE}])")
_SPACES = re.compile("[ \t\r\n\f]+")


def squeeze(text: str) -> str:
    """Text without its layout, which styles change."""
    return "".join(text.split()).replace("|", "")


def shown_value(attributes: Mapping[str, str]) -> str | None:
    """The text of an <input> that only displays a value. mirror.js does the same for a rendered page."""
    is_fixed = "readonly" in attributes or "disabled" in attributes
    return attributes.get("value") if is_fixed and attributes.get("type", "").lower() in TEXT_FIELDS else None


def text_of(root: Node) -> str:
    return "\n".join([line.text for line in lines_of(root)])


def lines_of(block: Node) -> Iterator[Line]:
    """A block's lines in reading order. Makes the flows that are missing."""
    stack: list[Line | Node] = [block]
    while stack:
        entry = stack.pop()
        if isinstance(entry, Line):
            yield entry
        else:
            if entry.flow is None:
                entry.flow = make_flow(entry)
            stack.extend(entry.flow[::-1])


def make_flow(block: Node, children: slice = ALL) -> list[Line | Node]:
    # Most blocks hold one tidy line and nothing else.
    only = block.children[0] if len(block.children) == 1 and children is ALL and block.tag != "tr" else None
    if isinstance(only, str) and only and only.isprintable() and "  " not in only and only == only.strip():
        return [Line(only, block)]
    # A row that once needed several lines stays split, as its cells have flows of their own by now.
    if block.tag == "tr" and not any(isinstance(entry, Node) for entry in block.flow or ()):
        cells = [_only_line(cell) for cell in block.children if isinstance(cell, Node)]
        if None not in cells:
            return [Line(" | ".join(map(str, cells)).strip(), block)] if any(cells) else []
    return [Line(piece, block) if isinstance(piece, str) else piece for piece in _pieces(block, children)]


def _only_line(cell: Node) -> str | None:
    """A cell's text, or None if it holds several lines, as the cells of a layout table do."""
    found = ""
    stack: list[Node | str] = [] if cell.tag in SILENT_TAGS else [cell]
    while stack:
        entry = stack.pop()
        if isinstance(entry, Node):
            if entry.tag in ("table", "iframe"):
                return None
            stack.extend(_pieces(entry))
        elif found:
            return None
        else:
            found = entry
    return found


def _pieces(block: Node, children: slice = ALL) -> list[Node | str]:
    """The block's own lines, and the blocks between them."""
    pieces: list[Node | str] = []
    run: list[str] = []
    stack = block.children[children][::-1]
    while stack:
        child = stack.pop()
        if isinstance(child, str):
            run.append(child)
            continue
        tag, display = child.tag, child.display
        if tag in SILENT_TAGS:
            continue
        if tag == "br" or (tag in BLOCK_TAGS if display == BY_TAG else display in (BLOCK, PREFORMATTED)):
            if run:
                _end_line(run, block, pieces)
            if tag != "br":
                pieces.append(child)
        elif display == SPACED or tag in SPACED_TAGS:
            stack.extend(("\n", *child.children[::-1], "\n"))
        else:
            stack.extend(child.children[::-1])
    if run:
        _end_line(run, block, pieces)
    return pieces


def _end_line(run: list[str], block: Node, pieces: list[Node | str]) -> None:
    text = "".join(run)
    run.clear()
    if not text or text.isspace():
        return
    if _is_preformatted(block):
        pieces.append(text.rstrip().lstrip("\r\n"))
        return
    if "\n" in text:
        text = _BREAK_IN_CHINESE.sub("", text)
    pieces.append(_SPACES.sub(" ", text).strip() if "  " in text or not text.isprintable() else text.strip())


def _is_preformatted(block: Node) -> bool:
    if block.display == PREFORMATTED or block.tag == "pre":
        return True
    # Highlighters wrap each line of code in a block.
    parent = block.parent
    return parent is not None and parent.tag in ("pre", "code")
