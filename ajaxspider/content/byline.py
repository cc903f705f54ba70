"""Finds a page's title, author and date: in what it declares, beside its heading, and else by trafilatura."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from ajaxspider.content.extractor import letters, metadata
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


def byline_of(
    root: Element, html: str, facts: Sequence[Facts], heading: int | None, visited: datetime
) -> tuple[Byline, int | None]:
    """Also returns the place of the block that shows the title, if any does."""
    title, author, day = metadata(html)
    names = [*root.xpath("//meta[@property='og:title']/@content"), root.findtext(".//title") or ""]
    place = _heading_named(facts, names, heading)
    if place is None and heading is not None and not (title and 3 * len(facts[heading].text) < len(title)):
        place = heading
    start = place if place is not None else next((n for n, it in enumerate(facts) if it.is_extracted), 0) - 1
    near = facts[start + 1 : start + 1 + REACH]
    lines = [it.text for it in near if 0 < it.size < LONGEST_BYLINE and not it.part & (Part.RELATED | Part.COMMENTS)]
    found = Byline(
        facts[place].text if place is not None else title,
        _written_author(lines) or (_name_in(author) if author else None),
        _declared_date(root) or _written_date(lines, visited) or day,
    )
    return found, place


def _heading_named(facts: Sequence[Facts], names: list[str], heading: int | None) -> int | None:
    """The heading that the document's title is made of. The longest, since the site's name is a part of that too."""
    titles = [letters(name).casefold() for name in names]
    candidates = {
        place: own
        for place, it in enumerate(facts)
        if (it.level or not it.is_link) and it.size < LONGEST_BYLINE and not it.is_shared
        if not it.declared & (Part.NAVIGATION | Part.FOOTER | Part.FOLD)
        if (own := letters(it.text).casefold())
        and any(own in title and 5 * len(own) > 2 * len(title) for title in titles)
    }
    if heading in candidates and not facts[heading].part & Part.HEADER:
        return heading
    if heading is not None and facts[heading].size > 25 and not facts[heading].part & Part.HEADER:
        return None
    return max(candidates, key=lambda place: (len(candidates[place]), bool(facts[place].level)), default=None)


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


def _written_date(lines: list[str], visited: datetime) -> str | None:
    """Only a whole date that reads one way counts. That of an update does if there is no other."""
    for line in sorted(lines, key=lambda line: bool(_CHANGED.search(line[:20]))):
        written = find_date(line)
        if written and re.search(r"\d{4}", written) and not line.endswith((".", "。")):
            return None if _EITHER_WAY.match(written) else (read_date(written, visited) or "")[:10] or None
    return None
