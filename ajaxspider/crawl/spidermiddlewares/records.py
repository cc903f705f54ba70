"""With AJAX_RECORDS, an item for each subject, post and row that is found in the crawl's pages with no selector."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from sqlalchemy.exc import DBAPIError

from ajaxspider.crawl import internals
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.storing import rows
from ajaxspider.crawl.storing.found import files_in, page_of
from ajaxspider.crawl.storing.target import is_one_off, store_url, stores_items, wants_snapshots
from ajaxspider.crawl.storing.writer import Writer
from ajaxspider.errors import AjaxError
from ajaxspider.records.finder import SiteRecords
from ajaxspider.records.pages import Page
from ajaxspider.records.record import FoundRecord
from ajaxspider.store.database import cause_of
from ajaxspider.store.reading import Selection, reading
from ajaxspider.store.replacing import Replacement
from ajaxspider.store.snapshots import stored_pages

logger = logging.getLogger(__name__)

ITEMS_AT_ONCE = 200  # between turns of the event loop


class RecordsMiddleware:
    """Sends the records to the pipelines when the crawl ends or is stopped, since each takes the whole site's evidence.

    They are made from the store's snapshots, which outlive a kill. With no snapshots, pages are read as they pass.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._site = SiteRecords()
        self._began = datetime.now(UTC)
        self._writer: Writer | None = None
        crawler.signals.connect(self._opened, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            wanted = crawler.settings.getbool("AJAX_RECORDS")
        except ValueError:
            internals.fail(crawler, AjaxError("AJAX_RECORDS must be True or False"))
            raise NotConfigured from None
        if not wanted:
            raise NotConfigured
        return cls(crawler)

    def _opened(self) -> None:
        crawler, settings = self._crawler, self._crawler.settings
        has_pipeline = settings["ITEM_PIPELINES"].get("ajaxspider.pipelines.StorePipeline") is not None
        with suppress(AjaxError):  # which the pipeline reports
            if has_pipeline and stores_items(settings) and not is_one_off(crawler) and wants_snapshots(settings):
                self._writer = Services.of(crawler).store.open()
        internals.before_pipelines_close(crawler, self._finish)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            yield output
        if (
            not self._writer
            and isinstance(response, AjaxResponse)
            and not response.state_index
            and response.status < 400
        ):
            page = response.exploration
            self._site.add(Page(page.states, _time_of_visit(response), page.search, list(files_in(page.states))))

    async def _finish(self) -> None:
        with closing(self._site):
            try:
                if self._writer is None:
                    await self._send(self._site.records())
                elif not self._writer.broken:
                    await self._send_stored(self._writer)
            except (AjaxError, DBAPIError) as error:
                cause = cause_of(error) if isinstance(error, DBAPIError) else error
                internals.fail(self._crawler, AjaxError(f"Cannot make the records ({cause}): run scrapy extract"))

    async def _send_stored(self, writer: Writer) -> None:
        """Those of the pages that this process visited, and the others that the store lacks."""
        await writer.flush()
        logger.info("Finding the records in the stored pages")
        replacement = await asyncio.to_thread(self._read_store, writer)
        await self._send(
            record
            for source in self._site.sources
            for thing in source.things
            if (record := source.record(thing))
            and (thing.time >= self._began or not replacement.is_stored(rows.record(record)))
        )
        await writer.flush()
        if not writer.broken:
            await asyncio.to_thread(replacement.finish)

    def _read_store(self, writer: Writer) -> Replacement:
        with reading(store_url(self._crawler.settings)) as connection:
            for page in stored_pages(connection, Selection(crawl_ids=(writer.crawl_id,))):
                self._site.add(page_of(connection, page))
        replacement = Replacement(writer.engine, writer.crawl_id, self._site.spool, finds_records=True)
        for record in self._site.records():
            replacement.add(rows.record(record))
        replacement.compare()
        return replacement

    async def _send(self, records: Iterable[FoundRecord]) -> None:
        for number, record in enumerate(records, 1):
            self._crawler.stats.inc_value(f"ajax/records/{record.kind}")
            await internals.process_item(self._crawler, record)
            if not number % ITEMS_AT_ONCE:
                await asyncio.sleep(0)


def _time_of_visit(response: Response) -> datetime:
    """The "3 minutes ago" of a page from the HTTP cache counts from when it was fetched."""
    if "cached" in response.flags:
        with suppress(ValueError):
            return parsedate_to_datetime((response.headers.get("Date") or b"").decode("latin-1"))
    return datetime.now()
