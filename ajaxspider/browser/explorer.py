"""Explores one page: load it, then choose, fire and learn until nothing is left or a limit is reached."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import TYPE_CHECKING

from ajaxspider.browser.agent import call
from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.control import Control
from ajaxspider.browser.document import Document
from ajaxspider.browser.effect import Effect
from ajaxspider.browser.gate import Gate, Memory
from ajaxspider.browser.guard import Guard
from ajaxspider.browser.habits import SiteHabits
from ajaxspider.browser.journal import Journal
from ajaxspider.browser.ledger import extended
from ajaxspider.browser.limits import MAX_FRAMES, MAX_MEMORY, Clock, PageStopped
from ajaxspider.browser.network import Network
from ajaxspider.browser.options import Options, Step
from ajaxspider.browser.planner import Planner
from ajaxspider.browser.rules import Rules
from ajaxspider.browser.state import Event, Exploration, StopReason
from ajaxspider.browser.summary import summarise
from ajaxspider.browser.tab import ScriptError, Tab
from ajaxspider.browser.task import PAGING, Task
from ajaxspider.browser.view import View
from ajaxspider.errors import BrowserCrashed

if TYPE_CHECKING:
    from playwright.async_api import Page

REAL_INPUT_TRIES = 2  # per kind of control on a site


@dataclass
class Job:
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
    def __init__(self, tab: Tab, job: Job, site: SiteHabits) -> None:
        self._tab = tab
        self._job = job
        self._site = site
        self._clock = Clock(job.timeout, job.stopping)
        self._journal = Journal()
        rules = Rules(job.options, job.guard.words, job.guard)
        self._gate = Gate(tab, job.network, rules, self._journal, self._clock, job.options.media, job.memory)
        self._view = View(tab, self._gate, self._clock, rules, self._journal, job.guard.words)
        self._planner = Planner(
            self._view.inventory, rules, site, self._journal, self._view.locate, max(2, job.max_states // 2)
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
                await self._view.salvage()
        except (ScriptError, ProtocolError) as error:
            self._tab.spoiled = True
            reason, detail = "incomplete", f"it cannot be read in the browser: {str(error).splitlines()[0][:200]}"
        except BrowserCrashed:
            if not self._tab.over_memory():
                raise
            reason, detail = "max_memory", f"it passed the limit of {MAX_MEMORY >> 20} MiB of memory"
        finally:
            self._gate.close()
        for task in self._planner.leftovers():
            self._journal.skipped(task, f"the page stopped first ({reason})")
        exploration = Exploration(
            self._document.url,
            self._document.reply.status,
            self._view.ledger.finish(self._followed),
            reason,
            engine,
            tuple(self._view.ledger.edges),
            tuple(self._journal.refusals),
            tuple(self._journal.controls),
            detail,
            self._actions,
            self._gate.requests,
            self._clock.elapsed(),
            action_characters=sum(control.characters for control in self._journal.controls),
        )
        return summarise(exploration, self._document, self._job.guard.words, self._view.has_password_field)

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
                task, elsewhere = choice
                if self._changes >= self._job.max_states:
                    self._journal.skipped(task, "the page stopped first (max_states)")
                    limit = f"{self._job.max_states} changes (AJAX_MAX_STATES)"
                    raise PageStopped("max_states", f"it reached the limit of {limit}")
                if (elsewhere or self._strayed) and not await self._go_back(task):
                    continue
                await self._perform(task)
            if self._strayed or not (await self._view.catch_up()).yielded or self._changes >= self._job.max_states:
                return
            self._changes += 1
            self._planner.passed(None)

    async def _load(self, first: bool) -> None:
        try:
            await self._view.load(self._document, first)
        finally:
            self._document = self._gate.document or self._document
        self._strayed = False
        if self._job.prepare and self._tab.page:
            preparing = asyncio.ensure_future(self._job.prepare(self._tab.page))
            await self._view.driver.wait_patiently(preparing)
            await self._view.catch_up()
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
        await self._view.act(control, effect, call("step", step.css, step.event, step.text))
        self._actions += 1
        await self._wait_for(step.wait_for)

    async def _wait_for(self, selector: str | None) -> None:
        try:
            while selector and not await self._view.driver.ask(self._tab.main, call("has", selector)):
                await self._view.catch_up(call("waitFor", selector))
        except PageStopped as stop:
            raise PageStopped(stop.reason, f"{stop} while waiting for {selector!r}") from None

    async def _perform(self, task: Task) -> None:
        effect = await self._fire(task)
        if effect is None or effect.missing:
            self._planner.passed(None)
            self._journal.skipped(task, "it went before it could be fired")
            return
        if effect.silent and task.kind.event != "scroll":
            effect = await self._insist(task, effect)
        self._changes += bool(effect.characters or effect.shown)
        if task.control.href and task.kind.role in PAGING and effect.characters:
            self._followed.add(task.control.href)
        self._planner.fired(task, effect)

    async def _insist(self, task: Task, effect: Effect) -> Effect:
        """Nothing happened at all, perhaps because the page ignores hasty or synthetic clicks."""
        control = self._view.inventory.present.get(task.key)
        if control is None or control.weak or control.href or control.event == "select":
            return effect
        if task.streak:
            return await self._view.act(control, effect, f"{call('pause')}, {call('act', control.node, control.event)}")
        if -REAL_INPUT_TRIES < self._site.trusted[task.kind] <= 0:
            await self._view.act_for_real(control, effect)
            self._site.trusted[task.kind] += REAL_INPUT_TRIES + 1 if effect.yielded or effect.destinations else -1
        return effect

    async def _fire(self, task: Task) -> Effect | None:
        """None if its control is not on the page."""
        present = self._view.inventory.present
        if task.key in present and (way_out := self._planner.exit_before(task)):
            await self._send(way_out, way_out.control)
            self._planner.passed(None)
        return await self._send(task, present[task.key]) if task.key in present else None

    async def _send(self, task: Task, control: Control) -> Effect:
        self._actions += 1
        effect = Effect(control.as_event(), partial(self._events, task))
        if self._site.trusted[task.kind] > 0:
            await self._view.act_for_real(control, effect)
        if effect.silent:
            await self._view.act(control, effect, call("act", control.node, control.event, task.restart))
        self._strayed |= effect.strayed
        return effect

    def _events(self, task: Task) -> tuple[Event, ...]:
        if task.events is None:
            before = task.cause.events if task.cause else self._opening
            if before is None:
                before = reduce(extended, (step.control.as_event() for step in task.chain()), self._opening)
            task.events = extended(before, task.control.as_event())
        return task.events

    async def _go_back(self, task: Task) -> bool:
        """By the cheapest way: its causes are still there; or else reload, and replay them from memory."""
        chain, history = task.chain(), task.chain(thorough=True)
        replaying, self._gate.replaying = self._gate.replaying, True
        try:
            ways = [(False, chain)] if chain and not self._strayed and self._is_absolute(chain[0]) else []
            ways += [(True, chain), *([(True, history)] if history != chain else [])]
            for reload, steps in ways:
                if reload:
                    await self._load(first=False)
                if await self._replay(steps, reload) and task.key in self._view.inventory.present:
                    self._planner.arrived(task)
                    return True
        finally:
            self._gate.replaying = replaying
        self._planner.unreachable(task)
        if task.kind in self._site.fruitful:
            self._gaps.append(f"it could not be led back to: {task.control.as_event()}")
        return False

    def _is_absolute(self, step: Task) -> bool:
        """Whether it leads to the same place from anywhere, as a tab does and "next" does not."""
        repeats = step.kind.role in ("next", "back") or step.kind.event == "scroll"
        return step.key in self._view.inventory.present and not repeats and not step.repeated

    async def _replay(self, steps: list[Task], reloaded: bool) -> bool:
        for step in steps:
            effect = await self._fire(step)
            if effect is None and step.kind.event != "scroll":
                return False
            if effect and effect.silent and not reloaded:
                return False  # a tab that is open already leaves its pane as it is, and not as it was
            self._planner.passed(step)
        return not self._strayed

    def _verdict(self) -> tuple[StopReason, str]:
        if self._view.driver.hangs:
            return "unresponsive", "a script ran without end, and was stopped"
        if problems := self._gate.failures + self._gaps:
            return "incomplete", problems[0]
        if self._view.skipped_frames:
            return "max_frames", f"it has more than the limit of {MAX_FRAMES} frames"
        if self._journal.cut_by_depth:
            return "max_depth", f"it has controls beyond the limit of {self._job.options.max_depth} (max_depth)"
        return "exhausted", ""
