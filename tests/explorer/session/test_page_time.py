"""Pages at the pace of a real crawl: waiting for the host's turn uses up none of their time-outs."""

import time

import pytest

from tests.support.server import page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

SETTINGS = {"DOWNLOAD_DELAY": 1, "RANDOMIZE_DOWNLOAD_DELAY": False}
SAY = "const say = (text) => document.body.append(Object.assign(document.createElement('p'), {textContent: text}));"
GET = "const get = (url, signal) => fetch(url, {signal}).then((reply) => reply.text()).then(say, () => say('gave up'));"
XHR = """const request = new XMLHttpRequest(); request.open("GET", url); request.timeout = 1500;
    request.onload = () => say(request.response); request.ontimeout = () => say("gave up"); request.send()"""
TIME_OUTS = {
    "timer": "const stop = new AbortController(); setTimeout(() => stop.abort(), 1500); get(url, stop.signal)",
    "interval": "const stop = new AbortController(); setInterval(() => stop.abort(), 1500); get(url, stop.signal)",
    "signal": "get(url, AbortSignal.timeout(1500))",
    "xhr": XHR,
}


def reading(script, urls, answer):
    return visits(page("", f"{SAY}{GET} for (const url of {urls}) {{ {script} }}"), {"/api*": answer})


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(kind, marks=reading(script, ["/api/a", "/api/b", "/api/c"], lambda seen: f"got {seen.path[-1]}"))
        for kind, script in TIME_OUTS.items()
    ],
)
def test_waiting_for_the_pace_trips_no_time_out(visit, kind):
    assert (sorted(visit.lines), visit.stop_reason) == (["got a", "got b", "got c"], "exhausted")


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(kind, marks=reading(TIME_OUTS[kind], ["/api"], lambda seen: time.sleep(5) or "too late"))
        for kind in ("timer", "signal", "xhr")
    ],
)
def test_a_slow_server_still_trips_it(visit, kind):
    assert visit.lines == ["gave up"]


@visits(
    page(
        "<p id=out>one</p><button onclick=\"out.textContent = 'two'; remove()\">Next</button>",
        "(async () => { for (let n = 1e9; ; n++) await (await fetch('/live?t=' + n.toString(36))).text() })()",
    ),
    {"/live": lambda seen: time.sleep(1.1) or "2"},
)
def test_a_long_poll_with_tokens_does_not_keep_its_page_open(visit):
    assert ("two" in visit.lines, visit.stop_reason) == (True, "exhausted")
    assert len(visit.asked("/live")) <= 5
