"""The requests that a worker holds in memory, queued by host so that a slow host cannot starve the others."""

import heapq
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class HostQueue(Generic[T]):
    floor: int  # the lowest priority that has been queued here
    heap: list[tuple[int, int, T]] = field(default_factory=list)


class HostQueues(Generic[T]):
    def __init__(self, limit: Callable[[str], int]) -> None:
        self.limit = limit  # how many of a host's requests may be in the downloader
        self.size = 0
        self._queues: dict[str, HostQueue[T]] = {}
        self._downloading: Counter[str] = Counter()
        self._order = count()

    def push(self, host: str, priority: int, entry: T) -> None:
        queue = self._queues.get(host) or self._queues.setdefault(host, HostQueue(priority))
        queue.floor = min(queue.floor, priority)
        heapq.heappush(queue.heap, (-priority, next(self._order), entry))
        self.size += 1

    def pop(self) -> T | None:
        """The best entry of the least busy host that has room. The host counts it until ``release``."""
        best = None
        for host, queue in self._queues.items():
            busy = self._downloading[host]
            rank = (busy, *queue.heap[0][:2], host)
            if (best is None or rank < best) and (not busy or busy < self.limit(host)):
                best = rank
        if best is None:
            return None
        host = best[-1]
        heap = self._queues[host].heap
        entry = heapq.heappop(heap)[-1]
        if not heap:
            del self._queues[host]
        self._downloading[host] += 1
        self.size -= 1
        return entry

    def release(self, host: str) -> None:
        self._downloading[host] -= 1
        if not self._downloading[host]:
            del self._downloading[host]

    def hosts(self) -> dict[str, int]:
        """The hosts that have something waiting, and how much."""
        return {host: len(queue.heap) for host, queue in self._queues.items()}

    def has_room_for(self, host: str, most_hosts: int) -> bool:
        return host in self._queues or len(self._queues) < most_hosts

    def is_running_dry(self, host: str) -> bool:
        return host not in self._queues or len(self._queues[host].heap) < self.limit(host)

    def outranks(self, host: str, priority: int) -> bool:
        return host in self._queues and priority > self._queues[host].floor
