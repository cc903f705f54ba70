"""Accounts for requests that are not made."""

import logging

from scrapy import Request
from scrapy.crawler import Crawler

from ajaxspider.crawl.signals import url_dropped

logger = logging.getLogger(__name__)


def drop(crawler: Crawler, request: Request, reason: str) -> None:
    logger.debug("Dropped %s: %s", request, reason)
    crawler.stats.inc_value(f"ajax/dropped/{reason}")
    crawler.signals.send_catch_log(url_dropped, request=request, reason=reason)
