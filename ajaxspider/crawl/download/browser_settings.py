"""Reads scrapy-playwright's settings into a plan for starting Chromium."""

from functools import partial

from scrapy.settings import BaseSettings

from ajaxspider.browser.launch import LaunchPlan
from ajaxspider.crawl import internals
from ajaxspider.errors import AjaxError


def launch_plan(settings: BaseSettings) -> LaunchPlan:
    if (settings["PLAYWRIGHT_BROWSER_TYPE"] or "chromium") != "chromium" or settings["PLAYWRIGHT_CONNECT_URL"]:
        raise AjaxError("ajaxspider needs Chromium, started here or reached by PLAYWRIGHT_CDP_URL")
    return LaunchPlan(
        settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS"),
        partial(internals.browser_provider, settings),
        settings["PLAYWRIGHT_CDP_URL"],
        settings.getdict("PLAYWRIGHT_CDP_KWARGS").get("headers") or {},
    )
