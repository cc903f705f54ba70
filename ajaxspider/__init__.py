"""A Scrapy add-on that stores the text behind clicks and scrolling. The names below are its public API."""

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
    "PageItem",
    "QuietLog",
    "Refusal",
    "State",
    "TaskLoader",
]

if not TYPE_CHECKING:  # where it would make every misspelt name valid

    def __getattr__(name: str) -> Any:
        """The scheduler brings SQLAlchemy, which most commands do not need."""
        if name != "FrontierScheduler":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ajaxspider.crawl.frontier.scheduler import FrontierScheduler

        return FrontierScheduler
