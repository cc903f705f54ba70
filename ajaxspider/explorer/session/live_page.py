"""The page as the explorer sees it: all its frames in one mirror, and the effect of each action on them."""

import asyncio
import re
from contextlib import suppress
from functools import partial
from itertools import count
from time import monotonic
from urllib.parse import urldefrag

from ajaxspider.browser.agent import Report, call
from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import Frame, ScriptError, Tab
from ajaxspider.explorer.observation import Effect
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.session.gate import Gate, same_host
from ajaxspider.explorer.session.settling import Hung, Settler
from ajaxspider.explorer.states.builder import StateBuilder
from ajaxspider.explorer.states.mirror import Mirror
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.dom import Place
from ajaxspider.page.exploration import Link, Refusal
from ajaxspider.page.limits import (
    MAX_DOCUMENTS_WHILE_LOADING,
    MAX_FRAMES,
    MAX_NODES,
    MAX_STATE_CHARACTERS,
    Clock,
    PageStopped,
)
from ajaxspider.words.vocabulary import Words

IDS_PER_DOCUMENT = 1 << 28
INTERIM_CHARACTERS = 300  # a page with more text than this is worth exploring even if it tries to leave
_ROUTE = re.compile(r"#!?/?([^?]*)")
_NO_SCRIPTS = re.compile(r' sandbox="(?![^"]*allow-scripts)')


class LivePage:
    def __init__(self, tab: Tab, gate: Gate, clock: Clock, rules: Rules, log: ControlLog, words: Words) -> None:
        self.mirror = Mirror()
        self.builder = StateBuilder(self.mirror, words)
        self.controls = ControlIndex()
        self.settler = Settler(tab, gate, clock)
        self.has_password_field = False
        self.skipped_frames = False
        self._tab = tab
        self._gate = gate
        self._clock = clock
        self._rules = rules
        self._log = log
        self._effect = Effect()
        self._numbers = count(1)
        self._frames: dict[int, Frame] = {}  # by the number in the high bits of their nodes' ids
        self._holders: dict[Frame, int | None] = {tab.main: 0}  # None for a frame that is not read
        self._redirect: str | None = None

    def locate(self, control: Control) -> Place:
        node = self.mirror.nodes.get(control.node)
        return node.place() if node else ()

    async def load(self, document: Document, first: bool) -> None:
        """Show a document, and follow its scripts if they send the reader on at once."""
        self._begin(None, effect := Effect())
        if "#" in document.url and urldefrag(document.url).url == urldefrag(self._tab.url).url:
            await self._navigate("about:blank")  # or the browser would only scroll
        self._tab.url = document.url
        self._gate.expect(document, first)
        await self._navigate(document.url)
        await self._settle(self._tab.main, self._start(self._tab.main))
        for _ in range(MAX_DOCUMENTS_WHILE_LOADING):
            target, self._redirect = self._redirect, None
            if target is None or not same_host(target, document.url) or effect.characters > INTERIM_CHARACTERS:
                break
            effect.destinations.clear()
            effect.characters = 0
            if self._gate.document and self._gate.document.reply.status != 200:
                self.controls.drop_nodes(self.mirror.nodes)
                self.builder.discard()
            reloads = urldefrag(target).url == urldefrag(self._tab.url).url
            await self._navigate(target if not reloads else urldefrag(target).url)
            await self._settle(self._tab.main, call("settle", False))
        self._end()

    async def act(self, control: Control, effect: Effect, expression: str) -> Effect:
        began = monotonic()
        self._begin(control, effect)
        if control.event == "scroll":
            self._tab.window.draw()
        await self._settle(self.frame_of(control), expression)
        self._end()
        effect.seconds += monotonic() - began
        return effect

    async def act_for_real(self, control: Control, effect: Effect) -> Effect:
        """With the browser's own input, for a page that ignores synthetic events."""
        main = self._tab.main
        self._begin(control, effect)
        self._tab.window.draw()
        with suppress(Hung, ProtocolError):
            if self.frame_of(control) is main and (point := await self.settler.ask(main, call("aim", control.node))):
                pointing = self._tab.point_at(point[0], point[1], control.event == "click")
                await self.settler.wait(main, asyncio.ensure_future(pointing))
        return await self.act(control, effect, call("settle", False))

    async def catch_up(self, expression: str = call("settle", False)) -> Effect:
        """Take in what has happened since the last action."""
        self._effect = effect = Effect()
        self._gate.data = []
        await self._settle(self._tab.main, expression)
        self._end()
        return effect

    async def salvage(self) -> None:
        """Read a page that has been stopped before it was quiet."""
        self._effect = Effect()
        self._clock.extend()
        with suppress(Hung, PageStopped, ProtocolError, ScriptError):
            self._take(self._tab.main, await self.settler.report(self._tab.main, call("snapshot")))

    def frame_of(self, control: Control) -> Frame:
        return self._frames.get(control.node // IDS_PER_DOCUMENT, self._tab.main)

    def _begin(self, control: Control | None, effect: Effect) -> None:
        self._effect, self._redirect = effect, None
        self._gate.begin(control, effect)

    def _end(self) -> None:
        effect = self._effect
        for url in effect.destinations:
            effect.found_page |= self.builder.link(Link(url))
        self.builder.conclude(effect.event, effect, self._gate.data)
        if self.builder.size > MAX_STATE_CHARACTERS:
            raise PageStopped("max_bytes", f"its states passed the limit of {MAX_STATE_CHARACTERS >> 20} MiB")

    async def _navigate(self, url: str) -> None:
        with suppress(Hung):
            await self.settler.wait(self._tab.main, self._tab.call("Page.navigate", {"url": url}))

    def _start(self, frame: Frame) -> str:
        number = next(self._numbers)
        self._frames[number] = frame
        holder = self.mirror.nodes.get(self._holders[frame] or 0)
        settings = {
            "firstId": number * IDS_PER_DOCUMENT,
            "maxNodes": MAX_NODES,
            "patience": self._clock.limit * 500,
            "scripted": not (holder and _NO_SCRIPTS.search(holder.attributes)),
            "rules": self._rules.for_agent(),
        }
        return call("start", settings)

    async def _settle(self, first: Frame, expression: str) -> None:
        """Settle one frame, and then the others, which it may have changed or made."""
        await self._settle_frame(first, expression)
        done = {first}
        while not self._effect.strayed and (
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

    def _take(self, frame: Frame, report: Report) -> None:
        effect, is_main = self._effect, frame is self._tab.main
        if report.status not in ("quiet", "later") or effect.strayed:
            return
        effect.changed |= report.changed
        effect.moved |= report.moved
        effect.missing |= report.missing
        effect.destinations += report.navigations + report.popups
        for socket in report.sockets:
            self._log.refuse(Refusal("scheme", "WebSockets are not opened", request=socket))
        if is_main:
            self._redirect = report.navigations[-1] if report.navigations else self._redirect
            self.has_password_field = report.password
            if effect.event and self._is_another_page(report.url):
                effect.destinations.append(report.url)
                effect.strayed = True
                return
            self._tab.url = report.url
        edits = report.edits
        if report.root is not None:
            edits = self.mirror.replacement(self._holders[frame] or 0, report.root) + edits
        change = self.mirror.apply(report.nodes, edits)
        if report.root is not None or self._tab.subframes or len(self._holders) > 1:
            self.controls.drop_nodes(node.id for node in change.dropped)
        self.controls.update(report.controls, report.gone)
        self.builder.labels.update(control.label for control in report.controls if not control.weak)
        url, title = (report.url, report.title) if is_main else (self.builder.url, self.builder.title)
        self.builder.record(change, [Link(*link) for link in report.links], effect, url, title)
        if report.size >= MAX_NODES:
            raise PageStopped("max_nodes", f"its DOM passed the limit of {MAX_NODES} elements")

    def _is_another_page(self, url: str) -> bool:
        """A router has gone to a link's own address, or to another hash route. Scrapy will fetch that."""
        control = self._gate.control
        if url == self._tab.url or control is None:
            return False
        return url == control.href or _route(url) != _route(self._tab.url)


def _route(url: str) -> str:
    found = _ROUTE.search(url) if "#/" in url or "#!" in url else None
    return found[1] if found else ""
