"""One host cannot hold up the others."""

import threading

import pytest

from tests.support.running import wait_until
from tests.support.server import Answer

SPIDER = """
    import scrapy

    class Broad(scrapy.Spider):
        name = "broad"

        async def start(self):
            for slot in "abcd":
                for number in range(8):
                    yield scrapy.Request(f"{self.url}/busy/{slot}{number}", meta={"download_slot": slot})
            yield scrapy.Request(f"{self.url}/healthy/0", self.healthy)

        def healthy(self, response):
            yield response.follow(str(int(response.url.split("/")[-1]) + 1), self.healthy)
"""


@pytest.mark.parametrize("trouble", ["paused", "slow"])
def test_stalled_hosts_do_not_fill_the_download_slots(project, server, trouble):
    over = threading.Event()
    pause = Answer(status=429, headers={"Retry-After": "3600"})
    server["/busy/*"] = pause if trouble == "paused" else lambda seen: over.wait() and ""
    server["/healthy/*"] = "<p>Text"
    settings = {"CONCURRENT_REQUESTS": 8, "CONCURRENT_REQUESTS_PER_DOMAIN": 2, "ROBOTSTXT_OBEY": False}
    process = project.start_spider(SPIDER, "-a", f"url={server.url}", **settings)
    try:
        wait_until(lambda: len(server.requests_to("/healthy")) >= 20, timeout=60)
    finally:
        process.kill()
        process.wait()
        over.set()
    assert len(server.requests_to("/busy")) <= 8
