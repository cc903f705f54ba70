"""Runs Playwright where it can start its driver. On Windows, Scrapy's event loop cannot start a process."""

import asyncio
import platform
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


def is_windows() -> bool:
    return platform.system() == "Windows"


async def in_playwright(work: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine that uses Playwright's objects."""
    return await (asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _own_loop())) if is_windows() else work)


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    loop: asyncio.AbstractEventLoop = getattr(asyncio, "ProactorEventLoop", asyncio.SelectorEventLoop)()
    threading.Thread(target=loop.run_forever, name="playwright", daemon=True).start()
    return loop
