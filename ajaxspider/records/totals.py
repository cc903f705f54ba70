"""Finds how many rows a site says that a list has."""

import re
from functools import lru_cache
from typing import Any

_KEY = re.compile(r"total(?:count|rows|items|records?|results|elements|num|size)?|recordsfiltered|count|numfound")
_FIGURE = r"(\d{1,3}(?:[,.]\d{3})+|\d{1,9})"
_DIGIT = re.compile(r"\d")
_IN_TEXT = re.compile(
    rf"""(?:[共全][计計有]?|检索到|找到)\s?{_FIGURE}\s?[条條件]
    | \b(?:total:|(?-i:Total)|total(?=\s\S+\s\w))\s{_FIGURE}\b  # what follows must name rows, not a unit
        (?=\s?(?:items|rows|records|results|entries|products|articles|posts|comments|reviews)\b
        | [.,]?\s?$ | [.,]?\s(?:[\d|<‹«(]|(?-i:[A-Z][a-z])) | [.,]\s)
    | \d\s?(?:-|–|to|bis|à|a)\s?[\d,.]+\s(?:of|von|sur|de|di)\s{_FIGURE}
    | (?<![^\s(]){_FIGURE}\s(?:results|Ergebnisse|Treffer|résultats|resultados|risultati)\b
        (?!\s(?:per|pro|par|por)\b)""",
    re.IGNORECASE | re.VERBOSE,
)


def total_in_data(document: Any, depth: int = 0) -> int | None:
    """A figure beside the list, and not in it. The outermost stands."""
    if not isinstance(document, dict) or depth > 4:
        return None
    own = [it for key, it in document.items() if _KEY.fullmatch(str(key).lower().replace("_", ""))]
    figures = [int(it) for it in own if type(it) in (int, str) and re.fullmatch("[0-9]{1,9}", str(it))]
    inner = (total_in_data(it, depth + 1) for it in document.values())
    return max(figures) if figures else next((total for total in inner if total is not None), None)


@lru_cache(maxsize=4096)  # the lines of a site's menus come on every page
def _stated_in(line: str) -> re.Match[str] | None:
    return _IN_TEXT.search(line)


def total_in_text(text: str) -> int | None:
    """None if it names several, since those are of a list's rows and each speaks of another page."""
    lines = (line for line in text.split("\n") if len(line) < 200 and _DIGIT.search(line))
    found = list(filter(None, map(_stated_in, lines)))
    totals = {int(re.sub(r"\D", "", "".join(match.groups("")))) for match in found}
    return totals.pop() if len(totals) == 1 else None
