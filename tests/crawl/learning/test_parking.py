"""Parked links in whole crawls: their fate, the summary and the switch; and links that switch a site's language."""

from tests.support.databases import query
from tests.support.server import Answer

POSTS = 40
OWN_SPIDER = """
    import scrapy
    from ajaxspider import AjaxSpider

    class Own(AjaxSpider):
        name = "own"

        def records(self, response):
            if "?" not in response.url:
                yield scrapy.Request(response.url + "?own=copy", meta=response.meta)
"""


def name(number):
    return "".join("kmnpqrvwxz"[int(digit)] for digit in f"{number:03}")


def blog(server):
    server["/"] = "".join(f"<a href=/post/{name(number)}>Read</a> " for number in range(POSTS))
    server["/post/*"] = lambda seen: f"<p>Text of {seen.path}</p><a href={seen.path}?view=paper>Paper</a>"


def views(server, kind):
    return sum(kind in seen.query for seen in server.seen)


def test_parked_urls_are_shown_and_the_switch_crawls_them(project, server):
    blog(server)
    run = project.crawl(server.url)
    parked = POSTS - views(server, "view")
    assert parked > POSTS / 2
    assert query(project.store, "SELECT count(*) FROM clean_urls WHERE fate = 'parked'") == [(parked,)]
    assert f"Not visited   {parked} URLs, parked because" in run.log
    assert "Complete?     Not certain" in run.log
    assert f"as {server.url}/post/" in run.log
    assert run.text.count("Text of") == POSTS + views(server, "view")

    assert f"Complete Not certain: {parked} URLs not visited" in project.scrapy("status").out

    server.seen.clear()
    assert "Not visited" not in project.crawl(server.url, AJAX_PARK=False).log
    assert views(server, "view") == len(server.requests_to("/post")) == parked


def test_without_the_frontier_links_are_parked_and_a_spiders_own_requests_never(project, server):
    blog(server)
    run = project.run_spider(OWN_SPIDER, "-a", f"url={server.url}", SCHEDULER="scrapy.core.scheduler.Scheduler")
    assert views(server, "own") == POSTS + 1
    assert views(server, "view") < POSTS
    assert "Not visited" in run.log


def test_no_link_changes_the_language_or_the_skin_of_later_pages(project, server):
    sessions = {}

    def chapter(seen):
        cookies = seen.headers.get("Cookie", "")
        number, headers = int(seen.path.split("/")[-1]), {}
        if "lang" in seen.query:
            sessions[cookies] = seen.query["lang"]
        elif "ansicht" in seen.query:
            headers = {"Set-Cookie": "a=mobil; Path=/"}
        elif not cookies:
            headers = {"Set-Cookie": "session=1; Path=/"}
        is_switched = sessions.get(cookies) or "mobil" in cookies
        links = "<a href=?lang=fr>fr</a> <a href=?ansicht=mobil>m</a>" + f"<a href={number + 1}>on</a>" * (number < 9)
        return Answer(f"<p>{'Switched' if is_switched else 'Chapter'} {name(number)}</p>{links}", headers=headers)

    server["/chapter/*"] = chapter
    run = project.crawl(f"{server.url}/chapter/0")
    plain = [item["text"].split()[0] for item in run.items if "?" not in item["url"]]
    assert plain == ["Chapter"] * 10


def test_a_page_with_an_id_keeps_the_text_that_others_have_too(project, server):
    server["/"] = "".join(f"<a href='/read?board=news&PostID={number}'>Read</a> " for number in range(4))
    server["/read"] = "<p>The same notice was posted again"
    assert project.crawl(server.url).text.count("The same notice") == 4
