"""The markup and data that the store keeps."""

import random
from contextlib import closing

from ajaxspider import Event, Link, State
from ajaxspider.page.sanitizing import sanitized
from ajaxspider.records.spool import Spool
from ajaxspider.store.reading import Selection
from ajaxspider.store.records import Record
from ajaxspider.store.replacing import Replacement
from ajaxspider.store.snapshots import stored_pages
from tests.support.databases import query
from tests.support.filling import each_store, stored  # noqa: F401

pytest_plugins = ["tests.support.databases"]

URL = "http://a.test/post"
SECRET = "9f8e7d6c5b4a"


def state(index, body, **more):
    return State(index, URL, "", body, f'<html data-ajax-view="page"><body><p>{body}</p></body></html>', **more)


def pages_in(store):
    with store.engine.connect() as connection:
        return [page.states for page in stored_pages(connection, Selection())]


def test_secrets_go_and_content_stays():
    html = f"""<meta name=csrf-token content={SECRET}><meta itemprop=author content=甲><style>p{{}}</style>
        <script>var x = '{SECRET}'</script><script type=application/ld+json>{{"@type": "Comment"}}</script>
        <p class=c data-id=7 data-nonce={SECRET} onclick="go('{SECRET}')"
        data-page='{{"apiKey": "{SECRET}", "n": "8"}}'>
        one<INPUT TYPE=Hidden name=state value={SECRET}>two <a href="/x?id=7&amp;_wpnonce={SECRET}">three</a>
        <a href="javascript:go('{SECRET}')">four</a><input type=password value={SECRET}>"""
    data = (
        {"user": {"access_token": SECRET}, "rows": [f"<b>五</b><input type=hidden value={SECRET}>"], "pageToken": "p2"},
    )
    link = Link(f"http://a.test/x?_wpnonce={SECRET}", "three", f"delete {SECRET}")
    kept = repr(sanitized(State(0, f"{URL}?access_token={SECRET}", "", "", html, links=(link,), data=data)))
    assert SECRET not in kept and "p{}" not in kept
    for part in (
        '"@type": "Comment"',
        'content="甲"',
        'data-id="7"',
        "onetwo",
        "id=7",
        "four",
        "五",
        "p2",
        "delete",
        '"8"',
    ):
        assert part in kept


def test_states_come_back_and_only_a_whole_visit_replaces_them(each_store):  # noqa: F811
    first = [state(0, "一"), state(1, "二", events=(Event("click", "下一页", "a"),), data=({"n": 2**70},))]
    each_store.page(URL, "一", "二")
    each_store.snapshot(URL, *first)
    each_store.snapshot(URL, *first)
    assert pages_in(each_store) == [first]
    each_store.snapshot(URL, state(0, "新"), whole=False)
    assert pages_in(each_store) == [first, [state(0, "新")]]
    each_store.snapshot(URL, state(0, "全"))
    assert pages_in(each_store) == [[state(0, "全")]]


def test_what_states_and_pages_repeat_takes_no_room(stored):  # noqa: F811
    menu, article = (random.Random(seed).randbytes(size).hex() for seed, size in ((1, 10_000), (2, 300_000)))
    visits = {"/1": [menu], "/2": [menu + "more"], "/3": [f"{number}{article}" for number in range(20)]}
    for path, bodies in visits.items():
        stored.page(URL + path, "text")
        stored.snapshot(URL + path, *(state(index, body) for index, body in enumerate(bodies)))
    sizes = [size for (size,) in query(stored.url, "SELECT length(content) FROM snapshots ORDER BY id")]
    assert sizes[1] < 200 and sizes[2] < len(article)
    assert pages_in(stored)[2][19].text == f"19{article}"


def test_extracting_again_drops_only_what_the_snapshots_could_have_given(each_store):  # noqa: F811
    each_store.page(URL, "text")
    each_store.record("comment", "deleted from the site since", url=URL)
    each_store.snapshot(URL, state(0, "text"))
    each_store.record("comment", "wrong", url=URL)
    each_store.record("comment", "no snapshot", url=f"{URL}/2")
    each_store.record("user", "another type", url=URL)
    with closing(Spool()) as spool:
        replacement = Replacement(each_store.engine, each_store.crawl_id, spool, finds_records=False)
        replacement.add(Record("comment", "right", {"url": URL}))
        replacement.compare()
        assert replacement.write() == 1
        replacement.finish()
    kept = {key for (key,) in query(each_store.url, "SELECT key FROM records")}
    assert kept == {"deleted from the site since", "no snapshot", "another type", "right"}
