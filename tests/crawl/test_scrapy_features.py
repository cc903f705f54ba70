"""What Scrapy does for a request holds for the requests that its page makes in the browser."""

import base64
import gzip
import json
import select
import socket
import time
from types import SimpleNamespace

import pytest

from ajaxspider.browser.executables import candidates
from tests.crawl.download.test_page_requests import in_turn
from tests.crawl.test_documents import redirect
from tests.support.live import self_signed
from tests.support.running import Project
from tests.support.server import Answer, Handler, Seen, Server, page

pytestmark = pytest.mark.browser

# Downloads its requests one after another, each a URL and the arguments of Request.
SPIDER = """
import json
import scrapy
from ajaxspider.politeness import addresses

addresses.is_private_address = lambda address: False  # so 127.0.0.1 is public, and localhost private by its name

class Features(scrapy.Spider):
    name = "features"
    ajax = True

    async def start(self):
        self.remaining = json.loads(self.requests)
        for request in self.next():
            yield request

    def next(self, failure=None):
        if failure:
            yield {"asked": failure.request.url, "error": type(failure.value).__name__}
        if self.remaining:
            url, arguments = self.remaining.pop(0)
            yield scrapy.Request(url, errback=self.next, cb_kwargs={"asked": url}, **arguments)

    def parse(self, response, asked):
        state = getattr(response, "state", None)
        text = state.text if state else " ".join(response.css("body :not(script)::text").getall())
        latency = response.meta.get("download_latency")
        yield {"asked": asked, "url": response.url, "status": response.status, "text": text, "latency": latency}
        if not state or state.index == 0:
            yield from self.next()
"""


def crawl(project, requests, **settings):
    run = project.run_spider(SPIDER, "-a", f"requests={json.dumps(requests)}", **settings)
    assert (run.code, "Traceback" in run.log) == (0, False), run.log
    return run


def loading(*urls, first=""):
    """A page that shows the answer to each URL."""
    show = "text => document.body.append(Object.assign(document.createElement('p'), {textContent: text}))"
    fetches = f"for (const url of {json.dumps(urls)}) fetch(url).then(r => r.text()).then({show}, () => {{}})"
    return page("<p>Served</p>", f"{first}; {fetches}")


def cookies_at(server, path):
    return set(filter(None, (server.requests_to(path)[-1].headers["Cookie"] or "").split("; ")))


def basic(credentials):
    return "Basic " + base64.b64encode(credentials.encode()).decode()


class Tunnelling(Handler):
    def do_CONNECT(self):
        self.server.seen.append(Seen(self.command, self.path, self.headers, b""))
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2]))) as site:
            self.send_response(200)
            self.end_headers()
            across = {site: self.connection, self.connection: site}
            while data := (ready := select.select(list(across), [], [])[0][0]).recv(65536):
                across[ready].sendall(data)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("features")
    with Server() as server, Server() as other, Server() as proxy, Server(self_signed(folder)) as secure:
        private = other.url.replace("127.0.0.1", "localhost")
        changes = "document.cookie = 'script=1'; document.cookie = 'served=new'; document.cookie = 'gone=; max-age=0'"
        server["/cookies"] = Answer(loading("/api/sets", first=changes), headers={"Set-Cookie": "served=old"})
        server["/api/sets"] = Answer("ok", headers={"Set-Cookie": "api=1; Path=/; HttpOnly"})
        for name in ("jar", "unmerged", "again"):
            server[f"/{name}"] = loading(f"/api/{name}", first=f"document.cookie = '{name}=1'")
        server["/headers"] = loading("/api/headers", f"{other.url}/api/shared", "/api/away")
        server["/api/away"] = redirect(f"{other.url}/api/redirected")
        server["/old"], server["/new"] = redirect("/new"), Answer(loading("/api/words"), status=203)
        server["/flaky"] = in_turn(Answer("Busy", status=503), loading("/api/flaky"))
        server["/api/flaky"] = in_turn(Answer(status=500), "flaky-words")
        server["/large"] = server["/api/large"] = "large-words " * 20_000
        server["/sizes"] = loading("/api/large", "/api/words")
        server["/zipped"] = Answer(gzip.compress(loading("/api/words").encode()), headers={"Content-Encoding": "gzip"})
        (folder / "secret.txt").write_text("file-words")
        frames = f"<iframe src={private}/frame></iframe><iframe src=file://{folder}/secret.txt></iframe>"
        server["/nosy"] = loading(f"{private}/fetch", "/api/inward", f"file://{folder}/secret.txt") + frames
        server["/waits"] = loading("/api/late")
        server["/api/late"] = lambda seen: time.sleep(2) or "late-words"
        server["/api/inward"] = redirect(f"{private}/redirect")
        server["/playwright"] = page("<p>Served</p>", "document.body.innerHTML = '<p>script-' + 'words'")
        server["/api/*"] = server["/plain/*"] = proxy["/api/words"] = secure["/api/words"] = "api-words"
        other["/api/*"] = Answer("other-words", headers={"Access-Control-Allow-Origin": "*"})
        proxy["/proxied"] = secure["/"] = secure["/tunnelled"] = loading("/api/words")
        requests = [
            ("/cookies", {"cookies": {"given": "1", "gone": "1"}}),
            ("/plain/default", {"meta": {"ajax": False}}),
            ("/jar", {"meta": {"cookiejar": 2}}),
            ("/plain/jar", {"meta": {"ajax": False, "cookiejar": 2}}),
            ("/unmerged", {"meta": {"dont_merge_cookies": True}}),
            ("/again", {}),
            ("/headers", {"headers": {"X-Key": "k"}, "meta": {"http_user": "me", "http_pass": "hunter2"}}),
            ("/playwright", {"meta": {"playwright": True}}),
            *((path, {}) for path in ("/old", "/flaky", "/large", "/sizes", "/zipped", "/nosy", "/waits")),
        ]
        requests = [(server.url + path, arguments) for path, arguments in requests]
        through = {"meta": {"proxy": proxy.url.replace("//", "//me:hunter3@")}}
        requests += [(secure.url + "/", {}), ("http://site.test/proxied", through)]
        requests.append((secure.url + "/tunnelled", through))
        proxy.RequestHandlerClass = Tunnelling
        launch = {"executable_path": candidates(None, headless=True)[0]}
        handlers = dict.fromkeys(("http", "https"), "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler")
        settings = {"DOWNLOAD_MAXSIZE": 100_000, "PLAYWRIGHT_LAUNCH_OPTIONS": launch, "DOWNLOAD_HANDLERS": handlers}
        run = crawl(Project(folder), requests, **settings)
        pages = {item["asked"].removeprefix(server.url): item for item in run.items}
        yield SimpleNamespace(
            server=server, other=other, proxy=proxy, secure=secure, pages=pages, folder=folder, run=run
        )


def test_cookies_go_both_ways(site):
    assert cookies_at(site.server, "/api/sets") == {"given=1", "script=1", "served=new"}
    assert cookies_at(site.server, "/plain/default") == {"given=1", "script=1", "served=new", "api=1"}


def test_cookie_jars_stay_apart(site):
    assert cookies_at(site.server, "/api/jar") == cookies_at(site.server, "/plain/jar") == {"jar=1"}
    assert cookies_at(site.server, "/api/unmerged") == {"unmerged=1"}
    assert cookies_at(site.server, "/api/again") == {"given=1", "script=1", "served=new", "api=1", "again=1"}


def test_headers_and_http_auth_stay_with_the_origin(site):
    own = site.server.requests_to("/api/headers")[0].headers
    assert (own["X-Key"], own["Authorization"]) == ("k", basic("me:hunter2"))
    assert site.pages["/headers"]["text"].count("other-words") == 2
    assert {(seen.headers["X-Key"], seen.headers["Authorization"]) for seen in site.other.seen} == {(None, None)}


def test_a_proxy_with_credentials_carries_everything(site):
    assert "api-words" in site.pages["http://site.test/proxied"]["text"]
    assert [seen.target for seen in site.proxy.seen if seen.method == "GET"] == [
        f"http://site.test/{path}" for path in ("robots.txt", "proxied", "api/words")
    ]
    assert {seen.headers["Proxy-Authorization"] for seen in site.proxy.seen} == {basic("me:hunter3")}


def test_https_goes_through_a_tunnel_and_the_site_never_sees_the_proxys_password(site):
    assert "api-words" in site.pages[site.secure.url + "/tunnelled"]["text"]
    assert {seen.target for seen in site.proxy.seen if seen.method == "CONNECT"} == {site.secure.url.partition("//")[2]}
    assert {seen.headers["Proxy-Authorization"] for seen in site.secure.seen} == {None}


def test_download_latency_leaves_out_the_time_in_the_browser(site):
    assert "late-words" in site.pages["/waits"]["text"]
    assert site.pages["/waits"]["latency"] < 2


def test_secrets_stay_out_of_the_log(site):
    assert "hunter" not in site.run.log


def test_https(site):
    assert "api-words" in site.pages[site.secure.url + "/"]["text"]


def test_a_redirect_gives_the_final_url_and_status(site):
    moved = site.pages["/old"]
    assert (moved["url"], moved["status"], "api-words" in moved["text"]) == (site.server.url + "/new", 203, True)


def test_the_document_and_its_requests_are_retried(site):
    assert "flaky-words" in site.pages["/flaky"]["text"]


def test_download_maxsize(site):
    assert site.pages["/large"]["error"] == "DownloadCancelledError"
    assert site.pages["/sizes"]["text"].split() == ["Served", "api-words"]


def test_a_compressed_document(site):
    assert "api-words" in site.pages["/zipped"]["text"]


def test_a_public_page_reaches_neither_private_addresses_nor_files(site):
    assert site.pages["/nosy"]["text"].split() == ["Served"]
    assert not [seen.path for seen in site.other.seen if seen.headers["Host"].startswith("localhost")]


def test_scrapy_playwrights_flag_keeps_its_meaning(site):
    assert site.pages["/playwright"]["text"] == "script-words"


def test_cookies_can_be_turned_off(project, server):
    server["/"] = Answer(loading("/api", first="document.cookie = 'script=1'"), headers={"Set-Cookie": "served=1"})
    server["/api"] = "api-words"
    assert "api-words" in crawl(project, [(server.url, {})], COOKIES_ENABLED=False).text
    assert cookies_at(server, "/api") == set()


def test_a_saved_login_is_used_and_not_kept(project, server):
    state = {
        "cookies": [{"name": "id", "value": "hunter4", "domain": "127.0.0.1", "path": "/", "expires": -1}],
        "origins": [{"origin": server.url, "localStorage": [{"name": "token", "value": "hunter5"}]}],
    }
    (project.folder / "login.json").write_text(json.dumps(state))
    server["/"] = page("<p>Served", "fetch('/api', {headers: {'X-Token': localStorage.token}})")
    run = project.crawl(server.url, "-a", "ajax=always", AJAX_LOGIN="login.json", LOG_LEVEL="DEBUG")
    sent = server.requests_to("/api")[0].headers
    assert (sent["Cookie"], sent["X-Token"]) == ("id=hunter4", "hunter5")
    assert "hunter" not in run.log
    assert not [file for file in project.folder.glob("store.db*") if b"hunter" in file.read_bytes()]


def test_the_http_cache_replays_every_state_without_the_site_or_a_browser(project):
    with Server() as server:
        turn = "let n = 1; next.onclick = () => { list.textContent = 'page-' + ++n; next.disabled = n == 3 }"
        server["/"] = page("<p id=list>page-1</p><button id=next>Next</button>", turn)
        settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": project.folder / "cache"}
        first = crawl(project, [(server.url, {})], **settings)
    no_browser = {"executable_path": "/nonexistent"}
    replayed = crawl(project, [(server.url, {})], PLAYWRIGHT_LAUNCH_OPTIONS=no_browser, **settings)
    assert [item["text"].split()[0] for item in first.items] == ["page-1", "page-2", "page-3"]
    assert [item["text"] for item in replayed.items] == [item["text"] for item in first.items]


@pytest.mark.parametrize(
    "command", [["fetch"], ["shell", "-c", "response.state.text"], ["parse", "--spider=site", "-a", "url={url}"]]
)
def test_scrapys_tools_get_a_rendered_response(project, server, command):
    server["/"], server["/api"] = loading("/api"), "api-words"
    run = project.scrapy(*(word.format(url=server.url) for word in command), server.url, AJAX="always")
    assert (run.code, "api-words" in run.out) == (0, True), run.log
