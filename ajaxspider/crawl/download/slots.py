"""Keeps requests that only wait from using up Scrapy's download slots."""

from collections.abc import Iterator
from contextlib import contextmanager

from scrapy import Request
from scrapy.crawler import Crawler

from ajaxspider.crawl import internals

# A signal: a request that is still in the downloader no longer counts for its host. Argument: request.
slot_freed = object()


@contextmanager
def step_aside(crawler: Crawler, request: Request) -> Iterator[None]:
    """Let another request have the slot of one whose document has come."""
    with internals.outside_slot(crawler, request):
        crawler.signals.send_catch_log(slot_freed, request=request)
        internals.allow_more_downloads(crawler, 1)
        try:
            yield
        finally:
            internals.allow_more_downloads(crawler, -1)
