"""Tells a real change from what moves by itself: relative dates, votes and view counts."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from ajaxspider.records.dates import drifts, without_ages

AGE = "\ue000"  # stands for any relative date

# A figure beside one of these is a counter.
_COUNTERS = (
    "点赞|赞同|浏览|瀏覽|阅读|閱讀|点击|播放|围观|人气|热度|收藏|喜欢|[顶頂踩赞讚]|いいね|閲覧|조회|추천|좋아요"
    "|[👍👎❤♥👁]\ufe0f?|(?<![a-z])(?:likes|dislikes|(?:up|down)votes|views|hits|aufrufe|vues|vistas|просмотров)"
)
# Beside one of these it is a counter only in brackets, after a colon, or before the word: "view 12" may name a row.
_VERBS = "查看|(?<![a-z])(?:like|(?:up|down)vote|view|read)s?"
# These also give an election's result or a team's standing, so they count only in a byline or by themselves.
_TALLIES = "支持|反对|票|[▲▼]|(?<![a-z])(?:vote|point)s?"
_FIGURE = r"\d{1,9}(?:[,.]\d{1,3}){0,3}\s?(?:[万萬亿]|[kmw](?![a-z]))?\+?"


def _counter(words: str, verbs: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<a>{words}|{verbs})(?:次?数|量)?\s?(?:[(\[（【]\s?{_FIGURE}\s?[)\]）】]|[:：]\s?{_FIGURE}(?!\w))
        | (?<![\d:./-]){_FIGURE}\s?[人次个条]?(?P<b>{words}|{verbs})(?![a-z]|\s?[(\[（【:：]\s?\d)
        | (?P<c>{words})(?:次?数|量)?\s?{_FIGURE}""",
        re.IGNORECASE | re.VERBOSE,
    )


_COUNT, _TALLY = _counter(_COUNTERS, _VERBS), _counter(_TALLIES, _TALLIES)
_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:周|星期)[一二三四五六日天]", re.IGNORECASE)
_CLOCK = r"(?:,?\s?(?:at )?\d\d?:\d\d(?::\d\d)?(?:\s?[apAP][mM])?)?"
_AGE_WITH_CLOCK = re.compile(AGE + _CLOCK)
_DAY = re.compile(rf"(?:(?:\d{{4}}[-/.年])?\d\d?[-/月.]\d\d?日?|[A-Z][a-z]{{2,8}} \d\d?(?:, \d{{4}})?){_CLOCK}")
_COUNT_NAME = re.compile(
    rf"(?:num|total)?_?(?:{_COUNTERS}|(?:like|vote|view|read)s?|against|up|down|digg|支持|反对|查看)"
    r"_?(?:count|num|次?数|量)?",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**15)
def stable(line: str) -> str:
    """The line as it would read on any day."""
    # A post's weekday may become a date, but never another weekday. So a change of weekday is a change.
    pieces, days = _WEEKDAY.split(line), [*_WEEKDAY.findall(line), ""]
    ageless = "".join(without_ages(piece, AGE) + day for piece, day in zip(pieces, days, strict=True))
    plain = _COUNT.sub(_word_of, _AGE_WITH_CLOCK.sub(AGE, ageless))
    has_subject = AGE not in plain and any(map(str.isalpha, _TALLY.sub("", _COUNT.sub("", line))))
    return plain if has_subject else _TALLY.sub(_word_of, plain)


def _word_of(count: re.Match[str]) -> str:
    return count[count.lastgroup or 0].lower().removesuffix("s")


def _aged(line: str) -> str:
    """With a mark for each day that is written out. Sites write the day itself once a post is old enough."""
    return _AGE_WITH_CLOCK.sub(AGE, _DAY.sub(AGE, _WEEKDAY.sub(AGE, line)))


class KnownLines:
    """Lines that were seen before, which are still recognised when their dates and counts have moved."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = dict.fromkeys(lines)

    def __contains__(self, line: str) -> bool:
        return self.earlier_form(line) is not None

    def earlier_form(self, line: str) -> str | None:
        if line in self._lines:
            return line
        key = stable(line)
        return self._by_key.get(key) or self._by_key.get(_aged(key)) or self._by_weekday.get(_DAY.sub(AGE, key))

    def as_before(self, text: str) -> str:
        return "\n".join([self.earlier_form(line) or line for line in text.split("\n")])

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {stable(line): line for line in self._lines}

    @cached_property
    def _by_weekday(self) -> dict[str, str]:
        return {_aged(key): line for key, line in self._by_key.items() if _WEEKDAY.search(key)}


def is_same_text(earlier: str, now: str) -> bool:
    """Whether the texts have the same lines, in whatever order."""
    old, new = earlier.split("\n"), now.split("\n")
    old_lines, new_lines = KnownLines(old), KnownLines(new)
    if len(old) != len(new) or not all(line in old_lines for line in new):
        return False
    return all(line in new_lines or AGE in stable(line) or _WEEKDAY.search(line) for line in old)


def stable_data(value: Any) -> Any:
    """A record's data as it would read on any day."""
    if isinstance(value, dict):
        if value.get("kind") == "post" and "date_text" in value:  # a found post, whose other fields are its votes
            value = value | {"fields": None}
        if has_drifting_date(value):
            value = value | {"date": None}
        return {name: stable_data(entry) for name, entry in value.items() if not _is_count(name, entry)}
    if isinstance(value, list):
        return [stable_data(entry) for entry in value]
    # A long text is prose, and its dates do not move.
    return stable(value) if isinstance(value, str) and len(value) < 200 else value


def has_drifting_date(data: dict[str, Any]) -> bool:
    """Whether a found record's date was worked out from words such as "3 days ago"."""
    return isinstance(written := data.get("date_text"), str) and drifts(written)


def is_same_data(earlier: dict[str, Any], now: dict[str, Any]) -> bool:
    if has_drifting_date(earlier):
        now = now | {"date_text": earlier["date_text"]}
    old, new = stable_data(earlier), stable_data(now)
    return old.keys() == new.keys() and all(
        old[name] == value or (isinstance(value, str) and old[name] == _aged(value)) for name, value in new.items()
    )


def _is_count(name: str, value: Any) -> bool:
    is_figure = value is None or type(value) is int or (isinstance(value, str) and re.fullmatch(f"{_FIGURE}|", value))
    return bool(is_figure and _COUNT_NAME.fullmatch(name))
