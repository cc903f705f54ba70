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
    from ajaxspider.api.reading import Page, read, read_async
    from ajaxspider.crawl.frontier.scheduler import FrontierScheduler

__all__ = [
    "IGNORED_PARAMETERS",
    "Addon",
    "AjaxError",
    "AjaxResponse",
    "AjaxSpider",
    "BrowserCrashed",
    "ControlReport",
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
    "TaskLoader",
    "read",
    "read_async",
]

if not TYPE_CHECKING:  # where it would make every misspelt name valid

    def __getattr__(name: str) -> Any:
        """The scheduler brings SQLAlchemy, which most commands do not need, and no crawl needs ``read``."""
        if name == "FrontierScheduler":
            return getattr(import_module("ajaxspider.crawl.frontier.scheduler"), name)
        if name in ("Page", "read", "read_async"):
            return getattr(import_module("ajaxspider.api.reading"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
