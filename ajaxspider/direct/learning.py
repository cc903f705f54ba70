"""Makes a recipe of a template's samples."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain
from urllib.parse import parse_qsl

from ajaxspider.direct.calls import Known, Reads, explain
from ajaxspider.direct.checking import added_words, missing
from ajaxspider.direct.content import Content
from ajaxspider.direct.parameters import request_of
from ajaxspider.direct.recipe import PAGE, Call, NeedsBrowser, Recipe
from ajaxspider.direct.samples import Read, Sample, letters, tokens
from ajaxspider.politeness.secrets import masked

MAX_CALLS = 30
MAX_LINK = 2000  # characters
_DIGIT = re.compile(r"\d")


def learn(samples: Sequence[Sample]) -> Recipe:
    """Raises NeedsBrowser, with the reason, unless the recipe gives all the content of every sample."""
    calls, contents, failures = learn_calls(samples)
    recipe = Recipe(calls, _placeholders(samples), _labels(contents))
    for sample, content in contents.items():
        if lost := missing(sample, content, recipe):
            raise NeedsBrowser(failures[0] if failures else lost)
    return recipe


def learn_calls(samples: Sequence[Sample]) -> tuple[tuple[Call, ...], dict[Sample, Content], list[str]]:
    """The calls that can be explained, what they give on each sample, and why the others cannot be."""
    known = {sample: Known({PAGE: sample.facts}, {PAGE: sample.facts.rows}) for sample in samples}
    contents = {sample: Content(sample.document.url) for sample in samples}
    calls: list[Call] = []
    failures: list[str] = []
    waiting = _endpoints(samples)
    if len(waiting) > MAX_CALLS * len(samples):
        raise NeedsBrowser("its pages make too many different requests")
    while waiting:
        reads = waiting.pop(0)
        read = next(chain(*reads.values()))
        if read.control and not _adds_text(reads, contents) and not _may_hold_rows(reads):
            continue  # another order of the same rows, say
        try:
            call = explain(reads, known)
        except NeedsBrowser as failure:
            if len(parts := _by_names(reads)) > 1:
                waiting[:0] = parts
                continue
            failures.append(f"{masked(request_of(read.method, read.parameters).url).partition('?')[0]}: {failure}")
            if _may_hold_rows(reads):
                raise NeedsBrowser(failures[-1]) from None
            continue
        for sample, each in reads.items():
            known[sample].rows[len(calls)] = [row for read in each for row in read.answer.rows]
            if call.each is None:
                known[sample].facts[len(calls)] = each[0].answer.facts
            for read in each:
                contents[sample].add(read.answer, call.shape)
        calls.append(call)
    return tuple(calls), contents, failures


def _endpoints(samples: Sequence[Sample]) -> list[Reads]:
    """The reads by endpoint: those of loading first, and otherwise in the order in which a page asks."""
    holders = Counter(
        word for sample in samples for word in {str(it) for r in sample.reads for it in r.steady.values()}
    )
    endpoints: defaultdict[Hashable, Reads] = defaultdict(dict)
    for sample in samples:
        own = {str(value) for value in sample.facts.values()} | {
            str(value) for row in sample.facts.rows for value in row.fields.values()
        }
        own = {value for value in own if holders[value] < 2}
        for read in sample.reads:
            endpoints[_endpoint(read, own)].setdefault(sample, []).append(read)
            own.update(str(value) for row in read.answer.rows for value in row.fields.values())
            for fact in map(str, read.answer.facts.values()):
                own.add(fact)
                # The cursor in a next link, but not the words that this request has too.
                linked = {value for _, value in parse_qsl(fact[:MAX_LINK].partition("?")[2])}
                own |= linked.difference(map(str, read.parameters.values()))
    return sorted(endpoints.values(), key=lambda reads: next(chain(*reads.values())).control is not None)


def _endpoint(read: Read, own: set[str]) -> Hashable:
    """A request is known by its words: "comments", action=list, a GraphQL query. ``own`` holds the page's values."""
    words = [
        (name, value)
        for name, value in read.steady.items()
        if isinstance(value, str) and value and name[0] != "header"
        if name[0] == "origin" or " " in value or not _DIGIT.search(value)
        if name[0] == "origin" or not (value in own or value.rsplit(".", 1)[0] in own)
    ]
    return read.method, sum(name[0] == "path" for name in read.parameters), frozenset(words)


def _by_names(reads: Reads) -> list[Reads]:
    parts: defaultdict[Hashable, Reads] = defaultdict(dict)
    for sample, each in reads.items():
        for read in each:
            parts[frozenset(read.parameters)].setdefault(sample, []).append(read)
    return list(parts.values())


def _adds_text(reads: Reads, contents: dict[Sample, Content]) -> bool:
    for sample, each in reads.items():
        had = letters("".join(contents[sample].lines) + sample.document.text)
        values = (value for read in each for row in read.answer.rows for value in row.fields.values())
        if any(sample.text.tokens.intersection(new) for it in values if (new := _new_words(it, had))):
            return True
    return False


def _new_words(value: object, had: str) -> list[str]:
    return [word for word in tokens(value) if word not in had] if isinstance(value, str) else []


def _may_hold_rows(reads: Reads) -> bool:
    """A list that was empty in every sample may be full on the next page."""
    tops = [read.answer.rows[0] for each in reads.values() for read in each]
    return all(top.lengths and not any(top.lengths) for top in tops)


def _placeholders(samples: Sequence[Sample]) -> frozenset[str]:
    gone = ({line.text for line in sample.document.lines if not sample.text.has(line.text)} for sample in samples)
    return frozenset(line for line in set.intersection(*gone) if letters(line))


def _labels(contents: dict[Sample, Content]) -> frozenset[str]:
    """Words that scripts add to several pages, or that stand in the code that those pages share."""
    added = Counter(word for sample, content in contents.items() for word in set(added_words(sample, content)))
    code = [sample.document.html.casefold() for sample in contents]
    words = {word for word, pages in added.items() if pages > 1 or all(word in html for html in code)}
    return frozenset(words.union(set.intersection(*(set(map(masked, sample.links)) for sample in contents))))
