"""Who a tab is: its cookies, storage and user agent. Tabs are shared only among pages with the same profile."""

import asyncio
import json
import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ajaxspider.browser.cdp import Connection, Params, ProtocolError

VIEWPORT = {"width": 1280, "height": 900}
# The browser's own connections go here, where nothing listens, so that what escapes the gate gets nowhere.
NO_NETWORK = {"server": "http://127.0.0.1:1", "bypass": "<-loopback>"}

CookieName = tuple[str, str, str]


@dataclass(frozen=True)
class Profile:
    key: Hashable
    user_agent: str = ""
    needs_playwright: bool = False  # for page methods, or options of a context
    context_options: dict[str, Any] = field(default_factory=dict, compare=False)
    storage: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict, compare=False)  # by origin and area
    accept_language: str = ""  # scripts see it as navigator.languages


class Context:
    """A browser context. It remembers its cookies, so that only changes have to be sent."""

    def __init__(self, connection: Connection, id: str, profile: Profile) -> None:
        self.id = id
        self.profile = profile
        self.tabs = 0
        self.opened = 0
        self._connection = connection
        self._cookies: dict[CookieName, Params] = {}
        self._rejected: dict[CookieName, Params] = {}  # by the browser, whose rules are stricter than Scrapy's
        self._syncing = asyncio.Lock()

    def emulation(self) -> list[tuple[str, Params]]:
        profile = self.profile
        identity = {"userAgent": profile.user_agent}
        if profile.accept_language and "locale" not in profile.context_options:
            identity["acceptLanguage"] = re.sub(r";[^,]*|\s", "", profile.accept_language)  # without the weights
        return [("Emulation.setUserAgentOverride", identity)] if any(identity.values()) else []

    def script(self) -> str:
        """Restores a login's localStorage and sessionStorage, without overwriting what pages have stored since."""
        if not self.profile.storage:
            return ""
        areas = f"Object.entries({json.dumps(self.profile.storage)}[self.origin] ?? {{}})"
        restore = "if (self[area].getItem(name) === null) self[area].setItem(name, items[name])"
        return f"for (const [area, items] of {areas}) for (const name in items) {restore};\n"

    async def set_cookies(self, cookies: list[Params]) -> None:
        """Make these the context's cookies. One that the browser rejects costs only itself."""
        async with self._syncing:
            wanted, known = _by_name(cookies), self._rejected | self._cookies
            changes = [it for name, it in wanted.items() if name not in known or known[name]["value"] != it["value"]]
            deletions = [
                {
                    "domain": domain,
                    "path": path,
                    "name": name,
                    "value": it["value"],
                    "secure": it["secure"],
                    "expires": 1,
                }
                for (domain, path, name), it in self._cookies.items()
                if (domain, path, name) not in wanted
            ]
            if changes or deletions:
                await self._send(changes + deletions)
                await self._read()
            self._rejected = {name: cookie for name, cookie in wanted.items() if name not in self._cookies}

    async def get_cookies(self) -> list[Params]:
        """With those that the browser rejected, which must not look as if a page had deleted them."""
        async with self._syncing:
            await self._read()
            self._rejected = {name: cookie for name, cookie in self._rejected.items() if name not in self._cookies}
            return [*self._rejected.values(), *self._cookies.values()]

    async def _send(self, cookies: list[Params]) -> None:
        try:
            await self._connection.call("Storage.setCookies", {"cookies": cookies, "browserContextId": self.id})
        except ProtocolError:  # the browser takes all of a batch or none
            for cookie in cookies:
                with suppress(ProtocolError):
                    await self._connection.call(
                        "Storage.setCookies", {"cookies": [cookie], "browserContextId": self.id}
                    )

    async def _read(self) -> None:
        answer = await self._connection.call("Storage.getCookies", {"browserContextId": self.id})
        self._cookies = _by_name(answer["cookies"])


def _by_name(cookies: list[Params]) -> dict[CookieName, Params]:
    return {(cookie["domain"], cookie["path"], cookie["name"]): cookie for cookie in cookies}
