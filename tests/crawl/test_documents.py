"""The way of a flagged request up to the browser: links, redirects, files and mistakes. No browser starts here."""

import gzip
import json
import signal
import socket
import time
from types import SimpleNamespace

import pytest

from tests.crawl.download.test_page_requests import endless, in_turn
from tests.support.running import Project
from tests.support.server import Answer, Server, page
from tests.support.stored import rows

STATS = """
import json, pathlib
from ajaxspider.politeness import addresses
from ajaxspider.spiders.site import SiteSpider

addresses.is_private_address = lambda address: False  # so 127.0.0.1 is public, and localhost private by its name

class Site(SiteSpider):
    ajax = {"browser": "off", "accept": [{"url": "/allowed/"}]}
    allowed_domains = ["localhost", "127.0.0.1"]
    deny = ("/draft",)

    def closed(self, reason):
        pathlib.Path("stats.json").write_text(json.dumps(self.crawler.stats.get_stats(), default=str))
"""


def redirect(to, **headers):
    return Answer(status=302, headers={"Location": to, **headers})


def bounce(path, answer):
    """Sends a visitor without its cookie back to the same address."""
    cookie = f"seen{len(path)}=1"
    again = redirect(path, **{"Set-Cookie": cookie})
    return lambda seen: answer if cookie in (seen.headers["Cookie"] or "") else again


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server() as server, Server() as private:
        inside = private.url.replace("127.0.0.1", "localhost")
        server["/post"] = page("<p>post-words")
        server["/zipped"] = Answer(gzip.compress(b"<p>zipped-words"), headers={"Content-Encoding": "gzip"})
        server["/untyped"] = Answer("<p>untyped-words</p><a href=/draft>Read</a>", "")
        server["/trickle"] = endless(b"<p>trickle-words</p>", b" ", "text/html")
        server["/archive"] = endless(b"PK\3\4", bytes(99), "application/zip")
        server["/untyped-archive"] = endless(b"PK\3\4\0", bytes(99), "")
        server["/bounce"] = bounce("/bounce", page("<p>bounce-words"))
        server["/ping"] = redirect("/pong")
        server["/onward"] = lambda seen: redirect(f"/onward?n={len(server.seen)}")
        server["/refreshes"] = page("<p>refresh-words", head="<meta http-equiv=refresh content='60;url=/refreshes'>")
        server["/leads-on"] = page("", head="<meta http-equiv=refresh content='0;url=/led-to'>")
        server["/busy"] = in_turn(Answer(status=503, headers={"Retry-After": "1"}), page("<p>busy-words"))
        server["/inward"] = redirect(f"{inside}/by-redirect")
        server["/outward"] = redirect("http://sub.localhost:1/")
        server["/to-file"] = redirect("file:///etc/hostname")
        server["/allowed/delete"] = page("<p>allowed-words")
        server["/to-forbidden"] = redirect("/forbidden")
        links = [*server.routes, "/x/../%70ost?utm_source=x#top", "/a.pdf", "/ab/ab/ab/ab", "/logout", "/" + "x" * 3000]
        links.append(f"{inside}/by-link")
        server["/pong"] = redirect("/ping")
        server["/led-to"] = page("<p>led-words")
        server["/robots.txt"] = Answer("User-agent: *\nDisallow: /forbidden", "text/plain")
        server["/"] = bounce("/", page("".join(f'<a href="{link}">Read</a> ' for link in links)))
        project = Project(tmp_path_factory.mktemp("documents"))
        run = project.run_spider(STATS, "-a", f"url={server.url}", AJAX_PAGE_TIMEOUT=2)
        stats = json.loads((project.folder / "stats.json").read_text())
        warnings = [line for line in run.log.splitlines() if "WARNING:" in line]
        yield SimpleNamespace(
            server=server, private=private, run=run, stats=stats, warnings=warnings, store=project.store
        )


@pytest.mark.parametrize(
    "name", ["post", "zipped", "untyped", "trickle", "bounce", "refresh", "led", "busy", "allowed"]
)
def test_the_page_is_stored_once(site, name):
    assert site.run.text.count(f"{name}-words") == 1


def test_each_drop_has_its_reason(site):
    dropped = {name.rpartition("/")[2]: n for name, n in site.stats.items() if name.startswith("ajax/dropped/")}
    assert dropped == {"binary": 3, "private": 2, "duplicate": 2} | dict.fromkeys(
        ("trap", "too_long", "read_only", "denied", "offsite", "robots"), 1
    )
    assert not [seen.path for seen in site.server.seen if seen.path in ("/forbidden", "/logout", "/draft", "/a.pdf")]
    assert (site.run.code, "Traceback" in site.run.log) == (0, False)


def test_a_refused_link_is_recorded_with_its_page(site):
    query = "SELECT pages.url, guard, reason, control, request FROM refusals JOIN pages ON pages.id = page_id"
    home = site.server.url
    assert rows(site.store, query) == [
        (f"{home}/", "read_only", "its address says 'logout' (write-word)", 'link "Read"', f"GET {home}/logout")
    ]


def test_a_public_page_leads_to_no_private_address(site):
    assert site.private.seen == []


@pytest.mark.parametrize(("path", "saying"), [("/ping", "loop"), ("/onward", "20 hops"), ("/trickle", "did not end")])
def test_trouble_is_a_warning_with_the_url(site, path, saying):
    assert [line for line in site.warnings if site.server.url + path in line and saying in line]


def test_a_document_that_never_ended_is_incomplete(site):
    assert [item["stop_reason"] for item in site.run.items if "trickle" in item["url"]] == ["incomplete"]
    assert site.stats["ajax/stop/incomplete"] == 1


OWN_SPIDER = """
import scrapy

class Own(scrapy.Spider):
    name = "own"

    async def start(self):
        yield scrapy.Request(self.url + "/bad", meta={"ajax": {"acept": "a"}}, errback=self.failed)
        yield scrapy.Request(self.url + "/file", meta={"ajax": True})
        yield scrapy.Request(self.url + "/busy")
        yield scrapy.Request(self.url + "/away", meta={"ajax": "off"}, headers={"X-Key": "k"})

    def parse(self, response):
        yield {"path": response.url.rpartition("/")[2], "got": type(response).__name__, "bytes": len(response.body)}

    def failed(self, failure):
        yield {"path": "bad", "got": str(failure.value), "bytes": 0}
"""


@pytest.mark.parametrize("has_reactor", [True, False])
def test_a_spiders_own_requests(project, server, other_server, has_reactor):
    server["/file"] = Answer(b"%PDF\1", "application/pdf")
    server["/busy"] = in_turn(Answer(status=429, headers={"Retry-After": "1"}), "<p>Words")
    server["/away"] = redirect(other_server.url + "/there")
    other_server["/there"] = "<p>Words"
    run = project.run_spider(OWN_SPIDER, "-a", f"url={server.url}", TWISTED_REACTOR_ENABLED=has_reactor)
    results = {item["path"]: item for item in run.items}
    assert {path: item["got"] for path, item in results.items()} == {
        "bad": "Unknown ajax option 'acept': did you mean 'accept'?",
        "file": "Response",
        "busy": "HtmlResponse",
        "there": "AjaxResponse",
    }
    assert results["file"]["bytes"] == 5
    refused, retried = server.requests_to("/busy")
    assert retried.at - refused.at >= 1
    assert other_server.requests_to("/there")[0].headers["X-Key"] is None
    assert "Traceback" not in run.log


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ('-aajax={"max_state": 1}', "did you mean 'max_states'"),
        ("-sAJAX_LOGIN=missing.json", "missing.json"),
        ("-sAJAX_PAGE_TIMEOUT=3m", "seconds above 0, not '3m'"),
        ("-sTWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor", "needs TWISTED_REACTOR"),
        ("-sTWISTED_REACTOR=", "needs TWISTED_REACTOR"),
    ],
)
def test_a_mistake_stops_the_crawl_before_it_starts(project, server, mistake, message):
    run = project.run_spider(OWN_SPIDER, "-a", f"url={server.url}", mistake)
    (error,) = [line for line in run.log.splitlines() if "ERROR:" in line]
    assert (run.code, message in error, "Traceback" in run.log, server.seen) == (1, True, False, [])


def test_the_rules_of_a_page_hold_for_its_links(project, server):
    source = """
        import scrapy

        class Links(scrapy.Spider):
            name = "links"

            async def start(self):
                rules = {"browser": "off", "accept": {"url": "/report/delete"}, "reject": {"label": "Advert"}}
                yield scrapy.Request(self.url, meta={"ajax": rules})

            def parse(self, response):
                for link in response.state.links:
                    yield scrapy.Request(link.url, self.ignore, meta={"ajax_link": link})

            def ignore(self, response):
                pass
    """
    server["/"] = page("<a href=/report/delete>Read</a> <a href=/post/delete>Read</a> <a href=/buy>Advert</a>")
    project.run_spider(source, "-a", f"url={server.url}", ROBOTSTXT_OBEY=False)
    assert [seen.path for seen in server.seen] == ["/", "/report/delete"]


ROBOTS_SPIDER = """
import scrapy
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler

class Signing(HTTP11DownloadHandler):
    async def download_request(self, request):
        request.headers["X-Signed"] = "yes"
        return await super().download_request(request)

class Many(scrapy.Spider):
    name = "many"

    async def start(self):
        for url in self.urls.split():
            yield scrapy.Request(url, errback=self.failed)

    def failed(self, failure):
        yield {"text": str(failure.value)}
"""


def test_no_request_slips_past_robots_txt_and_the_projects_handler_fetches_it(project, server, other_server):
    server["/robots.txt"] = lambda seen: time.sleep(0.3) or Answer("User-agent: *\nDisallow: /", "text/plain")
    other_server["/robots.txt"] = Answer(status=503)
    urls = " ".join([*(f"{server.url}/{number}" for number in range(10)), other_server.url])
    run = project.run_spider(ROBOTS_SPIDER, "-a", f"urls={urls}", DOWNLOAD_HANDLERS={"http": "spider.Signing"})
    assert [(seen.path, seen.headers["X-Signed"]) for seen in server.seen] == [("/robots.txt", "yes")]
    assert [seen.path for seen in other_server.seen] == ["/robots.txt"] * 3
    outage = f"{other_server.url}/robots.txt is unreachable (status 503)"
    assert sorted(run.text.splitlines()) == ["Forbidden by robots.txt"] * 10 + [outage]
    assert f"WARNING: {outage}" in run.log


def test_a_crawl_that_reaches_no_site_fails(project):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        run = project.crawl(url)
    assert (run.code, "Traceback" in run.log) == (1, False)
    assert f"ERROR: Cannot reach {url}: connection refused" in run.log


def test_ctrl_c_does_not_sit_out_the_hosts_pause(project, server):
    server["/"] = page("".join(f"<a href=/post/{number}>Read</a>" for number in range(20)))
    server["/post/*"] = Answer(status=429, headers={"Retry-After": "3000"})
    process = project.start("crawl", "site", "-a", f"url={server.url}", "-a", "ajax=off")
    while not server.requests_to("/post") and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    run = project.finish(process, timeout=60)
    assert (run.code, "Traceback" in run.log) == (0, False)
    assert len(server.requests_to("/post")) <= 4
