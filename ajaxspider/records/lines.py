"""Takes a short line apart into the values that it holds, and puts together a value that is shown in parts."""

import re
from itertools import pairwise

from ajaxspider.page.elements import Element, strikes
from ajaxspider.records.amounts import is_currency, is_price
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import flat_text, own_text
from ajaxspider.records.prose import has_blocks

ENUMERATOR = r"(?:[(（]?(?:\d{1,2}(?:\.\d)?|[一二三四五六七八九十]{1,2})[、.．)）]\s?)"
LABELLED = re.compile(
    rf"{ENUMERATOR}?[\W_]{{0,2}}?([^\W\d][^:：\d，。,!?！？\n]{{0,29}}?)\s?(?:：|:(?!//|[^\s\d]*[a-z]))\s*(?=\S)"
)
BY = r"(?:(?:(?:posted|written) )?(?:by|von|par|por|door)\s|.{0,4}(?:记者|作者)\s?|文\s?[/／]\s?)"
_NEXT_LABEL = re.compile(r"(?<=[^\s:：])\s+(?=[【\[]?[^\W\d]{2,12}\s?[:：](?!//))")
# A full-width colon has its own space, so one more parts it from the next label.
_EMPTY_LABEL = re.compile(r"[^\W\d]{2,12}：\s+(?=[^\W\d]{2,12}：)")
_DASH = re.compile(r"\s[-–—]\s(?=[^\W\d]+\s)")
_SEPARATOR = re.compile(r"\s[·•]\s|\s?[|｜]\s?")


def values_in(line: str) -> list[str]:
    """As in "Source: AP  Editor: Ann" and "Berlin · Full time"."""
    parts = (part for piece in _SEPARATOR.split(line) for cut in _at_labels(piece) for part in _at_byline(cut))
    return list(filter(None, parts))


def _at_labels(text: str) -> list[str]:
    """Cut before each label but the first, which may have several words."""
    if (empty := _EMPTY_LABEL.match(text)) and LABELLED.match(rest := text[empty.end() :]):
        return _at_labels(rest)
    first = LABELLED.match(text)
    cuts = [found for found in _NEXT_LABEL.finditer(text, first.end() if first else 0) if first or find_date(text)]
    edges = [0, *(found.end() for found in cuts), len(text)]
    parts = [text[start:end].strip() for start, end in pairwise(edges)]
    return [own for part in parts for own in _at_labels(part)] if cuts else parts


def _at_byline(text: str) -> list[str]:
    """Cut the date off, as in "By Ann on 3 May", "3 May by Ann" and "Ref: 12 - posted 3 May"."""
    if not (date := find_date(text)):
        return [text]
    before, _, after = text.partition(date)
    if label := LABELLED.match(text):
        dash = _DASH.search(before, label.end())
        return [text[: dash.start()], text[dash.end() :]] if dash else [text]
    if re.match(BY, after := after.lstrip(" ,-–—/"), re.IGNORECASE):
        return [before + date, after]
    if re.match(BY, before, re.IGNORECASE):
        return [re.sub(r"(?:\s(?:on|am|le|el|op))?[\s,–—/-]*$", "", before), date + text.partition(date)[2]]
    return [text]


def value_in_parts(element: Element) -> str | None:
    """A figure beside its currency, or a date as on a calendar's leaf: 04 above 2025-11, or above Nov 2025."""
    if any(len(child) for child in element) or own_text(element):
        return None
    parts = [flat_text(child) for child in element]
    if len(parts) == 2 and has_blocks(element) and any(map(is_currency, parts)):
        return price if is_price(price := " ".join(parts)) and not any(map(strikes, element)) else None
    if not all(0 < len(part) < 10 for part in parts):
        return None
    in_figures = "-".join(sorted(parts, key=lambda part: not re.match(r"\d{4}", part)))
    if len(parts) == 2 and re.fullmatch(r"(?:19|20)\d\d[-./]\d\d[-./]\d\d", in_figures):
        return in_figures
    in_words = " ".join(parts)
    return in_words if re.search(r"[^\W\d]", in_words) and find_date(in_words) == in_words else None
