"""Follow each request from the scheduler to its fate."""

from collections.abc import Callable
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from ajaxspider.crawl.frontier.host_queues import HostQueues
from ajaxspider.crawl.internals import has_failed, is_active, is_closing, wake
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.politeness.urls import without_logins
from ajaxspider.store.frontier import Outcome

DONE = Outcome("done")
REASON_LENGTH = 500


class TrackedRequest:
    """One row of the frontier while this worker holds it, through all its retries.

    It stands in for the request's errback: no signal reports a failed download, and every copy of the request that
    Scrapy makes then leads back here.
    """

    def __init__(self, tickets: "Tracker", key: str, host: str) -> None:
        self.tracker = tickets
        self.key = key
        self.host = host
        self.queued = 0
        self.sent: list[Request] = []
        self.downloading = 0
        self.errback: Callable[[Failure], Any] | None = None
        self.outcome = DONE
        self.cut_short = False  # by the end of the crawl, and not by a fault of its own

    def __call__(self, failure: Failure) -> Any:
        self.tracker.downloaded(self)
        error = failure.value
        if isinstance(error, HttpError):
            if self.outcome.fate != "incomplete":
                self.outcome = Outcome("failed", f"HTTP {error.response.status}")
        elif self.outcome.fate != "dropped":
            is_for_good = isinstance(error, IgnoreRequest) and not isinstance(error, AjaxError)
            self.outcome = Outcome("dropped", describe(error)) if is_for_good else failed(error)
            self.cut_short = has_failed(self.tracker.crawler) or is_closing(self.tracker.crawler)
        return self.errback(failure) if self.errback else failure


class Tracker:
    """All that this worker holds: waiting in its queues, in flight, or cut short."""

    def __init__(self, crawler: Crawler, queues: HostQueues[tuple[TrackedRequest, Request]]) -> None:
        self.crawler = crawler
        self.queues = queues
        self.held: dict[str, TrackedRequest] = {}
        self.cut_short: dict[str, Outcome] = {}
        self._flying: set[TrackedRequest] = set()
        crawler.signals.connect(self._response_received, signals.response_received)
        crawler.signals.connect(self._error, signals.spider_error)
        crawler.signals.connect(self._error, signals.item_error)

    def queue(self, key: str, host: str, request: Request) -> None:
        ticket = self.held.get(key) or self.held.setdefault(key, TrackedRequest(self, key, host))
        ticket.queued += 1
        self.queues.push(ticket.host, request.priority, (ticket, request))

    def send(self) -> tuple[TrackedRequest, Request] | None:
        if entry := self.queues.pop():
            ticket, request = entry
            ticket.queued -= 1
            ticket.downloading += 1
            ticket.sent.append(request)
            ticket.outcome = DONE
            ticket.errback, request.errback = request.errback, ticket
            self._flying.add(ticket)
        return entry

    def pass_on(self, ticket: TrackedRequest, request: Request) -> None:
        """Give a copy of the ticket's request, such as a retry or a redirect, its own errback again."""
        request.errback = ticket.errback
        if ticket.downloading and not self._is_active(ticket):
            self.downloaded(ticket)
            if request.url != ticket.sent[-1].url:
                ticket.outcome = Outcome("done", f"redirected to {without_logins(request.url)}"[:REASON_LENGTH])

    def downloaded(self, ticket: TrackedRequest) -> None:
        if ticket.downloading:
            ticket.downloading -= 1
            self.queues.release(ticket.host)
            wake(self.crawler)

    def collect(self) -> dict[str, Outcome]:
        """The fates of the requests whose callbacks and items have ended since the last call."""
        settled: dict[str, Outcome] = {}
        for ticket in [ticket for ticket in self._flying if not self._is_active(ticket)]:
            self._flying.remove(ticket)
            ticket.sent.clear()
            while ticket.downloading:
                self.downloaded(ticket)
            if not ticket.queued:
                del self.held[ticket.key]
                (self.cut_short if ticket.cut_short else settled)[ticket.key] = ticket.outcome
        return settled

    def _is_active(self, ticket: TrackedRequest) -> bool:
        return any(is_active(self.crawler, request) for request in ticket.sent)

    def _response_received(self, response: Response, request: Request) -> None:
        if not isinstance(ticket := request.errback, TrackedRequest):
            return
        self.downloaded(ticket)
        if isinstance(response, AjaxResponse) and (page := response.exploration).stop_reason not in COMPLETE:
            ticket.outcome = Outcome("incomplete", page.stop_reason)
            ticket.cut_short = page.stop_reason == "shutdown"

    def _error(self, failure: Failure, response: Response | Failure | None) -> None:
        request = getattr(response, "request", None)
        if request and isinstance(ticket := request.errback, TrackedRequest):
            ticket.outcome = failed(failure.value)


def failed(error: BaseException | None) -> Outcome:
    return Outcome("failed", f"{type(error).__name__}: {describe(error)}")


def describe(error: BaseException | None) -> str:
    return without_logins(" ".join(str(error).split()))[:REASON_LENGTH]
