"""The audit on evidence that is written down here: what it doubts, and what it must not."""

import json

import pytest

from ajaxspider.explorer.audit.audit import audit
from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Event, Link
from ajaxspider.page.http import Exchange, PageReply, PageRequest
from ajaxspider.words.vocabulary import Words

WORDS = Words.load({})
SITE = "http://site.example"
NEXT = Control(1, "click", "button", "button", "Next")
ICON = Control(2, "click", "i", "i")


def read(path, data=None, status=200, control=None, step=0, **outcome):
    url = path if "://" in path else SITE + path
    reply = None if outcome else PageReply(status, (), json.dumps(data).encode())
    data = data if status == 200 else None
    return Exchange(PageRequest(url, "data"), control, step, reply=reply, data=data, **outcome)


def texts(start, end):
    return [f"Remark [{number:03}] was worth making" for number in range(start, end)]


def rows(start, end, **more):
    return [{"id": start + at, "text": text, **more} for at, text in enumerate(texts(start, end))]


def findings(*exchanges, lines=(), **more):
    return audit(Evidence(SITE + "/", lines, exchanges=exchanges, **more), WORDS)


def causes(*exchanges, **more):
    return [doubt.cause for doubt in findings(*exchanges, **more).doubts]


def review(number):
    return f"Review number {number:03} of the harbour hotel"


REVIEWS = [{"text": review(number), "trace": f"trace-of-row-{number}"} for number in range(8)]


def test_rows_that_were_fetched_and_not_shown_are_given_with_the_fields_that_the_others_show():
    found = findings(read("/api", REVIEWS), lines=[review(number) for number in range(5)])
    assert (found.unshown, found.doubts) == (tuple(map(review, range(5, 8))), ())
    assert found.reasons_to_retry == {"unshown"}


def test_unshown_rows_stay_a_doubt_where_rows_have_more_behind_them():
    assert causes(read("/api", REVIEWS), lines=[review(n) for n in range(5)], rows_open=True) == ["unshown"]


@pytest.mark.parametrize(
    ("value", "line"),
    [
        ("<p>Fish &amp; chips, <b>number</b> 7</p>", "Fish & chips, number 7"),
        ("**Bold** words and a [link](https://a.example/b) as well", "Bold words and a link as well"),
        ("很好的一篇文章[微笑]", "很好的一篇文章"),
        (
            "A long opening sentence that the page has cut short after some words",
            "A long opening sentence that the page has cut short…",
        ),
    ],
)
def test_a_value_is_known_however_the_page_wrote_it(value, line):
    found = findings(read("/api", [*REVIEWS, {"text": value}]), lines=[*map(review, range(8)), line])
    assert found.unshown == ()


@pytest.mark.parametrize("flag", [{"deleted": True}, {"status": "spam"}])
def test_a_row_that_is_held_back_on_purpose_is_not_stored(flag):
    data = [row | {"status": "open"} for row in REVIEWS] + [{"text": "Buy my pills today", "status": "open"} | flag]
    assert findings(read("/api", data), lines=list(map(review, range(8)))).unshown == ()


def test_a_search_index_has_not_fed_the_served_menu():
    menu = list(map(review, range(4)))
    assert findings(read("/index.json", REVIEWS), lines=menu, served="\n".join(menu)).unshown == ()


@pytest.mark.parametrize(
    "envelope",
    [{"total": 60}, {"has_more": True}, {"pageInfo": {"hasNextPage": True}}, {"paging": {"is_end": False}}],
)
def test_data_that_promises_more_is_doubted(envelope):
    assert causes(read("/api?offset=0", {"rows": rows(0, 10), **envelope}), lines=texts(0, 10)) == ["promised"]


@pytest.mark.parametrize(
    "envelope", [{"total": 12}, {"total": 60, "more": False}, {"count": 7300}, {"next": None}, {"views": 900}]
)
def test_figures_that_promise_nothing(envelope):
    assert causes(read("/api?offset=0", {"rows": rows(0, 10), **envelope}), lines=texts(0, 10)) == []


def test_a_short_last_page_ends_a_list_whatever_its_total():
    pages = [
        read("/api?page=1", {"total": 90, "rows": rows(0, 10)}),
        read("/api?page=2", {"total": 90, "rows": rows(10, 14)}),
    ]
    assert causes(*pages, lines=texts(0, 14)) == []


def test_one_tab_that_ended_does_not_speak_for_another():
    def page(tab, number, more):
        start = 20 * tab + 10 * number
        return read(f"/api?tab={tab}&page={number}", {"rows": rows(start, start + 10), "more": more})

    pages = [page(0, 0, True), page(0, 1, True), page(1, 0, True), page(1, 1, False)]
    (doubt,) = findings(*pages, lines=texts(0, 40)).doubts
    assert doubt.evidence == f"{SITE}/api?tab=0&page=1 says that more follow the 20 rows that were seen"


def test_a_sorted_view_of_a_finished_list_promises_nothing():
    plain = [read(f"/api?page={n}", {"rows": rows(10 * n, 10 * n + 10), "more": n < 1}) for n in range(2)]
    resorted = read("/api?page=0&sort=new", {"rows": rows(10, 20)[::-1], "more": True})
    assert causes(*plain, resorted, lines=texts(0, 20)) == []


def test_a_teaser_beside_the_main_text_promises_nothing():
    assert causes(read("/api/hot", {"total": 900, "rows": rows(0, 5)}), lines=["Prose. " * 200, *texts(0, 5)]) == []


def test_a_list_that_goes_on_by_links_promises_nothing():
    links = [Link(SITE + "/?page=2", "下一页")]
    assert (
        causes(read("/api", {"total": 60, "rows": rows(0, 10)}), lines=[*texts(0, 10), "共 60 条"], links=links) == []
    )


@pytest.mark.parametrize(
    "promise",
    [
        {"lines": ["共 45 条"]},
        {"lines": ["Showing 1 to 10 of 1,045 entries"]},
        {"lines": ["A grid"], "declared_rows": 45},
        {"lines": ["1 2 3 … 20"], "page_numbers": [1, 2, 3, 20], "pages_turned": 3},
        {"lines": ["第页 / 共 20 页跳转"]},
        {"lines": ["Page of 20 Go"]},
    ],
)
def test_a_visible_promise_is_held_against_the_rows_seen(promise):
    assert causes(**promise, longest_list=10) == ["promised"]
    assert causes(**(promise | {"pages_turned": 19}), longest_list=1045) == []


@pytest.mark.parametrize(
    "refusal",
    [
        {"status": 401},
        {"status": 403},
        {"data": {"code": 429, "data": None}},
        {"data": {"errors": [{"message": "Rate limited"}], "data": {"feed": None}}},
        {"data": {"code": 7, "msg": "请先登录"}},
        {"failure": "the connection was lost"},
    ],
)
def test_a_refused_read_of_an_endpoint_that_fed_text_is_doubted(refusal):
    found = findings(read("/api/7?page=1", rows(0, 5)), read("/api/7?page=2", **refusal), lines=texts(0, 5))
    assert ([doubt.cause for doubt in found.doubts], found.reasons_to_retry) == (["read_failed"], set())


def test_an_endpoint_that_fed_other_pages_is_needed_here():
    denied = read("/api/comments/9", status=403)
    assert causes(denied, lines=["A post"], has_fed={"site.example/api/comments/*"}.__contains__) == ["read_failed"]


@pytest.mark.parametrize(
    "harmless",
    [
        read("/api/me", status=401),
        read("/api/like", control=ICON, refused_by="read_only"),
        read("/api?page=2", status=404, control=NEXT),
        read("/api?page=2", {"code": 1, "msg": "没有更多了"}, control=NEXT),
        read("http://counter.example/hit", control=NEXT, refused_by="robots"),
    ],
)
def test_a_failure_that_costs_no_text(harmless):
    assert causes(read("/api?page=1", rows(0, 5)), harmless, lines=texts(0, 5)) == []


def test_a_read_that_works_the_second_time_has_not_failed():
    assert causes(read("/api", status=401, control=NEXT), read("/api", rows(0, 5)), lines=texts(0, 5)) == []


def test_our_own_refusal_of_a_pager_is_doubted():
    (doubt,) = findings(read("/rpc", control=NEXT, refused_by="read_only"), lines=["A list"]).doubts
    assert doubt.evidence == f"{SITE}/rpc was not sent, as it might write"


def test_so_is_that_of_a_tab_which_only_its_class_names():
    tab = Control(3, "click", "div", "div", "Years", hints="ui-tab")
    assert causes(read("/rpc", control=tab, refused_by="read_only"), lines=["A list"]) == ["read_failed"]


def test_a_token_stays_out_of_the_evidence():
    (doubt,) = findings(read("/api?access_token=hunter2", status=401, control=NEXT), lines=["A list"]).doubts
    assert "hunter2" not in doubt.evidence


@pytest.mark.parametrize(
    "work",
    [
        {"lines": ["加载中…"], "placeholders": ["加载中…"]},
        {"errors": ["TypeError: x is not a function"]},
        {"lines": ["A list"], "left": [NEXT]},
        {"lines": ["A list"], "unreachable": [Event("click", "Tab 2", "li")]},
        {"lines": ["Recipes"], "has_service_worker": True},
    ],
)
def test_work_that_is_left_is_doubted(work):
    assert causes(**work) == ["work_left"]


def test_weak_evidence_buys_patience_and_raises_no_alarm():
    found = findings(lines=["A page"], undefined=["x-comments"], errors=["An advertiser's script failed"])
    assert (found.doubts, found.reasons_to_retry) == ((), {"undefined x-comments"})


def test_what_the_user_left_out_is_not_missed():
    found = findings(read("/api", {"total": 60, "rows": rows(0, 10)}), lines=texts(0, 5), is_restricted=True)
    assert (found.doubts, found.unshown) == ((), ())
