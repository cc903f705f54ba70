"""The store's format versions. Each module makes one from the one before, and never changes once it is released."""

from collections.abc import Callable

from sqlalchemy import Connection

from ajaxspider.store import schema
from ajaxspider.store.migrations import version1, version2, version3, version4, version5

# The first step turns version 1 into version 2, and so on. A new store takes every step too.
STEPS: list[Callable[[Connection], None]] = [version2.upgrade, version3.upgrade, version4.upgrade, version5.upgrade]


def latest_version() -> int:
    return len(STEPS) + 1


def migrate(connection: Connection, version: int) -> None:
    """Bring a store up to date inside the caller's transaction. An empty database has version 0."""
    if version == 0:
        version1.create(connection)
    for step in STEPS[max(version, 1) - 1 :]:
        step(connection)
    connection.execute(schema.version.update().values(version=latest_version()))
