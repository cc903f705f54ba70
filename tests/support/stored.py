"""Read an SQLite store with plain SQL."""

import json
import sqlite3
from contextlib import closing


def rows(store, query, *values):
    with closing(sqlite3.connect(str(store).removeprefix("sqlite:///"))) as connection:
        return connection.execute(query, values).fetchall()


def records(store, kind):
    return [json.loads(data) for (data,) in rows(store, "SELECT data FROM records WHERE type = ?", kind)]
