"""Starts the first Chromium on this machine that will start, or reaches the one that the user named."""

import logging
import os
import re
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from ajaxspider.browser.context import NO_NETWORK, VIEWPORT
from ajaxspider.browser.executables import candidates
from ajaxspider.browser.launched import BrowserProvider, DidNotStart, Launched
from ajaxspider.errors import AjaxError

logger = logging.getLogger(__name__)

FLAGS = (
    "--block-new-web-contents",
    # The browser's own services, such as its updater, get no further than its pages.
    f"--proxy-server={NO_NETWORK['server']}",
    f"--proxy-bypass-list={NO_NETWORK['bypass']}",
    "--window-size={width},{height}".format(**VIEWPORT),
    "--screen-info={{{width}x{height}}}".format(**VIEWPORT),
    # WebGL runs in software. All else is drawn without it, which is cheaper.
    "--use-angle=swiftshader-webgl",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-threaded-animation",
    "--deny-permission-prompts",
    # There is a mouse, and a lazy frame loads wherever it is.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4,"
    "lazyLoadEnabled=false",
    "--enable-features=NetworkServiceInProcess2",
    # Each of the first four would replace a warm renderer or frame at every navigation. The gate decides about
    # private addresses, and the browser cannot, since it never sees where a response came from.
    "--disable-features=RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance,PaintHolding,"
    "LocalNetworkAccessChecks,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,Translate",
)
REMEDY = (
    "install chromium-headless-shell, run 'playwright install chromium', "
    "or set executable_path in PLAYWRIGHT_LAUNCH_OPTIONS"
)
_NO_SANDBOX = re.compile(r"no usable sandbox|sandboxing failed|suid sandbox|move to new namespace", re.I)


@dataclass(frozen=True)
class LaunchPlan:
    """What the settings say about the browser."""

    options: dict[str, Any]  # Playwright's launch options
    make_provider: Callable[[dict[str, Any]], BrowserProvider]  # for these launch options
    cdp_url: str | None = None
    cdp_headers: dict[str, str] = field(default_factory=dict)


async def launch(plan: LaunchPlan) -> Launched:
    if plan.cdp_url:
        async with _attempt(plan, {}) as remote:
            await remote.connect(plan.cdp_url, plan.cdp_headers)
        return remote
    failures = []
    for program in _programs(plan.options):
        try:
            return await _start(plan, _completed(plan.options) | {"executable_path": program})
        except DidNotStart as error:
            if program or "executable doesn't exist" not in str(error).lower():
                failures.append(f"{program or 'through Playwright'}: {str(error).splitlines()[0][:200]}")
                logger.debug("Chromium did not start (%s)", failures[-1])
    trouble = f"Chromium did not start ({'; '.join(failures)})" if failures else "No Chromium at PATH"
    raise AjaxError(f"{trouble}: {REMEDY}")


def _programs(options: dict[str, Any]) -> list[str | None]:
    """None leaves the choice to Playwright, which may know of one more."""
    if named := options.get("executable_path"):
        if not shutil.which(named):
            raise AjaxError(f"No Chromium at {named}: {REMEDY}")
        return [str(named)]
    return [*candidates(options.get("channel"), options.get("headless") is not False), None]


def _completed(options: dict[str, Any]) -> dict[str, Any]:
    return {
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),  # as root, Chromium refuses it
        "handle_sigint": False,  # Scrapy stops the crawl, and only then the browser
        "handle_sigterm": False,
        **options,
        "args": [*FLAGS, *options.get("args", ())],
    }


async def _start(plan: LaunchPlan, options: dict[str, Any]) -> Launched:
    try:
        async with _attempt(plan, options) as launched:
            await launched.start()
    except DidNotStart as error:
        if not options["chromium_sandbox"] or not _NO_SANDBOX.search(str(error)):
            raise
        launched = await _start(plan, options | {"chromium_sandbox": False})
        logger.warning("Chromium's sandbox cannot run on this machine, so pages will run without it")
    return launched


@asynccontextmanager
async def _attempt(plan: LaunchPlan, options: dict[str, Any]) -> AsyncIterator[Launched]:
    """Whatever has started is ended if the rest fails."""
    launched = Launched(plan.make_provider, options)
    try:
        yield launched
    except BaseException:
        await launched.end()
        raise
