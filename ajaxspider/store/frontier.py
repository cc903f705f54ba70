"""The CleanURLs table as one worker uses it. Every method works inside the caller's transaction."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, literal, select

from ajaxspider.errors import AjaxError
from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW, Row
from ajaxspider.store.claims import Claim, Claimer, Wish
from ajaxspider.store.crawls import begin_run, finish_run
from ajaxspider.store.schema import CLAIMED, FATES, UNCLAIMED, clean_urls, crawls, workers
from ajaxspider.store.workers import LEASE_SECONDS, Worker, dismiss, release

Mode = Literal["resume", "new", "retry", "update"]
COLUMNS = ("key", "url", "host", "priority", "request", "fate", "reason", "worker_id")
LOST = "the request could not be stored, and the process that held it has ended"
REFUSED = "refused"  # the tag of URLs that were left when their site shut the crawl out. Their run is not over.


class Outcome(NamedTuple):
    fate: str
    reason: str = ""
    tag: str | None = None  # rows with one tag can be given another outcome together


@dataclass
class Changes:
    """What a worker has to tell the table."""

    added: list[Row] = field(default_factory=list)  # with COLUMNS; a row whose key is there already is ignored
    settled: dict[str, Outcome] = field(default_factory=dict)
    wanted: list[str] = field(default_factory=list)  # added keys that the worker holds a request for, if it may
    revised: list[tuple[str | list[str], Outcome]] = field(default_factory=list)  # for settled rows, by tag or keys


@dataclass
class Answer:
    granted: set[str]  # the wanted keys that are now this worker's
    claims: list[Claim]
    backlog: bool  # some URLs are unclaimed
    others_busy: bool


class Frontier:
    """One worker's part in a run: it joins, trades changes for work, and leaves."""

    def __init__(self, dialect: str, crawl_id: int) -> None:
        self.shared = dialect == "postgresql"
        self.crawl_id = crawl_id
        self.worker = Worker(crawl_id)
        self.claimer = Claimer(dialect, crawl_id, self.worker.id)
        self.run = 0

        self.ours = clean_urls.c.crawl_id == crawl_id
        mine = clean_urls.c.worker_id == self.worker.id
        keyed = self.ours & bulk.among(dialect, clean_urls.c.key)
        self.add = bulk.insert_given(dialect, clean_urls, COLUMNS, crawl_id=literal(crawl_id)).on_conflict_do_nothing()
        outcome: Row = {"fate": bindparam("new_fate"), "reason": bindparam("new_reason"), "tag": bindparam("new_tag")}
        self.settle = clean_urls.update().where(keyed, mine).values(worker_id=None, finished_at=NOW, **outcome)
        free = clean_urls.c.worker_id.is_(None) & ((clean_urls.c.fate == "waiting") | (clean_urls.c.reason == LOST))
        self.adopt = clean_urls.update().where(keyed, free).values(worker_id=self.worker.id, fate="waiting", reason="")
        self.find_mine = bulk.gathered(dialect, select(clean_urls.c.key).where(keyed, mine))

        # Ordered, so that the planner takes the partial index whatever it believes about the table.
        first = select(clean_urls.c.id).where(self.ours, UNCLAIMED).order_by(clean_urls.c.host).limit(1)
        others = select(workers.c.id).where(workers.c.crawl_id == crawl_id, workers.c.id != self.worker.id)
        self.find_work = select(first.scalar_subquery(), exists().where(CLAIMED, clean_urls.c.worker_id.in_(others)))

    def join(self, connection: Connection, mode: Mode, unpark: bool = False) -> Literal["began", "resumed", "joined"]:
        """Take part in the run that is under way, or else go on with the last one, or else begin a new one."""
        self.lock_crawl(connection)
        colleagues = self.colleagues(connection)
        self.worker.register(connection)
        if mode == "retry":
            self.requeue(connection, clean_urls.c.fate.in_(["failed", "incomplete"]))
        if not colleagues:
            self.requeue(connection, clean_urls.c.tag == REFUSED)
        if unpark:
            self.requeue(connection, clean_urls.c.fate == "parked")
        this_crawl = crawls.c.id == self.crawl_id
        unfinished = self.has_work(connection) or not connection.scalar(select(crawls.c.finished_at).where(this_crawl))
        goes_on = bool(colleagues) or (
            self.has_urls(connection) and (mode == "retry" or (mode != "new" and unfinished))
        )
        if goes_on:
            connection.execute(crawls.update().where(this_crawl).values(finished_at=None))
        else:
            connection.execute(clean_urls.delete().where(self.ours))
            begin_run(connection, self.crawl_id)
        self.run = self.current_run(connection)
        return "joined" if colleagues else "resumed" if goes_on else "began"

    def exchange(
        self, connection: Connection, changes: Changes, wish: Wish | None, holds_nothing: bool = False
    ) -> Answer:
        # In one order for all workers, or two that found the same links would deadlock.
        rows = sorted(changes.added, key=lambda row: row["key"]) if self.shared else changes.added
        bulk.run(connection, self.add, rows)
        alike = defaultdict(list)
        for key, outcome in changes.settled.items():
            alike[outcome].append({"key": key})
        for outcome, keys in alike.items():
            fate, reason, tag = bulk.storable(outcome)
            bulk.run(connection, self.settle, keys, new_fate=fate, new_reason=reason, new_tag=tag)
        for group, outcome in changes.revised:
            self.revise(connection, group, outcome)
        if holds_nothing and self.shared:
            # A commit whose answer was lost with the connection may have left claims that the worker knows nothing of.
            release(connection, self.worker.id)
        wanted = [{"key": key} for key in changes.wanted]
        bulk.run(connection, self.adopt, wanted)
        granted = {key for (key,) in bulk.read(connection, self.find_mine, wanted)}
        claims = self.claimer.claim(connection, wish) if wish else []
        unclaimed, others_busy = connection.execute(self.find_work).one()
        return Answer(granted, claims, unclaimed is not None, others_busy)

    def keep_alive(self, connection: Connection) -> None:
        """Renew this worker's lease, and free the URLs of workers that have died."""
        renewed = self.worker.renew(connection)
        self.colleagues(connection)
        if not renewed:
            if self.current_run(connection) != self.run:
                raise AjaxError("This process stood still for too long, and another has begun a new run of its crawl")
            self.worker.register(connection)

    def leave(self, connection: Connection, finished: bool) -> None:
        """Give back what is unfinished. The last worker to leave a crawl that has run out of work ends the run."""
        self.lock_crawl(connection)
        dismiss(connection, self.worker.id)
        if self.worker.colleagues(connection) or not finished or self.has_work(connection):
            return
        if not connection.scalar(select(exists().where(self.ours, clean_urls.c.tag == REFUSED))):
            finish_run(connection, self.crawl_id)

    def count_fates(self, connection: Connection) -> dict[str, int]:
        counts = (func.count(case((clean_urls.c.fate == fate, 1))) for fate in FATES)
        return dict(zip(FATES, connection.execute(select(*counts).where(self.ours)).one(), strict=True))

    def colleagues(self, connection: Connection) -> list[str]:
        colleagues = self.worker.colleagues(connection)
        if colleagues and not self.shared:
            raise AjaxError(
                f"This crawl is already running, as {colleagues[0]} (if that has died, try again in "
                f"{LEASE_SECONDS} s). Several workers need a PostgreSQL store"
            )
        return colleagues

    def count_parked(self, connection: Connection) -> list[tuple[str, int, str]]:
        """Each pattern with its count of URLs and one of them, the largest first."""
        query = select(clean_urls.c.reason, func.count(), func.min(clean_urls.c.url))
        query = query.where(self.ours, clean_urls.c.fate == "parked").group_by(clean_urls.c.reason)
        rows = connection.execute(query.order_by(func.count().desc(), clean_urls.c.reason))
        return [(pattern, count, url) for pattern, count, url in rows]

    def revise(self, connection: Connection, group: str | list[str], outcome: Outcome) -> None:
        rows = clean_urls.c.tag == bulk.storable(group) if isinstance(group, str) else clean_urls.c.key.in_(group)
        values = {"fate": outcome.fate, "reason": outcome.reason} | ({"tag": outcome.tag} if outcome.tag else {})
        revision = clean_urls.update().where(self.ours, rows, clean_urls.c.fate != "waiting")
        connection.execute(revision.values(bulk.storable(values)))

    def requeue(self, connection: Connection, rows: ColumnElement[bool]) -> None:
        waiting = {"fate": "waiting", "reason": "", "finished_at": None}
        connection.execute(clean_urls.update().where(self.ours, rows).values(waiting))

    def lock_crawl(self, connection: Connection) -> None:
        """Make workers join and leave one at a time."""
        connection.execute(select(crawls.c.id).where(crawls.c.id == self.crawl_id).with_for_update(key_share=True))

    def current_run(self, connection: Connection) -> int:
        return int(connection.execute(select(crawls.c.run).where(crawls.c.id == self.crawl_id)).scalar_one())

    def has_urls(self, connection: Connection) -> bool:
        return bool(connection.scalar(select(exists().where(self.ours))))

    def has_work(self, connection: Connection) -> bool:
        return connection.execute(self.find_work).one()[0] is not None
