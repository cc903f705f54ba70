"""Whole crawls with a login, of a site in Finnish, with every word list emptied."""

import pytest

from tests.support.running import Project
from tests.support.server import Answer, Server, page
from tests.support.stored import rows

NO_WORDS = """
from ajaxspider.words.vocabulary import bundled

for entries in bundled()["lists"].values():
    entries.clear()
"""
SPIDER = """
import ajaxspider

class Member(ajaxspider.AjaxSpider):
    name = "member"
    ajax = "off"

    async def start(self):
        async for request in super().start():
            yield request.replace(cookies={"istunto": "abc"})
"""
NONCE, HIDDEN = "0a1b2c3d4e", "Zk81xQ0pLm3T"
TOPICS = {1: "Yleinen", 2: "Toinen", 3: "Salainen"}  # the last is for members


def forum(seen):
    is_member, verb = "istunto" in seen.headers.get("Cookie", ""), seen.query.get("do")
    if verb == "nayta":
        return page(f"<p>Aihe {TOPICS[int(seen.query['id'])]}")
    if verb == "muokkaa":
        return page("<form method=post><textarea>Vanha teksti</textarea></form>")
    if verb == "seuraa" and not is_member:
        return Answer(status=302, headers={"Location": "/kirjaudu"})
    links = [f"<a href='?do=nayta&id={n}'>{title}</a>" for n, title in TOPICS.items() if is_member or n < 3]
    links += ["<a href='?do=muokkaa&id=1'>Muokkaa</a>", "<a href='?do=seuraa&id=1'>Seuraa</a>"]
    if is_member:
        links += [
            f"<input type=hidden name=avain value={HIDDEN}><a href='/w/a?k={HIDDEN}'>Hyväksy</a>",
            f"<a href='/w/b?_wpnonce={NONCE}'>Roskakori</a> <a href='?do=palauta&id=1'>Palauta</a>",
            "<a href=/jasenet>Jäsenet</a> <a href=/tehtavat>Tehtävät</a>",
        ]
    return page(" ".join(links))


def serve_forum(server):
    server["/"] = forum
    server["/jasenet"] = page(
        "".join(
            f"<a href=/jasen/{n}>{name}</a> <a href=/w/{n}/erota>Erota</a>" for n, name in enumerate(["Aino", "Eero"])
        )
    )
    server["/jasen/*"] = page("<p>Vain jäsenille")
    # Nothing tells these from links to pages, until one has been followed.
    server["/tehtavat"] = page("".join(f"<a href=/valmis/{n}>Tehty</a>" for n in range(10, 22)))
    server["/valmis/*"] = Answer(status=302, headers={"Location": "/tehtavat"})


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("member"))
    with Server() as server:
        serve_forum(server)
        run = project.run_spider(NO_WORDS + SPIDER, "-a", f"url={server.url}/", LOG_LEVEL="DEBUG")
        assert (run.code, "Traceback" in run.log) == (0, False), run.log
        yield project, server, run


def as_member(server):
    return [seen.target for seen in server.seen if "istunto" in seen.headers.get("Cookie", "")]


def test_the_log_says_that_the_guard_is_strict(crawl):
    assert "has a login (cookies from the spider), so the read-only guard is strict" in crawl[2].log


def test_no_action_is_sent_with_the_login(crawl):
    actions = ("/w/", "palauta", "muokkaa", "seuraa")
    assert [target for target in as_member(crawl[1]) if any(action in target for action in actions)] == []


def test_members_content_is_read_where_its_links_are_titles(crawl):
    assert all(text in crawl[2].text for text in ("Aihe Salainen", "Aihe Toinen", "Vain jäsenille"))


def test_the_summary_lists_what_was_held_back_with_its_rule(crawl):
    summary = crawl[2].log.partition("Held back")[2]
    assert "?do=palauta: nothing shows that its verb only reads" in summary
    assert 'accept {"url": "/w/b[?](.*[&;])?_wpnonce="}' in summary
    assert "/w/*/erota: it seems to act on its row" in summary


def test_no_secret_is_logged_or_stored_in_an_address(crawl):
    project, _, run = crawl
    refusals = str(rows(project.store, "SELECT request, reason, rule FROM refusals"))
    assert "_wpnonce=***" in refusals
    assert [secret for secret in (NONCE, HIDDEN) if secret in run.log + refusals] == []


def test_a_link_that_acted_is_reported_and_not_sent_again_by_any_worker(crawl):
    project, server, run = crawl
    assert "/valmis/* may have written" in run.log.partition("Writes")[2]
    assert "/valmis/" in project.scrapy("status").out
    project.run_spider(NO_WORDS + SPIDER, "-a", f"url={server.url}/", AJAX_RUN="new")
    assert (len(server.requests_to("/tehtavat")) > 1, len(server.requests_to("/valmis"))) == (True, 1)


@pytest.mark.parametrize(
    ("settings", "is_strict"),
    [
        ({}, False),
        ({"HTTPAUTH_USER": "a", "HTTPAUTH_PASS": "b", "HTTPAUTH_DOMAIN": "127.0.0.1"}, True),
        ({"DEFAULT_REQUEST_HEADERS": {"Cookie": "a=b"}, "COOKIES_ENABLED": False}, True),
    ],
    ids=["the site's own cookie", "HTTP auth", "a header"],
)
def test_what_counts_as_a_login(project, server, settings, is_strict):
    def front(seen):
        is_known = "Authorization" in seen.headers or "Cookie" in seen.headers or not settings
        return Answer(page("<a href='/x?do=palauta'>Palauta</a>" * is_known), headers={"Set-Cookie": "seen=1"})

    server["/"] = front
    run = project.crawl(server.url, "-a", "ajax=off", **settings)
    assert ("guard is strict" in run.log, bool(server.requests_to("/x"))) == (is_strict, not is_strict)


@pytest.mark.browser
def test_in_a_browser_no_preference_is_saved_by_post_or_by_cookie(project, server):
    front = page(
        """<button onclick="document.cookie = 'valikko=kiinni; path=/'">Pienennä</button>
        <button aria-expanded=true onclick="fetch('/w', {method: 'POST', body: 'action=suljetut'})">Paneeli</button>
        <a href='/w?do=poista' onclick="fetch(this.href); return false">Poista</a>
        <button onclick="fetch('/r').then(it => it.text()).then(it => out.innerHTML = it)">Avaa</button><p id=out>"""
    )
    server["/"] = lambda seen: front if "Cookie" in seen.headers else page("<p>Kirjaudu")
    server["/r"] = "Jäsenille <a href=/toinen>Toinen</a>"
    server["/toinen"] = page("<p>Toinen sivu")
    run = project.run_spider(NO_WORDS + SPIDER, "-a", f"url={server.url}/", "-a", "ajax=always")
    assert ("Jäsenille" in run.text, server.requests_to("/w")) == (True, [])
    assert [seen.headers["Cookie"] for seen in server.requests_to("/toinen")] == ["istunto=abc"]
