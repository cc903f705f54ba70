"""Starts the engines as the settings say, and runs explorations in their tabs."""

from functools import partial
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from ajaxspider.browser.cdp import Params
from ajaxspider.browser.context import Profile
from ajaxspider.browser.pool import Engine, Pool
from ajaxspider.crawl.rendering.shortcut import Reading
from ajaxspider.explorer.explorer import Explorer, PageJob
from ajaxspider.site.switches import is_setting

if TYPE_CHECKING:
    from ajaxspider.crawl.download.cookies import CookieBridge

DEFAULT_TABS = 16


class Engines:
    """A pool of tabs for each browser. Neither starts before a page needs it."""

    def __init__(self, settings: BaseSettings) -> None:
        tabs = settings.getint("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT") or settings.getint("CONCURRENT_REQUESTS")
        self._pools = {
            "chromium": Pool(partial(_start_chromium, settings), tabs or DEFAULT_TABS),
            "light": Pool(_start_lightpanda, tabs or DEFAULT_TABS),
        }

    async def explore(
        self, engine: str, job: PageJob, profile: Profile, cookies: "CookieBridge", alone: bool, aside: bool
    ) -> Reading:
        """A page runs ``alone`` if the browser has died under it. A run ``aside`` leaves no cookie."""
        async with self._pools[engine].tab(profile, alone) as tab:
            await tab.context.set_cookies(before := cookies.export())
            explorer = Explorer(tab, job)
            exploration = await explorer.run(engine)
            if not aside:
                cookies.absorb(_with_settings_of(before, await tab.context.get_cookies()))
        return Reading(exploration, explorer.exchanges)

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.close()


def _with_settings_of(before: list[Params], after: list[Params]) -> list[Params]:
    """The cookies after a visit, with the language, skin and layout as they were, whatever a control has set."""
    settings = [cookie for cookie in before if is_setting(cookie["name"], cookie["value"])]
    names = {cookie["name"] for cookie in settings}
    return settings + [it for it in after if it["name"] not in names and not is_setting(it["name"], it["value"])]


async def _start_chromium(settings: BaseSettings) -> Engine:
    # Playwright takes a tenth of a second to import, which a crawl without a browser need not pay.
    from ajaxspider.browser.chromium import Chromium
    from ajaxspider.crawl.download.browser_settings import launch_plan

    return await Chromium.open(launch_plan(settings))


async def _start_lightpanda() -> Engine:
    from ajaxspider.browser.lightpanda import Lightpanda

    return await Lightpanda.start()
