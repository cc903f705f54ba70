"""Pages skip Chromium only where samples show that nothing is lost."""

import re
from collections import Counter

import pytest

from ajaxspider.page.limits import MAX_DOCUMENTS_WHILE_LOADING
from ajaxspider.site.thresholds import SAMPLES
from tests.support.server import Answer, page

POSTS = 40
ONE_AT_A_TIME = {"CONCURRENT_REQUESTS": 1, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
PAGER = """let n = 0;
async function turn() {
  const rows = await (await fetch(`/api${location.pathname}?page=${++n}`)).json();
  out.innerHTML = rows.map(row => `<p>${row}</p>`).join("") + (n < 3 ? "<button onclick=turn()>Next</button>" : "");
}
turn()"""


def blog(server, script):
    server["/"] = "".join(f"<a href=/post/{number}>Post</a>" for number in range(POSTS))
    server["/app.js"] = Answer(script, "text/javascript")
    server["/post/*"] = lambda seen: page(f"<h1>{seen.path}</h1><div id=out></div><script src=/app.js></script>")


def engines(run):
    assert run.code == 0, run.log
    return Counter({name: int(pages) for name, pages in re.findall(r"'ajax/engine/(\w+)': (\d+)", run.log)})


def after(server, posts):
    """Puts a "!" in the posts that are first asked for after so many others, and returns their paths."""
    served = server.routes["/post/*"]
    late = set()

    def post(seen):
        if len({it.path for it in server.requests_to("/post/")}) > posts and len(server.requests_to(seen.path)) == 1:
            late.add(seen.path)
        return served(seen).replace("</h1>", "!</h1>" if seen.path in late else "</h1>")

    server["/post/*"] = post
    return late


def test_pages_without_scripts_start_no_browser(project, server):
    server["/"] = "<p>Plain <a href=/next>Next</a>"
    server["/next"] = "<p>Still plain"
    run = project.crawl(server.url, PLAYWRIGHT_LAUNCH_OPTIONS={"executable_path": "/no/such/browser"})
    assert engines(run) == {"none": 2}
    assert "Still plain" in run.text


@pytest.mark.browser
def test_a_template_whose_scripts_add_nothing_skips_the_browser(project, server):
    blog(server, "document.body.className = 'ready'")
    used = engines(project.crawl(server.url))
    assert SAMPLES < used["chromium"] < 12
    assert used.total() == POSTS + 1


@pytest.mark.browser
def test_an_empty_answer_is_no_evidence(project, server):
    blog(server, "fetch('/api' + location.pathname).then(it => it.json()).then(rows => out.append(...rows))")
    server["/api/*"] = lambda seen: ["the one comment"] if len(server.requests_to("/api")) == POSTS - 10 else []
    run = project.crawl(server.url)
    assert engines(run)["chromium"] == POSTS
    assert "the one comment" in run.text


@pytest.mark.browser
def test_a_failed_spot_check_has_the_skipped_pages_done_again(project, server):
    blog(server, "if (document.body.innerText.includes('!')) out.append('comment on ' + location.pathname)")
    late = after(server, 2 * SAMPLES)
    run = project.crawl(server.url, **ONE_AT_A_TIME)
    assert engines(run)["none"] > 1
    assert "need Chromium after all" in run.log
    assert set(re.findall(r"comment on (\S+)", run.text)) == late


@pytest.mark.browser
def test_the_light_engine_takes_over_a_template_and_gives_the_same_text(project, server):
    blog(server, PAGER)
    server["/api/*"] = lambda seen: [f"row {seen.path} {seen.query['page']}"]
    run = project.crawl(server.url, AJAX_ENGINE="light")
    assert engines(run)["light"] > POSTS / 2
    expected = [f"row /api/post/{post} {number}" for post in range(POSTS) for number in (1, 2, 3)]
    assert sorted(re.findall("row .*", run.text)) == sorted(expected)


@pytest.mark.browser
def test_the_light_engine_is_held_to_the_same_gate(project, server):
    blog(server, "out.append('text'); for (const path of ['/secret', '/api/item']) fetch(path, {method: 'DELETE'});")
    server.routes["/app.js"].body += "fetch('/secret')"
    server["/robots.txt"] = Answer("User-agent: *\nDisallow: /secret", "text/plain")
    assert engines(project.crawl(server.url, AJAX_ENGINE="light"))["light"] > POSTS / 2
    assert server.requests_to("/secret") + server.requests_to("/api") == []


@pytest.mark.browser
def test_chromium_keeps_a_template_that_needs_layout(project, server):
    blog(
        server, "out.innerHTML = '<div style=\"width: 50%\">x</div>'; out.append('width ' + out.firstChild.offsetWidth)"
    )
    run = project.crawl(server.url, AJAX_ENGINE="light")
    assert engines(run)["light"] == 0
    assert len(set(re.findall(r"width \d+", run.text))) == 1


def test_an_unknown_engine_is_named(project, server):
    server["/"] = page("<p>Text", "1")
    run = project.crawl(server.url, AJAX_ENGINE="firefox")
    assert run.code == 1
    assert "AJAX_ENGINE must be 'chromium', 'light' or 'api', not 'firefox'" in run.log


@pytest.mark.browser
def test_a_cookie_notice_does_not_keep_pages_in_the_browser(project, server):
    blog(server, "out.innerHTML = '<div class=cookie-bar>We use cookies</div>'")
    run = project.crawl(server.url)
    assert engines(run)["none"] > POSTS / 2
    assert "We use cookies" in run.text
    assert f"Not rendered  {engines(run)['none'] - 1} pages" in run.log


@pytest.mark.browser
def test_what_scripts_say_of_each_page_is_stored_with_it_though_it_is_always_the_same(project, server):
    blog(server, "out.append('In stock')")
    assert project.crawl(server.url).text.count("In stock") == POSTS


@pytest.mark.browser
def test_a_placeholder_overrules_trust(project, server):
    blog(server, "if (out.textContent) out.textContent = 'comment on ' + location.pathname")
    served = server.routes["/post/*"]
    server["/post/30"] = lambda seen: served(seen).replace("<div id=out>", "<div id=out>Loading…")
    run = project.crawl(server.url)
    assert engines(run)["none"] > POSTS / 2
    assert re.findall(r"comment on (\S+)", run.text) == ["/post/30"]


@pytest.mark.browser
def test_a_check_that_fails_after_a_restart_has_the_pages_skipped_before_it_done_again(project, server):
    blog(server, "if (document.body.innerText.includes('!')) out.append('comment on ' + location.pathname)")
    late = after(server, 2 * SAMPLES)
    assert "comment on" not in project.crawl(server.url, CLOSESPIDER_PAGECOUNT=10, **ONE_AT_A_TIME).text
    assert late
    run = project.crawl(server.url, **ONE_AT_A_TIME)
    assert set(re.findall(r"comment on (\S+)", run.text)) == late


@pytest.mark.browser
def test_a_template_that_gives_more_on_the_real_clock_is_read_patiently(project, server):
    # An event's time stamp is real even when timers run early.
    script = """const began = new Event('').timeStamp;
    setTimeout(() => { if (new Event('').timeStamp - began > 700) out.append('Words that take time') }, 800)"""
    server["/"] = page("<p>Served</p><div id=out></div>", script)
    assert "Words that take time" in project.crawl(server.url).text
    again = project.crawl(server.url)
    assert "Words that take time" in again.text
    assert engines(again) == {"chromium": 1}


@pytest.mark.browser
def test_the_patient_sample_of_a_page_that_keeps_redirecting_has_the_same_limit(project, server):
    server["/"] = page("<p>Served</p>", "location.search = '?' + Math.random()")
    run = project.run_spider(f"""
import scrapy

class OnePage(scrapy.Spider):
    name, start_urls, ajax = "one", ["{server.url}"], True

    def parse(self, response):
        yield {{"text": response.state.text}}
""")
    assert "Served" in run.text
    assert "'ajax/patient_samples': 1" in run.log
    assert sum("?" in seen.target for seen in server.seen) == 2 * MAX_DOCUMENTS_WHILE_LOADING
