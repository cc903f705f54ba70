"""Version 3: doubts, snapshots, a site's memory, possible writes, files, and the search index of records."""

from sqlalchemy import Connection

from ajaxspider.store.migrations.statements import run

COLUMNS = {
    "pages": (
        "variant TEXT",
        "search JSON",
        "doubts JSON",
        "way_back JSON",
        "validators JSON",
        "newest_first JSON",
        "partial BOOLEAN DEFAULT false NOT NULL",
        "rendered BOOLEAN DEFAULT false NOT NULL",
        "whole_characters INTEGER DEFAULT '0' NOT NULL",
    ),
    "refusals": ("rule TEXT DEFAULT '' NOT NULL",),
    "records": ("content_digest TEXT",),
    "clean_urls": ("tag TEXT",),
}
STATEMENTS = (
    """UPDATE pages SET
        rendered = (engine <> 'none' AND script_characters + action_characters > 0),
        whole_characters = CASE WHEN stop_reason IN ('exhausted', 'served')
            THEN served_characters + script_characters + action_characters ELSE 0 END""",
    "CREATE INDEX records_content ON records (crawl_id, content_digest) WHERE content_digest IS NOT NULL",
    """CREATE TABLE snapshot_dictionaries (
        id {serial} NOT NULL PRIMARY KEY, host TEXT NOT NULL UNIQUE, content {bytes} NOT NULL)""",
    """CREATE TABLE snapshots (
        id {serial} NOT NULL PRIMARY KEY, page_id {id} NOT NULL REFERENCES pages (id),
        dictionary_id {id} NOT NULL REFERENCES snapshot_dictionaries (id), first_state INTEGER NOT NULL,
        digest TEXT NOT NULL, taken_at {time} NOT NULL, content {bytes} NOT NULL, UNIQUE (page_id, digest))""",
    """CREATE TABLE files (
        id {serial} NOT NULL PRIMARY KEY, crawl_id {id} NOT NULL REFERENCES crawls (id),
        page_url TEXT NOT NULL, page_digest TEXT NOT NULL, url TEXT NOT NULL, digest TEXT NOT NULL,
        label TEXT NOT NULL, first_seen {time} NOT NULL, UNIQUE (crawl_id, page_digest, digest))""",
    "CREATE INDEX files_digest ON files (crawl_id, digest)",
    """CREATE TABLE writes (
        id {serial} NOT NULL PRIMARY KEY, crawl_id {id} NOT NULL REFERENCES crawls (id),
        operation TEXT NOT NULL, request TEXT NOT NULL, control TEXT NOT NULL, page_url TEXT NOT NULL,
        reason TEXT NOT NULL, times INTEGER DEFAULT '0' NOT NULL,
        first_seen {time} NOT NULL, last_seen {time} NOT NULL, UNIQUE (crawl_id, operation))""",
    """CREATE TABLE site_memory (
        site TEXT NOT NULL, crawl_id BIGINT NOT NULL, topic TEXT NOT NULL, key TEXT NOT NULL,
        count BIGINT DEFAULT '0' NOT NULL, value TEXT, changed_at {double} NOT NULL,
        PRIMARY KEY (site, crawl_id, topic, key))""",
    "CREATE INDEX ix_site_memory_changed_at ON site_memory (changed_at)",
    "CREATE TABLE record_search_queue (id {serial} PRIMARY KEY, record_id {id} NOT NULL)",
    "INSERT INTO record_search_queue (record_id) SELECT id FROM records ORDER BY id",
)
CHANGED = "CAST(old.data AS TEXT) <> CAST(new.data AS TEXT)"
ENQUEUE = "INSERT INTO record_search_queue (record_id) VALUES (new.id)"
SEARCH = {
    "sqlite": (
        "CREATE VIRTUAL TABLE record_search_index"
        " USING fts5(tokens, content='', columnsize=0, detail=none, tokenize=ascii)",
        f"CREATE TRIGGER record_added AFTER INSERT ON records BEGIN {ENQUEUE}; END",
        f"CREATE TRIGGER record_changed AFTER UPDATE ON records WHEN {CHANGED} BEGIN {ENQUEUE}; END",
    ),
    "postgresql": (
        'CREATE TABLE record_search_index (record_id bigint PRIMARY KEY, tokens text[] COLLATE "C" NOT NULL)',
        "CREATE INDEX record_search_index_tokens ON record_search_index USING gin (tokens)",
        "CREATE OR REPLACE FUNCTION record_search_enqueue() RETURNS trigger LANGUAGE plpgsql"
        f" AS 'BEGIN {ENQUEUE}; RETURN NULL; END'",
        "CREATE TRIGGER record_added AFTER INSERT ON records FOR EACH ROW EXECUTE FUNCTION record_search_enqueue()",
        "CREATE TRIGGER record_changed AFTER UPDATE ON records FOR EACH ROW"
        f" WHEN ({CHANGED}) EXECUTE FUNCTION record_search_enqueue()",
    ),
}


def upgrade(connection: Connection) -> None:
    run(connection, *(f"ALTER TABLE {table} ADD COLUMN {column}" for table in COLUMNS for column in COLUMNS[table]))
    run(connection, *STATEMENTS, *SEARCH[connection.dialect.name])
