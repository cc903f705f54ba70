import hashlib
import json
import re
import time
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider.direct.describing import describe, holds_secrets
from ajaxspider.direct.recipe import NeedsBrowser, Recipe
from ajaxspider.page.options import Options, Rule
from tests.direct.sites import HOST, Site, comments, word

SIZES = {11: 12, 22: 3, 33: 17, 44: 0, 55: 41, 66: 10, 77: 4}
SAMPLES = (11, 22, 33, 44)


def part(post, start):
    """Five rows from ``start``, and whether more follow."""
    rows = comments(int(post), SIZES[int(post)])
    return rows[int(start) : int(start) + 5], int(start) + 5 < len(rows)


def by_number():
    def answer(path, query):
        rows, more = part(path.split("/")[-1], 5 * (int(query.get("page", 1)) - 1))
        return {"code": 200, "rows": rows, "more": more}

    def script(browser, post):
        for number in range(1, 99):
            browser.show((reply := browser.fetch(f"/api/{post}" + f"?page={number}" * (number > 1)))["rows"])
            if not reply["more"]:
                return

    return Site(answer, script)


def by_offset_and_jsonp():
    def answer(path, query):
        post = int(path.split("/")[-1][1:-5], 16)
        rows = {str(row["id"]): row for row in part(post, query["offset"])[0]}
        return f"{query['cb']}({json.dumps({'size': SIZES[post], 'comments': rows})})"

    def script(browser, post):
        for offset in range(0, SIZES[post] or 1, 5):
            noise = f"cb=f{post}_{offset}&_={time.time_ns() // 10**6 - offset}"
            browser.show(browser.fetch(f"/t/K{post:04X}.json?offset={offset}&{noise}")["comments"].values())

    return Site(answer, script, lambda post: f"<div id=list data-key=K{post:04X}></div>")


def by_cursor_in_graphql():
    def answer(path, query):
        post, start = query["variables"]["post"], int((query["variables"]["after"] or "c0")[1:], 16)
        rows, more = part(post, start)
        return {"data": {"rows": rows, "info": {"hasNextPage": more, "end": f"c{start + 5:x}"}}}

    def script(browser, post):
        info = {"hasNextPage": True, "end": None}
        while info["hasNextPage"]:
            body = {"query": "query Comments { rows }", "variables": {"post": post, "after": info["end"]}}
            reply = browser.fetch("/graphql", body, {"Content-Type": "application/json"})["data"]
            browser.show(reply["rows"])
            info = reply["info"]

    return Site(answer, script)


def by_next_link():
    def answer(path, query):
        start = len(query.get("at", ""))
        rows, more = part(query["post"], start)
        return {"results": rows, "next": f"/api?post={query['post']}&at={'x' * (start + 5)}" if more else None}

    def script(browser, post):
        address = f"/api?post={post}"
        while address:
            browser.show((reply := browser.fetch(address))["results"])
            address = reply["next"]

    return Site(answer, script)


def by_last_id_until_empty():
    def answer(path, query):
        return part(query["post"], int(query["since"]) % 1000 - 6 if "since" in query else 0)[0]

    def script(browser, post):
        since = ""
        while rows := browser.fetch(f"/api?post={post}{since}"):
            browser.show(rows)
            since = f"&since={rows[-1]['id']}"

    return Site(answer, script)


def by_fragments_after_a_lookup():
    def answer(path, query):
        if path == "/thread":
            return {"thread": f"t{int(query['post']) * 3}"}
        rows, more = part(int(query["t"][1:]) // 3, 5 * int(query["p"]))
        return "".join(f"<p class=c>{row['text']}</p>" for row in rows) + "<i class=more></i>" * more

    def script(browser, post):
        thread = browser.fetch(f"/thread?post={post}")["thread"]
        for number in range(99):
            browser.lines += re.findall(r">(\w+)<", html := browser.fetch(f"/rows?t={thread}&p={number}"))
            if "class=more" not in html:
                return

    return Site(answer, script)


KINDS = [by_number, by_offset_and_jsonp, by_cursor_in_graphql, by_next_link, by_last_id_until_empty]


@pytest.mark.parametrize("kind", [*KINDS, by_fragments_after_a_lookup])
def test_other_pages_are_read_whole_with_the_requests_that_a_browser_makes(kind):
    site = kind()
    assert site.learn(*SAMPLES).result
    site.learner.recipe = msgspec.json.decode(msgspec.json.encode(site.learner.recipe), type=Recipe)
    for post in (55, 77):
        site.asked.clear()
        lines = site.read(post).text.split("\n")
        assert lines == [word("title", post), *(row["text"] for row in comments(post, SIZES[post]))]
        assert len(site.asked) == len(site.sample(post).reads)


def test_a_recipe_is_told_in_words():
    site = by_number()
    site.learn(*SAMPLES)
    assert list(describe(site.learner.recipe)) == [
        f"1. GET {HOST}/api/{{…}}?page={{…}}",
        "   segment 2 of the path: address segment 2 digits of the page",
        "   Paged by page: first left out, then 1 more each time",
        "   Goes on while more is set",
        "   Shown: rows[].text",
    ]


def changed(site, change):
    answer = site.answer
    site.answer = lambda path, query: change(answer(path, query))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda reply: reply | {"code": 429, "rows": None}, "code is not what it was"),
        (lambda reply: reply | {"rows": [row | {"replies": 2} for row in reply["rows"]]}, "replies, which no sample"),
        (lambda reply: reply | {"notice": "Read this too"}, "text in notice"),
        (lambda reply: "<form><input type=password></form>", "code is not"),
        (lambda reply: reply | {"more": True}, "promises more, and has nothing new"),
    ],
)
def test_a_reply_unlike_the_samples_needs_the_browser(change, message):
    site = by_number()
    site.learn(*SAMPLES)
    changed(site, change)
    with pytest.raises(NeedsBrowser, match=message):
        site.read(55)


@pytest.mark.parametrize("kind", KINDS[:4])
def test_paging_that_no_sample_had_needs_the_browser_once(kind):
    site = kind()
    site.learn(22, 77, 44)
    with pytest.raises(NeedsBrowser):
        site.read(33)
    site.learn(33, learner=site.learner)
    assert word(55, 40) in site.read(55).text


def test_replies_are_fetched_for_the_rows_that_have_some_and_links_are_made():
    def answer(path, query):
        if path.startswith("/replies/"):
            return [{"text": word(path)}]
        return [row | {"replies": 2 * (row["id"] % 3 == 0)} for row in part(query["post"], 0)[0]]

    def script(browser, post):
        browser.show(rows := browser.fetch(f"/api?post={post}"))
        for row in rows:
            browser.links.append(f"/comment/{row['id']}/view")
            browser.show(browser.fetch(f"/replies/{row['id']}") if row["replies"] else [])

    site = Site(answer, script)
    site.learn(*SAMPLES)
    state = site.read(55)
    assert [request.url for request in site.asked[1:]] == [f"{HOST}/replies/55008", f"{HOST}/replies/55011"]
    assert word("/replies/55011") in state.text
    assert [link.url for link in state.links] == [f"{HOST}/comment/{55007 + n}/view" for n in range(5)]
    assert {(link.text, link.hints) for link in state.links} == {("Remove", "danger")}


def test_a_list_behind_a_click_that_was_empty_in_every_sample_is_still_asked_for():
    def answer(path, query):
        return {"rows": comments(int(query["post"]), 2 * (path == "/body" or query["post"] == "55"))}

    def script(browser, post):
        for path in ("/body", "/comments"):
            browser.show(browser.fetch(f"{path}?post={post}")["rows"])

    site = Site(answer, script)
    site.learn(*SAMPLES)
    with pytest.raises(NeedsBrowser, match="which no sample had"):
        site.read(55)


def one_request(address, extra=lambda post: [], headers=None):
    def script(browser, post):
        browser.show(browser.fetch(address(post), headers=headers))
        browser.lines += extra(post)

    return Site(lambda path, query: part(query["post"], 0)[0], script)


@pytest.mark.parametrize(
    ("site", "reason"),
    [
        (
            one_request(lambda n: f"/api?post={n}&sign={hashlib.md5(bytes(n)).hexdigest()}"),
            "sign is signed or computed",
        ),
        (one_request(lambda n: f"/api?post={n}", lambda n: [word("decoded", n)]), "in none of their replies"),
        (one_request(lambda n: f"/api?post={n}", lambda n: [f"Price: {n * 1.07:.2f}"]), "in none of their replies"),
    ],
)
def test_what_a_script_computes_keeps_the_template_in_the_browser(site, reason):
    assert reason in site.learn(*SAMPLES).fault
    assert site.learner.recipe is None


def test_a_spot_check_finds_text_that_the_recipe_lacks():
    site = one_request(lambda n: f"/api?post={n}", lambda n: [word("late")] * (n == 55))
    site.learn(*SAMPLES)
    site.learner.is_in_use = True
    assert word("late") in site.learn(55, learner=site.learner).fault


def test_a_value_that_all_samples_share_is_not_taken_for_a_constant():
    site = one_request(lambda n: f"/api?post={n}&blog={n // 50 + 700}")
    site.markup = lambda n: f"<main data-blog={n // 50 + 700}></main>"
    site.learn(*SAMPLES)
    with pytest.raises(NeedsBrowser, match="where blog comes from"):
        site.read(55)
    site.learn(55, learner=site.learner)
    site.read(66)
    assert site.asked[-1].url.endswith("post=66&blog=701")


def test_a_rejected_request_is_not_sent_and_a_login_is_not_for_the_store():
    site = one_request(lambda n: f"/api?post={n}", headers={"Authorization": "Bearer abc"})
    site.learn(*SAMPLES)
    with pytest.raises(NeedsBrowser, match="refused"):
        site.read(55, Options(reject=(Rule(url="post=55"),)))
    assert site.asked == []
    assert holds_secrets(site.learner.recipe)


CLUTTER = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("a1<p>/?=&[ 网", max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "7", "more", ""]), inner),
    max_leaves=6,
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(CLUTTER, min_size=3, max_size=3), CLUTTER)
def test_whatever_else_is_sent_and_answered_a_page_is_read_whole_or_left_to_the_browser(answered, sent):
    def answer(path, query):
        rows, more = part(query["post"], query["start"])
        return {"extra": answered[query["post"] % 3], "rows": rows, "more": more}

    def script(browser, post):
        for start in range(0, SIZES[post] or 1, 5):
            browser.show(browser.fetch("/list", {"post": post, "start": start, "extra": sent})["rows"])

    site = Site(answer, script)
    assert site.learn(*SAMPLES).result
    with suppress(NeedsBrowser):
        assert {row["text"] for row in comments(55, 41)} <= set(site.read(55).text.split("\n"))
