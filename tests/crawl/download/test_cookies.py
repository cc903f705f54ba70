"""Cookies on their way between Scrapy's jar and the browser."""

import pytest

from tests.support.server import Answer, page

SPIDER = """
import scrapy

class Chain(scrapy.Spider):
    name = "chain"
    ajax = True

    async def start(self):
        cookies = {"session": "1", "leaving": "1", "__Host-insecure": "1", "huge": "x" * 5000}
        yield scrapy.Request(self.url + "/first", cookies=cookies)

    def parse(self, response):
        if response.url.endswith("first"):
            yield scrapy.Request(self.url + "/second")
"""


def names(seen):
    return sorted(pair.partition("=")[0] for pair in seen.headers["Cookie"].split("; "))


@pytest.mark.browser
def test_a_cookie_that_the_browser_rejects_costs_only_itself_and_stays_in_the_jar(project, server):
    server["/first"] = page("<p>One", "fetch('/api/first').then(() => document.cookie = 'leaving=; Max-Age=0')")
    server["/second"] = Answer(page("<p>Two", "fetch('/api/second')"))
    server["/api/*"] = "Words"
    project.run_spider(SPIDER, "-a", f"url={server.url}")
    assert {seen.path: names(seen) for seen in server.seen[2:]} == {
        "/api/first": ["leaving", "session"],
        "/second": ["__Host-insecure", "huge", "session"],
        "/api/second": ["session"],
    }
