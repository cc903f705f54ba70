import json

import pytest

from tests.support.server import Answer, page
from tests.support.stored import rows

pytestmark = pytest.mark.browser

SCRIPT = """go.onclick = async () => {
  const found = await (await fetch(`/api?q=${q.value}&day=${day.value}`)).json();
  list.innerHTML = found.map(row => `<li>${row} <a href=/notice>Details</a>`).join('');
}"""
TASK = """
start_urls = "%s"
[ajax]
steps = [
    { css = "#q", name = "word", text = { file = "words.txt" } },
    { css = "#day", name = "day", text = { from = 2026-01-01, to = 2026-01-02 } },
    "#go",
]
"""


def test_each_search_is_a_page_of_its_own_and_a_resumed_crawl_makes_the_rest(project, server):
    server["/"] = page("<input id=q><input id=day type=date><button id=go>Search</button><ul id=list></ul>", SCRIPT)
    server["/api"] = lambda seen: ["The same row", "Found {q} on {day}".format(**seen.query)]
    server["/notice"] = page("<p>A notice")
    (project.folder / "tasks").mkdir()
    (project.folder / "tasks/words.txt").write_bytes("关键词\r\n环保\r\n招标\r\n".encode("gbk"))
    (project.folder / "tasks/job.toml").write_text(TASK % server.url)
    stopped = project.scrapy("crawl", "job", "-O", project.feed, CLOSESPIDER_ITEMCOUNT=1, CONCURRENT_REQUESTS=1)
    resumed = project.scrapy("crawl", "job", "-O", project.feed)
    items = stopped.items + resumed.items
    assert stopped.items[0]["search"] not in [item["search"] for item in resumed.items]
    wanted = [{"word": word, "day": day} for word in ("环保", "招标") for day in ("2026-01-01", "2026-01-02")]
    for search in wanted:
        text = "".join(item["text"] for item in items if item["search"] == search)
        assert "The same row" in text and "Found {word} on {day}".format(**search) in text
    assert [(item["search"], item["stop_reason"]) for item in items if "A notice" in item["text"]] == [
        ({}, "exhausted")
    ]
    assert rows(project.store, "SELECT count(*) FROM states WHERE text LIKE '%The same row%'") == [(4,)]


def test_the_summary_gives_the_steps_for_a_plain_form_and_they_work(project, server):
    server["/"] = Answer(b"<form action=/find><input name=q><button>Go</button></form>", "text/html; charset=gbk")
    server["/find"] = lambda seen: page(f"<p>Results of {seen.target}")
    log = project.crawl(server.url).log
    option = log.partition("-a ajax='")[2].partition("'")[0]
    assert "Needs input" in log
    run = project.crawl(server.url, "-a", "ajax=" + option.replace('"KEYWORD"', json.dumps("环保")))
    assert [item["search"] for item in run.items if "q=%BB%B7%B1%A3" in item["text"]] == [{"input[name=q]": "环保"}]
    assert "Needs input" not in run.log


def test_a_form_that_posts_and_comes_back_empty_is_not_sent_again(project, server):
    form = "<form method=post action=/list><input name=keyword><input type=submit id=go value=Search></form>"
    server["/"], server["/list"] = page(form), lambda seen: page(f"{form}<p>Results of {seen.body.decode()}")
    steps = [{"css": "[name=keyword]", "text": ["tea"]}, "#go"]
    assert "keyword=tea" in project.crawl(server.url, "-a", f"ajax={json.dumps({'steps': steps})}").text
    assert {seen.body for seen in server.requests_to("/list")} == {b"keyword=tea"}
