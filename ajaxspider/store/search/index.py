"""The search indexes of states and records. They are filled lazily, so that a crawl pays nothing per character.

Triggers note the id of each new or changed row in a queue; whatever writes the rows calls nothing here.
A search first indexes the queue (see ranking.py). It reads what is still queued as well, so it is right even
on a store that it may not write to. An index may name rows that no longer match: every candidate is checked.
"""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Text, cast, column, func, select, table, text

from ajaxspider.store.schema import Id, records, states
from ajaxspider.store.search.query import tokens_of

BATCH = 200
BLOCK = 4096  # ids; part of the stored format
INDEXING_LOCK = 0x66696E64  # "find"
NOT_TEXT = ("kind", "id", "reply_to", "date")  # a found record's fields that the page does not show

# GIN keeps new entries in a list that every query reads in full. Only the index's owner may merge it.
MERGE_PENDING = text(
    "SELECT gin_clean_pending_list(oid) FROM pg_class WHERE oid = to_regclass(:name) AND pg_has_role(relowner, 'USAGE')"
)


class Index:
    """The tokens of one table's rows. ``source`` selects a row's id and what ``text_of`` needs."""

    def __init__(self, prefix: str, key: str, source: Select[Any], text_of: Callable[[Any], str]) -> None:
        self.name = f"{prefix}_index"
        self.id = source.selected_columns.id
        self._key = key
        self._queue = table(f"{prefix}_queue", column("id", Id), column(key, Id))
        self._source = source
        self._text_of = text_of
        self._insert = {
            "sqlite": text(f"INSERT INTO {self.name} (rowid, tokens) VALUES (:id, :tokens)"),
            "postgresql": text(
                f"INSERT INTO {self.name} VALUES (:id, string_to_array(:tokens, ' '))"
                f" ON CONFLICT ({key}) DO UPDATE SET tokens = excluded.tokens"
            ),
        }

    def backlog(self, connection: Connection) -> int:
        return connection.scalar(select(func.count()).select_from(self._queue)) or 0

    def queued(self, connection: Connection) -> set[int]:
        return ids_of(connection, select(self._queue.c[self._key]))

    def index_batch(self, connection: Connection) -> int:
        """Index the head of the queue, inside a writing transaction. Returns the number of entries taken."""
        queue, dialect = self._queue, connection.dialect.name
        if dialect == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(INDEXING_LOCK)))
        taken = {row[0]: row[1] for row in connection.execute(select(queue).order_by(queue.c.id).limit(BATCH))}
        entries = []
        for row in connection.execute(self._source.where(self.id.in_(taken.values())).order_by(self.id)):
            block = [block_token(row.id)] if dialect == "postgresql" else []
            entries.append({"id": row.id, "tokens": " ".join([*block, *tokens_of(self._text_of(row))])})
        if entries:
            connection.execute(self._insert[dialect], entries)
        connection.execute(queue.delete().where(queue.c.id.in_(taken)))
        if len(taken) < BATCH and dialect == "postgresql":
            connection.execute(MERGE_PENDING, {"name": f"{self.name}_tokens"})
        return len(taken)

    def windows(self, connection: Connection) -> Iterator[range]:
        """Ever wider ranges of ids, newest first, so that a common word need not be looked up in all of them."""
        stop, width = (connection.scalar(select(func.max(self.id))) or 0) // BLOCK + 1, 2
        while stop > 0:
            yield range(max(0, stop - width) * BLOCK, stop * BLOCK)
            stop, width = stop - width, width * 4

    def candidates(self, connection: Connection, tokens: set[str], window: range) -> set[int]:
        """The ids of the indexed rows in the window that may have every token."""
        if not tokens:
            return ids_of(connection, select(self.id).where(within(self.id, window)))
        index = table(self.name)
        if connection.dialect.name == "sqlite":
            match = text(f"{self.name} MATCH :tokens").bindparams(tokens=" ".join(f'"{token}"' for token in tokens))
            rowid = column("rowid", Id)
            return ids_of(connection, select(rowid).select_from(index).where(match, within(rowid, window)))
        match = text("tokens @> string_to_array(:tokens, ' ') AND tokens && string_to_array(:blocks, ' ')")
        match = match.bindparams(tokens=" ".join(tokens), blocks=" ".join(map(block_token, window[::BLOCK])))
        # The planner does not know that reading a row's tokens costs far more than asking the index.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        indexed = ids_of(connection, select(column(self._key, Id)).select_from(index).where(match))
        connection.exec_driver_sql("SET LOCAL enable_seqscan = DEFAULT")
        return indexed


def text_of_record(data: dict[str, Any]) -> str:
    """Its values, a line each, without its addresses. Stores keep its tokens, so changing it takes a migration."""
    unsaid = NOT_TEXT if "date_text" in data else ()
    lines, stack = [], [value for name, value in reversed(data.items()) if name not in unsaid]
    while stack:
        value = stack.pop()
        if isinstance(value, dict | list):
            stack.extend(reversed(value.values() if isinstance(value, dict) else value))
        elif value is not None and not str(value).startswith(("http://", "https://")):
            lines.append(str(value))
    return "\n".join(lines)


_STATES: Select[Any] = select(*states.c["id", "title", "text"])
_RECORDS: Select[Any] = select(*records.c["id", "data"])
STATES = Index("search", "state_id", _STATES, lambda row: f"{row.title}\n{row.text}")
RECORDS = Index("record_search", "record_id", _RECORDS, lambda row: text_of_record(row.data))


def backlog(connection: Connection) -> int:
    return STATES.backlog(connection) + RECORDS.backlog(connection)


def within(id_column: ColumnElement[int], window: range) -> ColumnElement[bool]:
    return id_column.between(window[0], window[-1])


def block_token(row_id: int) -> str:
    """Lets a GIN index, which knows no order, keep to a range of ids."""
    return f"#{row_id // BLOCK}"


def ids_of(connection: Connection, query: Select[Any]) -> set[int]:
    """A column of numbers, fetched as one value, which is several times faster than as rows."""
    ids = query.subquery().c[0]
    array = func.json_group_array(ids) if connection.dialect.name == "sqlite" else cast(func.json_agg(ids), Text)
    return msgspec.json.decode(connection.scalar(select(array)) or "[]", type=set[int])
