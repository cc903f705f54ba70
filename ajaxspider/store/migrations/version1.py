"""Version 1: crawls with their pages, records and frontier."""

from sqlalchemy import Connection

from ajaxspider.store.migrations.statements import run


def create(connection: Connection) -> None:
    run(
        connection,
        "CREATE TABLE ajaxspider_version (version INTEGER NOT NULL)",
        "INSERT INTO ajaxspider_version VALUES (1)",
        """CREATE TABLE crawls (
            id {serial} NOT NULL PRIMARY KEY,
            name TEXT NOT NULL, key TEXT NOT NULL, digest TEXT NOT NULL UNIQUE,
            run INTEGER DEFAULT '0' NOT NULL, started_at {time} NOT NULL, finished_at {time})""",
        """CREATE TABLE pages (
            id {serial} NOT NULL PRIMARY KEY, crawl_id {id} NOT NULL REFERENCES crawls (id),
            url TEXT NOT NULL, digest TEXT NOT NULL, host TEXT NOT NULL, title TEXT NOT NULL,
            stop_reason TEXT NOT NULL, detail TEXT DEFAULT '' NOT NULL, engine TEXT DEFAULT 'none' NOT NULL,
            status INTEGER, state_count INTEGER DEFAULT '0' NOT NULL, actions INTEGER DEFAULT '0' NOT NULL,
            requests INTEGER DEFAULT '0' NOT NULL, served_characters INTEGER DEFAULT '0' NOT NULL,
            script_characters INTEGER DEFAULT '0' NOT NULL, action_characters INTEGER DEFAULT '0' NOT NULL,
            seconds {double} DEFAULT '0' NOT NULL, first_seen {time} NOT NULL, last_seen {time} NOT NULL,
            UNIQUE (crawl_id, digest))""",
        """CREATE TABLE states (
            id {serial} NOT NULL PRIMARY KEY, page_id {id} NOT NULL REFERENCES pages (id),
            state_index INTEGER NOT NULL, url TEXT NOT NULL, title TEXT NOT NULL, text TEXT NOT NULL,
            digest TEXT NOT NULL, stop_reason TEXT NOT NULL, events JSON NOT NULL,
            first_seen {time} NOT NULL, last_seen {time} NOT NULL, UNIQUE (page_id, state_index))""",
        """CREATE TABLE passages (
            id {serial} NOT NULL PRIMARY KEY, page_id {id} NOT NULL REFERENCES pages (id),
            text TEXT NOT NULL, digest TEXT NOT NULL,
            first_seen {time} NOT NULL, last_seen {time} NOT NULL, UNIQUE (page_id, digest))""",
        """CREATE TABLE edges (
            id {serial} NOT NULL PRIMARY KEY, page_id {id} NOT NULL REFERENCES pages (id),
            source INTEGER NOT NULL, target INTEGER NOT NULL, times INTEGER NOT NULL,
            type TEXT NOT NULL, label TEXT NOT NULL, selector TEXT NOT NULL)""",
        "CREATE INDEX ix_edges_page_id ON edges (page_id)",
        """CREATE TABLE refusals (
            id {serial} NOT NULL PRIMARY KEY, page_id {id} NOT NULL REFERENCES pages (id),
            guard TEXT NOT NULL, reason TEXT NOT NULL, control TEXT NOT NULL, request TEXT NOT NULL)""",
        "CREATE INDEX ix_refusals_page_id ON refusals (page_id)",
        """CREATE TABLE records (
            id {serial} NOT NULL PRIMARY KEY, crawl_id {id} NOT NULL REFERENCES crawls (id),
            type TEXT NOT NULL, key TEXT NOT NULL, digest TEXT NOT NULL, data JSON NOT NULL,
            first_seen {time} NOT NULL, changed_at {time} NOT NULL, last_seen {time} NOT NULL,
            UNIQUE (crawl_id, digest))""",
        """CREATE TABLE clean_urls (
            id {serial} NOT NULL PRIMARY KEY, crawl_id {id} NOT NULL REFERENCES crawls (id),
            key TEXT NOT NULL, url TEXT NOT NULL, host TEXT NOT NULL, fate TEXT NOT NULL, reason TEXT NOT NULL,
            priority BIGINT NOT NULL, request TEXT, worker_id BIGINT, finished_at {time}, UNIQUE (crawl_id, key))""",
        """CREATE INDEX clean_urls_unclaimed ON clean_urls (crawl_id, host, priority DESC, id)
            WHERE fate = 'waiting' AND worker_id IS NULL""",
        "CREATE INDEX clean_urls_claimed ON clean_urls (worker_id) WHERE worker_id IS NOT NULL",
        """CREATE TABLE workers (
            id BIGINT NOT NULL PRIMARY KEY, crawl_id {id} NOT NULL REFERENCES crawls (id),
            machine TEXT NOT NULL, pid INTEGER NOT NULL,
            process_started {double} NOT NULL, lease_ends {double} NOT NULL)""",
        "CREATE TABLE hosts (host TEXT NOT NULL PRIMARY KEY, next_turn {double} NOT NULL)",
    )
