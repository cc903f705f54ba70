"""Finds dates in text, and reads them against the time of the visit. A date that can be read in two ways is None.

A pattern finds them, because every short text of a page is tried and dateparser takes a millisecond for each. The time
of day is read apart from the day, so that one call of dateparser serves all the posts of that day.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from functools import cache, lru_cache

Orders = frozenset[str]  # the ways in which a date of three figures may be meant

ANY_ORDER: Orders = frozenset({"DMY", "MDY", "YMD"})
YEAR_FIRST_LANGUAGES = ("zh", "ja", "ko", "hu", "lt")
LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "pl", "sv", "tr", "ru", "uk", "id")
CJK_LANGUAGES = ("zh", "zh-Hant", "ja", "ko")
YEARS_AHEAD = 10  # a year of two figures that lies further ahead may as well be one of the last century
MAX_LENGTH = 120  # a longer text is prose, even if it mentions a date

# After bare minutes, "-11:30" is the end of a span of time and no zone.
_CLOCK = r"""(?P<before>[上下中]午|[早晚]上|凌晨|午[前後]|오[전후])?\s?
    (?P<hour>[012]?\d)[:：h时時](?P<minute>[0-5]\d)分?
    (?::(?P<second>[0-5]\d)(?:\.\d+)?)?
    (?:(?:\s?(?:[-–—~]|to)\s?(?P<end>[01]?\d)(?::[0-5]\d)?)?\s?(?P<after>[ap])\.?m\b\.?)?
    (?P<zone>Z\b | \s?\(?(?:UTC|GMT)(?:\s?[+-]\d\d?(?::?\d\d)?)?\b\)? | \s?\+\d\d:?(?:00|30|45) | \s?-\d\d(?:00|30)
        | (?:(?<=:\d\d:\d\d)|(?<=T\d\d:\d\d)|(?<=\d\d\d))\s?-\d\d:(?:00|30)(?!:))?"""
_ANY_CLOCK = re.sub(r"\?P<\w+>", "?:", _CLOCK)
_JOINT = r"[\s,，T@|·-]{0,3}(?:(?:at|um|à|a\ las|às|alle|om|on|в)\s)?"
_AMOUNT = r"(?:\d{1,3}\s?|(?:an?|one|a\ few|eine[mr]?|une?|uma?|una)\s)[^\W\d]{1,10}\.?"
_CHINESE_NUMBER = "[一两兩二三四五六七八九十几]{1,3}"
# Words such as 刚刚 and 昨天 are also parts of names and sentences, so they count only where they stand apart.
_APART = r"(?:(?<![^\W\d])|(?<=[于於]))"
_AGO = "ago|her|fa|geleden|temu|sedan|önce|atrás|назад|тому"
_BEFORE = r"vor|il\ y\ a|hace|há"
_DAYS = "today|yesterday|heute|gestern|aujourd'hui|hier|hoy|ayer|hoje|ontem|сегодня|вчера"
_RELATIVE = rf"""
    (?:(?:\d{{1,3}}|半|{_CHINESE_NUMBER})\s?[个個ヶか]?
        (?:秒钟?|分[钟鐘]?|小[时時]|時間|[天日周週月年]|週間|星期)\s?){{1,2}}之?前
    | \d{{1,3}}\s?(?:초|분|시간|일|주|개월|년)\s?전 | {_APART}(?:刚刚|剛剛|刚才|たった今)(?!\w)
    | \b(?:{_AMOUNT},?\s){{1,2}}(?:{_AGO})\b
    | \b(?:{_BEFORE})\s{_AMOUNT} | \bjust\ now\b"""
_NAMED_DAY = rf"[今昨前][天日]|\b(?:{_DAYS})\b"
_WEEKDAY = r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:周|星期)[一二三四五六日天]"
_YEAR_FIRST = r"((?:19|20)\d\d)\s?[-/.年년]\s?([01]?\d)\s?[-/.月월]\s?([0-3]?\d)(?!\d)\s?[日号일]?"
_YEARLESS = r"([01]?\d)\s?[-/月]\s?([0-3]?\d)\s?[日号]?"
_THREE_FIGURES = r"(\d\d?)([-/.])([0-3]?\d)[-/.]((?:19|20)?\d\d)"
_SHORT_AGE = r"\d{1,2}\s?(?:[smhdwy]|mo|mins?|hrs?)"  # too like other things to count inside a longer text

_NUMERALS = str.maketrans("一二两兩三四五六七八九几", "122234567893")
_FLAGS = re.IGNORECASE | re.VERBOSE
CLOCK = re.compile(rf"(?<!\d){_CLOCK}", _FLAGS)
_FIGURES = re.compile(rf"(?<![\d./-]){_THREE_FIGURES}(?!\d)")
_DRIFTING = re.compile(f"{_RELATIVE}|{_NAMED_DAY}|{_WEEKDAY}|^{_SHORT_AGE}$", _FLAGS)
# In lower case. Each match of _DRIFTING has one of these, which are many times faster to look for.
_MAY_DRIFT = re.compile(rf"[今昨前刚剛周期전]|day\b|\b(?:{_AGO}|{_BEFORE}|{_DAYS}|now)\b")
# Narrower for a text without figures, where "Hier" and "a gift her" are more likely words than dates.
_MAY_BE_DATE = re.compile(r"\d|[前刚剛今昨]|ago|now|day|^(?:vor|il y a|hace|há) |heute|gestern", re.IGNORECASE)
_LOOSE_ENDS = re.compile(rf"^{_JOINT}|(?:\s(?:at|um|à|a\ las|às|alle|om|в))?[\s,，T@|·-]*$", re.VERBOSE)


@cache
def _pattern() -> re.Pattern[str]:
    from dateparser.languages.loader import default_loader

    months = "january february march april may june july august september october november december".split()
    locales = [default_loader.get_locale(language).info for language in LANGUAGES]
    names = {name for locale in locales for month in months for name in locale[month] if name.isalpha()}
    month = f"(?:{'|'.join(sorted(name for name in names if len(name) > 2))})\\b\\.?"
    month = rf"(?!(?:out|set|ago)\b(?!\.?\s(?:de\s)?\d{{4}})){month}"  # as in "9 out of 10"
    english = f"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in months)}|sept)\\b\\.?"
    year = r"(?:,?[\s-](?:de\s)?(?:(?:19|20)\d\d|'?\d\d(?![:\dh]))\b)"
    day = rf"""(?<![\d.])(?:{_YEAR_FIRST} | {_THREE_FIGURES}(?!\.?\d) | \d\d?\s?月\s?\d\d?\s?[日号]
            | [0-3]?\d(?:st|nd|rd|th|er|\.)?[\s-](?:de\s|of\s)?{month}{year}?)
        | \b{english}\s(?:[0-3]?\d(?:st|nd|rd|th)?\b{year}?|(?:19|20)\d\d\b)"""
    needs_clock = rf"(?<![\d.]){_YEARLESS}(?=\s)|{_NAMED_DAY}|{_WEEKDAY}"
    whole = rf"^(?:{_NAMED_DAY}|{_SHORT_AGE}|[01]\d-[0-3]\d)$"
    return re.compile(
        rf"""\b{english}\s+[0-3]?\d\s{_ANY_CLOCK}\s(?:[a-z]{{3}}\s)?(?:19|20)\d\d\b
        | (?:{_ANY_CLOCK}{_JOINT})?(?:{day})(?:{_JOINT}{_ANY_CLOCK})?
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
    return _DRIFTING.sub(mark, text) if len(text) <= len("59 mins") or _MAY_DRIFT.search(text.lower()) else text


def is_duration(written: str) -> bool:
    """Beside a post, "20 min" is its age. Anywhere else it is a length of time."""
    return re.fullmatch(_SHORT_AGE, written, _FLAGS) is not None


def orders_of(dates: Iterable[str]) -> Orders:
    """The orders in which all these dates can be read. Empty if they contradict each other."""
    orders = ANY_ORDER
    for written in dates:
        # Dots have an order of their own, and versions have dots too.
        if (found := _FIGURES.search(written)) and found[2] != "." and (readings := _readings(*found.groups())):
            orders = orders.intersection(readings)
    return orders


def customary(language: str) -> Orders:
    """How a language has it. English has it both ways, unless the country is named."""
    language = language.lower().replace("_", "-")
    if language.startswith(YEAR_FIRST_LANGUAGES):
        return frozenset({"YMD"})
    if language in ("", "en", "en-ca"):
        return ANY_ORDER - {"YMD"} if language else ANY_ORDER
    return frozenset({"MDY" if language in ("en-us", "en-ph") else "DMY"})


def narrowed(*evidence: Orders) -> Orders:
    """What is left when each is believed as far as those before it allow."""
    orders = ANY_ORDER
    for allowed in evidence:
        orders = orders & allowed or orders
    return orders


def read_date(written: str, visited: datetime, orders: Orders = ANY_ORDER, is_past: bool = True) -> str | None:
    """ISO 8601, with a time of day and a zone only if they were written. An age counts back from ``visited``.

    A date with no year is read only if it ``is_past``, as a post's is.
    """
    now = visited.replace(second=0, microsecond=0, tzinfo=None)
    if not (clock := CLOCK.search(written)):
        if re.search(f"{_RELATIVE}|^{_SHORT_AGE}$", written, _FLAGS):
            moment = _parse(written, now)
            return moment.isoformat(timespec="seconds") if moment else None
        day = _day(written, now.date(), orders, is_past)
        return day.isoformat() if day else None
    rest = _LOOSE_ENDS.sub("", written[: clock.start()] + written[clock.end() :].lower())
    if not (day := _day(rest, now.date(), orders, is_past)):
        return None
    with suppress(ValueError):  # such as 29:00
        return datetime.combine(day, _time(clock), _zone(clock["zone"])).isoformat()
    return None


def in_zone_of(moment: str, shown: str) -> str:
    """A moment from the page's data, in the zone in which the page showed its time of day."""
    exact, clock = datetime.fromisoformat(moment), CLOCK.search(shown)
    if (offset := exact.utcoffset()) is None or not clock:
        return moment
    with suppress(ValueError):
        wall = _time(clock)
        minutes = 60 * (wall.hour - exact.hour) + wall.minute - exact.minute + offset.total_seconds() / 60
        if not minutes % 30:
            return exact.astimezone(timezone(timedelta(minutes=(minutes + 600) % 1440 - 600))).isoformat()
    return moment


def _zone(written: str | None) -> timezone | None:
    if not (found := re.search(r"([+-])(\d\d?):?(\d\d)?\)?$", written or "")):
        return timezone(timedelta()) if written else None
    return timezone(timedelta(hours=int(found[1] + found[2]), minutes=int(found[1] + (found[3] or "0"))))


def _time(clock: re.Match[str]) -> time:
    hour, half = int(clock["hour"]), (clock["before"] or clock["after"] or "").lower()
    if clock["end"] and hour % 12 > int(clock["end"]) % 12:  # 11:30 - 1:00 pm
        half = "a" if half == "p" else "p"
    if half == "晚上" and hour == 12:
        raise ValueError("midnight, of this day or of the next")
    if half in ("p", "下午", "晚上", "午後", "오후") or (half == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif half and half != "中午":
        hour %= 12
    return time(hour, int(clock["minute"]), int(clock["second"] or 0))


@lru_cache(maxsize=8192)
def _readings(first: str, separator: str, second: str, third: str) -> dict[str, date]:
    """Nobody writes the month first with dots."""
    ways = {"DMY": (third, second, first), "MDY": (third, first, second), "YMD": (first, second, third)}
    readings = {}
    for order, (year, month, day) in ways.items():
        if len(year) > 1 and (order, separator) != ("MDY", "."):
            with suppress(ValueError):
                full = int(year) if len(year) == 4 else datetime.strptime(year, "%y").year
                readings[order] = date(full, int(month), int(day))
    return readings


@lru_cache(maxsize=8192)
def _day(written: str, today: date, orders: Orders, is_past: bool) -> date | None:
    latest = today + timedelta(days=1)  # the site's zone may be ahead
    if found := _FIGURES.fullmatch(written):
        readings = _readings(*found.groups())
        # The year comes first between slashes or dots only where the language or other dates say so.
        allowed = orders if found[2] == "-" or len(orders) == 1 else orders - {"YMD"}
        days = {day for order, day in readings.items() if order in allowed} or set(readings.values())
        if is_past and len(days) > 1:
            days = {day for day in days if day <= latest}
        if len(days) != 1:
            return None
        return days.pop() if len(found[4]) == 4 else _in_its_century(days.pop(), today, is_past)
    try:
        if found := re.fullmatch(_YEAR_FIRST, written):
            return date(*map(int, found.groups()))
        if found := re.fullmatch(_YEARLESS, written):  # dateparser takes the month for a year
            month, day = map(int, found.groups())
            if "/" in written and month != day <= 12 and "DMY" in orders:
                month, day = (day, month) if len(orders) == 1 else (0, 0)
            return date(latest.year - ((month, day) > (latest.month, latest.day)), month, day) if is_past else None
    except ValueError:
        return None
    figures = len(re.findall(r"\d+", written))
    has_year = re.search(r"\d{4}", written) or (figures > 1 and "月" not in written)
    if not drifts(written) and ((has_year and figures < 2) or not (has_year or is_past)):
        return None  # a whole month, or a day of an unknown year
    moment = _parse(written, datetime.combine(today, time.max))
    if moment and has_year and not drifts(written) and not re.search(r"\d{4}", written):
        return _in_its_century(moment.date(), today, is_past)
    return moment.date() if moment else None


def _in_its_century(day: date, today: date, is_past: bool) -> date | None:
    """For a year of two figures. 52 is that of a birth or of a bond's end."""
    year = datetime.strptime(f"{day.year % 100:02}", "%y").year
    if year > today.year + YEARS_AHEAD:
        if not is_past:
            return None
        year -= 100
    with suppress(ValueError):  # 29 February
        return day.replace(year=year)
    return None


@lru_cache(maxsize=1024)
def _parse(written: str, now: datetime) -> datetime | None:
    from dateparser.date import DateDataParser

    languages = CJK_LANGUAGES if max(written, default="") >= "\u2e80" else LANGUAGES
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past"}
    parser = DateDataParser(list(languages), use_given_order=True, settings=settings)
    with suppress(OverflowError, ValueError):
        in_figures = re.sub(_CHINESE_NUMBER, _as_figures, written.replace("a few", "3"))
        moment: datetime | None = parser.get_date_data(in_figures).date_obj
        return moment and moment.replace(tzinfo=None)
    return None


def _as_figures(number: re.Match[str]) -> str:
    tens, ten, ones = number[0].translate(_NUMERALS).partition("十")
    return f"{tens or 1}{ones or 0}" if ten else tens
