"""Finds, starts and ends Chromium through a scrapy-playwright browser provider."""

import asyncio
import json
import logging
import os
import shutil
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol
from urllib.request import ProxyHandler, Request, build_opener

import psutil
from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError

from ajaxspider.errors import AjaxError

logger = logging.getLogger(__name__)

CLOSE_TIMEOUT = 3.0
EXECUTABLES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
FLAGS = (
    "--remote-debugging-port=0",
    "--block-new-web-contents",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-threaded-animation",
    "--enable-features=NetworkServiceInProcess2",
    # Each of the first four would replace a warm renderer or frame at every navigation. The gate decides about
    # private addresses, and the browser cannot, since it never sees where a response came from.
    "--disable-features=RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance,PaintHolding,"
    "LocalNetworkAccessChecks,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,Translate",
)


class BrowserProvider(Protocol):
    """The part of scrapy-playwright's interface that is used here."""

    async def start(self) -> None: ...

    async def launch_browser(self) -> Browser: ...

    async def close(self) -> None: ...


@dataclass
class Launched:
    provider: BrowserProvider
    browser: Browser
    endpoint: str
    headers: dict[str, str]
    process: psutil.Process | None  # None for a browser on another machine
    profile: Path | None
    is_unseen: bool = False  # it is ours and headless, so nobody minds what becomes of its windows
    driver: psutil.Process | None = None  # Playwright's

    async def end(self) -> None:
        """Nothing in the browser is worth an orderly exit, and a frozen one would never make it."""
        if self.process:
            _kill_browser(self.process)
        with suppress(PlaywrightError, TimeoutError, OSError):
            await asyncio.wait_for(self.provider.close(), CLOSE_TIMEOUT)
        if self.driver:
            with suppress(psutil.Error):
                self.driver.kill()  # it has gone by now, unless it is frozen
        if self.profile:
            shutil.rmtree(self.profile, ignore_errors=True)


def _kill_browser(browser: psutil.Process) -> None:
    # Playwright makes it the leader of a group, which still holds a frozen renderer after the browser has died.
    if hasattr(os, "killpg") and (browser.is_running() or not psutil.pid_exists(browser.pid)):
        with suppress(OSError):
            os.killpg(browser.pid, signal.SIGKILL)
    with suppress(psutil.Error):
        for process in (browser, *browser.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()


async def launch(config: Any, make_provider: Callable[[Any], BrowserProvider]) -> Launched:
    """``config`` is scrapy-playwright's. Its launch options are completed in place."""
    if config.browser_type_name != "chromium" or config.connect_url:
        raise AjaxError("ajaxspider needs Chromium, started here or reached by PLAYWRIGHT_CDP_URL")
    _complete(config.launch_options)
    provider = make_provider(config)
    try:
        await provider.start()
    except OSError as error:
        raise AjaxError(f"Playwright's driver did not start: {error}") from None
    try:
        if config.cdp_url:
            return await _connect(provider, config.cdp_url, config.cdp_kwargs.get("headers") or {})
        # Nothing is downloaded or traced, and a driver that is killed would leave its own empty folder behind.
        with TemporaryDirectory(prefix="ajaxspider-") as unused:
            config.launch_options.setdefault("artifacts_dir", unused)
            browser = await _launch_browser(provider, config.launch_options)
        return await _find_local(provider, browser, config.launch_options.get("headless") is not False)
    except BaseException:
        await provider.close()
        raise


def _complete(options: dict[str, Any]) -> None:
    names = EXECUTABLES[1:] if options.get("headless") is False else EXECUTABLES
    if "channel" not in options and not options.get("executable_path"):
        options["executable_path"] = next(filter(None, map(shutil.which, names)), None)
    options["args"] = list(dict.fromkeys((*FLAGS, *options.get("args", ()))))
    # Chromium refuses to run as root with its sandbox.
    options.setdefault("chromium_sandbox", not (hasattr(os, "geteuid") and os.geteuid() == 0))
    for name in ("sigint", "sigterm"):  # Scrapy stops the crawl, and only then the browser
        options.setdefault(f"handle_{name}", False)


async def _launch_browser(provider: BrowserProvider, options: dict[str, Any]) -> Browser:
    try:
        browser = await provider.launch_browser()
    except PlaywrightError as error:
        said = error.message.lower()
        if options["chromium_sandbox"] and ("no usable sandbox" in said or "sandboxing failed" in said):
            logger.warning("Chromium's sandbox cannot run on this machine, so pages will run without it")
            options["chromium_sandbox"] = False
            return await _launch_browser(provider, options)
        if "executable doesn't exist" in said:
            where = options.get("executable_path") or "PATH"
            raise AjaxError(
                f"No Chromium at {where}: install chromium-headless-shell, run 'playwright install chromium', "
                "or set executable_path in PLAYWRIGHT_LAUNCH_OPTIONS"
            ) from None
        raise AjaxError(f"Chromium did not start: {error.message.splitlines()[0]}") from None
    return browser


async def _find_local(provider: BrowserProvider, browser: Browser, headless: bool) -> Launched:
    session = await browser.new_browser_cdp_session()
    running = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    process = psutil.Process(next(entry["id"] for entry in running if entry["type"] == "browser"))
    flag = next(flag for flag in process.cmdline() if "--user-data-dir=" in flag)
    profile = Path(flag.partition("--user-data-dir=")[2].partition(" --")[0])
    address = profile / "DevToolsActivePort"
    while len(lines := address.read_text().split() if address.exists() else []) < 2:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    driver = next((above for above in process.parents() if above.ppid() == os.getpid()), None)
    if driver:  # Debian starts Chromium through a shell script, which then heads its processes
        process = next((above for above in process.parents() if above.parent() == driver), process)
    return Launched(provider, browser, f"ws://127.0.0.1:{lines[0]}{lines[1]}", {}, process, profile, headless, driver)


async def _connect(provider: BrowserProvider, url: str, headers: dict[str, str]) -> Launched:
    try:
        browser = await provider.launch_browser()
        endpoint = await asyncio.to_thread(_remote_endpoint, url, headers)
    except (PlaywrightError, OSError, KeyError, ValueError):
        # Neither the address nor the error is shown, as both may hold a token.
        raise AjaxError("No Chromium answers at the address in PLAYWRIGHT_CDP_URL") from None
    return Launched(provider, browser, endpoint, headers, None, None)


def _remote_endpoint(url: str, headers: dict[str, str]) -> str:
    if url.startswith("ws"):
        return url
    request = Request(f"{url.rstrip('/')}/json/version", headers=headers)
    with build_opener(ProxyHandler({})).open(request, timeout=20) as response:
        return str(json.load(response)["webSocketDebuggerUrl"])
