"""A page is not finished, and its timers do not run ahead, while work that it cannot count is under way."""

import itertools
import time

import pytest

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

SAY = "const say = (text) => document.body.append(Object.assign(document.createElement('p'), {textContent: text}));"
WITHIN = """const within = (work) =>
  Promise.race([work, new Promise((_, fail) => setTimeout(fail, 9000))])
    .then(() => say("in time"), () => say("late"));"""


def script(source, seconds=0.1):
    return lambda seen: time.sleep(seconds) or Answer(source, "text/javascript")


WORK = {
    "import": "within(import('/a.js'))",
    "frame": """const frame = document.body.appendChild(document.createElement("iframe")); frame.src = "/frame";
        frame.onload = () => { within(new Promise((done) => (onmessage = done)));
          frame.contentWindow.postMessage(1) }""",
    "crypto": """within(crypto.subtle.generateKey(
        {name: "RSA-PSS", modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1), hash: "SHA-256"},
        true, ["sign"]))""",
    "database": "within(new Promise((done) => (indexedDB.open('notes').onsuccess = done)))",
    "service worker": "within(navigator.serviceWorker.register('/b.js').then(() => navigator.serviceWorker.ready))",
}
ROUTES = {
    "/a.js": script("import '/b.js'"),
    "/b.js": script("export {}"),
    "/frame": page("", "onmessage = () => fetch('/b.js').then(() => parent.postMessage(1))"),
}


@pytest.mark.parametrize(
    "work", [pytest.param(name, marks=visits(page("", SAY + WITHIN + work), ROUTES)) for name, work in WORK.items()]
)
def test_a_time_out_does_not_run_ahead_of(visit, work):
    assert (visit.lines, visit.exploration.needed_patience) == (["in time"], False)


@visits(
    page("<p>served</p>", "import('/1.js')"),
    {f"/{n}.js": script(f"import('/{n + 1}.js')", 0) for n in range(1, 6)} | {"/6.js": script(SAY + "say('loaded')")},
)
def test_a_chain_of_lazy_modules_is_followed_to_its_end(visit):
    assert (visit.lines, visit.exploration.needed_patience) == (["served", "loaded"], False)


@visits(page("<p>served</p>", SAY + "clearTimeout(String(setTimeout(() => say('cancelled'), 50)))"))
def test_a_timer_is_cancelled_by_its_id_as_a_string(visit):
    assert visit.lines == ["served"]


@visits(
    page(
        "<p>served</p><link rel=prefetch href=/api/linked>",
        SAY + "fetch('/api/ahead', {headers: {'X-Router-Prefetch': 1}}).catch(() => {}); fetch('/api/now')",
    ),
    {"/api*": "text"},
)
def test_prefetches_are_not_sent(visit):
    assert (visit.asked(), visit.stop_reason) == (["/api/now"], "exhausted")


CHAPTERS = ["".join(letters) for letters in itertools.permutations("abcde")][:40]


def cursor(chapters):
    remaining = iter(chapters)
    return {"/api": lambda seen: [next(remaining, None)]}


NEXT = "const next = async () => (await (await fetch('/api')).json())[0];"


@pytest.mark.parametrize(
    "way",
    [
        pytest.param(way, marks=visits(page("", SAY + NEXT + f"(async () => {{ {loop} }})()"), cursor(CHAPTERS)))
        for way, loop in {
            "shown one by one": "for (let text; (text = await next()); ) say(text)",
            "gathered first": "const all = []; for (let text; (text = await next()); ) all.push(text); all.map(say)",
        }.items()
    ],
)
def test_forty_reads_of_one_address_are_no_polling(visit, way):
    assert (visit.lines, visit.stop_reason) == (CHAPTERS, "exhausted")


@visits(
    page("<p id=out></p>", "setInterval(async () => out.textContent = await (await fetch('/api')).text(), 200)"),
    {"/api": lambda seen: f"price {seen.at}"},
)
def test_a_poll_on_a_timer_is_soon_left_to_the_background(visit):
    assert (len(visit.starting("price")), visit.stop_reason) == (1, "exhausted")
    assert len(visit.asked()) <= 25
