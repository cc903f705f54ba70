"""Learns from a few clicked rows how an address is made from a row's facts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from urllib.parse import quote

from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.session.row_facts import Facts
from ajaxspider.page.control import Kind
from ajaxspider.site import thresholds
from ajaxspider.site.backoff import is_probe

# One way to write a part of an address: the text before a fact, the fact's name, the characters of its value that are
# not escaped, and the text after it. A part that is always the same has no name.
Way = tuple[str, str, str, str]

_DELIMITER = re.compile(r"([/?&=#])")
_UNESCAPED = ("!*'()", "!*'()/?&=#:%+,;@$")  # by encodeURIComponent, and by the browser


class Recipe:
    """All the ways to make an address that agree with the rows clicked so far."""

    def __init__(self, facts: Facts, url: str) -> None:
        self.samples = {url: facts}
        self.turns = 0
        self._readings = _readings(facts, url)

    def takes(self, facts: Facts, url: str) -> bool:
        """Whether one more clicked row agrees. If so, it rules out the ways that do not fit it."""
        readings = {
            cut: [ways & others for ways, others in zip(self._readings[cut], parts, strict=True)]
            for cut, parts in _readings(facts, url).items()
            if len(self._readings.get(cut, ())) == len(parts)
        }
        if fitting := {cut: parts for cut, parts in readings.items() if all(parts)}:
            self._readings, self.samples[url] = fitting, facts
        return bool(fitting)

    def address(self, facts: Facts, has_few_values: Callable[[str], bool]) -> str | None:
        """None unless the row is like the samples, and all the ways give it one address."""
        samples = self.samples.values()
        if len(samples) < thresholds.SAMPLES:
            return None
        used = {way[1] for parts in self._readings.values() for ways in parts for way in ways}
        for name in facts.keys() | next(iter(samples)).keys():
            tell = str if has_few_values(name) and name not in used else bool
            if all(tell(facts.get(name, "")) != tell(sample.get(name, "")) for sample in samples):
                return None
        written = [[{_written(way, facts) for way in ways} for ways in parts] for parts in self._readings.values()]
        if any(len(part) > 1 for parts in written for part in parts):
            return None
        urls = {"".join(part.pop() for part in parts) for parts in written}
        return urls.pop() if len(urls) == 1 else None


class RowAddresses:
    """The recipes of one page, for each kind of control. Probes keep testing them, and one failure ends them."""

    def __init__(self, has_few_values: Callable[[str], bool]) -> None:
        self._has_few_values = has_few_values
        self._recipes: defaultdict[Kind, list[Recipe]] = defaultdict(list)
        self._made: defaultdict[Kind, list[tuple[Action, str]]] = defaultdict(list)
        self._failed: set[Kind] = set()
        self._taken: set[str] = set()

    def knows(self, kind: Kind) -> bool:
        return kind in self._recipes

    def made(self) -> Iterator[tuple[Action, str]]:
        """The rows that were not clicked, each with its address."""
        return (pair for pairs in self._made.values() for pair in pairs)

    def make(self, action: Action, facts: Facts) -> str | None:
        """The row's address, or None if it has to be clicked."""
        found = list(self._addresses(action.kind, facts))
        if len(found) != 1 or found[0][1] in self._taken:  # two rows with one address may have been mixed up
            return None
        recipe, url = found[0]
        recipe.turns += 1
        if is_probe(recipe.turns):
            return None
        self._made[action.kind].append((action, url))
        self._taken.add(url)
        return url

    def learn(self, kind: Kind, facts: Facts, url: str | None) -> list[Action]:
        """A row was clicked, and led to this route or to none. Returns the rows that need their click after all."""
        if any(expected != url for _, expected in self._addresses(kind, facts)):
            self._failed.add(kind)
            del self._recipes[kind]
            return [action for action, _ in self._made.pop(kind, ())]
        if url and kind not in self._failed:
            self._taken.add(url)
            recipes = self._recipes[kind]
            if not any(recipe.takes(facts, url) for recipe in recipes) and len(recipes) < thresholds.KIND_TRIES:
                recipes.append(Recipe(facts, url))
        return []

    def _addresses(self, kind: Kind, facts: Facts) -> Iterator[tuple[Recipe, str]]:
        for recipe in self._recipes.get(kind, ()):
            if url := recipe.address(facts, self._has_few_values):
                yield recipe, url


def _readings(facts: Facts, url: str) -> dict[str, list[set[Way]]]:
    """The address as a whole, of which one fact may be a path, and in parts, which may each hold a fact."""
    cuts = {"whole": [url], "parts": _DELIMITER.split(url)}
    return {cut: [set(_ways(part, facts)) for part in parts] for cut, parts in cuts.items()}


def _ways(part: str, facts: Facts) -> Iterator[Way]:
    yield part, "", "", ""
    for name, value in facts.items():
        for unescaped in _UNESCAPED if value else ():
            for found in re.finditer(re.escape(escaped), part) if (escaped := quote(value, unescaped)) in part else ():
                yield part[: found.start()], name, unescaped, part[found.end() :]


def _written(way: Way, facts: Facts) -> str:
    before, name, unescaped, after = way
    return before + quote(facts.get(name, ""), unescaped) + after
