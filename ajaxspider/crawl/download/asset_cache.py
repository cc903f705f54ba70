"""Scripts and styles that the pages of a crawl share, kept in memory by the rules of a browser's cache (RFC 9111)."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from time import monotonic, time

from cachetools import LRUCache
from scrapy.statscollectors import StatsCollector

from ajaxspider.page.http import PageReply
from ajaxspider.politeness.pace import Waiting

MAX_BYTES = 64 * 1024 * 1024
ENTRY_BYTES = 1024  # what an entry costs besides its body
HEURISTIC_SHARE = 0.1  # of the time since a file last changed, for which it is taken to stay as it is
HARMLESS_VARY = frozenset({"accept-encoding", "origin", "user-agent", "accept"})  # constant, or part of the key
REFRESHED_HEADERS = frozenset({"cache-control", "pragma", "expires", "date", "age", "etag"})  # by a 304

Download = Callable[[dict[str, str]], Awaitable[PageReply]]  # takes the headers that make the request conditional


@dataclass(frozen=True, slots=True)
class Entry:
    reply: PageReply | None  # None for a file that must be fetched each time
    expires: float

    @property
    def size(self) -> int:
        return ENTRY_BYTES + (len(self.reply.body) if self.reply else 0)


class AssetCache:
    """Gives a fresh file from memory, asks the site whether a stale one has changed, and fetches any other anew."""

    def __init__(self, stats: StatsCollector, max_bytes: int = MAX_BYTES) -> None:
        self._stats = stats
        self._max_file_bytes = max_bytes // 4
        self._entries: LRUCache[Hashable, Entry] = LRUCache(max_bytes, lambda entry: entry.size)
        self._loading: dict[Hashable, asyncio.Event] = {}

    async def fetch(self, key: Hashable, download: Download, waiting: Waiting) -> PageReply:
        if loading := self._loading.get(key):
            with waiting():
                await loading.wait()
        if entry := self._entries.get(key):
            if entry.reply and entry.expires > monotonic():
                self._stats.inc_value("ajax/network/cached")
                return entry.reply
            return await self._download(key, download, entry.reply)
        # After a download that failed, those who waited for it try side by side and not one after another.
        done = self._loading[key] = asyncio.Event()
        try:
            return await self._download(key, download, None)
        finally:
            done.set()
            if self._loading.get(key) is done:
                del self._loading[key]

    async def _download(self, key: Hashable, download: Download, stale: PageReply | None) -> PageReply:
        reply = await download(validators(stale) if stale else {})
        if stale and reply.status == 304:
            self._stats.inc_value("ajax/network/cached")
            news = [it for it in reply.headers if it[0].lower() in (*REFRESHED_HEADERS, "set-cookie")]
            replaced = {name.lower() for name, _ in news} | {"age"}
            reply = replace(stale, headers=(*(it for it in stale.headers if it[0].lower() not in replaced), *news))
        if reply.is_whole and reply.status == 200:
            self._entries[key] = self._entry_for(reply)
        return reply

    def _entry_for(self, reply: PageReply) -> Entry:
        seconds = lifetime(reply)
        may_keep = len(reply.body) <= self._max_file_bytes and "no-store" not in _joined(reply, "cache-control")
        if not may_keep or not (seconds or validators(reply)):
            return Entry(None, 0)
        headers = tuple(pair for pair in reply.headers if pair[0].lower() != "set-cookie")
        return Entry(replace(reply, headers=headers), monotonic() + seconds)


def lifetime(reply: PageReply) -> float:
    """For how many seconds a reply may stand in for a new one."""
    control = _joined(reply, "cache-control", "pragma")
    if _varies(reply) or re.search(r"no-store|no-cache|private", control):
        return 0
    now = _moment(reply.header("date")) or time()
    if found := re.search(r'max-age="?(\d+)', control):
        seconds = float(found[1])
    elif expires := reply.header("expires"):
        seconds = (_moment(expires) or now) - now
    else:
        seconds = (now - (_moment(reply.header("last-modified")) or now)) * HEURISTIC_SHARE
    return max(0, seconds - (float(age) if (age := reply.header("age")).isdecimal() else 0))


def validators(reply: PageReply) -> dict[str, str]:
    """The headers that ask whether a reply still holds. A date cannot tell one variant of a file from another."""
    headers = {"If-None-Match": reply.header("etag")}
    if not _varies(reply):
        headers["If-Modified-Since"] = reply.header("last-modified")
    return {name: value for name, value in headers.items() if value}


def _varies(reply: PageReply) -> bool:
    return not HARMLESS_VARY.issuperset(re.findall(r"[^\s,]+", _joined(reply, "vary")))


def _joined(reply: PageReply, *names: str) -> str:
    return ",".join(value for name, value in reply.headers if name.lower() in names).lower()


def _moment(date: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(date).timestamp()
    return None
