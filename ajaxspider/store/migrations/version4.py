"""Version 4: the text of a state that no reader could bring up."""

from sqlalchemy import Connection

from ajaxspider.store.migrations.statements import run


def upgrade(connection: Connection) -> None:
    run(connection, "ALTER TABLE states ADD COLUMN hidden_text TEXT DEFAULT '' NOT NULL")
