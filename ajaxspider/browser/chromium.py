"""A running Chromium: its contexts and tabs, and a watchdog for its health and memory."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any, Self

import psutil
from playwright.async_api import BrowserContext
from playwright.async_api import Error as PlaywrightError

from ajaxspider.browser.cdp import Connection, ProtocolError
from ajaxspider.browser.context import NO_NETWORK, VIEWPORT, Context, Profile
from ajaxspider.browser.launch import CLOSE_TIMEOUT, Launched, launch
from ajaxspider.browser.tab import Tab, Window
from ajaxspider.errors import AjaxError, BrowserCrashed
from ajaxspider.page.limits import MAX_MEMORY

logger = logging.getLogger(__name__)

WATCH_INTERVAL = 1.0
FROZEN_AFTER = 10.0
TABS_PER_CONTEXT = 25  # what pages store in a context is freed only with it


class Chromium:
    name = "chromium"

    def __init__(self, launched: Launched, connection: Connection) -> None:
        self._launched = launched
        self._connection = connection
        self._contexts: dict[Profile, Context] = {}
        self._playwright_contexts: dict[str, BrowserContext] = {}
        self._opening = asyncio.Lock()
        self._last_memory_kill = -FROZEN_AFTER
        self._watchdog = asyncio.create_task(self._watch())

    @classmethod
    async def start(cls, config: Any, make_provider: Callable[[Any], Any]) -> Self:
        launched = await launch(config, make_provider)
        return cls(launched, await Connection.open(launched.endpoint, launched.headers))

    @property
    def alive(self) -> bool:
        return not self._connection.closed

    async def open_tab(self, profile: Profile) -> Tab:
        page, window = None, None
        try:
            async with self._opening:
                context = self._contexts.get(profile)
                if context is None or context.opened >= TABS_PER_CONTEXT:
                    context = self._contexts[profile] = await self._open_context(profile)
                context.tabs += 1
                context.opened += 1
            if profile.needs_playwright:
                page = await self._playwright_contexts[context.id].new_page()
                session = await page.context.new_cdp_session(page)
                target = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
            else:
                target, window = await self._open_window(context)
        except PlaywrightError as error:
            raise BrowserCrashed(error.message.splitlines()[0]) from error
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
        if "user_data_dir" in profile.context_options:
            raise AjaxError("A persistent context (user_data_dir) cannot be used: keep the login in AJAX_LOGIN")
        options = {"viewport": VIEWPORT, **profile.context_options, "proxy": NO_NETWORK, "accept_downloads": False}
        try:
            theirs = await self._launched.browser.new_context(**options)
        except (TypeError, OSError) as error:
            raise AjaxError(f"A context in PLAYWRIGHT_CONTEXTS cannot be used: {error}") from None
        probe = await theirs.new_page()
        session = await theirs.new_cdp_session(probe)
        id = (await session.send("Target.getTargetInfo"))["targetInfo"]["browserContextId"]
        await probe.close()
        self._playwright_contexts[id] = theirs
        return Context(self._connection, id, profile)

    async def _close_tab(self, target: str, context: Context) -> None:
        context.tabs -= 1
        with suppress(ProtocolError, BrowserCrashed, TimeoutError):
            await asyncio.wait_for(self._connection.call("Target.closeTarget", {"targetId": target}), CLOSE_TIMEOUT)
        if context.tabs == 0:
            if self._contexts.get(context.profile) is context:
                del self._contexts[context.profile]
            await self._close_context(context)

    async def _close_context(self, context: Context) -> None:
        theirs = self._playwright_contexts.pop(context.id, None)
        with suppress(ProtocolError, BrowserCrashed, PlaywrightError, TimeoutError):
            async with asyncio.timeout(CLOSE_TIMEOUT):
                if theirs:
                    await theirs.close()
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
