"""The page as the explorer sees it: all its frames in one mirror, and what each action does to them."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from time import monotonic
from typing import Any
from urllib.parse import urldefrag

from ajaxspider.browser.agent import Report, call
from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import Frame, ScriptError, Tab
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.job import PageJob
from ajaxspider.explorer.observation import DomChange, Observation
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.session.gate import Gate
from ajaxspider.explorer.session.router import Router
from ajaxspider.explorer.session.routes import Routes
from ajaxspider.explorer.session.settling import Hung, Settler
from ajaxspider.explorer.states.builder import StateBuilder, Way
from ajaxspider.explorer.states.mirror import Mirror
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control
from ajaxspider.page.dom import Place
from ajaxspider.page.exploration import Event, Link
from ajaxspider.page.limits import (
    MAX_DOCUMENTS_WHILE_LOADING,
    MAX_FRAMES,
    MAX_NODES,
    MAX_STATE_CHARACTERS,
    Clock,
    PageStopped,
)
from ajaxspider.politeness.urls import same_host

IDS_PER_DOCUMENT = 1 << 28
MAX_ERRORS = 5
INTERIM_CHARACTERS = 300  # a page with more text than this is worth exploring even if it tries to leave
_NO_SCRIPTS = re.compile(r' sandbox="(?![^"]*allow-scripts)')


@dataclass(slots=True)
class _Step:
    """What the frames have reported since a load or an action began."""

    control: Control | None = None
    began: float = field(default_factory=monotonic)
    hangs_before: int = 0
    changed: bool = False
    moved: bool = False
    missing: bool = False
    destinations: list[str] = field(default_factory=list)
    redirect: str | None = None  # where the main frame last tried to go


class LivePage:
    """Loads a document into a tab and acts on it. Each action returns an Observation once the page is quiet."""

    def __init__(
        self, tab: Tab, gate: Gate, clock: Clock, rules: Rules, log: ControlLog, job: PageJob, routes: Routes
    ) -> None:
        self.mirror = Mirror()
        self.builder = StateBuilder(self.mirror, job.guard.words)
        self.controls = ControlIndex()
        self.settler = Settler(tab, gate, clock)
        self.dry_run = gate.dry_run
        self.has_password_field = False
        self.has_strayed = False  # the browser shows another page, or our own edit, until this one is loaded again
        self.skipped_frames = False
        self.router = Router(routes, self.mirror, self.builder)
        self.fruitful_steps: set[int] = set()  # the steps whose requests came with new text
        self.errors: list[str] = []  # of the page's scripts
        self.undefined: list[str] = []  # custom elements
        self.has_service_worker = False
        self._patient = job.patient
        self._tab = tab
        self._gate = gate
        self._navigation = gate.navigation
        self._clock = clock
        self._rules = rules
        self._log = log
        self._step = _Step()
        self._numbers = count(1)
        self._frames: dict[int, Frame] = {}  # by the number in the high bits of their nodes' ids
        self._holders: dict[Frame, int | None] = {tab.main: 0}  # None for a frame that is not read

    def locate(self, control: Control) -> Place:
        node = self.mirror.nodes.get(control.node)
        return node.place() if node else ()

    async def load(self, first: bool) -> None:
        """Show the document. After a dry run it is shown again, with the answers that it has had."""
        replay, was_on = self._gate.replay, self._gate.replay.is_on
        try:
            for runs in count():
                with self.dry_run.permitted(runs):
                    await self._show(first and not runs)
                if not await self.dry_run.conclude():
                    return
                replay.is_on = True
        finally:
            replay.is_on = was_on

    def note_login(self, sign: str) -> None:
        self._rules.guard.memory.note_login(sign)

    async def _show(self, first: bool) -> None:
        """It follows the document's scripts if they send the reader on at once."""
        navigation, url = self._navigation, self._navigation.document.url
        if self.has_strayed:  # the mirror may no longer hold their nodes
            self.controls.drop_nodes([control.node for control in self.controls.present.values()])
        self.has_strayed = False
        self._gate.policy.watch(self, url)
        self._begin(None)
        self._gate.replay.page_loaded()
        if "#" in url and urldefrag(url).url == urldefrag(self._tab.url).url:
            await self._navigate("about:blank")  # or the browser would only scroll
        self._tab.url = url
        self._tab.remove_pointer()
        navigation.expect(first)
        await self._navigate(url, navigation.document.referrer)
        await self._settle(self._tab.main, self._start(self._tab.main))
        for _ in range(MAX_DOCUMENTS_WHILE_LOADING):
            target = None if self.dry_run.has_begun else self._step.redirect
            if target is None or not same_host(target, url) or self.builder.change.characters > INTERIM_CHARACTERS:
                break
            self._step = _Step()
            self.builder.begin_step()
            if navigation.document.reply.status != 200:
                self.controls.drop_nodes(self.mirror.nodes)
                self.builder.start_again()
            reloads = urldefrag(target).url == urldefrag(navigation.url).url
            await self._navigate(target if not reloads else urldefrag(target).url, navigation.url)
            await self._settle(self._tab.main, call("settle", False))
        self._end()

    async def visit(self, url: str) -> None:
        """Load another address of the site, to see what it shows. The page's own document is kept for its reload."""
        navigation, replay = self._navigation, self._gate.replay
        document, was_on, replay.is_on = navigation.document, replay.is_on, True
        self._begin(None)
        try:
            await self._navigate("about:blank")  # or a refusal, or a hash, would leave the router's page standing
            await self._navigate(url)
            self._tab.url = url
            await self._settle(self._tab.main, self._start(self._tab.main))
        finally:
            navigation.document, navigation.was_stopped, replay.is_on = document, False, was_on

    async def act(self, control: Control, way: Way, expression: str, event: Event | None = None) -> Observation:
        """Evaluate one of the agent's calls in the control's frame. ``way`` gives all the events that lead here."""
        self._begin(control, way, event)
        if control.event == "scroll":
            self._tab.window.draw()
        await self._settle(self.frame_of(control), expression)
        return self._end()

    async def act_for_real(self, control: Control, way: Way) -> Observation:
        """With the browser's own input, for a page that ignores synthetic events."""
        main = self._tab.main
        self._begin(control, way)
        self._tab.window.draw()
        with suppress(Hung, ProtocolError):
            if self.frame_of(control) is main and (point := await self.settler.ask(main, call("aim", control.node))):
                if control.event == "scroll":
                    pointing = self._tab.scroll_at(point[0], point[1])
                else:
                    pointing = self._tab.point_at(point[0], point[1], control.event == "click")
                await self.settler.wait(main, asyncio.ensure_future(pointing))
        await self._settle(self.frame_of(control), call("settle", False))
        return self._end()

    async def catch_up(self, expression: str = call("settle", False)) -> Observation:
        """Take in what has happened since the last action. Requests are still put down to that action."""
        self._step = _Step(hangs_before=self.settler.hangs)
        self._gate.recording.begin_step(self._gate.recording.control)
        self.builder.begin_step()
        await self._settle(self._tab.main, expression)
        return self._end()

    async def has(self, selector: str) -> bool:
        with suppress(Hung):
            return bool(await self.settler.ask(self._tab.main, call("has", selector)))
        return False

    async def peek(self, control: Control, expression: str) -> Any:
        """Ask the control's frame while its action is under way. None if it cannot answer."""
        with suppress(Hung, PageStopped, ProtocolError, ScriptError, BrowserCrashed):
            return await self.settler.ask(self.frame_of(control), expression)
        return None

    async def shown(self, nodes: list[int]) -> list[int]:
        """Those of the main document's elements that a reader can see."""
        with suppress(Hung):
            return list(await self.settler.ask(self._tab.main, call("shown", nodes)))
        return []

    async def salvage(self) -> None:
        """Read a page that has been stopped before it was quiet. Its last action may have left for another page."""
        self._step = _Step(self._step.control)
        self.builder.begin_step()
        self._clock.extend()
        with suppress(Hung, PageStopped, ProtocolError, ScriptError):
            self._take(self._tab.main, await self.settler.report(self._tab.main, call("snapshot")))

    def frame_of(self, control: Control) -> Frame:
        return self._frames.get(control.node // IDS_PER_DOCUMENT, self._tab.main)

    def _begin(self, control: Control | None, way: Way = tuple, event: Event | None = None) -> None:
        self.router.route = None
        self._step = _Step(control, hangs_before=self.settler.hangs)
        self._gate.recording.begin_step(control)
        self._gate.polling.action_began()
        self.builder.begin_step(event or (control.as_event() if control else None), way)

    def _end(self) -> Observation:
        step, recording = self._step, self._gate.recording
        exchanges = recording.current
        destinations = (*step.destinations, *(it.request.url for it in exchanges if it.leads_away))
        new_pages = [url for url in destinations if self.builder.link(Link(url))]
        hung = self.settler.hangs > step.hangs_before
        seen = Observation(
            DomChange(step.changed, step.moved, step.missing, hung, destinations, bool(new_pages), self.has_strayed),
            recording.traffic(self._navigation.url),
            self.builder.end_step([it.data for it in exchanges if it.data is not None]),
            monotonic() - step.began,
        )
        if seen.network.refused and seen.yielded and step.control and self._rules.guard.controls.reads(step.control):
            # What was refused beside the read, such as a note of the reader's progress, is no reason to stop.
            seen = replace(seen, network=replace(seen.network, refused=False))
        if exchanges and seen.text.characters:
            self.fruitful_steps.add(exchanges[0].step)
        if not self.dry_run.has_begun:
            self._gate.policy.action_ended(exchanges, seen, recording.control)
        if self.builder.size > MAX_STATE_CHARACTERS:
            raise PageStopped("max_bytes", f"its states passed the limit of {MAX_STATE_CHARACTERS >> 20} MiB")
        return seen

    async def _navigate(self, url: str, referrer: str = "") -> None:
        # Scrapy has applied its referrer policy already.
        source = {"referrer": referrer, "referrerPolicy": "unsafeUrl"} if referrer else {}
        with suppress(Hung):
            await self.settler.wait(self._tab.main, self._tab.call("Page.navigate", {"url": url, **source}))

    def _start(self, frame: Frame) -> str:
        number = next(self._numbers)
        self._frames[number] = frame
        holder = self.mirror.nodes.get(self._holders[frame] or 0)
        settings = {
            "firstId": number * IDS_PER_DOCUMENT,
            "maxNodes": MAX_NODES,
            "patience": self._clock.limit * 500,
            "scripted": not (holder and _NO_SCRIPTS.search(holder.attributes)),
            "patient": self._patient,
            "rules": self._rules.for_agent(),
        }
        return call("start", settings)

    async def _settle(self, first: Frame, expression: str) -> None:
        """Settle one frame, and then the others, which it may have changed or made."""
        await self._settle_frame(first, expression)
        done = {first}
        while not self.has_strayed and (
            frame := next((it for it in (self._tab.main, *self._tab.subframes.values()) if it not in done), None)
        ):
            done.add(frame)
            if len(done) > MAX_FRAMES + 1:
                self.skipped_frames = True
                break
            if frame not in self._holders:
                self._holders[frame] = None
                with suppress(ProtocolError, ScriptError, Hung):
                    self._holders[frame] = await self.settler.wait(
                        frame, asyncio.ensure_future(self._tab.holder_of(frame))
                    )
            await self._settle_frame(frame, call("settle", False))

    async def _settle_frame(self, frame: Frame, expression: str) -> None:
        if self._holders.get(frame) not in self.mirror.nodes:
            return
        try:
            await self.settler.settle(frame, expression, partial(self._start, frame), partial(self._take, frame))
        except (ProtocolError, ScriptError):
            if frame is self._tab.main:
                raise
            await self.settler.wait_for_frames()  # its document may have made way for another

    def _take(self, frame: Frame, report: Report) -> None:
        step, is_main, turns = self._step, frame is self._tab.main, False
        if report.status not in ("quiet", "later"):
            return
        self.has_strayed |= self.dry_run.has_begun
        if self.has_strayed:
            self.router.note_texts(report)
            return
        self.errors += report.errors[: MAX_ERRORS - len(self.errors)]
        self.has_service_worker |= report.service_worker
        step.changed |= report.changed
        step.moved |= report.moved
        step.missing |= report.missing
        step.destinations += report.navigations + report.popups
        if is_main:
            step.redirect = report.navigations[-1] if report.navigations else step.redirect
            self.has_password_field, self.undefined = report.password, report.undefined
            move = self.router.move(report, self._navigation.url, step.control)
            if move == "leaves":
                step.destinations.append(report.url)
                self.has_strayed = True
                return
            turns = move == "turns"
            self._tab.url = self._navigation.url = report.url
        edits = report.edits
        if report.root is not None:
            edits = self.mirror.replacement(self._holders[frame] or 0, report.root) + edits
        change = self.mirror.apply(report.nodes, edits)
        if self._gate.policy.is_damage(change):  # keep the page as it was, and load it again before the next action
            change.swap()
            self.builder.hand_over()
            change.swap()
            self.has_strayed = True
            return
        self._gate.policy.drop_message(change)
        if report.root is not None or self._tab.subframes or len(self._holders) > 1:
            self.controls.drop_nodes(node.id for node in change.dropped)
        self.controls.update(report.controls, report.gone)
        self.builder.measure.labels.update(control.label for control in report.controls if not control.weak)
        url, title = (report.url, report.title) if is_main else (self.builder.url, self.builder.title)
        self.builder.record(change, [Link(*link) for link in report.links], url, title, turns)
        if report.size >= MAX_NODES:
            raise PageStopped("max_nodes", f"its DOM passed the limit of {MAX_NODES} elements")
