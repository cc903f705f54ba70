"""Finds a page's title, author and date: in what it declares, beside its heading, and else by trafilatura."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from ajaxspider.content.extractor import letters
from ajaxspider.content.regions import Part
from ajaxspider.content.survey import Facts
from ajaxspider.page.elements import Element
from ajaxspider.records.dates import find_date, read_date

REACH = 10  # blocks after the title
LONGEST_BYLINE = 200
_PUBLISHED = (
    "//meta[@property='article:published_time' or @name='article:published_time' or @itemprop='datePublished'"
    " or @name='PubDate']/@content"
)
_PUBLISHED_IN_JSON = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_BY = re.compile(
    r"(?:^|[|·•]\s*)(?:(?:(?:[Ww]ritten|[Pp]osted|[Pp]ublished|WRITTEN) )?(?:[Bb]y|BY)"
    r"|Authors?(?=:)|Von|Par|Por)(?:[:\s]+|$)"
    r"|(?:作者|撰稿人?)\s*[:：]\s*|(?:记者|文\s*[/／|])[\s:：]*(?=\S{2,4}(?:[\s）)]|$))"
)
_AFTER_NAME = re.compile(
    r"[|·•●/（(）)\d]|\s[-–—]\s|\s{2}|\s(?:on|in|am|le)(?:\s|$)"
    r"|\b(?:last |Last )?(?:[Uu]pdated|[Pp]ublished|[Pp]osted|Reviewed)"
    r"|\s*(?:来源|时间|日期|发布|编辑|责任|点击|浏览|字号)|,\s(?=.*\s(?:of|at)\s)"
)
_EITHER_WAY = re.compile(r"0?(1[0-2]|[1-9])[/-](?!0?\1\b)0?(?:1[0-2]|[1-9])[/-]")
_CHANGED = re.compile(r"updat|modif|edited|更新|修改", re.IGNORECASE)


class Byline(NamedTuple):
    title: str | None = None
    author: str | None = None
    date: str | None = None  # as 2026-03-01


def byline_of(root: Element, facts: Sequence[Facts], place: int | None, guess: Byline, visited: datetime) -> Byline:
    """``place`` is that of the title's block, and ``guess`` is trafilatura's answer."""
    start = place + 1 if place is not None else next((n for n, it in enumerate(facts) if it.is_extracted), 0)
    near = facts[start : start + REACH]
    lines = [it.text for it in near if 0 < it.size < LONGEST_BYLINE and not it.part & (Part.RELATED | Part.COMMENTS)]
    title = facts[place].text if place is not None else ""
    is_label = letters(title).casefold() not in letters(guess.title or "").casefold()  # such as "Blog"
    return Byline(
        guess.title if not title or (is_label and 3 * len(title) < len(guess.title or "")) else title,
        _written_author(lines) or _name_in(guess.author or ""),
        _date(lines, _declared_date(root), guess.date, visited),
    )


def _written_author(lines: list[str]) -> str | None:
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if (found := _BY.search(line)) and (name := _name_in(line[found.end() :] or following)):
            words = [word for word in re.split(r"[\s,;]+", name) if word not in ("and", "&", "van", "der", "de", "von")]
            if len(words) < 12 and not any(word[:1].islower() for word in words):  # "By the way" names nobody
                return name
    return None


def _name_in(text: str) -> str | None:
    if written := find_date(text):
        text = text.partition(written)[0]
    name = _AFTER_NAME.split(text.replace("\xa0", " "), maxsplit=1)[0].strip(" ,;:：")
    return name if 1 < len(name) < 100 and name not in ("佚名", "未知") else None


def _declared_date(root: Element) -> str | None:
    scripts = " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    in_json = {written[:10] for written in _PUBLISHED_IN_JSON.findall(scripts)}  # comments have theirs too
    for written in (*(in_json if len(in_json) == 1 else ()), *root.xpath(_PUBLISHED)):
        try:
            day = date.fromisoformat(written.strip()[:10])
        except ValueError:
            continue
        if day.year > 1970:  # an unset date
            return day.isoformat()
    return None


def _date(lines: list[str], declared: str | None, guess: str | None, visited: datetime) -> str | None:
    """The day that the byline shows. A declared one may be in another zone, or be that of an earlier version.

    The date of an update counts only if there is no other.
    """
    shown: dict[bool, list[str | None]] = {False: [], True: []}  # by whether it is an update's
    for line in lines:
        if (written := find_date(line)) and re.search(r"\d{4}", written) and not line.endswith((".", "。")):
            day = None if _EITHER_WAY.match(written) else read_date(written, visited) or guess
            shown[bool(_CHANGED.search(line.partition(written)[0]))].append(day and day[:10])
    if declared and (declared in shown[False] or not any(shown[False][:1])):
        return declared
    return next(iter(shown[False] + shown[True]), guess and guess[:10])
