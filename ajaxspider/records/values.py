"""Questions about values as they are written: whether two say the same, and whether one changes by itself."""

import re

from ajaxspider.records.amounts import amount_in
from ajaxspider.records.dates import CLOCK, drifts, find_date, is_duration
from ajaxspider.records.markup import letters

ELLIPSIS = re.compile(r"\s?(?:\.{2,6}|…{1,2})$")
COUNTER = re.compile(r"view|vote|like|repl[yi]|comment|hits|浏览|阅读|查看|点击|回复|评论|人气|赞|顶|踩", re.IGNORECASE)
_COUNT = re.compile(
    r"[(\[]?\d[\d.,]*\s?[km万千]?\+?[)\]]?(?:\s?[^\W\d]{1,9})?"  # 1.2k, 12 views, 3回复
    rf"|\D{{0,3}}(?:{COUNTER.pattern}|point|[^\w\s])\D{{0,5}}[\d.,]+[km万千]?\W?",
    re.IGNORECASE,
)
_FIGURES = re.compile(r"\d+")


def date_of(text: str) -> str | None:
    """The date that a value is, with at most a few words around it. One in a title or a sentence is not meant."""
    found = find_date(text)
    if not found or is_duration(found):
        return None
    before, _, after = text.partition(found)
    if re.search(r"\d", CLOCK.sub("", before)):  # a reference, or the first day of "3 - 5 May"
        return None
    return found if len(letters(before + after).encode()) <= 18 and not find_date(before + after) else None


def is_age(text: str) -> bool:
    return (found := date_of(text)) is not None and drifts(found)


def is_count(text: str) -> bool:
    """Whether it says of itself that it counts views or votes."""
    return len(text) < 30 and COUNTER.search(text) is not None and _COUNT.fullmatch(text) is not None


def is_passing(text: str) -> bool:
    """Whether it may be a count or a relative date."""
    return bool(_COUNT.fullmatch(text)) or is_age(text)


def agree(one: str, other: str) -> bool:
    """Whether they are one value, though one may be cut off, be less exact, or have its figures written otherwise."""
    if one == other:
        return True
    if (first := date_of(one)) and (second := date_of(other)):
        short, long = sorted(("".join(f" {int(n)} " for n in _FIGURES.findall(it)) for it in (first, second)), key=len)
        return bool(short) and short in long
    if (left := amount_in(one)) and (right := amount_in(other)) and (left.unit or right.unit or _is_bare(one, other)):
        words = [letters(it.prefix + it.suffix) for it in (left, right)]
        if max(map(len, words)) <= 8:
            return left.value() == right.value() is not None
    return agree_in_words(one, other)


def agree_in_words(one: str, other: str) -> bool:
    """For titles, of which "Order 12" is not the number 12."""
    short, long = sorted((one, other), key=lambda text: not ELLIPSIS.search(text))
    if ELLIPSIS.search(short) and (start := letters(ELLIPSIS.sub("", short))):
        return letters(long).startswith(start)
    return letters(one) == letters(other)


def _is_bare(*texts: str) -> bool:
    return any((amount := amount_in(text)) and not amount.prefix and not amount.suffix for text in texts)


def fuller(one: str, other: str) -> str:
    """Of two values that agree, the one that says more."""
    return max(one, other, key=lambda text: (not ELLIPSIS.search(text), not is_age(text), len(date_of(text) or "")))
