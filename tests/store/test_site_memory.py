"""The sites' memories in the store, as workers and runs share them."""

import pytest

from ajaxspider.site.tables import Entry, Topic
from ajaxspider.store import site_memory
from ajaxspider.store.crawls import begin_run, find_crawl
from ajaxspider.store.database import writing
from ajaxspider.store.site_memory import MemoryTable
from tests.support.databases import opened

pytest_plugins = ["tests.support.databases"]

LASTING, PER_RUN = Topic("a.test", "kinds", per_run=False), Topic("a.test", "patterns", per_run=True)


@pytest.fixture
def connection(empty_store):
    with opened(empty_store) as engine, writing(engine) as connection:
        yield connection


def known(table, connection, site="a.test"):
    return {(topic, key): entry for topic, key, entry in table.load(connection, site)}


def test_counts_add_up_and_the_last_fact_stands(connection):
    table = MemoryTable(find_crawl(connection, "site", ""))
    table.write(connection, {(LASTING, "标签"): Entry(2, {"old": 1}), (LASTING, "menu"): Entry(1, ["kept"])})
    table.write(connection, {(LASTING, "标签"): Entry(3, {"new": "\0"}), (LASTING, "menu"): Entry(-1)})
    expected = {(LASTING, "标签"): Entry(5, {"new": "\ufffd"}), (LASTING, "menu"): Entry(0, ["kept"])}
    assert known(table, connection) == expected
    assert known(table, connection, "b.test") == {}
    now = table.now(connection)
    assert [len(table.changed_since(connection, moment)) for moment in (now, now + 60)] == [2, 0]


def test_what_belongs_to_a_run_is_not_seen_by_other_crawls_or_later_runs(connection):
    crawl, other = (find_crawl(connection, name, "") for name in ("site", "other"))
    MemoryTable(crawl).write(connection, {(LASTING, "key"): Entry(1), (PER_RUN, "key"): Entry(1)})
    begin_run(connection, other)
    assert set(known(MemoryTable(other), connection)) == {(LASTING, "key")}
    assert len(known(MemoryTable(crawl), connection)) == 2
    begin_run(connection, crawl)
    assert set(known(MemoryTable(crawl), connection)) == {(LASTING, "key")}


def test_a_topic_does_not_grow_without_end(connection, monkeypatch):
    monkeypatch.setattr(site_memory, "MAX_KEYS", 3)
    table = MemoryTable(find_crawl(connection, "site", ""))
    table.write(connection, {(LASTING, str(number)): Entry(1) for number in range(9)} | {(PER_RUN, "key"): Entry(1)})
    table.load(connection, "a.test")
    assert len(known(table, connection)) == 4
