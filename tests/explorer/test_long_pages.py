"""A page that is cut short keeps what it had, and the next visit goes on from there."""

import json
import time
from collections import Counter
from contextlib import suppress

import pytest
from sqlalchemy.exc import DBAPIError

from ajaxspider import AjaxError
from tests.support.databases import query
from tests.support.long_lists import Table
from tests.support.running import wait_until
from tests.support.server import page

pytest_plugins = ["tests.support.databases"]
pytestmark = pytest.mark.browser

PAGER = """
let at = 0;
async function turn(to) {
  const answer = await (await fetch(`/api?page=${to}`)).json();
  at = to;
  list.innerHTML = answer.rows.map(row => `<p>${row}</p>`).join("");
  const numbers = NUMBERS.filter(number => number > 0 && number <= answer.last);
  bar.innerHTML = numbers.map(number => `<button onclick=turn(${number})>${number}</button>`).join("")
    + (at < answer.last ? "<button onclick=turn(at+1)>Next</button>" : "");
}
turn(1)"""


def serve_pager(server, rows, numbers="[]"):
    """``rows`` may be changed between crawls."""
    server["/"] = page("<h1>Thread</h1><div id=list></div><div id=bar></div>", PAGER.replace("NUMBERS", numbers))
    server["/api"] = lambda seen: {"rows": rows[2 * int(seen.query["page"]) - 2 :][:2], "last": len(rows) // 2}


def remarks(pages, word="Remark"):
    return [f"{word} {number} of a thread that goes on" for number in range(2 * pages)]


def stored(project, **settings):
    pages = project.scrapy("export", **settings).out.splitlines()
    return Counter(line for row in pages for line in json.loads(row)["text"].split("\n") if "of a thread" in line)


def test_retries_go_on_to_the_end_and_call_back_once_for_each_page(project, server):
    serve_pager(server, rows := remarks(25))
    runs = [project.crawl(server.url, AJAX_MAX_STATES=10, **more) for more in ({}, *[{"AJAX_RUN": "retry"}] * 2)]
    assert [run.items[0]["stop_reason"] for run in runs] == ["max_states", "max_states", "exhausted"], runs[-1].log
    assert Counter(line for run in runs for line in run.text.split("\n") if "of a thread" in line) == Counter(rows)
    assert stored(project) == Counter(rows)


def test_a_pager_with_numbers_is_turned_straight_to_its_page(project, server):
    serve_pager(server, rows := remarks(50), "[at + 1, at + 10]")
    project.crawl(server.url, AJAX_MAX_STATES=41)
    server.seen.clear()
    project.crawl(server.url, AJAX_MAX_STATES=41, AJAX_RUN="retry")
    assert stored(project) == Counter(rows)
    assert len(server.requests_to("/api")) < 25


def test_pages_that_a_far_number_skipped_are_not_left_out(project, server):
    """Half-way through its limit a pager gives the other controls their turn."""
    serve_pager(server, rows := remarks(45), "[at + 1, at + 12]")
    project.crawl(server.url, AJAX_MAX_STATES=12)
    for _ in range(2):
        project.crawl(server.url, AJAX_MAX_STATES=20, AJAX_RUN="retry")
    assert stored(project) == Counter(rows)


def test_a_long_pager_is_not_gone_through_again_by_its_numbers(project, server):
    serve_pager(server, remarks(70), "[at + 1, at + 10]")
    run = project.crawl(server.url, AJAX_MAX_STATES=100)
    assert run.items[0]["stop_reason"] == "exhausted"
    assert len(server.requests_to("/api")) < 80


def test_a_page_that_has_changed_starts_again(project, server):
    serve_pager(server, rows := remarks(15))
    project.crawl(server.url, AJAX_MAX_STATES=10)
    earlier, rows[:] = rows[:22], remarks(15, "Another")
    project.crawl(server.url, AJAX_RUN="retry")
    assert stored(project) == Counter(earlier + rows)


@pytest.mark.timeout(900)
def test_a_pager_of_3000_survives_two_kills_and_ends_with_each_row_once(project, server, empty_store):
    """With default limits, and no retry. Its numbers pass through those that look like years."""
    serve_pager(server, rows := remarks(3000), "[at + 1, at + 50]")
    project.store = empty_store

    def kill_after(pages):
        process = project.start("crawl", "site", "-a", f"url={server.url}")
        try:
            wait_until(lambda: last_stored(empty_store) >= pages)
        finally:
            process.kill()
        project.finish(process)
        assert set(stored(project)) >= set(rows[: 2 * pages])

    kill_after(5)
    kill_after(last_stored(empty_store) + 3)
    run = project.crawl(server.url)
    assert run.items[-1]["stop_reason"] == "exhausted", run.log
    assert stored(project) == Counter(rows)


def last_stored(store):
    time.sleep(0.5)
    with suppress(AjaxError, DBAPIError):  # the store is not there yet
        return query(store, "SELECT count(*) FROM states")[0][0]
    return 0


def test_the_summary_and_status_count_the_rows_against_the_total(project, server):
    Table(server, 200)
    short = project.crawl(server.url, AJAX_MAX_STATES=2)
    assert "Complete?     No: 60 of the 200 rows that the site states; 1 page not read to the end" in short.log
    assert "Complete No: 60 of the 200 rows that the site states" in project.scrapy("status").out
    whole = "Yes: 200 of the 200 rows that the site states"
    assert whole in project.crawl(server.url, AJAX_RUN="retry").log and whole in project.scrapy("status").out
    server.seen.clear()
    assert "Complete?     Yes: 200 of the 200 rows that the site states" in project.crawl(server.url).log
    assert [seen.query["page"] for seen in server.requests_to("/api")] == [str(n) for n in range(1, 11)]
