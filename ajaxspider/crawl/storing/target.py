"""Where the store is, and which crawls use it."""

from contextlib import suppress
from pathlib import Path

from platformdirs.unix import Unix
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.project import project_data_dir

from ajaxspider.crawl.flag import options_in
from ajaxspider.errors import AjaxError
from ajaxspider.politeness.urls import without_login


def store_url(settings: BaseSettings) -> str:
    """AJAX_STORE, or else a file in the project's data folder, or without a project in the user's."""
    if url := settings.get("AJAX_STORE"):
        return str(url)
    try:
        folder = Path(project_data_dir())
    except NotConfigured:
        folder = Unix("ajaxspider").user_data_path  # on every system, since that is where stores already are
    except OSError as error:
        raise AjaxError(f"Cannot make the project's data folder ({error}): set AJAX_STORE to another place") from None
    return f"sqlite:///{folder / 'ajaxspider.db'}"


def stores_items(settings: BaseSettings) -> bool:
    """Another project's items go into a database only when that project names one."""
    return bool(settings.get("AJAX_STORE")) or "ajaxspider.spiders" in settings.getlist("SPIDER_MODULES")


def wants_snapshots(settings: BaseSettings) -> bool:
    try:
        return settings.getbool("AJAX_SNAPSHOTS", True)
    except ValueError:
        raise AjaxError("AJAX_SNAPSHOTS must be True or False") from None


def is_one_off(crawler: Crawler) -> bool:
    """Whether a command such as fetch, parse or shell has borrowed the spider, whose crawl it must leave alone."""
    # The shell turns the duplicate filter off; the others put in a start() of their own.
    in_shell = crawler.settings.getpriority("DUPEFILTER_CLASS") == SETTINGS_PRIORITIES["command"]
    return in_shell or crawler.spidercls.start.__module__.startswith(("scrapy.commands.", "ajaxspider.commands."))


def crawl_key(spider: Spider) -> str:
    """With the spider's name, this says which earlier crawl a command means."""
    # Reading a generator here would leave nothing for the spider.
    urls = spider.start_urls if isinstance(spider.start_urls, list | tuple) else ()
    key = str(getattr(spider, "crawl_key", None) or " ".join(without_login(str(url)) for url in urls))
    # Its pages would otherwise replace the fuller ones that a browser gave.
    with suppress(AjaxError):  # a mistake in the flag is reported by the middleware
        if options_in(getattr(spider, "ajax", None)).get("browser") == "off":
            return f"{key} (no browser)".strip()
    return key


def starts_may_change(spider: Spider) -> bool:
    """A task stays the same crawl when its file gains or loses a start URL."""
    return hasattr(spider, "task") and getattr(spider, "url", None) is None
