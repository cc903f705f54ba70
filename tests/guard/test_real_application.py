"""Roundup, a real issue tracker, crawled in Hungarian as its administrator. Its logout link is a plain GET."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.cookiejar import MozillaCookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from tests.guard.test_login import NO_WORDS

pytestmark = [pytest.mark.services, pytest.mark.browser]

MESSAGES = ["Első üzenet", "Második üzenet"]
SERVER = """
import sys
from wsgiref.simple_server import make_server
from wsgiref.util import shift_path_info

def application(environ, start):
    from roundup.cgi.wsgi_handler import RequestDispatcher

    if shift_path_info(environ) == "t":
        return RequestDispatcher(sys.argv[1])(environ, start)
    start("404 Not Found", [])
    return []

server = make_server("127.0.0.1", 0, application)
print(server.server_port, flush=True)
server.serve_forever()
"""
SPIDER = """
import ajaxspider

class Tracker(ajaxspider.AjaxSpider):
    name = "tracker"
    deny = ("sort0=",)  # the sorting form gives over 200 views of one list, which take minutes to explore
"""


def administer(home, *arguments, commands=None):
    program = [sys.executable, "-c", "from roundup.scripts.roundup_admin import run; run()", "-i", home, *arguments]
    subprocess.run(program, input=commands, text=True, check=True, capture_output=True)


@pytest.fixture
def tracker(tmp_path):
    home = tmp_path / "tracker"
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVER, home], **streams) as server:
        try:
            url = f"http://127.0.0.1:{int(server.stdout.readline())}/t/"
            mail = f"mail_domain=example.org,mail_host=localhost,mail_debug={tmp_path}/mail"
            language = "tracker_language=hu,web_use_browser_language=no"
            administer(home, "install", "classic", "sqlite", f"tracker_web={url},{mail},{language}")
            administer(home, "initialise", "secret")
            commands = ["create user username=mei roles=User", "create query klass=issue name=Mine url=@columns=title"]
            for number, text in enumerate(MESSAGES, 1):
                commands += [
                    f"create msg author=admin 'content={text}'",
                    f"create issue title=Hiba{number} priority=bug messages={number}",
                ]
            administer(home, commands="\n".join([*commands, "commit", "exit", ""]))
            yield url, home / "db" / "db"
        finally:
            server.kill()


def data_in(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


@pytest.mark.parametrize(("prelude", "ajax"), [("", "auto"), (NO_WORDS, "off")], ids=["in a browser", "with no words"])
def test_an_administrators_crawl_changes_nothing(project, tracker, prelude, ajax):
    url, database = tracker
    jar = MozillaCookieJar(project.folder / "cookies.txt")
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(jar))
    form = urlencode({"@action": "login", "__login_name": "admin", "__login_password": "secret"}).encode()
    browser.open(Request(url, form, {"Referer": url, "Origin": url.removesuffix("/t/")})).close()
    jar.save(ignore_discard=True)
    before = data_in(database)

    arguments = ("-a", f"url={url}", "-a", f"ajax={ajax}")
    run = project.run_spider(prelude + SPIDER, *arguments, AJAX_LOGIN=jar.filename, DEPTH_LIMIT=1)

    assert (run.code, data_in(database)) == (0, before), run.log
    assert [text for text in MESSAGES if text not in run.text] == []
    with browser.open(url) as front:
        assert re.search("action=logout", front.read().decode()), "the crawl logged out"
