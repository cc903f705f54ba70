import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from ajaxspider.crawl.extensions.progress import progress_line, summary

STATS = {
    "ajax/pages": 1200,
    "ajax/states": 3400,
    "ajax/actions": 1,
    "ajax/stop/exhausted": 1197,
    "ajax/stop/timeout": 3,
    "ajax/refused/read_only": 40,
    "ajax/dropped/robots": 2,
    "ajax/dropped/duplicate": 900,
    "ajax/stored/pages": 1200,
    "ajax/stored/states": 3390,
    "ajax/frontier/waiting": 7,
    "ajax/frontier/failed": 1,
    "ajax/store": "sqlite:////my data/a.db",
    "finish_reason": "shutdown",
}
# It lasts until the progress line has been drawn or logged, however slow the machine is.
SPIDER = """
import asyncio, logging, scrapy

class Counting(scrapy.Spider):
    name = "counting"

    async def start(self):
        self.crawler.stats.set_value("ajax/pages", 2)
        self.crawler.stats.set_value("ajax/states", 5)
        await asyncio.sleep(0.3)
        await asyncio.sleep(0.01)
        self.logger.warning("between the lines")
        logging.getLogger("scrapy.crawler").info("Received SIGINT")
        yield {"done": True}
"""


def test_the_line():
    assert (
        progress_line(STATS, 61.4, 3725) == "1,200 pages done, 7 waiting, 3,400 states, 61 pages/min, 1 failed, 1:02:05"
    )


def test_the_line_without_the_frontier():
    stats = {"ajax/pages": 1, "scheduler/enqueued": 9, "scheduler/dequeued": 5, "retry/max_reached": 2}
    assert progress_line(stats, 0, 0) == "1 page done, 4 waiting, 0 states, 0 pages/min, 2 failed, 0:00:00"


def test_the_summary():
    assert summary("blog", STATS, 65, name_store=True).splitlines() == [
        "Crawl of blog stopped (shutdown) after 0:01:05: 1,200 pages, 3,400 states, 1 action",
        "  Complete?     No: 7 URLs still to visit; the same command goes on with them",
        "  Stored        1,200 pages, 3,390 states",
        "  In            sqlite:////my data/a.db",
        "  Incomplete    7 waiting, 3 timeout, 1 failed",
        "  Left alone    40 that may write",
        "  Not followed  2 by robots.txt",
        "  Tables        scrapy tables -s 'AJAX_STORE=sqlite:////my data/a.db'",
        "  Next          scrapy report -s 'AJAX_STORE=sqlite:////my data/a.db'",
    ]


@pytest.mark.parametrize(
    ("stats", "more", "answer"),
    [
        ({}, {"Held back": ""}, "Yes"),
        ({"ajax/stop/timeout": 1}, {}, "No: 1 page not read to the end"),
        ({"finish_reason": "closespider_timeout"}, {}, "No: it was stopped"),
        (
            {"ajax/skipped/browser": 4},
            {},
            "Not certain: 4 pages not rendered",
        ),
        ({"ajax/rows/seen": 95, "ajax/rows/stated": 100}, {}, "Not certain: 95 of the 100 rows that the site states"),
        ({"ajax/skipped/controls": 4}, {}, "Not certain"),
        ({}, {"Not visited": "3 URLs"}, "Not certain"),
        ({}, {"Held back": "GET /renew"}, "Not certain"),
    ],
)
def test_the_summary_opens_with_whether_anything_may_be_missing(stats, more, answer):
    lines = summary("blog", {"ajax/stop/exhausted": 9} | stats, 1, False, more).splitlines()
    assert lines[1].startswith(f"  Complete?     {answer}")


def test_a_log_gets_periodic_lines_and_ends_with_the_summary(project):
    run = project.run_spider(SPIDER, LOGSTATS_INTERVAL=0.1)
    assert "INFO: counting: 2 pages done, 0 waiting, 5 states" in run.log
    assert "Crawl of counting finished in" in run.log.rpartition("INFO: ")[2]
    assert "Dumping Scrapy stats" in run.log
    assert "Enabled" not in run.log
    assert "Overridden" not in run.log
    assert "Received SIGINT" in run.log
    assert "\x1b" not in run.log


def test_the_line_counts_the_states_and_rows_of_a_page_that_is_still_being_read(project):
    progressed = """from ajaxspider import Exploration
        from ajaxspider.crawl.signals import page_progressed
        from ajaxspider.page.exploration import RowCount
        where = {"first_state": 30, "row_counts": (RowCount("list", 660, 2000),)}
        request, part = scrapy.Request("data:,"), Exploration("", 200, [None] * 3, "shutdown", "", **where)
        self.crawler.signals.send_catch_log(page_progressed, request=request, exploration=part)
        await asyncio.sleep(0.3)"""
    spider = SPIDER.replace("await asyncio.sleep(0.3)", progressed)
    log = project.run_spider(spider, LOGSTATS_INTERVAL=0.1, AJAX_STORE="").log
    assert "660 of 2,000 rows, 2 pages done, 0 waiting, 38 states" in log


def test_a_terminal_gets_a_live_line_that_makes_way_for_the_log(project):
    (project.folder / "spider.py").write_text(SPIDER)
    arguments = [sys.executable, "-m", "scrapy", "runspider", "spider.py", f"--set=AJAX_STORE={project.store}"]
    screen, terminal = pty.openpty()
    environment = project.environment | {"TERM": "xterm"}
    with subprocess.Popen(arguments, cwd=project.folder, env=environment, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux's way of saying that the other end has closed
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    text = shown.decode()
    assert process.returncode == 0
    assert re.search(r"\x1b\[Kcounting: 2 pages done, 0 waiting[^\n\r]*\r\x1b\[K\r[^\r]*between the lines", text)
    assert "pages done" not in text.partition("Crawl of counting finished in")[2]
    assert "Complete?     Yes" in text
    assert "Dumping Scrapy stats" not in text
