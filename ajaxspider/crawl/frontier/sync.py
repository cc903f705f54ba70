"""Keeps the requests that a worker has in memory in step with the CleanURLs table."""

from collections.abc import Callable
from time import monotonic

from scrapy import Request
from sqlalchemy import Connection

from ajaxspider.crawl.frontier.serialization import Unstorable, load_request
from ajaxspider.crawl.frontier.tracking import Tracker
from ajaxspider.crawl.internals import is_closing, wake
from ajaxspider.crawl.learning.groups import again
from ajaxspider.crawl.storing.writer import Job, Writer
from ajaxspider.store.bulk import Row
from ajaxspider.store.claims import Claim, Wish
from ajaxspider.store.frontier import LOST, Answer, Changes, Frontier, Outcome

# What a lone worker keeps in memory. One of several takes only what it will soon send, and leaves the rest to others.
MAX_REQUESTS = 2000
MAX_HOSTS = 200
WELL_STOCKED = 200
MAX_UNWRITTEN = 5000
POLL_SECONDS = 0.25
RENEWAL_SECONDS = 2


class FrontierSync:
    """Gathers new URLs and fates for the store's next batch, and queues the URLs that the batch claims."""

    def __init__(self, writer: Writer, frontier: Frontier, tracker: Tracker) -> None:
        self.writer = writer
        self.crawler = writer.crawler
        self.frontier = frontier
        self.tracker = tracker
        self.queues = tracker.queues
        self.backlog = True  # the table has unclaimed URLs, or will have after the next batch
        self.others_busy = False
        self.lost: set[str] = set()
        self.parked: list[tuple[str, int, str]] = []  # known once the worker has left
        self._changes = Changes()
        self._wanted: dict[str, tuple[str, Request]] = {}  # held back until the table says that they are new
        self._spilled = False
        self._finished: bool | None = None  # set when the worker is to leave
        self._left = False
        self._poll_at = self._renew_at = self._count_at = 0.0

    def has_pending(self) -> bool:
        self.collect()
        return bool(self.tracker.held or self._wanted or self.backlog or self.others_busy)

    def collect(self) -> None:
        settled = self.tracker.collect()
        self._changes.settled.update(settled)
        if any(outcome.fate == "waiting" for outcome in settled.values()):
            self._expect_backlog()

    def tag(self, request: Request, tag: str) -> bool:
        return self.tracker.tag(request, tag)

    def revise(self, group: str | list[str], outcome: Outcome) -> None:
        """Give another outcome to those with a tag, or with these keys: in the table, and in flight."""
        self.collect()
        self.tracker.revise(group, outcome)
        self._changes.revised.append((group, outcome))
        if outcome.fate == "waiting":
            self._expect_backlog()

    def revise_requests(self, requests: list[Request], outcome: Outcome) -> list[Request]:
        keys, unstorable = self.tracker.keys, self.tracker.unstorable
        left = [it for it in requests if it not in keys or (outcome.fate == "waiting" and it in unstorable)]
        self.revise([keys[request] for request in requests if request not in left], outcome)
        return left

    def hold(self, row: Row, request: Request) -> None:
        """Queue a request that is known to be new, without waiting for the table."""
        self.tracker.queue(row["key"], row["host"], request)
        self.note(row | {"worker_id": self.frontier.worker.id})

    def hold_if_new(self, row: Row, request: Request) -> None:
        self._wanted[row["key"]] = row["host"], request
        self._changes.wanted.append(row["key"])
        self.writer.hurry()
        self.note(row | {"worker_id": self.frontier.worker.id})

    def spill(self, row: Row) -> None:
        """Leave a request to the table, for any worker to claim."""
        self._expect_backlog()
        self.refill(row["host"])
        self.note(row)

    def note(self, row: Row) -> None:
        self._changes.added.append(row)
        # Scrapy may read start() to its end without a pause in which a timer could run.
        if len(self._changes.added) >= MAX_UNWRITTEN:
            self.writer.catch_up()

    def refill(self, host: str) -> None:
        if self.backlog and self.queues.is_running_dry(host):
            self._poll_at = 0
            self.writer.hurry()

    async def leave(self, finished: bool) -> None:
        if finished:
            self.collect()
            self._changes.settled.update(self.tracker.cut_short)
        self._finished = finished
        await self.writer.detach(self)

    def take(self) -> Job | None:
        self.collect()
        now, changes, finished = monotonic(), self._changes, self._finished
        leaves = finished is not None
        polls = (self.backlog or self.others_busy) and now >= self._poll_at
        renews = now >= self._renew_at
        if self._left or not (changes.added or changes.settled or changes.revised or polls or renews or leaves):
            return None
        self._changes, self._spilled, self._left, self._poll_at = Changes(), False, leaves, now + POLL_SECONDS
        if renews:
            self._renew_at = now + RENEWAL_SECONDS
        wish = self._wish() if (self.backlog or self.others_busy) and not leaves else None
        holds_nothing = not (self.tracker.held or self.tracker.cut_short or self._wanted)

        def job(connection: Connection) -> Callable[[], None]:
            if renews:
                self.frontier.keep_alive(connection)
            answer = self.frontier.exchange(connection, changes, wish, holds_nothing)
            if finished is not None:
                self.frontier.leave(connection, finished)
            fates = self._count(connection) if leaves or now >= self._count_at else {}
            if leaves and fates["parked"]:
                self.parked = self.frontier.count_parked(connection)
            return lambda: self._committed(changes, answer, fates)

        return job

    def _expect_backlog(self) -> None:
        self.backlog = self._spilled = True

    def _wish(self) -> Wish | None:
        hosts, limit = self.queues.hosts(), self.queues.limit
        if self.frontier.shared:
            most_hosts = 2 * (self.crawler.settings.getint("CONCURRENT_REQUESTS") or MAX_HOSTS)
            wish = Wish(most_hosts, limit(""), stocked={host for host in hosts if hosts[host] >= limit(host)})
        else:
            stocked = {host for host in hosts if hosts[host] >= max(WELL_STOCKED, limit(host))}
            wish = Wish(MAX_HOSTS, 2 * limit(""), (MAX_REQUESTS - self.queues.size) // 2, stocked)
        return None if len(hosts) >= wish.hosts or is_closing(self.crawler) else wish

    def _count(self, connection: Connection) -> dict[str, int]:
        began = monotonic()
        fates = self.frontier.count_fates(connection)
        # Counting reads the whole frontier, so a large one is counted less often.
        self._count_at = monotonic() + max(0.5, 30 * (monotonic() - began))
        return fates

    def _committed(self, changes: Changes, answer: Answer, fates: dict[str, int]) -> None:
        for key in changes.wanted:
            is_repeat = key in self.tracker.held or key in self._changes.settled
            if (wanted := self._wanted.pop(key, None)) and key in answer.granted and not is_repeat:
                self.lost.discard(key)
                self.tracker.queue(key, *wanted)
        for claim in answer.claims:
            self._accept(claim)
        self.backlog = answer.backlog or self._spilled
        self.others_busy = answer.others_busy
        for fate, number in fates.items():
            self.crawler.stats.set_value(f"ajax/frontier/{fate}", number)
        wake(self.crawler)

    def _accept(self, claim: Claim) -> None:
        assert self.crawler.spider
        if claim.key in self.tracker.held:
            return  # this worker's lease had run out
        if wanted := self._wanted.pop(claim.key, None):
            self.tracker.queue(claim.key, *wanted)
        elif claim.request is None:
            self.lost.add(claim.key)
            self._changes.settled[claim.key] = Outcome("failed", LOST)
        else:
            try:
                request = load_request(claim.request, self.crawler.spider)
                self.tracker.queue(claim.key, claim.host, again(request, claim.tag) if claim.tag else request)
            except Unstorable as error:
                self.lost.add(claim.key)
                self._changes.settled[claim.key] = Outcome("failed", f"the request could not be loaded: {error}")
