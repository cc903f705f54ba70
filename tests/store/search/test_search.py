import random
from datetime import datetime

import pytest

from ajaxspider.store import database
from ajaxspider.store.reading import Selection, reading
from ajaxspider.store.search import index, ranking
from ajaxspider.store.search.query import parse_query
from tests.support.databases import empty_store, postgresql
from tests.support.filling import command, each_store, json_rows, stored

__all__ = ["command", "each_store", "empty_store", "postgresql", "stored"]


@pytest.fixture
def places(each_store, command):
    """Where a search finds its query: the last letter of each URL, with the state's index."""

    def search(*arguments):
        return [
            f"{hit['url'][-1]}{hit['state']}"
            for hit in json_rows(command(each_store.url, "search", "--json", *arguments))
        ]

    return search


def test_chinese_is_found_exactly_where_it_occurs(each_store, monkeypatch):
    monkeypatch.setattr(index, "BLOCK", 3)  # so that the states span several windows
    chance = random.Random(1)
    texts = ["".join(chance.choices("天涯海角博客文章，", k=30)) for _ in range(60)]
    each_store.page("http://x.example/a", *texts)
    ranking.catch_up(each_store.engine)
    with reading(each_store.url) as connection:
        assert index.backlog(connection) == 0
        for length in [1, 2, 3, 4, 5] * 6:
            word = chance.choice(texts)[3 : 3 + length]
            found = ranking.find(connection, parse_query(word), Selection(), 100)
            assert {hit.state for hit in found.hits} == {index for index, text in enumerate(texts) if word in text}


def test_terms_phrases_and_rank(each_store, places):
    each_store.page("http://x.example/a", "The fox is quick. " + "Other words. " * 200, "A quick FOX, a fox, a fox")
    each_store.page("http://x.example/b", "Nothing here", "A lazy dog", "More", title="Badgers")
    each_store.page("http://x.example/c", "A fox. " + "Other words. " * 200, title="Fox news")
    assert places("fox") == ["a1", "c0", "a0"]
    assert places("fox", "-n", 1) == ["a1"]
    assert places("FOX", "quick") == ["a1", "a0"]
    assert places('"quick fox"') == ["a1"]
    assert places("badgers") == ["b0"]
    assert places("badgers dog") == ["b1"]
    assert places("fox dog") == []


def test_any_characters_are_only_text(each_store, places):
    queries = ["100%", "a_b", "';DROP", "NEAR(x", "OR", "col:x", "{1,2}", "\\", "*", "^", ":tokens", "-5", "😀", "NULL"]
    each_store.page("http://x.example/a", *(f"see {query} here" for query in queries), "100 axb")
    assert [places("--", query) for query in queries] == [[f"a{index}"] for index in range(len(queries))]


def test_a_very_long_state(each_store, places):
    each_store.page(
        "http://x.example/a", " ".join(f"w{number}" for number in range(60_000)) + " " + "z" * 9000 + " 天涯"
    )
    assert places("天涯 w59999") == ["a0"]


def test_filters(each_store, places, command):
    each_store.page("http://old.example/a", "fox")
    each_store.backdate(datetime(2020, 5, 1, 12).astimezone())
    each_store.begin_run("news")
    each_store.page("http://www.new.example/b", "fox")
    each_store.page("http://renew.example/c", "fox")
    assert places("fox", "--crawl", "site") == places("fox", "--crawl", "1") == ["a0"]
    assert places("fox", "--host", "new.example") == places("fox", "--host", "https://WWW.new.example:8/b") == ["b0"]
    assert places("fox", "--since", "2020-05-02") == places("fox", "--since", "1h") == ["c0", "b0"]
    assert places("fox", "--since", "2020-05-01", "--until", "2020-05-01") == ["a0"]
    assert places("fox", "--until", "2020-05-01 11:00") == []
    run = command(each_store.url, "search", "fox", "--crawl", "nope")
    assert (run.code, run.log) == (1, "error: The store has no crawl 'nope'; it has site, news\n")


def test_the_index_follows_a_second_crawl(each_store, places):
    each_store.page("http://x.example/a", "kept before", "gone")
    assert (places("before"), places("gone")) == (["a0"], ["a1"])
    each_store.page("http://x.example/a", "kept after")
    assert [places(word) for word in ("before", "gone", "after", "kept")] == [[], [], ["a0"], ["a0"]]
    each_store.page("http://x.example/a", "kept after")
    with each_store.engine.connect() as connection:
        assert index.backlog(connection) == 0


def test_of_many_matches_the_newest_are_ranked(each_store, command):
    each_store.page("http://x.example/a", *(f"fox {number}" for number in range(ranking.MAX_RANKED + 5)))
    assert "The best 10 of the newest 1,000 matches" in command(each_store.url, "search", "fox").log
    assert len(json_rows(command(each_store.url, "search", "fox", "--json", "-n", 2000))) == ranking.MAX_RANKED + 5


def test_a_store_that_cannot_be_written_is_still_searched(stored, command, monkeypatch):
    stored.page("http://x.example/a", "海角天涯")
    monkeypatch.setattr(database, "LOCK_SECONDS", 0)
    with database.writing(stored.engine):
        run = command(stored.url, "search", "天涯")
    assert "海角天涯" in run.out
    assert "database is locked" in run.log


def test_results_show_the_way_to_the_text_and_obey_nothing_in_it(stored, command, monkeypatch):
    stored.page("http://x.example/a", "first", "[red]a[/red] \x1b]0;x\x07 \x9b2J fox", title="\x1b[2J[/b]")
    assert command(stored.url, "search", "fox").out.splitlines() == [
        "1. �[2J[/b]",
        "   http://x.example/a",
        "   [red]a[/red] �]0;x� �2J fox",
        '   To see it: click "next" ×1',
        "",
    ]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;31mfox\x1b[0m" in command(stored.url, "search", "fox").out


def test_records_are_found_by_their_values_and_follow_changes(each_store, command):
    def found(*arguments):
        return [
            (hit["type"], hit["key"], hit["url"])
            for hit in json_rows(command(each_store.url, "search", "--json", *arguments))
        ]

    each_store.record("post", "1", url="http://x.example/a", author="灯下客", fields={"tags": ["海角天涯"]})
    assert found("天涯", "灯下") == [("post", "1", "http://x.example/a")]
    assert found("example") == found("author") == found("天涯", "--host", "y.example") == []
    each_store.record("post", "1", url="http://x.example/a", author="walrus")
    assert (found("天涯"), len(found("walrus"))) == ([], 1)
    assert "Record: post" in command(each_store.url, "search", "walrus").out
