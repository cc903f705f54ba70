"""The search index. It is filled lazily, so that a crawl pays nothing per character.

Triggers note the id of each new or changed state in ``search_queue``; whatever writes states calls nothing here.
A search first indexes the queue (see ranking.py). It reads what is still queued as well, so it is right even
on a store that it may not write to. The index may name states that no longer match: every candidate is checked.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Text, cast, column, func, select, table, text

from ajaxspider.store.schema import Id, states
from ajaxspider.store.search.query import tokens_of

BATCH = 200
BLOCK = 4096  # state ids; part of the stored format
INDEXING_LOCK = 0x66696E64  # "find"

index = table("search_index")
queue = table("search_queue", column("id", Id), column("state_id", Id))

INSERT = {
    "sqlite": text("INSERT INTO search_index (rowid, tokens) VALUES (:id, :tokens)"),
    "postgresql": text(
        "INSERT INTO search_index VALUES (:id, string_to_array(:tokens, ' '))"
        " ON CONFLICT (state_id) DO UPDATE SET tokens = excluded.tokens"
    ),
}
# GIN keeps new entries in a list that every query reads in full. Only the index's owner may merge it.
MERGE_PENDING = text(
    "SELECT gin_clean_pending_list(oid) FROM pg_class"
    " WHERE oid = to_regclass('search_index_tokens') AND pg_has_role(relowner, 'USAGE')"
)


def index_states(connection: Connection, rows: Iterable[Mapping[Any, Any]]) -> None:
    """Index rows that have a state's ``id``, ``title`` and ``text``."""
    entries = [{"id": row["id"], "tokens": " ".join(tokens_of(f"{row['title']}\n{row['text']}"))} for row in rows]
    if connection.dialect.name == "postgresql":
        entries = [entry | {"tokens": f"{block_token(entry['id'])} {entry['tokens']}".strip()} for entry in entries]
    if entries:
        connection.execute(INSERT[connection.dialect.name], entries)


def backlog(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(queue)) or 0


def queued(connection: Connection) -> set[int]:
    return ids_of(connection, select(queue.c.state_id))


def index_batch(connection: Connection) -> int:
    """Index the head of the queue, inside a writing transaction. Returns the number of entries taken."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(INDEXING_LOCK)))
    taken = {row.id: row.state_id for row in connection.execute(select(queue).order_by(queue.c.id).limit(BATCH))}
    rows = select(states.c.id, states.c.title, states.c.text).where(states.c.id.in_(taken.values()))
    index_states(connection, connection.execute(rows.order_by(states.c.id)).mappings())
    connection.execute(queue.delete().where(queue.c.id.in_(taken)))
    if len(taken) < BATCH and connection.dialect.name == "postgresql":
        connection.execute(MERGE_PENDING)
    return len(taken)


def windows(connection: Connection) -> Iterator[range]:
    """Ever wider ranges of state ids, newest first, so that a common word need not be looked up in all of them."""
    stop, width = (connection.scalar(select(func.max(states.c.id))) or 0) // BLOCK + 1, 2
    while stop > 0:
        yield range(max(0, stop - width) * BLOCK, stop * BLOCK)
        stop, width = stop - width, width * 4


def within(id_column: ColumnElement[int], window: range) -> ColumnElement[bool]:
    return id_column.between(window[0], window[-1])


def candidates(connection: Connection, tokens: set[str], window: range) -> set[int]:
    """The ids of the indexed states in the window that may have every token."""
    if not tokens:
        return ids_of(connection, select(states.c.id).where(within(states.c.id, window)))
    if connection.dialect.name == "sqlite":
        match = text("search_index MATCH :tokens").bindparams(tokens=" ".join(f'"{token}"' for token in tokens))
        rowid = column("rowid", Id)
        return ids_of(connection, select(rowid).select_from(index).where(match, within(rowid, window)))
    match = text("tokens @> string_to_array(:tokens, ' ') AND tokens && string_to_array(:blocks, ' ')")
    match = match.bindparams(tokens=" ".join(tokens), blocks=" ".join(map(block_token, window[::BLOCK])))
    # The planner does not know that reading a row's tokens costs far more than asking the index.
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
    indexed = ids_of(connection, select(column("state_id", Id)).select_from(index).where(match))
    connection.exec_driver_sql("SET LOCAL enable_seqscan = DEFAULT")
    return indexed


def block_token(state_id: int) -> str:
    """Lets a GIN index, which knows no order, keep to a range of ids."""
    return f"#{state_id // BLOCK}"


def ids_of(connection: Connection, query: Select[Any]) -> set[int]:
    """A column of numbers, fetched as one value, which is several times faster than as rows."""
    ids = query.subquery().c[0]
    array = func.json_group_array(ids) if connection.dialect.name == "sqlite" else cast(func.json_agg(ids), Text)
    return msgspec.json.decode(connection.scalar(select(array)) or "[]", type=set[int])
