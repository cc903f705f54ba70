"""Each undocumented call in crawl/internals.py, made in a real crawl. A failure here means that Scrapy changed."""

import inspect

import pytest

from tests.support.running import Project
from tests.support.server import Answer, Server

SPIDER = """
import asyncio, gzip
import scrapy
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.downloadermiddlewares import cookies
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response
from ajaxspider import AjaxError
from ajaxspider.crawl import internals

class Probe(scrapy.Spider):
    name = "probe"

    async def start(self):
        yield scrapy.Request(self.url)

    async def parse(self, response):
        crawler, request, facts = self.crawler, response.request, {}
        facts["is_active"] = [internals.is_active(crawler, one) for one in (request, request.copy())]

        self.scraped = []
        await internals.scrape(crawler, response.replace(body="again"), request.replace(callback=self.note))
        facts["scrape"] = self.scraped

        internals.before_pipelines_close(crawler, lambda: internals.process_item(crawler, {"last": True}))

        woken = asyncio.Event()
        def polled():
            woken.set()
        await asyncio.sleep(0.1)
        crawler.signals.connect(polled, scrapy.signals.scheduler_empty)
        internals.wake(crawler)
        for _ in range(5):
            await asyncio.sleep(0)
        facts["wake"] = woken.is_set()

        crawler.engine.downloader.slots["127.0.0.1"].delay = 7
        slots = [internals.download_slot(crawler, key) for key in ("127.0.0.1", "named", "other")]
        facts["download_slot"] = [[slot.concurrency, slot.delay, slot.jitter] for slot in slots]

        internals.keep_cookies(crawler, request, Response(self.url, headers={"Set-Cookie": "kept=1"}))
        jars = [internals.cookie_jar(crawler, key) for key in (None, 1)]
        facts["cookie_jar"] = [sorted(cookie.name for cookie in jar) for jar in jars]

        for domain in ("com.cn", "a.com.cn"):
            sent = Response("http://a.com.cn/", headers={"Set-Cookie": f"{domain}=1; Domain={domain}; Path=odd"})
            internals.keep_cookies(crawler, scrapy.Request(sent.url, meta={"cookiejar": 2}), sent)
        kept = [[cookie.name, cookie.path] for cookie in internals.cookie_jar(crawler, 2)]
        facts["CookiesMiddlewareBase"] = [kept, bool(cookies._split_domain.suffix_list_urls)]

        routed = scrapy.Request("https://a.test")
        source = scrapy.Request(self.url, meta={"proxy": "http://127.0.0.1:2", "_scheme_proxy": True})
        internals.share_proxy(crawler, source, routed)
        facts["share_proxy"] = [routed.meta["proxy"], routed.headers["Proxy-Authorization"].decode()]

        decompress, zipped = internals.decompressor(crawler), {"Content-Encoding": "gzip"}
        facts["decompressor"] = [decompress(request, Response(self.url, headers=zipped, body=gzip.compress(b"a"))).text]
        try:
            decompress(request, Response(self.url, headers={"Content-Encoding": "zstd"}, body=b"corrupt"))
        except DownloadFailedError:
            facts["decompressor"].append("failed")

        handler = HTTP11DownloadHandler.from_crawler(crawler)
        facts["report_departures"] = events = [internals.report_departures(handler)]
        internals.on_departure.set(lambda: events.append("left"))
        events.append((await handler.download_request(scrapy.Request(self.url))).status)
        await handler.close()

        facts["is_closing"] = [internals.is_closing(crawler)]
        internals.fail(crawler, AjaxError("The cause"))
        await asyncio.sleep(0.1)
        facts["is_closing"].append(internals.is_closing(crawler))
        yield facts

    def note(self, response):
        self.scraped.append(response.text)
"""
EXPECTED = {
    "is_active": [True, False],
    "scrape": ["again"],
    "wake": True,
    "download_slot": [[4, 7, 0.5], [1, 2, 0], [4, 0, 0.5]],
    "cookie_jar": [["kept", "served"], []],
    "CookiesMiddlewareBase": [[["a.com.cn", "/"]], True],
    "share_proxy": ["http://127.0.0.1:1", "Basic YTpi"],
    "decompressor": ["a", "failed"],
    "report_departures": [True, "left", 200],
    "is_closing": [False, True],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("internals"))
    project.environment |= {"https_proxy": "http://a:b@127.0.0.1:1"}
    with Server() as server:
        server["/"] = Answer("<p>Words", headers={"Set-Cookie": "served=1"})
        slots = {"named": {"concurrency": 1, "delay": 2, "jitter": 0}}
        return project.run_spider(SPIDER, "-a", f"url={server.url}", DOWNLOAD_SLOTS=slots)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_call_still_does_its_job(run, name):
    assert run.items[0][name] == EXPECTED[name]


def test_an_item_is_processed_just_before_the_pipelines_close(run):
    assert run.items[1:] == [{"last": True}]


def test_fail_is_one_line_and_a_failed_exit(run):
    assert (run.code, run.log.count("ERROR: The cause"), "Traceback" in run.log) == (1, 1, False)


def test_scrapy_playwright_can_be_started_late():
    from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

    assert inspect.iscoroutinefunction(ScrapyPlaywrightDownloadHandler._maybe_launch_in_thread)
