"""The helper behind ``read_site``: one crawl of the spider ``site``, which stops early if its caller goes."""

import asyncio
import logging
import threading
from contextlib import suppress
from typing import BinaryIO

import msgspec
from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.utils.defer import deferred_from_coro

from ajaxspider.api.messages import News, Order
from ajaxspider.api.server import FirstError, bundled_settings
from ajaxspider.crawl import internals
from ajaxspider.crawl.extensions import progress
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.storing.target import store_url
from ajaxspider.processes import pipes_to_parent, send
from ajaxspider.terminal import printable

PROGRESS_SECONDS = 5


class Reporter(logging.Handler):
    """Passes the lines of progress and the summary on to the caller, whose notebook would not show our stderr."""

    def __init__(self, crawler: Crawler, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        super().__init__()
        self.crawl_id = 0
        self._crawler = crawler
        self._incoming = incoming
        self._outgoing = outgoing
        crawler.signals.connect(self._started, signals.engine_started)
        crawler.signals.connect(self._opened, signals.spider_opened)

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            send(self._outgoing, News(progress="\n".join(map(printable, record.getMessage().split("\n")))))

    def _opened(self) -> None:
        if writer := Services.of(self._crawler).store.writer:
            self.crawl_id = writer.crawl_id

    def _started(self) -> None:
        threading.Thread(target=self._wait_for_caller, args=(asyncio.get_running_loop(),), daemon=True).start()

    def _wait_for_caller(self, loop: asyncio.AbstractEventLoop) -> None:
        self._incoming.read()
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: deferred_from_coro(self._crawler.stop_async()))


def main() -> None:
    incoming, outgoing = pipes_to_parent()
    order, errors, news = msgspec.json.decode(incoming.readline(), type=Order), FirstError(logging.ERROR), News()
    try:
        settings = bundled_settings({"LOGSTATS_INTERVAL": PROGRESS_SECONDS}, order.settings)
        process = AsyncCrawlerProcess(settings)
        logging.getLogger("ajaxspider").addHandler(errors)
        crawler = process.create_crawler("site")
        progress.logger.addHandler(reporter := Reporter(crawler, incoming, outgoing))
        crawling = process.crawl(crawler, url=order.url, **({"ajax": order.options} if order.options else {}))
        process.start()
        crawling.result()
        if reporter.crawl_id and not internals.has_failed(crawler):
            news = News(store=store_url(settings), crawl_id=reporter.crawl_id)
    except Exception as error:  # noqa: BLE001 - a wrong setting fails in many ways, and the caller needs one line
        errors.message = errors.message or f"{type(error).__name__}: {error}"
    with suppress(OSError):
        send(outgoing, news if news.store else News(error=errors.message or "the crawl did not start"))
