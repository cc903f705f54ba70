"""Pages, states, passages and records, on each database."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import ClassVar

import pytest
from sqlalchemy import select

from ajaxspider import Edge, Event, Exploration, PageItem, Refusal, State
from ajaxspider.crawl.storing import rows
from ajaxspider.crawl.storing.origin import Origin
from ajaxspider.page.exploration import Doubt
from ajaxspider.records.record import FoundRecord
from ajaxspider.store.crawl_keys import open_crawl
from ajaxspider.store.crawls import begin_run, find_crawl
from ajaxspider.store.database import writing
from ajaxspider.store.pages import PageWriter
from ajaxspider.store.records import RecordWriter
from ajaxspider.store.schema import edges, pages, passages, records, refusals, states
from tests.support.databases import opened

pytest_plugins = ["tests.support.databases"]

URL = "http://blog.test/post"
NEXT = Event("click", "下一页", ".next")


class Store:
    def __init__(self, engine):
        self.engine = engine
        with writing(engine) as connection:
            self.crawl = find_crawl(connection, "site", URL)
        self.pages = PageWriter(engine.name, self.crawl)
        self.records = RecordWriter(engine.name, self.crawl)

    def new_run(self):
        with writing(self.engine) as connection:
            begin_run(connection, self.crawl)
        return datetime.now(UTC)

    def visit(self, *texts, stop_reason="exhausted", status=200, engine="chromium", variant="", **details):
        """Each state goes in a batch of its own. Returns how many were new or changed."""
        found = [State(index, URL, "Post", text) for index, text in enumerate(texts)]
        path = tuple(Edge(index, index + 1, NEXT) for index in range(len(texts) - 1))
        visit = rows.visit(Exploration(URL, status, found, stop_reason, engine, path, **details), variant)
        with writing(self.engine) as connection:
            self.pages.write(connection, [visit] if visit else [], [])
        origin = Origin(variant, details.get("first_state", 0))
        return sum(
            self.put(PageItem(URL, "Post", state.text, URL, state.index, [], stop_reason), origin=origin)["states"]
            for state in found
            if state.text
        )

    def put(self, *items, origin=None):
        with writing(self.engine) as connection:
            return self.pages.write(connection, [], [rows.page_state(item, origin) for item in items])

    def put_records(self, *items):
        with writing(self.engine) as connection:
            return self.records.write(connection, [rows.record(item) for item in items])

    def all(self, *columns, where=True):
        with self.engine.connect() as connection:
            found = connection.execute(select(*columns).where(where).order_by(columns[0].table.c.id)).all()
        return [row[0] if len(columns) == 1 else tuple(row) for row in found]


@pytest.fixture
def store(empty_store):
    with opened(empty_store) as engine:
        yield Store(engine)


def pager(comments, size=3):
    return ["\n".join(comments[start : start + size]) for start in range(0, len(comments), size)]


def test_a_visit_is_stored_with_its_graph_and_storing_it_again_adds_nothing(store):
    details = {
        "refusals": (Refusal("read_only", "it likes", "顶", "POST /like"),),
        "actions": 1,
        "action_characters": 3,
    }
    store.new_run()
    assert store.visit("one\n+1", "two\n+1", **details) == 2
    kept = (states.c.id, states.c.text, states.c.first_seen), (passages.c.id, passages.c.text, passages.c.first_seen)
    before = [store.all(*columns) for columns in kept]
    assert store.visit("one\n+1", "two\n+1", **details) == 0
    again = store.new_run()
    assert store.visit("one\n+1", "two\n+1", **details) == 0

    assert [store.all(*columns) for columns in kept] == before
    assert store.all(passages.c.text) == ["one\n+1", "two\n+1"]
    assert min(store.all(states.c.last_seen) + store.all(passages.c.last_seen) + store.all(pages.c.last_seen)) > again
    columns = pages.c.url, pages.c.host, pages.c.engine, pages.c.state_count, pages.c.action_characters
    assert store.all(*columns) == [(URL, "blog.test", "chromium", 2, 3)]
    assert store.all(edges.c.source, edges.c.target, edges.c.label) == [(0, 1, "下一页")]
    assert store.all(refusals.c.guard, refusals.c.control, refusals.c.request) == [("read_only", "顶", "POST /like")]


def test_when_a_pager_shifts_only_the_new_comment_is_new(store):
    comments = [f"comment {number}" for number in range(9)]
    store.new_run()
    store.visit(*pager(comments))
    yesterday = store.new_run()
    today = ["the newest", *comments[:4], *comments[5:]]
    store.visit(*pager(today))

    assert store.all(passages.c.text, where=passages.c.first_seen > yesterday) == ["the newest"]
    assert store.all(passages.c.text, where=passages.c.last_seen < yesterday) == ["comment 4"]
    assert sorted("\n".join(store.all(passages.c.text)).split("\n")) == sorted([*comments, "the newest"])
    assert store.all(states.c.text) == pager(today)

    later = store.new_run()
    store.visit(*pager(today))
    assert store.all(passages.c.text, where=passages.c.first_seen > later) == []
    assert store.all(passages.c.text, where=passages.c.last_seen < later) == ["comment 4"]


def test_a_page_that_was_cut_off_and_visited_again_has_no_line_twice(store):
    store.visit("a\nb", stop_reason="shutdown")
    store.visit("a\nb\nc")
    assert store.all(states.c.text) == ["a\nb\nc"]
    assert store.all(passages.c.text) == ["a\nb", "c"]


def test_only_a_complete_visit_removes_states(store):
    store.visit("a", "b", "c")
    store.visit("a", stop_reason="timeout", detail="after 180 s")
    store.visit("", status=503)
    assert store.all(states.c.text) == ["a", "b", "c"]
    assert store.all(pages.c.stop_reason, pages.c.detail) == [("timeout", "after 180 s")]
    store.visit("a", "")
    assert store.all(states.c.text) == ["a"]
    assert store.all(edges.c.source, edges.c.target) == [(0, 1)]


@pytest.mark.parametrize(
    ("reason", "text", "kept"),
    [
        ("timeout", "new\na", "new\na\n+1\n+1"),
        ("blocked", "Are you human?", "Are you human?\na\n+1\n+1"),
        ("max_states", "new\na", "new\na"),
    ],
)
def test_a_visit_that_met_a_mishap_takes_no_line_away(store, reason, text, kept):
    store.visit("a\n+1\n+1")
    assert [store.visit(text, stop_reason=reason) for _ in range(2)] == [1, 0]
    assert store.all(states.c.text) == [kept]


def test_any_text_and_url_can_be_stored(store):
    url = "http://a.test/?" + "".join(map(str, range(3000)))
    text = '\'; DROP TABLE states; -- "\\u0000" %s :rows 𠀀\t'
    item = PageItem(url, "a\0b\ud800", text + "\0\udfff", url, events=['click "x"'])
    assert store.put(item, item) == {"pages": 1, "states": 1}
    stored = store.all(states.c.url, states.c.title, states.c.text, states.c.events)
    assert stored == [(url, "a\ufffdb\ufffd", text + "\ufffd\ufffd", ['click "x"'])]


@dataclass
class Comment:
    key_fields: ClassVar[tuple[str, ...]] = ("post", "floor")
    post: str
    floor: int
    length: int


def test_records_are_stored_once_by_key_or_else_by_content(store):
    items = [Comment("p", 1, 0), Comment("p", 2, 0), {"_type": "user", "_key": 7, "name": "甲"}, {"a": 1, "b": 2}]
    assert store.put_records(*items, {"b": 2, "a": 1}, {"a": 1, "b": 2}) == 4
    since = datetime.now(UTC)
    assert store.put_records(*items, Comment("p", 1, 5)) == 1
    changed = store.all(records.c.type, records.c.key, records.c.data, where=records.c.changed_at > since)
    assert changed == [("Comment", '["p",1]', {"post": "p", "floor": 1, "length": 5})]
    assert store.all(records.c.key, records.c.data, where=records.c.type == "user") == [("7", {"name": "甲"})]
    assert len(store.all(records.c.id, where=(records.c.first_seen < since) & (records.c.last_seen > since))) == 4


def test_records_take_any_values_and_a_missing_key_loses_nothing(store):
    odd = {"day": date(2013, 5, 1), "tags": {"b", "a"}, "nan": float("nan"), "raw": "\0\ud800", "by": {1: 2**70}}
    assert store.put_records(odd, {"_key": None, "n": 1}, {"_key": None, "n": 2}) == 3
    expected = {"day": "2013-05-01", "tags": ["a", "b"], "nan": None, "raw": "\ufffd\ufffd", "by": {"1": 2**70}}
    assert expected in store.all(records.c.data)


DOUBT = (Doubt("read_failed", "GET /api?access_token=s3cr3t answered 401"),)


def test_a_visit_with_doubts_takes_nothing_away_and_a_whole_one_clears_them(store):
    store.visit("a\nb", "c", "d")
    store.visit("a", "x", stop_reason="incomplete", doubts=DOUBT)
    assert store.all(states.c.text) == ["a\nb", "x\nc", "d"]
    assert store.all(pages.c.doubts) == [
        [{"cause": "read_failed", "evidence": "GET /api?access_token=*** answered 401"}]
    ]
    store.visit("a", "x")
    assert (store.all(states.c.text), store.all(pages.c.doubts)) == (["a", "x"], [None])


def test_visits_without_a_browser_keep_what_a_browser_added(store):
    store.visit("post\ncomment", "page two", script_characters=7)
    for _ in range(2):
        store.visit("post\nLoading", stop_reason="served", engine="none")
        assert store.all(states.c.text) == ["post\nLoading\ncomment", "page two"]
    store.visit("post")
    store.visit("edited", stop_reason="served", engine="none")
    assert store.all(states.c.text) == ["edited"]


def test_an_update_that_leaves_a_pager_early_has_each_row_once_with_its_author(store):
    def comments(names, age):
        return [f"{'甲乙'[ord(name) % 2]} {age}\n{name}" for name in names]

    store.new_run()
    store.visit(*pager(comments("abcdefghijkl", "1小时前"), 4))
    began = store.new_run()
    for _ in range(2):
        store.visit(*pager(comments("zabcdefg", "1天前"), 4), caught_up=True)
        lines = "\n".join(store.all(states.c.text)).split("\n")
        assert [line for line in lines if line.isascii()] == list("zabcdefghijkl")
        assert lines[lines.index("h") - 1] == "甲 1小时前"
    assert store.all(passages.c.text, where=passages.c.first_seen > began) == ["z"]


def test_moved_dates_and_votes_are_stored_but_are_not_new(store):
    store.visit("甲 1小时前\n好文\n顶[1]")
    store.put_records({"_key": 1, "at": "1小时前", "votes": 1}, *({"text": "+1", "at": f"{n}小时前"} for n in (1, 2)))
    began = store.new_run()
    assert store.visit("甲 1天前\n好文\n顶[2]") == 0
    assert store.all(states.c.text, where=states.c.first_seen < began) == ["甲 1天前\n好文\n顶[2]"]
    assert store.all(passages.c.text, where=passages.c.first_seen > began) == []
    later = [{"_key": 1, "at": "1天前", "votes": 2}, *({"text": "+1", "at": f"{n}天前"} for n in (1, 2))]
    assert store.put_records(*later) == 0
    assert store.put_records({"text": "+1", "at": "刚刚"}) == 1
    assert sorted(data["at"] for data in store.all(records.c.data)) == ["1天前", "1天前", "2天前", "刚刚"]


def test_a_record_is_not_new_because_a_relative_date_is_in_its_key(store):
    store.put_records({"_key": ["甲", "1小时前"], "text": "好"})
    store.new_run()
    assert store.put_records({"_key": ["甲", "1天前"], "text": "好"}, {"_key": ["甲", "刚刚"], "text": "新"}) == 1
    assert [data["text"] for data in store.all(records.c.data)] == ["好", "新"]


def test_a_found_post_keeps_its_first_date(store):
    post = FoundRecord("post", URL, "甲", "2026-03-01T08:27:00", "3分钟前", "好", {"顶": 1}, "id")
    store.put_records(post)
    assert store.put_records(replace(post, date="2026-03-01T23:00:00", date_text="1天前", fields={"顶": 2})) == 0
    [(kind, data)] = store.all(records.c.type, records.c.data)
    assert (kind, data["date"], data["fields"]) == ("post", post.date, {"顶": 2})


def test_instalments_add_up(store):
    store.visit("a", "b", stop_reason="max_states", way_back="page 2")
    assert store.all(pages.c.way_back) == [["page 2"]]
    store.visit("c", "d", first_state=2)
    assert store.all(states.c.state_index, states.c.text) == list(enumerate("abcd"))
    assert store.all(edges.c.source, edges.c.target) == [(0, 1), (2, 3)]
    assert store.all(pages.c.state_count, pages.c.way_back) == [(4, None)]


def test_a_preview_is_replaced_as_if_it_had_not_been(store):
    preview = Exploration(URL, 200, [State(0, URL, "Post", "post\nLoading")], "shutdown", "none")
    with writing(store.engine) as connection:
        counts = store.pages.write(connection, [rows.visit(preview, goes_on=True)], rows.instalment_states(preview, ""))
    assert (counts["states"], store.all(states.c.text)) == (1, ["post\nLoading"])
    assert store.visit("post\ncomment") == 0
    assert store.all(states.c.text) == store.all(passages.c.text) == ["post\ncomment"]


def test_explorations_of_one_url_are_apart_and_the_first_takes_over_an_older_history(store):
    store.visit("old")
    with writing(store.engine) as connection:
        connection.execute(pages.update().values(variant=None))
    for variant in ("tea", "rice", ""):
        store.visit(f"about {variant}", variant=variant)
    assert store.all(states.c.page_id, states.c.text)[0] == (1, "about tea")
    assert store.all(states.c.text) == ["about tea", "about rice", "about "]


def test_tokens_are_masked_without_merging_pages(store):
    urls = [f"http://a.test/?access_token=s3cr3t{number}" for number in (1, 2)]
    store.put(*(PageItem(url, "", url[-1], url) for url in urls))
    store.put_records(*({"_key": url, "url": url} for url in urls))
    stored = store.all(pages.c.url) + store.all(states.c.url) + store.all(records.c.key, records.c.data)
    assert len(stored) == 6 and "s3cr3t" not in str(stored)


def test_a_task_keeps_its_crawl_when_its_start_urls_change(store):
    with writing(store.engine) as connection:
        assert open_crawl(connection, "site", f"{URL} http://b.test/", starts_may_change=True) == store.crawl
        assert open_crawl(connection, "site", "http://b.test/", starts_may_change=True) == store.crawl
        others = [
            ("http://c.test/", True),
            ("http://b.test/ (no browser)", True),
            ("http://b.test/ http://d.test/", False),
        ]
        assert len({store.crawl, *(open_crawl(connection, "site", *other) for other in others)}) == 4
