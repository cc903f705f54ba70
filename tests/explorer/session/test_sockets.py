"""WebSockets in pages, frames and workers: what they carry, what they must pass, and their limits."""

import itertools
import json
import time
from contextlib import ExitStack

import pytest

from tests.support.live import LiveServer, Site, explore
from tests.support.server import Answer, page

pytestmark = pytest.mark.browser

# 127.0.0.1 counts as public, so that localhost, which is private by its name, can stand for the user's network.
PRELUDE = """
from ajaxspider.explorer.session import channels
from ajaxspider.politeness import addresses
addresses.is_private_address = lambda address: False
channels.MAX_MESSAGES, channels.MAX_CHANNEL_BYTES = 2000, 1 << 20
"""
SAY = "const say = (text) => document.body.append(Object.assign(document.createElement('p'), {textContent: text}));"
LISTEN = "const socket = new WebSocket('/socket'); socket.onmessage = (event) => say(event.data);"
SERVED = "<p>This line is served with the page, and stays whatever becomes of its socket.</p>"
SITES = {}


def greet(peer):
    peer.send("Hello")
    list(peer)


def site(script, talk=greet, body="", routes=None):
    def register(test):
        SITES[test.__name__] = ({"/": page(SERVED + body, SAY + script), **(routes or {})}, talk)
        return test

    return register


@pytest.fixture(scope="module")
def visits(request, module_project):
    sites = {}
    with ExitStack() as stack:
        for name in SITES.keys() & {test.name for test in request.session.items}:
            server = stack.enter_context(LiveServer())
            routes, server.sockets["/socket"] = SITES[name]
            server.routes.update(routes)
            sites[name] = Site(server)
        return explore(module_project, sites, PRELUDE, USER_AGENT="bot/1", CONCURRENT_REQUESTS_PER_DOMAIN=6)


@pytest.fixture
def visit(request, visits):
    return visits[request.node.name]


def reverse(peer):
    for message in peer:
        peer.send(message[::-1])


@site(
    """const socket = new WebSocket("/socket", ["old", "new"]);
    socket.onopen = () => { say(socket.protocol);
      socket.send(new Blob(["eno"])); socket.send(Uint8Array.of(111, 119, 116)) };
    socket.onmessage = async ({data}) => say(await data.text())""",
    reverse,
)
def test_binary_frames_keep_their_order_and_a_subprotocol_is_agreed(visit):
    assert (visit.server.heard, sorted(visit.lines[1:])) == ([b"eno", b"owt"], ["new", "one", "two"])


@site("", body="<iframe src=/frame></iframe>", routes={"/frame": page("", SAY + LISTEN)})
def test_in_a_frame(visit):
    assert "Hello" in visit.lines


@site(
    "new Worker('/worker.js').onmessage = (event) => say(event.data)",
    routes={"/worker.js": Answer("const say = postMessage;" + LISTEN, "text/javascript")},
)
def test_in_a_worker(visit):
    assert "Hello" in visit.lines


@site(
    "",
    routes={
        "/": Answer(
            page(SERVED, SAY + LISTEN + "socket.onopen = () => setTimeout(() => fetch('/after'), 500)"),
            headers={"Set-Cookie": "session=secret; HttpOnly"},
        ),
        "/after": "",
    },
)
def test_the_handshake_has_the_crawls_identity_and_cookies(visit):
    headers = visit.server.requests_to("/socket")[0].headers
    assert (headers["User-Agent"], headers["Origin"]) == ("bot/1", visit.server.url)
    assert "session=secret" in headers["Cookie"]
    assert f"shaken{visit.server.server_port}=1" in visit.server.requests_to("/after")[0].headers["Cookie"]


@site(LISTEN, routes={"/robots.txt": Answer("User-agent: *\nDisallow: /socket", "text/plain")})
def test_the_handshake_obeys_robots(visit):
    assert (visit.asked("/socket"), visit.exploration.refusals[0].guard) == ([], "robots")


@site("new WebSocket(`ws://localhost:${location.port}/socket`).onclose = (event) => say(`closed ${event.code}`)")
def test_a_public_page_opens_no_socket_to_a_private_address(visit):
    assert (visit.asked("/socket"), visit.exploration.refusals[0].guard) == ([], "private")
    assert "closed 1006" in visit.lines


@site("new WebSocket('/moved')", routes={"/moved": Answer(status=302, headers={"Location": "/socket"})})
def test_a_handshake_follows_no_redirect_and_its_failure_is_told(visit):
    assert (visit.asked("/socket"), visit.stop_reason) == ([], "incomplete")
    assert "/moved failed: status 302" in visit.exploration.detail


def tick(peer):
    for price in itertools.count():
        peer.send(json.dumps({"price": price}))
        time.sleep(0.1)


@site(
    """const socket = new WebSocket("/socket");
    socket.onmessage = (event) => price.textContent = "price " + JSON.parse(event.data).price;
    socket.onopen = () => setInterval(() => socket.send("ping"), 2000)""",
    tick,
    "<p id=price></p><button onclick=\"say('Unfolded'); remove()\">Show more</button>",
)
def test_tickers_and_heartbeats_are_background(visit):
    assert ("Unfolded" in visit.lines, visit.stop_reason) == (True, "exhausted")
    assert len(visit.starting("price")) <= 3


def ping(peer):
    while True:
        peer.send("2")
        time.sleep(2)


@site(
    """const socket = new WebSocket("/socket");
    socket.onmessage = () => socket.send("3");
    const ask = (button) => { socket.send("get rows"); say("Asked"); button.remove() }""",
    ping,
    '<button onclick="ask(this)">Show more</button>',
)
def test_the_answer_to_a_servers_ping_is_no_question(visit):
    assert ("Asked" in visit.lines, visit.stop_reason) == (True, "exhausted")


def late(peer):
    for _ in peer:
        time.sleep(1.2)
        peer.send("Late answer")


@site(
    """const socket = new WebSocket("/socket");
    socket.onopen = () => socket.send("get news");
    const limit = setTimeout(() => socket.close(), 9000);
    socket.onmessage = (event) => { clearTimeout(limit); say(event.data) }""",
    late,
)
def test_a_time_out_does_not_run_ahead_of_an_answer(visit):
    assert "Late answer" in visit.lines


def flood(peer):
    while True:
        peer.send(bytes(100_000))


@site("const socket = new WebSocket('/socket'); socket.onopen = () => { for (let n = 3000; n--; ) socket.send('get') }")
def test_the_limit_on_messages(visit):
    assert visit.stop_reason == "max_messages"


@site("new WebSocket('/socket')", flood)
def test_the_limit_on_bytes(visit):
    assert visit.stop_reason == "max_bytes"


@site(
    "(function open() { const socket = new WebSocket('/socket'); socket.onopen = () => { socket.close(); open() } })()"
)
def test_the_limit_on_reconnections(visit):
    assert (visit.stop_reason, len(visit.asked("/socket"))) == ("max_messages", 20)


def hang_up(*answers):
    def talk(peer):
        for _ in peer:
            for answer in answers:
                peer.send(answer)
            peer.close()

    return talk


@site(LISTEN + "socket.onopen = () => socket.send('get news')", hang_up())
def test_a_socket_that_the_server_closes_with_no_answer_leaves_a_doubt(visit):
    assert visit.stop_reason == "incomplete"


@site(LISTEN + "socket.onopen = () => socket.send('get news')", hang_up("The news"))
def test_a_socket_that_the_server_closes_after_its_answer_leaves_none(visit):
    assert (visit.lines[-1], visit.stop_reason) == ("The news", "exhausted")
