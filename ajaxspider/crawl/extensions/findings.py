"""When a crawl ends, reads its snapshots: for the records that AJAX_RECORDS asks for, and for what has changed."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from ajaxspider.crawl import internals
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import summarising
from ajaxspider.crawl.storing import rows
from ajaxspider.crawl.storing.comparing import Comparison
from ajaxspider.crawl.storing.found import files_in, page_of
from ajaxspider.crawl.storing.packing import cached_at
from ajaxspider.crawl.storing.target import is_one_off, store_url, stores_items, wants_snapshots
from ajaxspider.crawl.storing.writer import Writer
from ajaxspider.errors import AjaxError
from ajaxspider.records.addresses import page_key
from ajaxspider.records.finder import SiteRecords
from ajaxspider.records.pages import Page
from ajaxspider.records.record import FoundRecord
from ajaxspider.records.spool import Shelf
from ajaxspider.store.changes import TOLD, Kind, last_compared_run
from ajaxspider.store.database import cause_of
from ajaxspider.store.reading import Selection, reading
from ajaxspider.store.replacing import Replacement
from ajaxspider.store.schema import crawls
from ajaxspider.store.snapshots import stored_pages
from ajaxspider.store.standings import mark_gone

logger = logging.getLogger(__name__)

ITEMS_AT_ONCE = 200  # between turns of the event loop
MAX_TOLD = 6  # lines of the summary


class Findings:
    """Records and changes take the evidence of the whole site, so they wait for its end. Snapshots outlive a kill."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._began = datetime.now(UTC)
        self._writer: Writer | None = None
        self._compares = False
        self._counts: Counter[tuple[Kind, str, str]] | None = None
        self._finds_records = self._flag("AJAX_RECORDS", default=False)
        self._passing: SiteRecords | None = None  # with no snapshots, it reads the pages as they pass
        self._wants_changes = self._flag("AJAX_CHANGES", default=True)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._summary, summarising)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _flag(self, name: str, default: bool) -> bool:
        try:
            return self._crawler.settings.getbool(name, default)
        except ValueError:
            internals.fail(self._crawler, AjaxError(f"{name} must be True or False"))
            return False

    async def _opened(self) -> None:
        crawler, settings = self._crawler, self._crawler.settings
        has_pipeline = settings["ITEM_PIPELINES"].get("ajaxspider.pipelines.StorePipeline") is not None
        if has_pipeline and stores_items(settings) and not is_one_off(crawler):
            self._writer = Services.of(crawler).store.writer
        with suppress(AjaxError):  # which the pipeline reports
            if self._finds_records and not (self._writer and wants_snapshots(settings)):
                self._passing = SiteRecords()
                crawler.signals.connect(self._received, signals.response_received)
        internals.before_pipelines_close(crawler, self._finish)
        if self._writer and self._wants_changes:
            try:
                await asyncio.to_thread(self._keep_baseline, self._writer)
            except (AjaxError, DBAPIError) as error:
                self._fail(error)

    def _received(self, response: Response) -> None:
        if self._passing and isinstance(response, AjaxResponse) and response.status < 400:
            page, visited = response.exploration, cached_at(response) or datetime.now(UTC)
            self._passing.add(Page(page.states, visited, page.search, list(files_in(page.states))))

    def _keep_baseline(self, writer: Writer) -> None:
        """A crawl that is run only once needs no history. Its second run notes the first's before it replaces them."""
        with reading(store_url(self._crawler.settings)) as connection:
            run = connection.execute(select(crawls.c.run).where(crawls.c.id == writer.crawl_id)).scalar_one()
            self._compares = run > 1
            if not self._compares or last_compared_run(connection, writer.crawl_id):
                return
        logger.info("Noting what the last run found, to tell what this one changes")
        with closing(SiteRecords()) as site:
            self._read(writer, site)
            self._compare(writer, site, is_baseline=True)

    async def _finish(self) -> None:
        writer = self._writer
        # After Ctrl-C, the run that is resumed tells the changes.
        compares = self._compares and self._crawler.crawling
        if not (compares or self._finds_records):
            return
        with closing(self._passing or SiteRecords()) as site:
            try:
                if self._passing:
                    await self._send(site.records())
                if writer and not writer.broken and (compares or (self._finds_records and not self._passing)):
                    await self._finish_stored(writer, site, compares)
            except (AjaxError, DBAPIError) as error:
                self._fail(error)

    async def _finish_stored(self, writer: Writer, site: SiteRecords, compares: bool) -> None:
        await writer.flush()
        if not self._passing:
            logger.info("Finding the things in the stored pages")
            visited = await asyncio.to_thread(self._read, writer, site)
        if self._finds_records and not self._passing:
            replacement = await asyncio.to_thread(_replacement, writer, site)
            # Those of the pages that this process visited, and the others that the store lacks.
            things = ((source, it) for source in site.sources for it in source.things)
            made = (
                (own.record(it), any(page_key(url) in visited for url in (it.url, *it.pages))) for own, it in things
            )
            await self._send(it for it, is_new in made if is_new or not replacement.is_stored(rows.record(it)))
            await writer.flush()
            if not writer.broken:
                await asyncio.to_thread(replacement.finish)
        if compares and not writer.broken:
            # Pages that were read only as they passed are not all of the crawl's, so they give no tables to compare.
            with closing(SiteRecords()) as empty:
                await asyncio.to_thread(self._compare, writer, empty if self._passing else site, is_baseline=False)

    def _read(self, writer: Writer, site: SiteRecords) -> Shelf[None]:
        """Returns the keys of the pages that were stored since this process began."""
        visited: Shelf[None] = site.spool.shelf()
        with reading(store_url(self._crawler.settings)) as connection:
            for page in stored_pages(connection, Selection(crawl_ids=(writer.crawl_id,))):
                site.add(page_of(connection, page))
                for url in {state.url for state in page.states} if page.taken_at >= self._began else ():
                    visited.put(page_key(url), None)
        return visited

    def _compare(self, writer: Writer, site: SiteRecords, is_baseline: bool) -> None:
        with reading(store_url(self._crawler.settings)) as connection:
            history = Comparison(connection, writer.crawl_id, site, is_baseline).run()
        history.write(writer.engine, datetime.now(UTC))
        if not is_baseline:
            writer.transact(lambda connection: mark_gone(connection, writer.crawl_id))
            self._counts = +history.counts
            for (kind, _, change), count in self._counts.items():
                self._crawler.stats.inc_value(f"ajax/changes/{kind}/{change}", count)

    async def _send(self, records: Iterable[FoundRecord]) -> None:
        for number, record in enumerate(records, 1):
            self._crawler.stats.inc_value(f"ajax/records/{record.kind}")
            await internals.process_item(self._crawler, record)
            if not number % ITEMS_AT_ONCE:
                await asyncio.sleep(0)

    def _fail(self, error: Exception) -> None:
        cause = cause_of(error) if isinstance(error, DBAPIError) else error
        internals.fail(self._crawler, AjaxError(f"Cannot find the records or the changes: {cause}"))

    def _summary(self) -> dict[str, str]:
        if self._counts is None:
            return {}
        tallies: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for (kind, name, change), count in sorted(self._counts.items(), key=lambda it: TOLD.index(it[0][2])):
            tallies[kind, name].append(f"{count:,} {change}")
        names = {"table": "table {}", "record": "records {}", "page": "pages"}
        lines = [
            f"{names[kind].format(name)}: {', '.join(tallies[kind, name])}" for kind, name in sorted(tallies)[::-1]
        ]
        more = ["scrapy export --changes has them" + " and more" * (len(lines) > MAX_TOLD)] if lines else ["none"]
        return {"Changes": "\n".join([*lines[:MAX_TOLD], *more])}


def _replacement(writer: Writer, site: SiteRecords) -> Replacement:
    replacement = Replacement(writer.engine, writer.crawl_id, site.spool, finds_records=True)
    for record in site.records():
        replacement.add(rows.record(record))
    replacement.compare()
    return replacement
