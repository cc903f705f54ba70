"""AJAX_PAGE_MIDDLEWARES changes a page's requests after the guard, and before the last check of their address."""

import pytest

from tests.support.server import page
from tests.support.visiting import visits

SETTINGS = {"AJAX_PAGE_MIDDLEWARES": {"hooks.Rewrite": 2, "hooks.Sign": 1}, "DOWNLOADER_MIDDLEWARES": {"hooks.Sign": 1}}
# 127.0.0.1 counts as public, so that localhost, which is private by its name, can stand for the user's network.
PRELUDE = """
import sys, types
import scrapy
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from ajaxspider.politeness import addresses
addresses.is_private_address = lambda address: False

class Sign:
    def process_request(self, request):
        request.headers["X-Signature"] = request.url.rpartition("/")[2][::-1]

class Rewrite:
    async def process_request(self, request):
        if request.url.endswith("/inward"):
            return scrapy.Request(request.url.replace("127.0.0.1", "localhost"))
        if request.url.endswith("/canned"):
            return Response(request.url, body=f"canned {request.meta['ajax_kind']}".encode())
        if request.url.endswith("/unwanted"):
            raise IgnoreRequest
        if request.method == "DELETE":
            return request.replace(method="GET")

    def process_response(self, request, response):
        return response.replace(body=response.body.replace(b"sealed", b"opened"))

sys.modules["hooks"] = types.SimpleNamespace(Sign=Sign, Rewrite=Rewrite)
"""


def fetching(path, method="GET"):
    script = f"fetch('/api/{path}', {{method: '{method}'}}).then(r => r.text()).then(text => out.textContent = text)"
    marks = visits(page("<p>served</p><p id=out></p>", script + ".catch(() => {})"), {"/api*": "sealed words"})
    return lambda test: pytest.mark.browser(marks(test))


@fetching("list")
def test_a_request_is_signed_and_its_reply_changed(visit):
    assert visit.server.requests_to("/api")[0].headers["X-Signature"] == "tsil"
    assert visit.lines == ["served", "opened words"]


@fetching("canned")
def test_a_middleware_may_answer(visit):
    assert (visit.lines, visit.asked()) == (["served", "canned data"], [])


@fetching("unwanted")
def test_a_middleware_may_refuse(visit):
    assert ([it.guard for it in visit.exploration.refusals], visit.asked()) == (["middleware"], [])


@fetching("inward")
def test_a_changed_request_reaches_no_private_address(visit):
    assert ([it.guard for it in visit.exploration.refusals], visit.asked()) == (["private"], [])


@fetching("post", "DELETE")
def test_the_guard_comes_first(visit):
    assert ([it.guard for it in visit.exploration.refusals], visit.asked()) == (["read_only"], [])


def test_a_wrong_path_is_one_clear_error(project, server):
    run = project.crawl(server.url, AJAX_PAGE_MIDDLEWARES={"nowhere.Sign": 1})
    assert (run.code, "Traceback" in run.log) == (1, False)
    assert "AJAX_PAGE_MIDDLEWARES must map the paths of classes to numbers: No module named 'nowhere'" in run.log
