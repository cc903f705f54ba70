"""Starts the engines as the settings say, and runs explorations in their tabs."""

import copy
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from ajaxspider.browser.context import Profile
from ajaxspider.browser.pool import Engine, Pool
from ajaxspider.explorer.explorer import Explorer, PageJob
from ajaxspider.explorer.planning.learning import MAX_LESSONS, SiteStats
from ajaxspider.page.exploration import Exploration

if TYPE_CHECKING:
    from ajaxspider.crawl.download.cookies import CookieBridge

MAX_SITES = 1000
DEFAULT_TABS = 16


class Engines:
    def __init__(self, settings: BaseSettings) -> None:
        tabs = settings.getint("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT") or settings.getint("CONCURRENT_REQUESTS")
        self._pools = {
            "chromium": Pool(partial(_start_chromium, settings), tabs or DEFAULT_TABS),
            "light": Pool(_start_lightpanda, tabs or DEFAULT_TABS),
        }
        self._site_stats: defaultdict[tuple[str, str], SiteStats] = defaultdict(SiteStats)

    async def explore(
        self, engine: str, job: PageJob, profile: Profile, cookies: "CookieBridge", alone: bool = False
    ) -> tuple[Exploration, int]:
        """Also returns how often the page asked for data."""
        async with self._pools[engine].tab(profile, alone) as tab:
            await tab.context.set_cookies(cookies.export())
            explorer = Explorer(tab, job, self._site_stats_of(engine, job.document.url))
            exploration = await explorer.run(engine)
            cookies.absorb(await tab.context.get_cookies())
        return exploration, explorer.reads

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.close()

    def _site_stats_of(self, engine: str, url: str) -> SiteStats:
        site = (engine, urlsplit(url).netloc)
        if len(self._site_stats[site]) > MAX_LESSONS:
            del self._site_stats[site]
        if len(self._site_stats) > MAX_SITES:
            del self._site_stats[next(iter(self._site_stats))]
        return self._site_stats[site]


async def _start_chromium(settings: BaseSettings) -> Engine:
    # Playwright takes a tenth of a second to import, which a crawl without a browser need not pay.
    from scrapy_playwright.handler import DEFAULT_BROWSER_PROVIDER, Config

    from ajaxspider.browser.chromium import Chromium

    config = copy.deepcopy(Config.from_settings(settings))
    return await Chromium.start(
        config, load_object(settings["PLAYWRIGHT_BROWSER_PROVIDER"] or DEFAULT_BROWSER_PROVIDER)
    )


async def _start_lightpanda() -> Engine:
    from ajaxspider.browser.lightpanda import Lightpanda

    return await Lightpanda.start()
