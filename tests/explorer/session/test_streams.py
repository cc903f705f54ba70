"""Event streams that are redirected, refused, or ended and opened again, with and without a reactor."""

import queue
import time
from contextlib import ExitStack

import pytest

from tests.support.live import LiveServer, Site, explore
from tests.support.server import Answer, page

pytestmark = pytest.mark.browser

EVENTS = "text/event-stream"
SAY = "const say = (text) => document.body.append(Object.assign(document.createElement('p'), {textContent: text}));"
LISTEN = "new EventSource('/events').onmessage = (event) => say(event.data);"
WORDS = ["The tide came in.", "Gulls left the pier.", "A ferry was late.", "Night fell early."]
# A project's own handler, which gets the key that the spider put into meta.
PRELUDE = """
from ajaxspider.crawl.download.wrapped import WrappedHandlers
download = WrappedHandlers.download
def marked(self, request, *more, **named):
    request.headers["X-Site"] = request.meta.get("site")
    return download(self, request, *more, **named)
WrappedHandlers.download = marked
"""


def lasting(first):
    yield first.encode()
    time.sleep(30)


def redirected(server):
    answers = queue.Queue()
    answers.put(WORDS[0])
    server["/events"] = Answer(status=307, headers={"Location": "/moved"})
    server["/moved"] = lambda _: Answer((f"data: {it}\n\n".encode() for it in iter(answers.get, None)), EVENTS)
    server["/query"] = lambda _: answers.put(WORDS[1]) or {"queued": True}
    click = "more.onclick = () => (more.remove(), fetch('/query', {method: 'POST', body: 'page=2'}))"
    return "<button id=more>Load more</button>", LISTEN + click, WORDS[:2]


def instalments(server):
    def stream(seen):
        done = int(seen.headers["Last-Event-ID"] or 0)
        return Answer(f"id: {done + 1}\ndata: {WORDS[done]}\n\n", EVENTS) if done < len(WORDS) else Answer(status=204)

    server["/events"] = stream
    return "", LISTEN, WORDS


def refused(server):
    server["/private"] = lambda _: Answer(lasting("{}\n"), "application/x-ndjson", 401)
    return "", f"fetch('/private').then((it) => it.status === 401 && say('{WORDS[0]}'))", WORDS[:1]


def crowded(server):
    server["/open/*"], server["/text"] = lambda _: Answer(lasting(": hello\n\n"), EVENTS), WORDS[0]
    script = """const opened = (n) => new Promise((done) => (new EventSource('/open/' + n).onopen = done));
        Promise.all([1, 2, 3, 4].map(opened)).then(() => fetch('/text')).then((it) => it.text()).then(say)"""
    return "", script, WORDS[:1]


SITES = [redirected, instalments, refused, crowded]


@pytest.fixture(scope="module", params=[True, False], ids=["reactor", "no reactor"])
def visits(request, module_project):
    sites, wanted = {}, {}
    with ExitStack() as stack:
        for build in SITES:
            server = stack.enter_context(LiveServer())
            body, script, wanted[build] = build(server)
            server["/"], sites[build] = page(f"<h1>Harbour</h1>{body}", SAY + script), Site(server)
        found = explore(module_project, sites, PRELUDE, TWISTED_REACTOR_ENABLED=request.param, AJAX_PAGE_TIMEOUT=25)
    return {build: (found[build], wanted[build]) for build in SITES}


@pytest.mark.parametrize("site", SITES)
def test_the_page_gets_all_that_its_stream_brings(visits, site):
    visit, wanted = visits[site]
    assert [line for line in visit.lines if line in WORDS] == wanted


def test_a_pages_requests_inherit_the_spiders_meta(visits):
    visit, _ = visits[crowded]
    assert visit.server.requests_to("/text")[0].headers["X-Site"] == visit.url
