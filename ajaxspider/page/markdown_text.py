"""Writes text, links and code as Markdown in which nothing that was crawled can act as markup."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote, urljoin

INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]")
BLOCK_MARKUP = re.compile(r"^[ \t]*(?:(?=[-+=])|\d+(?=[.)]))")
_UNSAFE_IN_ADDRESS = re.compile(r"""[\s\x00-\x1f\x7f()<>\[\]\\|`"]""")
_SPACE = re.compile(r"\s+")


class Piece(NamedTuple):
    """A stretch of text, or an image with its alt text."""

    text: str
    link: str = ""
    is_code: bool = False
    image: str = ""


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
        for (is_code, image), run in groupby(group, key=lambda piece: (piece.is_code, piece.image)):
            text = _SPACE.sub(" ", "".join(piece.text for piece in run))
            if image:
                label += f"![{_plain(text.strip())}]({image})"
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


def fenced(code: str) -> str:
    fence = _ticks(code, 3)
    return "\n".join([fence, *code.splitlines(), fence])


def _plain(text: str) -> str:
    return INLINE_MARKUP.sub(r"\\\g<0>", text)


def _code_span(code: str, in_table: bool) -> str:
    before, after = " " * code.startswith(" "), " " * code.endswith(" ")
    ticks, padding = _ticks(code, 1), " " * ("`" in code)
    shown = code.strip().replace("|", "\\|") if in_table else code.strip()
    return f"{before}{ticks}{padding}{shown}{padding}{ticks}{after}"


def _ticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])
