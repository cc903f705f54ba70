"""Calls the agent under a deadline that is enforced from outside the browser, and waits for pending work."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

import msgspec

from ajaxspider.browser.agent import Report, call, decode_report
from ajaxspider.browser.cdp import Params, ProtocolError
from ajaxspider.browser.tab import Frame, ScriptError, Tab, value_of
from ajaxspider.errors import AjaxError, BrowserCrashed
from ajaxspider.explorer.session.gate import Gate
from ajaxspider.page.limits import MAX_HANGS, Clock, PageStopped

TICK = 0.25  # seconds between looks at the clock
GLANCE = 0.005  # seconds between looks at a navigation
NAVIGATION_GRACE = 2.0  # seconds without a request after which a navigation is no longer waited for
MAX_LONG_TIMERS = 20
UNSEEN_GRACE = 0.05  # seconds for the page to act on an answer that its agent did not wait for


class Hung(Exception):
    """A script did not return, and has been ended."""


class Settler:
    """Asks a frame's agent, ends a script that does not return, and keeps asking until the frame is quiet."""

    def __init__(self, tab: Tab, gate: Gate, clock: Clock) -> None:
        self.hangs = 0
        self._tab = tab
        self._gate = gate
        self._clock = clock

    async def wait(self, frame: Frame, answer: "asyncio.Future[Any]") -> Any:
        """Raises Hung, PageStopped, BrowserCrashed or ProtocolError."""
        quiet_since, interrupted = self._clock.elapsed(), False
        try:
            while not (await asyncio.wait([answer], timeout=TICK))[0]:
                if self._gate.pending(everything=True) and not interrupted:  # it may be a synchronous request
                    quiet_since = self._clock.elapsed()
                silence = self._clock.elapsed() - quiet_since
                if interrupted and silence > 1:
                    break
                if not interrupted and silence > self._clock.script_timeout:
                    self._tab.interrupt(frame)
                    quiet_since, interrupted = self._clock.elapsed(), True
                self._clock.check()
        except PageStopped:
            self._tab.spoiled = True
            raise
        finally:
            answer.cancel()
            self.hangs += interrupted
        if interrupted:
            await self._check_revival(frame)
            raise Hung
        return answer.result()

    async def wait_patiently(self, work: "asyncio.Future[None]") -> None:
        """For the user's own code, which may take as long as the page's time allows."""
        try:
            while not (await asyncio.wait([work], timeout=TICK))[0]:
                self._clock.check()
        finally:
            work.cancel()
        work.result()

    async def ask(self, frame: Frame, expression: str) -> Any:
        answer: Params = await self.wait(frame, self._tab.evaluate(frame, expression))
        try:
            return value_of(answer)
        except ScriptError as error:
            if "is not a valid selector" in str(error) or "not a valid XPath" in str(error):
                raise AjaxError("Bad ajax option: " + str(error).splitlines()[0].rpartition("': ")[2]) from None
            raise

    async def report(self, frame: Frame, expression: str) -> Report:
        text = await self.ask(frame, expression)
        try:
            return decode_report(text)
        except (msgspec.DecodeError, TypeError) as error:
            raise ScriptError(f"its report cannot be read ({error})") from None

    async def settle(
        self, frame: Frame, expression: str, start: Callable[[], str], take: Callable[[Report], None]
    ) -> None:
        """Evaluate an expression, then go on until the frame is quiet. ``start`` greets a new document."""
        navigation = self._gate.navigation
        self._gate.prefetches.release_needed()
        long_timers, idle_slices, leaving_since = 0, 0, None
        while True:
            self._clock.check()
            if conditions := self._gate.messenger.conditions:  # a new document has not heard of them
                expression = f"{call('learn', conditions)}, {expression}"
            try:
                report = await self.report(frame, expression)
            except Hung:
                report = Report("busy")
            except ProtocolError:
                if frame.context is not None:
                    raise
                report = Report("leaving")  # the document went while it was answering
            expression = call("settle", False)
            if report.status == "new":
                expression, leaving_since = start(), None
            elif report.status == "draw":
                self._tab.window.draw()
            elif report.status == "connects":
                self._tab.bind(frame.session)
                expression = call("connect")
            elif report.status == "asks":
                expression = call("proceed", not await self._wait_for_unseen_work())
            elif report.status == "leaving":
                leaving_since = leaving_since or self._clock.elapsed()
                if await self._drain(everything=False):
                    leaving_since = self._clock.elapsed()
                if navigation.was_stopped or self._clock.elapsed() - leaving_since > NAVIGATION_GRACE:
                    navigation.was_stopped, expression = False, call("stay")
                await asyncio.sleep(GLANCE)
            elif report.status == "busy":
                idle_slices = 0 if self._gate.pending(everything=True) else idle_slices + 1
                expression = call("settle", False, idle_slices >= 2)
            else:
                take(report)
                if (
                    await self._drain(report.workers)
                    or await self.wait_for_frames()
                    or await self._wait_for_modules()
                    or self._gate.release_held()
                ):
                    continue
                long_timers += 1
                if report.status == "quiet" or report.navigations or long_timers > MAX_LONG_TIMERS:
                    return
                expression = call("settle", True)

    async def wait_for_frames(self) -> bool:
        """Wait for the subframes that are loading a document. Returns whether there were any."""
        loading, idle_since, waited = self._tab.loading_frames, self._clock.elapsed(), False
        # A held request may be a frame's own, and goes only once the page has settled without it.
        while loading and not self._gate.is_holding:
            waited = True
            if await self._drain(everything=False):
                idle_since = self._clock.elapsed()
            if self._clock.elapsed() - idle_since > NAVIGATION_GRACE:
                loading.clear()
            self._clock.check()
            await asyncio.sleep(GLANCE)
        return waited

    async def _wait_for_unseen_work(self) -> bool:
        """Wait for what no agent can count: modules, other frames and their requests, and answers on channels."""
        return (
            await self._drain(everything=True)
            or await self.wait_for_frames()
            or await self._gate.channels.wait_a_moment()
            or await self._wait_for_stragglers(everything=True)
        )

    async def _wait_for_modules(self) -> bool:
        return "lazy" in self._gate.messenger.conditions and await self._wait_for_stragglers(everything=False)

    async def _wait_for_stragglers(self, everything: bool) -> bool:
        """Wait for requests that the page has made, or is about to make, and that have not reached the gate yet."""
        if (seconds := self._gate.last_unseen_answer + UNSEEN_GRACE - monotonic()) > 0:
            await asyncio.sleep(seconds)
            return True
        # The browser looks up a request's cookies before it pauses it, so this answer comes after those requests.
        with suppress(ProtocolError, Hung):
            await self.wait(self._tab.main, self._tab.call("Network.getCookies", {"urls": [self._gate.navigation.url]}))
        return await self._drain(everything)

    async def _drain(self, everything: bool) -> bool:
        """Wait for the requests that the page cannot see. Returns whether there were any."""
        waited = False
        while pending := self._gate.pending(everything and not waited):
            waited = True
            while (await asyncio.wait(pending, timeout=TICK))[1]:
                self._clock.check()
        return waited

    async def _check_revival(self, frame: Frame) -> None:
        if self.hangs >= MAX_HANGS:
            raise PageStopped("unresponsive", "its scripts keep running without end")
        probe = self._tab.evaluate(frame, "0")
        if not (await asyncio.wait([probe], timeout=self._clock.script_timeout))[0]:
            probe.cancel()
            # If ending a script does not help, and neither does ending the next, no script is to blame.
            interruption = self._tab.connection.call("Runtime.terminateExecution", {}, frame.session)
            if not (await asyncio.wait([interruption], timeout=self._clock.script_timeout))[0]:
                raise BrowserCrashed("the page's renderer froze")
