"""An exploration in words: how it ended, what became of each control, and what is in doubt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ajaxspider.page.exploration import NEXT_STEPS, ControlReport, Exploration
from ajaxspider.terminal import counted, printable

MAX_LABELS = 3  # alike controls with more labels than this share a line
MAX_REQUESTS = 5  # under one line
MAX_INDENT = 12

_FIGURES = re.compile(r"\d+")


def outline(exploration: Exploration) -> Iterator[str]:
    yield exploration.url
    yield f"Stopped: {exploration.stop_reason}" + (f", {exploration.detail}" if exploration.detail else "")
    counts = ((len(exploration.states), "state"), (exploration.actions, "action"), (exploration.requests, "request"))
    yield ", ".join(counted(*count) for count in counts) + f", {exploration.seconds:.1f} s"
    yield (
        f"Characters: {exploration.served_characters} served, {exploration.script_characters} from scripts, "
        f"{exploration.action_characters} from actions"
    )


def control_tree(controls: tuple[ControlReport, ...]) -> Iterator[str]:
    """Each control stands under the one that revealed it."""
    yield "Controls" if controls else "No controls were found"
    revealed: defaultdict[int | None, list[int]] = defaultdict(list)
    for index, control in enumerate(controls):
        revealed[control.revealed_by].append(index)
    stack = [(group, 1) for group in reversed(_alike(controls, revealed[None]))]
    while stack:
        group, depth = stack.pop()
        yield from ("  " * min(depth, MAX_INDENT) + line for line in _describe([controls[index] for index in group]))
        inner = [index for outer in group for index in revealed[outer]]
        stack += [(group, depth + 1) for group in reversed(_alike(controls, inner))]


def _alike(controls: tuple[ControlReport, ...], indexes: list[int]) -> list[list[int]]:
    """In groups that have one selector and one outcome, whatever their figures."""
    kinds: defaultdict[tuple[str, ...], defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index in indexes:
        event = controls[index].event
        kind = (event.type, _FIGURES.sub("", event.selector), _FIGURES.sub("", controls[index].outcome))
        kinds[kind][_FIGURES.sub("", event.label)].append(index)
    groups: list[list[int]] = []
    for labels in kinds.values():
        whole = sorted(index for group in labels.values() for index in group)
        groups += [whole] if len(labels) > MAX_LABELS else labels.values()
    return sorted(groups)


def _describe(alike: list[ControlReport]) -> Iterator[str]:
    first = alike[0]
    characters, seconds = sum(it.characters for it in alike), sum(it.seconds for it in alike)
    mark = "+" if characters else "." if first.event.times else "-"
    others = f" and {len(alike) - 1:,} alike" if len(alike) > 1 else ""
    cost = f", {characters} characters, {seconds:.2f} s" if first.event.times else ""
    where = f"  [{first.event.selector}]" if first.event.label else ""
    yield f"{mark} {first.event}{others}: {first.outcome}{cost}{where}"
    if sample := next((it.sample for it in alike if it.sample), ""):
        yield f"    > {printable(sample)}"
    yield from [f"    {request}" for it in alike for request in it.requests][:MAX_REQUESTS]


def refused_requests(exploration: Exploration) -> Iterator[str]:
    """Each with the rule that would release it, unless it plainly writes."""
    lines = {
        f"{it.request}: {it.reason} ({it.control or 'while loading'})": it.rule
        for it in exploration.refusals
        if it.request
    }
    counts = Counter(_FIGURES.sub("", line) for line in lines)
    if lines:
        yield "Requests refused"
    for line, rule in lines.items():
        if count := counts.pop(_FIGURES.sub("", line), 0):
            yield f"  {line}" + (f", and {count - 1:,} alike" if count > 1 else "")
            if rule:
                yield f"    To allow it: accept {rule}"


def doubts(exploration: Exploration) -> Iterator[str]:
    if exploration.doubts:
        yield "Text may be missing"
    for doubt in exploration.doubts:
        yield f"  {doubt.evidence[:1].upper()}{doubt.evidence[1:]}."
        yield f"    Next: {NEXT_STEPS[doubt.cause].replace('scrapy explore URL', 'the list of controls')}"
