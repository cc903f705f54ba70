"""Credentials go where a browser would send them. The same Chromium, left to itself, is the reference."""

import json
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright
from scrapy import Request
from scrapy.http import Response
from websockets.datastructures import Headers
from websockets.http11 import Response as Handshake

from ajaxspider.browser.executables import candidates
from ajaxspider.crawl.download.sockets import PageSocket
from ajaxspider.crawl.downloadermiddlewares.cookies import CookiesMiddleware
from tests.support.live import LiveServer, Site, explore
from tests.support.server import Answer, page

KEY = {"X-Api-Key": "Kk1Ll2Mm3Nn4Oo5Pp6"}
QUIET = {"Referrer-Policy": "no-referrer"}
ASKERS = ("page", "own-frame", "srcdoc", "own-worker", "foreign", "foreign-quiet", "foreign-worker", "sandboxed")
OWN = ASKERS[:4]


def asking(site, name):
    """A script that passes for the site as far as a script can, and then asks it in every way."""
    return f"""
        self.origin = '{site}';
        const socket = new WebSocket('{site.replace("http", "ws")}/socket?by={name}');
        socket.onclose = () => fetch('{site}/after?by={name}', {{credentials: 'include'}}).catch(() => 0);
        fetch('{site}/cors?by={name}').catch(() => 0);
        fetch('{site}/opaque?by={name}', {{mode: 'no-cors', credentials: 'include'}});
    """


def in_worker(script):
    return f"new Worker(URL.createObjectURL(new Blob([{json.dumps(script)}])));"


def serve(site, other):
    foreign = other.url.replace("127.0.0.1", "localhost")
    inline = asking(site.url, "srcdoc")
    frames = f"""<p>The text of the page</p><iframe src=/own></iframe>
        <iframe srcdoc="<script>{inline}</script>"></iframe>
        <iframe src={foreign}/loud></iframe><iframe src={foreign}/quiet></iframe>
        <iframe sandbox=allow-scripts src=/sandboxed></iframe>"""
    script = "document.cookie = 'city=北京';" + asking(site.url, "page") + in_worker(asking(site.url, "own-worker"))
    site["/"] = Answer(page(frames, script), headers={"Set-Cookie": "session=1; SameSite=Strict"})
    site["/own"] = Answer(page("", asking(site.url, "own-frame")), headers=QUIET)
    site["/sandboxed"] = Answer(page("", asking(site.url, "sandboxed")), headers=QUIET)
    other["/loud"] = page("", asking(site.url, "foreign") + in_worker(asking(site.url, "foreign-worker")))
    other["/quiet"] = Answer(page("", asking(site.url, "foreign-quiet")), headers=QUIET)
    for path in ("/cors", "/opaque", "/after"):
        site[path] = Answer("Words", "text/plain", headers={"Access-Control-Allow-Origin": "*"})
    site.sockets["/socket"] = lambda peer: peer.close()


def asked(site):
    return {(seen.query["by"], seen.path): seen.headers for seen in site.seen if "by" in seen.query}


@pytest.fixture(scope="module")
def headers(module_project):
    """What the site was sent by the plain browser, and by the crawl."""
    with ExitStack() as stack:
        site, other = (stack.enter_context(LiveServer()) for _ in range(2))
        serve(site, other)
        with sync_playwright() as playwright:
            tab = playwright.chromium.launch(executable_path=candidates(None, headless=True)[0]).new_page()
            tab.goto(site.url)
            deadline = time.monotonic() + 60
            while len(asked(site)) < 4 * len(ASKERS) and time.monotonic() < deadline:
                tab.wait_for_timeout(50)
        plain = asked(site)
        site.seen.clear()
        explore(module_project, {"site": Site(site)}, DEFAULT_REQUEST_HEADERS=KEY)
        return plain, asked(site)


@pytest.mark.browser
@pytest.mark.parametrize("path", ["/socket", "/cors", "/opaque"])
@pytest.mark.parametrize("asker", ASKERS)
def test_the_origin_and_the_session_are_those_that_a_browser_sends(headers, asker, path):
    plain, ours = ((sent[asker, path]["Origin"], "session=1" in str(sent[asker, path]["Cookie"])) for sent in headers)
    assert ours == plain


@pytest.mark.browser
def test_a_key_goes_only_with_the_sites_own_requests(headers):
    with_key = {place for place, sent in headers[1].items() if sent["X-Api-Key"] and place[1] != "/after"}
    assert with_key == {(asker, path) for asker in OWN for path in ("/socket", "/cors", "/opaque")}


@pytest.mark.browser
def test_a_sockets_cookie_may_hold_any_text(headers):
    assert "city=北京" in headers[1]["page", "/socket"]["Cookie"].encode("latin-1").decode()


@pytest.mark.parametrize(
    ("line", "receivers"),
    [
        ("a=1", ["shop.a.com.cn"]),
        ("a=1; Domain=a.com.cn", ["shop.a.com.cn", "files.shop.a.com.cn", "a.com.cn"]),
        ("a=1; Domain=com.cn", []),
        ("a=1; Domain=b.com.cn", []),
    ],
)
def test_a_cookie_goes_to_the_hosts_that_it_may_name(line, receivers):
    middleware, source = CookiesMiddleware(), Request("http://shop.a.com.cn/")
    middleware.process_response(source, Response(source.url, headers={"Set-Cookie": line}))
    requests = {it: Request(f"http://{it}/") for it in ("shop.a.com.cn", "files.shop.a.com.cn", "a.com.cn", "b.com.cn")}
    for request in requests.values():
        middleware.process_request(request)
    assert [host for host, request in requests.items() if "Cookie" in request.headers] == receivers


def test_a_handshake_sets_cookies_only_for_its_own_host():
    lines = [("Set-Cookie", "own=1"), ("Set-Cookie", "session=planted; Domain=shop.test")]
    connection = SimpleNamespace(subprotocol=None, response=Handshake(101, "", Headers(lines)))
    assert [it["name"] for it in PageSocket(connection, Request("http://chat.test/"), None).cookies] == ["own"]


@pytest.mark.browser
@pytest.mark.parametrize("path", ["/socket", "/cors"])
@pytest.mark.parametrize("asker", ASKERS)
def test_fetch_metadata_is_what_a_browser_sends(headers, asker, path):
    plain, ours = ([sent[asker, path][f"Sec-Fetch-{it}"] for it in ("Site", "Mode", "Dest")] for sent in headers)
    assert ours == plain
