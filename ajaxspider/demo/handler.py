"""Gives a crawl a replica of its own, under the address that ``scrapy demo`` serves it at.

The replica listens on any free port. Its URLs still name the fixed one, so crawls can run side by side, resume, and
leave links in the store that open once the demo is started.
"""

from contextlib import ExitStack

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from ajaxspider.demo import PORTS, make_site
from ajaxspider.demo.server import Replica


class ReplicaHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        name = getattr(crawler.spider, "replica", "")
        self.address = f"http://127.0.0.1:{PORTS[name]}"
        self.running = ExitStack()
        self.replica = self.running.enter_context(Replica(make_site(name)))

    async def download_request(self, request: Request) -> Response:
        if not request.url.startswith(self.address + "/"):
            raise IgnoreRequest(f"{request.url} is not part of the replica")
        local = request.replace(url=self.replica.url + request.url.removeprefix(self.address))
        local.meta.pop("proxy", None)
        response = await super().download_request(local)
        request.meta["download_latency"] = local.meta.get("download_latency")
        return response.replace(url=request.url)

    async def close(self) -> None:
        await super().close()
        self.running.close()
