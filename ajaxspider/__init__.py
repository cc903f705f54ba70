"""A Scrapy add-on that stores the text behind clicks and scrolling. The names below are its public API."""

from ajaxspider.addon import Addon
from ajaxspider.browser.state import Edge, Event, Exploration, Link, Refusal, State
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError, BrowserCrashed
from ajaxspider.items import PageItem
from ajaxspider.spiders.base import AjaxSpider

__all__ = [
    "Addon",
    "AjaxError",
    "AjaxResponse",
    "AjaxSpider",
    "BrowserCrashed",
    "Edge",
    "Event",
    "Exploration",
    "Link",
    "PageItem",
    "Refusal",
    "State",
]
