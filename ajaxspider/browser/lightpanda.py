"""The light engine: Lightpanda, a DOM and a JavaScript engine without layout, in a process of its own."""

import asyncio
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from ajaxspider.browser.cdp import Connection, SocketConnection
from ajaxspider.browser.context import NO_NETWORK, Context, Profile
from ajaxspider.browser.tab import Tab
from ajaxspider.errors import AjaxError, BrowserCrashed
from ajaxspider.page.limits import MAX_MEMORY

# The engine must not outlive us even if we are killed. This shell ends it when our end of its input closes.
GUARDIAN = '"$@" & read _; kill -9 $!; wait; rm -rf "$AJAX_SOCKET_FOLDER"'
FLAGS = (
    *("--cdp-max-connections", "256", "--cdp-max-message-size", str(256 << 20), "--disable-metrics"),
    *("--load-resources", "stylesheet", "--load-resources", "iframe", "--load-resources", "worker"),
    # What escapes the gate gets nowhere, and what waits for the host's pace is not given up.
    *("--http-proxy", NO_NETWORK["server"], "--block-cidrs", "0.0.0.0/0", "--block-cidrs", "::/0"),
    *("--http-timeout", "0"),
    *("--watchdog-ms", "10000", "--v8-max-heap-mb", str(MAX_MEMORY >> 20), "--log-level", "fatal"),
    # With incremental marking it would collect all garbage after every page.
    *("--v8-flags-unsafe", "--no-incremental-marking --single-threaded --min-semi-space-size=16 --no-flush-bytecode"),
)


class Lightpanda:
    name = "light"

    def __init__(self, guardian: "subprocess.Popen[bytes]", socket: Path) -> None:
        self.alive = True
        self._guardian = guardian
        self._socket = socket
        self._connections: set[Connection] = set()

    @classmethod
    async def start(cls) -> Self:
        package = find_spec("lightpanda")
        if package is None or package.origin is None or sys.platform == "win32":
            raise AjaxError("AJAX_ENGINE=light needs Linux or macOS, and the extra: pip install 'ajaxspider[light]'")
        folder = tempfile.mkdtemp(prefix="ajaxspider-")
        socket = Path(folder) / "cdp"
        command = [str(Path(package.origin).with_name("lightpanda")), "serve", "--unix-socket", str(socket), *FLAGS]
        guardian = subprocess.Popen(  # noqa: ASYNC220
            ["sh", "-c", GUARDIAN, "sh", *command],
            env=os.environ | {"LIGHTPANDA_DISABLE_TELEMETRY": "true", "AJAX_SOCKET_FOLDER": folder},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for Scrapy
        )
        engine = cls(guardian, socket)
        for _ in range(1000):
            with suppress(OSError):  # the socket's file is there before anything listens to it
                (await asyncio.open_unix_connection(socket))[1].close()
                return engine
            await asyncio.sleep(0.01)
        await engine.close()
        raise AjaxError("Lightpanda did not start; use AJAX_ENGINE=chromium")

    async def open_tab(self, profile: Profile) -> Tab:
        """It takes one page per connection."""
        try:
            connection = await SocketConnection.open("ws://127.0.0.1/", path=str(self._socket))
        except BrowserCrashed:
            self.alive = False
            raise
        self._connections.add(connection)
        id = (await connection.call("Target.createBrowserContext"))["browserContextId"]
        target = await connection.call("Target.createTarget", {"url": "about:blank", "browserContextId": id})
        tab = Tab(connection, Context(connection, id, profile), partial(self._close_tab, connection))
        await tab.attach(target["targetId"])
        return tab

    async def close(self) -> None:
        for connection in self._connections:
            connection.close()
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(self._guardian.communicate, timeout=3)

    async def _close_tab(self, connection: Connection) -> None:
        self._connections.discard(connection)
        connection.close()
