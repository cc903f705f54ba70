"""One Chromium, started or reached through a scrapy-playwright browser provider, with our own connection to it."""

import asyncio
import json
import os
import re
import shutil
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol
from urllib.request import ProxyHandler, Request, build_opener

import psutil
from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError

from ajaxspider.browser.cdp import Connection, SocketConnection
from ajaxspider.browser.playwright_loop import in_playwright, is_windows
from ajaxspider.browser.shared_pipe import SharedPipe
from ajaxspider.errors import AjaxError, BrowserCrashed

CLOSE_TIMEOUT = 3.0
START_TIMEOUT = 15.0
_PRINTED = re.compile(r"\[pid=\d+\]\[err\] (.+)")


class BrowserProvider(Protocol):
    """The part of scrapy-playwright's interface that is used here."""

    async def start(self) -> None: ...

    async def launch_browser(self) -> Browser: ...

    async def close(self) -> None: ...


class DidNotStart(Exception):
    """The message's first line is what the program printed, or else what became of it."""


class Launched:
    """Call ``start`` or ``connect``, and in any case ``end``. Await the browser's methods through ``in_playwright``."""

    browser: Browser
    connection: Connection

    def __init__(self, make_provider: Callable[[dict[str, Any]], BrowserProvider], options: dict[str, Any]) -> None:
        self.process: psutil.Process | None = None  # None for a browser that is not ours
        self.is_unseen = False  # it is ours and headless, so nobody minds what becomes of its windows
        self._options = dict(options)  # the provider reads them when it launches
        self._provider = make_provider(self._options)
        self._pipe: SharedPipe | None = None
        self._profile: Path | None = None
        self._socket_folder: Path | None = None  # which a full browser makes, and removes only in an orderly exit
        self._driver: psutil.Process | None = None

    async def start(self) -> None:
        options = self._options
        await self._start_driver()
        if options["executable_path"] and not is_windows():
            self._pipe = SharedPipe(options["executable_path"])
        pipe = self._pipe if self._pipe and self._pipe.can_run else None
        if pipe:
            options["executable_path"] = str(pipe.stand_in)
        else:
            options["args"] = [*options["args"], "--remote-debugging-port=0"]
        # The limit is kept here, since Playwright would wait as long again for a frozen browser to close.
        seconds, options["timeout"] = options.get("timeout", START_TIMEOUT * 1000) / 1000, 0
        try:
            async with asyncio.timeout(seconds or None):
                await in_playwright(self._launch())
                self._find_processes(pipe.pid if pipe else await in_playwright(self._browser_pid()))
                self.connection = pipe.connection if pipe else await SocketConnection.open(await self._local_endpoint())
        except TimeoutError:
            self._find_processes(pipe.pid if pipe else None)
            raise DidNotStart(f"it did not answer within {seconds:g} s") from None
        except PlaywrightError as error:
            raise DidNotStart("\n".join([*_PRINTED.findall(error.message), error.message])) from None
        except BrowserCrashed as error:
            raise DidNotStart(str(error)) from None
        self.is_unseen = options.get("headless") is not False

    async def connect(self, url: str, headers: dict[str, str]) -> None:
        await self._start_driver()
        try:
            self.browser = await in_playwright(self._provider.launch_browser())
            endpoint = await asyncio.to_thread(_remote_endpoint, url, headers)
            self.connection = await SocketConnection.open(endpoint, headers)
        except (PlaywrightError, BrowserCrashed, OSError, KeyError, ValueError):
            # Neither the address nor the error is shown, as both may hold a token.
            raise AjaxError("No Chromium answers at the address in PLAYWRIGHT_CDP_URL") from None

    async def end(self) -> None:
        """Nothing in the browser is worth an orderly exit, and a frozen one would never make it."""
        if self.process:
            _kill_browser(self.process)
        if self._pipe:
            self._pipe.close()
        with suppress(PlaywrightError, TimeoutError, OSError):
            await asyncio.wait_for(in_playwright(self._provider.close()), CLOSE_TIMEOUT)
        if self._driver:
            with suppress(psutil.Error):
                self._driver.kill()  # it has gone by now, unless it is frozen
        if self._profile:
            shutil.rmtree(self._profile, ignore_errors=True)
        if self._socket_folder:
            _remove_socket(self._socket_folder)

    async def _start_driver(self) -> None:
        try:
            await in_playwright(self._provider.start())
        except OSError as error:
            raise AjaxError(f"Playwright's driver did not start: {error}") from None

    async def _launch(self) -> None:
        # Nothing is downloaded or traced, and a driver that is killed would leave its own empty folder behind.
        with TemporaryDirectory(prefix="ajaxspider-") as unused:
            self._options.setdefault("artifacts_dir", unused)
            self.browser = await self._provider.launch_browser()

    async def _browser_pid(self) -> int:
        session = await self.browser.new_browser_cdp_session()
        running = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        return int(next(entry["id"] for entry in running if entry["type"] == "browser"))

    def _find_processes(self, pid: int | None) -> None:
        if pid is None:
            return
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            self._driver = driver = next((above for above in process.parents() if above.ppid() == os.getpid()), None)
            # Debian starts Chromium through a shell script, which then heads its processes.
            self.process = next((above for above in process.parents() if driver and above.parent() == driver), process)
            if flag := next((flag for flag in process.cmdline() if "--user-data-dir=" in flag), None):
                self._profile = Path(flag.partition("--user-data-dir=")[2].partition(" --")[0])
                with suppress(OSError):
                    self._socket_folder = (self._profile / "SingletonSocket").readlink().parent

    async def _local_endpoint(self) -> str:
        while self._profile:
            with suppress(OSError, ValueError):
                port, path = (self._profile / "DevToolsActivePort").read_text().split()
                return f"ws://127.0.0.1:{port}{path}"
            await asyncio.sleep(0.01)
        raise DidNotStart("it exited")


def _kill_browser(browser: psutil.Process) -> None:
    # Playwright makes it the leader of a group, which still holds a frozen renderer after the browser has died.
    if hasattr(os, "killpg") and (browser.is_running() or not psutil.pid_exists(browser.pid)):
        with suppress(OSError):
            os.killpg(browser.pid, signal.SIGKILL)
    with suppress(psutil.Error):
        for process in (browser, *browser.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()


def _remove_socket(folder: Path) -> None:
    """A link named the folder, so nothing else in it is touched."""
    with suppress(OSError):
        for name in ("SingletonSocket", "SingletonCookie"):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


def _remote_endpoint(url: str, headers: dict[str, str]) -> str:
    if url.startswith("ws"):
        return url
    request = Request(f"{url.rstrip('/')}/json/version", headers=headers)
    with build_opener(ProxyHandler({})).open(request, timeout=20) as response:
        return str(json.load(response)["webSocketDebuggerUrl"])
