"""Found records in a crawl, a task's warnings, and scrapy extract."""

import pickle
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from ajaxspider.records.finder import SiteRecords
from ajaxspider.store import replacing
from tests.records.templates import Said, conversation, document, no_classes
from tests.support.filling import command, stored
from tests.support.running import Project
from tests.support.server import Server
from tests.support.stored import records

__all__ = ["command", "stored"]

LONE = Said(1, "独行客", "2026-3-1 09:00", "这一页只有我一个人留言。")
POSTS = [LONE, *conversation()]


def write_task(project, name, css, text="div > div:nth-child(2)"):
    (project.folder / f"{name}.toml").write_text(
        f'start_urls = ["{project.url}"]\najax = "off"\n'
        f'[[records]]\nname = "said"\ncss = "{css}"\nfields.author = "b"\nfields.text = "{text}"\n'
    )


def run(project, *arguments, **settings):
    return project.scrapy(*arguments, AJAX_TASKS_DIR=project.folder, **settings)


def values(project, kind, *names):
    return sorted(tuple(record[name] for name in names) for record in records(project.store, kind))


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """Crawled with a mistyped selector. The server has gone, so a request would fail."""
    project = Project(tmp_path_factory.mktemp("extract"))
    with Server() as server:
        server["/"] = document(f"<div id=list>{no_classes([LONE])}</div><a href=/long>Next thread</a>")
        server["/long"] = document(f"<div id=list>{no_classes(conversation())}</div>")
        project.url = server.url
        write_task(project, "job", "#lisst > div")
        project.first = run(project, "crawl", "job", AJAX_RECORDS=True)
    return project


def test_a_crawl_finds_a_lone_post_by_what_a_later_page_teaches(crawled):
    assert values(crawled, "post", "author", "body") == sorted((post.author, post.body) for post in POSTS)


def test_a_crawl_warns_of_a_selector_that_matched_nothing(crawled):
    assert crawled.first.code == 0
    assert "Did you mean '#list > div'?" in crawled.first.log


def test_records_are_made_again_from_the_store_and_replace_the_old(crawled):
    write_task(crawled, "job", "#list > div", text="i")
    assert "Records from 2 pages: 7 of type said" in run(crawled, "extract", "job").out
    write_task(crawled, "mended", "#list > div")
    assert run(crawled, "extract", "mended", "--crawl", "job").code == 0
    wanted = sorted((post.author, post.body) for post in POSTS)
    assert values(crawled, "said", "author", "text") == wanted

    write_task(crawled, "job", ".typo")
    assert "'.typo' matched nothing" in run(crawled, "extract", "job").log
    assert values(crawled, "said", "author", "text") == wanted


def test_found_records_come_out_of_the_store_as_they_came_out_of_the_crawl(crawled):
    before = values(crawled, "post", "id", "url", "author", "date", "body")
    write_task(crawled, "job", ".typo")
    assert "7 of type post. 0 new or changed" in run(crawled, "extract", "job", AJAX_RECORDS=True).out
    assert values(crawled, "post", "id", "url", "author", "date", "body") == before


@pytest.mark.parametrize(("name", "saying"), [("site", "AJAX_RECORDS=True"), ("other", "--crawl")])
def test_nothing_to_extract_is_an_error_that_says_what_to_do(crawled, name, saying):
    write_task(crawled, "other", "div")
    failed = run(crawled, "extract", name)
    assert (failed.code, saying in failed.log, "Traceback" in failed.log) == (1, True, False)


def test_a_crawl_that_is_stopped_early_still_yields_its_records(project, server):
    server["/*"] = lambda seen: document(f"{no_classes(conversation())}<a href={seen.path}{len(seen.path)}x>On</a>")
    stopped = project.crawl(server.url, "-a", "ajax=off", AJAX_RECORDS=True, CLOSESPIDER_PAGECOUNT=2)
    posts = [item["id"] for item in stopped.items if item.get("kind") == "post"]
    assert len(posts) == len(set(posts)) == len(records(project.store, "post")) > 0


def test_a_crawl_without_snapshots_finds_records_too(project, server):
    server["/"] = document(no_classes(conversation()))
    project.crawl(server.url, "-a", "ajax=off", AJAX_RECORDS=True, AJAX_SNAPSHOTS=False)
    assert values(project, "post", "body") == sorted((post.body,) for post in conversation())


@pytest.mark.parametrize("snapshots", [True, False])
def test_an_age_on_a_cached_page_counts_from_when_it_was_fetched(project, server, snapshots):
    server["/"] = document(no_classes([post._replace(date="3 minutes ago") for post in conversation()]))
    cache = project.folder / "cache"
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": cache, "AJAX_SNAPSHOTS": snapshots}
    project.crawl(server.url, "-a", "ajax=off", AJAX_STORE=f"sqlite:///{project.folder}/other.db", **settings)
    for file in cache.rglob("pickled_meta"):
        meta = pickle.loads(file.read_bytes())
        file.write_bytes(pickle.dumps(meta | {"timestamp": datetime(2020, 5, 1, 12).timestamp()}))
    again = project.crawl(server.url, "-a", "ajax=off", AJAX_RECORDS=True, **settings)
    dates = [item["date"] for item in again.items if item.get("kind") == "post"]
    assert dates == ["2020-05-01T11:57:00"] * len(conversation())


def test_others_can_write_while_records_are_extracted(stored, command, monkeypatch):
    """Another crawl writes at each page that is read, each record that is made, and after each batch."""
    for number in range(3):
        posts = [post._replace(id=post.id + 1000 * number, body=f"{post.body}{number}") for post in conversation()]
        stored.served(f"http://site.test/{number}", document(no_classes(posts)))
    counts = set()

    def after_another_writer(work):
        def run(*arguments):
            with closing(sqlite3.connect(stored.engine.url.database, timeout=0)) as other:
                other.execute("BEGIN IMMEDIATE")
                counts.add(other.execute("SELECT count(*) FROM records").fetchone()[0])
            return work(*arguments)

        return run

    monkeypatch.setattr(replacing, "BATCH", 5)
    for owner, name in ((SiteRecords, "add"), (replacing.Replacement, "add"), (replacing, "writing")):
        monkeypatch.setattr(owner, name, after_another_writer(getattr(owner, name)))
    assert command(stored.url, "extract", "site", "-s", "AJAX_RECORDS=True").code == 0
    assert counts >= {0, 5, 10, 15}
