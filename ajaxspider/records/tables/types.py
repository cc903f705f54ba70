"""Gives a column its type by all its values taken together. A value that does not fit is null, and keeps its text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeVar

from ajaxspider.records.amounts import Amount, amount_in, customary_mark, decimal_marks
from ajaxspider.records.dates import ANY_ORDER, read_date
from ajaxspider.records.values import date_of

T = TypeVar("T")
Type = Literal["text", "number", "date", "url", "list"]

LEAST_FIT = 0.8
MAX_COUNTED = 50  # different words around figures, or in their place
MAX_DIGITS = 10  # more, with no separator, are a telephone number or a code
LEAST_CODE = 8  # so many digits are a code too, if each value has just as many

_ID_NAME = re.compile(
    r"(?:^|[\W_])(?i:id|no|nr|number|nummer|sku|code|ref|zip|postcode|plz|phone|tel|isbn|ean|upc|gtin\d*|mpn"
    r"|version|room)\W*$|[a-z]I[dD]$|[编編货学工序文证账型单案]号|版本|[代编]码|邮编|电话|手机|番号|#"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_NOTHING = re.compile(r"[\W_]*|n/?a|none|null|无|暂无", re.IGNORECASE)


@dataclass(frozen=True)
class Reader:
    """Reads the values of a column of numbers."""

    marks: str
    words: tuple[str, str] | None  # that stand around each figure. None if any may, as around a price.
    has_losses: bool = False  # some of its figures are in brackets, as in accounts
    has_signs: bool = False  # what stands around its figures differs, so a dash there is no mere separator
    is_unsure: bool = False  # each is like $3.409, and nothing tells thousands from three decimals

    def amount(self, text: str) -> Amount | None:
        amount = _amount(text)
        fits = amount and (self.words is None or _words(amount) in (self.words, ("", "")))
        return amount if fits else None

    def number(self, text: str) -> int | float | None:
        if (amount := self.amount(text)) is None or (value := amount.value(self.marks)) is None:
            return None
        if self.is_unsure or (self.has_signs and amount.has_loose_sign):
            return None
        if self.has_losses and _is_bracketed(amount):  # a bare (3) may be a note or last year's rank
            return -abs(value) if amount.unit or not amount.figure.isdecimal() else None
        return value


class Evidence:
    """What the values of one column are like."""

    def __init__(self) -> None:
        self.filled = self.dates = self.read_dates = 0
        self.marks = ".,"
        self.units: Counter[str] = Counter()
        self._words: Counter[tuple[str, str]] = Counter()
        self._around: Counter[tuple[str, str]] = Counter()
        self._others: Counter[str] = Counter()  # values with no figure, such as "on request"
        self._multiples = self._codes = self._round = self._bracketed = self._pointed = 0
        self._may_be_losses = False
        self._lengths: Counter[int] = Counter()  # of the figures that are only digits

    def add(self, text: str, is_read_as_date: bool) -> None:
        if is_nothing(text):
            return
        self.filled += 1
        if date_of(text):
            self.dates += 1
            self.read_dates += is_read_as_date
        elif amount := _amount(text):
            self.marks = "".join(mark for mark in decimal_marks([amount.figure]) if mark in self.marks)
            self.units[amount.unit] += 1
            self._multiples += bool(amount.multiple)
            digits = amount.figure.lstrip("-")
            self._codes += bool(re.match(r"0\d", digits) or (digits.isdecimal() and len(digits) > MAX_DIGITS))
            self._lengths[len(digits)] += digits.isdecimal()
            self._bracketed += _is_bracketed(amount)
            self._may_be_losses |= _is_bracketed(amount) and bool(amount.is_money or re.search(r"[.,]\d\d$", digits))
            self._pointed += not amount.multiple and bool(re.fullmatch(r"\d+\.\d{3}", digits))
            self._round += digits.endswith("00")
            _count(self._words, _words(amount))
            _count(self._around, (amount.prefix, amount.suffix))
        elif not re.search(r"\d", text):
            _count(self._others, text[:40])

    @property
    def is_money(self) -> bool:
        return 2 * sum(count for unit, count in self.units.items() if unit not in ("", "%")) > self.units.total()

    @property
    def _are_codes(self) -> bool:
        is_uniform = any(size >= LEAST_CODE and count == self.filled > 4 for size, count in self._lengths.items())
        return bool(self._codes or (is_uniform and 4 * self._round < self.filled) or _ID_NAME.search(self.noun))

    @property
    def noun(self) -> str:
        """What the words around its figures say that they count, as in "12 reviews". A short one is a unit."""
        prefix, suffix = self._around.most_common(1)[0][0] if self._around else ("", "")
        return prefix.strip("([（【:： ") or (
            suffix.strip(")]）】") if len(suffix.encode()) > 4 and suffix[0].isalpha() else ""
        )

    def reader(self, others: "Sequence[Evidence]", language: str, is_labelled: bool, is_forced: bool) -> Reader:
        """The decimal mark is told by its own values, else by the table's other amounts, else by the language."""
        beside = {it.marks for it in others if len(it.marks) == 1 and it.is_money}
        told = (self.marks, beside.pop() if len(beside) == 1 else "")
        marks = next((it for it in told if len(it) == 1), customary_mark(language))
        words = self._words.most_common(1)[0][0] if self._words else ("", "")
        has_losses = is_labelled and 0 < self._bracketed < self.units.total()
        is_unsure = len(marks) > 1 and self._pointed == self.units.total()
        return Reader(
            marks, None if self.is_money or is_forced else words, has_losses, len(self._around) > 1, is_unsure
        )

    def type(self, name: str, is_labelled: bool, is_words: bool) -> Type:
        """``is_words`` for a title, an author or a text, which are no numbers whatever they hold."""
        if not self.filled or is_words:
            return "text"
        wanted = LEAST_FIT * (self.filled - (self._others.total() if len(self._others) <= 3 else 0))
        if self.dates >= max(wanted, self.filled / 3) and 2 * self.read_dates >= self.dates:
            return "date"
        if not self._words or (not self.is_money and (self._are_codes or _ID_NAME.search(name))):
            return "text"
        if is_labelled and self._may_be_losses and self._bracketed == self.units.total():
            return "text"  # nothing tells whether the brackets mean a loss
        words, count = self._words.most_common(1)[0]
        fitting = self.units.total() if self.is_money else count + self._words["", ""] * any(words)
        # Beside a label, the words are part of the value, as in "3 years" or "Room 12". Without one they are the label.
        has_room = self.is_money or not any(words) or self._multiples or (not is_labelled and count > 1)
        return "number" if has_room and fitting >= max(wanted, self.filled / 3) else "text"


def is_retyped(one: object, other: object) -> bool:
    """Whether they are one value as text and as a number or a date, since other rows gave its column another type."""
    for text, value in ((one, other), (other, one)):
        if isinstance(text, str) and isinstance(value, int | float) and (amount := amount_in(text)):
            return value in map(amount.value, ".,")
        written = date_of(text) if isinstance(text, str) and _ISO.match(str(value)) else None
        if written and str(value) in (read_date(written, datetime.now(), frozenset({order})) for order in ANY_ORDER):
            return True
    return False


def is_nothing(text: str) -> bool:
    return len(text) < 5 and _NOTHING.fullmatch(text) is not None


def _amount(text: str) -> Amount | None:
    """A figure that is glued to Latin letters before it is a code."""
    amount = amount_in(text)
    if not amount or len((amount.prefix + amount.suffix).encode()) > 24:
        return None
    return amount if amount.unit or not re.search(r"[A-Za-z][-_]?\d", text) else None


def _is_bracketed(amount: Amount) -> bool:
    return (amount.prefix[-1:], amount.suffix) == ("(", ")")


def _words(amount: Amount) -> tuple[str, str]:
    """The beginning of a suffix is enough, so that a plural is the same."""
    return amount.prefix.strip("([（【"), amount.suffix.strip(")]）】").removesuffix("s")[:4]


def _count(counts: Counter[T], value: T) -> None:
    if value in counts or len(counts) < MAX_COUNTED:
        counts[value] += 1
