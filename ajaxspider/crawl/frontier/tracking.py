"""Follows each request from the scheduler to its fate."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary, WeakSet

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError, HttpErrorMiddleware
from twisted.python.failure import Failure

from ajaxspider.crawl.download.slots import slot_freed
from ajaxspider.crawl.frontier.host_queues import HostQueues
from ajaxspider.crawl.internals import has_failed, is_active, is_closing, wake
from ajaxspider.crawl.learning.groups import SetAside
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.politeness.secrets import masked
from ajaxspider.politeness.urls import without_logins
from ajaxspider.store.frontier import Outcome

DONE = Outcome("done")
REASON_LENGTH = 500


@dataclass(eq=False, slots=True)
class TrackedRequest:
    """One row of the frontier while this worker has it, through all its retries."""

    key: str
    host: str
    queued: int = 0
    sent: list[Request] = field(default_factory=list)
    downloading: int = 0
    page: Exploration | None = None  # each of its states goes to the callback with a request of its own
    outcome: Outcome = DONE
    tag: str | None = None
    revised: Outcome | None = None  # what its group was given while it was in flight
    cut_short: bool = False  # by the end of the crawl, and not by a fault of its own

    def fate(self) -> Outcome:
        outcome = self.revised or self.outcome
        return outcome._replace(tag=self.tag) if self.tag and not outcome.tag else outcome


class Tracker:
    """The requests that this worker has: waiting in its queues, in flight, or cut short."""

    def __init__(self, crawler: Crawler, queues: HostQueues[tuple[TrackedRequest, Request]]) -> None:
        self.crawler = crawler
        self.queues = queues
        self.held: dict[str, TrackedRequest] = {}
        self.in_flight: dict[Request, TrackedRequest] = {}  # in the downloader or the scraper
        self.cut_short: dict[str, Outcome] = {}
        self.unstorable: WeakSet[Request] = WeakSet()  # the table lacks a part of these
        self.keys: WeakKeyDictionary[Request, str] = WeakKeyDictionary()  # of those that have been sent
        self._successors: WeakKeyDictionary[Request, TrackedRequest] = WeakKeyDictionary()  # retries and redirects
        crawler.signals.connect(self._stepped_aside, slot_freed)
        crawler.signals.connect(self._error, signals.spider_error)
        crawler.signals.connect(self._error, signals.item_error)

    def queue(self, key: str, host: str, request: Request) -> None:
        tracked = self.held.get(key) or self.held.setdefault(key, TrackedRequest(key, host))
        tracked.queued += 1
        self.queues.push(tracked.host, request.priority, (tracked, request))

    def send(
        self, passed_over: Container[str], demote: Callable[[Request], bool]
    ) -> tuple[TrackedRequest, Request] | None:
        """``demote`` may lower a request's priority by what was learned while it waited, and says whether it did."""
        while (entry := self.queues.pop(passed_over)) and demote(entry[1]):
            self.queues.put_back(entry[0].host, entry[1].priority, entry)
        if entry:
            tracked, request = entry
            tracked.queued -= 1
            tracked.downloading += 1
            tracked.sent.append(request)
            tracked.outcome, tracked.tag, tracked.revised = DONE, None, None
            self.in_flight[request], self.keys[request] = tracked, tracked.key
        return entry

    def source_of(self, request: Request, fingerprint: str) -> TrackedRequest | None:
        """The request in flight that this one follows as a redirect or a retry, also one made by its callback."""
        if (source := self._successors.pop(request, None)) or "retry_times" not in request.meta:
            return source
        return next((tracked for tracked in self.in_flight.values() if tracked.key.startswith(fingerprint)), None)

    def download_ended(self, request: Request, result: object) -> None:
        if not (tracked := self.in_flight.get(request)):
            return
        self._release(tracked)
        if isinstance(result, Request):
            self._successors[result] = tracked
            if request in self.unstorable:
                self.unstorable.add(result)
            if result.url != request.url:
                tracked.outcome = Outcome("done", describe(f"redirected to {result.url}"))
        elif isinstance(result, Response):
            self._answered(tracked, request, result)
        elif isinstance(result, Failure) and tracked.outcome.fate != "dropped":
            self._failed(tracked, result.value)

    def tag(self, request: Request, tag: str) -> bool:
        if not (tracked := self.in_flight.get(request)) or request in self.unstorable:
            return False
        tracked.tag = tag
        return True

    def revise(self, group: str | list[str], outcome: Outcome) -> None:
        for tracked in self.in_flight.values():
            if tracked.tag == group if isinstance(group, str) else tracked.key in group:
                tracked.revised = outcome

    def collect(self) -> dict[str, Outcome]:
        """The fates of the requests whose callbacks and items have ended since the last call."""
        settled: dict[str, Outcome] = {}
        for tracked in dict.fromkeys(self.in_flight.values()):
            if any(is_active(self.crawler, request) for request in tracked.sent):
                continue
            while tracked.sent:
                self.in_flight.pop(tracked.sent.pop(), None)
            while tracked.downloading:
                self._release(tracked)
            if not tracked.queued:
                del self.held[tracked.key]
                (self.cut_short if tracked.cut_short else settled)[tracked.key] = tracked.fate()
        return settled

    def _stepped_aside(self, request: Request) -> None:
        if tracked := self.in_flight.get(request):
            self._release(tracked)

    def _release(self, tracked: TrackedRequest) -> None:
        if tracked.downloading:
            tracked.downloading -= 1
            self.queues.release(tracked.host)
            wake(self.crawler)

    def _answered(self, tracked: TrackedRequest, request: Request, response: Response) -> None:
        page = tracked.page = response.exploration if isinstance(response, AjaxResponse) else None
        if page and page.stop_reason not in COMPLETE:
            tracked.outcome = Outcome("incomplete", page.stop_reason)
            tracked.cut_short = page.stop_reason == "shutdown"
        elif response.status >= 300 and (errors := self.crawler.get_spider_middleware(HttpErrorMiddleware)):
            try:
                errors.process_spider_input(response.replace(request=request))
            except HttpError:
                tracked.outcome = Outcome("failed", f"HTTP {response.status}")

    def _failed(self, tracked: TrackedRequest, error: BaseException | None) -> None:
        if isinstance(error, SetAside):
            tracked.outcome = error.outcome
            return
        is_for_good = isinstance(error, IgnoreRequest) and not isinstance(error, AjaxError)
        tracked.outcome = Outcome("dropped", describe(error)) if is_for_good else failed(error)
        tracked.cut_short = has_failed(self.crawler) or is_closing(self.crawler)

    def _error(self, failure: Failure, response: Response | Failure | None) -> None:
        page = response.exploration if isinstance(response, AjaxResponse) else None
        for request, tracked in self.in_flight.items():
            if request is getattr(response, "request", None) or (page and tracked.page is page):
                tracked.outcome = failed(failure.value)


def failed(error: BaseException | None) -> Outcome:
    return Outcome("failed", f"{type(error).__name__}: {describe(error)}")


def describe(cause: object) -> str:
    return masked(without_logins(" ".join(str(cause).split())))[:REASON_LENGTH]
