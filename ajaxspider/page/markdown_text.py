"""Writes text, links and code as Markdown in which nothing that was crawled can act as markup."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote, urljoin

from ajaxspider.page.formulas import Formula
from ajaxspider.page.text import one_line

INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]")
BLOCK_MARKUP = re.compile(r"^[ \t]*(?:(?=[-+=])|\d+(?=[.)]))")
_UNSAFE_IN_ADDRESS = re.compile(r"""[\s\x00-\x1f\x7f()<>\[\]\\|`"]""")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")
_ACTS_IN_TEX = re.compile(r"<(?=\S)|\](?=[(\[:])|&(?=#?\w+;)|\*(?=\S)|~(?=~)")


class Piece(NamedTuple):
    """A stretch of text, a formula, or an image with its alt text."""

    text: str
    link: str = ""
    is_code: bool = False
    image: str = ""
    is_struck: bool = False
    formula: Formula | None = None
    source: str = ""  # what a state's text has in its place
    is_button: bool = False  # a link that only runs a script


def escaped(text: str) -> str:
    """Markdown that shows exactly this text, line for line."""
    lines = (_plain(line.rstrip()) for line in text.splitlines() if line.strip())
    # Only the first line could turn into a code block by being indented.
    return "  \n".join(BLOCK_MARKUP.sub(r"\g<0>\\", line) for line in lines).lstrip()


def absolute(base: str, address: str | None) -> str:
    """An address that may stand in a link, or nothing: a script's may not, and a bare # leads nowhere."""
    if not address or address.strip() in ("", "#"):
        return ""
    try:
        url = urljoin(base, address.strip())
    except ValueError:
        return ""
    is_safe = url.lower().startswith(("http://", "https://", "mailto:"))
    return _UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]), url) if is_safe else ""


def inline(pieces: Iterable[Piece], in_table: bool = False) -> str:
    """One line."""
    line = ""
    for link, group in groupby(pieces, key=lambda piece: piece.link):
        label = ""
        for (is_code, image, is_struck, formula), run in groupby(group, key=lambda piece: piece[2:6]):
            text = re.sub(r"\s+", " ", one_line("".join(piece.text for piece in run)))
            if formula:
                label += " " * (label.endswith("$") and bool(formula.tex)) + _math(formula, in_table)
            elif image:
                label += f"![{_plain(text.strip())}]({image})"
            elif is_struck and text.strip():
                label += f" ~~{_plain(text.strip())}~~ "
            else:
                label += _code_span(text, in_table) if is_code and text.strip() else _plain(text)
        if link and label.strip():
            before, after = " " * label.startswith(" "), " " * label.endswith(" ")
            if line.endswith("!"):  # it would make the link an image
                line = line[:-1] + "\\!"
            label = f"{before}[{label.strip()}]({link}){after}"
        elif line.endswith("`") and label.startswith("`"):  # two code spans would run into each other
            line += " "
        line += label
    return BLOCK_MARKUP.sub(r"\g<0>\\", re.sub("  +", " ", line).strip())


def plain(pieces: Iterable[Piece]) -> str:
    """One line with no markup, but for the dollars around a formula and the tildes around what is struck out."""
    line = ""
    for (is_struck, formula), run in groupby(pieces, key=lambda piece: (piece.is_struck, piece.formula)):
        text = _math(formula, False) if formula else "".join(piece.text for piece in run if not piece.image)
        line += f" ~~{text.strip()}~~ " if is_struck and text.strip() else text
    return one_line(line).strip()


def fenced(code: str, language: str = "") -> str:
    fence = _ticks(code, 3)
    return "\n".join([fence + language, *code.splitlines(), fence])


def _math(formula: Formula, in_table: bool) -> str:
    """TeX ignores spaces, so they can part whatever a renderer without formulas would take for a tag or a link."""
    tex = " ".join(_TEX_COMMENT.sub("", formula.tex).split())
    tex = _ACTS_IN_TEX.sub(r"\g<0> ", tex).replace("`", "'").replace("\\$", "$").replace("$", "\\$")
    if in_table:
        tex = tex.replace("\\|", "\\Vert ").replace("|", "\\vert ")
    tex = tex.strip().rstrip("\\")
    tex += " {}" * tex.endswith("*")
    dollars = "$$" if formula.is_displayed and not in_table else "$"
    return f"{dollars}{tex}{dollars}" if tex else ""


def _plain(text: str) -> str:
    return INLINE_MARKUP.sub(r"\\\g<0>", text)


def _code_span(code: str, in_table: bool) -> str:
    before, after = " " * code.startswith(" "), " " * code.endswith(" ")
    ticks, padding = _ticks(code, 1), " " * ("`" in code)
    shown = code.strip().replace("|", "\\|") if in_table else code.strip()
    return f"{before}{ticks}{padding}{shown}{padding}{ticks}{after}"


def _ticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])
