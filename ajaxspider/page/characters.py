"""What a reader takes for characters, though markup or a style draws it: raised figures, emoji, a list's numbers."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Protocol

_FIGURES, _SIGNS = "0123456789", "+-−–=()"
_RAISED = dict(
    zip(_FIGURES + _SIGNS + "abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True)
)
_LOWERED = dict(zip(_FIGURES + _SIGNS + "aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
# A word, such as the "th" of 4th, and a mark in brackets read the same on the line.
_TERM = re.compile(r"(?!.*[^\W\d]{2})[-+−–(]?[A-Za-z0-9α-ω][-+−–=(),./*\w ]*|[-+−–]")
_EMOJI_CODE = re.compile(r"\[[^\s\[\]]{1,12}\]|:[\w+-]{1,30}:|[:;]-?[()DPpOo|]")
_EMOJI_CLASS = re.compile(r"emoji|emoticon|smil(?:ey|ie)", re.IGNORECASE)
_LONGEST_EMOJI = 32  # characters
_ROMAN = list(
    zip("m cm d cd c xc l xl x ix v iv i".split(), (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), strict=True)
)
_CHINESE = "零一二三四五六七八九"


class Attributes(Protocol):
    def get(self, name: str, /) -> str | None: ...


def shifted(text: str, is_raised: bool) -> str:
    """Raised or lowered text: 10⁴ and H₂O, or 10^(2.5) where Unicode has no such characters."""
    if not _TERM.fullmatch(term := text.strip()):
        return text
    letters = _RAISED if is_raised else _LOWERED
    if all(each in letters or each in ", " for each in term):
        return "".join(letters.get(each, each) for each in text)
    return text.replace(term, ("^" if is_raised else "_") + (term if len(term) == 1 else f"({term})"))


def picture_text(image: Attributes) -> str:
    """The alt text of an image that stands for a character, such as an emoji or a rare Chinese one. Else nothing."""
    alt = (image.get("alt") or "").strip()
    if not 0 < len(alt) <= _LONGEST_EMOJI:
        return ""
    if not alt.isascii() and (len(alt) == 1 or all(unicodedata.category(it)[0] in "SMCN" for it in alt)):
        return alt
    is_code = (len(alt) == 1 and alt.isdecimal()) or _EMOJI_CODE.fullmatch(alt)
    return alt if is_code or _EMOJI_CLASS.search(image.get("class") or "") else ""


def list_numbers(holder: Attributes, items: Sequence[Attributes]) -> Iterator[int]:
    """The number of each of a list's numbered items."""
    step = 1 if holder.get("reversed") is None else -1
    number = _integer(holder.get("start"), 1 if step > 0 else len(items))
    for item in items:
        yield (number := _integer(item.get("value"), number))
        number += step


def list_marker(number: int, style: str) -> str:
    """What stands before an item, with its space. A list-style-type that is not known counts in figures."""
    written = str(number)
    if style.endswith(("-alpha", "-latin")) and number > 0:
        written = ""
        while number:
            number, letter = divmod(number - 1, 26)
            written = chr(ord("a") + letter) + written
    elif style.endswith("-roman") and 0 < number < 4000:
        written = ""
        for letters, value in _ROMAN:
            times, number = divmod(number, value)
            written += letters * times
    elif style.endswith(("chinese-informal", "cjk-ideographic")) and 0 < number < 100:
        tens, ones = divmod(number, 10)
        return f"{_CHINESE[tens] * (tens > 1)}{'十' * (tens > 0)}{_CHINESE[ones] * (ones > 0)}、"
    elif style == "decimal-leading-zero":
        written = f"{number:02}"
    return f"{written.upper() if style.startswith('upper') else written}. "


def _integer(written: str | None, default: int) -> int:
    found = re.match(r"\s*(-?[0-9]{1,9})", written or "")
    return int(found[1]) if found else default
