"""Finds the sources that could have given a parameter its value, and takes a value from them on another page."""

import json
import random
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

from msgspec.structs import replace

from ajaxspider.direct.parameters import Parameters, parameters_of
from ajaxspider.direct.recipe import Name, NeedsBrowser, Source
from ajaxspider.page.http import PageRequest

Facts = Mapping[str, Any]

ABSENT: Any = object()  # the value of a parameter that a request lacks
UNKNOWN: Any = object()  # of a source that the page or the reply lacks
MAX_AFFIXED = 300  # characters of a value whose parts are looked for
CLOCK_SLACK = 3600  # seconds

_WHOLE_NUMBER = re.compile(r"-?\d{1,18}")
_RANDOM = re.compile(r"0\.\d{6,}")
_PARTS = (re.compile(r"[^\W_]+"), re.compile(r"\d+"), re.compile(r"^.+(?=\.\w+$)"))


@dataclass
class Context:
    """All that a request's parameters may be taken from."""

    calls: dict[int, Facts]  # with the page's own
    row: Facts = field(default_factory=dict)
    previous: Facts = field(default_factory=dict)  # the reply to the request for the page before
    last: Parameters = field(default_factory=dict)  # and that request


def agreed_value(name: Name, sources: tuple[Source, ...], context: Context) -> Any:
    """UNKNOWN if no source has one. Raises NeedsBrowser if they disagree, since the samples left that open."""
    first = _value(name, sources[0], context)
    if any(_value(name, source, context) != first for source in sources[1:]):
        raise NeedsBrowser(f"the samples do not show where {describe_name(name)} comes from")
    return first


def first_sources(value: Any, context: Context) -> set[Source]:
    if value is ABSENT:
        return {Source("absent")}
    found = {Source("constant", json.dumps(value)), *_found_in(value, context.row, Source("row"))}
    for call, facts in context.calls.items():
        found.update(_found_in(value, facts, Source("call", call=call)))
    return found | {source for source in [changing_source(value)] if source}


def later_sources(name: Name, value: Any, context: Context) -> set[Source]:
    """For a parameter that differs from page to page."""
    if value is ABSENT:
        return {Source("absent")}
    found = set(_found_in(value, context.previous, Source("previous")))
    for key, fact in context.previous.items():
        if isinstance(fact, str) and ("?" in fact or "/" in fact) and _in_link(name, fact) == value:
            found.add(Source("link", field=key))
    now, before = whole_number(value), whole_number(context.last.get(name))
    if now is not None and before is not None and now > before:
        found.add(Source("step", now - before, is_number=isinstance(value, int)))
    return found


def changing_source(value: Any) -> Source | None:
    """For the present time or a random figure, by which scripts get past caches."""
    text, is_number = str(value), not isinstance(value, str)
    if _RANDOM.fullmatch(text):
        return Source("random", is_number=is_number)
    if text.isdecimal() and len(text) in (10, 13) and abs(int(text[:10]) - time.time()) < CLOCK_SLACK:
        return Source("time", len(text), is_number=is_number)
    return None


def whole_number(value: Any) -> int | None:
    return int(value) if type(value) in (int, str) and _WHOLE_NUMBER.fullmatch(str(value)) else None


def describe_name(name: Name) -> str:
    if name[0] == "path":
        return f"segment {int(name[1]) + 1} of the path"
    return ".".join(str(part) for part in name[1:] if part != 0) or str(name[0])


def _found_in(value: Any, facts: Facts, kind: Source) -> Iterator[Source]:
    if type(value) not in (str, int, float) or value == "":
        return
    text = str(value)
    places = {text: (0, len(text))}
    if isinstance(value, str) and len(text) <= MAX_AFFIXED:
        places = {part[0]: part.span() for pattern in _PARTS for part in pattern.finditer(text)} | places
    for name, fact in facts.items():
        if type(fact) in (str, int, float) and (place := places.get(str(fact))):
            prefix, suffix = text[: place[0]], text[place[1] :]
            yield replace(kind, field=name, prefix=prefix, suffix=suffix, is_number=not isinstance(value, str))


def _value(name: Name, source: Source, context: Context) -> Any:
    value: Any
    match source.kind:
        case "constant":
            return json.loads(str(source.value))
        case "absent":
            return ABSENT
        case "link":
            return _in_link(name, context.previous.get(source.field))
        case "time":
            value = str(time.time_ns())[: int(source.value or 0)]
        case "random":
            value = random.random()
        case "step":
            last = whole_number(context.last.get(name))
            value = int(source.prefix or 0) if last is None else last + int(source.value or 0)
            return value if source.is_number else str(value)
        case "call":
            value = context.calls.get(source.call, {}).get(source.field)
        case "row" | "previous":
            value = (context.row if source.kind == "row" else context.previous).get(source.field)
    if value is None or value == "":
        return UNKNOWN
    if not source.is_number:
        return f"{source.prefix}{value}{source.suffix}"
    return value if isinstance(value, int | float) else UNKNOWN if (number := whole_number(value)) is None else number


def _in_link(name: Name, link: Any) -> Any:
    if isinstance(link, str) and name[0] in ("path", "query"):
        with suppress(ValueError):
            return parameters_of(PageRequest(urljoin("http://host/", link), "data")).get(name, UNKNOWN)
    return UNKNOWN
