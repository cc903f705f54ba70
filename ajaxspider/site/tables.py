"""Bounded tables of counts and facts, whose changes are noted so that they can be written to the store."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

MAX_KEYS = 10_000
MAX_KEY_LENGTH = 500  # a longer key is not stored, since PostgreSQL could not index it

Fact = TypeVar("Fact")


def digest(*parts: object) -> str:
    """A short key that is the same in every process, which ``hash`` is not. The parts are taken as text."""
    return blake2b("\0".join(map(str, parts)).encode(errors="surrogatepass"), digest_size=8).hexdigest()


class Topic(NamedTuple):
    site: str
    name: str
    per_run: bool  # forgotten when the crawl begins a new run


@dataclass(slots=True)
class Entry:
    """What a key holds. In a change, ``count`` is the amount to add, and a ``value`` of None leaves the old one."""

    count: int = 0
    value: Any = None


Unsaved = dict[tuple[Topic, str], Entry]


class Table(Generic[Fact]):
    """One topic of a site's memory. Each key has a count and a fact. A ``Table[None]`` has only counts.

    Counts from several workers add up. Of two facts, the one written last stands. Past MAX_KEYS keys, the one that was
    used longest ago is forgotten. Keys are short texts without secrets: see ``digest``.
    """

    def __init__(self, topic: Topic, unsaved: Unsaved | None = None) -> None:
        self._topic = topic
        self._unsaved = unsaved
        self._entries: LRUCache[str, Entry] = LRUCache(MAX_KEYS)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def count(self, key: str) -> int:
        return self._entries[key].count if key in self._entries else 0

    def add(self, key: str, amount: int = 1) -> int:
        """Returns the new count."""
        entry = self._entry(key)
        entry.count += amount
        if amount:
            self._change(key).count += amount
        return entry.count

    def reset(self, key: str) -> int:
        """Set the count to 0. Returns what it was."""
        if count := self.count(key):
            self.add(key, -count)
        return count

    def get(self, key: str) -> Fact | None:
        return self._entries[key].value if key in self._entries else None

    def set(self, key: str, value: Fact) -> None:
        """The value is JSON, other than None. It must not be changed in place afterwards."""
        entry = self._entry(key)
        if entry.value != value:
            entry.value = self._change(key).value = value

    def counts(self) -> dict[str, int]:
        return {key: entry.count for key, entry in list(self._entries.items()) if entry.count}

    def facts(self) -> dict[str, Fact]:
        return {key: entry.value for key, entry in list(self._entries.items()) if entry.value is not None}

    def merge(self, key: str, stored: Entry) -> None:
        """Take in what the store holds, under the changes that it has not been sent yet."""
        change = (self._unsaved or {}).get((self._topic, key), Entry())
        self._entries[key] = Entry(stored.count + change.count, stored.value if change.value is None else change.value)

    def _entry(self, key: str) -> Entry:
        return self._entries.setdefault(key, Entry())

    def _change(self, key: str) -> Entry:
        if self._unsaved is None or len(key) > MAX_KEY_LENGTH:
            return Entry()
        return self._unsaved.setdefault((self._topic, key), Entry())
