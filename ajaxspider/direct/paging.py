"""The signs by which a page knows that a list goes on."""

import re
from collections.abc import Iterator, Sequence

from ajaxspider.direct.answers import UNSET, Answer
from ajaxspider.direct.recipe import More
from ajaxspider.direct.sources import Facts, whole_number

_SAYS_MORE = re.compile(r"more|next|cursor", re.IGNORECASE)

Series = tuple[Sequence[Answer], Facts]  # the replies to one list's requests, in order, and the page's facts


def says_more(sign: More, answers: Sequence[Answer], page: Facts) -> bool:
    """After these replies."""
    last = answers[-1]
    value = (page if sign.in_page else last.facts).get(sign.field)
    match sign.kind:
        case "flag":
            return value not in UNSET
        case "no_flag":
            return value in UNSET
        case "total":
            return sum(answer.sizes[sign.rows] for answer in answers) < (whole_number(value) or 0)
        case "pages":
            return len(answers) < (whole_number(value) or 0)
        case "full":
            return last.sizes[sign.rows] >= sign.size
        case "any":
            return last.sizes[sign.rows] > 0


def signs_of_more(series: list[Series]) -> tuple[More, ...]:
    """Those that held after every reply but each list's last."""
    longest = max(series, key=lambda each: len(each[0]))
    fitting = [
        sign
        for sign in _possible_signs(*longest)
        if all(
            says_more(sign, answers[:count], page) == (count < len(answers))
            for answers, page in series
            for count in range(len(answers), 0, -1)
        )
    ]
    # What a reply says outright is better than a guess by its length, which costs a request when it is wrong.
    outright = [sign for sign in fitting if sign.kind in ("flag", "no_flag") and _SAYS_MORE.search(sign.field)]
    return tuple(outright or fitting)


def _possible_signs(answers: Sequence[Answer], page: Facts) -> Iterator[More]:
    first = answers[0]
    for rows, size in first.sizes.items():
        yield from (More("any", rows=rows), More("full", rows=rows, size=size))
    for in_page, facts in ((False, first.facts), (True, page)):
        for name, value in facts.items():
            if whole_number(value):
                yield More("pages", name, in_page=in_page)
                yield from (More("total", name, rows, in_page=in_page) for rows in first.sizes)
    for name in first.facts | answers[-1].facts:
        yield from (More("flag", name), More("no_flag", name))
