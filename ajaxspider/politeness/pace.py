"""One limiter for each host: the gap between requests, how many run at once, and pauses that the host asks for."""

import asyncio
import math
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from email.utils import mktime_tz, parsedate_tz
from time import monotonic, time

MAX_RETRY_AFTER = 3600.0
MAX_CONNECT_WAIT = 5.0  # how long a request that cannot connect holds up the next one
LAST_WAIT = 1.0  # the longest wait that is still sat out once the crawl is stopping
MAX_IDLE_HOSTS = 1000

Waiting = Callable[[], AbstractContextManager[None]]


class Stopping(Exception):
    """The crawl is ending, and the request was not made."""


class Paused(Exception):
    """The host has asked for a longer pause than the request may wait."""


class Host:
    def __init__(self) -> None:
        self.concurrency = 1
        self.active = 0
        self.waiters: deque[asyncio.Future[None]] = deque()
        self.line = asyncio.Lock()  # held by the next request that keeps the delay, until it has left
        self.last_left = float("-inf")
        self.last_was_spaced = False
        self.paused_until = float("-inf")

    def has_room(self) -> bool:
        return self.active < self.concurrency and not self.waiters

    async def enter(self) -> None:
        if self.has_room():
            self.active += 1
            return
        waiter = asyncio.get_running_loop().create_future()
        self.waiters.append(waiter)
        try:
            await waiter
        except asyncio.CancelledError:
            if not waiter.cancelled():
                self.leave()
            raise

    def leave(self) -> None:
        self.active -= 1
        while self.waiters and self.active < self.concurrency:
            if not (waiter := self.waiters.popleft()).done():
                self.active += 1
                waiter.set_result(None)


class Turn:
    """Leave to make one request. As a context manager it counts for the host's concurrency until the block ends."""

    def __init__(self, host: Host, *, holds_line: bool) -> None:
        self._host = host
        self._is_counted = True
        self._timer = asyncio.get_running_loop().call_later(MAX_CONNECT_WAIT, self.left) if holds_line else None

    @property
    def holds_line(self) -> bool:
        return self._timer is not None

    def left(self) -> None:
        """The request is on the wire. The next one's delay runs from now, however long connecting took."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
            self._host.last_left = monotonic()
            self._host.line.release()

    def release(self) -> None:
        """Stop counting for the host's concurrency, as a request that stays open on purpose must."""
        if self._is_counted:
            self._is_counted = False
            self._host.leave()

    def __enter__(self) -> "Turn":
        return self

    def __exit__(self, *error: object) -> None:
        self.left()
        self.release()


class Pacer:
    def __init__(self) -> None:
        # Books a host's next turn among all workers, given its delay, and returns the seconds to wait.
        self.shared: Callable[[str, float], Awaitable[float]] | None = None
        self._hosts: dict[str, Host] = {}
        self._sweep_at = MAX_IDLE_HOSTS
        self._stopping = asyncio.Event()

    async def turn(
        self,
        name: str,
        concurrency: int,
        delay: Callable[[], float] | None = None,
        *,
        spaced: float | None = None,
        waiting: Waiting = nullcontext,
        patience: float = math.inf,
    ) -> Turn:
        """Wait, first come first served. ``delay`` is asked when the request is next, so it may change meanwhile.

        ``spaced`` marks a request that another limiter has already delayed after the last one so marked. It is the
        least gap between two of those, and saves them a second delay. A pause longer than ``patience`` raises Paused.
        """
        host = self._host(name)
        host.concurrency = max(concurrency, 1)
        if delay is None or not (host.line.locked() or delay()):
            with nullcontext() if host.has_room() and host.paused_until <= monotonic() else waiting():
                await self._enter(host, patience)
            if delay:
                host.last_left, host.last_was_spaced = monotonic(), False
            return Turn(host, holds_line=False)
        with waiting():
            await host.line.acquire()
            try:
                seconds = delay()
                gap = spaced if spaced is not None and host.last_was_spaced else seconds
                await self._sleep_until(host.last_left + gap)
                await self._enter(host, patience)
            except BaseException:
                host.line.release()
                raise
            try:
                if self.shared and seconds:
                    wait = await self.shared(name, seconds)
                    await self._sleep_until(monotonic() + wait)
            except BaseException:
                host.line.release()
                host.leave()
                raise
        host.last_was_spaced = spaced is not None
        return Turn(host, holds_line=True)

    def active(self, name: str) -> int:
        """How many of the host's requests are on the wire."""
        return self._hosts[name].active if name in self._hosts else 0

    def pause(self, name: str, seconds: float) -> None:
        host = self._host(name)
        host.paused_until = max(host.paused_until, monotonic() + seconds)

    def stop(self) -> None:
        """Make long waits, present and future, raise Stopping."""
        self._stopping.set()

    async def _enter(self, host: Host, patience: float) -> None:
        while True:
            if (seconds := host.paused_until - monotonic()) > patience:
                raise Paused(f"its host has asked for a pause of {seconds:.0f} s more")
            await self._sleep_until(host.paused_until)
            await host.enter()
            if host.paused_until <= monotonic():
                return
            host.leave()

    async def _sleep_until(self, moment: float) -> None:
        while (seconds := moment - monotonic()) > 0:
            if not self._stopping.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await self._stopping.wait()
            elif seconds > LAST_WAIT:
                raise Stopping
            else:
                await asyncio.sleep(seconds)

    def _host(self, name: str) -> Host:
        if name not in self._hosts:
            if len(self._hosts) >= self._sweep_at:
                self._forget_idle_hosts()
            self._hosts[name] = Host()
        return self._hosts[name]

    def _forget_idle_hosts(self) -> None:
        long_ago = monotonic() - 600
        self._hosts = {
            name: host
            for name, host in self._hosts.items()
            if host.active or host.line.locked() or max(host.last_left, host.paused_until) > long_ago
        }
        self._sweep_at = len(self._hosts) + MAX_IDLE_HOSTS


def retry_after(value: str, server_date: str = "") -> float:
    """The seconds that a Retry-After header asks for. A date is measured on the server's own clock if it tells it."""
    try:
        seconds = float(value)
    except ValueError:
        until, now = parsedate_tz(value), parsedate_tz(server_date)
        try:
            seconds = mktime_tz(until) - (mktime_tz(now) if now else time()) if until else 0
        except (ValueError, OverflowError):
            seconds = 0
    return min(seconds, MAX_RETRY_AFTER) if seconds > 0 else 0.0
