"""Reads a block of code without what a highlighter puts around it: line numbers, a header and buttons."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree

from ajaxspider.page.elements import Element, view_of
from ajaxspider.page.text import BLOCK_TAGS, SILENT_TAGS

_NUMBERS = re.compile(r"line-?n(?:o|um)|gutter|numbering|ln-numbers|(?<![\w-])lnt?(?![\w-])", re.IGNORECASE)
_TOOLS = re.compile(r"copy[-_]?(?:button|btn|code)|hljs-button", re.IGNORECASE)
_HEADER = re.compile(r"header|toolbar")
_LINE = re.compile(r"(?:^|[\s_-])line(?:\s|$)")
_EDITORS = frozenset({"cm-content", "CodeMirror-code"})
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|highlight-(?:source-)?|brush:\s*|(?:sourceCode|highlight)\s)([\w+#]+)(?![\w-])"
)
_OWN_LANGUAGE = re.compile(r"(?:^|\s)(?:lang-|hljs\s)([\w+#]+)(?![\w-])")
_NO_LANGUAGE = frozenset({"default", "none", "notranslate", "highlight", "hljs", "sourcecode", "undefined"})
_BREAK = "\0"  # a block begins or ends


class _Token(NamedTuple):
    text: str
    is_alone: bool = False  # it is all that its element holds


def is_code(element: Element) -> bool:
    """Whether a block of code starts here."""
    tag, classes = element.tag, (element.get("class") or "").split()
    if tag in ("pre", "xmp") or not _EDITORS.isdisjoint(classes):
        return True
    if tag == "code":
        is_block = "preformatted" in view_of(element) or element.find("br") is not None
        return is_block and element.find(".//pre") is None
    is_listing = (tag == "td" and "code" in classes and _follows_numbers(element)) or (
        tag == "table" and "highlight" in classes and element.find(".//th") is None
    )
    return is_listing and element.find(".//pre") is None


def is_trimming(element: Element) -> bool:
    """Whether it is a column of line numbers, or a button that copies."""
    names = element.get("class") or ""
    if names and _TOOLS.search(names):
        return element.find(".//pre") is None and element.tag not in ("pre", "code")
    if names and _NUMBERS.search(names) and element.tag != "tr":
        return _holds_only_figures(element)
    if element.tag == "td" and (beside := element.getnext()) is not None and element.getprevious() is None:
        numbers = " ".join(element.itertext()).split() if beside.find(".//pre") is not None else []
        return len(numbers) > 1 and _are_consecutive(numbers)
    return False


def code_of(block: Element) -> str:
    inner = [it for it in block.iter("code", "div") if it.tag == "code" or is_code(it)]
    if len(inner) == 1 and block.find("div") is not None and not (block.text or "").strip():
        block = inner[0]  # the rest is an editor's frame
    tokens = list(_tokens(block))
    numbers = _line_numbers(tokens)
    unnumbered = _joined([token for place, token in enumerate(tokens) if place not in numbers])
    lines = sum(bool(line.strip()) for line in unnumbered.split("\n"))
    return textwrap.dedent(unnumbered) if 0 < lines <= len(numbers) > 1 else _joined(tokens)


def language_of(block: Element) -> str:
    own = [*islice(block.iter("code"), 1), block]
    for element in (*own, *islice(block.iterancestors(), 6)):
        if element.tag in ("body", "main", "article", "section"):
            break
        classes = element.get("class") or ""
        found = _LANGUAGE.search(classes) or (_OWN_LANGUAGE.search(classes) if element in own else None)
        name = (element.get("data-language") or element.get("data-lang") or (found[1] if found else "")).lower()
        if re.fullmatch(r"[a-z][a-z0-9+#_-]{0,19}", name) and name not in _NO_LANGUAGE:
            return name
    return ""


def _tokens(block: Element) -> Iterator[_Token]:
    walker = etree.iterwalk(block, events=("start", "end"))
    for event, element in walker:
        tag, names = element.tag, element.get("class") or ""
        is_line = tag in BLOCK_TAGS - {"td"} or "block" in view_of(element) or bool(_LINE.search(names))
        if event == "end":
            if element is not block:
                yield from map(_Token, filter(None, (_BREAK * is_line, element.tail)))
        elif element is not block and (
            tag in SILENT_TAGS or tag == "button" or is_trimming(element) or (tag == "div" and _HEADER.search(names))
        ):
            walker.skip_subtree()
        elif tag == "br":
            yield _Token("\n")
        else:
            if is_line:
                yield _Token(_BREAK)
            if element.text:
                yield _Token(element.text, not len(element) and element is not block)
            elif tag in ("div", "li") and _LINE.search(names) and not len(element):
                yield _Token(" ")  # an empty line


def _joined(tokens: list[_Token]) -> str:
    text = re.sub(f"{_BREAK}+", _BREAK, "".join(token.text for token in tokens)).replace("\xa0", " ")
    text = re.sub(f"(?<=\n){_BREAK}|{_BREAK}(?=\n)", "", text).replace(_BREAK, "\n")
    return re.sub(r"\A\s*\n", "", "\n".join(line if line.strip() else "" for line in text.splitlines()).rstrip())


def _line_numbers(tokens: list[_Token]) -> set[int]:
    """The places of figures that count up, each in an element of its own at the start of a line."""
    places: set[int] = set()
    is_line_start, expected = True, 0
    for place, (text, is_alone) in enumerate(tokens):
        figure = text.strip()
        if is_line_start and is_alone and figure.isdecimal() and len(figure) < 7 and expected in (0, int(figure)):
            if not int(figure):  # a table's index
                break
            places.add(place)
            expected = int(figure) + 1
        is_line_start = text.endswith(("\n", _BREAK))
    return places


def _follows_numbers(cell: Element) -> bool:
    return (before := cell.getprevious()) is not None and is_trimming(before)


def _holds_only_figures(element: Element) -> bool:
    return all(not text.strip("0123456789 \n\t\xa0") for text in element.itertext())


def _are_consecutive(numbers: list[str]) -> bool:
    first = int(numbers[0]) if numbers[0].isdecimal() and len(numbers[0]) < 7 else 0
    return numbers == [str(number) for number in range(first, first + len(numbers))]
