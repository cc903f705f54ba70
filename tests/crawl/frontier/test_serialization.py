"""The stored form of a request."""

import json
import sys

import pytest
from scrapy import Request, Spider
from scrapy.http import JsonRequest

from ajaxspider import Link
from ajaxspider.crawl.frontier.serialization import Unstorable, dump_request, load_request


class Shop(Spider):
    name = "shop"

    def parse_item(self, response): ...

    def on_error(self, failure): ...

    @property
    def trap(self):
        pytest.fail("a stored name ran a property")


spider = Shop()


def test_a_request_comes_back_the_same():
    values = {"depth": 2, "ajax": {"accept": [".next"]}, "pair": (1, b"\xff"), "ids": {1: None}, "$": {"$": "tuple"}}
    request = JsonRequest(
        "http://a.test/天涯#/route",
        spider.parse_item,
        data={"q": "天涯"},
        headers={"Referer": "http://a.test/"},
        errback=spider.on_error,
        meta=values | {"ajax_link": Link("http://a.test/", "Next", "pager nofollow")},
        cb_kwargs=values,
        priority=-3,
        dont_filter=True,
        flags=["x"],
    )
    text, whole = dump_request(request, spider)
    assert whole
    loaded = load_request(text, spider)
    assert type(loaded) is JsonRequest
    for name in request.attributes:
        assert getattr(loaded, name) == getattr(request, name)


def test_a_link_that_was_stored_as_its_address_is_loaded():
    stored = {
        "class": "Request",
        "url": "http://a.test/",
        "meta": {"ajax_link": {"$": "link", "value": "http://a.test/"}},
    }
    assert load_request(json.dumps(stored), spider).meta["ajax_link"] == Link("http://a.test/")


@pytest.mark.parametrize(
    "secret",
    [
        {"headers": {"Cookie": "id=hunter2"}},
        {"headers": {"authorization": "hunter2"}},
        {"headers": {"Proxy-Authorization": "hunter2"}},
        {"headers": {"X-Api-Key": "hunter2"}},
        {"headers": {"X-Auth": "hunter2"}},
        {"meta": {"playwright_context_kwargs": {"http_credentials": {"username": "me", "password": "hunter2"}}}},
        {"cookies": {"id": "hunter2"}},
        {"meta": {"proxy": "http://me:hunter2@proxy.test:8080"}},
        {"meta": {"http_pass": "hunter2"}},
        {"meta": {"redirect_urls": ["http://me:hunter2@a.test/"]}},
        {"url": "http://me:hunter2@a.test/"},
    ],
)
def test_secrets_are_left_out(secret):
    request = Request(**{"url": "http://a.test/"} | secret)
    text, whole = dump_request(request, spider)
    assert not whole
    assert "hunter2" not in text
    assert "hunter2" in str(request.to_dict())
    assert load_request(text, spider).url == "http://a.test/"


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"callback": lambda response: None}, "not a method of the spider"),
        ({"callback": Shop().parse_item}, "not a method of the spider"),
        ({"meta": {"steps": [object()]}}, "not JSON"),
        ({"method": "POST", "body": "user=me&password=hunter2"}, "password"),
    ],
)
def test_what_cannot_be_stored_is_named(part, message):
    with pytest.raises(Unstorable, match=message):
        dump_request(Request("http://a.test/", **part), spider)


@pytest.mark.parametrize(
    "damage",
    [
        {"class": "this.Request"},
        {"class": "subprocess.Popen"},
        {"callback": "__init__"},
        {"callback": "trap"},
        {"callback": "renamed"},
        {"meta": {"$": "eval", "value": "1"}},
        {"url": 5},
    ],
)
def test_loading_imports_and_runs_nothing(damage):
    with pytest.raises(Unstorable):
        load_request(json.dumps({"class": "Request", "url": "http://a.test/"} | damage), spider)
    assert "this" not in sys.modules
