"""Groups of requests whose fate may be revised together, when the crawl learns better."""

from collections import deque
from collections.abc import Iterable
from typing import Protocol

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from ajaxspider.crawl import internals
from ajaxspider.crawl.learning.probes import PROBE
from ajaxspider.store.frontier import Outcome

AGAIN = "_ajax_again"  # meta key: the tag under which the request was queued again
WAITING = Outcome("waiting", tag="again")
MAX_REQUESTS = 100_000  # kept in memory, of all groups together


class SetAside(IgnoreRequest):
    """A request is not made for now. The frontier records this fate for it."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.reason)
        self.outcome = outcome


class Frontier(Protocol):
    parked: list[tuple[str, int, str]]  # each pattern of the run, with its count of URLs and one of them

    def tag(self, request: Request, tag: str) -> bool:
        """False if the store cannot give this request back."""

    def revise(self, group: str, outcome: Outcome) -> None: ...

    def revise_requests(self, requests: list[Request], outcome: Outcome) -> list[Request]:
        """Returns those that the store cannot give back."""


class Groups:
    """A tag names what some requests have in common: a shortcut that they took, or the pattern that parked them.

    The frontier keeps the tags in the store, where other workers and a resumed crawl find them. Without it, the
    requests are kept in memory.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.frontier: Frontier | None = None
        self._crawler = crawler
        self._kept: LRUCache[str, deque[Request]] = LRUCache(MAX_REQUESTS, getsizeof=len)

    def tag(self, request: Request, tag: str) -> None:
        """For a request that is in the downloader. A later tag replaces an earlier one in the store."""
        if PROBE not in request.meta and not (self.frontier and self.frontier.tag(request, tag)):
            requests = self._kept.pop(tag, deque(maxlen=MAX_REQUESTS))
            requests.append(request)
            self._kept[tag] = requests

    def queue_again(self, tag: str) -> None:
        if self.frontier:
            self.frontier.revise(tag, WAITING._replace(tag=tag))
        self._crawl(self._kept.pop(tag, ()), tag)

    def revise_requests(self, requests: list[Request], outcome: Outcome) -> None:
        """Change the fate of requests that have been sent."""
        left = self.frontier.revise_requests(requests, outcome) if self.frontier else requests
        if outcome.fate == "waiting":
            self._crawl(left, str(outcome.tag))

    def _crawl(self, requests: Iterable[Request], tag: str) -> None:
        for request in requests:
            if not internals.is_closing(self._crawler):
                self._crawler.engine.crawl(again(request.replace(dont_filter=True), tag))


def again(request: Request, tag: str) -> Request:
    """Mark a request that comes a second time. The HTTP cache would give it the same poor answer."""
    request.meta[AGAIN] = tag
    request.meta["dont_cache"] = True
    return request
