"""Opening a store, and its format versions."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from scrapy.settings import Settings
from sqlalchemy import create_engine, inspect

from ajaxspider.crawl.storing.target import store_url, stores_items
from ajaxspider.errors import AjaxError
from ajaxspider.store import migrations, schema
from ajaxspider.store.crawls import find_crawl
from ajaxspider.store.database import display_url, open_store, writing
from ajaxspider.store.pages import PageState, PageWriter
from ajaxspider.store.reading import Selection
from ajaxspider.store.search.query import parse_query
from ajaxspider.store.search.ranking import catch_up, find
from tests.support.databases import opened, query

pytest_plugins = ["tests.support.databases"]


def store_text(engine, text):
    with writing(engine) as connection:
        writer = PageWriter(engine.name, find_crawl(connection, "site", ""))
        writer.write(connection, [], [PageState("http://a.test/", 0, "http://a.test/", "Title", text)])


def matches(engine, words):
    catch_up(engine)
    with engine.connect() as connection:
        return find(connection, parse_query(words), Selection(), 10).matches


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_store_opens_whole_and_is_searchable(empty_store, monkeypatch, version):
    time = "'2026-01-01 00:00:00'"
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "STEPS", migrations.STEPS[: version - 1])
        for table, values in {
            "crawls": f"1, 'site', '', 'a', 1, {time}, NULL",
            "pages": f"1, 1, 'u', 'b', 'h', '', 'exhausted', '', 'chromium', 200, 1, 0, 0, 1, 2, 4, 0, {time}, {time}",
            "states": f"1, 1, 0, 'u', '', '天涯博客的评论', 'c', 'exhausted', '[]', {time}, {time}",
            "records": f"""1, 1, 'item', 'k', 'd', '{{"body": "沙发"}}', {time}, {time}, {time}""",
        }.items():
            query(empty_store, f"INSERT INTO {table} VALUES ({values})")
        assert query(empty_store, "SELECT version FROM ajaxspider_version") == [(version,)]
        before = {table: query(empty_store, f"SELECT * FROM {table}")[0] for table in ("pages", "states", "records")}
    assert query(empty_store, "SELECT record_id FROM record_search_queue") == [(1,)]
    with opened(empty_store) as engine:
        assert matches(engine, "天涯") == 1
    assert query(empty_store, "SELECT version FROM ajaxspider_version") == [(5,)]
    assert {table: query(empty_store, f"SELECT * FROM {table}")[0][: len(before[table])] for table in before} == before
    assert query(empty_store, "SELECT rendered, whole_characters FROM pages") == [(True, 7)]


def test_the_migrations_make_the_tables_that_queries_expect(empty_store):
    with opened(empty_store) as engine:
        made = inspect(engine)
        for table in schema.metadata.tables.values():
            columns = [
                (each["name"], each["nullable"], each["type"].compile(engine.dialect))
                for each in made.get_columns(table.name)
            ]
            assert columns == [(each.name, each.nullable, each.type.compile(engine.dialect)) for each in table.c]


def test_the_index_follows_a_replaced_state(empty_store):
    with opened(empty_store) as engine:
        store_text(engine, "walrus")
        assert matches(engine, "walrus") == 1
        store_text(engine, "narwhal")
        assert (matches(engine, "walrus"), matches(engine, "narwhal")) == (0, 1)


def test_a_failed_migration_changes_nothing_and_a_good_one_runs_once(empty_store, monkeypatch):
    def add_table(connection):
        connection.exec_driver_sql("CREATE TABLE later (id integer)")

    query(empty_store, "SELECT 1")
    steps = list(migrations.STEPS)
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_table, add_table])
    with pytest.raises(AjaxError, match="already exists"):
        open_store(empty_store)
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_table])
    assert query(empty_store, "SELECT count(*) FROM later") == [(0,)]
    assert query(empty_store, "SELECT version FROM ajaxspider_version") == [(len(steps) + 2,)]


def test_a_newer_store_is_refused(empty_store):
    query(empty_store, "UPDATE ajaxspider_version SET version = 99")
    with pytest.raises(AjaxError, match=r"format version 99.*upgrade ajaxspider"):
        open_store(empty_store, create=True)


def test_processes_may_create_a_store_at_the_same_moment(empty_store):
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda _: query(empty_store, "SELECT count(*) FROM ajaxspider_version"), range(4)))
    assert counts == [[(1,)]] * 4


def test_files_that_are_not_ours_are_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database\n" * 100)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE customers (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name, message in [("notes.txt", "not a database"), ("other.db", "not an ajaxspider store")]:
        with pytest.raises(AjaxError, match=message):
            open_store(f"sqlite:///{tmp_path}/{name}", create=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.services
def test_a_postgresql_database_with_a_table_of_the_same_name_is_refused(postgresql):
    url = postgresql.new_database()
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE pages (body text)")
    engine.dispose()
    with pytest.raises(AjaxError, match="has a table 'pages' of its own"):
        open_store(url, create=True)


def test_a_reader_creates_nothing(tmp_path):
    with pytest.raises(AjaxError, match="no store at"):
        open_store(f"sqlite:///{tmp_path}/data/store.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("store.db", "not a database URL"),
        ("postgresql://me:hunter2@host:port/db", "not a database URL"),
        ("postgresql://me:x@hunter2@host/db", "write it as %40"),
        ("mysql://me:hunter2@host/db", "unsupported database"),
        ("sqlite://", "no SQLite file"),
        ("sqlite://store.db", "no SQLite file"),
        ("sqlite:///:memory:", "no SQLite file"),
    ],
)
def test_a_bad_url_is_named_without_its_password(url, message):
    with pytest.raises(AjaxError, match=message) as raised:
        open_store(url, create=True)
    assert "hunter2" not in str(raised.value)


def test_the_displayed_url_has_no_password():
    shown = display_url("postgres://me:hunter2@host/db?password=hunter2&sslmode=require")
    assert shown == "postgresql://me@host/db?sslmode=require"


def test_the_default_store_is_in_the_project_or_else_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert store_url(Settings()) == f"sqlite:///{tmp_path}/data/ajaxspider/ajaxspider.db"
    (tmp_path / "scrapy.cfg").touch()
    assert store_url(Settings()) == f"sqlite:///{tmp_path}/.scrapy/ajaxspider.db"
    assert store_url(Settings({"AJAX_STORE": "sqlite:///x.db"})) == "sqlite:///x.db"


def test_another_project_stores_items_only_when_it_names_a_store():
    assert not stores_items(Settings({"SPIDER_MODULES": ["shop.spiders"]}))
    assert stores_items(Settings({"SPIDER_MODULES": ["shop.spiders"], "AJAX_STORE": "sqlite:///x.db"}))
    assert stores_items(Settings({"SPIDER_MODULES": ["ajaxspider.spiders"]}))
