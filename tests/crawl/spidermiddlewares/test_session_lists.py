"""Lists that share the addresses of their later pages."""

from itertools import count

import pytest

from tests.support.server import Answer, page

SECTIONS = ("招标", "中标", "变更")


def lists(remembers):
    opened, visits = {}, count()

    def answer(seen):
        visit = seen.headers.get("Cookie") or f"besuch={next(visits)}"
        number = int(seen.query.get("p", 1))
        if "lb" in seen.query:
            opened[visit] = SECTIONS[int(seen.query["lb"])]
        name = opened.get(visit, "") if remembers or number == 1 else "全部"
        onward = f"<a href=/liste?p={number + 1}>下一页</a>" * (number < 5)
        return Answer(page(f"<p>{name}公告，第{'一二三四五'[number - 1]}批</p>{onward}"), headers={"Set-Cookie": visit})

    return answer


@pytest.fixture
def crawl(project, server):
    def run(remembers, *arguments):
        server["/"] = page(" ".join(f"<a href=/liste?lb={n}>{name}</a>" for n, name in enumerate(SECTIONS)))
        server["/liste"] = lists(remembers)
        return project.crawl(server.url, "-a", "ajax=off", *arguments)

    return run


def test_each_list_is_read_to_its_end_and_stored_under_its_own_name(crawl):
    pages = {item["url"].partition("/liste")[2]: item["text"] for item in crawl(remembers=True).items}
    for n, name in enumerate(SECTIONS):
        assert [pages[f"?p={p}#!liste%3Flb={n}"][:8] for p in (2, 5)] == [f"{name}公告，第{it}批" for it in "二五"]


def test_where_the_session_makes_no_difference_one_list_is_paged_again_at_most(crawl, server):
    assert "全部公告，第五批" in crawl(remembers=False).text
    assert len([seen for seen in server.seen if seen.query.get("p") == "5"]) <= 2


def test_with_a_login_the_lists_that_were_not_read_to_their_end_are_in_doubt(crawl):
    run = crawl(True, "-s", 'DEFAULT_REQUEST_HEADERS={"Authorization": "Bearer 4f9d2c7a1b"}')
    assert [item["stop_reason"] for item in run.items if "lb=" in item["url"]].count("incomplete") == 2
    assert "/liste?p=2, continues other lists too" in run.log
