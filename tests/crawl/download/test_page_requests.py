"""A page's Network over Scrapy's real handler, driven by a spider in the browser's place."""

import gzip
import json
import threading
import time
from itertools import chain, count, pairwise, repeat
from types import SimpleNamespace

import pytest

from tests.support.running import Project
from tests.support.server import Answer, Server

SPIDER = """
import asyncio, json
from contextlib import nullcontext
import scrapy
from ajaxspider.page.http import PageRequest
from ajaxspider.page.http import Refused
from ajaxspider.page.http import Unanswered
from ajaxspider.crawl.download.cookies import CookieBridge
from ajaxspider.crawl.download.page_requests import PageNetwork
from ajaxspider.crawl.download.transport import Transport

class Page(scrapy.Spider):
    name = "page"

    async def start(self):
        yield scrapy.Request(self.url, headers={"X-Key": "k", "Authorization": "Basic a"})

    async def parse(self, response):
        cookies = CookieBridge(self.crawler, response.request)
        network = PageNetwork(Transport.of(self.crawler), response.request, cookies)

        async def fetch(url, kind):
            if kind == "plain":
                await self.crawler.engine.download_async(scrapy.Request(response.urljoin(url)))
                return {"url": url}
            headers = {"User-Agent": "Chrome", "sec-ch-ua": "Chrome", "Accept": "*/*"}
            request = PageRequest(response.urljoin(url), kind, headers=headers)
            try:
                reply = await network.fetch(request, 1 if "slow" in url else 20, nullcontext)
            except (Refused, Unanswered) as error:
                return {"url": url, "error": getattr(error, "guard", "unanswered")}
            return {"url": url, "status": reply.status, "body": reply.body.decode(), "headers": dict(reply.headers)}

        for batch in json.loads(self.batches):
            for result in await asyncio.gather(*(fetch(*arguments) for arguments in batch)):
                yield result
"""


def fetch(project, server, batches, **settings):
    server["/"] = "<p>Home"
    run = project.run_spider(SPIDER, "-a", f"url={server.url}", "-a", f"batches={json.dumps(batches)}", **settings)
    assert "Traceback" not in run.log
    return {item["url"]: item for item in run.items}


def in_turn(*answers):
    remaining = chain(answers, repeat(answers[-1]))
    return lambda seen: next(remaining)


def endless(first, then, content_type):
    def body():
        yield first
        while True:
            time.sleep(0.05)
            yield then

    return lambda seen: Answer(body(), content_type)


class Crowd:
    """An answer that notes how many requests it was serving at once."""

    def __init__(self):
        self.lock, self.now, self.most = threading.Lock(), 0, 0

    def __call__(self, seen):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.1)
        with self.lock:
            self.now -= 1
        return "ok"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server() as server, Server() as other:
        attempts, zipped = count(), {"Content-Encoding": "gzip"}
        server["/robots.txt"] = Answer("User-agent: *\nDisallow: /private", "text/plain")
        server["/zipped"] = Answer(gzip.compress(b"words"), headers=zipped)
        server["/bomb"] = Answer(gzip.compress(bytes(1_000_000)), headers=zipped)
        server["/corrupt"] = Answer(b"not brotli at all", headers={"Content-Encoding": "br"})
        server["/large"] = "x" * 200_000
        server["/moved"] = Answer(status=302, headers={"Location": "/private"})
        server["/flaky"] = in_turn(Answer(status=500), "words")
        server["/dropped"] = lambda seen: "words" if next(attempts) else 1 / 0
        server["/broken"] = Answer(status=502)
        server["/limited"] = in_turn(Answer(status=429, headers={"Retry-After": "1"}), "words")
        server["/slow/silent"] = lambda seen: time.sleep(3)
        server["/slow/endless"] = endless(b"words", b" ", "text/plain")
        server["/events"] = endless(b"data: words\n\n", b": beat\n\n", "text/event-stream")
        server["/app.js"] = Answer("run()", "text/javascript", headers={"Cache-Control": "max-age=60"})
        server["/crowd"] = crowd = Crowd()
        other["/api"] = "words"
        urls = [url for url in server.routes if url not in ("/robots.txt", "/app.js", "/crowd")]
        batches = [
            [(url, "data") for url in (*urls, "/private", "file:///etc/hostname", f"{other.url}/api")],
            [("/app.js", "asset")] * 8,
            [("/crowd", kind) for kind in ("data", "media", "plain") * 4],
        ]
        settings = {"USER_AGENT": "bot/1", "DOWNLOAD_MAXSIZE": 100_000, "RETRY_TIMES": 1}
        replies = fetch(Project(tmp_path_factory.mktemp("network")), server, batches, **settings)
        yield SimpleNamespace(server=server, other=other, replies=replies, crowd=crowd)


def test_bodies_are_decompressed_within_the_size_limit(site):
    assert site.replies["/zipped"]["body"] == "words"
    assert not {"Content-Encoding", "Content-Length"} & set(site.replies["/zipped"]["headers"])
    assert [site.replies[url]["error"] for url in ("/bomb", "/corrupt", "/large")] == ["unanswered"] * 3


def test_refused_requests_are_not_sent_and_redirects_are_left_to_the_gate(site):
    assert [site.replies[url]["error"] for url in ("/private", "file:///etc/hostname")] == ["robots", "scheme"]
    assert site.replies["/moved"]["headers"]["Location"] == "/private"
    assert not site.server.requests_to("/private")
    assert len(site.server.requests_to("/robots.txt")) == len(site.other.requests_to("/robots.txt")) == 1


def test_failures_are_retried_but_a_timeout_is_not(site):
    assert [site.replies[url]["body"] for url in ("/flaky", "/dropped", "/limited")] == ["words"] * 3
    assert (site.replies["/broken"]["status"], len(site.server.requests_to("/broken"))) == (502, 2)
    assert (site.replies["/slow/silent"]["error"], len(site.server.requests_to("/slow/silent"))) == ("unanswered", 1)
    refused, retried = site.server.requests_to("/limited")
    assert retried.at - refused.at >= 1


def test_an_endless_body_gives_what_came(site):
    assert site.replies["/slow/endless"]["body"].strip() == "words"
    assert "\n\ndata: words\n\n" in site.replies["/events"]["body"]


def test_one_identity_everywhere_and_secrets_for_the_origin_only(site):
    everything = site.server.seen + site.other.seen
    assert {(seen.headers["User-Agent"], seen.headers["sec-ch-ua"]) for seen in everything} == {("bot/1", None)}
    own = site.server.requests_to("/zipped")[0].headers
    assert (own["X-Key"], own["Authorization"], own["Accept"]) == ("k", "Basic a", "*/*")
    assert {(seen.headers["X-Key"], seen.headers["Authorization"]) for seen in site.other.seen} == {(None, None)}


def test_a_script_is_fetched_once(site):
    assert (site.replies["/app.js"]["body"], len(site.server.requests_to("/app.js"))) == ("run()", 1)


def test_scrapy_and_the_page_share_the_hosts_concurrency(site):
    assert len(site.server.requests_to("/crowd")) == 12
    assert site.crowd.most <= 4


@pytest.mark.parametrize(
    ("robots", "settings"),
    [
        ("", {"DOWNLOAD_DELAY": 0.3}),
        ("", {"DOWNLOAD_SLOTS": {"127.0.0.1": {"delay": 0.3}}}),
        ("", {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.3, "AUTOTHROTTLE_MAX_DELAY": 0.3}
         | {"AUTOTHROTTLE_TARGET_CONCURRENCY": 1e-6}),
        ("User-agent: *\nCrawl-delay: 0.3", {}),
    ],
    ids=["delay", "slots", "autothrottle", "crawl-delay"],
)  # fmt: skip
def test_scrapy_and_the_page_share_the_hosts_delay(project, server, robots, settings):
    server["/robots.txt"] = Answer(robots, "text/plain")
    server["/api"] = "words"
    fetch(project, server, [[("/api", kind) for kind in ("data", "plain") * 2]], DOWNLOAD_DELAY_JITTER=0, **settings)
    moments = [seen.at for seen in server.seen if seen.path != "/robots.txt"]
    assert len(moments) == 5
    # The server's threads note their moments late on a busy machine. Without the limiter a gap is near zero.
    assert min(later - earlier for earlier, later in pairwise(moments)) > 0.15


def test_a_read_fails_while_its_hosts_robots_txt_is_unreachable(project, server, other_server):
    other_server["/robots.txt"] = Answer(status=503)
    replies = fetch(project, server, [[(url := f"{other_server.url}/api", "data")]], RETRY_TIMES=0)
    assert (replies[url]["error"], other_server.requests_to("/api")) == ("unanswered", [])


def test_a_page_does_not_sit_out_another_hosts_long_pause(project, server, other_server):
    other_server["/ad*"] = Answer(status=429, headers={"Retry-After": "3600"})
    other = other_server.url.replace("127.0.0.1", "localhost")
    replies = fetch(project, server, [[(f"{other}/ad.js", "asset")], [(f"{other}/ad.json", "data")]])
    assert [reply["error"] for reply in replies.values()] == ["unanswered"] * 2
    assert len(other_server.requests_to("/ad")) == 1


def test_autothrottle_paces_a_host_that_only_pages_ask(project, server, other_server):
    url = other_server.url.replace("127.0.0.1", "localhost") + "/api"
    throttle = {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.3, "DOWNLOAD_DELAY_JITTER": 0}
    fetch(project, server, [[(url, "data")] * 3], **throttle)
    first, second, third = (seen.at for seen in other_server.requests_to("/api"))
    assert min(second - first, third - second) > 0.15
