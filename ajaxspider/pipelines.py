"""Item pipelines."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self

import msgspec
from itemadapter import is_item
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from sqlalchemy import Connection

from ajaxspider.crawl.internals import fail
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import file_offered, link_refused, page_progressed
from ajaxspider.crawl.storing import rows
from ajaxspider.crawl.storing.origin import UNCHANGED, variant_of
from ajaxspider.crawl.storing.packing import Packer, Unpacked, cached_at
from ajaxspider.crawl.storing.target import is_one_off, stores_items, wants_snapshots
from ajaxspider.crawl.storing.writer import Job, Writer
from ajaxspider.errors import AjaxError
from ajaxspider.items import PageItem
from ajaxspider.page.exploration import Exploration, Refusal
from ajaxspider.store.bulk import Row
from ajaxspider.store.crawls import begin_run, finish_run
from ajaxspider.store.files import Offer, add_files
from ajaxspider.store.pages import PageKey, PageState, PageWriter, Visit
from ajaxspider.store.records import Record, RecordWriter
from ajaxspider.store.snapshots import Snapshot, SnapshotWriter
from ajaxspider.store.status import changes_of

# Past either, an item waits until the store has caught up.
MAX_ITEMS = 2000
MAX_CHARACTERS = 8_000_000


@dataclass
class Batch:
    visits: list[Visit] = field(default_factory=list)
    states: list[PageState] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    refused_links: list[tuple[str, Row]] = field(default_factory=list)  # each with its page's URL
    snapshots: list[Unpacked] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    unchanged: list[PageKey] = field(default_factory=list)
    instalments: set[PageKey] = field(default_factory=set)  # the pages that are still being explored
    characters: int = 0

    def __len__(self) -> int:
        return sum(len(part) for part in vars(self).values() if isinstance(part, list))


class StorePipeline:
    """Stores each PageItem as a state of its page, and any other item as a record."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.writer: Writer | None = None  # None if the store could not be opened
        services = Services.of(crawler)
        self.store, self.history = services.store, services.history
        self.batch = Batch()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not stores_items(crawler.settings) or is_one_off(crawler):
            raise NotConfigured
        return cls(crawler)

    def open_spider(self) -> None:
        try:
            keeps_snapshots = wants_snapshots(self.crawler.settings)
            writer = self.store.open()
            # The frontier opens first, and says itself when a run begins and ends.
            self.keeps_runs = not writer.has_frontier
            if self.keeps_runs:
                writer.transact(lambda connection: begin_run(connection, writer.crawl_id))
            self.history.open(writer)
        except AjaxError as error:
            fail(self.crawler, error)
            return
        self.writer = writer
        self.pages = PageWriter(writer.engine.name, writer.crawl_id)
        self.records = RecordWriter(writer.engine.name, writer.crawl_id)
        self.snapshots = SnapshotWriter(writer.engine.name, writer.crawl_id)
        self.packer = Packer(writer) if keeps_snapshots else None
        self.is_last = False
        writer.attach(self)
        self.crawler.signals.connect(self.response_received, signals.response_received)
        self.crawler.signals.connect(self.link_refused, link_refused)
        self.crawler.signals.connect(self.page_progressed, page_progressed)
        self.crawler.signals.connect(self.file_offered, file_offered)

    async def close_spider(self) -> None:
        if self.writer:
            self.history.close()
            self.is_last = True
            await self.writer.detach(self)

    def response_received(self, response: Response, request: Request) -> None:
        if not isinstance(response, AjaxResponse):
            return
        if UNCHANGED in response.flags:
            self.batch.unchanged.append(PageKey(response.exploration.url, variant_of(request, self.crawler.spider)))
        else:
            self.add_visit(request, response.exploration, response)

    def page_progressed(self, request: Request, exploration: Exploration) -> None:
        # The served text of a page that waits for a browser would only disturb what an earlier visit stored.
        if exploration.engine == "none" and self.history.was_visited(request):
            return
        if visit := self.add_visit(request, exploration, None):
            self.batch.states += rows.instalment_states(exploration, visit.key.variant)

    def add_visit(self, request: Request, page: Exploration, response: Response | None) -> Visit | None:
        """A page that is still being explored has no response yet."""
        goes_on = response is None
        if visit := rows.visit(page, variant_of(request, self.crawler.spider), goes_on):
            visit.columns |= self.history.notes_for_later(request, visit.key, response if self.packer else None)
            self.batch.visits.append(visit)
            (self.batch.instalments.add if goes_on else self.batch.instalments.discard)(visit.key)
            # The states of an instalment come again with the response, after a kill too.
            if self.packer and page.states and response is not None:
                self.batch.snapshots.append(
                    Unpacked(visit.key, tuple(page.states), page.first_state, datetime.now(UTC), cached_at(response))
                )
                self.batch.characters += len(page.states[0].html)
        return visit

    def file_offered(self, page_url: str, url: str, label: str) -> None:
        self.batch.offers.append(Offer(page_url, url, label))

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
        batch, is_last = self.batch, self.is_last
        if not batch and not is_last:
            return None
        assert self.writer
        self.batch, self.is_last = Batch(), False
        packed = self.packer and self.writer.prepare(partial(self.packer.pack_all, batch.snapshots))

        def job(connection: Connection) -> Callable[[], None]:
            assert self.writer
            counts = {
                **self.pages.write(connection, batch.visits, batch.states),
                "records": self.records.write(connection, batch.records),
            }
            counts["pages"] -= len(batch.instalments)
            self.pages.add_refusals(connection, batch.refused_links)
            add_files(connection, self.writer.crawl_id, batch.offers)
            if packed:
                self.write_snapshots(connection, packed.result(), batch.visits)
            self.pages.mark_unchanged(connection, batch.unchanged)
            if is_last and self.keeps_runs:
                finish_run(connection, self.writer.crawl_id)
            changes = changes_of(connection, self.writer.crawl_id) if is_last else {}
            return lambda: self.count(counts, changes)

        return job

    def write_snapshots(
        self, connection: Connection, packed: list[tuple[PageKey, Snapshot]], visits: list[Visit]
    ) -> None:
        stored = self.pages.find(connection, [key for key, _ in packed])
        complete = {visit.key for visit in visits if visit.is_whole}
        whole = {page.id for key, page in stored.items() if key in complete and not page.is_partial}
        self.snapshots.write(connection, [(stored[key].id, snapshot) for key, snapshot in packed], whole)

    def count(self, counts: dict[str, int], changes: dict[str, dict[str, int]]) -> None:
        for name, number in counts.items():
            self.crawler.stats.inc_value(f"ajax/stored/{name}", number)
        for kind, outcomes in changes.items():
            for outcome, number in outcomes.items():
                self.crawler.stats.set_value(f"ajax/run/{kind}/{outcome}", number)
