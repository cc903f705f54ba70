"""Serves a page without a browser, or in the light engine, where its template has shown that this loses nothing."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from scrapy import Request

from ajaxspider.crawl.rendering.sampling import Trust
from ajaxspider.crawl.rendering.templates import template_of
from ajaxspider.errors import BrowserCrashed
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.page.options import Options
from ajaxspider.page.text import squeeze

MAX_TEMPLATES = 10_000
LEAST_SAMPLE_SECONDS = 3.0

Result = tuple[Exploration, int]  # with how often the page asked for data


class Explore(Protocol):
    def __call__(self, engine: str, timeout: float | None = None) -> Awaitable[Result]: ...


@dataclass
class Candidate:
    request: Request
    document: Document
    options: Options
    timeout: float
    explore: Explore

    @cached_property
    def template(self) -> Hashable:
        return template_of(self.document), self.options


class Shortcuts:
    def __init__(self, light: bool, do_again: Callable[[list[Request]], None]) -> None:
        self._light = light
        self._do_again = do_again
        self._trust: OrderedDict[Hashable, Trust[Request]] = OrderedDict()

    async def without_browser(self, page: Candidate) -> Exploration | None:
        """None if the document as served will do."""
        trust = self._trust_in(("none", page.template))
        await trust.wait_for_samples()
        if trust.lost:
            return (await self.in_browser(page))[0]
        if trust.allows():
            trust.skipped(page.request)
            return None
        passed = None
        trust.begin_check()
        try:
            exploration, reads = await self.in_browser(page)
            passed = not reads and holds_all(page.document.unexplored(), exploration)
        finally:
            self._do_again(trust.end_check(passed))
        return exploration

    async def in_browser(self, page: Candidate) -> Result:
        if not self._light:
            return await page.explore("chromium")
        trust = self._trust_in(("light", page.template))
        trust.pages += 1
        await trust.wait_for_samples()
        if trust.lost:
            return await page.explore("chromium")
        if not trust.allows():
            return await self._sample(page, trust)
        if (result := await _lightly(page, page.timeout / 2)) and not trust.lost:
            trust.skipped(page.request)
            return result
        return await page.explore("chromium")

    async def _sample(self, page: Candidate, trust: Trust[Request]) -> Result:
        """The second run gets the answers that the first one did, so a page that changes is no mismatch."""
        passed = None
        trust.begin_check()
        try:
            result = await page.explore("chromium")
            if trust.pages == 1:  # many templates have only one page, and a sample would be wasted on it
                return result
            full, passed = result[0], False
            if full.stop_reason in COMPLETE and (
                light := await _lightly(page, LEAST_SAMPLE_SECONDS + 2 * full.seconds)
            ):
                passed = (
                    len(light[0].states) == len(full.states) and holds_all(light[0], full) and holds_all(full, light[0])
                )
        finally:
            self._do_again(trust.end_check(passed))
        return result

    def _trust_in(self, key: Hashable) -> Trust[Request]:
        if key not in self._trust:
            self._trust[key] = Trust()
            if len(self._trust) > MAX_TEMPLATES:
                self._trust.popitem(last=False)
        self._trust.move_to_end(key)
        return self._trust[key]


async def _lightly(page: Candidate, timeout: float) -> Result | None:
    """None unless the light engine got through the whole page."""
    with suppress(BrowserCrashed):
        result = await page.explore("light", timeout)
        return result if result[0].stop_reason in COMPLETE else None
    return None


def holds_all(one: Exploration, other: Exploration) -> bool:
    """Whether one has every text and link of the other."""
    if other.stop_reason not in COMPLETE:
        return False
    text = squeeze("".join(state.text for state in one.states))
    links = {link.url for state in one.states for link in state.links}
    return all(
        all(squeeze(line) in text for line in state.text.split("\n"))
        and all(link.url in links for link in state.links if link.url.startswith("http"))
        for state in other.states
    )
