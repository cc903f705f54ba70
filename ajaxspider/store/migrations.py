"""The store's format versions, and the way from each to the next."""

from collections.abc import Callable

from sqlalchemy import Connection

from ajaxspider.store import schema
from ajaxspider.store.search import index

# The first step turns version 1 into version 2, and so on. A new store takes every step too.
STEPS: list[Callable[[Connection], None]] = [index.create_index]


def latest_version() -> int:
    return len(STEPS) + 1


def migrate(connection: Connection, version: int) -> None:
    """Bring a store up to date inside the caller's transaction. An empty database has version 0."""
    if version == 0:
        schema.metadata.create_all(connection, checkfirst=False)
        for statement in schema.PARTIAL_INDEXES:
            connection.exec_driver_sql(statement)
        connection.execute(schema.version.insert().values(version=1))
    for step in STEPS[max(version, 1) - 1 :]:
        step(connection)
    connection.execute(schema.version.update().values(version=latest_version()))
