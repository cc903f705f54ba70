"""Tests the fast clock, which is itself a shortcut, by reading one page of each template again patiently."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from ajaxspider.crawl import internals
from ajaxspider.crawl.rendering.shortcut import Candidate, Reading
from ajaxspider.crawl.storing.target import is_one_off
from ajaxspider.errors import AjaxError, BrowserCrashed
from ajaxspider.explorer.job import PageJob
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.page.http import Network, PageReply, PageRequest, Refused, Socket
from ajaxspider.site.additions import added_lines
from ajaxspider.site.lines import stable, wording

SAMPLE_STATES = 2
SAMPLE_SECONDS = 6.0
SHARE_OF_TIME = 0.1  # of the crawl's, beyond its first sample
TIP_LENGTH = 25  # enough to find a line in a control's sample
MAX_KEPT_BYTES = 32 << 20


class KeptAnswers:
    """A network that keeps its answers, so that a sample asks the site only for what the first reading did not."""

    def __init__(self, network: Network) -> None:
        self.is_sample = self.has_socket = False
        self._network = network
        self._kept: dict[tuple[str, str, bytes], PageReply] = {}
        self._bytes = 0

    async def connect(self, *arguments: Any, **options: Any) -> Socket:
        self.has_socket = True
        if self.is_sample:
            raise Refused("read_only", "a sample opens no socket")
        return await self._network.connect(*arguments, **options)

    async def fetch(self, request: PageRequest, *arguments: Any, **options: Any) -> PageReply:
        key = request.method, request.url, request.body
        if self.is_sample and key in self._kept:
            return self._kept[key]
        if self.is_sample and (request.method != "GET" or request.kind in ("beacon", "stream")):
            raise Refused("read_only", "a sample sends only plain reads")
        reply = await self._network.fetch(request, *arguments, **options)
        if key not in self._kept and self._bytes < MAX_KEPT_BYTES:
            self._kept[key] = reply
            self._bytes += len(reply.body)
        return reply


class PatientSamples:
    """Runs one short sample at a time, after its page has gone to the spider. A busy crawl samples a later page."""

    def __init__(self, crawler: Crawler, gave_more: Callable[[Candidate], None]) -> None:
        self._crawler = crawler
        self._gave_more = gave_more
        self._is_taken = is_one_off(crawler)
        self._running: asyncio.Task[None] | None = None
        self._next_at = 0.0
        crawler.signals.connect(self._spider_idle, signals.spider_idle)

    async def explore(self, page: Candidate) -> Reading:
        """Explore the page on the fast clock, and begin a sample if one is due."""
        job = page.job
        is_plain = not (job.prepare or job.options.steps or job.caught_up)
        if self._is_taken or monotonic() < self._next_at or not is_plain or page.template in page.site.patient_samples:
            return await page.explore("chromium", job)
        self._is_taken, network = True, KeptAnswers(job.network)
        try:
            reading = await page.explore("chromium", replace(job, network=network))
            if _is_worth_a_sample(reading) and not network.has_socket and not job.stopping():
                self._running = asyncio.create_task(self._sample(page, network, reading.exploration))
        finally:
            self._is_taken = self._running is not None
        return reading

    async def close(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.gather(self._running, return_exceptions=True)

    async def _sample(self, page: Candidate, network: KeptAnswers, fast: Exploration) -> None:
        began, network.is_sample = monotonic(), True
        try:
            with suppress(BrowserCrashed, AjaxError):
                if await self._gives_more(page, network, fast):
                    self._gave_more(page)
                elif not internals.is_closing(self._crawler):
                    page.site.patient_samples.set(page.template, True)
                self._crawler.stats.inc_value("ajax/patient_samples")
        finally:
            self._running, self._is_taken = None, False
            self._next_at = began + (monotonic() - began) / SHARE_OF_TIME
            internals.wake(self._crawler)

    async def _gives_more(self, page: Candidate, network: KeptAnswers, fast: Exploration) -> bool:
        async def read(patient: bool) -> Exploration:
            job = page.job
            limits = min(job.max_states, SAMPLE_STATES), min(job.timeout, SAMPLE_SECONDS)
            short = PageJob(job.document, job.options, *limits, network, job.guard, job.stopping, patient=patient)
            return (await page.explore("chromium", short, aside=True)).exploration

        patient = await read(patient=True)
        if not (more := _new_wording(fast, patient, page.job.guard.words.is_placeholder)):
            return False
        # A page that draws its text by chance, or reports what the sample did not send, differs at any speed.
        control = _new_wording(fast, await read(patient=False), page.job.guard.words.is_placeholder)
        return sum(map(len, more)) > 2 * sum(map(len, control))

    def _spider_idle(self) -> None:
        if self._running:
            raise DontCloseSpider


def _is_worth_a_sample(reading: Reading) -> bool:
    page = reading.exploration
    has_stream = any(it.request.kind == "stream" for it in reading.exchanges)
    return page.stop_reason in COMPLETE and not has_stream and not page.needed_patience and not page.first_state


def _new_wording(base: Exploration, other: Exploration, is_placeholder: Callable[[str], bool]) -> set[str]:
    """Clocks and ages differ at every reading, and a real pointer brings up tooltips. None of that is more text."""
    known = {_words_of(line) for state in base.states for line in state.text.split("\n")}
    tips = " ".join(it.sample for it in other.controls if it.sample and (it.event.type == "hover" or not it.requests))
    lines = {line for line in added_lines(base, other) if line[:TIP_LENGTH] not in tips and not is_placeholder(line)}
    return {line for line in lines if (words := _words_of(line)) and words not in known}


def _words_of(line: str) -> str:
    """Without signs, such as the ¶ that a heading gets under the pointer."""
    return "".join(filter(str.isalpha, wording(stable(line))))
