"""Reads amounts: figures with a sign, separators, a multiple such as 万, and a currency or a percent sign."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

MULTIPLES = {"k": 10**3, "千": 10**3, "w": 10**4, "万": 10**4, "萬": 10**4, "만": 10**4, "百万": 10**6, "千万": 10**7}
MULTIPLES |= {"亿": 10**8, "億": 10**8, "万亿": 10**12, "thousand": 10**3, "million": 10**6, "billion": 10**9}
# After a currency and a figure. Anywhere else they are metres, bytes and tonnes.
OF_MONEY = {"m": 10**6, "mn": 10**6, "mio": 10**6, "b": 10**9, "bn": 10**9, "mrd": 10**9, "t": 10**12, "tn": 10**12}
MINUS = "-−–－"
# Where the decimal mark is a point. The other languages have a comma.
POINT_LANGUAGES = ("en", "zh", "ja", "ko", "th", "he", "hi", "ms", "ar", "es-mx", "de-ch")

_CODES = """USD EUR GBP CNY RMB JPY KRW INR AUD CAD NZD HKD TWD SGD CHF SEK NOK DKK PLN CZK HUF RON BGN RUB UAH TRY BRL
    MXN ARS CLP COP ZAR AED SAR ILS THB MYR IDR VND PHP PKR NGN"""
CURRENCY = rf"""(?:[A-Z]{{1,3}}\s?)?[$＄] | [€£¥￥₹₽₩₺₴₫₪₱₦฿] | (?<![A-Za-z])(?:{"|".join(_CODES.split())}|Rs\.?|Rp
    |RM|TL|zł|Kč|[Kk]r\.?|Ft|lei)(?![A-Za-z]) | руб\.?|грн|人民币|[美欧港日]?元(?:人民币)?|港币|円|원"""
_FIGURE = r"\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)? | \d+(?:[.,]\d+)*"
_AMOUNT = re.compile(
    rf"""(?P<sign>[{MINUS}+])?(?:(?P<before>{CURRENCY})\s?(?P<inner>[{MINUS}])?)?(?P<figure>{_FIGURE})(?:,[-–])?
    (?:\s?(?P<multiple>(?i:{"|".join(sorted(MULTIPLES, key=len, reverse=True))}))(?![A-Za-z])
        | (?(before)\s?(?P<short>(?i:{"|".join(OF_MONEY)}))(?![\w²³])|(?!)))?\+?
    (?:\s?(?P<after>[%％]|{CURRENCY}))?""",
    re.VERBOSE,
)
_CURRENCY = re.compile(CURRENCY, re.VERBOSE)


class Amount(NamedTuple):
    """A text with one figure in it, taken apart."""

    prefix: str
    figure: str  # with its sign and separators
    multiple: str
    unit: str  # a currency as it is written, or "%"
    suffix: str

    @property
    def is_money(self) -> bool:
        return self.unit not in ("", "%")

    @property
    def has_loose_sign(self) -> bool:
        """A dash, an arrow or a bound beside it, as in "- $5", "5.00-" and "< $5", which the figure does not say."""
        return any(part and not part.strip(f"{MINUS}—▼▽↓<>≤≥") for part in (self.prefix, self.suffix))

    def value(self, marks: str = ".,") -> int | float | None:
        """None if the decimal ``marks`` that are possible give different values."""
        own = decimal_marks([self.figure])
        values = {_read(self.figure, mark) for mark in [mark for mark in own if mark in marks] or own}
        if len(values) > 1 and self.is_money and not self.multiple:  # a price has no three decimals
            values = {max(values, key=abs)}
        if len(values) != 1:
            return None
        value = values.pop() * (MULTIPLES.get(multiple := self.multiple.lower()) or OF_MONEY.get(multiple, 1))
        return int(value) if value == int(value) else float(value)


@lru_cache(maxsize=8192)
def amount_in(text: str) -> Amount | None:
    """None unless the text is short and has exactly one figure."""
    if len(text) > 60 or not (found := _AMOUNT.search(text)) or re.search(r"\d", suffix := text[found.end() :]):
        return None
    prefix, sign = text[: found.start()], found["sign"] or found["inner"] or ""
    if prefix[-1:] == "." and not prefix[-2:-1].isalpha():  # as in ".5"
        prefix, figure = prefix[:-1], f"0.{found['figure']}"
    else:
        figure = found["figure"]
    if found["sign"] and prefix[-1:].isalnum() and prefix.isascii():  # a hyphen, as in "A-12"
        prefix, sign = prefix + sign, ""
    if not decimal_marks([figure]):
        return None
    unit = (found["before"] or found["after"] or "").replace("％", "%")
    multiple = found["multiple"] or found["short"] or ""
    return Amount(prefix.strip(), "-" * (sign not in ("", "+")) + figure, multiple, unit, suffix.strip())


def is_price(text: str) -> bool:
    """An amount of money, with at most a word or two around it."""
    amount = amount_in(text)
    return amount is not None and amount.is_money and len(amount.prefix + amount.suffix) <= 16


def is_currency(text: str) -> bool:
    return _CURRENCY.fullmatch(text) is not None


def has_currency(text: str) -> bool:
    return _CURRENCY.search(text) is not None


def decimal_marks(figures: Iterable[str]) -> str:
    """The marks, of "." and ",", with which all these figures can be read. 1,234 can be read with either."""
    marks = ".,"
    for figure in figures:
        marks = "".join(mark for mark in marks if _FORMS[mark].fullmatch(figure))
    return marks


def customary_mark(language: str) -> str:
    if not language:
        return ".,"
    return "." if language.lower().replace("_", "-").startswith(POINT_LANGUAGES) else ","


_FORMS = {
    ".": re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[,\s'’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[.\s'’]\d{3})+)(?:,\d+)?"),
}


def _read(figure: str, mark: str) -> Decimal:
    return Decimal(re.sub(rf"[^-\d{mark}]", "", figure).replace(",", "."))
