import asyncio
from collections import Counter
from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from ajaxspider.crawl.download.asset_cache import AssetCache, lifetime
from ajaxspider.page.http import PageReply

FRESH = ("Cache-Control", "max-age=3600")


class Origin:
    def __init__(self, headers=(FRESH,), status=200, is_whole=True, max_bytes=100_000):
        self.answer = PageReply(status, headers, b"x" * 10_000, is_whole)
        self.cache = AssetCache(Mock(), max_bytes)
        self.asked = Counter()
        self.conditions = []

    async def get(self, name):
        async def download(conditions):
            self.asked[name] += 1
            self.conditions.append(conditions)
            await asyncio.sleep(0)
            return self.answer

        return await self.cache.fetch(name, download, nullcontext)

    def get_together(self, names):
        async def together():
            return await asyncio.gather(*map(self.get, names))

        return asyncio.run(together())


def test_eight_pages_share_one_download_but_not_its_cookie():
    origin = Origin((FRESH, ("Set-Cookie", "a=1")))
    assert [reply.header("set-cookie") for reply in origin.get_together("a" * 8)] == ["a=1"] + [""] * 7
    assert origin.asked == {"a": 1}


@pytest.mark.parametrize(
    "answer", [{"headers": ()}, {"headers": (("Cache-Control", "no-store"),)}, {"status": 404}, {"is_whole": False}]
)
def test_what_may_not_be_kept_is_fetched_for_each_page(answer):
    origin = Origin(**answer)
    origin.get_together("aaa")
    origin.get_together("a")
    assert origin.asked == {"a": 4}


@pytest.mark.parametrize(
    ("headers", "conditions"),
    [
        ({"ETag": '"1"'}, {"If-None-Match": '"1"'}),
        ({"Last-Modified": "then", "Cache-Control": "no-cache"}, {"If-Modified-Since": "then"}),
        ({"Last-Modified": "then", "ETag": '"1"', "Vary": "Referer"}, {"If-None-Match": '"1"'}),
    ],
)
def test_a_stale_file_is_used_again_once_the_site_confirms_it(headers, conditions):
    origin = Origin(tuple(headers.items()))
    (first,) = origin.get_together("a")
    origin.answer = PageReply(304, (), b"")
    assert origin.get_together("a") == [first]
    origin.answer = PageReply(200, (), b"changed")
    assert origin.get_together("a") == [origin.answer]
    assert origin.conditions == [{}, conditions, conditions]


def test_a_page_that_ends_does_not_take_the_others_download_with_it():
    origin = Origin()

    async def race():
        first, second = (asyncio.create_task(origin.get("a")) for _ in range(2))
        await asyncio.sleep(0)
        first.cancel()
        return await second

    assert asyncio.run(race()).status == 200


def test_the_least_recently_used_file_makes_room():
    origin = Origin(max_bytes=45_000)
    for name in "abcdaeab":
        origin.get_together(name)
    assert origin.asked == {"a": 1, "b": 2, "c": 1, "d": 1, "e": 1}


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 0),
        ({"Last-Modified": "Wed, 21 Oct 2015 07:18:00 GMT", "Date": "Wed, 21 Oct 2015 07:28:00 GMT"}, 60),
        ({"Cache-Control": "max-age=60", "Age": "45"}, 15),
        ({"Cache-Control": "public, max-age=5", "Vary": "Accept-Encoding, Origin"}, 5),
        ({"Cache-Control": "Private, max-age=5"}, 0),
        ({"Cache-Control": "no-cache"}, 0),
        ({"Pragma": "no-cache"}, 0),
        ({"Vary": "Cookie"}, 0),
        ({"Expires": "0"}, 0),
        ({"Expires": "Wed, 21 Oct 2015 07:28:30 GMT", "Date": "Wed, 21 Oct 2015 07:28:00 GMT"}, 30),
    ],
)
def test_lifetime(headers, seconds):
    assert lifetime(PageReply(200, tuple(headers.items()), b"")) == seconds
