from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from ajaxspider.page.exploration import NEXT_STEPS
from ajaxspider.store.database import writing
from ajaxspider.store.schema import writes
from tests.support.databases import empty_store, postgresql
from tests.support.filling import command, each_store, edge, stored
from tests.support.viewing import opened

__all__ = ["command", "each_store", "empty_store", "postgresql", "stored"]
pytestmark = pytest.mark.browser


def refusal(guard, reason, control="", request=""):
    return {"guard": guard, "reason": reason, "control": control, "request": request}


def test_figures_findings_and_the_graph(each_store, command, tmp_path):
    store = each_store
    edges = [edge(0, 0, "展开", 3), edge(0, 1, "2012"), edge(1, 2, "下一页"), edge(0, 7, "空"), edge(2, 1, "上一页")]
    measures = {"served_characters": 200, "script_characters": 300, "action_characters": 500, "actions": 7}
    refusals = [refusal("read_only", "it votes", "顶")] * 2 + [refusal("robots", "disallowed", request="GET /api")]
    texts = ("正文", "第一页", "长" * 20_007)
    store.page("http://x.example/a", *texts, edges=edges, refusals=refusals, title="帖子", **measures)
    store.page("http://x.example/slow", "部分", stop_reason="timeout", detail="after 180 s", engine="light", title="慢")
    store.unvisited("http://x.example/broken", "failed", "HTTP 500")
    store.unvisited("http://x.example/private", "dropped", "robots")
    assert command(store.url, "report").code == 0

    with opened(tmp_path / "report.html") as page:
        expect(page.locator("#answers")).to_contain_text("Complete? No: 2 pages not read to the end.")
        expect(page.locator("#totals div")).to_have_text(["pages2", "states4", "actions7", "cut off1", "failed1"])
        expect(page.locator("#origins b")).to_have_text(["20%", "30%", "50%"])
        expect(page.locator("#hidden-share")).to_have_text("80%")
        expect(page.locator("#engines")).to_have_text("chromium1light1")
        expect(page.locator("#timeline .curve")).to_have_count(2)
        expect(page.locator("#problems .entry")).to_contain_text(["/slowafter 180 s", "/brokenHTTP 500"])
        expect(page.locator("#refusals summary")).to_have_text(["Writes refused2", "Blocked by robots.txt2"])

        expect(page.locator(".node b")).to_have_text(["0", "1", "2", "7"])
        actions = ['"展开" ×3', '"2012"', '"下一页"', 'to state 1: click "上一页"', '"空"']
        expect(page.locator(".action")).to_contain_text(actions)
        expect(page.locator("#graph path.head")).to_have_count(len(edges))
        page.locator(".node").nth(1).click()
        expect(page.locator("#state .text")).to_have_text("第一页")
        page.locator(".node").nth(2).click()
        expect(page.locator("#state")).to_contain_text("and 7 more characters")
        page.locator("#problems button").click()
        expect(page.locator("#page h3")).to_have_text("慢")
        page.select_option("#order", "cut")
        expect(page.locator(".row .badge")).to_have_text(["timeout"])


def test_a_long_pager_with_side_branches_stays_narrow(stored, command, tmp_path):
    edges = [edge(index, index + step, "next") for index in range(0, 200, 2) for step in (1, 2)]
    stored.page("http://x.example/a", *map(str, range(201)), edges=edges)
    command(stored.url, "report")
    with opened(tmp_path / "report.html") as page:
        columns = page.locator(".node").evaluate_all("nodes => nodes.map(node => node.offsetLeft)")
        assert (len(columns), len(set(columns))) == (201, 2)


def test_crawled_text_stays_text_and_many_pages_stay_in_reach(stored, command, tmp_path):
    hostile = "</script><!--<script>document.title=1</script><img src=x onerror=document.title=1> $data &amp; \"'"
    url = "javascript:document.title=1//" + hostile
    texts = dict.fromkeys(("title", "detail", "engine", "stop_reason"), hostile)
    stored.page(url, hostile, "b", edges=[edge(0, 1, hostile)], refusals=[refusal(*[hostile] * 4)], **texts)
    stored.unvisited("http://x.example/" + hostile, "failed", hostile)
    for number in range(150):
        stored.page(f"http://x.example/%E9%A1%B5{number}", f"text {number}")
    command(stored.url, "report", "-o", "r.html")

    with opened(tmp_path / "r.html") as page:
        for place in ("#page-head", "#state", ".action", ".row", "#problems", "#refusals", "#engines", "#endings"):
            expect(page.locator(place).first).to_contain_text(hostile)
        expect(page.locator("img, a, script:not([type])")).to_have_count(0)
        assert page.title().endswith("crawl report")

        expect(page.locator(".row")).to_have_count(100)
        page.click("#pages .more")
        expect(page.locator(".row")).to_have_count(151)
        page.fill("#filter", "页149")
        page.click(".row")
        expect(page.locator("#state .text")).to_have_text("text 149")
        expect(page.locator("#page a")).to_have_attribute("href", "http://x.example/%E9%A1%B5149")


def test_records_doubts_and_possible_writes(stored, command, tmp_path):
    doubts = [{"cause": "read_failed", "evidence": "GET /api answered 401"}]
    accepted = [refusal("accepted", "a notice", "I agree")]
    stored.page("http://x.example/a", "text", stop_reason="incomplete", doubts=doubts, refusals=accepted)
    for number in range(120):
        stored.record("post", str(number), kind="post", date_text=None, body=f"<b>评论{number}</b>", fields={"顶": 1})
    stored.record("user", "1", name="甲")
    write = {"operation": "o", "request": "POST /rpc ack", "control": "OK", "page_url": "http://x.example/a"}
    with writing(stored.engine) as connection:
        times = dict.fromkeys(("first_seen", "last_seen"), datetime.now(UTC))
        connection.execute(
            writes.insert().values(crawl_id=stored.crawl_id, reason="no text", times=2, **write, **times)
        )
    status = command(stored.url, "status").out
    assert "POST /rpc ack, sent 2 times after OK" in status
    assert "1 page (read_failed), such as http://x.example/a" in status and NEXT_STEPS["read_failed"] in status

    command(stored.url, "report")
    with opened(tmp_path / "report.html") as page:
        expect(page.locator("#writes summary")).to_have_text(["POST /rpc ack2"])
        expect(page.locator("#doubts")).to_contain_text(NEXT_STEPS["read_failed"])
        expect(page.locator("#doubts .entry").last).to_be_visible()
        expect(page.locator("#refusals summary")).to_have_text(["Accepted on your behalf1"])
        expect(page.locator("#records th")).to_have_text(["body", "顶"])
        page.fill("#record-filter", "评论119")
        expect(page.locator("#records td")).to_have_text(["<b>评论119</b>", "1"])
        page.fill("#record-filter", "")
        page.select_option("#record-type", "user (1)")
        expect(page.locator("#records td")).to_have_text(["甲"])
