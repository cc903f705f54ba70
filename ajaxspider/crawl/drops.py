"""Accounts for requests that are not made."""

import logging

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from ajaxspider.crawl.signals import url_dropped
from ajaxspider.errors import AjaxError

logger = logging.getLogger(__name__)


class NotDownloaded(AjaxError, IgnoreRequest):
    """The request may work in another run. As an IgnoreRequest it reaches the errback with no traceback in the log."""


def drop(crawler: Crawler, request: Request, reason: str) -> None:
    logger.debug("Dropped %s: %s", request, reason)
    crawler.stats.inc_value(f"ajax/dropped/{reason}")
    crawler.signals.send_catch_log(url_dropped, request=request, reason=reason)
