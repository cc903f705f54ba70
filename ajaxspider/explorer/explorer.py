"""Explores one page: load it, then choose, fire and learn until nothing is left or a limit is reached."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from ajaxspider.browser.agent import call
from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import ScriptError, Tab
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.planning.action import PAGING, Action
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.planning.planner import Planner
from ajaxspider.explorer.result import Ending, conclude
from ajaxspider.explorer.session.firing import Firing
from ajaxspider.explorer.session.gate import Gate
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.explorer.session.navigation import Navigation
from ajaxspider.explorer.session.policy import Policy
from ajaxspider.explorer.session.replay import Answers, Replay
from ajaxspider.guard.readonly import Guard
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Event, Exploration, extended
from ajaxspider.page.http import Exchange, Network
from ajaxspider.page.limits import MAX_MEMORY, Clock, PageStopped
from ajaxspider.page.options import Options, Step

if TYPE_CHECKING:
    from playwright.async_api import Page


@dataclass
class PageJob:
    """All that one exploration needs but a tab."""

    document: Document
    options: Options
    max_states: int
    timeout: float
    network: Network
    guard: Guard
    stopping: Callable[[], bool]
    prepare: "Callable[[Page], Awaitable[None]] | None" = None  # runs before the exploration
    patient: bool = False  # the real clock and real input, and no learned shortcuts
    memory: Answers = field(default_factory=dict)  # the page's reads, for replays and for a second engine


class Explorer:
    """Runs one PageJob in one tab. The planner chooses each action, Firing carries it out, and LivePage observes."""

    def __init__(self, tab: Tab, job: PageJob, site: SiteStats) -> None:
        words = job.guard.words
        rules = Rules(job.options, words, job.guard)
        self._tab = tab
        self._job = job
        self._clock = Clock(job.timeout, job.stopping)
        self._log = ControlLog()
        self._navigation = Navigation(job.document, job.options.media)
        replay = Replay(job.memory)
        self._gate = Gate(tab, job.network, Policy(rules, self._log), self._navigation, replay, self._clock)
        self._page = page = LivePage(tab, self._gate, self._clock, rules, self._log, words)
        self._planner = Planner(page.controls, rules, site, self._log, page.locate, max(2, job.max_states // 2))
        self._firing = Firing(page, self._planner, site, replay, partial(self._load, first=False))
        self._changes = 0
        self._followed: set[str] = set()  # links of a pager that was turned in place

    @property
    def exchanges(self) -> list[Exchange]:
        """The page's requests, each with its reply and the action that caused it."""
        return self._gate.recording.exchanges

    @property
    def reads(self) -> int:
        """How often the page asked for data or a frame."""
        return sum(exchange.is_read for exchange in self.exchanges)

    async def run(self, engine: str) -> Exploration:
        if stop := await self._explore_until_stopped():
            for action in self._planner.leftovers():
                self._log.skipped(action, f"the page stopped first ({stop.reason})")
        document, page = self._navigation.document, self._page
        exploration = Exploration(
            document.url,
            document.reply.status,
            page.builder.finish(self._followed),
            "exhausted",
            engine,
            tuple(page.builder.edges),
            tuple(self._log.refusals),
            tuple(self._log.controls),
            actions=self._firing.count,
            requests=self._gate.recording.sent,
            seconds=self._clock.elapsed(),
            action_characters=sum(control.characters for control in self._log.controls),
        )
        ending = Ending(
            stop,
            self.exchanges,
            self._firing.unreachable,
            has_hung=page.settler.hangs > 0,
            skipped_frames=page.skipped_frames,
            cut_at_depth=self._job.options.max_depth if self._log.cut_by_depth else None,
            has_password_field=page.has_password_field,
        )
        return conclude(exploration, document, ending, self._job.guard.words)

    async def _explore_until_stopped(self) -> PageStopped | None:
        try:
            await self._explore()
        except PageStopped as stop:
            if stop.reason in ("timeout", "unresponsive", "shutdown") and not self._page.has_strayed:
                await self._page.salvage()
            return stop
        except (ScriptError, ProtocolError) as error:
            self._tab.spoiled = True
            return PageStopped("incomplete", f"it cannot be read in the browser: {str(error).splitlines()[0][:200]}")
        except BrowserCrashed:
            if not self._tab.over_memory():
                raise
            return PageStopped("max_memory", f"it passed the limit of {MAX_MEMORY >> 20} MiB of memory")
        finally:
            self._gate.close()
        return None

    async def _explore(self) -> None:
        page, max_states = self._page, self._job.max_states
        await self._load(first=True)
        if self._navigation.document.reply.status >= 400:
            return
        while True:
            while choice := self._planner.choose():
                action, elsewhere = choice
                if self._changes >= max_states:
                    self._log.skipped(action, "the page stopped first (max_states)")
                    raise PageStopped("max_states", f"it reached the limit of {max_states} changes (AJAX_MAX_STATES)")
                if not (elsewhere or page.has_strayed) or await self._firing.go_back(action):
                    await self._perform(action)
            if page.has_strayed or not (await page.catch_up()).yielded or self._changes >= max_states:
                return
            self._changes += 1
            self._planner.passed(None)

    async def _perform(self, action: Action) -> None:
        if (seen := await self._firing.perform(action)) is None:
            self._planner.passed(None)
            self._log.skipped(action, "it went before it could be fired")
            return
        self._changes += bool(seen.text.characters or seen.text.shown)
        if action.control.href and action.kind.role in PAGING and seen.text.characters:
            self._followed.add(action.control.href)
        self._planner.fired(action, seen)

    async def _load(self, first: bool) -> None:
        await self._page.load(first)
        if self._job.prepare and self._tab.page:
            preparing = asyncio.ensure_future(self._job.prepare(self._tab.page))
            await self._page.settler.wait_patiently(preparing)
            await self._page.catch_up()
        await self._wait_for(self._job.options.wait_for)
        self._firing.opening = ()
        for step in self._job.options.steps:
            await self._take_step(step)
        self._planner.loaded()

    async def _take_step(self, step: Step) -> None:
        await self._wait_for(step.css)
        event = Event(step.event if step.text is None else "type", (step.text or "").strip(), step.css)
        opening = self._firing.opening = extended(self._firing.opening, event)
        # The user has chosen it, so its requests are judged as those of a tab are.
        control = Control(0, event.type, step.css, step.css, aria="tab")
        await self._page.act(control, lambda: opening, call("step", step.css, step.event, step.text), event)
        self._firing.count += 1
        await self._wait_for(step.wait_for)

    async def _wait_for(self, selector: str | None) -> None:
        try:
            while selector and not await self._page.has(selector):
                await self._page.catch_up(call("waitFor", selector))
        except PageStopped as stop:
            raise PageStopped(stop.reason, f"{stop} while waiting for {selector!r}") from None
