import re

import pytest

from ajaxspider.demo.netease import Netease
from ajaxspider.demo.server import Replica
from tests.direct.sites import word
from tests.support.server import Answer, page
from tests.support.stored import records

pytestmark = pytest.mark.browser

POSTS = 20
SCRIPT = """let n = 0;
const post = body => fetch('/comments', {method: 'POST', body: new URLSearchParams(body)}).then(r => r.json());
const unfold = async (button, id) => button.outerHTML = `<p>${await (await fetch('/replies?of=' + id)).json()}`;
(next.onclick = async () => {
  const {rows, more} = await post({thread: list.dataset.thread, page: ++n});
  list.innerHTML = rows.map(row => `<div class=row><p>${row.text}</p>` +
    (row.replies ? `<button onclick="unfold(this, ${row.id})">Show replies</button>` : '') + '</div>').join('');
  next.hidden = !more;
})()"""


def count(run, stat):
    return int(found[1]) if (found := re.search(rf"'ajax/{stat}': (\d+)", run.log)) else 0


@pytest.fixture
def words(server):
    """A blog whose comments need a cookie, and of which one late post has replies."""

    def rows(post, number):
        ids = [100 * post + 10 * number + n for n in range(3)]
        return [{"id": id, "text": word(id), "replies": int(id == 1511)} for id in ids]

    def comments(seen):
        post, number = map(int, re.findall(r"\d+", seen.body.decode()))
        found = {"rows": rows(post, number), "more": number <= post % 2}
        return found if seen.headers["Cookie"] == "visit=1" else Answer(status=403)

    links = "".join(f"<a href=/post/{word('slug', post)}>Read</a> " for post in range(POSTS))
    server["/"] = Answer(links, headers={"Set-Cookie": "visit=1"})
    for post in range(POSTS):
        body = f"<h1>{word('title', post)}</h1><div id=list data-thread=t{post}></div><button id=next>Next</button>"
        server[f"/post/{word('slug', post)}"] = page(body, SCRIPT)
    server["/comments"], server["/replies"] = comments, [word("reply")]
    pages = [(post, number) for post in range(POSTS) for number in range(1, 2 + post % 2)]
    return [word("reply"), *(row["text"] for each in pages for row in rows(*each))]


def test_most_pages_need_no_browser_nothing_is_lost_and_a_later_run_knows_the_recipe(project, server, words):
    run = project.crawl(server.url, AJAX_ENGINE="api")
    assert [it for it in words if it not in run.text] == []
    assert count(run, "engine/api") >= POSTS / 2
    assert "Paged by page: first 1, then 1 more each time" in run.log
    again = project.crawl(server.url, AJAX_ENGINE="api")
    assert [it for it in words if it not in again.text] == []
    assert count(again, "engine/api") > count(run, "engine/api")


def test_a_task_with_selectors_over_rendered_markup_keeps_the_browser(project, server, words):
    (project.folder / "tasks").mkdir()
    task = f"start_urls = '{server.url}'\nmax_pages = 8\n[[records]]\nname = 'row'\ncss = '.row'\nfields.text = 'p'"
    (project.folder / "tasks/job.toml").write_text(task)
    run = project.scrapy("crawl", "job", AJAX_ENGINE="api")
    assert "need selectors over rendered markup" in run.log
    assert (count(run, "engine/api"), len(records(project.store, "row")) >= 21) == (0, True)


def test_the_netease_replica_gives_every_comment(project):
    news = Netease(articles=14)
    with Replica(news) as replica:
        run = project.scrapy("crawl", "netease_comments", "-a", f"url={replica.url}", AJAX_ENGINE="api")
    wanted = sorted(number for article in news.articles.values() for number in article.comments)
    assert sorted(it["comment_id"] for it in records(project.store, "ArticleCommentItem")) == wanted
    assert (count(run, "engine/api") > 0, replica.writes) == (True, [])


def test_explore_tells_the_api_in_words(project, server, words):
    server["/comments"] = lambda seen: {"rows": [{"text": word(seen.body)}], "more": seen.body.endswith(b"=1")}
    out = project.scrapy("explore", f"{server.url}/post/{word('slug', 7)}").out
    told = [f"POST {server.url}/comments", "thread: <div list> data-thread", "while more is set", "Shown: rows[].text"]
    assert [line for line in told if line not in out] == []
