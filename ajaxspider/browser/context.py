"""Who a tab is: its cookies, storage and user agent. Tabs are shared only among pages with the same profile."""

import json
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ajaxspider.browser.cdp import Connection, Params

VIEWPORT = {"width": 1280, "height": 900}
# The browser's own connections go here, where nothing listens, so that what escapes the gate gets nowhere.
NO_NETWORK = {"server": "http://127.0.0.1:1", "bypass": "<-loopback>"}


@dataclass(frozen=True)
class Profile:
    key: Hashable
    user_agent: str = ""
    needs_playwright: bool = False  # for page methods, or options of a context
    context_options: dict[str, Any] = field(default_factory=dict, compare=False)
    local_storage: dict[str, dict[str, str]] = field(default_factory=dict, compare=False)


class Context:
    """A browser context. It remembers its cookies, so that only changes have to be sent."""

    def __init__(self, connection: Connection, id: str, profile: Profile) -> None:
        self.id = id
        self.profile = profile
        self.tabs = 0
        self.opened = 0
        self._connection = connection
        self._cookies: dict[tuple[str, str, str], str] = {}

    def emulation(self) -> list[tuple[str, Params]]:
        agent = self.profile.user_agent
        return [("Emulation.setUserAgentOverride", {"userAgent": agent})] if agent else []

    def script(self) -> str:
        """Restores a login's localStorage, without overwriting what pages have stored since."""
        if not self.profile.local_storage:
            return ""
        saved = f"Object.entries({json.dumps(self.profile.local_storage)}[location.origin] ?? {{}})"
        return f"for (const [k, v] of {saved}) if (localStorage.getItem(k) === null) localStorage.setItem(k, v);\n"

    async def set_cookies(self, cookies: list[Params]) -> None:
        wanted = {_name(cookie): cookie for cookie in cookies}
        changes = [cookie for name, cookie in wanted.items() if self._cookies.get(name) != cookie["value"]]
        changes += [
            {"domain": domain, "path": path, "name": name, "value": "", "expires": 1}
            for domain, path, name in self._cookies.keys() - wanted.keys()
            if not name.startswith("__") and name  # these need attributes that are not remembered
        ]
        self._cookies = {name: cookie["value"] for name, cookie in wanted.items()}
        if changes:
            await self._connection.call("Storage.setCookies", {"cookies": changes, "browserContextId": self.id})

    async def get_cookies(self) -> list[Params]:
        answer = await self._connection.call("Storage.getCookies", {"browserContextId": self.id})
        cookies: list[Params] = answer["cookies"]
        self._cookies = {_name(cookie): cookie["value"] for cookie in cookies}
        return cookies


def _name(cookie: Params) -> tuple[str, str, str]:
    return cookie["domain"], cookie["path"], cookie["name"]
