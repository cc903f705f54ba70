"""The shortcut of AJAX_ENGINE=light."""

from contextlib import suppress
from dataclasses import replace

from cachetools import LRUCache

from ajaxspider.crawl.rendering.shortcut import MAX_TEMPLATES, Candidate, Reading, Shortcut
from ajaxspider.errors import BrowserCrashed
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.site.additions import additions

LEAST_SAMPLE_SECONDS = 3.0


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
            job = replace(page.job, timeout=timeout, progress=None, renews_time=False)
            reading = await page.explore("light", job)
            return reading if reading.exploration.stop_reason in COMPLETE else None
        return None
