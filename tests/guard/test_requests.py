"""Requests and frames are judged by their operation and their secrets, with or without words."""

import json
import re
from pathlib import Path

import pytest

from ajaxspider.guard.controls import CONTROL_RULES
from ajaxspider.guard.frames import FRAME_RULES
from ajaxspider.guard.links import LINK_RULES
from ajaxspider.guard.needs import Need
from ajaxspider.guard.readonly import PageEvidence
from ajaxspider.guard.receipts import is_receipt
from ajaxspider.guard.requests import REQUEST_RULES
from ajaxspider.guard.rules import Rules
from ajaxspider.page.http import Exchange, PageReply, PageRequest
from ajaxspider.page.options import Options
from tests.guard.test_readonly import LOAD, MORE, NEXT, SCROLL, control, request

UNKNOWN = control("Haluan lukea")
TAB, FOLD = control("Uusimmat", aria="tab"), control("Paneeli", aria="expander")
CHOICE = control("Valmis", "select", aria="tab", choice=True)


def rules_of(guard, login=False):
    guard.memory.has_login = login
    return Rules(Options(), guard.words, guard)


def dash(output, changed=()):
    return request(
        "POST /_dash-update-component", {"output": output, "changedPropIds": list(changed), "inputs": [{"value": 1}]}
    )


SHARED_ADDRESSES = {
    "header": [request("POST /posts/1", [1, 2], **{"Next-Action": name}) for name in ("40aa", "40bb")],
    "output": [dash("rows.children"), dash("receipt.children", ["b.n_clicks"])],
    "number": [request("POST /queue/join", {"fn_index": n, "data": []}) for n in (1, 2)],
    "event": [request("POST /api", {"event": name, "id": 7}) for name in ("KOMMENTIT", "TYKKAA")],
    "method": [request("POST /rpc", {"jsonrpc": "2.0", "method": name, "params": [7]}) for name in ("hae", "aseta")],
    "socket": [request("POST /io?EIO=4", f'42["{name}",7]') for name in ("huone", "plus")],
}


@pytest.mark.parametrize(("read", "other"), SHARED_ADDRESSES.values(), ids=SHARED_ADDRESSES)
def test_a_read_vouches_for_no_other_operation_and_no_unknown_button(any_guard, read, other):
    rules = rules_of(any_guard)
    assert rules.request_refusal(read, LOAD) is None
    assert rules.request_refusal(other, UNKNOWN)
    assert rules.request_refusal(read, UNKNOWN)
    assert rules.request_refusal(read, SCROLL) is None


def test_a_tab_known_by_its_class_may_repeat_a_read_but_start_none(guard):
    rules, tab = rules_of(guard), control("Costs", hints="tab")
    rules.request_refusal(dash("rows.children"), LOAD)
    assert rules.request_refusal(dash("rows.children", ["tabs.value"]), tab) is None
    assert rules.request_refusal(dash("receipt.children", ["tabs.value"]), tab)


def test_an_unknown_button_may_ask_for_the_next_page_of_a_read(guard):
    rules = rules_of(guard, login=True)
    rules.request_refusal(request("POST /api/x", "cat=1&page=1"), LOAD)
    assert rules.request_refusal(request("POST /api/x", "cat=1&page=2"), UNKNOWN) is None
    assert rules.request_refusal(request("POST /api/x", "cat=2&page=3"), UNKNOWN)


def test_a_refused_write_stays_refused_when_the_page_tries_again(any_guard):
    rules, write = rules_of(any_guard), request("POST /api/x", "id=7")
    assert all(rules.request_refusal(write, cause) for cause in (UNKNOWN, SCROLL, LOAD))


@pytest.mark.parametrize(
    ("cause", "line", "body"),
    [
        (FOLD, "POST /ajax.php", "action=suljetut&closed=a"),
        (TAB, "POST /ajax.php", "action=sarakkeet&page=edit-post"),
        (CHOICE, "POST /issue/state", "value=2"),
        (UNKNOWN, "GET /ajax.php?do=merkitse&id=7", ""),
        (UNKNOWN, "GET /api/7?_csrf=abc", ""),
        (FOLD, "GET /api/7?nonce=abc", ""),
        (LOAD, "GET /ajax.php?action=testaa&_ajax_nonce=abc", ""),
    ],
)
def test_with_a_login_these_are_held_back_with_a_rule(any_guard, cause, line, body):
    assert "url" in json.loads(rules_of(any_guard, login=True).request_refusal(request(line, body), cause).rule)


@pytest.mark.parametrize(
    ("cause", "line", "body"),
    [
        (LOAD, "GET /api/rows?_csrf=abc", ""),
        (NEXT, "GET /api/rows?page=2&_csrf=abc", ""),
        (MORE, "POST /ajax.php", "action=load_more&nonce=abc"),
        (TAB, "POST /api/pane", "n=2"),
        (CHOICE, "POST /api/list", "year=2020"),
        (UNKNOWN, "GET /api/thing?id=7", ""),
        (control("Search", form="blank"), "POST /results.do", "name="),
    ],
)
def test_with_a_login_plain_reads_still_go(guard, cause, line, body):
    assert rules_of(guard, login=True).request_refusal(request(line, body), cause) is None


@pytest.mark.parametrize(
    ("label", "form", "fires"),
    [
        ("Submit", "choices", True),
        ("确定", "choices", True),
        ("Send", "search", True),
        ("Submit", "blank", True),
        ("Senden", "choices", True),
        ("Delete", "choices", False),
        ("Vote", "choices", False),
        ("Buy now", "choices", False),
        ("Subscribe", "blank", False),
        ("Submit", "post", False),
        ("Submit", "typed", False),
    ],
)
def test_a_forms_button(guard, label, form, fires):
    assert guard.controls.verdict(control(label, form=form)).allows is fires


@pytest.mark.parametrize(
    ("cause", "frame", "goes"),
    [
        (LOAD, b'42["join",7]', True),
        (LOAD, b"\x0a\x02\xff", True),
        (TAB, b"\x0a\x02\xff", True),
        (UNKNOWN, b"\x0a\x02\xff", False),
        (UNKNOWN, b'421["plus",{"id":7}]', False),
        (UNKNOWN, b"3", True),
        (UNKNOWN, b'{"type":"ping"}', True),
        (UNKNOWN, b'[null,"7","phoenix","heartbeat",{}]', True),
        (UNKNOWN, b'{"type":"subscribe","payload":{"query":"{posts}"}}', True),
        (TAB, b'{"type":"subscribe","payload":{"query":"mutation{x}"}}', False),
    ],
)
def test_a_frame_is_judged_by_its_control(any_guard, cause, frame, goes):
    assert (rules_of(any_guard).frame_refusal("ws://site.test/", frame, cause) is None) is goes


def test_a_frame_that_says_that_it_writes_never_goes(guard):
    assert rules_of(guard).frame_refusal("ws://site.test/", b'42["deleteComment",7]', NEXT)


@pytest.mark.parametrize(
    ("method", "status", "body", "expected"),
    [
        ("POST", 200, {"code": 0, "msg": "ok", "data": None}, True),
        ("POST", 204, "", True),
        ("GET", 200, {"success": True}, True),
        ("GET", 200, "OK", True),
        ("GET", 200, {"code": 0, "data": None}, False),
        ("GET", 200, {"success": False}, False),
        ("POST", 200, {"code": 0, "data": []}, False),
        ("POST", 200, {"event_id": "a1"}, False),
        ("POST", 200, {"data": "A short answer"}, False),
        ("POST", 403, {"code": 1}, False),
    ],
)
def test_receipts(method, status, body, expected):
    reply = PageReply(status, (), str(body).encode())
    exchange = Exchange(request(f"{method} /x"), reply=reply, data=body if isinstance(body, dict) else None)
    assert is_receipt(exchange) is expected


@pytest.mark.parametrize(
    ("cause", "method", "values", "login", "goes"),
    [
        (CHOICE, "update", {"region": "south"}, False, True),
        (MORE, "set", {"clicks": 1}, False, True),
        (CHOICE, "update", {"region": "south"}, True, False),
        (CHOICE, "update", {"theme": "dark"}, False, False),
        (CHOICE, "update", {"region": "south", "id": 7}, False, False),
        (CHOICE, "delete", {"region": "south"}, False, False),
        (UNKNOWN, "update", {"clicks": 1}, False, False),
        (LOAD, "update", {"clicks": 1}, False, False),
    ],
)
def test_a_reading_control_may_change_a_value_that_the_page_sent_at_first(guard, cause, method, values, login, goes):
    rules = rules_of(guard, login)

    def refusal(cause, method, values):
        return rules.frame_refusal("ws://site.test/", json.dumps({"method": method, "data": values}).encode(), cause)

    assert refusal(LOAD, "init", {"region": "north", "clicks": 0, "id": 7}) is None
    assert (refusal(cause, method, values) is None) is goes


@pytest.mark.parametrize(("path", "login"), [("/asetukset", True), ("/prefs", False)])
def test_a_checkbox_that_says_show_saves_no_setting(guard, path, login):
    box = control("Show comments", aria="toggle")
    assert rules_of(guard, login).request_refusal(request(f"POST {path}", {"kommentit": False}), box)


@pytest.mark.parametrize(("host", "tracks"), [("api.news.com.cn", False), ("stats.other.com.cn", True)])
def test_a_site_is_what_its_owner_has_registered(guard, host, tracks):
    assert guard.only_tracks(PageRequest(f"http://{host}/rows", "data"), "http://www.news.com.cn/") is tracks


def test_the_manual_has_each_rule_with_its_verdict_and_in_order():
    manual = (Path(__file__).parents[2] / "docs/read-only.md").read_text("utf-8").partition("## Word lists")[0]
    rules = (*CONTROL_RULES, *LINK_RULES, *REQUEST_RULES, *FRAME_RULES)
    assert re.findall(r"^\| `([a-z-]+)` \| (\w+) \|", manual, re.M) == [(it.name, it.decision.title()) for it in rules]


@pytest.mark.parametrize(
    ("body", "use", "goes"),
    [
        ("op=feeds&method=view&feed=7", "unclear", True),
        ("op=feeds&method=view&feed=7", "ignored", False),
        ("op=rpc&method=getAllCounters", "ignored", True),
        ("op=rpc&method=kuittaa&ids=7", "unclear", False),
        ("op=kuittaa&method=get&id=7", "unclear", False),
    ],
)
def test_a_function_that_is_named_to_show_needs_no_reading_control(guard, body, use, goes):
    guard.memory.has_login = True
    judgement = guard.judge_request(request("POST /backend.php", body), UNKNOWN, PageEvidence(), Need(use))
    assert judgement.verdict.allows is goes


@pytest.mark.parametrize(
    ("line", "body", "goes"),
    [("POST /liste", "seite=2", True), ("POST /liste", "seite=2&_csrf=abc", False), ("POST /fertig", "seite=2", False)],
)
def test_with_a_login_a_pagers_form_may_ask_for_its_own_page(guard, line, body, goes):
    rules = rules_of(guard, login=True)
    rules.evidence.url = lambda: "http://site.test/liste"
    assert (rules.request_refusal(request(line, body, "document"), NEXT) is None) is goes


@pytest.mark.parametrize("kind", ["document", "data"])
def test_a_form_that_is_posted_with_a_token_does_not_read_by_its_verb(guard, kind):
    def refusal(body):
        form = request("POST /?action=show&user=1", body, kind, **{"Content-Type": "application/x-www-form-urlencoded"})
        return rules_of(guard, login=True).request_refusal(form, control("Ota käyttöön", form="post"))

    assert refusal("csrf_token=9a8b7c6d5e4f3a2b")
    assert refusal("year=2025") is None
