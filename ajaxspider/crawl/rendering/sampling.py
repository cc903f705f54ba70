"""Sends each page to the lowest rung of the ladder that its template's samples have shown to lose nothing."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cachetools import LRUCache
from scrapy.crawler import Crawler

from ajaxspider.crawl.learning.memory import SiteMemory
from ajaxspider.crawl.rendering.ladder import Candidate, Reading, Shortcut
from ajaxspider.crawl.rendering.patience import PatientSamples
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.trust import Trust

logger = logging.getLogger(__name__)

MAX_TEMPLATES = 10_000
FAST = "fast"  # Chromium on its fast clock: the one shortcut that is trusted before any sample
TAKEN = "templates skipped with their family"
SHORTCUT = "shortcut "  # begins the tag of a page that took one


@dataclass
class Standing:
    """One template on one rung, in this process."""

    trust: Trust
    tag: str
    taken: int = 0
    checking: int = 0
    decided: asyncio.Event = field(default_factory=asyncio.Event)
    is_redone: bool = False  # trust was lost, and the pages that took the shortcut have been queued again

    async def wait_for_samples(self) -> None:
        """While enough samples are running to decide, another would be wasted."""
        while not self.trust.is_lost and 0 < self.trust.samples_needed <= self.checking:
            self.decided.clear()
            await self.decided.wait()


class Sampler:
    """One rule for all shortcuts: samples earn trust, spot checks keep it, and a failure redoes what was skipped."""

    def __init__(self, crawler: Crawler, shortcuts: Sequence[Shortcut]) -> None:
        self._groups = SiteMemory.of(crawler).groups
        self._stats = crawler.stats
        self._shortcuts = shortcuts
        self._standings: LRUCache[str, Standing] = LRUCache(MAX_TEMPLATES)
        self._patient = PatientSamples(crawler, self._needs_patience)

    async def read(self, page: Candidate, rung: int = 0) -> Reading:
        """Read the page on this rung or a higher one. A sample climbs on, so one run in Chromium serves every rung."""
        is_top = rung == len(self._shortcuts)
        if (is_top or self._shortcuts[rung].needs_turn) and await page.take_turn():
            return await self.read(page)  # what was learned while it waited may spare it the browser
        if is_top:
            return await self.read_in_chromium(page)
        shortcut = self._shortcuts[rung]
        standing = self._standing(page, shortcut)
        if self._is_lost(standing) or not shortcut.suits(page):
            return await self.read(page, rung + 1)
        if standing.trust.samples_needed and await page.take_turn():
            return await self.read(page)
        await standing.wait_for_samples()
        if standing.trust.is_lost:
            return await self.read(page, rung + 1)
        if not standing.trust.allows():
            return await self._sample(page, rung, standing)
        if (reading := await shortcut.take(page)) and not standing.trust.is_lost:
            self._note_taken(page, standing)
            if shortcut.group(page) != page.template:
                page.site.table(TAKEN, per_run=True).set(f"{shortcut.name} {page.template}", True)
            return reading
        full = await self.read(page, rung + 1)
        await shortcut.learn(page, full)
        return full

    async def read_in_chromium(self, page: Candidate) -> Reading:
        await page.take_turn()
        reading = await self._read_fast_or_patiently(page)
        for shortcut in self._shortcuts if reading.exploration.stop_reason != "shutdown" else ():
            shortcut.observe(page, reading)
        return reading

    async def close(self) -> None:
        await self._patient.close()

    async def _read_fast_or_patiently(self, page: Candidate) -> Reading:
        standing = self._standing(page)
        if self._is_lost(standing):
            return await page.explore("chromium", replace(page.job, patient=True))
        reading = await self._patient.explore(page)
        if reading.exploration.needed_patience:
            self._needs_patience(page)
        elif standing.trust.is_lost:  # meanwhile
            return await self._read_fast_or_patiently(page)
        elif not self._patient.has_passed(page):
            self._note_taken(page, standing)
        return reading

    async def _sample(self, page: Candidate, rung: int, standing: Standing) -> Reading:
        """The rungs that take a page as served cannot vouch for each other, so they all judge the same sample."""
        above = rung + 1
        while above < len(self._shortcuts) and not self._shortcuts[above].needs_turn:
            above += 1
        judges = [self._shortcuts[rung], *(it for it in self._shortcuts[rung + 1 : above] if it.suits(page))]
        await page.take_turn()
        standing.checking += 1
        try:
            full = await self.read(page, above)
            for shortcut in judges if full.exploration.stop_reason != "shutdown" else ():
                await self._judge(page, shortcut, full)
            return full
        finally:
            standing.checking -= 1
            standing.decided.set()

    async def _judge(self, page: Candidate, shortcut: Shortcut, full: Reading) -> None:
        verdict = await shortcut.check(page, full)
        if verdict:
            self._standing(page, shortcut).trust.passed()
        elif verdict is False:
            # A lower rung may have skipped pages of this very template, also before a restart.
            takers = page.site.table(TAKEN, per_run=True)
            lower = self._shortcuts[: self._shortcuts.index(shortcut)]
            self._lose(page, self._standing(page, shortcut))
            for each in (it for it in lower if f"{it.name} {page.template}" in takers):
                if not (each.skips_only_repeats and await each.check(page, full)):
                    self._lose(page, self._standing(page, each))

    def _note_taken(self, page: Candidate, standing: Standing) -> None:
        standing.taken += 1
        self._groups.tag(page.request, standing.tag)

    def _needs_patience(self, page: Candidate) -> None:
        """The lower rungs were checked against the fast clock, so their trust goes with it."""
        if not self._standing(page).trust.is_lost:
            logger.info("Pages like %s give more text when they are read patiently", masked(page.job.document.url))
        for shortcut in (None, *self._shortcuts):
            self._lose(page, self._standing(page, shortcut))

    def _lose(self, page: Candidate, standing: Standing) -> None:
        if standing.taken and not standing.tag.startswith(SHORTCUT + FAST):
            url = masked(page.job.document.url)
            logger.info("Pages like %s need Chromium after all; doing %d again", url, standing.taken)
        standing.trust.lose()
        self._is_lost(standing)

    def _is_lost(self, standing: Standing) -> bool:
        """The failure may be another worker's, or that of a process which ended before it could redo the pages."""
        if not standing.trust.is_lost:
            return False
        if not standing.is_redone:
            if standing.taken:
                self._stats.inc_value("ajax/redone", standing.taken)
            standing.is_redone, standing.taken = True, 0
            self._groups.queue_again(standing.tag)
        return True

    def _standing(self, page: Candidate, shortcut: Shortcut | None = None) -> Standing:
        key = f"{shortcut.name} {shortcut.group(page)}" if shortcut else f"{FAST} {page.template}"
        tag = f"{SHORTCUT}{key} {page.site.name}"
        if tag not in self._standings:
            self._standings[tag] = Standing(Trust(page.site.table("templates"), key), tag)
        return self._standings[tag]
