"""Keeps one template's recipe, and mends it by the pages that the browser reads."""

import asyncio
from dataclasses import dataclass
from functools import partial

from ajaxspider.direct.answers import Answer
from ajaxspider.direct.checking import missing
from ajaxspider.direct.engine import exploration_of
from ajaxspider.direct.learning import learn
from ajaxspider.direct.parameters import Parameters
from ajaxspider.direct.reading import Reading, Unforeseen
from ajaxspider.direct.recipe import Call, NeedsBrowser, Recipe
from ajaxspider.direct.samples import Sample
from ajaxspider.direct.sources import changing_source
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Exploration

LEAST_SAMPLES = 2  # one cannot tell a page's own values from the site's
MAX_TRIES = 4  # samples, before a template with no recipe is left to the browser
# A sample cannot be forgotten, since the recipe would then take its replies for usual and skip what they led to.
MAX_SAMPLES = 24
MAX_SIZE = 8 << 20  # characters, of all the samples
MAX_READS = 500  # of one


@dataclass(frozen=True)
class Verdict:
    """What a sample says of a recipe. With neither, the recipe would have left the page to the browser."""

    result: Exploration | None = None  # it would have given this, which holds all the content
    fault: str = ""  # it would have lost something


class Learner:
    """Holds a template's samples, and learns the recipe afresh from all of them whenever one shows something new."""

    def __init__(self) -> None:
        self.recipe: Recipe | None = None
        self.is_ready = False  # enough samples stand behind the recipe
        self.is_in_use = False  # pages have been read by it, so its faults have cost text
        self.undecided = 0  # samples since it last held
        self.size = 0
        self._samples: list[Sample] = []
        self._turn = asyncio.Lock()

    def adopt(self, recipe: Recipe) -> None:
        """Take over what an earlier run or another worker has learned."""
        self.recipe, self.is_ready, self.is_in_use = recipe, True, True

    async def study(self, sample: Sample) -> Verdict:
        """A fault is final. It is given when pages have lost text, or when no recipe fits."""
        if len(sample.reads) > MAX_READS or sample.size > MAX_SIZE / MAX_TRIES:
            return Verdict()
        async with self._turn:
            return await self._study(sample)

    async def _study(self, sample: Sample) -> Verdict:
        verdict = await try_on(self.recipe, sample) if self.recipe else Verdict()
        if verdict.result and self.is_ready:
            return verdict
        if (verdict.fault and self.is_in_use) or len(self._samples) >= MAX_SAMPLES or self.size > MAX_SIZE:
            return verdict if self.recipe else Verdict(fault="its pages are too large to learn from")
        self._samples.append(sample)
        self.size += sample.size
        if len(self._samples) < LEAST_SAMPLES:
            return verdict
        try:
            recipe = await asyncio.to_thread(learn, self._samples)  # it may take seconds
        except NeedsBrowser as failure:
            if self.recipe is None:
                return Verdict(fault=str(failure) if len(self._samples) >= MAX_TRIES else "")
            self._samples.remove(sample)
            self.size -= sample.size
            return verdict
        self.recipe, self.is_ready = recipe, len(self._samples) > LEAST_SAMPLES
        return await try_on(recipe, sample)


async def try_on(recipe: Recipe, sample: Sample) -> Verdict:
    """Follow a recipe on the replies that the browser got."""
    reading = Reading(sample.document.url, sample.facts, partial(_recorded, sample))
    try:
        await reading.follow(recipe)
    except Unforeseen as failure:
        return Verdict(fault=str(failure))
    except NeedsBrowser:
        return Verdict()
    if lost := missing(sample, reading.content, recipe):
        return Verdict(fault=lost)
    return Verdict(exploration_of(sample.document, reading, recipe))


async def _recorded(sample: Sample, call: Call, parameters: Parameters, control: Control | None) -> Answer | None:
    for read in sample.reads:
        if read.method == call.method and read.parameters.keys() == parameters.keys():
            pairs = ((value, parameters[name]) for name, value in read.steady.items())
            if all(theirs == ours or (changing_source(theirs) and changing_source(ours)) for theirs, ours in pairs):
                return read.answer
    return None
