"""A login's values are in nothing that a crawl writes."""

import json
import os
import stat

import pytest
from scrapy import Request, Spider

from ajaxspider import AjaxError
from ajaxspider.crawl.frontier.serialization import dump_request, load_request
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


def test_a_variable_that_is_not_set_is_named():
    with pytest.raises(AjaxError, match="the environment variable NO_SUCH_PASSWORD, which is not set"):
        parse_options({"steps": [{"css": "#a", "text": {"env": "NO_SUCH_PASSWORD"}}]})
