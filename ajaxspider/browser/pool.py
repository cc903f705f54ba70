"""Keeps tabs warm, sized to the machine, and replaces an engine that has died."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import Protocol

from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.context import Profile
from ajaxspider.browser.tab import Tab
from ajaxspider.errors import AjaxError, BrowserCrashed

TABS_PER_CORE = 4  # a page waits for its site for most of its time
GROW_AFTER = 1.0  # seconds in which no tab came free: they are waiting for sites, not computing
VISITS_PER_TAB = 200
OPEN_TIMEOUT = 60.0


class Engine(Protocol):
    name: str

    @property
    def alive(self) -> bool: ...

    async def open_tab(self, profile: Profile) -> Tab: ...

    async def close(self) -> None: ...


class Pool:
    """Lends the tabs of one engine to pages, first come first served. The engine starts with the first page."""

    def __init__(self, start: Callable[[], Awaitable[Engine]], max_tabs: int) -> None:
        self._start = start
        self._engine: Engine | None = None
        self._failure: AjaxError | None = None
        self._starting = asyncio.Lock()
        self._max_tabs = max_tabs
        self._size = min(max_tabs, TABS_PER_CORE * _cores())
        self._busy = 0
        self._line = asyncio.Lock()  # first come, first served
        self._freed = asyncio.Event()
        self._last_turnover = monotonic()
        self._alone = False
        self._idle: list[Tab] = []
        self._closing: set[asyncio.Future[None]] = set()

    @asynccontextmanager
    async def tab(self, profile: Profile, alone: bool = False) -> AsyncIterator[Tab]:
        """``alone`` is for a page under which the browser has died: if it is to blame, it takes no other along."""
        await self._admit(alone)
        tab = None
        try:
            tab = await self._take(profile)
            tab.visits += 1
            yield tab
        except BaseException:
            if tab:
                tab.spoiled = True
            raise
        finally:
            if tab:
                self._give_back(tab)
            self._busy -= 1
            self._alone = False
            self._last_turnover = monotonic()
            self._freed.set()

    async def close(self) -> None:
        async with self._starting:
            if engine := self._engine:
                self._engine = None
                await engine.close()
        await asyncio.gather(*self._closing)

    async def _admit(self, alone: bool) -> None:
        async with self._line:
            while self._busy and (alone or self._alone or not self._has_room()):
                self._freed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(GROW_AFTER / 4):
                        await self._freed.wait()
            self._busy += 1
            self._alone = alone

    def _has_room(self) -> bool:
        if self._busy < self._size:
            return True
        return self._busy < self._max_tabs and monotonic() - self._last_turnover > GROW_AFTER and not self._opening()

    def _opening(self) -> bool:
        return self._starting.locked()

    async def _take(self, profile: Profile) -> Tab:
        for tab in reversed(self._idle):
            if tab.context.profile == profile and not tab.crashed:
                self._idle.remove(tab)
                return tab
        try:
            engine = await self._running_engine()
            async with asyncio.timeout(OPEN_TIMEOUT):
                tab = await engine.open_tab(profile)
        except (TimeoutError, ProtocolError) as error:
            raise BrowserCrashed(f"the browser did not open a tab ({str(error) or 'no answer'})") from error
        self._last_turnover = monotonic()
        return tab

    async def _running_engine(self) -> Engine:
        async with self._starting:
            if self._failure:
                raise self._failure
            if self._engine and not self._engine.alive:
                dead, self._engine = self._engine, None
                await dead.close()
            if self._engine is None:
                try:
                    self._engine = await self._start()
                except AjaxError as error:
                    self._failure = error
                    raise
                self._last_turnover = monotonic()
            return self._engine

    def _give_back(self, tab: Tab) -> None:
        tab.retire_page()
        tab.spoiled |= tab.visits >= VISITS_PER_TAB
        self._idle.append(tab)
        surplus = self._idle[: max(0, len(self._idle) + self._busy - 1 - self._max_tabs)]
        for idle in [idle for idle in self._idle if idle.spoiled or idle in surplus]:
            self._idle.remove(idle)
            idle.detach()
            closing = asyncio.ensure_future(idle.dispose())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
