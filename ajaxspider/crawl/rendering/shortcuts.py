"""The two plainest shortcuts: no browser at all, and the light engine."""

from contextlib import suppress
from dataclasses import replace

from cachetools import LRUCache

from ajaxspider.crawl.rendering.ladder import Candidate, Reading, Shortcut
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.result import as_served
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.site.additions import additions, are_common, note_additions
from ajaxspider.site.signs import sign_of_more
from ajaxspider.site.trust import SAMPLES

MAX_TEMPLATES = 10_000
MOST_COMMON_ADDITIONS = 200  # a script that adds more than this builds the page
LEAST_SAMPLE_SECONDS = 3.0


class Served(Shortcut):
    """Takes the document as served, where scripts add nothing or only what they add to every page."""

    name = "none"

    def __init__(self) -> None:
        self._undecided: LRUCache[tuple[str, str], tuple[int, set[str]]] = LRUCache(MAX_TEMPLATES)

    def suits(self, page: Candidate) -> bool:
        job = page.job
        return (
            job.options.browser == "auto"
            and not page.needed_browser
            and not sign_of_more(job.document, job.guard.words)
        )

    async def take(self, page: Candidate) -> Reading:
        return Reading(as_served(page.job.document, page.job.guard.words))

    async def check(self, page: Candidate, full: Reading) -> bool | None:
        """What the first samples add may yet prove to be on every page, so the verdict waits for a few of them."""
        document = page.job.document
        added = additions(document.unexplored(), full.exploration, full.exchanges)
        if full.exploration.stop_reason not in COMPLETE or len(added) > MOST_COMMON_ADDITIONS:
            return False
        note_additions(page.site, document.url, added)
        samples, earlier = self._undecided.pop((page.site.name, page.template), (0, set()))
        if are_common(page.site, added := added | earlier):
            self._undecided[page.site.name, page.template] = SAMPLES, set()
            return True
        if samples + 1 >= SAMPLES:
            return False
        self._undecided[page.site.name, page.template] = samples + 1, added
        return None


class Light(Shortcut):
    """Explores in Lightpanda, which has no layout."""

    name = "light"

    def __init__(self) -> None:
        self._met: LRUCache[tuple[str, str], bool] = LRUCache(MAX_TEMPLATES)

    def suits(self, page: Candidate) -> bool:
        """Many templates have only one page, and a sample would be wasted on it."""
        is_second = (page.site.name, page.template) in self._met
        self._met[page.site.name, page.template] = True
        return is_second

    async def take(self, page: Candidate) -> Reading | None:
        return await self._lightly(page, page.job.timeout / 2)

    async def check(self, page: Candidate, full: Reading) -> bool:
        """It gets the answers that Chromium did, so a page that changes is no mismatch."""
        theirs = full.exploration
        if theirs.stop_reason not in COMPLETE:
            return False
        if not (light := await self._lightly(page, LEAST_SAMPLE_SECONDS + 2 * theirs.seconds)):
            return False
        ours = light.exploration
        return len(ours.states) == len(theirs.states) and not additions(ours, theirs) and not additions(theirs, ours)

    async def _lightly(self, page: Candidate, timeout: float) -> Reading | None:
        """None unless it got through the whole page."""
        with suppress(BrowserCrashed):
            reading = await page.explore("light", replace(page.job, timeout=timeout, progress=None))
            return reading if reading.exploration.stop_reason in COMPLETE else None
        return None
