"""Whole crawls on the frontier: fates, kills, several workers and faults of the database."""

import json
import os
import signal
import sqlite3
import textwrap
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from tests.support.databases import PASSWORD, PostgreSQL, query
from tests.support.running import Project
from tests.support.server import Answer, page

pytest_plugins = ["tests.support.databases"]

PAGES = 120
FRONTIER = {"SCHEDULER": "ajaxspider.FrontierScheduler", "ROBOTSTXT_OBEY": False}
TREE_SPIDER = """
    import scrapy
    from ajaxspider import PageItem

    class Tree(scrapy.Spider):
        name = "tree"
        start_urls = ["{url}/start"]

        def parse(self, response):
            yield response.follow("/page/0", self.page, cb_kwargs=dict(number=0))

        def page(self, response, number):
            yield PageItem(response.url, "", response.css("p::text").get(), response.url)
            yield dict(_key=number, depth=response.meta["depth"])
            for href in response.css("a::attr(href)").getall():
                yield response.follow(href, self.page, cb_kwargs=dict(number=int(href.split("/")[-1])))
"""


class Tree:
    """A site whose pages link to their children and to the root. ``on_request`` gets the number of each request."""

    def __init__(self, server):
        self.server = server
        self.on_request = lambda count: None
        self.count = 0
        self.lock = threading.Lock()
        server["/start"] = page("")
        server["/page/*"] = self.answer

    def answer(self, seen):
        with self.lock:
            self.count += 1
            self.on_request(self.count)
        time.sleep(0.02)
        number = int(seen.path.split("/")[-1])
        links = (child for child in (0, *range(3 * number + 1, 3 * number + 4)) if child < PAGES)
        return page(f"<p>text {number}</p>" + "".join(f"<a href=/page/{child}>x</a>" for child in links))

    def start(self, project, prelude="", **settings):
        return project.start_spider(self.spider(prelude), **FRONTIER, **settings)

    def crawl(self, project, prelude="", **settings):
        return project.run_spider(self.spider(prelude), **FRONTIER, **settings)

    def spider(self, prelude):
        return textwrap.dedent(prelude) + textwrap.dedent(TREE_SPIDER).format(url=self.server.url)

    def fetches(self):
        return Counter(seen.path for seen in self.server.requests_to("/page/"))

    def assert_stored_once(self, store):
        assert sorted(query(store, "SELECT text FROM states")) == sorted((f"text {n}",) for n in range(PAGES))
        assert query(store, "SELECT count(*) FROM passages") == [(PAGES,)]
        records = {
            int(key): json.loads(data) for key, data in query(store, "SELECT key, CAST(data AS text) FROM records")
        }
        assert records == {number: {"depth": depth(number)} for number in range(PAGES)}
        assert query(store, "SELECT fate, count(*) FROM clean_urls GROUP BY fate") == [("done", PAGES + 1)]
        assert query(store, "SELECT count(finished_at) FROM crawls") == [(1,)]


def depth(number):
    return 1 + depth((number - 1) // 3) if number else 1


def done_paths(store):
    return {"/" + url.split("/", 3)[3] for (url,) in query(store, "SELECT url FROM clean_urls WHERE fate = 'done'")}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def tree(server):
    return Tree(server)


@pytest.fixture
def workers(tmp_path):
    """Makes projects that share a store. Whatever they started is ended with the test."""

    class Member(Project):
        def start(self, *arguments, **settings):
            process = super().start(*arguments, **settings)
            processes.callback(process.kill)
            return process

    def make(count, store):
        members = [Member(tmp_path / f"worker{number}") for number in range(count)]
        for member in members:
            member.folder.mkdir()
            member.store = store
        return members

    with ExitStack() as processes:
        yield make


def test_kills_at_several_points_lose_no_page_and_then_a_new_run_begins(project, tree):
    for point, blow in [(1, signal.SIGKILL), (30, signal.SIGKILL), (70, signal.SIGINT), (110, signal.SIGKILL)]:
        done, before = done_paths(project.store), tree.fetches()
        process = tree.start(project)
        tree.on_request = lambda count, pid=process.pid, point=point, blow=blow: count == point and os.kill(pid, blow)
        run = project.finish(process)
        assert run.code == (0 if blow == signal.SIGINT else -blow)
        assert done.isdisjoint(tree.fetches() - before)
        if blow == signal.SIGINT:
            assert done_paths(project.store) >= set(tree.fetches() - before)
    assert "interrupted" in project.scrapy("status").out

    done, before = done_paths(project.store), tree.fetches()
    assert "Resuming run" in tree.crawl(project).log
    assert set((tree.fetches() - before).values()) == {1}
    assert done.isdisjoint(tree.fetches() - before)
    tree.assert_stored_once(project.store)

    # With little room in memory, the links go through the table.
    small = """
        from ajaxspider.crawl.frontier import sync, scheduler
        scheduler.MAX_SEEN = scheduler.MAX_REQUESTS = sync.MAX_REQUESTS = sync.MAX_UNWRITTEN = 3
    """
    before = tree.fetches()
    again = tree.crawl(project, small)
    assert "Resuming" not in again.log
    assert list((tree.fetches() - before).values()) == [1] * PAGES
    assert len(again.items) == 2 * PAGES
    assert "'ajax/stored/states': 0" in again.log
    tree.assert_stored_once(project.store)


FATES_SPIDER = """
    import scrapy
    from ajaxspider import Link

    class Picky:
        def process_item(self, item):
            return item | dict(share=1 / item["parts"])

    class Fates(scrapy.Spider):
        name = "fates"
        start_urls = ["{url}/", "{url}/"]
        custom_settings = dict(ITEM_PIPELINES={{Picky: 1}}, RETRY_TIMES=1, ROBOTSTXT_OBEY=True)

        def parse(self, response):
            for path in "/flaky", "/down", "/moved", "/private", "/bad-item":
                yield response.follow(path, self.item)
            yield response.follow("/missing", self.item, errback=self.on_error)
            yield response.follow("/bad-callback", self.crash)
            yield response.follow("/lambda", lambda response: self.item(response))
            yield response.follow("/secret", self.item, headers=dict(Authorization="hunter2"))
            yield scrapy.Request("{closed}/refused", meta=dict(dont_obey_robotstxt=True))
            yield response.follow("/delete?id=1", meta=dict(ajax_link=Link("{url}/delete?id=1", "Delete")))

        def item(self, response):
            yield dict(url=response.url, parts=int("bad" not in response.url))

        def on_error(self, failure):
            yield dict(url=f"errback {{failure.value.response.status}}", parts=1)

        def crash(self, response):
            raise KeyError("price")
"""


def test_every_url_has_a_fate_and_failures_can_be_queued_again(project, server, other_server, empty_store):
    project.store = empty_store
    other_server.__exit__()
    server["/*"] = page("")
    server["/robots.txt"] = Answer("User-agent: *\nDisallow: /private", "text/plain")
    server["/flaky"] = lambda seen: Answer(status=503 if len(server.requests_to("/flaky")) == 1 else 200)
    server["/down"] = Answer(status=500)
    server["/missing"] = Answer(status=404)
    server["/moved"] = Answer(status=302, headers={"Location": "/new"})
    source = FATES_SPIDER.format(url=server.url, closed=other_server.url)
    settings = {"SCHEDULER": FRONTIER["SCHEDULER"]}
    run = project.run_spider(source, **settings)

    def fates():
        rows = query(empty_store, "SELECT url, fate, reason FROM clean_urls")
        return sorted(("/" + url.split("/", 3)[3], fate, reason.split(":")[0]) for url, fate, reason in rows)

    assert fates() == [
        ("/", "done", ""),
        ("/", "done", ""),
        ("/bad-callback", "failed", "KeyError"),
        ("/bad-item", "failed", "ZeroDivisionError"),
        ("/delete?id=1", "dropped", "read_only"),
        ("/down", "failed", "HTTP 500"),
        ("/flaky", "done", ""),
        ("/lambda", "done", ""),
        ("/missing", "failed", "HTTP 404"),
        ("/moved", "done", "redirected to http"),
        ("/new", "done", ""),
        ("/private", "dropped", "robots"),
        ("/refused", "failed", "DownloadConnectionRefusedError"),
        ("/secret", "done", ""),
    ]
    got = sorted(item["url"].removeprefix(server.url) for item in run.items)
    assert got == ["/flaky", "/lambda", "/new", "/secret", "errback 404"]
    assert [seen.headers["Authorization"] for seen in server.requests_to("/secret")] == ["hunter2"]
    assert "hunter2" not in str(query(empty_store, "SELECT * FROM clean_urls"))
    assert PASSWORD not in run.log
    assert "cannot be resumed: <lambda> is not a method" in run.log

    status = project.scrapy("status", "--limit", 9).out
    assert "0 waiting, 7 done, 0 incomplete, 5 failed, 2 dropped" in status
    assert f"{server.url}/down  HTTP 500" in status

    server["/down"] = page("")
    server.seen.clear()
    project.run_spider(source, AJAX_RUN="retry", **settings)
    assert {seen.path for seen in server.seen} == {"/robots.txt", "/bad-callback", "/bad-item", "/down", "/missing"}
    assert ("/down", "done", "") in fates()


COPYING_SPIDER = """
    import scrapy
    from scrapy.downloadermiddlewares.retry import get_retry_request

    class Copying(scrapy.Spider):
        name = "copying"

        @classmethod
        def update_settings(cls, settings):
            class Watcher:
                def process_request(self, request):
                    request.to_dict()

            settings["DOWNLOADER_MIDDLEWARES"][Watcher] = 1

        async def start(self):
            yield scrapy.Request(self.url)

        def parse(self, response):
            yield dict(errback=response.request.to_dict(spider=self)["errback"])
            if "retry_times" not in response.meta:
                yield get_retry_request(response.request, spider=self)
"""


def test_a_request_is_left_as_the_spider_made_it_and_a_callbacks_retry_keeps_its_row(project, server):
    server["/"] = page("")
    run = project.run_spider(COPYING_SPIDER, "-a", f"url={server.url}/", **FRONTIER)
    assert run.items == [{"errback": None}] * 2
    assert query(project.store, "SELECT fate FROM clean_urls") == [("done",)]


def test_a_request_without_a_stored_form_is_not_lost_in_silence(project, server):
    source = f"""
        import scrapy

        class Lambdas(scrapy.Spider):
            name = "lambdas"

            async def start(self):
                yield scrapy.Request("{server.url}/index")
                yield scrapy.Request("{server.url}/slow/start", lambda response: dict(url=response.url))

            def parse(self, response):
                yield response.follow("/slow/link", lambda response: None)
    """
    killed = threading.Event()
    server["/index"] = page("")
    server["/slow/*"] = lambda seen: killed.wait(60) and page("")
    (project.folder / "spider.py").write_text(textwrap.dedent(source))
    process = project.start("runspider", "spider.py", **FRONTIER)
    try:
        wait_until(lambda: "/index" in done_paths(project.store))
    finally:
        process.kill()
        process.wait()
        killed.set()
    run = project.run_spider(source, **FRONTIER)
    assert run.items == [{"url": f"{server.url}/slow/start"}]
    assert "1 request could not be resumed" in run.log
    (status,) = map(json.loads, project.scrapy("status", "--json").out.splitlines())
    assert [failure["url"] for failure in status["failures"]] == [f"{server.url}/slow/link"]
    assert (status["state"], status["fates"]["done"]) == ("finished", 2)


@pytest.mark.services
def test_three_workers_share_a_crawl_and_take_over_from_a_killed_one(postgresql, workers, tree):
    store = postgresql.new_database()
    members = workers(3, store)
    with tree.lock:
        processes = [tree.start(member) for member in members]
        wait_until(lambda: query(store, "SELECT count(*) FROM workers") == [(3,)])
        tree.on_request = lambda count: count == 50 and processes[0].kill()
    runs = [member.finish(process) for member, process in zip(members, processes, strict=True)]
    assert [run.code for run in runs] == [-signal.SIGKILL, 0, 0]
    assert all(run.items for run in runs[1:])
    tree.assert_stored_once(store)
    # Only what the killed worker had fetched may be fetched again, so the other two have nothing in common.
    first, second = ({item["url"] for item in run.items if "url" in item} for run in runs[1:])
    assert first.isdisjoint(second)
    assert max(tree.fetches().values()) <= 2


@pytest.mark.services
def test_the_hosts_pace_holds_across_workers(postgresql, workers, server):
    source = f"""
        import scrapy

        class Paced(scrapy.Spider):
            name = "paced"
            start_urls = ["{server.url}/start"]

            def parse(self, response):
                if response.url.endswith("start"):
                    yield from response.follow_all(f"/page/{{number}}" for number in range(16))
                yield dict(url=response.url)
    """
    store = postgresql.new_database()
    server["/start"] = lambda seen: wait_until(lambda: query(store, "SELECT count(*) FROM workers") == [(2,)]) or ""
    server["/page/*"] = page("")
    members, processes = workers(2, store), []
    pace = {"DOWNLOAD_DELAY": 0.2, "DOWNLOAD_DELAY_JITTER": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
    for member in members:
        (member.folder / "spider.py").write_text(textwrap.dedent(source))
        processes.append(member.start("runspider", "spider.py", "-O", member.feed, **FRONTIER, **pace))
    counts = [len(member.finish(process).items) for member, process in zip(members, processes, strict=True)]
    assert sum(counts) == 17
    assert min(counts) > 1
    # Two workers that each kept their own pace would need half as long.
    times = [seen.at for seen in server.requests_to("/page/")]
    assert max(times) - min(times) > 13 * 0.2


@pytest.mark.services
@pytest.mark.browser
def test_the_hosts_pace_holds_across_workers_for_the_requests_of_pages(postgresql, workers, server):
    source = f"""
        import scrapy

        class Paced(scrapy.Spider):
            name = "paced"
            start_urls = [f"{server.url}/page/{{number}}" for number in range(6)]
            ajax = True

            def parse(self, response):
                yield dict(text=response.state.text)
    """
    store, both_ready = postgresql.new_database(), threading.Barrier(2)
    script = "fetch('/ready.js').then(() => [1, 2, 3].forEach(n => fetch('/api/' + n + location.pathname)))"
    server["/page/*"] = page("<p>Words</p>", script)
    # Each worker's first page waits for the other's, so that their requests overlap.
    server["/ready.js"] = lambda seen: str(len(server.requests_to("/ready")) <= 2 and both_ready.wait(100))
    server["/api/*"] = []
    members, processes = workers(2, store), []
    pace = {"DOWNLOAD_DELAY": 0.25, "DOWNLOAD_DELAY_JITTER": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
    for member in members:
        (member.folder / "spider.py").write_text(textwrap.dedent(source))
        processes.append(member.start("runspider", "spider.py", "-O", member.feed, **FRONTIER, **pace))
    counts = [len(member.finish(process).items) for member, process in zip(members, processes, strict=True)]
    assert (sum(counts), min(counts) > 0) == (6, True)
    # Two workers that each kept their own pace would send their first three requests side by side.
    times = sorted(seen.at for seen in server.requests_to("/api/"))
    assert len(times) == 18
    assert times[5] - times[0] > 3.5 * 0.25


@pytest.mark.services
def test_a_crawl_waits_out_a_restart_of_the_database(workers, tree):
    with PostgreSQL() as database:
        (member,) = workers(1, database.new_database())
        tree.on_request = lambda count: count == 40 and database.stop()
        process = tree.start(member)
        wait_until(lambda: tree.count > 0 and "Waiting for the store" in (member.folder / "log.txt").read_text())
        with tree.lock:
            database.start()
        assert member.finish(process).code == 0
        tree.assert_stored_once(member.store)


def test_tasks_share_a_file_and_wait_out_a_lock(workers, tree, other_server, tmp_path):
    members = workers(2, f"sqlite:///{tmp_path}/store.db")
    impatient = "from ajaxspider.store import database\ndatabase.LOCK_SECONDS = 1\n"
    with tree.lock, (other := Tree(other_server)).lock:
        processes = [site.start(member, impatient) for site, member in zip((tree, other), members, strict=True)]
        wait_until(lambda: tree.server.seen and other_server.seen)
        locker = sqlite3.connect(tmp_path / "store.db")
        locker.execute("BEGIN IMMEDIATE")
    with closing(locker):
        wait_until(lambda: all("database is locked" in (each.folder / "log.txt").read_text() for each in members))
    assert [member.finish(process).code for member, process in zip(members, processes, strict=True)] == [0, 0]
    per_crawl = "SELECT count(*) FROM states JOIN pages ON pages.id = page_id GROUP BY crawl_id"
    assert query(members[0].store, per_crawl) == [(PAGES,), (PAGES,)]


def test_a_full_disk_stops_the_crawl_and_nothing_unstored_is_done(project, tree):
    # SQLite reports this limit as it does a full disk.
    query(project.store, "SELECT 1")
    size = query(project.store, "PRAGMA page_count")[0][0]
    limit = f"""
        from sqlalchemy import Engine, event
        event.listen(Engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count = {size + 20}"))
    """
    run = tree.crawl(project, limit)
    assert run.code == 1
    assert run.log.count("] ERROR: ") == 1
    assert "database or disk is full" in run.log
    assert "Traceback" not in run.log
    stored = {"/page/" + text.split()[1] for (text,) in query(project.store, "SELECT text FROM states")}
    assert stored >= done_paths(project.store) - {"/start"} != set()
    assert tree.crawl(project).code == 0
    tree.assert_stored_once(project.store)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"AJAX_STORE": "sqlite:///spider.py/store.db"}, "Cannot open the store"),
        ({"AJAX_STORE": "store", "SCHEDULER": "scrapy.core.scheduler.Scheduler"}, "not a database URL"),
        ({"AJAX_RUN": "again"}, "must be one of resume, new, retry"),
    ],
)
def test_a_bad_store_is_one_line_before_any_request(project, server, settings, message):
    run = project.run_spider(TREE_SPIDER.format(url=server.url), **FRONTIER | settings)
    assert (run.code, run.log.count("] ERROR: "), server.seen) == (1, 1, [])
    assert message in run.log
    assert "Traceback" not in run.log


def test_items_are_stored_without_the_frontier_and_fetch_leaves_the_store_alone(project, tree, server):
    assert "<title>" in project.scrapy("fetch", f"{server.url}/start", **FRONTIER).out
    assert not (project.folder / "store.db").exists()
    project.run_spider(TREE_SPIDER.format(url=server.url), SCHEDULER="scrapy.core.scheduler.Scheduler")
    counts = ", ".join(f"(SELECT count(*) FROM {table})" for table in ("states", "records", "clean_urls"))
    assert query(project.store, f"SELECT {counts}, run, finished_at IS NOT NULL FROM crawls") == [
        (PAGES, PAGES, 0, 1, 1)
    ]


def test_an_incomplete_page_is_named_and_one_cut_off_by_shutdown_is_queued_again(project, server):
    source = f"""
        import scrapy
        from ajaxspider import AjaxResponse, Exploration, State

        class Explorer:
            def process_response(self, request, response):
                page = Exploration(request.url, 200, [State(0, request.url, "", "text")], response.text, "chromium")
                return AjaxResponse(request.url, exploration=page)

        class Stops(scrapy.Spider):
            name = "stops"
            start_urls = ["{server.url}/long"]
            custom_settings = dict(DOWNLOADER_MIDDLEWARES={{Explorer: 1}})

            def parse(self, response):
                if response.exploration.stop_reason == "shutdown":
                    raise scrapy.exceptions.CloseSpider("shutdown")
                yield response.follow("/last")
    """
    server["/long"] = "timeout"
    for stop_reason, fate in ("shutdown", "waiting"), ("exhausted", "done"):
        server["/last"] = stop_reason
        project.run_spider(source, **FRONTIER)
        fates = query(project.store, "SELECT fate, reason FROM clean_urls ORDER BY id")
        assert fates == [("incomplete", "timeout"), (fate, "")]
        assert query(project.store, "SELECT stop_reason FROM pages ORDER BY id") == [("timeout",), (stop_reason,)]
    assert [seen.path for seen in server.seen] == ["/long", "/last", "/last"]


@pytest.mark.services
def test_urls_behind_an_unreachable_robots_txt_hold_up_no_worker_and_can_be_retried(postgresql, workers, server):
    source = f"""
        import scrapy

        class Waiting(scrapy.Spider):
            name = "waiting"
            start_urls = [f"{server.url}/{{number}}" for number in range(40)]

            def parse(self, response):
                yield {{"text": response.url}}
    """
    store, joined = postgresql.new_database(), threading.Event()
    server["/*"] = page("")
    server["/robots.txt"] = lambda seen: joined.wait(60) and Answer(status=503)
    members = workers(2, store)
    processes = [member.start_spider(source, RETRY_TIMES=0) for member in members]
    wait_until(lambda: len(server.requests_to("/robots.txt")) == 2)
    joined.set()
    for member, process in zip(members, processes, strict=True):
        member.finish(process, timeout=60)
    assert query(store, "SELECT fate, count(*) FROM clean_urls GROUP BY fate") == [("failed", 40)]
    server["/robots.txt"] = Answer(status=404)
    assert len(members[0].run_spider(source, AJAX_RUN="retry").items) == 40
