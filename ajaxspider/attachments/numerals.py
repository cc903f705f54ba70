"""The ways in which Word writes the number of a paragraph (ECMA-376, 17.18.59)."""

import re

from ajaxspider.page.characters import list_marker

_DIGITS = "〇一二三四五六七八九"
_AS_IN_CSS = {
    "lowerRoman": "lower-roman",
    "upperRoman": "upper-roman",
    "decimal": "decimal",
    "decimalHalfWidth": "decimal",
    "decimalZero": "decimal-leading-zero",
}
_COUNTING = {
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), (_DIGITS, "十百千")),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), (_DIGITS, "十百千")),
    "chineseLegalSimplified": ("零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    "ideographLegalTraditional": ("零壹貳參肆伍陸柒捌玖", "拾佰仟"),
}
_FIGURES = {
    **dict.fromkeys(("ideographDigital", "japaneseDigitalTenThousand", "taiwaneseDigital"), _DIGITS),
    **dict.fromkeys(("decimalFullWidth", "decimalFullWidth2"), "０１２３４５６７８９"),
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
    "hindiNumbers": "०१२३४५६७८९",
}
_LATIN, _RUSSIAN = "abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщыэюя"
_ALPHABETS = {
    "lowerLetter": _LATIN,
    "upperLetter": _LATIN.upper(),
    "russianLower": _RUSSIAN,
    "russianUpper": _RUSSIAN.upper(),
}
_SERIES = {
    **{
        way: [chr(ord(first) + step) for step in range(20)]
        for way, first in (
            ("decimalEnclosedCircle", "①"),
            ("decimalEnclosedCircleChinese", "①"),
            ("decimalEnclosedParen", "⑴"),
            ("decimalEnclosedFullstop", "⒈"),
        )
    },
    "ideographTraditional": list("甲乙丙丁戊己庚辛壬癸"),
    "ideographZodiac": list("子丑寅卯辰巳午未申酉戌亥"),
    "ideographEnclosedCircle": list("㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩"),
    "aiueoFullWidth": list("アイウエオカキクケコサシスセソタチツテト"),
    "irohaFullWidth": list("イロハニホヘトチリヌルヲワカヨタレソツネ"),
    "chicago": ["*", "†", "‡", "§", "**", "††", "‡‡", "§§"],
    "ganada": list("가나다라마바사아자차카타파하"),
    "chosung": list("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
    "hebrew1": list("אבגדהוזחטי"),
    "arabicAlpha": list("أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
}


def written(number: int, way: str) -> str | None:
    """None for a way that is not known, such as words in the document's language."""
    if way in ("none", "bullet"):
        return ""
    if re.fullmatch("0{1,8}1", way):
        return str(number).zfill(len(way))
    if way in _AS_IN_CSS or not 0 < number < 10_000:
        return list_marker(number, _AS_IN_CSS.get(way, "decimal")).removesuffix(". ")
    if way in _COUNTING:
        digits, units = _COUNTING[way]
        places = zip(map(int, reversed(str(number))), ("", *units), strict=False)
        text = "".join(digits[digit] + unit if digit else "零" for digit, unit in reversed(list(places)))
        return re.sub("^一(?=十)|(?<=零)零+", "", text.rstrip("零"))
    if way in _FIGURES:
        return "".join(_FIGURES[way][int(digit)] for digit in str(number))
    if way in _ALPHABETS:  # after z come aa and bb
        times, place = divmod(number - 1, len(_ALPHABETS[way]))
        return _ALPHABETS[way][place] * (times + 1)
    return _SERIES[way][number - 1] if number <= len(_SERIES.get(way, ())) else None
