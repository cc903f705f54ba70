import asyncio
from urllib.parse import quote

import pytest

from ajaxspider.politeness import robots
from ajaxspider.politeness.addresses import is_private_host
from ajaxspider.politeness.robots import RobotsCache, RobotsReply, Unreachable, product_token

SITE = "http://a.test"
FORBIDDING = RobotsReply(200, b"User-agent: *\nDisallow: /private\n")


class Site:
    def __init__(self, *replies):
        self.replies, self.asked, self.cache = list(replies), [], RobotsCache()

    async def fetch(self, url):
        self.asked.append(url)
        await asyncio.sleep(0)
        if isinstance(reply := self.replies.pop(0), Exception):
            raise reply
        return reply

    def rules(self):
        return asyncio.run(self.cache.rules(SITE, self.fetch))

    def verdicts(self, agent="bot"):
        return [self.rules().allow(SITE + path, agent) for path in ("/open", "/private")]


@pytest.mark.parametrize(
    ("replies", "verdicts"),
    [
        ([FORBIDDING], [True, False]),
        ([RobotsReply(200, b"\xef\xbb\xbf" + FORBIDDING.body)], [True, False]),
        ([RobotsReply(200, FORBIDDING.body.decode().encode("utf-16"))], [True, False]),
        ([RobotsReply(404, FORBIDDING.body)], [True, True]),
        ([RobotsReply(403)], [True, True]),
        ([RobotsReply(429)], [False, False]),
        ([RobotsReply(503)], [False, False]),
        ([Unreachable("refused")], [False, False]),
        ([RobotsReply(301, location="/moved")] * 5 + [FORBIDDING], [True, False]),
        ([RobotsReply(301, location="/moved")] * 6, [True, True]),
        ([RobotsReply(301, location="file:///robots.txt")], [True, True]),
        ([RobotsReply(200, FORBIDDING.body + b"#" * robots.MAX_BYTES + b"\nDisallow: /open")], [True, False]),
    ],
)
def test_what_each_answer_means(replies, verdicts):
    assert Site(*replies).verdicts() == verdicts


def test_an_outage_is_a_warning_that_names_the_file(caplog):
    Site(RobotsReply(503)).verdicts()
    assert [(record.levelname, f"{SITE}/robots.txt" in record.message) for record in caplog.records] == [
        ("WARNING", True)
    ]


def test_requests_at_the_same_moment_share_one_download_even_if_the_first_is_cancelled():
    site = Site(FORBIDDING)

    async def ask():
        first, *others = (asyncio.create_task(site.cache.rules(SITE, site.fetch)) for _ in range(10))
        await asyncio.sleep(0)
        first.cancel()
        return await asyncio.gather(*others)

    assert [rules.allow(f"{SITE}/private", "bot") for rules in asyncio.run(ask())] == [False] * 9
    assert site.asked == [f"{SITE}/robots.txt"]


def test_rules_expire_after_a_day_and_outlive_an_outage(monkeypatch):
    site = Site(RobotsReply(500), FORBIDDING, RobotsReply(500), RobotsReply(404))
    day = 24 * 3600
    expected = {
        0: [False, False],
        61: [True, False],
        day: [True, False],
        day + 62: [True, False],
        day + 123: [True, True],
    }
    for moment, verdicts in expected.items():
        monkeypatch.setattr(robots, "monotonic", lambda moment=moment: moment)
        assert site.verdicts() == verdicts


def test_only_the_crawlers_own_group_applies():
    site = Site(RobotsReply(200, b"User-agent: scrapy\nDisallow: /\n\nUser-agent: mine\nDisallow: /private"))
    assert site.verdicts("mine/1.0 (built on Scrapy)") == [True, False]
    assert product_token("Mozilla/5.0 (compatible; Mine/1.0)") == "Mine"


@pytest.mark.parametrize(
    ("group", "applies"),
    [("ajaxspider", True), ("AjaxSpider/2.0 # us", True), ("ajax*", True), ("ajax", False), ("spider", False)],
)
def test_a_group_is_chosen_by_the_whole_name(group, applies):
    site = Site(RobotsReply(200, f"User-agent: {group}\r\nDisallow: /private\r\n".encode()))
    assert site.verdicts("ajaxspider/0.1") == [True, not applies]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("escaped", [True, False])
def test_paths_are_compared_by_their_octets(encoding, escaped):
    path = quote("/天涯", encoding=encoding).lower() if escaped else "/天涯"
    rules = Site(RobotsReply(200, f"User-agent: *\nDisallow: {path}\n".encode(encoding))).rules()
    allowed = [rules.allow(SITE + quote(each, encoding=encoding), "bot") for each in ("/天涯/1", "/天下", "/海角")]
    assert allowed == [False, True, True]


def test_wide_spaces_and_bare_carriage_returns_are_layout():
    text = "\u3000User-agent:\xa0*\rDisallow: \u3000/private\xa0\r" + "#" * robots.MAX_BYTES
    assert Site(RobotsReply(200, text.encode())).verdicts() == [True, False]


@pytest.mark.parametrize(("written", "seconds"), [(b"1.5", 1.5), (b"-3", 0), (b"slow", 0), (b"86400", 300)])
def test_crawl_delay(written, seconds):
    assert Site(RobotsReply(200, b"User-agent: *\nCrawl-delay: " + written)).rules().crawl_delay("bot") == seconds


@pytest.mark.parametrize(
    ("host", "is_private"),
    [
        *((host, True) for host in ("127.0.0.1", "0x7f.1", "2130706433", "0.0.0.0", "10.1.2.3", "169.254.0.9")),
        *((host, True) for host in ("::1", "::ffff:192.168.0.1", "fd00::1", "LOCALHOST.", "a.localhost", "inner.test")),
        *((host, False) for host in ("8.8.8.8", "2606:4700::1", "outer.test", "unknown.test")),
    ],
)
def test_private_addresses_are_told_in_every_spelling(host, is_private):
    async def resolve(name):
        return {"inner.test": ["8.8.8.8", "192.168.1.1"], "outer.test": ["8.8.8.8"]}.get(name, [])

    assert asyncio.run(is_private_host(host, resolve)) == is_private
