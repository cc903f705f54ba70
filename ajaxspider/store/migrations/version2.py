"""Version 2: the search index of states."""

from sqlalchemy import Connection

from ajaxspider.store.migrations.statements import run

CHANGED = "old.digest <> new.digest OR old.title <> new.title"
ENQUEUE = "INSERT INTO search_queue (state_id) VALUES (new.id)"
# Lets a search's filters pass over states without reading their text.
FILTER_INDEX = "CREATE INDEX states_filters ON states (id, page_id, first_seen)"
DDL = {
    "sqlite": (
        "CREATE TABLE search_queue (id INTEGER PRIMARY KEY, state_id INTEGER NOT NULL)",
        "CREATE VIRTUAL TABLE search_index USING fts5(tokens, content='', columnsize=0, detail=none, tokenize=ascii)",
        FILTER_INDEX,
        f"CREATE TRIGGER state_added AFTER INSERT ON states BEGIN {ENQUEUE}; END",
        f"CREATE TRIGGER state_changed AFTER UPDATE ON states WHEN {CHANGED} BEGIN {ENQUEUE}; END",
    ),
    # An array, because a tsvector cannot hold a long page.
    "postgresql": (
        "CREATE TABLE search_queue (id bigserial PRIMARY KEY, state_id bigint NOT NULL)",
        'CREATE TABLE search_index (state_id bigint PRIMARY KEY, tokens text[] COLLATE "C" NOT NULL)',
        "CREATE INDEX search_index_tokens ON search_index USING gin (tokens)",
        FILTER_INDEX,
        "CREATE OR REPLACE FUNCTION search_enqueue() RETURNS trigger LANGUAGE plpgsql"
        f" AS 'BEGIN {ENQUEUE}; RETURN NULL; END'",
        "CREATE TRIGGER state_added AFTER INSERT ON states FOR EACH ROW EXECUTE FUNCTION search_enqueue()",
        "CREATE TRIGGER state_changed AFTER UPDATE ON states FOR EACH ROW"
        f" WHEN ({CHANGED}) EXECUTE FUNCTION search_enqueue()",
    ),
}


def upgrade(connection: Connection) -> None:
    run(connection, *DDL[connection.dialect.name])
    run(connection, "INSERT INTO search_queue (state_id) SELECT id FROM states ORDER BY id")
