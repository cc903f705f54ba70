"""Bad pages cost themselves at most: they end with a named reason and keep their text."""

import itertools
import time

import pytest

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

SETTINGS = {"RETRY_TIMES": 2, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}
# Reaching the real limits would take minutes and gigabytes.
PRELUDE = """
import sys
import ajaxspider.page.limits
for name, module in list(sys.modules.items()):
    for limit, value in {"MAX_NODES": 5000, "MAX_STATE_CHARACTERS": 2 << 20, "MAX_MEMORY": 500 << 20}.items():
        if name.startswith("ajaxspider.") and hasattr(module, limit):
            setattr(module, limit, value)
"""
# Chance decides which pages get a patient sample, whose requests would be counted with theirs.
PRELUDE += """
import ajaxspider.crawl.rendering.patience
ajaxspider.crawl.rendering.patience._is_worth_a_sample = lambda reading: False
"""
IMPATIENT = {"timeout": 16}  # which gives a script four seconds

LOAD = "const load = async (box, url) => box.innerHTML = await (await fetch(url)).text();"


def between_two_folds(action, script=""):
    """Whichever end the explorer starts from, one fold comes after the bad control."""
    return page(
        f"""<p>served</p><div><button id=a onclick="x.textContent = 'first'">Alpha</button><p id=x></p></div>
        <section><button id=b onclick="{action}">Beta</button><p id=out></p></section>
        <aside><button id=c onclick="z.textContent = 'last'">Gamma</button><p id=z></p></aside>""",
        LOAD + script,
    )


def assert_ends(visit, reason, *lines):
    assert (visit.stop_reason, set(lines) - set(visit.lines)) == (reason, set()), visit.exploration.detail
    assert reason == "exhausted" or [line for line in visit.warnings if visit.url in line and reason in line]


def endless(start, content_type="text/html"):
    def chunks():
        yield start
        while True:
            time.sleep(0.1)
            yield b" "

    return lambda seen: Answer(chunks(), content_type)


def stall(seen):
    time.sleep(60)


def hang_up(seen):
    raise ConnectionResetError


def failing(*failures):
    """The answer comes after these."""
    answers = itertools.chain(failures, itertools.repeat("answer"))
    return lambda seen: answer(seen) if callable(answer := next(answers)) else answer


@visits(between_two_folds("for (;;);"), ajax=IMPATIENT)
def test_an_endless_loop_costs_one_action(visit):
    assert_ends(visit, "unresponsive", "served", "first", "last")
    assert visit.outcome("Beta") == "hung the page"


@visits(page("<p>before</p><script>for (;;);</script><p>after</p>"), ajax=IMPATIENT)
def test_an_endless_loop_while_loading(visit):
    assert_ends(visit, "unresponsive", "before", "after")


@visits(between_two_folds("load(out, '/api')"), {"/api": stall}, IMPATIENT)
def test_a_stalled_request_costs_one_action(visit):
    assert_ends(visit, "incomplete", "served", "first", "last")
    assert "/api" in visit.exploration.detail


@visits(page("<p>before</p><script src=/api></script><p>after</p>"), {"/api": stall}, IMPATIENT)
def test_a_stalled_script(visit):
    assert_ends(visit, "incomplete", "before", "after")


@visits(between_two_folds("load(out, '/api')"), {"/api": endless(b"partial")}, IMPATIENT)
def test_an_endless_body_gives_what_came(visit):
    assert {"first", "last", "partial"} <= set(visit.lines)
    assert visit.stop_reason != "exhausted"


@pytest.mark.parametrize(
    "pause",
    [
        pytest.param(pause, id=name, marks=visits(between_two_folds("load(out, '/api')"), {"/api": failing(*failures)}))
        for name, pause, failures in [
            ("5xx", 0, [Answer(status=500), Answer(status=503)]),
            ("dropped", 0, [hang_up]),
            ("429", 1, [Answer(status=429, headers={"Retry-After": "1"})]),
        ]
    ],
)
def test_a_failed_read_is_retried(visit, pause):
    assert_ends(visit, "exhausted", "answer")
    first, second, *_ = visit.server.requests_to("/api")
    assert second.at - first.at >= pause


# Twisted sends a request once more by itself when a connection that was kept alive drops.
NO_KEEP_ALIVE = {"Connection": "close"}
READER = Answer(page("<p>served</p><p id=out>", LOAD + "load(out, '/api')"), headers=NO_KEEP_ALIVE)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=visits(READER, {"/api": answer}))
        for name, answer in [("5xx", Answer(status=500)), ("dropped", hang_up)]
    ],
)
def test_a_read_that_keeps_failing_leaves_the_page_incomplete(visit, name):
    assert_ends(visit, "incomplete", "served")
    assert len(visit.asked()) == 1 + SETTINGS["RETRY_TIMES"]


ARTICLE = ["The river rose in the night.", "By morning the bridge was gone."]


def article(script):
    return page("".join(f"<p>{line}</p>" for line in ARTICLE), script)


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(script, marks=visits(article(script), {"/elsewhere": page("<p>Elsewhere")}))
        for script in [
            "document.body.innerHTML = ''",
            "document.documentElement.remove()",
            "onload = () => document.write('Please turn off your ad blocker')",
            "setTimeout(() => document.body.textContent = 'Please use our app', 200)",
            "location = 'http://localhost:' + location.port + '/elsewhere'",
            "location = '/elsewhere'",
            "location = 'about:blank'",
            "location = URL.createObjectURL(new Blob(['Gone'], {type: 'text/html'}))",
            "location.reload()",
            "location.search = '?' + Math.random()",
            "history.back()",
            "window.close()",
            "window.stop()",
            "throw new Error('broken')",
            "(function spin() { requestAnimationFrame(spin); document.body.dataset.at = Math.random() })()",
            "(function spin() { setTimeout(spin) })()",
        ]
    ],
)
def test_no_script_costs_the_served_text(visit, script):
    assert [line for line in visit.lines if line in ARTICLE] == ARTICLE
    assert len(visit.server.seen) <= 8


@pytest.mark.parametrize(
    "action",
    [
        pytest.param(action, marks=visits(between_two_folds(action), routes))
        for action, routes in [
            ("alert(1); confirm(2); prompt(3); print()", {}),
            ("for (let n = 0; n < 50; n++) window.open('/popup')", {}),
            ("onbeforeunload = event => event.preventDefault(); location.reload()", {}),
            (
                "location = '/file'",
                {"/file": Answer(b"PK", "application/zip", headers={"Content-Disposition": "attachment"})},
            ),
            ("Object.assign(document.createElement('a'), {href: 'data:,x', download: 'x'}).click()", {}),
            ("location = 'mailto:someone'", {}),
            ("history.back()", {}),
            ("document.body.replaceChildren()", {}),
            ("document.write('Gone')", {}),
            ("new EventSource('/events')", {"/events": endless(b"data: 1\n\n", "text/event-stream")}),
        ]
    ],
)
def test_the_other_controls_are_still_tried(visit, action):
    assert_ends(visit, "exhausted", "served", "first", "last")


@visits(
    between_two_folds("load(out, '/api')", "navigator.serviceWorker?.register('/worker.js')"),
    {
        "/api": "answer",
        "/worker.js": Answer(
            "oninstall = () => skipWaiting(); onactivate = () => clients.claim();"
            "onfetch = event => event.respondWith(new Response('hijacked'))",
            "text/javascript",
        ),
    },
)
def test_a_service_worker_takes_nothing_over(visit):
    assert_ends(visit, "exhausted", "answer")


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(script, marks=visits(between_two_folds("out.textContent = 'middle'", script)))
        for script in [
            "Array.prototype.toJSON = function () { return 'list' }; Object.prototype.toJSON = () => 'thing'",
            "JSON = {}; Promise = undefined; MutationObserver = null",
            "Array.from = list => [].slice.call(list); Object.prototype.extend = function () {}",
            "Map = function () {}; Set = function () {}; WeakMap = null",
            "setTimeout = requestAnimationFrame = getComputedStyle = () => 0; Date = null",
            "EventTarget.prototype.dispatchEvent = HTMLElement.prototype.click = () => {}",
            "var Event = {observe() {}}, Node = {}, Text = 1, Element = {}, URL = '/x'",
            "Array.prototype.entries = function () { return this }; Array.prototype.find = Object.values = () => {}",
            "for (const name of ['push', 'map', 'filter', 'includes']) delete Array.prototype[name]",
            "String.prototype.replace = String.prototype.startsWith = Object.keys = Function.prototype.bind = null",
            "var Document = {}, Response = 1, NodeFilter = null, Number = {}, Math = {}",
        ]
    ],
)
def test_overwritten_builtins(visit, script):
    assert_ends(visit, "exhausted", "served", "first", "middle", "last")


@visits(between_two_folds("", "Array.prototype[Symbol.iterator] = function* () { throw new Error() }"))
def test_wrecked_builtins_give_a_warning_and_the_served_text(visit):
    assert_ends(visit, "incomplete", "served")


@visits(between_two_folds("out.innerHTML = '<i>x</i>'.repeat(6000)"))
def test_the_limit_on_elements(visit):
    assert_ends(visit, "max_nodes", "served")


@visits(
    page(
        "<p id=out>page 0</p><button onclick='out.textContent = `page ${++n}`'>Next</button>",
        f"n = 0 // {'x' * 300_000}",
    )
)
def test_the_limit_on_the_size_of_states(visit):
    assert_ends(visit, "max_bytes", "page 0", "page 6")
    assert len(visit.states) < 10


@visits(page("".join(f"<iframe srcdoc='frame {n}'></iframe>" for n in range(52))))
def test_the_limit_on_frames(visit):
    assert_ends(visit, "max_frames")
    assert len(visit.starting("frame")) == 50


@visits(
    page("<p>served", "held = []; setInterval(() => held.length < 40 && held.push(new Uint8Array(2e7).fill(1)), 10)"),
    ajax={"wait_for": ".never"},
)
def test_the_limit_on_memory(visit):
    assert_ends(visit, "max_memory", "served")


@visits(
    page("<p>served</p>" + "".join(f"<button id={it} onclick='for (;;);'>{it}</button>" for it in "abcde")),
    ajax={"timeout": 19},
)
def test_the_limit_on_hangs(visit):
    assert_ends(visit, "unresponsive", "served")
    assert visit.exploration.actions == 3


@visits(
    page(
        "<p>served</p><div id=out></div>",
        "let at = out; for (let n = 0; n < 1500; n++) at = at.appendChild(document.createElement('div'));"
        "at.append('deep')",
    )
)
def test_deep_nesting(visit):
    assert_ends(visit, "exhausted", "served", "deep")


SIMPLIFIED, TRADITIONAL = "今天的天气很好，我们一起去公园散步。", "今天的天氣很好，我們一起去公園散步。"


def encoded(text, codec, header, meta, **options):
    """The text comes from the document, an inline script, a script file and a frame."""
    write = f"document.write('<p>{text}</p>')"
    label = f"<meta charset={meta}>" if meta else ""
    content_type = "text/html" + (f"; charset={header}" if header else "")
    html = f"{label}<p>{text}</p><script>{write}</script><script src=/script.js></script><iframe src=/frame></iframe>"
    routes = {
        "/script.js": Answer(write.encode(codec), "text/javascript"),
        "/frame": Answer(f"{label}<p>1. {text}".encode(codec), content_type),
    }
    plan = visits(Answer(html.encode(codec), content_type), routes, options or True)
    return pytest.param(text, id=f"{codec} as {header} and {meta}", marks=plan)


@pytest.mark.parametrize(
    "text",
    [
        encoded(SIMPLIFIED, "gbk", None, None),
        encoded(SIMPLIFIED, "gbk", "utf-8", None, encoding="gbk"),
        encoded(SIMPLIFIED, "gbk", "iso-8859-1", "gbk", encoding="gbk"),
        encoded(SIMPLIFIED + "镕𠮷", "gb18030", None, "gb2312"),
        encoded(SIMPLIFIED, "utf-8", "gbk", "gbk", encoding="utf-8"),
        encoded(TRADITIONAL, "big5", None, None),
        encoded(TRADITIONAL, "big5", "gb2312", None, encoding="big5"),
    ],
)
def test_chinese_under_a_missing_label_or_one_that_the_user_corrects(visit, text):
    assert visit.lines == [text, text, text, f"1. {text}"]


@visits(Answer(f"<p>{SIMPLIFIED}".encode("gbk"), "text/html; charset=utf-8"))
def test_a_page_that_its_label_garbles_is_incomplete(visit):
    assert_ends(visit, "incomplete")
    assert "encoding" in visit.exploration.detail


@visits(
    page(
        "<p>a\0b</p><p id=out></p><button id=go></button>",
        r"""out.textContent = go.title = document.title = "c\0d\ud800e😀";
go.append("x".repeat(119) + "😀"); go.onclick = () => out.textContent = "f\udc00g" """,
    )
)
def test_nul_and_lone_surrogates(visit):
    assert_ends(visit, "exhausted", "ab", "cd\ufffde😀", "f\ufffdg")
    assert "\0" not in visit.states[0].title + visit.states[0].html


@pytest.mark.parametrize(
    "count",
    [
        pytest.param(40, id=name, marks=visits(page("", script), {"/api*": lambda seen: {"asked": str(seen.body)}}))
        for name, script in {
            "long ids at once": "for (let n = 10; n < 50; n++) fetch('/api/48123456789010' + n)",
            "long ids in turn": "(async () => { for (let n = 10; n < 50; n++) await fetch('/api/48123456' + n) })()",
            "long bodies": "for (let n = 0; n < 40; n++) fetch('/api', {method: 'POST', body: 'x'.repeat(600) + n})"
            ".then(reply => reply.json()).then(it => document.body.append(it.asked))",
        }.items()
    ],
)
def test_reads_that_differ_are_no_polling(visit, count):
    assert len(visit.asked()) == len(visit.states[0].data) == count


@visits(page("<p>served", "(async () => { for (;;) await fetch(`/api?t=${Date.now()}&r=${Math.random()}`) })()"))
def test_reads_that_differ_only_in_the_time_are_polling(visit):
    assert_ends(visit, "exhausted", "served")
    assert len(visit.asked()) <= 25


@visits(
    page(
        "<p>served",
        "fetch('/like?id=7&access_token=hunter2', {method: 'PUT'}); fetch('/api?keyword=kept&sign=hunter2')",
    ),
    {"/api": Answer(status=500)},
)
def test_tokens_in_a_pages_requests_are_masked(visit):
    assert visit.exploration.refusals[0].request.endswith("/like?id=7&access_token=***")
    assert "/api?keyword=kept&sign=*** failed" in visit.exploration.detail
    assert "hunter2" not in str(visit.log)


def test_a_page_that_leaves_when_it_is_done_does_not_lend_its_address_to_the_next(project, server):
    # Clearing its storage is the last that a page hears of its tab. From then on this one tries to leave.
    leaves = """const channel = new MessageChannel();
    Storage.prototype.clear = channel.port1.onmessage = () => {
      location.href = "/elsewhere";
      for (const began = performance.now(); performance.now() - began < 3; );
      channel.port2.postMessage("again");
    }"""
    server["/"] = "".join(f"<a href=/post/{number}>Post</a>" for number in range(8))
    server["/post/*"] = lambda seen: page(f"<p>Text of {seen.path}", leaves)
    run = project.crawl(server.url, "-a", "ajax=always", CONCURRENT_REQUESTS_PER_DOMAIN=1)
    posts = {item["url"]: item["text"] for item in run.items if item["text"].startswith("Text of")}
    assert posts == {f"{server.url}/post/{number}": f"Text of /post/{number}" for number in range(8)}
