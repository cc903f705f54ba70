"""What each release wrote still opens, and what it named is still there. make_fixtures.py made the fixtures."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import inspect

from ajaxspider.store import schema
from ajaxspider.store.reading import Selection
from ajaxspider.store.snapshots import stored_pages
from tests.compatibility.blog import CACHED, POSTS, QUEUED, SAID, SPIDER, crawl_thread, serve_blog
from tests.compatibility.names import names
from tests.support.databases import opened, query
from tests.support.filling import command, json_rows  # noqa: F401
from tests.support.running import ROOT

pytest_plugins = ["tests.support.databases"]

RELEASES = [Path(__file__).with_name(name) for name in ("release-0.1", "release-8337067")]
TABLES = ("crawls", "pages", "states", "passages", "edges", "refusals", "records", "clean_urls")


def connect(url):
    """Without ajaxspider, which would upgrade the store."""
    is_file = url.startswith("sqlite")
    return closing(
        sqlite3.connect(url.removeprefix("sqlite:///")) if is_file else psycopg.connect(url, autocommit=True)
    )


def contents(url):
    with connect(url) as connection:
        found = {table: connection.execute(f"SELECT * FROM {table} ORDER BY id") for table in TABLES}
        return {
            table: [dict(zip((column[0] for column in rows.description), row, strict=True)) for row in rows]
            for table, rows in found.items()
        }


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def restored(url, folder, release, prefix=""):
    if url.startswith("sqlite"):
        shutil.unpack_archive(release / f"{prefix}sqlite.zip", folder)
    else:
        with connect(url) as connection:
            connection.execute((release / f"{prefix}postgresql.sql").read_text("utf-8"))
    return url


@pytest.fixture
def old_store(empty_store, tmp_path, release):
    """A crawl that was stopped half-way."""
    return restored(empty_store, tmp_path, release)


def asked(server):
    return sorted(seen.path for seen in server.seen if seen.path != "/robots.txt")


def test_every_name_of_the_release_is_still_there_or_in_the_changelog(release):
    today = names()
    released = json.loads((release / "names.json").read_text("utf-8"))
    gone = {name for group, members in released.items() for name in set(members) - set(today[group])}
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert [name for name in gone if f"`{name}`" not in changelog] == []


def test_an_upgrade_keeps_every_value(old_store):
    before = contents(old_store)
    query(old_store, "SELECT 1")
    after = contents(old_store)
    for table, rows in before.items():
        assert [{name: new[name] for name in old} for old, new in zip(rows, after[table], strict=True)] == rows


def structure(url):
    with opened(url) as engine:
        made = inspect(engine)
        parts = made.get_columns, made.get_indexes, made.get_unique_constraints, made.get_foreign_keys
        return [re.sub(r" at 0x\w+", "", repr(part(table))) for table in schema.metadata.tables for part in parts]


def test_an_upgraded_store_is_built_like_a_new_one(old_store, tmp_path, request):
    is_file = old_store.startswith("sqlite")
    new = f"sqlite:///{tmp_path}/new.db" if is_file else request.getfixturevalue("postgresql").new_database()
    assert structure(old_store) == structure(new)


def test_its_store_is_searched_exported_and_reported(old_store, command):  # noqa: F811
    hits = json_rows(command(old_store, "search", "天涯", "--json"))
    assert ['click "Next"'] in [hit["events"] for hit in hits]
    [page] = (row for row in json_rows(command(old_store, "export")) if row["url"].endswith(POSTS[0]))
    assert list(page) == ["url", "title", "text", "stop_reason", "crawl_id", "first_seen", "last_seen"]
    assert page["text"] == "The text of /post/0\n沙发\nNext\n天涯的第二页"
    assert "沙发" in [row["_key"] for row in json_rows(command(old_store, "export", "--type", "comment"))]
    assert "天涯的第二页" in command(old_store, "export", "--format", "markdown").out
    assert json_rows(command(old_store, "status", "--json"))[0]["state"] == "interrupted"
    assert command(old_store, "report").code == 0


def test_its_interrupted_crawl_resumes(old_store, project, server):
    waiting = [row["url"] for row in contents(old_store)["clean_urls"] if row["fate"] == "waiting"]
    assert 0 < len(waiting) < len(POSTS)
    serve_blog(server, project)
    run = project.run_spider(SPIDER, AJAX_STORE=old_store)
    assert "Resuming run 1" in run.log
    assert asked(server) == sorted(url.removeprefix("http://blog.test") for url in waiting)
    assert query(old_store, "SELECT fate, count(*) FROM clean_urls GROUP BY fate") == [("done", len(POSTS) + 1)]
    assert query(old_store, "SELECT count(DISTINCT crawl_id), count(*) FROM pages") == [(1, len(POSTS) + 1)]


def test_its_http_cache_is_still_hit(project, server, release):
    serve_blog(server, project)
    shutil.unpack_archive(release / "httpcache.zip", project.folder)
    run = project.run_spider(SPIDER, **CACHED)
    assert asked(server) == []
    assert [item["events"] for item in run.items if item.get("text") == "天涯的第二页"] == [['click "Next"']]
    assert all(f"The text of {post}" in run.text for post in POSTS)


def test_its_jobdir_goes_on(project, server, release):
    serve_blog(server, project)
    shutil.unpack_archive(release / "jobdir.zip", project.folder)
    run = project.run_spider(SPIDER, **QUEUED)
    assert run.code == 0 and POSTS[-1] in asked(server)
    assert set(asked(server)).isdisjoint(["/", POSTS[0]])
    assert f"The text of {POSTS[-1]}" in run.text


def test_its_snapshots_open(empty_store, tmp_path):
    with opened(restored(empty_store, tmp_path, RELEASES[-1])) as engine, engine.connect() as connection:
        [page] = (it for it in stored_pages(connection, Selection()) if it.url.endswith(POSTS[0]))
    assert ["<li>天涯的第二页" in state.html for state in page.states] == [False, True]


def test_its_posts_keep_their_history_when_they_are_found_again(empty_store, tmp_path, project, server, command):  # noqa: F811
    url = restored(empty_store, tmp_path, RELEASES[-1], "posts-")
    posts = "SELECT id, first_seen, changed_at FROM records WHERE type = 'post' ORDER BY id"
    before = query(url, posts)
    assert crawl_thread(server, project, AJAX_STORE=url).code == 0
    assert (len(before), query(url, posts)) == (len(SAID), before)
    for chosen in (["--type", "post"], ["--tables"], []):
        assert json_rows(command(url, "export", "--changes", *chosen)) == []
