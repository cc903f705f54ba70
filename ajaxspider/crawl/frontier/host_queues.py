"""The requests that a worker holds in memory, queued by host so that a slow host cannot starve the others."""

import heapq
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from itertools import count
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class HostQueue(Generic[T]):
    floor: int  # the lowest priority that has been queued here
    heap: list[tuple[int, int, T]] = field(default_factory=list)


class HostQueues(Generic[T]):
    """A priority queue for each host, and a count of the requests that each has in the downloader."""

    def __init__(self, limit: Callable[[str], int]) -> None:
        self.limit = limit  # how many of a host's requests may be in the downloader
        self.size = 0
        self._queues: dict[str, HostQueue[T]] = {}
        self._downloading: Counter[str] = Counter()
        self._moved_at: dict[str, float] = {}  # when each host in the downloader last finished a request, or began
        self._order = count()

    def push(self, host: str, priority: int, entry: T) -> None:
        queue = self._queues.get(host) or self._queues.setdefault(host, HostQueue(priority))
        queue.floor = min(queue.floor, priority)
        heapq.heappush(queue.heap, (-priority, next(self._order), entry))
        self.size += 1

    def pop(self, passed_over: Container[str] = ()) -> T | None:
        """The best entry of the least busy host that has room. The host counts it until ``release``."""
        best = None
        for host, queue in self._queues.items():
            busy = self._downloading[host]
            rank = (busy, *queue.heap[0][:2], host)
            if (best is None or rank < best) and (not busy or (busy < self.limit(host) and host not in passed_over)):
                best = rank
        if best is None:
            return None
        host = best[-1]
        heap = self._queues[host].heap
        entry = heapq.heappop(heap)[-1]
        if not heap:
            del self._queues[host]
        self._downloading[host] += 1
        self._moved_at.setdefault(host, monotonic())
        self.size -= 1
        return entry

    def put_back(self, host: str, priority: int, entry: T) -> None:
        """Undo ``pop`` for an entry whose priority has changed."""
        self._leave(host)
        self.push(host, priority, entry)

    def release(self, host: str) -> None:
        self._moved_at[host] = monotonic()
        self._leave(host)

    def downloading(self) -> int:
        return self._downloading.total()

    def stalled(self, seconds: float) -> dict[str, int]:
        """The hosts that have finished nothing for so long, with how many requests each has in the downloader."""
        before = monotonic() - seconds
        return {host: self._downloading[host] for host, moment in self._moved_at.items() if moment < before}

    def hosts(self) -> dict[str, int]:
        """The hosts that have something waiting, and how much."""
        return {host: len(queue.heap) for host, queue in self._queues.items()}

    def has_room_for(self, host: str, most_hosts: int) -> bool:
        return host in self._queues or len(self._queues) < most_hosts

    def is_running_dry(self, host: str) -> bool:
        return host not in self._queues or len(self._queues[host].heap) < self.limit(host)

    def outranks(self, host: str, priority: int) -> bool:
        return host in self._queues and priority > self._queues[host].floor

    def _leave(self, host: str) -> None:
        self._downloading[host] -= 1
        if not self._downloading[host]:
            del self._downloading[host], self._moved_at[host]
