"""A running Chromium: its contexts and tabs, and a watchdog for its health and memory."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Self

import psutil

from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.context import NO_NETWORK, VIEWPORT, Context, Profile
from ajaxspider.browser.launch import LaunchPlan, launch
from ajaxspider.browser.launched import CLOSE_TIMEOUT, Launched
from ajaxspider.browser.playwright_contexts import PlaywrightContexts
from ajaxspider.browser.tab import Tab, Window
from ajaxspider.errors import BrowserCrashed
from ajaxspider.page.limits import MAX_MEMORY

logger = logging.getLogger(__name__)

WATCH_INTERVAL = 1.0
FROZEN_AFTER = 10.0
TABS_PER_CONTEXT = 25  # what pages store in a context is freed only with it


class Chromium:
    """The engine for full pages. Tabs of one profile share a context, which is Playwright's only if it must be."""

    name = "chromium"

    def __init__(self, launched: Launched) -> None:
        self._launched = launched
        self._connection = launched.connection
        self._contexts: dict[Profile, Context] = {}
        self._playwright = PlaywrightContexts(launched.browser)
        self._opening = asyncio.Lock()
        self._last_memory_kill = -FROZEN_AFTER
        self._watchdog = asyncio.create_task(self._watch())

    @classmethod
    async def open(cls, plan: LaunchPlan) -> Self:
        return cls(await launch(plan))

    @property
    def alive(self) -> bool:
        return not self._connection.closed

    async def open_tab(self, profile: Profile) -> Tab:
        page, window = None, None
        async with self._opening:
            context = self._contexts.get(profile)
            if context is None or context.opened >= TABS_PER_CONTEXT:
                context = self._contexts[profile] = await self._open_context(profile)
            context.tabs += 1
            context.opened += 1
        if profile.needs_playwright:
            page, target = await self._playwright.open_page(context.id)
        else:
            target, window = await self._open_window(context)
        tab = Tab(self._connection, context, partial(self._close_tab, target, context))
        tab.page, tab.over_memory = page, lambda: monotonic() - self._last_memory_kill < 2 * WATCH_INTERVAL
        tab.window = Window(self._connection, window)
        await tab.attach(target)
        return tab

    async def close(self) -> None:
        self._watchdog.cancel()
        launched, healthy = self._launched, self.alive
        if healthy and launched.process is None:  # someone else's browser goes on running
            for context in self._contexts.values():
                await self._close_context(context)
        self._connection.close()
        await launched.end()

    async def _open_window(self, context: Context) -> tuple[str, int | None]:
        """Its target, and its id if it is minimised."""
        where = {"url": "about:blank", "browserContextId": context.id, "newWindow": True, **VIEWPORT}
        if not self._launched.is_unseen:
            return (await self._connection.call("Target.createTarget", where))["targetId"], None
        target = await self._connection.call("Target.createTarget", where | {"windowState": "minimized"})
        window = await self._connection.call("Browser.getWindowForTarget", target)
        return target["targetId"], window["windowId"]

    async def _open_context(self, profile: Profile) -> Context:
        if not profile.needs_playwright:
            offline = {"proxyServer": NO_NETWORK["server"], "proxyBypassList": NO_NETWORK["bypass"]}
            made = await self._connection.call("Target.createBrowserContext", offline | {"disposeOnDetach": True})
            id = made["browserContextId"]
            self._connection.send("Browser.setDownloadBehavior", {"behavior": "deny", "browserContextId": id})
            return Context(self._connection, id, profile)
        return Context(self._connection, await self._playwright.open(profile.context_options), profile)

    async def _close_tab(self, target: str, context: Context) -> None:
        context.tabs -= 1
        with suppress(ProtocolError, BrowserCrashed, TimeoutError):
            await asyncio.wait_for(self._connection.call("Target.closeTarget", {"targetId": target}), CLOSE_TIMEOUT)
        if context.tabs == 0:
            if self._contexts.get(context.profile) is context:
                del self._contexts[context.profile]
            await self._close_context(context)

    async def _close_context(self, context: Context) -> None:
        with suppress(ProtocolError, BrowserCrashed, TimeoutError):
            async with asyncio.timeout(CLOSE_TIMEOUT):
                if context.profile.needs_playwright:
                    await self._playwright.close(context.id)
                else:
                    await self._connection.call("Target.disposeBrowserContext", {"browserContextId": context.id})

    async def _watch(self) -> None:
        with suppress(BrowserCrashed):
            while True:
                await asyncio.sleep(WATCH_INTERVAL)
                try:
                    answer = await asyncio.wait_for(self._connection.call("SystemInfo.getProcessInfo"), FROZEN_AFTER)
                except TimeoutError:
                    logger.warning("Chromium has not answered for %d s, and will be replaced", FROZEN_AFTER)
                    return self._connection.close("the browser froze")
                except ProtocolError:  # a remote browser may keep this to itself
                    continue
                for entry in answer["processInfo"] if self._launched.process else ():
                    if entry["type"] == "renderer":
                        self._check_memory(entry["id"])

    def _check_memory(self, pid: int) -> None:
        """V8's own limit does not cover ArrayBuffers or the DOM."""
        with suppress(psutil.Error):
            renderer = psutil.Process(pid)
            if renderer.memory_info().rss > MAX_MEMORY and self._launched.process in renderer.parents():
                self._last_memory_kill = monotonic()
                renderer.kill()
