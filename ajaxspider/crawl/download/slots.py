"""Keeps requests that only wait from using up Scrapy's download slots."""

from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler

from ajaxspider.crawl import internals

# A signal: a request that is still in the downloader no longer counts for its host. Argument: request.
slot_freed = object()

_uncounted: WeakKeyDictionary[Crawler, int] = WeakKeyDictionary()


def leave_uncounted(crawler: Crawler, change: int) -> None:
    """Change how many requests in the downloader do not count for CONCURRENT_REQUESTS."""
    _uncounted[crawler] = _uncounted.get(crawler, 0) + change
    internals.allow_more_downloads(crawler, _uncounted[crawler])


@contextmanager
def step_aside(crawler: Crawler, request: Request) -> Iterator[None]:
    """Let another request have the slot of one whose document has come."""
    with internals.outside_slot(crawler, request):
        crawler.signals.send_catch_log(slot_freed, request=request)
        leave_uncounted(crawler, 1)
        try:
            yield
        finally:
            leave_uncounted(crawler, -1)
