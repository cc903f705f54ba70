"""Many rows in one statement, as one JSON value, on either database.

sqlite3 gives up the GIL for each row that it writes or reads, and then waits for the busy reactor thread to hand it
back. A batch that travels as one value pays that wait once, and costs PostgreSQL one round trip.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import msgspec
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Select,
    Subquery,
    Table,
    Text,
    TextualSelect,
    any_,
    bindparam,
    cast,
    column,
    func,
    select,
    text,
    true,
)
from sqlalchemy.dialects import registry, sqlite
from sqlalchemy.sql import Executable

from ajaxspider.politeness.credentials import without_credentials
from ajaxspider.store.schema import Time

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

NOW = bindparam("now", type_=Time())
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Row = dict[str, Any]


def digest(value: str) -> str:
    return blake2b(value.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def storable(value: Any) -> Any:
    """The same JSON value without NUL and lone surrogates, which databases refuse."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {storable(key): storable(entry) for key, entry in value.items()}
    return [storable(entry) for entry in value] if isinstance(value, list | tuple) else value


def encode(rows: Sequence[Mapping[str, Any]]) -> str:
    """All crawled text passes here on its way into the store, so this is where a login is kept out of it."""
    rows = without_credentials(rows)
    try:
        encoded = msgspec.json.encode(rows)
        if b"\\u0000" not in encoded:
            return encoded.decode()
    except UnicodeEncodeError:
        pass
    return msgspec.json.encode(storable(rows)).decode()


def given(dialect: str, table: Table, *names: str) -> Subquery:
    """The rows passed to ``run``, as a table with these columns of ``table``."""
    if dialect == "sqlite":
        values = ", ".join(f"json_extract(value, '$.{name}') AS \"{name}\"" for name in names)
        source = f"SELECT {values} FROM json_each(:rows)"
    else:
        kinds = ", ".join(f'"{name}" {table.c[name].type.compile(registry.load(dialect)())}' for name in names)
        source = f"SELECT * FROM json_to_recordset(CAST(:rows AS json)) AS given({kinds})"
    return text(source).columns(*(column(name, table.c[name].type) for name in names)).subquery("given")


def among(dialect: str, key: Column[Any]) -> ColumnElement[bool]:
    """Whether the column's value is one that the given rows have under its name."""
    values = select(given(dialect, key.table, key.name))
    # With IN, PostgreSQL reads a whole crawl for as long as its statistics say that the crawl is small.
    return key.in_(values) if dialect == "sqlite" else key == any_(func.array(values.scalar_subquery()))


def insert_given(
    dialect: str, table: Table, names: Sequence[str], **shared: Any
) -> "sqlite.Insert | postgresql.Insert":
    """An insert of the given rows, each with the ``shared`` values as well."""
    # Without a WHERE, SQLite reads ON CONFLICT as part of a join.
    source = select(given(dialect, table, *names), *shared.values()).where(true())
    return insert(dialect, table).from_select([*names, *shared], source)


def insert(dialect: str, table: Table) -> "sqlite.Insert | postgresql.Insert":
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql  # a fifth of SQLAlchemy's import time

    return postgresql.insert(table)


def gathered(dialect: str, query: Select[Any] | TextualSelect) -> Select[Any]:
    """The query with all its rows in one value, for ``read``."""
    rows = query.subquery()
    if dialect == "sqlite":
        return select(func.json_group_array(func.json_array(*rows.c)))
    return select(cast(func.json_agg(func.json_build_array(*rows.c)), Text))


def run(connection: Connection, statement: Executable, rows: Sequence[Row], **values: Any) -> int:
    """Execute a statement on the given rows, if there are any, and count the rows that it changed."""
    if not rows:
        return 0
    parameters = {"rows": encode(rows), "now": datetime.now(UTC), **values}
    return connection.execute(statement, parameters, execution_options={"preserve_rowcount": True}).rowcount


def read(connection: Connection, query: Select[Any], rows: Sequence[Row], **values: Any) -> list[list[Any]]:
    """The result of a ``gathered`` query on the given rows, if there are any."""
    return gather(connection, query, rows=encode(rows), **values) if rows else []


def gather(connection: Connection, query: Select[Any], **values: Any) -> list[list[Any]]:
    found: list[list[Any]] = msgspec.json.decode(connection.scalar(query, values) or "[]")
    return found
