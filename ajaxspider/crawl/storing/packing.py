"""Makes the snapshots of a crawl's pages, outside the store's transactions."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from cachetools import LRUCache
from scrapy.http import Response

from ajaxspider.crawl.storing.writer import Writer
from ajaxspider.page.exploration import State
from ajaxspider.store.pages import PageKey, page_row
from ajaxspider.store.snapshots import MAX_DICTIONARIES, Dictionary, Snapshot, dictionary_for, pack

logger = logging.getLogger(__name__)


class Unpacked(NamedTuple):
    key: PageKey
    states: Sequence[State]
    first_state: int
    taken_at: datetime
    fetched: datetime | None


def cached_at(response: Response) -> datetime | None:
    """When a page from Scrapy's HTTP cache was fetched. A storage of the user's own may not tell."""
    if "cached" not in response.flags:
        return None
    if response.request and (timestamp := response.request.meta.get("cache_timestamp")):
        return datetime.fromtimestamp(timestamp, UTC)
    with suppress(ValueError):
        time = parsedate_to_datetime((response.headers.get("Date") or b"").decode("latin-1"))
        return time.replace(tzinfo=time.tzinfo or UTC)
    return None


class Packer:
    """Runs on the writer's thread."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._dictionaries: LRUCache[str, Dictionary] = LRUCache(MAX_DICTIONARIES)

    def pack_all(self, pages: Sequence[Unpacked]) -> list[tuple[PageKey, Snapshot]]:
        packed = []
        for page in pages:
            try:
                snapshot = pack(page.states, page.first_state, self._dictionary(page), page.taken_at, page.fetched)
                packed.append((page.key, snapshot))
            except RecursionError:
                logger.warning("%s has no snapshot: its data is nested too deeply", page_row(page.key)["url"])
        return packed

    def _dictionary(self, page: Unpacked) -> Dictionary:
        if (host := page_row(page.key)["host"]) not in self._dictionaries:
            self._dictionaries[host] = self._writer.transact(lambda it: dictionary_for(it, host, page.states[0]))
        return self._dictionaries[host]
