import pytest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.statscollectors import MemoryStatsCollector

from ajaxspider import AjaxError, AjaxResponse, Exploration, Link, State
from ajaxspider.crawl.flag import overlay
from ajaxspider.items import BlogItem
from ajaxspider.spiders.arguments import parse_url
from ajaxspider.spiders.site import SiteSpider
from tests.support.server import Answer, page
from tests.support.stored import rows


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("example.org", "http://example.org/"),
        (" example.org:8080/a?b=1 \n", "http://example.org:8080/a?b=1"),
        ("localhost:8080", "http://localhost:8080/"),
        ("example.org:443", "https://example.org:443/"),
        ("//example.org/#/news", "http://example.org/#/news"),
        ("HTTPS://Example.org", "https://example.org/"),
        ("example.org/?next=http://other.example", "http://example.org/?next=http://other.example"),
        ("[::1]:8080", "http://[::1]:8080/"),
        ("例子.example/天涯", "http://xn--fsqu00a.example/%E5%A4%A9%E6%B6%AF"),
        ("example.org/?q=%CC%EC", "http://example.org/?q=%CC%EC"),
    ],
)
def test_urls_as_people_type_them(written, url):
    assert parse_url(written) == url


@pytest.mark.parametrize(
    "written",
    ["", "http://", "two words", "ftp://a.example", "file:///etc", "mailto:me@a.example",
     "a.example:99999", "a.example:port", "http://[::1", "/a/path", "a..example", "a" * 9000],
    ids=lambda written: written[:20],
)  # fmt: skip
def test_bad_urls_are_named(written):
    with pytest.raises(AjaxError, match="Bad URL"):
        parse_url(written)


@pytest.mark.parametrize(("scheme", "cause"), [("ftp", "only http"), ("http", "HTTPAUTH_USER")])
def test_an_error_does_not_repeat_a_password(scheme, cause):
    with pytest.raises(AjaxError, match=cause) as caught:
        parse_url(f"{scheme}://me:secret@a.example")
    assert "secret" not in str(caught.value)


def test_the_ajax_argument_is_laid_over_the_spiders_own():
    assert overlay("OFF", "auto") == "off"
    assert overlay('{"reject": [".x"]}', "auto") == {"browser": "auto", "reject": [".x"]}
    assert overlay("always", {"reject": [".x"]}) == {"browser": "always", "reject": [".x"]}
    assert overlay("auto", False) == "auto"


@pytest.mark.parametrize(
    ("written", "message"),
    [("maybe", "auto, always, off"), ("{reject: 1}", "not JSON"), ('{"rejet": []}', "did you mean 'reject'")],
)
def test_a_bad_ajax_argument_is_named(written, message):
    with pytest.raises(AjaxError, match=message):
        overlay(written, "auto")


def spider_for(url, spider_class=SiteSpider):
    crawler = Crawler(spider_class)
    crawler.stats = MemoryStatsCollector(crawler)
    return spider_class.from_crawler(crawler, url=url)


def response_with(url, *links, text="text", **meta):
    exploration = Exploration(url, 200, [State(0, url, "Title", text, links=links)], "exhausted", "none")
    return AjaxResponse(url, exploration=exploration, request=Request(url, meta=meta))


def followed(output):
    return [request.url for request in output if isinstance(request, Request)]


def test_a_link_is_offered_once_unless_it_comes_nearer_or_under_another_label():
    spider, link = spider_for("a.example"), Link("http://a.example/?q=%CC%EC", "Delete")
    others = Link("mailto:me@a.example"), Link("http://a.example:port/")
    assert followed(spider.parse(response_with("http://a.example/1", link, *others, depth=3))) == [link.url]
    assert followed(spider.parse(response_with("http://a.example/2", link, depth=3))) == []
    assert followed(spider.parse(response_with("http://a.example/3", link, depth=2))) == [link.url]
    assert followed(spider.parse(response_with("http://a.example/4", Link(link.url, "Read"), depth=3))) == [link.url]


def test_a_page_reached_twice_and_a_state_without_text_give_no_item():
    spider = spider_for("a.example")
    counts = [len(list(spider.parse(response_with("http://a.example/", text=text)))) for text in ("a", "a", "b", "")]
    assert counts == [1, 0, 1, 0]


def test_a_record_comes_again_only_when_it_grew():
    class Blogs(SiteSpider):
        def records(self, response):
            for name in ("Sho...", "Sho...", "Short no more", "Sho..."):
                yield BlogItem(1, response.url, name, "")

    output = spider_for("a.example", Blogs).parse(response_with("http://a.example/", text=""))
    assert [item.name for item in output] == ["Sho...", "Short no more"]


def test_a_resumed_crawl_learns_the_host_that_the_start_redirected_to():
    spider = spider_for("a.example")
    list(spider.parse(response_with("http://www.a.example/1", ajax_link=Link("http://www.a.example/1"))))
    assert spider.scope.hosts == {"a.example", "www.a.example"}


def test_a_crawl_follows_the_starts_redirect_and_then_stays_on_that_host(project, server, other_server):
    home = f"http://localhost:{server.server_port}"
    server["/"] = Answer(status=301, headers={"Location": f"{home}/home"})
    targets = ["/home", "/notes.txt", "/data.json", "/alias", "/same"]
    targets.append(f"http://localhost:{other_server.server_port}/port")
    server["/home"] = page("<p>home</p>" + "".join(f"<a href={target}></a>" for target in targets))
    server["/notes.txt"] = Answer("天涯\r\nnotes".encode("gbk"), "text/plain; charset=gbk")
    server["/data.json"] = {"not": "text"}
    server["/alias"] = Answer(status=302, headers={"Location": "/same"})
    server["/same"] = page("same")
    other_server["/port"] = page("port")
    run = project.crawl(server.url.removeprefix("http://"), "-a", "ajax=off")
    assert sorted(item["text"] for item in run.items) == ["home", "port", "same", "天涯\nnotes"]
    assert len(server.requests_to("/home")) == 1
    assert (run.code, "ERROR" in run.log) == (0, False)


def test_a_bad_url_is_one_line_and_a_failure_and_touches_nothing(project):
    (earlier := project.folder / "earlier.jsonl").write_text("kept")
    run = project.scrapy("crawl", "site", "-a", "url=ftp://a.example", "-O", earlier, LOG_LEVEL="WARNING")
    assert (run.code, earlier.read_text(), list(project.folder.glob("*.db"))) == (1, "kept", [])
    assert [line.partition("ERROR: ")[2] for line in run.log.splitlines()] == [
        "Bad URL 'ftp://a.example': only http:// and https:// addresses can be crawled"
    ]


def test_links_and_redirects_to_another_host_are_not_requested(project, server, other_server):
    away = f"http://localhost:{other_server.server_port}"
    server["/"] = page(f"<p>home</p><a href={away}/a></a><a href=/leave></a>")
    server["/leave"] = Answer(status=302, headers={"Location": f"{away}/b"})
    run = project.crawl(server.url, "-a", "ajax=off")
    assert (run.text, len(server.requests_to("/leave")), other_server.seen) == ("home", 1, [])
    assert "ERROR" not in run.log


REDIRECTED = """
import scrapy
from ajaxspider import AjaxSpider

class Redirected(AjaxSpider):
    name = "redirected"
    ajax = "off"
    allowed_domains = ["a.example"]

    async def start(self):
        # As a link that waited in the frontier, to a host that this process has not admitted yet.
        self.crawler.engine.crawl(scrapy.Request(self.link, meta={"ajax_link": True, "allow_offsite": True}))
        yield scrapy.Request(self.away, self.slot, meta={"allow_offsite": True})

    def slot(self, response):
        yield {"text": response.meta["download_slot"]}
"""


def test_a_redirect_may_stay_on_its_links_host_and_keeps_the_pace_of_the_host_it_reaches(project, server):
    server["/link"] = Answer(status=301, headers={"Location": "/link/"})
    server["/away"] = Answer(status=301, headers={"Location": f"http://localhost:{server.server_port}/there"})
    server["/link/"] = server["/there"] = page("arrived")
    run = project.run_spider(REDIRECTED, "-a", f"link={server.url}/link", "-a", f"away={server.url}/away")
    assert sorted(run.text.split()) == ["arrived", "localhost"], run.log


@pytest.mark.browser
def test_a_crawl_without_the_browser_leaves_an_earlier_one_whole(project, server):
    server["/"] = page("<p>served</p><p id=out></p>", "out.textContent = 'scripted'")
    project.crawl(server.url)
    project.crawl(server.url, "-a", "ajax=off")
    assert sorted(rows(project.store, "SELECT text FROM states")) == [("served",), ("served\nscripted",)]
