"""Shares the operations that may have written with the store, and through it with the crawl's other workers."""

from collections.abc import Callable
from dataclasses import asdict
from time import monotonic

from sqlalchemy import Connection

from ajaxspider.crawl.storing.writer import Job, Writer
from ajaxspider.guard.memory import CrawlMemory, PossibleWrite
from ajaxspider.store.bulk import Row
from ajaxspider.store.writes import add_writes, written_operations

POLL_SECONDS = 1


class SharedWrites:
    """A source of the store's Writer. It stores this worker's finds at once, and reads the others' every second."""

    def __init__(self, writer: Writer, memory: CrawlMemory) -> None:
        self.writer = writer
        self._memory = memory
        self._new: dict[str, Row] = {}
        self._polled = monotonic()
        memory.barred |= writer.transact(lambda connection: written_operations(connection, writer.crawl_id))
        writer.attach(self)

    def add(self, write: PossibleWrite) -> None:
        self._new.setdefault(write.operation, asdict(write) | {"times": 0})["times"] += 1
        self.writer.hurry()

    def take(self) -> Job | None:
        if not self._new and monotonic() - self._polled < POLL_SECONDS:
            return None
        new, self._new, self._polled = list(self._new.values()), {}, monotonic()

        def job(connection: Connection) -> Callable[[], None]:
            if new:
                add_writes(connection, self.writer.crawl_id, new)
            operations = written_operations(connection, self.writer.crawl_id)
            return lambda: self._memory.barred.update(operations)

        return job
