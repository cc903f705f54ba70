"""Turns steps with many values into searches, one for each combination."""

import math
from calendar import monthrange
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from importlib.resources.abc import Traversable
from itertools import islice, product
from typing import NamedTuple

from msgspec.structs import replace

from ajaxspider.errors import AjaxError
from ajaxspider.inputs.keywords import read_keywords
from ajaxspider.page.options import Source, Step

MAX_SEARCHES = 10_000  # at one address


Locate = Callable[[str], Traversable]


class Search(NamedTuple):
    """Steps with plain text, and the values that they type, by name."""

    steps: tuple[Step, ...]
    values: dict[str, str]


def searches(steps: tuple[Step, ...], locate: Locate) -> Iterator[Search]:
    """The last step's value changes fastest. Any mistake is raised by the call, before the first search."""
    choices = [_choices(step, locate) for step in steps]
    if math.prod(map(len, choices)) > MAX_SEARCHES:
        counts = " × ".join(f"{len(each):,}" for each in choices if len(each) > 1)
        raise AjaxError(f"The steps give {counts} searches, and the limit is {MAX_SEARCHES:,}: split the task")
    names = [name for each in choices for name in each[0].values]
    if twice := [name for name in names if names.count(name) > 1]:
        raise AjaxError(f"Two steps call their values {twice[0]!r}: give each a name of its own")
    return map(_joined, product(*choices))


def _joined(parts: tuple[Search, ...]) -> Search:
    values = {name: value for part in parts for name, value in part.values.items()}
    return Search(tuple(step for part in parts for step in part.steps), values)


def _choices(step: Step, locate: Locate) -> list[Search]:
    source = step.values
    if source is None:
        return [Search((step,), {})]
    if not isinstance(source, Source):
        return [_typing(step, text) for text in dict.fromkeys(source)]
    enter = "\n" if source.enter else ""
    if source.file is None:
        slices = list(islice(_slices(source), MAX_SEARCHES + 1))
        if len(slices) > MAX_SEARCHES:
            raise AjaxError(f"The dates give more than the limit of {MAX_SEARCHES:,} searches: make the slices longer")
        return [_dates(step, source, first, last, enter) for first, last in dict.fromkeys(slices)]
    try:
        words = read_keywords(locate(source.file), source.column, step.name)
        return [_typing(step, word + enter) for word in words]
    except AjaxError as error:
        raise AjaxError(f"{source.file} {error}") from None


def _typing(step: Step, text: str) -> Search:
    return Search((replace(step, text=text, values=None, name=None),), {step.name or step.css: text.strip()})


def _dates(step: Step, source: Source, first: str, last: str, enter: str) -> Search:
    if source.end_css is None:
        return _typing(step, (first if source.separator is None else first + source.separator + last) + enter)
    end = replace(step, css=source.end_css, name=step.name and f"{step.name}_end")
    return _joined((_typing(replace(step, wait_for=None), first), _typing(end, last + enter)))


def _slices(source: Source) -> Iterator[tuple[str, str]]:
    """The first and the last day of each. Months and years are the calendar's, so the outer two may be shorter."""
    assert source.first
    first, end = source.first, source.last or date.today()
    if first > end:
        raise AjaxError(f"The dates start in the future ({first}): give their end with to =")
    while True:
        last = first + timedelta(days=min(_length(first, source.every) - 1, (end - first).days))
        yield first.strftime(source.format), last.strftime(source.format)
        if last == end:
            return
        first = last + timedelta(days=1)


def _length(first: date, every: int | str) -> int:
    """Of the slice that starts on this day, in days."""
    if every == "month":
        return monthrange(first.year, first.month)[1] - first.day + 1
    if every == "year":
        return (date(first.year, 12, 31) - first).days + 1
    return every if isinstance(every, int) else {"day": 1, "week": 7}[every]
