"""A login's values are in nothing that a crawl writes."""

import json
import os
import stat

import pytest
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler

from ajaxspider import AjaxError
from ajaxspider.crawl.frontier.serialization import Unstorable, dump_request, load_request
from ajaxspider.crawl.secrets import Secrets
from ajaxspider.page.options import parse_options
from ajaxspider.politeness import credentials
from ajaxspider.store.reading import Selection
from ajaxspider.store.snapshots import stored_pages
from tests.support.databases import opened
from tests.support.server import Answer, Server, page

SECRETS = {
    "cookie": "5d41402abc4b2a76b9719d911017c592",
    "renewed cookie": "7d793037a0760186574b0282f2f435e7",
    "stored token": "Tt1Uu2Vv3Ww4Xx5Yy6Zz7",
    "key": "Kk1Ll2Mm3Nn4Oo5Pp6",
    "password": "plum-tree-ladder",
    "variable": "quiet-green-door",
}
COOKIE, RENEWED, TOKEN, KEY, PASSWORD, VARIABLE = SECRETS.values()
PUBLIC = "/paper?key=9a8b7c6d5e4f3a2b1"


@pytest.fixture(scope="module")
def crawled(module_project):
    """A site that repeats every secret in its links, markup, data and text. Returns what was written, by name."""
    project = module_project
    with Server() as server:
        topics = "".join(f"<a href='/topic?t={number}&s={COOKIE}'>About {number}</a>" for number in range(4))
        body = f"""<p data-who={COOKIE} data-key={KEY}>Welcome back</p><input id=a type=password><input id=b>
            <p id=out></p>{topics} <a href='{PUBLIC}'>A paper</a>"""
        script = f"""fetch('/me');
            b.oninput = () => out.textContent = 'You typed ' + a.value + ' and ' + b.value + ' with ' + '{TOKEN}'"""
        server["/"], server["/me"] = page(body, script), {"name": "Ann", "s": COOKIE}
        fields = "<input id=a type=password><input id=b>"
        renewal = {"Set-Cookie": f"login={RENEWED}; HttpOnly"}
        server["/topic"] = Answer(page(f"<p title={RENEWED}>The topic of {RENEWED}</p>{fields}"), headers=renewal)
        server["/paper"] = page(f"<p>The paper's text</p>{fields}")
        login = {
            "cookies": [{"name": "login", "value": COOKIE, "domain": "127.0.0.1"}],
            "origins": [{"origin": server.url, "localStorage": [{"name": "token", "value": TOKEN}]}],
        }
        (project.folder / "login.json").write_text(json.dumps(login))
        project.environment["SECOND_FIELD"] = VARIABLE
        steps = [{"css": "#a", "text": PASSWORD}, {"css": "#b", "text": {"env": "SECOND_FIELD"}}]
        flag = json.dumps({"steps": steps, "browser": "always"})
        settings = {"AJAX_LOGIN": "login.json", "DEFAULT_REQUEST_HEADERS": {"X-Api-Key": KEY}, "LOG_LEVEL": "DEBUG"}
        umask = os.umask(0o022)
        try:
            run = project.crawl(server.url, "-a", f"ajax={flag}", **settings)
        finally:
            os.umask(umask)
        assert run.code == 0 and server.requests_to("/topic")[0].query["s"] == COOKIE, run.log
    with opened(project.store) as engine, engine.connect() as connection:
        snapshots = repr(list(stored_pages(connection, Selection())))
    return {
        "log": run.log,
        "feed": json.dumps(run.items),
        "store": b"".join(path.read_bytes() for path in project.folder.glob("store.db*")).decode("latin-1"),
        "snapshots": snapshots,
        "export": project.scrapy("export", "--per", "state").out,
    }


@pytest.mark.browser
def test_no_secret_is_written(crawled):
    assert [(name, place) for name, secret in SECRETS.items() for place in crawled if secret in crawled[place]] == []


@pytest.mark.browser
def test_the_text_around_a_secret_and_public_addresses_stay(crawled):
    for place in ("feed", "snapshots", "export"):
        assert "You typed *** and *** with ***" in crawled[place]
        assert "The topic of ***" in crawled[place]
        assert PUBLIC in crawled[place]


@pytest.mark.browser
def test_the_store_is_its_owners_alone(crawled, module_project):
    assert {stat.S_IMODE(path.stat().st_mode) for path in module_project.folder.glob("store.db*")} == {0o600}


def test_a_waiting_request_gets_its_secret_back_only_from_the_same_login(monkeypatch):
    credentials.keep_credential(COOKIE)
    spider, url = Spider("any"), f"http://a.test/topic?s={COOKIE}"
    stored = dump_request(Request(url), spider)
    assert stored.whole and COOKIE not in stored.text
    assert load_request(stored.text, spider).url == url
    monkeypatch.setattr(credentials, "_spellings", ())
    assert load_request(stored.text, spider).url == "http://a.test/topic?s=***"


def test_a_request_with_a_short_password_is_not_stored():
    """Its digest would give it away."""
    credentials.keep_credential("1984")
    assert "1984" in dump_request(Request("http://a.test/?page=1984"), Spider("any")).text
    with pytest.raises(Unstorable, match="password"):
        dump_request(
            Request("http://a.test/", meta={"ajax": {"steps": [{"css": "#pass", "text": "1984"}]}}), Spider("a")
        )


def test_the_token_of_a_start_url_is_not_written_and_its_crawl_still_resumes(project, server):
    links = "".join(f"<a href='/part/{number}?access_token={TOKEN}'>Part {number}</a>" for number in range(12))
    server["/"] = f"<p>Call /me?access_token=YOURS for {TOKEN}</p>{links} <a href='/part/x?api_key={KEY}'>Last</a>"
    server["/part/*"] = lambda seen: f"<p>The text of {seen.path}"
    start = f"{server.url}/?access_token={TOKEN}"
    first = project.crawl(start, CLOSESPIDER_PAGECOUNT=2, CONCURRENT_REQUESTS=1)
    store = b"".join(path.read_bytes() for path in project.folder.glob("store.db*")).decode("latin-1")
    second = project.crawl(start)
    feed = json.dumps(first.items + second.items)
    assert "Resuming" in second.log and "Call /me?access_token=YOURS for ***" in feed
    assert TOKEN not in store + feed + first.log + second.log and KEY not in feed
    assert {server.requests_to(f"/part/{number}")[0].query["access_token"] for number in range(12)} == {TOKEN}


@pytest.mark.parametrize(("value", "is_login"), [("1984", True), ("1", False), (None, False), (False, False)])
def test_a_switch_that_is_named_like_a_password_is_no_login(value, is_login):
    crawler = Crawler(Spider)
    request = Request("http://a.test/", method="POST", body=json.dumps({"savedPassword": value}))
    secrets = Secrets(crawler)
    crawler.signals.send_catch_log(signals.request_scheduled, request=request, spider=Spider("any"))
    assert secrets and credentials.has_credentials() == is_login


def test_a_variable_that_is_not_set_is_named():
    with pytest.raises(AjaxError, match="the environment variable NO_SUCH_PASSWORD, which is not set"):
        parse_options({"steps": [{"css": "#a", "text": {"env": "NO_SUCH_PASSWORD"}}]})
