"""A Scrapy add-on that stores the text behind clicks and scrolling. The names below are its public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ajaxspider.addon import Addon
from ajaxspider.crawl.extensions.quietlog import QuietLog
from ajaxspider.crawl.fingerprints import IGNORED_PARAMETERS
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError, BrowserCrashed
from ajaxspider.items import PageItem
from ajaxspider.page.exploration import ControlReport, Edge, Event, Exploration, Link, Refusal, State
from ajaxspider.spiders.base import AjaxSpider
from ajaxspider.tasks.loader import TaskLoader

if TYPE_CHECKING:
    from ajaxspider.api.crawling import read_site, read_site_async
    from ajaxspider.api.reading import Page, read, read_async
    from ajaxspider.api.results import Crawl, Table, open_crawl
    from ajaxspider.crawl.frontier.scheduler import FrontierScheduler

__all__ = [
    "IGNORED_PARAMETERS",
    "Addon",
    "AjaxError",
    "AjaxResponse",
    "AjaxSpider",
    "BrowserCrashed",
    "ControlReport",
    "Crawl",
    "Edge",
    "Event",
    "Exploration",
    "FrontierScheduler",
    "Link",
    "Page",
    "PageItem",
    "QuietLog",
    "Refusal",
    "State",
    "Table",
    "TaskLoader",
    "open_crawl",
    "read",
    "read_async",
    "read_site",
    "read_site_async",
]
# The scheduler brings SQLAlchemy, which most commands do not need, and no crawl needs the functions.
_IMPORTED_ON_USE = {
    "FrontierScheduler": "crawl.frontier.scheduler",
    **dict.fromkeys(("Page", "read", "read_async"), "api.reading"),
    **dict.fromkeys(("read_site", "read_site_async"), "api.crawling"),
    **dict.fromkeys(("Crawl", "Table", "open_crawl"), "api.results"),
}

if not TYPE_CHECKING:  # where it would make every misspelt name valid

    def __getattr__(name: str) -> Any:
        if name in _IMPORTED_ON_USE:
            return getattr(import_module(f"ajaxspider.{_IMPORTED_ON_USE[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
