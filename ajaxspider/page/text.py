"""Turns a DOM into lines of text: a line per block, table rows whole, code as written.

A block's ``flow`` lists its own lines and the blocks inside it, in reading order, so that a change costs only the
block that holds it. Nothing here recurses, because pages nest deeper than Python's stack.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from ajaxspider.page.characters import Attributes, list_marker, list_numbers, picture_text, shifted
from ajaxspider.page.dom import BLOCK, BY_TAG, PREFORMATTED, SPACED, Line, Node
from ajaxspider.page.view import HIDDEN, LOWERED, RAISED, STRUCK, STRUCK_TAGS, TOOLTIP, counter_style

SILENT_TAGS = frozenset("script style template noscript noframes head title desc datalist rp".split())
SPACED_TAGS = frozenset({"button", "input", "textarea", "text"})
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form frame frameset h1 h2 h3 h4 h5 h6 header hgroup hr html iframe legend li main marquee menu nav ol
    optgroup option p pre section select summary table tbody td tfoot th thead tr ul xmp""".split()
)
TEXT_FIELDS = frozenset({"", "text", "number", "date", "datetime-local", "time", "month", "email", "tel", "url"})
ALL = slice(None)
LONGEST_EXPONENT = 20  # characters

_DRAWN_TAGS = STRUCK_TAGS | {"sup", "sub", "img"}
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_BREAK_IN_CHINESE = re.compile(f"(?<=[{_WIDE}])[ \t]*\n[ \t\r\n]*(?=[{_WIDE}])")
_SPACES = re.compile("[ \t\r\n\f]+")


def squeeze(text: str) -> str:
    """Text without its layout, which styles change."""
    return "".join(text.split()).replace("|", "")


def one_line(text: str) -> str:
    """Text with single spaces, as a browser lays it out."""
    return _SPACES.sub(" ", _BREAK_IN_CHINESE.sub("", text) if "\n" in text else text)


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


def hidden_lines(root: Node) -> list[str]:
    """The text of a hidden element and of the hidden ones inside it. It leaves no flows."""
    lines = []
    stack: list[Node | str] = [root]
    while stack:
        if isinstance(entry := stack.pop(), str):
            lines.append(entry)
        else:
            stack.extend(_pieces(entry, with_hidden=True)[::-1])
    return lines


def number_items(holder: Attributes, items: Sequence[tuple[Node, Attributes]]) -> Iterator[tuple[Node, str]]:
    """The marker of each numbered item of a list. ``items`` pairs the nodes with whatever holds their attributes."""
    shown = [pair for pair in items if HIDDEN not in pair[0].view]
    for (node, _), number in zip(shown, list_numbers(holder, [it for _, it in shown]), strict=True):
        yield node, list_marker(number, counter_style(node.view))


def make_flow(block: Node, children: slice = ALL) -> list[Line | Node]:
    # Most blocks hold one tidy line and nothing else.
    only = block.children[0] if len(block.children) == 1 and children is ALL and block.tag != "tr" else None
    if isinstance(only, str) and only and only.isprintable() and "  " not in only and only == only.strip():
        return [Line(block.marker + only, block)]
    # A row that once needed several lines stays split, as its cells have flows of their own by now.
    if block.tag == "tr" and not any(isinstance(entry, Node) for entry in block.flow or ()):
        tooltips: list[str] = []
        cells = [_only_line(cell, tooltips) for cell in block if HIDDEN not in cell.view]
        if None not in cells:
            row = [" | ".join(map(str, cells)).strip()] if any(cells) else []
            return [Line(text, block) for text in row + tooltips]
    pieces = _pieces(block, children)
    if block.marker and not children.start:
        _put_marker(block.marker, pieces)
    return [Line(piece, block) if isinstance(piece, str) else piece for piece in pieces]


def _put_marker(marker: str, pieces: list[Node | str]) -> None:
    """An item's number stands before its first line, which may be that of a block inside it."""
    for place, piece in enumerate(pieces):
        if isinstance(piece, str):
            pieces[place] = marker + piece
            return
        if any(text.strip() for text in piece.itertext()):
            if piece.tag not in ("ol", "ul", "table", "pre"):
                piece.marker = marker
            return


def _only_line(cell: Node, tooltips: list[str]) -> str | None:
    """A cell's text, or None if it holds several lines, as the cells of a layout table do."""
    found = ""
    stack: list[Node | str] = [] if cell.tag in SILENT_TAGS else [cell]
    while stack:
        entry = stack.pop()
        if isinstance(entry, Node):
            if entry.tag in ("table", "iframe"):
                return None
            stack.extend(_pieces(entry, tooltips=tooltips))
        elif found:
            return None
        else:
            found = entry
    return found


def _pieces(
    block: Node, children: slice = ALL, tooltips: list[str] | None = None, with_hidden: bool = False
) -> list[Node | str]:
    """The block's own lines, and the blocks between them. A tooltip follows its line, or goes to ``tooltips``.

    So do the readings above a line's characters, which would otherwise break up its words.
    """
    pieces: list[Node | str] = []
    run: list[str] = []
    later: list[str] = []
    aside = later if tooltips is None else tooltips
    readings = None  # the line of them, while it is the last of ``aside``
    stack = block.children[children][::-1]
    while stack:
        child = stack.pop()
        if isinstance(child, str):
            run.append(child)
            continue
        tag, display, view = child.tag, child.display, child.view
        if tag in SILENT_TAGS or (view and HIDDEN in view and not with_hidden):
            continue
        if tag == "rt" or (view and TOOLTIP in view):
            if text := " ".join("".join(child.itertext()).split()):
                if tag == "rt":
                    readings = text = f"{aside.pop()} {text}" if aside and aside[-1] is readings else text
                aside.append(text)
        elif tag == "br" or (tag in BLOCK_TAGS if display == BY_TAG else display in (BLOCK, PREFORMATTED)):
            if run:
                _end_line(run, block, pieces)
            if later:
                pieces += later
                later.clear()
            if tag != "br":
                pieces.append(child)
        elif display == SPACED or tag in SPACED_TAGS:
            stack.extend(("\n", *child.children[::-1], "\n"))
        elif view or tag in _DRAWN_TAGS:
            stack.extend(_as_drawn(child)[::-1])
        else:
            stack.extend(child.children[::-1])
    if run:
        _end_line(run, block, pieces)
    pieces += later
    return pieces


def _as_drawn(node: Node) -> list[Node | str]:
    """What stands in a line for an inline element."""
    tag, view = node.tag, node.view
    if tag == "img":
        return node.children or [picture_text(node)]
    is_raised = tag == "sup" or RAISED in view
    if (is_raised or tag == "sub" or LOWERED in view) and (term := _term_in(node)):
        return [shifted(term, is_raised)]
    if tag in STRUCK_TAGS or STRUCK in view:  # an old price must not run into the new one
        text = _term_in(node) or ""
        return [" ", *node.children, " "] if any(map(str.isdecimal, text)) else node.children
    return node.children


def _term_in(node: Node) -> str | None:
    """Its text, if that is short and on one line."""
    text, stack = "", node.children[::-1]
    for _ in range(LONGEST_EXPONENT):
        if not stack:
            return text if len(text.strip()) <= LONGEST_EXPONENT else None
        if isinstance(entry := stack.pop(), str):
            text += entry
        elif entry.tag in BLOCK_TAGS or entry.tag in ("br", "img"):
            break
        elif entry.tag not in SILENT_TAGS and HIDDEN not in entry.view:
            stack.extend(entry.children[::-1])
    return None


def _end_line(run: list[str], block: Node, pieces: list[Node | str]) -> None:
    text = "".join(run)
    run.clear()
    if not text or text.isspace():
        return
    if _is_preformatted(block):
        pieces.append(text.rstrip().lstrip("\r\n"))
        return
    pieces.append(one_line(text).strip() if "  " in text or not text.isprintable() else text.strip())


def _is_preformatted(block: Node) -> bool:
    if block.display == PREFORMATTED or block.tag == "pre":
        return True
    # Highlighters wrap each line of code in a block.
    parent = block.parent
    return parent is not None and parent.tag in ("pre", "code")
