"""The contexts and pages that Playwright has to open: those with its options, or for its page methods."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from playwright.async_api import Browser, BrowserContext, Page
from playwright.async_api import Error as PlaywrightError

from ajaxspider.browser.context import NO_NETWORK, VIEWPORT
from ajaxspider.browser.playwright_loop import in_playwright
from ajaxspider.errors import AjaxError, BrowserCrashed

T = TypeVar("T")


class PlaywrightContexts:
    """Knows them by the ids that they have in the DevTools protocol. Playwright's errors become BrowserCrashed."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._contexts: dict[str, BrowserContext] = {}

    async def open(self, options: dict[str, Any]) -> str:
        if "user_data_dir" in options:
            raise AjaxError("A persistent context (user_data_dir) cannot be used: keep the login in AJAX_LOGIN")
        return await _run(self._open(options))

    async def open_page(self, id: str) -> tuple[Page, str]:
        """The page and its target."""
        page, target = await _run(_new_page(self._contexts[id]))
        return page, target["targetId"]

    async def close(self, id: str) -> None:
        if context := self._contexts.pop(id, None):
            with suppress(BrowserCrashed):
                await _run(context.close())

    async def _open(self, options: dict[str, Any]) -> str:
        options = {"viewport": VIEWPORT, **options, "proxy": NO_NETWORK, "accept_downloads": False}
        try:
            context = await self._browser.new_context(**options)
        except (TypeError, OSError) as error:
            raise AjaxError(f"A context in PLAYWRIGHT_CONTEXTS cannot be used: {error}") from None
        probe, target = await _new_page(context)
        await probe.close()
        id: str = target["browserContextId"]
        self._contexts[id] = context
        return id


async def _new_page(context: BrowserContext) -> tuple[Page, dict[str, Any]]:
    page = await context.new_page()
    session = await context.new_cdp_session(page)
    return page, (await session.send("Target.getTargetInfo"))["targetInfo"]


async def _run(work: Coroutine[Any, Any, T]) -> T:
    try:
        return await in_playwright(work)
    except PlaywrightError as error:
        raise BrowserCrashed(error.message.splitlines()[0]) from error
