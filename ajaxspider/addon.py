"""The add-on: all the set-up that a Scrapy project needs."""

from importlib import import_module
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings
from scrapy.utils.python import global_object_name
from scrapy.utils.reactor import is_asyncio_reactor_installed, is_reactor_installed

from ajaxspider.crawl.internals import report_failure
from ajaxspider.errors import AjaxError

DEFAULTS = {
    "AJAX_ENGINE": "chromium",
    "AJAX_MAX_STATES": 1000,
    "AJAX_PAGE_TIMEOUT": 180,
}
COMPONENTS = {
    "DOWNLOADER_MIDDLEWARES": {
        "ajaxspider.crawl.downloadermiddlewares.parking.ParkingMiddleware": 55,
        "ajaxspider.crawl.downloadermiddlewares.checks.AjaxMiddleware": 60,
        "ajaxspider.crawl.downloadermiddlewares.unreachable.ReachMiddleware": 61,
        "ajaxspider.crawl.login.session.LoginMiddleware": 560,
        "ajaxspider.crawl.downloadermiddlewares.files.FilesMiddleware": 570,
        "ajaxspider.crawl.downloadermiddlewares.refusals.RefusalsMiddleware": 605,
        "ajaxspider.crawl.downloadermiddlewares.redirects.RedirectsMiddleware": 610,
        "ajaxspider.crawl.downloadermiddlewares.writes.WritesMiddleware": 620,
        "ajaxspider.crawl.downloadermiddlewares.update.UpdateMiddleware": 890,
        "ajaxspider.crawl.downloadermiddlewares.update.RevalidationMiddleware": 910,
    },
    "EXTENSIONS": {
        "ajaxspider.crawl.secrets.Secrets": 0,
        "ajaxspider.crawl.extensions.doubts.Doubts": 0,
        "ajaxspider.crawl.extensions.progress.Progress": 0,
        "ajaxspider.crawl.extensions.findings.Findings": 0,
        "ajaxspider.crawl.extensions.forms.SearchForms": 0,
        "ajaxspider.crawl.extensions.readonly.ReadOnlyReport": 0,
        "ajaxspider.crawl.download.transport.Transport": 0,
        "ajaxspider.crawl.services.Services": 0,
        "ajaxspider.crawl.extensions.startup.Startup": 0,
    },
    "ITEM_PIPELINES": {"ajaxspider.pipelines.StorePipeline": 900, "ajaxspider.crawl.secrets.SecretsPipeline": 1000},
    "SPIDER_MIDDLEWARES": {
        "ajaxspider.crawl.spidermiddlewares.session_lists.SessionListsMiddleware": 940,
        "ajaxspider.crawl.spidermiddlewares.articles.ArticlesMiddleware": 950,
        "ajaxspider.crawl.spidermiddlewares.states.StatesMiddleware": 10,
        "ajaxspider.crawl.spidermiddlewares.origin.OriginMiddleware": 20,
        "ajaxspider.crawl.spidermiddlewares.known_pages.KnownPagesMiddleware": 840,
        "ajaxspider.crawl.spidermiddlewares.offers.OffersMiddleware": 860,
        "ajaxspider.crawl.spidermiddlewares.searches.SearchesMiddleware": 870,
        "ajaxspider.crawl.spidermiddlewares.links.PurificationMiddleware": 850,
    },
}
REPLACED_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": (
        "ajaxspider.crawl.downloadermiddlewares.cookies.CookiesMiddleware"
    ),
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": (
        "ajaxspider.crawl.downloadermiddlewares.robots.RobotsMiddleware"
    ),
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": (
        "ajaxspider.crawl.downloadermiddlewares.redirects.MetaRefreshMiddleware"
    ),
}
HANDLER = "ajaxspider.crawl.handler.AjaxHandler"
FINGERPRINTER = "ajaxspider.crawl.fingerprints.Fingerprinter"
ASYNCIO_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"
# A crawl that cannot start, or only looks at a page, must not empty a feed or leave a trace in a store or a job.
TOUCH_NOTHING = {
    "FEEDS": {},
    "HTTPCACHE_ENABLED": False,
    "ITEM_PIPELINES": {"ajaxspider.pipelines.StorePipeline": None},
    "JOBDIR": None,
    "SCHEDULER": default_settings.SCHEDULER,
    "STATS_DUMP": False,
}


class Addon:
    def __init__(self, crawler: Crawler | None = None) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: BaseSettings) -> None:
        if self._crawler and not _runs_on_asyncio(settings):
            # Raised from here it would be a traceback.
            settings.setdict(TOUCH_NOTHING, priority="cmdline")
            self._crawler.signals.connect(self._refuse_reactor, signals.spider_opened)
            return
        # Importing this inspects every loaded module for each frame of the stack, so it is cheapest done first.
        import_module("scrapy.core.downloader.handlers.http11")
        settings.setdict(DEFAULTS, priority="addon")
        for setting, components in COMPONENTS.items():
            for path, order in components.items():
                settings[setting].setdefault(path, order)
        for stock, ours in REPLACED_MIDDLEWARES.items():
            _replace_middleware(settings, stock, ours)
        _wrap_handlers(settings)
        _wrap_fingerprinter(settings)
        settings.add_to_list("RETRY_EXCEPTIONS", "ajaxspider.errors.BrowserCrashed")

    def _refuse_reactor(self) -> None:
        assert self._crawler
        error = AjaxError(f"ajaxspider needs TWISTED_REACTOR to be {ASYNCIO_REACTOR}, which is Scrapy's default")
        report_failure(self._crawler, error)
        raise CloseSpider("ajax_error")


def _runs_on_asyncio(settings: BaseSettings) -> bool:
    if not settings.getbool("TWISTED_REACTOR_ENABLED"):
        return True
    if is_reactor_installed():
        return is_asyncio_reactor_installed()
    return bool(settings["TWISTED_REACTOR"] == ASYNCIO_REACTOR)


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
