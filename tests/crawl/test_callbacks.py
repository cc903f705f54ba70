"""An ordinary spider's callbacks, and scrapy-playwright's settings, on pages with several states."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections import defaultdict
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import sync_playwright

from tests.support.running import wait_until
from tests.support.server import Answer, Server, page

browser = pytest.mark.browser

PAGER = page(
    "<div id=out></div><button onclick=turn()>Next</button>",
    """let n = 0;
    async function turn() {
      if (n == 3) return;
      const {word} = await (await fetch("/api?page=" + ++n)).json();
      out.innerHTML = `<p class=word>${word}</p><a class=detail href="/detail/${word}">About ${word}</a>`;
    }
    turn()""",
)
WORDS = ["one", "two", "three"]
ROUTER = page(
    "<a href=#/tea>Tea</a> <a href=#!/rice>Rice</a> <a href=#top>Top</a><p class=word></p>",
    "(onhashchange = () => document.querySelector('p').textContent = location.hash.split('/')[1] ?? 'home')()",
)
ENDLESS = page(
    '<p class=word>row 0</p><button onclick="out.innerHTML += `<p>row ${++n}`">More</button><div id=out></div>', "n = 0"
)

SPIDER = """
import asyncio
import scrapy
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule
from scrapy_playwright.page import PageMethod

def item(response, **more):
    return {"case": response.meta["case"], "word": response.css(".word::text").get(), "url": response.url, **more}

class Mark:
    def process_spider_input(self, response):
        response.meta["marks"] = response.meta.get("marks", 0) + 1
        if response.meta.get("case") == "refused" and response.state.index == 0:
            raise ValueError("not this one")

class Callbacks(CrawlSpider):
    name = "callbacks"
    ajax = True
    custom_settings = {"SPIDER_MIDDLEWARES": {Mark: 500}}
    rules = [
        Rule(LinkExtractor(allow="/detail/"), "detail", process_request="plainly"),
        Rule(LinkExtractor(allow="/pager"), "ruled"),
    ]

    def request(self, case, callback, path="/pager", meta=None, **more):
        meta = {"case": case, **(meta or {})}
        return scrapy.Request(self.url + path, callback, meta=meta, errback=self.failed, dont_filter=True, **more)

    async def start(self):
        for name in "generator async_generator coroutine function details raising raising_late raising_async".split():
            yield self.request(name, getattr(self, name))
        yield self.request("arguments", self.arguments, cb_kwargs={"colour": "red"})
        yield self.request("rules", None)
        yield self.request("index", None, "/index", {"ajax": False})
        yield self.request("refused", self.generator)
        yield self.request("missing", self.generator, "/missing")
        yield self.request("opted out", self.kind, meta={"ajax": False})
        yield self.request("json", self.kind, "/api?page=1")
        yield self.request("bad option", self.generator, meta={"ajax": {"acept": []}})
        yield self.request("post", self.generator, "/posted", method="POST", body="tea")
        yield self.request("routes", self.routes, "/router")
        yield self.request("context", self.generator, "/locale", {"playwright_context": "french"})
        yield self.request("no context", self.generator, "/locale")
        methods = [PageMethod("fill", "input", "tea"), PageMethod("press", "input", "Enter"), PageMethod("title")]
        yield self.request("methods", self.methods, "/locked", {"playwright_page_methods": methods})
        broken = [PageMethod("click", ".absent", timeout=200)]
        yield self.request("broken method", self.generator, meta={"playwright_page_methods": broken})
        yield self.request("max_states", self.limited, "/endless?states")
        yield self.request("timeout", self.limited, "/slow", {"ajax": {"timeout": 4, "max_states": 10**6}})

    def generator(self, response):
        yield item(response)

    async def async_generator(self, response):
        await asyncio.sleep(0.05 if response.state.index == 0 else 0)
        yield item(response)

    async def coroutine(self, response):
        await asyncio.sleep(0)
        return [item(response)]

    def function(self, response):
        return item(response)

    def arguments(self, response, colour):
        yield item(response, colour=colour)

    def details(self, response):
        state = response.state
        yield item(
            response, html=isinstance(response, scrapy.http.HtmlResponse), marks=response.meta["marks"],
            text=state.text, events=list(map(str, state.events)), data=state.data, stop=state.stop_reason,
            links=[link.url.removeprefix(self.url) for link in state.links], depth=response.meta["depth"],
        )

    def raising(self, response):
        if response.state.index < 2:
            raise ZeroDivisionError("early")
        return item(response)

    def raising_late(self, response):
        yield item(response)
        raise ZeroDivisionError("late")

    async def raising_async(self, response):
        if response.state.index == 0:
            raise ZeroDivisionError("async")
        return item(response)

    def kind(self, response):
        if "pager" in response.url:
            yield item(response, kind=type(response).__name__)
        else:
            yield {"case": "json", **response.json()}

    def routes(self, response):
        yield item(response)
        for link in response.state.links:
            if "/" in link.url.partition("#")[2]:
                yield response.follow(link.url, self.routes, meta={"case": "routes"})

    def methods(self, response):
        yield item(response, title=response.meta["playwright_page_methods"][2].result)

    def limited(self, response):
        yield item(response, text=response.state.text, stop=response.state.stop_reason)

    def plainly(self, request, response):
        return request.replace(meta=request.meta | {"ajax": False, "case": "detail"})

    def detail(self, response):
        yield item(response, depth=response.meta["depth"])

    def ruled(self, response):
        response.meta["case"] = "ruled"
        yield item(response)

    def failed(self, failure):
        yield {"case": failure.request.meta["case"], "word": failure.type.__name__}
"""


def add_pager(server):
    server["/pager"] = PAGER
    server["/api"] = lambda seen: {"word": WORDS[int(seen.query["page"]) - 1]}


def slowly(seen):
    time.sleep(0.3)
    return "late"


@pytest.fixture(scope="module")
def run(module_project):
    with Server() as server:
        add_pager(server)
        server["/index"] = page("<a href=/pager?ruled>List</a>")
        server["/detail/*"] = lambda seen: page(f"<p class=word>{seen.path.split('/')[-1]}")
        server["/posted"] = lambda seen: page(
            "<p class=word></p>", f"document.querySelector('p').append('{seen.body.decode()}')"
        )
        server["/router"] = ROUTER
        server["/locale"] = page("<p class=word></p>", "document.querySelector('p').append(navigator.language)")
        server["/locked"] = page(
            "<input onchange=unlock(value)><main></main>",
            """const unlock = word => document.querySelector("main").innerHTML = `<p class=word>${word} 1</p>
            <button onclick="previousElementSibling.textContent = '${word} 2'">Next</button>`""",
        )
        server["/endless"] = ENDLESS
        server["/slow"] = ENDLESS.replace('onclick="', "onclick=\"fetch('/wait?' + n);")
        server["/wait"] = slowly
        settings = {"AJAX_MAX_STATES": 5, "PLAYWRIGHT_CONTEXTS": {"french": {"locale": "fr-FR"}}}
        finished = module_project.run_spider(SPIDER, "-a", f"url={server.url}", **settings)
    assert finished.code == 0, finished.log
    return finished


@pytest.fixture
def cases(run):
    grouped = defaultdict(list)
    for item in run.items:
        grouped[item["case"]].append(item)
    return grouped


def words(items):
    return [item["word"] for item in items]


@browser
@pytest.mark.parametrize("case", ["generator", "async_generator", "coroutine", "function", "arguments", "ruled"])
def test_a_callback_runs_once_for_each_state_in_order(cases, case):
    assert words(cases[case]) == WORDS


@browser
def test_every_state_gets_the_arguments(cases):
    assert [item["colour"] for item in cases["arguments"]] == ["red"] * 3


@browser
def test_what_a_response_says_of_its_state(cases):
    found = cases["details"]
    assert [item["text"] for item in found] == ["one\nAbout one\nNext", "two\nAbout two", "three\nAbout three"]
    assert [item["events"] for item in found] == [[], ['click "Next"'], ['click "Next" ×2']]
    assert [item["data"] for item in found] == [[{"word": word}] for word in WORDS]
    assert [item["links"] for item in found] == [[f"/detail/{word}"] for word in WORDS]
    assert {(item["html"], item["stop"], item["depth"]) for item in found} == {(True, "exhausted", 0)}


@browser
def test_a_spider_middleware_sees_each_state_once_with_a_meta_of_its_own(cases):
    assert [item["marks"] for item in cases["details"]] == [1, 1, 1]


@browser
def test_crawlspider_rules_follow_the_links_of_every_state(cases):
    assert sorted((item["word"], item["depth"]) for item in cases["detail"]) == sorted((word, 1) for word in WORDS)


@browser
@pytest.mark.parametrize(
    ("case", "expected", "message", "times"),
    [("raising", WORDS[2:], "early", 2), ("raising_late", WORDS, "late", 3), ("raising_async", WORDS[1:], "async", 1)],
)
def test_a_callback_that_raises_is_logged_and_costs_no_other_state(run, cases, case, expected, message, times):
    assert words(cases[case]) == expected
    assert run.log.count(f"\nZeroDivisionError: {message}") == times


@browser
@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("missing", ["HttpError"]),
        ("bad option", ["NotDownloaded"]),
        ("broken method", ["TimeoutError"]),
        ("refused", ["ValueError", "two", "three"]),
    ],
)
def test_errbacks(cases, case, expected):
    assert words(cases[case]) == expected


@browser
def test_what_is_opted_out_or_no_page_comes_as_it_was_served(cases):
    assert [(item["kind"], item["word"]) for item in cases["opted out"]] == [("HtmlResponse", None)]
    assert words(cases["json"]) == ["one"]


@browser
def test_the_answer_to_a_post_is_rendered(cases):
    assert words(cases["post"]) == ["tea"]


@browser
def test_hash_routes_are_pages_of_their_own(cases):
    found = sorted((item["url"].partition("/router")[2], item["word"]) for item in cases["routes"])
    assert found == [("", "home"), ("#!/rice", "rice"), ("#/tea", "tea")]


@browser
def test_page_methods_run_before_the_exploration(cases):
    assert [(item["word"], item["title"]) for item in cases["methods"]] == [("tea 1", "Test"), ("tea 2", "Test")]


@browser
def test_a_named_context_has_its_options(cases):
    assert words(cases["context"]) == ["fr-FR"] != words(cases["no context"])


@browser
@pytest.mark.parametrize(
    ("reason", "path", "limit"),
    [("max_states", "/endless?states", "5 changes (AJAX_MAX_STATES)"), ("timeout", "/slow", "4 s (AJAX_PAGE_TIMEOUT)")],
)
def test_a_limit_ends_a_page_with_a_warning_and_keeps_its_text(run, cases, reason, path, limit):
    (item,) = cases[reason]
    assert (item["stop"], item["text"].startswith("row 0\nMore\nrow 1")) == (reason, True)
    (warning,) = [line for line in run.log.splitlines() if "WARNING" in line and path in line]
    assert limit in warning


@browser
def test_max_states_counts_changes(cases):
    assert cases["max_states"][0]["text"].endswith("row 5")


SMALL_SPIDER = """
import scrapy

class Small(scrapy.Spider):
    name = "small"

    async def start(self):
        yield scrapy.Request(self.url, meta={"ajax": self.flag == "yes"})

    def parse(self, response):
        yield {"word": response.css(".word::text").get()}
"""


def run_small(project, server, flag="yes", **settings):
    add_pager(server)
    return project.run_spider(SMALL_SPIDER, "-a", f"url={server.url}/pager", "-a", f"flag={flag}", **settings)


def test_without_a_flagged_request_no_browser_starts(project, server, tmp_path):
    program = tmp_path / "browser"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/started\n")
    program.chmod(0o755)
    options = {"executable_path": str(program)}
    plain = run_small(project, server, "no", PLAYWRIGHT_LAUNCH_OPTIONS=options)
    assert (plain.code, words(plain.items), (tmp_path / "started").exists()) == (0, [None], False)
    flagged = run_small(project, server, PLAYWRIGHT_LAUNCH_OPTIONS=options)
    assert (flagged.code, (tmp_path / "started").exists()) == (1, True)
    assert_one_error(flagged, "Chromium did not start")


def assert_one_error(run, saying):
    (error,) = [line for line in run.log.splitlines() if "ERROR:" in line]
    assert (run.code, saying in error, "Traceback" in run.log) == (1, True, False)


def test_a_missing_browser_is_one_line(project, server, tmp_path):
    run = run_small(project, server, PLAYWRIGHT_LAUNCH_OPTIONS={"executable_path": str(tmp_path / "absent")})
    assert_one_error(run, f"No Chromium at {tmp_path}/absent")


def test_an_address_without_a_browser_is_one_line(project, server, other_server):
    other_server["/json/version*"] = Answer("No", status=404)
    assert_one_error(run_small(project, server, PLAYWRIGHT_CDP_URL=other_server.url), "PLAYWRIGHT_CDP_URL")


@pytest.fixture
def running_browser(tmp_path):
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if program is None:
        with sync_playwright() as playwright:
            program = playwright.chromium.executable_path
    profile = tmp_path / "profile"
    flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", "--disable-background-networking"]
    process = subprocess.Popen(
        [program, *flags, f"--user-data-dir={profile}", "about:blank"],
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        address = profile / "DevToolsActivePort"
        wait_until(lambda: address.exists() and "\n" in address.read_text())
        yield process, f"http://127.0.0.1:{address.read_text().split()[0]}"
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@browser
def test_a_running_browser_is_used_and_left_as_it_was(project, server, running_browser):
    process, address = running_browser
    run = run_small(
        project, server, PLAYWRIGHT_CDP_URL=address, PLAYWRIGHT_LAUNCH_OPTIONS={"executable_path": "absent"}
    )
    assert (run.code, words(run.items), process.poll()) == (0, WORDS, None), run.log
    with build_opener(ProxyHandler({})).open(address + "/json/list") as tabs:
        assert [tab["url"] for tab in json.load(tabs) if tab["type"] == "page"] == ["about:blank"]
