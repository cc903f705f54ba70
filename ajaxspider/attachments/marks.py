"""Marks that carry formatting through a reader which keeps only plain text. They are Unicode's noncharacters."""

import re
from typing import Any

RAISED, LOWERED, HIDDEN = "\ufdd0", "\ufdd1", "\ufdd2"
END = "\ufddf"
CELL, CELL_END = "\ufde0", "\ufde1"  # around a value that is formatted afterwards
DRAWING = "\ufde2"  # around the number of a chart or diagram
TAB = "\ufde3"  # which anydoc would make a space

_TAGS = {RAISED: ("<sup>", "</sup>"), LOWERED: ("<sub>", "</sub>"), HIDDEN: ("<span hidden>", "</span>")}
_FORMATTED = re.compile(f"([{RAISED}-{HIDDEN}])([^{RAISED}-{END}<]*){END}")
_ANY = re.compile(f"[{RAISED}-{END}]")


def mark_run(run: Any, mark: str) -> None:
    """Marks do not nest, and hidden text stays hidden. A tab may part two cells, so it is never inside one."""
    for text in run.iterfind("{*}t"):
        if HIDDEN not in (content := text.text or ""):
            inner = _ANY.sub("", content).replace(TAB, " " if mark == HIDDEN else f"{END}{TAB}{mark}")
            text.text = f"{mark}{inner}{END}".replace(f"{mark}{END}", "")


def as_html(html: str) -> str:
    if not _ANY.search(html):
        return html
    html = _FORMATTED.sub(lambda found: found[2].join(_TAGS[found[1]]), html)
    return _ANY.sub("", html).replace("</sup><sup>", "").replace("</sub><sub>", "")
