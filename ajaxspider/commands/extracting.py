"""Makes records from a store's snapshots, and puts them in the place of those that were made before."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.storing import rows
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import Exploration
from ajaxspider.records.sites import Page, SiteRecords
from ajaxspider.store.database import cause_of, display_url, open_store, writing
from ajaxspider.store.reading import Selection
from ajaxspider.store.records import Record, replace_records
from ajaxspider.store.snapshots import StoredPage, stored_pages
from ajaxspider.tasks import format
from ajaxspider.tasks.records import Extractor


class Extraction:
    """One run of scrapy extract. It is one transaction, so a failure leaves the records as they were."""

    def __init__(self, entries: Iterable[format.Record], finds_records: bool) -> None:
        self.pages = self.changed = 0
        self.counts: Counter[str] = Counter()
        self._extractors = [Extractor(entry) for entry in entries]
        self._finds_records = finds_records

    def run(self, store_url: str, crawl_ids: Iterable[int]) -> None:
        engine = open_store(store_url)
        try:
            with writing(engine) as connection:
                for crawl_id in crawl_ids:
                    # Filled as records are made: a selector that matches nothing deletes nothing.
                    types: set[str] = set()
                    self.changed += replace_records(
                        connection, crawl_id, types, self._made(connection, crawl_id, types)
                    )
        except DBAPIError as error:
            raise AjaxError(f"Cannot write to the store {display_url(store_url)}: {cause_of(error)}") from None
        finally:
            engine.dispose()
        if not self.pages:
            raise AjaxError("The crawl kept no markup of its pages: crawl again, with AJAX_SNAPSHOTS on")

    def warnings(self) -> list[str]:
        return [warning for extractor in self._extractors for warning in extractor.warnings()]

    def _made(self, connection: Connection, crawl_id: int, types: set[str]) -> Iterator[Record]:
        finder = SiteRecords()
        seen: set[int] = set()
        for page in stored_pages(connection, Selection(crawl_ids=(crawl_id,))):
            self.pages += 1
            made = self._selected(page)
            if self._finds_records:
                batches = finder.read(Page(page.states, page.visited, page.search))
                made += [rows.record(found) for batch in batches for found in batch]
            for record in made:
                types.add(record.type)
                self.counts[record.type] += (key := hash((record.type, record.key))) not in seen
                seen.add(key)
                yield record

    def _selected(self, page: StoredPage) -> list[Record]:
        """States overlap, so a record comes again. The longest stands, as that one was unfolded."""
        exploration = Exploration(page.url, 200, page.states, "exhausted", "none", search=page.search)
        made = []
        for index, state in enumerate(page.states if self._extractors else ()):
            response = AjaxResponse(
                state.url, body=state.html, encoding="utf-8", exploration=exploration, state_index=index
            )
            made += [rows.record(item) for extractor in self._extractors for item in extractor.items(response)]
        longest: dict[tuple[str, str], Record] = {}
        for record in made:
            key = (record.type, record.key)
            longest[key] = max(longest.get(key, record), record, key=lambda it: len(str(it.data)))
        return list(longest.values())
