"""Chooses each page's engine: as served, then AJAX_ENGINE's if there is one, then fast and patient Chromium.

One policy serves them all. Samples earn a template the trust to take a cheaper engine, and probes keep testing it.
One failure ends it, and the pages that took the shortcut are done again.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from cachetools import LRUCache
from scrapy.crawler import Crawler

from ajaxspider.crawl.learning.groups import AGAIN
from ajaxspider.crawl.rendering.light import Light
from ajaxspider.crawl.rendering.patience import PatientSamples
from ajaxspider.crawl.rendering.served import Served
from ajaxspider.crawl.rendering.shortcut import MAX_TEMPLATES, Candidate, Reading, Shortcut
from ajaxspider.crawl.services import Services
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.trust import Trust

logger = logging.getLogger(__name__)

FAST = "fast"  # Chromium on its fast clock: the one shortcut that is trusted before any sample
SHORTCUT = "shortcut "  # begins the tag of a page that took one


@dataclass
class Standing:
    """One template with one shortcut, in this process."""

    name: str  # of the shortcut
    trust: Trust
    tag: str
    taken: int = 0
    is_redone: bool = False  # trust was lost, and the pages that took the shortcut have been queued again
    _running: int = 0
    _sample_ended: asyncio.Event = field(default_factory=asyncio.Event)

    @contextmanager
    def sample(self) -> Iterator[None]:
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._sample_ended.set()

    async def wait_for_samples(self) -> None:
        """While enough samples are running to decide, another would be wasted."""
        while not self.trust.is_lost and 0 < self.trust.samples_needed <= self._running:
            self._sample_ended.clear()
            await self._sample_ended.wait()


class Ladder:
    def __init__(self, crawler: Crawler, services: Services) -> None:
        self._groups = services.groups
        self._stats = crawler.stats
        self._may_be_fast = FAST in services.shortcuts
        self._shortcuts: list[Shortcut] = [Served()] if Served.name in services.shortcuts else []
        if crawler.settings["AJAX_ENGINE"] == "light":
            self._shortcuts.append(Light())
        elif crawler.settings["AJAX_ENGINE"] == "api":
            from ajaxspider.crawl.rendering.api import Api  # other crawls need not import it

            self._shortcuts.append(Api(crawler))
        self._standings: LRUCache[str, Standing] = LRUCache(MAX_TEMPLATES)
        self._patient = PatientSamples(crawler, self._needs_patience)

    async def read(self, page: Candidate, needs_chromium: bool) -> Reading:
        """Read the page with the cheapest engine that is trusted. That reading is a sample for the cheaper ones."""
        needs_chromium |= page.request.meta.get(AGAIN, "").startswith(SHORTCUT)
        sampled: list[Shortcut] = []
        declined: list[Shortcut] = []
        with ExitStack() as samples:
            for shortcut in () if needs_chromium else self._shortcuts:
                standing = self._standing(page, shortcut.name)
                if self._is_lost(standing) or not shortcut.suits(page):
                    continue
                if shortcut.needs_turn or standing.trust.samples_needed or not shortcut.is_like_samples(page):
                    await page.take_turn(is_only_a_sample=not (shortcut.needs_turn or standing.trust.samples_needed))
                    await standing.wait_for_samples()
                if standing.trust.is_lost:
                    continue
                if not (shortcut.is_like_samples(page) and standing.trust.allows()):
                    samples.enter_context(standing.sample())
                    sampled.append(shortcut)
                elif (reading := await shortcut.take(page)) and not standing.trust.is_lost:
                    self._note_taken(page, standing)
                    break
                else:
                    declined.append(shortcut)
            else:
                reading = await self._read_in_chromium(page)
                page.site.script_names.learn(page.job.document, reading.exchanges)
            if reading.exploration.stop_reason != "shutdown":
                for shortcut in sampled:
                    await self._judge(page, shortcut, reading)
                for shortcut in declined:
                    await shortcut.learn(page, reading)
        return reading

    async def close(self) -> None:
        await self._patient.close()

    async def _read_in_chromium(self, page: Candidate) -> Reading:
        await page.take_turn()
        standing = self._standing(page, FAST)
        if self._may_be_fast and not self._is_lost(standing):
            reading = await self._patient.explore(page)
            if reading.exploration.needed_patience:
                self._needs_patience(page)
                return reading
            if not standing.trust.is_lost:  # a sample may have failed meanwhile
                if page.template not in page.site.patient_samples:
                    self._note_taken(page, standing)
                return reading
        return await page.explore("chromium", replace(page.job, patient=True))

    async def _judge(self, page: Candidate, shortcut: Shortcut, full: Reading) -> None:
        """A page that a trusted shortcut would not have taken anyway is no failure of it."""
        standing = self._standing(page, shortcut.name)
        is_at_stake = standing.trust.samples_needed or shortcut.is_like_samples(page)
        if verdict := await shortcut.check(page, full):
            standing.trust.passed()
        elif verdict is False and is_at_stake:
            self._lose(page, standing)

    def _note_taken(self, page: Candidate, standing: Standing) -> None:
        standing.taken += 1
        self._groups.tag(page.request, standing.tag)
        if standing.name == Served.name:
            self._stats.inc_value("ajax/skipped/browser")

    def _needs_patience(self, page: Candidate) -> None:
        """The cheaper engines were checked against the fast clock, so their trust goes with it."""
        if not self._standing(page, FAST).trust.is_lost:
            logger.info("Pages like %s give more text when they are read patiently", masked(page.job.document.url))
        for name in (FAST, *(shortcut.name for shortcut in self._shortcuts)):
            self._lose(page, self._standing(page, name))

    def _lose(self, page: Candidate, standing: Standing) -> None:
        if standing.taken and standing.name != FAST:
            url = masked(page.job.document.url)
            logger.info("Pages like %s need Chromium after all; doing %d again", url, standing.taken)
        standing.trust.lose()
        self._is_lost(standing)

    def _is_lost(self, standing: Standing) -> bool:
        """The failure may be another worker's, or that of a process which ended before it could redo the pages."""
        if standing.trust.is_lost and not standing.is_redone:
            if standing.taken:
                self._stats.inc_value("ajax/redone", standing.taken)
            if standing.taken and standing.name == Served.name:
                self._stats.inc_value("ajax/skipped/browser", -standing.taken)
            standing.is_redone, standing.taken = True, 0
            self._groups.queue_again(standing.tag)
        return standing.trust.is_lost

    def _standing(self, page: Candidate, name: str) -> Standing:
        key = f"{name} {page.template}"
        tag = f"{SHORTCUT}{key} {page.site.name}"
        if tag not in self._standings:
            self._standings[tag] = Standing(name, Trust(page.site.templates, key), tag)
        return self._standings[tag]
