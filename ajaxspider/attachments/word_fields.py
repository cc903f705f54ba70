"""The fields whose text Word makes from their instructions, and so does not keep (ECMA-376, 17.16)."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import takewhile
from typing import Any

from ajaxspider.attachments import symbols
from ajaxspider.attachments.contents import Unreadable
from ajaxspider.attachments.word_xml import attribute, new_run

_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)", re.IGNORECASE | re.DOTALL)
_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{1,4})\b(?:.*?\\f\s*"?([^"\\]*))?', re.IGNORECASE)
_STORED = re.compile(r"\s*(?:SET|ASK)\s", re.IGNORECASE)
_COMPUTED = re.compile(r"\s*(EQ|SYMBOL|LISTNUM|AUTONUM\w*|SEQ(?!.*\\h))\b", re.IGNORECASE)
# LibreOffice reads an EQ that sets a reading above its characters.
_LOST_IN_DOC = re.compile(rb"\x13 *(EQ(?! *\\\* *jc)|LISTNUM|AUTONUM(?:LGL|OUT))[ \x15]", re.IGNORECASE)


def write_into(tree: Any) -> Iterator[str]:
    """Gives the names of those that cannot be written."""
    _hide_workings(tree)
    for end, instruction in list(_without_results(tree)):
        if button := _BUTTON.match(instruction):
            _write_after(end, symbols.in_text(_font(end), button[1].strip()))
        elif (symbol := _SYMBOL.match(instruction)) and int(symbol[1]) >= 32:
            _write_after(end, _symbol(int(symbol[1]), symbol[2] or _font(end)))
        elif computed := _COMPUTED.match(instruction):
            yield computed[1]


def _font(run: Any) -> str:
    return next((attribute(it, "ascii") for it in run.iterfind("{*}rPr/{*}rFonts")), "")


def _symbol(code: int, font: str) -> str:
    if code > 255:
        return chr(code)
    return symbols.in_font(font, code) if symbols.is_font(font) else bytes([code]).decode("cp1252", "replace")


def _hide_workings(tree: Any) -> None:
    """Word shows no text of an instruction, such as the branches of an IF, nor the value that a field only stores."""
    opened: list[list[Any]] = []
    for element in tree.iter("{*}fldChar", "{*}instrText", "{*}t"):
        step = attribute(element, "fldCharType")
        if step == "begin":
            opened.append([])
        elif opened and step != "end":
            opened[-1].append(element)
        elif opened:
            inner = opened.pop()
            instruction = list(takewhile(lambda it: not it.tag.endswith("}fldChar"), inner))
            is_stored = _STORED.match("".join(it.text or "" for it in instruction))
            for text in (it for it in (inner if is_stored else instruction) if it.tag.endswith("}t")):
                text.text = ""
            for outer in opened[-1:]:
                outer += (it for it in inner if it.tag.endswith("}t") and it.text)


def _write_after(end: Any, text: str) -> None:
    """In the field's own format, which may hide it."""
    end.addnext(run := new_run(end, text))
    run[:0] = map(deepcopy, end.iterfind("{*}rPr"))


def in_doc(body: bytes) -> tuple[set[str], int]:
    """The fields that LibreOffice loses, and how many hold other programs' objects, which it may turn into pictures."""
    text = re.sub(rb"(?<=[ -~\x13])\0", b"", body)  # a character takes one byte or two
    return {name.decode() for name in _LOST_IN_DOC.findall(text)}, len(re.findall(rb"\x13 *EMBED ", text))


def admitted(names: set[str]) -> Iterator[Unreadable]:
    if names:
        named = ", ".join(sorted({name.upper() for name in names}))[:100]
        yield Unreadable("partial", f"the numbers or formulas that Word works out for its {named} fields are missing")


def _without_results(tree: Any) -> Iterator[tuple[Any, str]]:
    """The last element of each, and its instruction."""
    for field in tree.iter("{*}fldSimple"):
        if field.find("{*}r/*") is None:
            yield field, attribute(field, "instr")
    opened: list[list[str] | None] = []  # None once it has a result
    for element in tree.iter("{*}fldChar", "{*}instrText", "{*}t", "{*}sym"):
        step = attribute(element, "fldCharType")
        if step == "begin":
            opened.append([])
        elif opened and step == "end":
            if instruction := opened.pop():
                yield element.getparent(), "".join(instruction)
        elif opened and opened[-1] is not None and element.tag.endswith("}instrText"):
            opened[-1].append(element.text or "")
        elif opened and not step:
            opened[-1] = None
