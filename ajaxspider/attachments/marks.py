"""Marks that carry formatting through a reader which keeps only plain text. They are Unicode's noncharacters."""

import re
from typing import Any

RAISED, LOWERED, HIDDEN = "\ufdd0", "\ufdd1", "\ufdd2"
CHINESE, FINANCIAL, STEMS, CIRCLED = "\ufdd3", "\ufdd4", "\ufdd5", "\ufdd6"  # ways to write the number that follows
END = "\ufddf"

_TAGS = {RAISED: ("<sup>", "</sup>"), LOWERED: ("<sub>", "</sub>"), HIDDEN: ("<span hidden>", "</span>")}
_SERIES = {STEMS: "甲乙丙丁戊己庚辛壬癸", CIRCLED: "".join(map(chr, range(ord("①"), ord("⑳") + 1)))}
_NUMERALS = {CHINESE: ("〇一二三四五六七八九", "十百千"), FINANCIAL: ("零壹贰叁肆伍陆柒捌玖", "拾佰仟")}
_FORMATTED = re.compile(f"([{RAISED}-{HIDDEN}])([^{RAISED}-{END}<]*){END}")
_NUMBER = re.compile(rf"([{CHINESE}-{CIRCLED}])(\d{{1,4}})(?!\d)")
_ANY = re.compile(f"[{RAISED}-{END}]")


def mark_run(run: Any, mark: str) -> None:
    for text in run.iterfind("{*}t"):
        text.text = f"{mark}{text.text or ''}{END}"


def as_html(html: str) -> str:
    if not _ANY.search(html):
        return html
    html = _FORMATTED.sub(lambda found: found[2].join(_TAGS[found[1]]), html)
    html = _NUMBER.sub(lambda found: _written(int(found[2]), found[1]), html)
    return _ANY.sub("", html).replace("</sup><sup>", "").replace("</sub><sub>", "")


def _written(number: int, way: str) -> str:
    if way in _SERIES:
        return _SERIES[way][number - 1] if 0 < number <= len(_SERIES[way]) else str(number)
    digits, units = _NUMERALS[way]
    places = zip(map(int, reversed(str(number))), ("", *units), strict=False)
    written = "".join(digits[digit] + unit if digit else "零" for digit, unit in reversed(list(places)))
    return re.sub("^一(?=十)|(?<=零)零+", "", written.rstrip("零")) or digits[0]
