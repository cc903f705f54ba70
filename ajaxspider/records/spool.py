"""Room on disk for what is read from a site, so that memory does not grow with the site."""

import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from itertools import count
from typing import Any, Generic, TypeVar

from ajaxspider.errors import AjaxError

T = TypeVar("T")

LEAST_COMPRESSED = 2000  # bytes


class Spool:
    """A temporary database, which SQLite keeps private and deletes when it is closed."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE TABLE entries (id INTEGER PRIMARY KEY, shelf INTEGER, key BLOB, value BLOB);
            CREATE INDEX by_key ON entries (shelf, key);
            CREATE INDEX by_age ON entries (shelf);"""
        )
        self._numbers = count()

    def shelf(self) -> "Shelf[Any]":
        return Shelf(self, next(self._numbers))

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise AjaxError(f"Cannot write a temporary file ({error}): set TMPDIR to a folder with room") from None

    def close(self) -> None:
        self._database.close()


class Shelf(Generic[T]):
    """Values under keys, in the order in which they were put. A key may have several."""

    def __init__(self, spool: Spool, number: int) -> None:
        self._run = spool.run
        self._number = number
        self.size = 0

    def put(self, key: str, value: T) -> None:
        content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        content = zlib.compress(content, 1) if len(content) > LEAST_COMPRESSED else content
        self._run("INSERT INTO entries VALUES (NULL, ?, ?, ?)", self._number, _encoded(key), content)
        self.size += 1

    def all(self, key: str, limit: int = -1) -> list[T]:
        query = "SELECT value FROM entries INDEXED BY by_key WHERE shelf = ? AND key = ? ORDER BY id LIMIT ?"
        return [_loaded(value) for (value,) in self._run(query, self._number, _encoded(key), limit)]

    def get(self, key: str) -> T | None:
        """The latest."""
        query = "SELECT value FROM entries INDEXED BY by_key WHERE shelf = ? AND key = ? ORDER BY id DESC LIMIT 1"
        found = self._run(query, self._number, _encoded(key)).fetchone()
        return _loaded(found[0]) if found else None

    def __contains__(self, key: str) -> bool:
        query = "SELECT 1 FROM entries INDEXED BY by_key WHERE shelf = ? AND key = ?"
        return self._run(query, self._number, _encoded(key)).fetchone() is not None

    def __iter__(self) -> Iterator[T]:
        return self._every(1)

    def sample(self, size: int) -> Iterator[T]:
        """About so many, from all over the shelf."""
        return self._every(max(1, round(self.size / size)))

    def _every(self, step: int) -> Iterator[T]:
        query = "SELECT id FROM entries INDEXED BY by_age WHERE shelf = ? ORDER BY id"
        for position, (number,) in enumerate(self._run(query, self._number)):
            if not position % step:
                yield _loaded(self._run("SELECT value FROM entries WHERE id = ?", number).fetchone()[0])

    def by_key(self) -> Iterator[T]:
        query = "SELECT value FROM entries INDEXED BY by_key WHERE shelf = ? ORDER BY key"
        return (_loaded(value) for (value,) in self._run(query, self._number))

    def groups(self) -> Iterator[list[T]]:
        """The values of each key, in the order in which the keys came."""
        query = "SELECT key FROM entries INDEXED BY by_key WHERE shelf = ? GROUP BY key ORDER BY min(id)"
        for (key,) in self._run(query, self._number):
            yield self.all(key.decode(errors="surrogatepass"))


def _encoded(key: str) -> bytes:
    return key.encode(errors="surrogatepass")


def _loaded(content: bytes) -> Any:
    return pickle.loads(content if content.startswith(pickle.PROTO) else zlib.decompress(content))
