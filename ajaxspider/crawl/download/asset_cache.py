"""Scripts and styles that the pages of a crawl share, kept in memory."""

import asyncio
import re
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, replace
from time import monotonic

from scrapy.statscollectors import StatsCollector

from ajaxspider.page.http import PageReply
from ajaxspider.politeness.pace import Waiting, retry_after

MAX_BYTES = 64 * 1024 * 1024
ENTRY_BYTES = 1024  # what an entry costs besides its body
LIFETIME = 3600.0  # of a file whose headers do not say

Download = Callable[[], Awaitable[PageReply]]


@dataclass(frozen=True, slots=True)
class Entry:
    reply: PageReply | None  # None for a file that must be fetched each time
    expires: float

    @property
    def size(self) -> int:
        return ENTRY_BYTES + (len(self.reply.body) if self.reply else 0)


class AssetCache:
    def __init__(self, stats: StatsCollector, max_bytes: int = MAX_BYTES) -> None:
        self._stats = stats
        self._max_bytes = max_bytes
        self._size = 0
        self._entries: OrderedDict[Hashable, Entry] = OrderedDict()
        self._loading: dict[Hashable, asyncio.Event] = {}

    async def get(self, key: Hashable, download: Download, waiting: Waiting) -> PageReply:
        if loading := self._loading.get(key):
            with waiting():
                await loading.wait()
        entry = self._entries.get(key)
        if entry and entry.expires > monotonic():
            self._entries.move_to_end(key)
            if entry.reply is None:
                return await download()
            self._stats.inc_value("ajax/network/cached")
            return entry.reply
        # After a download that failed, those who waited for it try side by side and not one after another.
        done = self._loading[key] = asyncio.Event()
        try:
            reply = await download()
            if reply.is_whole and reply.status == 200:
                self._keep(key, reply)
            return reply
        finally:
            done.set()
            if self._loading.get(key) is done:
                del self._loading[key]

    def _keep(self, key: Hashable, reply: PageReply) -> None:
        if seconds := lifetime(reply) if len(reply.body) <= self._max_bytes // 4 else 0:
            headers = tuple(pair for pair in reply.headers if pair[0].lower() != "set-cookie")
            entry = Entry(replace(reply, headers=headers), monotonic() + seconds)
        else:
            entry = Entry(None, monotonic() + LIFETIME)
        if earlier := self._entries.pop(key, None):
            self._size -= earlier.size
        self._entries[key] = entry
        self._size += entry.size
        while self._size > self._max_bytes:
            self._size -= self._entries.popitem(last=False)[1].size


def lifetime(reply: PageReply) -> float:
    """For how many seconds a reply may stand in for a new one."""

    def joined(*names: str) -> str:
        return ",".join(value for name, value in reply.headers if name.lower() in names).lower()

    control = joined("cache-control", "pragma")
    varies_by = set(re.findall(r"[^\s,]+", joined("vary"))) - {"accept-encoding", "origin", "user-agent", "accept"}
    if varies_by or re.search(r"no-store|no-cache|private", control):
        return 0
    if found := re.search(r'max-age="?(\d+)', control):
        return float(found[1])
    if expires := reply.header("expires"):
        return 0 if expires.isdigit() else retry_after(expires, reply.header("date"))
    return LIFETIME
