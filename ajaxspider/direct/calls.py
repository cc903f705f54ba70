"""Explains the requests to one endpoint: their parameters, how they page, and the rows that they are made for."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from msgspec.structs import replace

from ajaxspider.direct.answers import Row
from ajaxspider.direct.paging import signs_of_more
from ajaxspider.direct.recipe import PAGE, Call, Each, More, Name, NeedsBrowser, Parameter, Source
from ajaxspider.direct.samples import Read, Sample
from ajaxspider.direct.shapes import shape_of
from ajaxspider.direct.sources import (
    ABSENT,
    Context,
    Facts,
    changing_source,
    describe_name,
    first_sources,
    later_sources,
    whole_number,
)
from ajaxspider.page.control import Control
from ajaxspider.politeness.secrets import masked

MAX_VARYING = 5  # parameters that differ within one page
MAX_SOURCES = 10
FIXED = {("origin",), ("header", "accept"), ("header", "content-type")}
STYLING = ("> id", "> class")  # a word of an endpoint is often an element's name too

Reads = dict[Sample, list[Read]]


@dataclass
class Known:
    """What the page and the calls that are explained so far offer to later calls, in one sample."""

    facts: dict[int, Facts]
    rows: dict[int, list[Row]]


@dataclass
class Series:
    """The requests for the pages of one list."""

    sample: Sample
    reads: list[Read]
    row: Facts = field(default_factory=dict)


def explain(reads: Reads, known: dict[Sample, Known]) -> Call:
    """Tries each set of the parameters that vary as the paging ones. Raises NeedsBrowser if none fits."""
    names = list({name: None for each in reads.values() for read in each for name in read.parameters})
    varying = [
        name
        for name in names
        if any(len({repr(read.steady.get(name)) for read in each}) > 1 for each in reads.values())
    ]
    if len(varying) > MAX_VARYING:
        raise NeedsBrowser(f"{len(varying)} of its parameters change from request to request")
    failures = []
    for paging in (chosen for size in range(len(varying), -1, -1) for chosen in combinations(varying, size)):
        series = list(_series(reads, paging))
        for each in _repetitions(series, known):
            try:
                return _call(series, names, paging, each, known)
            except NeedsBrowser as failure:
                failures.append(failure)
    raise failures[0] if failures else NeedsBrowser("the samples do not show when it is asked for")


def _series(reads: Reads, paging: tuple[Name, ...]) -> Iterator[Series]:
    for sample, each in reads.items():
        lists: defaultdict[str, list[Read]] = defaultdict(list)
        for read in each:
            lists[repr({name: value for name, value in read.steady.items() if name not in paging})].append(read)
        for found in lists.values():
            # A pager's numbers are not always clicked in order. Cursors are, and may be falling numbers.
            for name in paging[:1]:
                numbers = [whole_number(read.parameters.get(name, -1)) for read in found]
                if None not in numbers and numbers[0] == min(number or 0 for number in numbers):
                    ranked = sorted(zip(numbers, found, strict=True), key=lambda pair: pair[0] or 0)
                    steps = {(b or 0) - (a or 0) for (a, _), (b, _) in pairwise(ranked[1:])}
                    found = [read for _, read in ranked] if len(steps) <= 1 else found
            yield Series(sample, found)


def _repetitions(series: list[Series], known: dict[Sample, Known]) -> Iterator[Each | None]:
    """The ways in which the lists could be told apart. Each sets the series' rows before it is given."""
    if sorted(id(each.sample) for each in series) == sorted(map(id, known)):
        yield None
    first = series[0]
    anchors = {
        (call, row.path, key, name): None
        for name, value in first.reads[0].steady.items()
        for call, rows in known[first.sample].rows.items()
        for row in rows
        for key, fact in row.fields.items()
        if row.path and type(fact) in (str, int) and str(fact) == str(value)
    }
    for call, path, key, name in anchors:
        rows = {
            (sample, str(row.fields.get(key))): row
            for sample in known
            for row in known[sample].rows.get(call, ())
            if row.path == path
        }
        asked = [(each.sample, str(each.reads[0].steady.get(name))) for each in series]
        if len(set(asked)) < len(asked) or not rows.keys() >= set(asked):
            continue
        for each, place in zip(series, asked, strict=True):
            each.row = rows[place].fields
        wanted = set(asked)
        fields = () if len(rows) == len(asked) else rows[asked[0]].fields
        when = tuple(it for it in fields if all(row.is_set(it) == (place in wanted) for place, row in rows.items()))
        if when or len(rows) == len(asked):
            yield Each(call, path, when)


def _call(
    series: list[Series], names: list[Name], paging: tuple[Name, ...], each: Each | None, known: dict[Sample, Known]
) -> Call:
    turns = [pair for one in series for pair in pairwise(one.reads)]
    parameters = []
    for name in names:
        first = _first(name, series, known, bool(each))
        parameters.append(Parameter(name, first, _then(name, turns) if name in paging else ()))
    more: tuple[More, ...] = ()
    if turns and not (more := signs_of_more([([it.answer for it in one.reads], one.sample.facts) for one in series])):
        raise NeedsBrowser("nothing in its replies shows where their pages end")
    shape = shape_of([(one.sample, read.answer) for one in series for read in one.reads], bool(turns))
    opening = series[0].reads[0]
    pager = turns[0][1].control if turns else None
    return Call(opening.method, tuple(parameters), shape, more, each, _plain(opening.control), _plain(pager))


def _first(name: Name, series: list[Series], known: dict[Sample, Known], has_rows: bool) -> tuple[Source, ...]:
    opening = series[0].reads[0]
    if name in opening.parameters and name not in opening.steady:
        value = opening.parameters[name]
        return (changing_source(value) or Source("constant", json.dumps(value)),)
    found = [
        first_sources(
            one.reads[0].parameters.get(name, ABSENT), Context(known[one.sample].facts, one.row if has_rows else {})
        )
        for one in series
    ]
    sources = set.intersection(*found)
    kinds = {source.kind for source in sources}
    if "constant" in kinds:
        # An id that all the samples share may differ on the next page, so its other sources stay as rivals.
        is_chance = name in FIXED or str(opening.parameters[name]) in ("0", "1")
        rivals = {
            it
            for it in sources
            if it.field.startswith("address") or (it.field and not is_chance and not it.field.endswith(STYLING))
        }
        sources = rivals | {it for it in sources if it.kind == "constant"}
    return _best(name, sources)


def _then(name: Name, turns: list[tuple[Read, Read]]) -> tuple[Source, ...]:
    """Where the first request has no page number, the second one's is a constant."""
    found = []
    for before, read in turns:
        context = Context({}, previous=before.answer.facts, last=before.parameters)
        sources = later_sources(name, read.parameters.get(name, ABSENT), context)
        if name not in before.parameters and (second := whole_number(read.parameters.get(name))) is not None:
            steps = {Source("step", step, prefix=str(second)) for step in {1, second}}
            sources |= {replace(step, is_number=isinstance(read.parameters[name], int)) for step in steps}
        found.append(sources)
    seconds = {source.prefix for sources in found for source in sources if source.kind == "step" and source.prefix}
    if len(seconds) == 1:
        found = [{replace(it, prefix=min(seconds)) if it.kind == "step" else it for it in each} for each in found]
    return _best(name, set.intersection(*found) if found else set())


def _best(name: Name, sources: set[Source]) -> tuple[Source, ...]:
    if not sources:
        raise NeedsBrowser(f"{describe_name(name)} is signed or computed")

    def rank(source: Source) -> tuple[bool, int, bool, str]:
        is_address = source.call == PAGE and source.field.startswith("address")
        return source.kind != "constant", len(source.prefix + source.suffix), not is_address, repr(source)

    ranked = sorted(sources, key=rank)
    return tuple(ranked[:1] if ranked[0].kind in ("time", "random") else ranked[:MAX_SOURCES])


def _plain(control: Control | None) -> Control | None:
    """As the store may hold it. The guard asks only whether it is in a row, and not for the row's words."""
    if control is None:
        return None
    context = "…" if control.context else ""
    return replace(control, node=0, context=context, href=masked(control.href), hints=masked(control.hints))
