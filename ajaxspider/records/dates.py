"""Finds dates in text, and reads them against the time of the visit.

A pattern finds them, because every short text of a page is tried and dateparser takes a millisecond for each. The time
of day is read apart from the day, so that one call of dateparser serves all the posts of that day.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache, lru_cache

LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "pl", "sv", "tr", "ru", "uk", "id")
CJK_LANGUAGES = ("zh", "zh-Hant", "ja", "ko")
MAX_LENGTH = 120  # a longer text is prose, even if it mentions a date

_CLOCK = r"""(?P<before>[上下中]午|[早晚]上|凌晨|午[前後]|오[전후])?\s?
    (?P<hour>[012]?\d)[:：h时時](?P<minute>[0-5]\d)分?
    (?::(?P<second>[0-5]\d)(?:\.\d+)?)?(?:\s?(?P<after>[ap])\.?m\b\.?)?(?P<zone>Z|\s?[+-]\d\d:?(?:00|30|45))?"""
_ANY_CLOCK = re.sub(r"\?P<\w+>", "?:", _CLOCK)
_JOINT = r"[\s,，T@|·-]{0,3}(?:(?:at|um|à|a\ las|às|alle|om|on|в)\s)?"
_AMOUNT = r"(?:\d{1,3}\s?|(?:an?|one|a\ few|eine[mr]?|une?|uma?|una)\s)[^\W\d]{1,10}\.?"
_RELATIVE = rf"""
    (?:\d{{1,3}}|[半一两兩二三四五六七八九十几])\s?[个個ヶか]?
        (?:秒钟?|分[钟鐘]?|小[时時]|時間|[天日周週月年]|週間|星期)之?前
    | \d{{1,3}}\s?(?:초|분|시간|일|주|개월|년)\s?전 | 刚刚|剛剛|刚才|たった今
    | \b(?:{_AMOUNT},?\s){{1,2}}(?:ago|her|fa|geleden|temu|sedan|önce|atrás|назад|тому)\b
    | \b(?:vor|il\ y\ a|hace|há)\s{_AMOUNT} | \bjust\ now\b"""
_NAMED_DAY = r"[今昨前][天日]|\b(?:today|yesterday|heute|gestern|aujourd'hui|hier|hoy|ayer|hoje|ontem|сегодня|вчера)\b"
_WEEKDAY = r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:周|星期)[一二三四五六日天]"
_YEAR_FIRST = r"((?:19|20)\d\d)\s?[-/.年년]\s?([01]?\d)\s?[-/.月월]\s?([0-3]?\d)(?!\d)\s?[日号일]?"
_YEARLESS = r"([01]?\d)\s?[-/月]\s?([0-3]?\d)\s?[日号]?"
_YEAR_LAST = r"([0-3]?\d)[-/.]([0-3]?\d)[-/.](?:19|20)?\d\d"
_SHORT_AGE = r"\d{1,2}\s?(?:[smhdwy]|mo|mins?|hrs?)"  # too like other things to count inside a longer text

_NUMERALS = str.maketrans(dict(zip("一二两兩三四五六七八九几", "122234567893", strict=True)) | {"十": "10"})
_FLAGS = re.IGNORECASE | re.VERBOSE
CLOCK = re.compile(rf"(?<!\d){_CLOCK}", _FLAGS)
_DRIFTING = re.compile(f"{_RELATIVE}|{_NAMED_DAY}|{_WEEKDAY}|^{_SHORT_AGE}$", _FLAGS)
_MAY_BE_DATE = re.compile(r"\d|[前刚剛今昨]|ago|now|day|^(?:vor|il y a|hace|há) |heute|gestern", re.IGNORECASE)
_LOOSE_ENDS = re.compile(rf"^{_JOINT}|(?:\s(?:at|um|à|a\ las|às|alle|om|в))?[\s,，T@|·-]*$", re.VERBOSE)


@cache
def _pattern() -> re.Pattern[str]:
    from dateparser.languages.loader import default_loader

    months = "january february march april may june july august september october november december".split()
    locales = [default_loader.get_locale(language).info for language in LANGUAGES]
    names = {name for locale in locales for month in months for name in locale[month] if name.isalpha()}
    month = f"(?:{'|'.join(sorted(name for name in names if len(name) > 2))})\\b\\.?"
    english = f"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in months)}|sept)\\b\\.?"
    year = r"(?:,?[\s-](?:de\s)?(?:(?:19|20)\d\d|'?\d\d(?![:\dh]))\b)"
    day = rf"""(?<![\d.])(?:{_YEAR_FIRST} | {_YEAR_LAST}(?!\.?\d) | \d\d?\s?月\s?\d\d?\s?[日号]
            | [0-3]?\d(?:st|nd|rd|th|er|\.)?[\s-](?:de\s|of\s)?{month}{year}?)
        | \b{english}\s(?:[0-3]?\d(?:st|nd|rd|th)?\b{year}?|(?:19|20)\d\d\b)"""
    needs_clock = rf"(?<![\d.]){_YEARLESS}(?=\s)|{_NAMED_DAY}|{_WEEKDAY}"
    whole = rf"^(?:{_NAMED_DAY}|{_SHORT_AGE}|[01]\d-[0-3]\d)$"
    return re.compile(
        rf"""(?:{_ANY_CLOCK}{_JOINT})?(?:{day})(?:{_JOINT}{_ANY_CLOCK})?
        | (?:{needs_clock}){_JOINT}{_ANY_CLOCK} | {_RELATIVE} | {whole}""",
        _FLAGS,
    )


def find_date(text: str) -> str | None:
    """The first date in a short text, as it is written."""
    return _search(text) if len(text) <= MAX_LENGTH and _MAY_BE_DATE.search(text) else None


@lru_cache(maxsize=8192)
def _search(text: str) -> str | None:
    found = _pattern().search(text)
    return found[0].strip() if found else None


def drifts(written: str) -> bool:
    """Whether the same moment will be written otherwise tomorrow."""
    return _DRIFTING.search(written) is not None


def without_ages(text: str, mark: str) -> str:
    """With the mark in the place of each date that will be written otherwise tomorrow."""
    return _DRIFTING.sub(mark, text)


def is_day_first(dates: Iterable[str], language: str) -> bool:
    """How a page means 03/04/2020: as its other dates show, or else as its language has it."""
    numeric = [found for written in dates if (found := re.search(rf"(?<!\d){_YEAR_LAST}", written))]
    for found in numeric:
        if max(int(found[1]), int(found[2])) > 12:
            return int(found[1]) > 12
    return any("." in found[0] for found in numeric) or language.lower() not in ("", "en", "en-us")


def read_date(written: str, visited: datetime, day_first: bool = False) -> str | None:
    """ISO 8601, with a time of day and a zone only if they were written. An age counts back from ``visited``."""
    now = visited.replace(second=0, microsecond=0, tzinfo=None)
    if not (clock := CLOCK.search(written)):
        if re.search(f"{_RELATIVE}|^{_SHORT_AGE}$", written, _FLAGS):
            moment = _parse(written, now, day_first)
            return moment.isoformat(timespec="seconds") if moment else None
        day = _day(written, now.date(), day_first)
        return day.isoformat() if day else None
    rest = _LOOSE_ENDS.sub("", written[: clock.start()] + written[clock.end() :].lower())
    if not (day := _day(rest, now.date(), day_first)):
        return None
    with suppress(ValueError):  # such as 29:00
        return datetime.fromisoformat(f"{day}T{_time(clock)}{(clock['zone'] or '').strip().upper()}").isoformat()
    return None


def _time(clock: re.Match[str]) -> time:
    hour, half = int(clock["hour"]), (clock["before"] or clock["after"] or "").lower()
    if half in ("p", "下午", "晚上", "午後", "오후") or (half == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif half and half != "中午":
        hour %= 12
    return time(hour, int(clock["minute"]), int(clock["second"] or 0))


@lru_cache(maxsize=8192)
def _day(written: str, today: date, day_first: bool) -> date | None:
    try:
        if found := re.fullmatch(_YEAR_FIRST, written):
            return date(*map(int, found.groups()))
        if found := re.fullmatch(_YEARLESS, written):  # dateparser takes the month for a year
            month, day = map(int, found.groups())
            return date(today.year - ((month, day - 1) > (today.month, today.day)), month, day)
    except ValueError:
        return None
    moment = _parse(written, datetime.combine(today, time.max), day_first)
    return moment.date() if moment else None


@lru_cache(maxsize=1024)
def _parse(written: str, now: datetime, day_first: bool) -> datetime | None:
    from dateparser.date import DateDataParser

    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past"}
    if not drifts(written):
        settings["PREFER_DAY_OF_MONTH"] = "first"
    if re.fullmatch(_YEAR_LAST, written):
        settings["DATE_ORDER"] = "DMY" if day_first else "MDY"
    languages = CJK_LANGUAGES if max(written, default="") >= "\u2e80" else LANGUAGES
    parser = DateDataParser(list(languages), use_given_order=True, settings=settings)
    with suppress(OverflowError, ValueError):
        moment: datetime | None = parser.get_date_data(written.replace("a few", "3").translate(_NUMERALS)).date_obj
        return moment
    return None
