"""Browsers that die or freeze under a crawl, and crawls that are stopped."""

import signal
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest

from tests.support.running import Project, wait_until
from tests.support.server import Server, page
from tests.support.stored import rows

pytestmark = pytest.mark.browser

SPIDER = """
import scrapy

class Pages(scrapy.Spider):
    name = "pages"
    ajax = True

    async def start(self):
        self.waiting = self.names.split()
        for request in self.take(1 if self.settings.getbool("ONE_BY_ONE") else None):
            yield request

    def take(self, count):
        names = self.waiting[:count]
        del self.waiting[:count]
        return [scrapy.Request(f"{self.url}/page/{name}", errback=self.failed) for name in names]

    def parse(self, response):
        if response.state.index == 0:
            yield from self.take(1)
        yield {"url": response.url, "text": response.state.text, "stop_reason": response.state.stop_reason}

    def failed(self, failure):
        yield from self.take(1)
        yield {"url": failure.request.url, "failure": failure.type.__name__}
"""
PAGER = page(
    "<p id=out></p><button onclick=turn()>Next</button>",
    """let n = 0;
    const turn = async () =>
      n < 3 && (out.textContent = await (await fetch(`/api${location.pathname}?n=${++n}`)).text());
    turn()""",
)


class Crawl:
    """Knows the processes of the crawl that it started, and touches no others."""

    def __init__(self, folder, server):
        self.project, self.server = Project(folder), server
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        self.project.environment["TMPDIR"] = str(self.temporary)
        self.known = set()
        server["/page/*"] = PAGER

    def start(self, names, **settings):
        self.process = self.project.start_spider(
            SPIDER, "-a", f"url={self.server.url}", "-a", f"names={names}", **settings
        )

    def descendants(self):
        found = psutil.Process(self.process.pid).children(recursive=True)
        self.known.update(found)
        return found

    def send(self, part, number):
        for process in self.descendants():
            with suppress(psutil.Error):
                command = " ".join(process.cmdline())
                is_browser = "--remote-debugging-" in command and "--type=" not in command
                if {"renderer": "--type=renderer" in command, "browser": is_browser, "driver": "run-driver" in command}[
                    part
                ]:
                    process.send_signal(number)

    def survivors(self):
        """Ends them, so that a failing test leaves nothing behind either."""
        assert self.known
        with suppress(AssertionError):
            wait_until(lambda: not any(map(is_alive, self.known)), 10)
        left = [process for process in self.known if is_alive(process)]
        names = [(process.status(), process.cmdline()[:2]) for process in left]
        for process in left:
            with suppress(psutil.Error):
                process.kill()
        return names

    def finish(self):
        self.run = self.project.finish(self.process)
        self.left = self.survivors()
        return self.run

    def items(self, name):
        return [item for item in self.run.items if item["url"].endswith("/" + name)]

    def assert_whole(self, name):
        found = [(item.get("text", "").split("\n")[0], item.get("stop_reason")) for item in self.items(name)]
        assert found == [(f"{name} {number}", "exhausted") for number in (1, 2, 3)], self.run.log


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def name_in(seen):
    return seen.path.rpartition("/")[2]


MISHAPS = [f"{part}-{how}" for part in ("renderer", "driver", "browser") for how in ("SIGKILL", "SIGSTOP")]


@pytest.fixture(scope="module")
def battered(tmp_path_factory):
    """One page after the other meets its mishap, once, while it waits for its second part."""
    with Server() as server:
        crawl, due = Crawl(tmp_path_factory.mktemp("battered"), server), set(MISHAPS)

        def answer(seen):
            name = name_in(seen)
            crawl.descendants()
            if name in due and seen.query["n"] == "2":
                due.remove(name)
                part, how = name.split("-")
                crawl.send(part, signal.Signals[how])
            return f"{name} {seen.query['n']}"

        server["/api/*"] = answer
        crawl.start(" ".join([*MISHAPS, "after"]), ONE_BY_ONE=True, AJAX_PAGE_TIMEOUT=20)
        crawl.finish()
    assert not due
    return crawl


@pytest.mark.parametrize("name", [*MISHAPS, "after"])
def test_the_page_is_done_again_and_comes_once(battered, name):
    battered.assert_whole(name)


def test_a_battered_crawl_ends_cleanly(battered):
    assert (battered.run.code, "Traceback" in battered.run.log) == (0, False), battered.run.log
    assert (battered.left, list(battered.temporary.iterdir())) == ([], [])


def test_a_page_that_always_kills_the_browser_is_given_up_alone(tmp_path, server):
    crawl, others = Crawl(tmp_path, server), [f"other{number}" for number in range(4)]

    def answer(seen):
        if name_in(seen) == "deadly":
            crawl.send("browser", signal.SIGKILL)
        time.sleep(0.1)
        return f"{name_in(seen)} {seen.query['n']}"

    server["/api/*"] = answer
    crawl.start(" ".join([*others[:2], "deadly", *others[2:]]), RETRY_TIMES=2)
    run = crawl.finish()
    for name in others:
        crawl.assert_whole(name)
    assert [item.get("failure") for item in crawl.items("deadly")] == ["BrowserCrashed"]
    assert Counter(seen.path for seen in server.seen)["/page/deadly"] == 3
    assert [line for line in run.log.splitlines() if "WARNING" in line and "/page/deadly" in line]
    assert (run.code, crawl.left, list(crawl.temporary.iterdir())) == (0, [], [])


def start_endless(tmp_path, server):
    crawl = Crawl(tmp_path, server)
    server["/"] = PAGER.replace("n < 3", "true")
    server["/api/*"] = lambda seen: time.sleep(0.05) or f"part {seen.query['n']}"
    crawl.process = crawl.project.start("crawl", "site", "-a", f"url={server.url}")
    wait_until(lambda: len(server.requests_to("/api")) > 3)
    crawl.descendants()
    return crawl


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_stopped_crawl_stores_what_it_has_and_leaves_nothing(tmp_path, server, name):
    crawl = start_endless(tmp_path, server)
    crawl.process.send_signal(signal.Signals[name])
    if name == "SIGINT":  # a terminal sends it to the whole foreground group
        crawl.send("driver", signal.SIGINT)
    run = crawl.finish()
    stored = rows(crawl.project.store, "SELECT text, stop_reason FROM states ORDER BY state_index")
    assert stored[1:3] == [("part 2", "shutdown"), ("part 3", "shutdown")], run.log
    assert (crawl.left, list(crawl.temporary.iterdir()), "Traceback" in run.log) == ([], [], False)


def test_a_killed_crawl_leaves_no_process(tmp_path, server):
    crawl = start_endless(tmp_path, server)
    crawl.process.kill()
    assert (crawl.finish().code, crawl.left) == (-signal.SIGKILL, [])
