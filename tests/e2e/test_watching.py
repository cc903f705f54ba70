"""AJAX_RUN=update: a second crawl finds what is new, and asks for little else."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from hashlib import sha1

import pytest

from tests.support.server import Answer, page
from tests.support.stored import rows

UPDATE = {"AJAX_RUN": "update"}
PAGER = """let n = 0;
    const go = () => fetch(`/api${location.pathname}?page=${++n}`).then(reply => reply.json()).then(found => {
        list.innerHTML = found.rows.map(row => `<li><p>${row.by} ${row.at}<p>${row.say}<p>顶[${row.up}]`).join('');
        next.disabled = !found.more });
    next.onclick = go; go()"""


def validated(make):
    """An answer with an ETag, or 304."""

    def answer(seen):
        tag = f'"{sha1((body := make(seen)).encode()).hexdigest()}"'
        if seen.headers["If-None-Match"] == tag:
            return Answer(status=304, headers={"ETag": tag})
        return Answer(body, headers={"ETag": tag, "Cache-Control": "max-age=0"})

    return answer


def exported(project, *arguments):
    return "\n".join(json.loads(line)["text"] for line in project.scrapy("export", *arguments).out.splitlines())


def asked_in(server, crawl):
    server.seen.clear()
    run = crawl()
    assert run.code == 0 and "Traceback" not in run.log, run.log
    return run, [seen.target for seen in server.seen if seen.path not in ("/robots.txt", "/favicon.ico")]


def comment(say, at):
    return {"by": "灯下客", "at": at, "say": say, "up": 1}


@pytest.mark.browser
def test_only_a_pager_that_is_newest_first_is_left_early(project, server):
    threads = {
        "/newest": [comment(f"newest {number} of many", f"{number + 1}小时前") for number in range(20)],
        "/oldest": [comment(f"oldest {number} of many", f"{21 - number}小时前") for number in range(20)],
        "/undated": [comment(f"undated {number} of many", "") for number in range(20)],
    }

    def api(seen):
        thread, start = threads[seen.path.removeprefix("/api")], 4 * (int(seen.query["page"]) - 1)
        return {"rows": thread[start : start + 4], "more": start + 4 < len(thread)}

    server["/api/*"] = api
    server["/"] = "".join(f"<a href={path}>{path}</a>" for path in threads)
    for path in threads:
        server[path] = validated(lambda _: page("<ul id=list></ul><button id=next>下一页</button>", PAGER))
    project.crawl(server.url)

    def update(round):
        for row in (*threads["/newest"], *threads["/oldest"]):
            row |= {"at": f"{round}天前", "up": 1 + round}
        threads["/newest"].insert(0, comment(f"fresh newest {round}", "3分钟前"))
        threads["/oldest"].append(comment(f"fresh oldest {round}", "3分钟前"))
        threads["/undated"].insert(0, comment(f"fresh undated {round}", ""))
        run, asked = asked_in(server, lambda: project.crawl(server.url, **UPDATE))
        assert sorted(exported(project, "--added").split("\n")) == sorted(
            f"fresh {path[1:]} {round}" for path in threads
        )
        assert "pages: 0 added, 3 changed, 1 unchanged" in run.log
        return [len({target for target in asked if target.startswith(f"/api{path}")}) for path in threads]

    assert update(1) == [2, 6, 6]
    # Now the undated one has shown where it grows, and the first has no dates left that would tell.
    assert update(2) == [2, 6, 2]
    lines = exported(project).split("\n")
    assert [lines.count(row["say"]) for thread in threads.values() for row in thread] == [1] * 66


@pytest.mark.parametrize("newest_first", [True, False])
def test_a_list_of_linked_pages_is_checked_whole_and_its_old_rows_are_no_news(project, server, newest_first):
    posts = list(range(30))

    def listing(seen):
        number, start = int(seen.query.get("page", 1)), datetime(2026, 1, 1)
        shown = sorted(posts, reverse=newest_first)[5 * number - 5 : 5 * number]
        items = (f"<li><a href=/post/{it}>Story number {it}</a> {start + timedelta(it):%Y-%m-%d}" for it in shown)
        numbers = (f"<a href=/?page={it}>{it}</a> " for it in range(2, (len(posts) + 4) // 5 + 1))
        return f"<h1>News</h1><ul>{''.join(items)}</ul><p>{''.join(numbers)}"

    server["/"] = validated(listing)
    server["/post/*"] = validated(lambda seen: f"<p>The text of {seen.path}.")
    project.crawl(server.url, AJAX_PARK=False)  # each post only repeats its address
    posts += [30, 31]
    run, asked = asked_in(server, lambda: project.crawl(server.url, **UPDATE))
    assert len(asked) == 7 + 32
    assert re.findall(r"text of /post/(\d+)", run.text) in (["30", "31"], ["31", "30"])
    assert re.search(r"'ajax/not_modified': 30\b", run.log)
    assert sorted(re.findall(r"Story number (\d+)", exported(project, "--added"))) == ["30", "31"]
    text = exported(project)
    assert all(f"text of /post/{post}." in text and f"Story number {post} " in text for post in posts)


def test_a_page_that_no_link_leads_to_is_checked_unless_it_is_quiet(project, server):
    server["/"], server["/old"] = "<p>Front <a href=/old>Old story</a>", "<p>The old story"
    project.crawl(server.url)
    server["/"], server["/old"] = "<p>Front", "<p>The old story<p>A correction"
    with closing(sqlite3.connect(project.folder / "store.db")) as store, store:
        store.execute("UPDATE passages SET first_seen = '2020-01-01 00:00:00.000000'")
    run, asked = asked_in(server, lambda: project.crawl(server.url, AJAX_QUIET_DAYS=7, **UPDATE))
    assert (asked, bool(re.search("Not checked +1 page: unchanged for long", run.log))) == (["/"], True)
    project.crawl(server.url, **UPDATE)
    assert exported(project, "--added") == "A correction"


def test_an_unchanged_page_still_leads_on_and_sitemap_dates_spare_requests(project, server):
    today = f"{datetime.now(UTC):%Y-%m-%d}"
    dates = {
        "/same": "2020-01-01",
        "/moved": "2020-01-01",
        "/today": today,
        "/month": today[:7],
        "/midnight": f"{today}T00:00:00Z",
    }
    texts = {path: f"<p>Page {path}" for path in (*dates, "/deep", "/more")} | {"/same": "<a href=/deep>Deep</a>"}
    server["/*"] = lambda seen: texts.get(seen.path)

    def sitemap(_):
        entries = (f"<url><loc>{server.url}{path}</loc><lastmod>{date}</lastmod></url>" for path, date in dates.items())
        return Answer(f"<urlset>{''.join(entries)}</urlset>", "text/xml")

    server["/map.xml"] = sitemap
    (task := project.folder / "tasks" / "watch.toml").parent.mkdir()
    task.write_text(f"sitemaps = ['{server.url}/map.xml']")
    project.scrapy("crawl", "watch")

    dates["/moved"], texts["/deep"] = "2020-01-02", "<p>Page /deep<p>news"
    task.write_text(f"start_urls = ['{server.url}/more']\n{task.read_text()}")
    _, asked = asked_in(server, lambda: project.scrapy("crawl", "watch", **UPDATE))
    assert sorted(asked) == ["/deep", "/map.xml", "/midnight", "/month", "/more", "/moved", "/today"]
    assert sorted(exported(project, "--added").split("\n")) == ["Page /more", "news"]
    assert rows(project.store, "SELECT run FROM crawls") == [(2,)]


@pytest.mark.browser
def test_the_http_cache_takes_a_304_only_for_a_page_that_fetches_nothing(project, server):
    cached = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_POLICY": "scrapy.extensions.httpcache.RFC2616Policy"}
    cached["HTTPCACHE_DIR"] = project.folder / "cache"
    script = "fetch('/api').then(reply => reply.text()).then(text => document.body.append(text))"
    server["/"] = validated(lambda _: page("<a href=/plain>Plain</a> ", script))
    server["/plain"] = validated(lambda _: "<p>Plain")
    for text in ("first", "second"):
        server["/api"] = text
        run = project.crawl(server.url, **cached)
    assert "second" in run.text and "'httpcache/revalidate': 1" in run.log


def test_a_page_that_shrinks_is_doubted_until_a_second_run_confirms_it(project, server):
    server["/"] = "".join(f"<p>Paragraph {number} of the story" for number in range(20))
    project.crawl(server.url)
    server["/"] = "<p>Come back later"
    for settings in ({}, {"AJAX_RUN": "retry"}):
        run = project.crawl(server.url, **settings)
        assert re.search(r"Doubts +1 page unlike_itself, such as http.*\n +Next: open the page", run.log), run.log
        assert "Paragraph 19" in exported(project)
    assert "Doubts" not in project.crawl(server.url).log
    assert exported(project) == "Come back later"


def test_each_post_body_is_a_page_of_its_own(project, server):
    server["/search"] = lambda seen: f"<p>Results for {seen.body.decode()}"
    spider = f"""
        from scrapy import Request
        from ajaxspider import AjaxSpider

        class Searches(AjaxSpider):
            name = "searches"

            async def start(self):
                for word in ("tea", "rice"):
                    yield Request("{server.url}/search", method="POST", body=word)
    """
    for _ in range(2):
        run = project.run_spider(spider, AJAX_SNAPSHOTS=False)
    assert sorted(exported(project).split("\n")) == ["Results for rice", "Results for tea"]
    assert "pages: 0 added, 0 changed, 2 unchanged" in run.log
    assert rows(project.store, "SELECT count(*) FROM snapshots") == [(0,)]
