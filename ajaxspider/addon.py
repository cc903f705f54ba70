"""The add-on: all the set-up that a Scrapy project needs."""

from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.python import global_object_name

from ajaxspider.errors import AjaxError

DEFAULTS = {
    "AJAX_ENGINE": "chromium",
    "AJAX_MAX_STATES": 1000,
    "AJAX_PAGE_TIMEOUT": 180,
}
COMPONENTS = {
    "DOWNLOADER_MIDDLEWARES": {
        "ajaxspider.crawl.middleware.AjaxMiddleware": 60,
        "ajaxspider.crawl.reach.ReachMiddleware": 61,
        "ajaxspider.crawl.redirects.RedirectsMiddleware": 610,
    },
    "EXTENSIONS": {"ajaxspider.crawl.progress.Progress": 0, "ajaxspider.crawl.download.transport.Transport": 0},
    "ITEM_PIPELINES": {"ajaxspider.pipelines.StorePipeline": 900},
    "SPIDER_MIDDLEWARES": {
        "ajaxspider.crawl.articles.ArticlesMiddleware": 950,
        "ajaxspider.crawl.states.StatesMiddleware": 10,
        "ajaxspider.crawl.purification.PurificationMiddleware": 850,
    },
}
REPLACED_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": "ajaxspider.crawl.robots.RobotsMiddleware",
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": "ajaxspider.crawl.redirects.MetaRefreshMiddleware",
}
HANDLER = "ajaxspider.crawl.download.handler.AjaxHandler"
FINGERPRINTER = "ajaxspider.crawl.fingerprints.Fingerprinter"
ASYNCIO_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        if settings.getbool("TWISTED_REACTOR_ENABLED") and settings["TWISTED_REACTOR"] not in (ASYNCIO_REACTOR, None):
            raise AjaxError(f"ajaxspider needs TWISTED_REACTOR to be {ASYNCIO_REACTOR}, which is Scrapy's default")
        settings.setdict(DEFAULTS, priority="addon")
        for setting, components in COMPONENTS.items():
            for path, order in components.items():
                settings[setting].setdefault(path, order)
        for stock, ours in REPLACED_MIDDLEWARES.items():
            _replace_middleware(settings, stock, ours)
        _wrap_handlers(settings)
        _wrap_fingerprinter(settings)
        settings.add_to_list("RETRY_EXCEPTIONS", "ajaxspider.errors.BrowserCrashed")


def _replace_middleware(settings: BaseSettings, stock: str, ours: str) -> None:
    """Ours takes its place in the order. A project that turned it off, or has its own, keeps that."""
    middlewares = settings["DOWNLOADER_MIDDLEWARES"]
    key = next((key for key in middlewares if isinstance(key, type) and global_object_name(key) == stock), stock)
    order = middlewares[key] if key in middlewares else settings["DOWNLOADER_MIDDLEWARES_BASE"][stock]
    if order is not None:
        _overrule(middlewares, key, None)
        middlewares.setdefault(ours, order)


def _wrap_handlers(settings: BaseSettings) -> None:
    handlers = settings["DOWNLOAD_HANDLERS"]
    if HANDLER in handlers.values():
        return
    enabled = [scheme for scheme in ("http", "https") if scheme not in handlers or handlers[scheme]]
    settings.set("_AJAX_WRAPPED_HANDLERS", {scheme: handlers[scheme] for scheme in enabled}, priority="addon")
    for scheme in enabled:
        _overrule(handlers, scheme, HANDLER)


def _wrap_fingerprinter(settings: BaseSettings) -> None:
    if (own := settings["REQUEST_FINGERPRINTER_CLASS"]) != FINGERPRINTER:
        settings.set("_AJAX_WRAPPED_FINGERPRINTER", own, priority="addon")
        _overrule(settings, "REQUEST_FINGERPRINTER_CLASS", FINGERPRINTER)


def _overrule(settings: BaseSettings, name: Any, value: object) -> None:
    # Without a reactor, Scrapy sets its default handlers at the project's priority, after the add-ons.
    settings.set(name, value, priority=max(settings.getpriority(name) or 0, SETTINGS_PRIORITIES["project"]))
