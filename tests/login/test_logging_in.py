"""Logging in by steps, by a pasted cookie and by hand, on a site whose form is on another host."""

import json
import secrets
import stat
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest

from ajaxspider import AjaxError
from ajaxspider.login.form import parse_form
from ajaxspider.store.logins import shared_login
from tests.support.databases import query
from tests.support.running import wait_until
from tests.support.server import Answer, page

pytest_plugins = ["tests.support.databases"]

PASSWORD = "plum-tree-ladder"
FORM = "<form method=post><input name=user><input name=word type=password><button>Log in</button></form>"
NOTES = [f"/note/{number}" for number in range(6)]


class Club:
    """A session lasts for five pages. No session may see the pages under /staff/."""

    def __init__(self, server, gate):
        self.server, self.sessions, self.tries = server, {}, 0
        self.form = gate.url.replace("127.0.0.1", "localhost") + "/login"
        gate["/login"], server["/back"], server["/*"] = self.log_in, self.come_back, self.members_page
        server["/robots.txt"] = Answer(status=404)

    def log_in(self, seen):
        self.tries += seen.method == "POST"
        if dict(parse_qsl(seen.body.decode())) != {"user": "ann", "word": PASSWORD}:
            return page(FORM)
        return Answer(status=303, headers={"Location": f"{self.server.url}/back"})

    def come_back(self, seen):
        self.sessions[session := secrets.token_hex(16)] = 5
        return Answer(page("<p class=account>Welcome"), headers={"Set-Cookie": f"id={session}"})

    def members_page(self, seen):
        session = (seen.headers["Cookie"] or "").removeprefix("id=")
        if self.sessions.get(session, 0) <= 0 or seen.path.startswith("/staff/"):
            return f"<h1>Members only</h1>{FORM}"
        self.sessions[session] -= seen.path != "/favicon.ico"
        paths = NOTES + [f"/staff/{name}" for name in "abcdefghij"] if seen.path == "/" else []
        return f"<p>The text of {seen.path}</p>" + "".join(f"<a href={path}>Read {path}</a> " for path in paths)


@pytest.fixture
def club(server, other_server):
    return Club(server, other_server)


def run_task(project, club, password, last='{ css = "button", wait_for = ".account" }'):
    (project.folder / "tasks").mkdir()
    (project.folder / "tasks/job.toml").write_text(f"""start_urls = "{club.server.url}/"
        [login]
        url = "{club.form}"
        steps = [{{ css = "[name=user]", text = "ann" }},
            {{ css = "[name=word]", text = {{ env = "WORD" }} }}, {last}]""")
    project.environment["WORD"] = password
    settings = {"CONCURRENT_REQUESTS": 1, "LOG_LEVEL": "DEBUG", "AJAX_PAGE_TIMEOUT": 30 if password == PASSWORD else 8}
    return project.scrapy("crawl", "job", "-O", project.feed, **settings)


@pytest.mark.browser
def test_steps_log_in_again_on_expiry_but_not_for_each_forbidden_page(project, club):
    run = run_task(project, club, PASSWORD)
    assert [path for path in NOTES if f"The text of {path}" not in run.text] == []
    assert run.code == 0 and 2 <= club.tries <= 5, "it logged in for each of the ten forbidden pages"
    written = run.log.encode() + b"".join(path.read_bytes() for path in project.folder.glob("store.db*"))
    assert [secret for secret in (PASSWORD, *club.sessions) if secret.encode() in written] == []


@pytest.mark.browser
def test_a_wrong_password_is_sent_once_and_stops_the_crawl(project, club):
    run = run_task(project, club, "not-the-word", last='"button"')
    errors = [line.partition("ERROR: ")[2] for line in run.log.splitlines() if "ERROR: " in line]
    assert errors == ["Cannot log in: the page still asks for a password; check the name and the password"]
    assert (run.code, club.tries, [seen.path for seen in club.server.seen]) == (1, 1, ["/robots.txt"])


def test_a_pasted_cookie_is_for_the_start_urls_host(project, club):
    club.sessions["5d41402abc4b2a76"] = 99
    (project.folder / "cookie.txt").write_text("Cookie: id=5d41402abc4b2a76\n")
    assert "The text of /note/5" in project.crawl(club.server.url, AJAX_LOGIN="cookie.txt").text


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ({"url": "https://a.test/"}, "give url and steps"),
        ({"url": "a.test", "steps": ["button"]}, "must start with http"),
        ({"url": "https://a.test/", "steps": [{"css": "#a", "text": ["x", "y"]}]}, "one text"),
    ],
)
def test_a_mistake_in_the_form_is_named(written, cause):
    with pytest.raises(AjaxError, match=cause):
        parse_form(written)


@pytest.mark.services
def test_workers_share_a_login_until_it_has_expired(postgresql):
    store, logins = postgresql.new_database(), iter([b"first session", b"second session"])
    got = [
        shared_login(store, ["https://a.test/", PASSWORD], expired, logins.__next__)
        for expired in (b"", b"", b"first session", b"first session")
    ]
    assert got == [b"first session"] * 2 + [b"second session"] * 2
    assert "session" not in str(query(store, "SELECT * FROM site_memory"))


@pytest.mark.browser
@pytest.mark.services
def test_a_login_by_hand_in_a_real_window_serves_a_crawl(project, server):
    done = "fetch('/done')"
    in_window = "if (!/Headless/.test(navigator.userAgent)) sessionStorage.token = 'Tt1Uu2Vv3Ww4Xx5Yy6Zz7'"
    server["/login"] = Answer(page("", f"{in_window}; {done}"), headers={"Set-Cookie": "id=7"})
    server["/"] = page("", "document.body.append(sessionStorage.token ? 'In with ' + document.cookie : 'Out')")
    command = ["xvfb-run", "--auto-servernum", sys.executable, "-m", "scrapy", "login", f"{server.url}/login"]
    with subprocess.Popen(command, cwd=project.folder, env=project.environment, stdin=subprocess.PIPE) as window:
        wait_until(lambda: server.requests_to("/done") or window.poll() is not None)
        window.communicate(b"\n", timeout=60)
    saved = project.folder / "login.json"
    assert (window.returncode, stat.S_IMODE(saved.stat().st_mode)) == (0, 0o600)
    assert [cookie["name"] for cookie in json.loads(saved.read_text())["cookies"]] == ["id"]
    assert project.crawl(server.url, AJAX_LOGIN="login.json").text == "In with id=7"


def test_with_no_screen_the_command_says_what_to_do(project, server):
    project.environment = {name: value for name, value in project.environment.items() if "DISPLAY" not in name}
    run = project.scrapy("login", server.url)
    assert (run.code, "there is no display" in run.log, "Copy as cURL" in run.log) == (1, True, True)
