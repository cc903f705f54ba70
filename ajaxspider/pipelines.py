"""Item pipelines."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import msgspec
from itemadapter import is_item
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from sqlalchemy import Connection

from ajaxspider.crawl.internals import fail
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import link_refused
from ajaxspider.crawl.storing import rows
from ajaxspider.crawl.storing.target import is_one_off, stores_items
from ajaxspider.crawl.storing.writer import Job, Writer, writer_of
from ajaxspider.errors import AjaxError
from ajaxspider.items import PageItem
from ajaxspider.page.exploration import Refusal
from ajaxspider.store.bulk import Row
from ajaxspider.store.crawls import begin_run, finish_run
from ajaxspider.store.pages import PageState, PageWriter, Visit
from ajaxspider.store.records import Record, RecordWriter

# Past either, an item waits until the store has caught up.
MAX_ITEMS = 2000
MAX_CHARACTERS = 8_000_000


@dataclass
class Batch:
    visits: list[Visit] = field(default_factory=list)
    states: list[PageState] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    refused_links: list[tuple[str, Row]] = field(default_factory=list)  # each with its page's URL
    characters: int = 0

    def __len__(self) -> int:
        return len(self.visits) + len(self.states) + len(self.records) + len(self.refused_links)


class StorePipeline:
    """Stores each PageItem as a state of its page, and any other item as a record."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.writer: Writer | None = None  # None if the store could not be opened
        self.batch = Batch()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not stores_items(crawler.settings) or is_one_off(crawler):
            raise NotConfigured
        return cls(crawler)

    def open_spider(self) -> None:
        try:
            writer = writer_of(self.crawler)
            # The frontier opens first, and says itself when a run begins and ends.
            self.keeps_runs = not writer.has_frontier
            if self.keeps_runs:
                writer.transact(lambda connection: begin_run(connection, writer.crawl_id))
        except AjaxError as error:
            fail(self.crawler, error)
            return
        self.writer = writer
        self.pages = PageWriter(writer.engine.name, writer.crawl_id)
        self.records = RecordWriter(writer.engine.name, writer.crawl_id)
        self.ends_run = False
        writer.attach(self)
        self.crawler.signals.connect(self.response_received, signals.response_received)
        self.crawler.signals.connect(self.link_refused, link_refused)

    async def close_spider(self) -> None:
        if self.writer:
            self.ends_run = self.keeps_runs
            await self.writer.detach(self)

    def response_received(self, response: Response) -> None:
        if isinstance(response, AjaxResponse) and (visit := rows.visit(response.exploration)):
            self.batch.visits.append(visit)

    def link_refused(self, page_url: str, refusal: Refusal) -> None:
        self.batch.refused_links.append((page_url, msgspec.structs.asdict(refusal)))

    async def process_item(self, item: Any) -> Any:
        if not self.writer:
            return item
        if isinstance(item, PageItem):
            self.batch.states.append(state := rows.page_state(item))
            self.batch.characters += len(state.text)
        elif is_item(item):
            self.batch.records.append(rows.record(item))
        if len(self.batch) >= MAX_ITEMS or self.batch.characters >= MAX_CHARACTERS:
            await self.writer.flush()
        return item

    def take(self) -> Job | None:
        batch, ends_run = self.batch, self.ends_run
        if not batch and not ends_run:
            return None
        self.batch, self.ends_run = Batch(), False

        def job(connection: Connection) -> Callable[[], None]:
            assert self.writer
            counts = {
                **self.pages.write(connection, batch.visits, batch.states),
                "records": self.records.write(connection, batch.records),
            }
            self.pages.add_refusals(connection, batch.refused_links)
            if ends_run:
                finish_run(connection, self.writer.crawl_id)
            return lambda: self.count(counts)

        return job

    def count(self, counts: dict[str, int]) -> None:
        for name, number in counts.items():
            self.crawler.stats.inc_value(f"ajax/stored/{name}", number)
