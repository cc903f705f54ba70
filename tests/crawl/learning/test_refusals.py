"""Refusals by a site are no pages, and answers that only look like refusals stop nothing."""

import pytest

from tests.crawl.learning.test_parking import name
from tests.support.databases import query
from tests.support.server import Answer

POSTS = 60
ALL = {f"Text {name(number)}" for number in range(POSTS)}
FORM = "<title>Anmelden</title><form method=post><input name=u><input name=p type=password></form>"


def site(server, refuses, refusal):
    """``refuses`` gets a post's number, and how many requests for posts there have been."""

    def post(seen):
        number = int(seen.path.split("/")[-1])
        is_refused = refuses(number, len(server.requests_to("/post/")))
        return refusal(seen) if is_refused else f"<p>Text {name(number)}"

    server["/"] = "".join(f"<a href=/post/{number}>Read</a> " for number in range(POSTS))
    server["/post/*"] = post
    server["/konto"] = FORM


def to_login(seen):
    return Answer(status=302, headers={"Location": f"/konto?weiter={seen.path}"})


def stored(project):
    return {text for (text,) in query(project.store, "SELECT text FROM states")}


def fates(project):
    posts = "url LIKE '%/post/%' AND url NOT LIKE '%?%'"
    return dict(query(project.store, f"SELECT fate, count(*) FROM clean_urls WHERE {posts} GROUP BY fate"))


@pytest.mark.parametrize(
    ("refusal", "says"),
    [
        (to_login, "The login seems to have expired"),
        (lambda seen: f"<p>Zu viele Anfragen (Nr. {id(seen)})", "The site seems to be blocking"),
        (lambda seen: Answer(status=403), "answer HTTP 403"),
    ],
)
def test_a_site_that_shuts_the_crawl_out_is_left_alone_until_a_resume(project, server, refusal, says):
    site(server, lambda number, count: count > 10, refusal)
    run = project.crawl(server.url)
    assert "WARNING: Stopped asking 127.0.0.1" in run.log
    assert says in run.log.partition("Shut out")[2]
    assert len(server.requests_to("/post/")) < POSTS * 0.7
    assert fates(project) == {"done": 10, "incomplete": POSTS - 10}

    site(server, lambda number, count: False, refusal)
    assert "Resuming run" in project.crawl(server.url).log
    assert stored(project) >= ALL


def test_pages_for_members_are_not_done_and_stop_nothing(project, server):
    site(server, lambda number, count: 10 <= number < 30, to_login)
    run = project.crawl(server.url)
    assert fates(project) == {"done": POSTS - 20, "incomplete": 20}
    assert "20 URLs led to a login" in run.log
    assert "Stopped asking" not in run.log


@pytest.mark.parametrize("empty", [range(10, 40), range(30)])
def test_the_empty_pages_of_an_archive_are_done(project, server, empty):
    site(server, lambda number, count: number in empty, lambda seen: "<p>Nothing was published")
    run = project.crawl(server.url)
    assert fates(project) == {"done": POSTS}
    assert "Not let in" not in run.log


def test_empty_pages_are_done_though_every_full_one_comes_after_them(project, server):
    site(server, lambda number, count: number < 30, lambda seen: "<p>Nothing was published")
    run = project.crawl(server.url, CONCURRENT_REQUESTS=1)
    assert fates(project) == {"done": POSTS}
    assert "Not let in" not in run.log


def test_pages_that_all_give_one_notice_from_the_start_are_not_done(project, server):
    site(server, lambda number, count: True, lambda seen: "<p>Bitte später wiederkommen")
    run = project.crawl(server.url)
    assert fates(project) == {"incomplete": POSTS}
    assert "all say 'Bitte später wiederkommen', so they are not done" in run.log


def test_pages_that_met_a_passing_notice_are_asked_for_again(project, server):
    site(server, lambda number, count: 10 < count <= 15, lambda seen: "<p>Slow down")
    project.crawl(server.url, CONCURRENT_REQUESTS=1)
    assert stored(project) >= ALL


def test_a_changing_figure_that_happens_to_be_a_pages_number_shuts_nothing_out(project, server):
    def empty(seen):
        is_by_chance = seen.path == "/post/15" and len(server.requests_to("/post/15")) == 1
        return f"<p>Nothing was published<p>Made in {15 if is_by_chance else 100 + len(server.seen)} ms"

    site(server, lambda number, count: number > 0, empty)
    run = project.crawl(server.url, AJAX_SHORTCUTS="")
    assert "Stopped asking" not in run.log
    assert fates(project) == {"done": POSTS}
