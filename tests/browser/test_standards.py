"""What a browser promises to a page. Each page shows the word "kept" only if the promise holds."""

import gzip

import pytest

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

TOOLS = """const say = (text) => document.body.appendChild(document.createElement('p')).append(text);
const get = (url, options) => fetch(url, options).then((reply) => reply.text());
const load = () => get('/text').then(say);"""
XHTML = '<html xmlns="http://www.w3.org/1999/xhtml"><head><script src="/tools.js"/></head><body>{}</body></html>'


def text(value, **headers):
    return Answer(value, "text/plain; charset=utf-8", headers=headers)


def script(source):
    return Answer(source, "text/javascript")


def promise(name, source="", body="<h1>Story</h1>", headers=None, routes=None, answer=None):
    answer = answer or Answer(page(body, TOOLS + source), headers=headers or {})
    routes = {"/text": text("kept"), "/tools.js": script(TOOLS), **(routes or {})}
    return pytest.param(name, id=name, marks=visits(answer, routes))


def if_header(name, value):
    return {"/text": lambda seen: text("kept" if value in (seen.headers[name] or "") else f"{seen.headers[name]!a}")}


def cookie(name, written, wanted=None):
    """Tests share the jar of 127.0.0.1, so each cookie has a name of its own."""
    routes = if_header("Cookie", wanted or written.partition(";")[0])
    return promise(name, "load()", headers={"Set-Cookie": written}, routes=routes)


def octets(value, encoding):
    return value.encode(encoding).decode("latin-1")


def part_of_file(seen):
    if "gzip" in seen.headers["Accept-Encoding"]:
        return Answer(gzip.compress(b"..kept..")[2:6], status=206, headers={"Content-Encoding": "gzip"})
    return Answer("kept", status=206, headers={"Content-Range": "bytes 2-5/8"})


def posted(seen):
    return Answer("<p>kept" if seen.body == b"id=7" else "<p>lost", headers={"X-Frame-Options": "DENY"})


POST_FORM = "<form method=post action=/detail {}><input type=hidden name=id value=7>{}</form>"
PROMISES = [
    cookie("cookie in UTF-8", octets("city=北京", "utf-8")),
    cookie("cookie in GBK", octets("town=北京", "gbk")),
    cookie("cookie with an odd path", 'odd=1; Version=1; Path="/"'),
    promise(
        "cookie in GBK from a read",
        "get('/enter').then(load)",
        routes={"/enter": text("", **{"Set-Cookie": octets("lane=天涯", "gbk")})}
        | if_header("Cookie", octets("lane=天涯", "gbk")),
    ),
    promise(
        "the page's own language",
        "get('/text', {headers: {'Accept-Language': 'zh-CN'}}).then(say)",
        routes=if_header("Accept-Language", "zh-CN"),
    ),
    promise("the crawl's language", "load()", routes=if_header("Accept-Language", "zh-TW")),
    promise("the crawl's language in scripts", "navigator.language === 'zh-TW' && load()"),
    promise("range", "get('/text', {headers: {Range: 'bytes=2-5'}}).then(say)", routes={"/text": part_of_file}),
    promise("length", "fetch('/text').then((reply) => reply.headers.get('Content-Length') === '4' && load())"),
    promise("referrer", "document.referrer === 'http://index.test/list?page=2' && load()"),
    promise("refresh", headers={"Refresh": "0; url=/new"}, routes={"/new": page("<p>kept")}),
    promise("sandbox", "say('ran')", "<p>kept", {"Content-Security-Policy": "img-src 'self'; sandbox allow-forms"}),
    promise(
        "XHTML", answer=Answer(XHTML.format("<script><![CDATA[1 < 2 && load()]]></script>"), "application/xhtml+xml")
    ),
    promise("XHTML text in CDATA", answer=Answer(XHTML.format("<p><![CDATA[kept]]></p>"), "application/xhtml+xml")),
    promise("broken XHTML", answer=Answer(XHTML.format("<br><p>kept</p>"), "application/xhtml+xml")),
    promise("application behind a 404", answer=Answer(page("", TOOLS + "load()"), status=404)),
    promise("WebGL", "document.createElement('canvas').getContext('webgl2') && load()"),
    promise("wide screen", "innerWidth >= 1200 && screen.width >= 1200 && matchMedia('(hover)').matches && load()"),
    promise("position", "navigator.geolocation.getCurrentPosition(() => {}, load)"),
    promise("notifications", "Notification.requestPermission().then(load)"),
    promise("camera", "navigator.mediaDevices.getUserMedia({video: true}).catch(load)"),
    promise(
        "worker in a worker",
        "new Worker('/outer.js').onmessage = (event) => say(event.data)",
        routes={
            "/outer.js": script("new Worker('/inner.js').onmessage = (event) => postMessage(event.data)"),
            "/inner.js": script("fetch('/text').then((reply) => reply.text()).then((text) => postMessage(text))"),
        },
    ),
    promise(
        "module worker",
        "new Worker('/outer.js', {type: 'module'}).onmessage = (event) => say(event.data)",
        routes={"/outer.js": script("import '/inner.js'"), "/inner.js": script("postMessage('ke' + 'pt')")},
    ),
    promise(
        "lazy frame",
        body="<p style=height:30000px>Story</p><iframe loading=lazy src=/new></iframe>",
        routes={"/new": "<p>kept"},
    ),
    promise(
        "written window",
        "more.onclick = async () => { const it = open(); it.document.write(await get('/text')); it.document.close() }",
        "<button id=more>Details</button>",
    ),
    promise(
        "window built by its opener",
        "more.onclick = async () => { open('', 'part').document.body.textContent = await get('/text') }",
        "<button id=more>Details</button>",
    ),
    promise(
        "window of a blob",
        "more.onclick = async () => open(URL.createObjectURL(new Blob([await get('/text')], {type: 'text/html'})))",
        "<button id=more>Details</button>",
    ),
    promise(
        "window that a form posts to",
        body=POST_FORM.format("target=_blank", "<button>Show details</button>"),
        routes={"/detail": posted},
    ),
    promise(
        "named window that a script posts to",
        "more.onclick = () => { open('', 'part'); document.forms[0].submit() }",
        POST_FORM.format("target=part", "") + "<button id=more>Show details</button>",
        routes={"/detail": posted},
    ),
]
SETTINGS = {"DEFAULT_REQUEST_HEADERS": {"Accept-Language": "zh-TW", "Referer": "http://index.test/list?page=2"}}


@pytest.mark.parametrize("name", PROMISES)
def test_the_promise_is_kept(visit, name):
    found = (visit.lines.count("kept"), "ran" in visit.lines, visit.stop_reason)
    assert found == (1, False, "exhausted"), (visit.exploration.detail, visit.exploration.refusals, visit.asked("/"))


@visits(Answer(page("", TOOLS + "say('404: no such story')"), status=404))
def test_an_application_that_finds_nothing_keeps_its_404(visit):
    assert visit.failure == "HttpError"


@visits(Answer(page("<p>Sorry", "void 0"), status=404))
def test_a_missing_page_with_a_script_keeps_its_404(visit):
    assert visit.failure == "HttpError"
