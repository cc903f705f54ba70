"""A frame is judged by its operation, whatever the protocol."""

import json

import pytest

from ajaxspider.guard.rules import Rules
from ajaxspider.page.options import parse_options
from tests.guard.test_readonly import LOAD, NEXT, control, request
from tests.guard.test_requests import UNKNOWN, rules_of

SOCKET = "ws://site.test/hub"


def framed(name):
    """A call of ``name`` on item 7, in each protocol."""
    ddp = {"msg": "method", "method": name, "params": [{"_id": "7"}], "id": "1"}
    frames = {
        "Socket.IO": f'42/chat,5["{name}",7]',
        "Phoenix": ["1", "2", "room:1", name, {"id": 7}],
        "LiveView": {
            "topic": "lv:1",
            "event": "event",
            "payload": {"type": "click", "event": name, "value": {"id": 7}},
        },
        "SignalR": '{"type":6}\x1e' + json.dumps({"type": 1, "target": name, "arguments": [7]}) + "\x1e",
        "old SignalR": {"H": "hub", "M": name, "A": [7], "I": 0},
        "STOMP": f"SEND\ndestination:/app/notes/7/{name}\n\n\0",
        "DDP": ddp,
        "DDP in SockJS": [json.dumps(ddp)],
        "Action Cable": {"command": "message", "identifier": "{}", "data": json.dumps({"action": name, "id": 7})},
        "JSON-RPC": {"jsonrpc": "2.0", "id": 1, "method": f"notes.{name}", "params": [7]},
        "plain JSON": {"cmd": name, "noteId": 7},
    }
    return [pytest.param(frame, id=f"{protocol} {name}") for protocol, frame in frames.items()]


def refusal(rules, frame, cause):
    return rules.frame_refusal(SOCKET, (frame if isinstance(frame, str) else json.dumps(frame)).encode(), cause)


@pytest.mark.parametrize(
    "frame",
    [
        *(case for name in ("delete", "update", "noteUpdate", "markRead", "seen") for case in framed(name)),
        {"event": "client-delete", "channel": "private-a", "data": {}},
        [{"id": 1, "method": "mutation", "params": {"path": "notes.hae"}}],
        {"type": "subscribe", "id": "1", "payload": {"query": "mutation { a }"}},
        "delete 7",
    ],
)
def test_a_write_never_goes(guard, frame):
    assert all(refusal(rules_of(guard), frame, cause) for cause in (LOAD, NEXT, UNKNOWN))


@pytest.mark.parametrize(
    "frame",
    [
        *framed("getComments"),
        {"event": "pusher:subscribe", "data": {"channel": "order-updates"}},
        ["1", "1", "realtime:a", "phx_join", {"changes": [{"event": "DELETE"}]}],
        "SUBSCRIBE\nid:0\ndestination:/topic/notes/delete\n\n\0",
        "CONNECT\naccept-version:1.2\n\n\0",
        {"msg": "sub", "id": "a", "name": "deleted", "params": [7]},
        {"id": 1, "method": "subscription", "params": {"path": "onDelete"}},
        {"id": 1, "method": "query", "params": {"path": "notes.hae", "input": {"id": 7}}},
        {"command": "subscribe", "identifier": '{"channel":"Likes","id":7}'},
        {"action": "subscribe", "event": "insert", "roomId": 7},
        '{"protocol":"json","version":1}\x1e',
    ],
)
def test_a_subscription_or_a_named_read_always_goes(guard, frame):
    assert not any(refusal(rules_of(guard, login=True), frame, cause) for cause in (LOAD, NEXT, UNKNOWN))


@pytest.mark.parametrize("frame", framed("gelesen"))
def test_with_a_login_loading_does_not_vouch_for_a_call_on_an_item(guard, frame):
    assert refusal(rules_of(guard), frame, LOAD) is None
    held = refusal(rules_of(guard, login=True), frame, LOAD)
    assert held.is_needed
    rules = Rules(parse_options({"accept": [json.loads(held.rule)]}), guard.words, guard)
    assert (refusal(rules, frame, LOAD), bool(refusal(rules, {"cmd": "delete"}, LOAD))) == (None, True)


@pytest.mark.parametrize("frame", [*framed("messages"), *framed("joinRoom"), {"type": "historia", "offset": 20}])
def test_with_a_login_members_reads_go(guard, frame):
    assert not any(refusal(rules_of(guard, login=True), frame, cause) for cause in (LOAD, NEXT))


def test_complete_ends_a_subscription_only_on_a_graphql_socket(guard):
    rules, complete = rules_of(guard), {"type": "complete", "id": "7"}
    assert refusal(rules, complete, UNKNOWN)
    assert [refusal(rules, frame, UNKNOWN) for frame in ({"type": "connection_init"}, complete)] == [None, None]


def test_a_row_of_digits_may_send_a_score(guard):
    assert refusal(rules_of(guard), {"type": "arvio", "n": 3}, control("3"))
    assert refusal(rules_of(guard), {"type": "rivit", "page": 3}, control("3")) is None


def test_posted_frames_are_judged_as_frames(guard):
    packets = {'13:42["join",17]': True, '13:42["join",17]15:42["delete",17]': False, '40\x1e42["like",7]': False}
    sent = {it: not rules_of(guard).request_refusal(request("POST /io?EIO=3", it), LOAD) for it in packets}
    assert sent == packets


@pytest.mark.parametrize(
    "frame", [" " * 200_000 + "x", "[" * 200_000, "A\n" + "a\n" * 100_000, "[]", "[null]", "42[]"], ids=len
)
def test_any_frame_gets_a_verdict(guard, frame):
    assert refusal(rules_of(guard), frame, LOAD) is None
