"""Explores one page: load it, then choose, fire and learn until nothing is left or a limit is reached."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import TYPE_CHECKING

from ajaxspider.browser.agent import call
from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import ScriptError, Tab
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.observation import Effect
from ajaxspider.explorer.planning.action import PAGING, Action
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.planning.planner import Planner
from ajaxspider.explorer.result import summarise
from ajaxspider.explorer.session.gate import Gate, Memory
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.explorer.states.builder import extended
from ajaxspider.guard.readonly import Guard
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Event, Exploration, StopReason
from ajaxspider.page.http import Network
from ajaxspider.page.limits import MAX_FRAMES, MAX_MEMORY, Clock, PageStopped
from ajaxspider.page.options import Options, Step

if TYPE_CHECKING:
    from playwright.async_api import Page

REAL_INPUT_TRIES = 2  # per kind of control on a site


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
    memory: Memory = field(default_factory=dict)  # the page's reads, for replays and for a second engine


class Explorer:
    def __init__(self, tab: Tab, job: PageJob, site: SiteStats) -> None:
        self._tab = tab
        self._job = job
        self._site = site
        self._clock = Clock(job.timeout, job.stopping)
        self._log = ControlLog()
        rules = Rules(job.options, job.guard.words, job.guard)
        self._gate = Gate(tab, job.network, rules, self._log, self._clock, job.options.media, job.memory)
        self._page = LivePage(tab, self._gate, self._clock, rules, self._log, job.guard.words)
        self._planner = Planner(
            self._page.controls, rules, site, self._log, self._page.locate, max(2, job.max_states // 2)
        )
        self._document = job.document
        self._opening: tuple[Event, ...] = ()  # the user's own steps
        self._actions = self._changes = 0
        self._gaps: list[str] = []
        self._followed: set[str] = set()  # links of a pager that was turned in place
        self._strayed = False

    async def run(self, engine: str) -> Exploration:
        reason: StopReason
        try:
            await self._explore()
            reason, detail = self._verdict()
        except PageStopped as stop:
            reason, detail = stop.reason, str(stop)
            if reason in ("timeout", "unresponsive", "shutdown") and not self._strayed:
                await self._page.salvage()
        except (ScriptError, ProtocolError) as error:
            self._tab.spoiled = True
            reason, detail = "incomplete", f"it cannot be read in the browser: {str(error).splitlines()[0][:200]}"
        except BrowserCrashed:
            if not self._tab.over_memory():
                raise
            reason, detail = "max_memory", f"it passed the limit of {MAX_MEMORY >> 20} MiB of memory"
        finally:
            self._gate.close()
        for action in self._planner.leftovers():
            self._log.skipped(action, f"the page stopped first ({reason})")
        exploration = Exploration(
            self._document.url,
            self._document.reply.status,
            self._page.builder.finish(self._followed),
            reason,
            engine,
            tuple(self._page.builder.edges),
            tuple(self._log.refusals),
            tuple(self._log.controls),
            detail,
            self._actions,
            self._gate.requests,
            self._clock.elapsed(),
            action_characters=sum(control.characters for control in self._log.controls),
        )
        return summarise(exploration, self._document, self._job.guard.words, self._page.has_password_field)

    @property
    def reads(self) -> int:
        """How often the page asked for data or a frame."""
        return self._gate.reads

    async def _explore(self) -> None:
        await self._load(first=True)
        if self._document.reply.status >= 400:
            return
        while True:
            while choice := self._planner.choose():
                action, elsewhere = choice
                if self._changes >= self._job.max_states:
                    self._log.skipped(action, "the page stopped first (max_states)")
                    limit = f"{self._job.max_states} changes (AJAX_MAX_STATES)"
                    raise PageStopped("max_states", f"it reached the limit of {limit}")
                if (elsewhere or self._strayed) and not await self._go_back(action):
                    continue
                await self._perform(action)
            if self._strayed or not (await self._page.catch_up()).yielded or self._changes >= self._job.max_states:
                return
            self._changes += 1
            self._planner.passed(None)

    async def _load(self, first: bool) -> None:
        try:
            await self._page.load(self._document, first)
        finally:
            self._document = self._gate.document or self._document
        self._strayed = False
        if self._job.prepare and self._tab.page:
            preparing = asyncio.ensure_future(self._job.prepare(self._tab.page))
            await self._page.settler.wait_patiently(preparing)
            await self._page.catch_up()
        await self._wait_for(self._job.options.wait_for)
        self._opening = ()
        for step in self._job.options.steps:
            await self._take_step(step)
        self._planner.loaded()

    async def _take_step(self, step: Step) -> None:
        await self._wait_for(step.css)
        event = Event(step.event if step.text is None else "type", (step.text or "").strip(), step.css)
        self._opening = extended(self._opening, event)
        # The user has chosen it, so its requests are judged as those of a tab are.
        control = Control(0, event.type, step.css, step.css, aria="tab")
        effect = Effect(event, partial(tuple, self._opening))
        await self._page.act(control, effect, call("step", step.css, step.event, step.text))
        self._actions += 1
        await self._wait_for(step.wait_for)

    async def _wait_for(self, selector: str | None) -> None:
        try:
            while selector and not await self._page.settler.ask(self._tab.main, call("has", selector)):
                await self._page.catch_up(call("waitFor", selector))
        except PageStopped as stop:
            raise PageStopped(stop.reason, f"{stop} while waiting for {selector!r}") from None

    async def _perform(self, action: Action) -> None:
        effect = await self._fire(action)
        if effect is None or effect.missing:
            self._planner.passed(None)
            self._log.skipped(action, "it went before it could be fired")
            return
        if effect.silent and action.kind.event != "scroll":
            effect = await self._insist(action, effect)
        self._changes += bool(effect.characters or effect.shown)
        if action.control.href and action.kind.role in PAGING and effect.characters:
            self._followed.add(action.control.href)
        self._planner.fired(action, effect)

    async def _insist(self, action: Action, effect: Effect) -> Effect:
        """Nothing happened at all, perhaps because the page ignores hasty or synthetic clicks."""
        control = self._page.controls.present.get(action.key)
        if control is None or control.weak or control.href or control.event == "select":
            return effect
        if action.streak:
            return await self._page.act(control, effect, f"{call('pause')}, {call('act', control.node, control.event)}")
        if -REAL_INPUT_TRIES < self._site.trusted[action.kind] <= 0:
            await self._page.act_for_real(control, effect)
            self._site.trusted[action.kind] += REAL_INPUT_TRIES + 1 if effect.yielded or effect.destinations else -1
        return effect

    async def _fire(self, action: Action) -> Effect | None:
        """None if its control is not on the page."""
        present = self._page.controls.present
        if action.key in present and (way_out := self._planner.exit_before(action)):
            await self._send(way_out, way_out.control)
            self._planner.passed(None)
        return await self._send(action, present[action.key]) if action.key in present else None

    async def _send(self, action: Action, control: Control) -> Effect:
        self._actions += 1
        effect = Effect(control.as_event(), partial(self._events, action))
        if self._site.trusted[action.kind] > 0:
            await self._page.act_for_real(control, effect)
        if effect.silent:
            await self._page.act(control, effect, call("act", control.node, control.event, action.restart))
        self._strayed |= effect.strayed
        return effect

    def _events(self, action: Action) -> tuple[Event, ...]:
        if action.events is None:
            before = action.cause.events if action.cause else self._opening
            if before is None:
                before = reduce(extended, (step.control.as_event() for step in action.chain()), self._opening)
            action.events = extended(before, action.control.as_event())
        return action.events

    async def _go_back(self, action: Action) -> bool:
        """By the cheapest way: its causes are still there; or else reload, and replay them from memory."""
        chain, history = action.chain(), action.chain(thorough=True)
        replaying, self._gate.replaying = self._gate.replaying, True
        try:
            ways = [(False, chain)] if chain and not self._strayed and self._is_absolute(chain[0]) else []
            ways += [(True, chain), *([(True, history)] if history != chain else [])]
            for reload, steps in ways:
                if reload:
                    await self._load(first=False)
                if await self._replay(steps, reload) and action.key in self._page.controls.present:
                    self._planner.arrived(action)
                    return True
        finally:
            self._gate.replaying = replaying
        self._planner.unreachable(action)
        if action.kind in self._site.fruitful:
            self._gaps.append(f"it could not be led back to: {action.control.as_event()}")
        return False

    def _is_absolute(self, step: Action) -> bool:
        """Whether it leads to the same place from anywhere, as a tab does and "next" does not."""
        repeats = step.kind.role in ("next", "back") or step.kind.event == "scroll"
        return step.key in self._page.controls.present and not repeats and not step.repeated

    async def _replay(self, steps: list[Action], reloaded: bool) -> bool:
        for step in steps:
            effect = await self._fire(step)
            if effect is None and step.kind.event != "scroll":
                return False
            if effect and effect.silent and not reloaded:
                return False  # a tab that is open already leaves its pane as it is, and not as it was
            self._planner.passed(step)
        return not self._strayed

    def _verdict(self) -> tuple[StopReason, str]:
        if self._page.settler.hangs:
            return "unresponsive", "a script ran without end, and was stopped"
        if problems := self._gate.failures + self._gaps:
            return "incomplete", problems[0]
        if self._page.skipped_frames:
            return "max_frames", f"it has more than the limit of {MAX_FRAMES} frames"
        if self._log.cut_by_depth:
            return "max_depth", f"it has controls beyond the limit of {self._job.options.max_depth} (max_depth)"
        return "exhausted", ""
