"""Keeps slow explorations from holding up the served text and links of any page."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from scrapy import Request
from scrapy.crawler import Crawler

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.slots import step_aside

HELD_UP_SECONDS = 2.0
POLL_SECONDS = 0.25
MAX_ASIDE = 100  # pages of the whole crawl that wait outside the download slots
MAX_ASIDE_UNPROMISING = 8  # links of a low priority: what is learned meanwhile may show that they are not needed
MAX_ASIDE_BYTES = 32 << 20
LOW_PRIORITY = -2


class Waiting:
    """A page's exploration runs in its download slot, until it has taken a while. Then the slot goes to the next
    document, so that the crawl reads ahead of the browser. A host still has only as many tabs as it has slots.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._aside: Counter[str] = Counter()
        self._bytes = 0
        self._room = asyncio.Event()
        self._exploring: dict[str, set[Request]] = {}  # the pages that have a turn, by slot
        self._queued: dict[Request, tuple[int, asyncio.Event]] = {}  # each with its promise

    @contextmanager
    def watch(self, request: Request, size: int, held_up: Callable[[], None]) -> Iterator[None]:
        """Around the reading of a page. ``held_up`` is called once, if that takes long."""
        with ExitStack() as stack:
            watching = asyncio.create_task(self._make_way(request, size, held_up, stack))
            try:
                yield
            finally:
                watching.cancel()
                self.pass_turn(request)

    async def take_turn(self, request: Request, promise: int) -> None:
        """Get leave to use a tab until the page has been read. Of two that wait, the higher promise goes first."""
        key = _slot_of(request)
        exploring = self._exploring.setdefault(key, set())
        if request in exploring or len(exploring) < max(1, internals.download_slot(self._crawler, key).concurrency):
            exploring.add(request)
            return
        turn = asyncio.Event()
        self._queued[request] = promise, turn
        await turn.wait()

    def is_queued(self, request: Request) -> bool:
        return request in self._queued

    def _has_no_tab(self, request: Request) -> bool:
        return request not in self._exploring.get(_slot_of(request), ())

    def others_wait(self, request: Request) -> bool:
        return any(_slot_of(other) == _slot_of(request) for other in self._queued)

    def pass_turn(self, request: Request) -> None:
        """To the waiting page of the highest priority, and then of the most promise."""
        key = _slot_of(request)
        self._queued.pop(request, None)
        if self._has_no_tab(request):
            return
        exploring = self._exploring[key]
        exploring.remove(request)
        if waiting := [other for other in self._queued if _slot_of(other) == key]:
            exploring.add(best := max(waiting, key=lambda other: (other.priority, self._queued[other][0])))
            self._queued.pop(best)[1].set()
        elif not exploring:
            del self._exploring[key]

    async def _make_way(self, request: Request, size: int, held_up: Callable[[], None], stack: ExitStack) -> None:
        key = _slot_of(request)
        # Behind pages that are held up already, this one will wait too.
        for _ in range(round(HELD_UP_SECONDS / POLL_SECONDS)):
            await asyncio.sleep(POLL_SECONDS)
            if self._aside[key] and self._has_no_tab(request):
                break
        held_up()
        most = MAX_ASIDE if request.priority > LOW_PRIORITY else MAX_ASIDE_UNPROMISING
        while self._aside.total() >= most or self._bytes >= MAX_ASIDE_BYTES:
            self._room.clear()
            await self._room.wait()
        stack.enter_context(step_aside(self._crawler, request))
        self._count(key, 1, size)
        stack.callback(self._count, key, -1, -size)

    def _count(self, key: str, pages: int, size: int) -> None:
        self._aside[key] += pages
        if not self._aside[key]:
            del self._aside[key]
        self._bytes += size
        if pages < 0:
            self._room.set()


def _slot_of(request: Request) -> str:
    return str(request.meta.get("download_slot", ""))
