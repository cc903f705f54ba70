"""Makes records from a store's snapshots, and puts them in the place of those that were made before."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.storing import rows
from ajaxspider.crawl.storing.found import page_of
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import Exploration
from ajaxspider.records.finder import SiteRecords
from ajaxspider.store.database import cause_of, display_url, open_store
from ajaxspider.store.reading import Selection, reading
from ajaxspider.store.records import Record
from ajaxspider.store.replacing import Replacement
from ajaxspider.store.snapshots import StoredPage, stored_pages
from ajaxspider.tasks import format
from ajaxspider.tasks.records import Extractor


class Extraction:
    """One run of scrapy extract. It writes only when all pages are read, so a mistake changes nothing."""

    def __init__(self, entries: Iterable[format.Record], finds_records: bool) -> None:
        self.pages = self.changed = 0
        self.counts: Counter[str] = Counter()
        self._extractors = [Extractor(entry) for entry in entries]
        self._finds_records = finds_records

    def run(self, store_url: str, crawl_ids: Iterable[int]) -> None:
        engine = open_store(store_url)
        try:
            for crawl_id in crawl_ids:
                self._extract(store_url, engine, crawl_id)
        except DBAPIError as error:
            raise AjaxError(f"Cannot write to the store {display_url(store_url)}: {cause_of(error)}") from None
        finally:
            engine.dispose()
        if not self.pages:
            raise AjaxError("The crawl kept no markup of its pages: crawl again, with AJAX_SNAPSHOTS on")

    def warnings(self) -> list[str]:
        return [warning for extractor in self._extractors for warning in extractor.warnings()]

    def _extract(self, store_url: str, engine: Engine, crawl_id: int) -> None:
        with closing(SiteRecords()) as site:
            replacement = Replacement(engine, crawl_id, site.spool, self._finds_records)
            with reading(store_url) as connection:
                for page in stored_pages(connection, Selection(crawl_ids=(crawl_id,))):
                    self.pages += 1
                    self.counts.update(record.type for record in self._selected(page) if replacement.add(record))
                    if self._finds_records:
                        site.add(page_of(connection, page))
            self.counts.update(it.type for it in map(rows.record, site.records()) if replacement.add(it))
            replacement.compare()
            self.changed += replacement.write()
            replacement.finish()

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
