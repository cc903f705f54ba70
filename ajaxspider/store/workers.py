"""The processes that work on a crawl: their leases, and their turns at each host."""

import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import ColumnElement, Connection, Double, Engine, func, literal_column, select

from ajaxspider.store import bulk
from ajaxspider.store.schema import clean_urls, hosts, workers

LEASE_SECONDS = 30
CLOCKS = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400)",
    "postgresql": "CAST(extract(epoch FROM clock_timestamp()) AS double precision)",
}


class Worker:
    """This process's part in one crawl. One lease covers all the URLs that it has claimed."""

    def __init__(self, crawl_id: int) -> None:
        self.id = secrets.randbits(62)
        self.crawl_id = crawl_id

    def register(self, connection: Connection) -> None:
        process = {"machine": this_machine(), "pid": os.getpid(), "process_started": started(psutil.Process())}
        lease_ends = clock(connection) + LEASE_SECONDS
        connection.execute(
            workers.insert().values(id=self.id, crawl_id=self.crawl_id, lease_ends=lease_ends, **process)
        )

    def renew(self, connection: Connection) -> bool:
        """False if the lease had run out and another worker has taken over."""
        renewal = workers.update().where(workers.c.id == self.id).values(lease_ends=clock(connection) + LEASE_SECONDS)
        return bool(connection.execute(renewal).rowcount)

    def colleagues(self, connection: Connection) -> list[str]:
        """Name the crawl's other live workers, and put what the dead ones had claimed back in the queue."""
        others = select(workers).where(workers.c.crawl_id == self.crawl_id, workers.c.id != self.id)
        alive = []
        for other in connection.execute(others.add_columns(is_leased(connection).label("leased"))).all():
            if other.leased and is_running(other):
                alive.append(f"process {other.pid} on {other.machine.partition(' ')[0]}")
            elif connection.scalar(others.where(workers.c.id == other.id).with_for_update(skip_locked=True)):
                dismiss(connection, other.id)
        return alive


def dismiss(connection: Connection, worker_id: int) -> None:
    connection.execute(workers.delete().where(workers.c.id == worker_id))
    release(connection, worker_id)


def release(connection: Connection, worker_id: int) -> None:
    connection.execute(clean_urls.update().where(clean_urls.c.worker_id == worker_id).values(worker_id=None))


def clock(connection: Connection) -> ColumnElement[float]:
    return literal_column(CLOCKS[connection.dialect.name], Double())


def is_leased(connection: Connection) -> ColumnElement[bool]:
    return workers.c.lease_ends > clock(connection)


def live_workers(connection: Connection, crawl_id: int) -> int:
    leased = connection.execute(select(workers).where(workers.c.crawl_id == crawl_id, is_leased(connection)))
    return sum(is_running(worker) for worker in leased)


def is_running(worker: Any) -> bool:
    """Whether a row of the workers table may be a live process. Only its own machine can tell that it is not."""
    if worker.machine != this_machine():
        return True
    try:
        process = psutil.Process(worker.pid)
        return process.status() != psutil.STATUS_ZOMBIE and bool(abs(started(process) - worker.process_started) < 2)
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


def started(process: psutil.Process) -> float:
    """Seconds from the machine's boot, which tell a process from a later one with its id."""
    return process.create_time() - psutil.boot_time()


def this_machine() -> str:
    """Names the place where a process id has its meaning. Containers and clones may share a host name."""
    parts = [socket.gethostname()]
    with suppress(OSError):
        parts.append(str(Path("/proc/self/ns/pid").readlink()))
        parts.append(Path("/proc/sys/kernel/random/boot_id").read_text().strip())
    return " ".join(parts)


def book_turn(engine: Engine, host: str, delay: float) -> float:
    """Book the host's next turn among all workers on PostgreSQL, and return the seconds until it."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        now = clock(connection)
        booking = bulk.insert(engine.name, hosts).values(host=host, next_turn=now + delay)
        booking = booking.on_conflict_do_update(
            index_elements=["host"], set_={"next_turn": func.greatest(hosts.c.next_turn, now) + delay}
        )
        return max(0.0, float(connection.execute(booking.returning(hosts.c.next_turn - now)).scalar_one()) - delay)
