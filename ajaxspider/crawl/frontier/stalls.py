"""Keeps paused and slow hosts from filling the download slots."""

from collections.abc import Container
from typing import Any

from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from ajaxspider.crawl.download.page_requests import pacer_of
from ajaxspider.crawl.frontier.host_queues import HostQueues
from ajaxspider.crawl.internals import allow_more_downloads

STALL_SECONDS = 3
CHECK_SECONDS = 0.5
MOST_WAITING = 1000
MOST_SLOW = 3  # times CONCURRENT_REQUESTS. If every host is slow, the fault is the network's, and more would not help.


class Stalls:
    """The requests of a host that has finished nothing for a while stop counting, and other hosts get their slots."""

    def __init__(self, crawler: Crawler, queues: HostQueues[Any]) -> None:
        self._crawler = crawler
        self._queues = queues
        self._limit = crawler.settings.getint("CONCURRENT_REQUESTS")
        self._stalled: dict[str, int] = {}
        self._uncounted = 0
        self._checks = create_looping_call(self._check)

    def start(self) -> None:
        if self._limit:
            self._checks.start(CHECK_SECONDS, now=False)

    def stop(self) -> None:
        if self._checks.running:
            self._checks.stop()

    def passed_over(self) -> Container[str]:
        """The hosts that get no further request now."""
        return self._stalled if self._stalled and self._queues.downloading() >= self._limit else ()

    def _check(self) -> None:
        self._stalled = self._queues.stalled(STALL_SECONDS)
        pacer = pacer_of(self._crawler)
        slow = sum(min(count, pacer.active(host)) for host, count in self._stalled.items())
        uncounted = min(sum(self._stalled.values()) - slow, MOST_WAITING) + min(slow, MOST_SLOW * self._limit)
        if uncounted != self._uncounted:
            allow_more_downloads(self._crawler, uncounted - self._uncounted)
            self._uncounted = uncounted
