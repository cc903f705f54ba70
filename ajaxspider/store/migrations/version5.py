"""Version 5: the history of rows, records and pages from run to run."""

from sqlalchemy import Connection

from ajaxspider.store.migrations.statements import run


def upgrade(connection: Connection) -> None:
    run(
        connection,
        """CREATE TABLE changes (
            id {serial} NOT NULL PRIMARY KEY, crawl_id {id} NOT NULL REFERENCES crawls (id), run INTEGER NOT NULL,
            kind TEXT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, digest TEXT NOT NULL, change TEXT NOT NULL,
            data JSON NOT NULL, old JSON, lists JSON NOT NULL, changed_at {time} NOT NULL,
            UNIQUE (crawl_id, digest, run))""",
    )
