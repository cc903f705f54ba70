"""What a crawl's latest run learned of each page, and so whether the absence of a thing from it says anything."""

from collections.abc import Callable, Iterable
from typing import Literal

from sqlalchemy import Connection, func, select

from ajaxspider.page.exploration import COMPLETE
from ajaxspider.records.addresses import page_key
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.store.reading import stream
from ajaxspider.store.schema import clean_urls, crawls, pages, snapshots, states

Standing = Literal[
    "read",  # to its end
    "unchanged",  # the site said so
    "unsure",  # it failed, was cut short or still waits
    "gone",  # 404 or 410
    "unlinked",  # nothing led to it in this run
]
GONE = (404, 410)


class Standings:
    """``series_of`` gives what the pages of one list have in common."""

    def __init__(self, connection: Connection, crawl_id: int, spool: Spool, series_of: Callable[[str], str]) -> None:
        self.series_of = series_of
        self._pages: Shelf[Standing] = spool.shelf()
        self._series: Shelf[Standing] = spool.shelf()
        asked: Shelf[Standing] = spool.shelf()
        is_finished = True
        query = select(*clean_urls.c["url", "fate", "reason"]).where(clean_urls.c.crawl_id == crawl_id)
        for url, fate, reason in stream(connection, query):
            is_finished &= fate != "waiting"
            asked.put(page_key(url), "gone" if reason in [f"HTTP {status}" for status in GONE] else "unsure")
            if fate not in ("done", "dropped") and asked.get(page_key(url)) == "unsure":
                self._note_series(url, "unsure")
        unasked: Standing = "unlinked" if is_finished and asked.size else "unsure"
        began = connection.execute(select(crawls.c.started_at).where(crawls.c.id == crawl_id)).scalar_one()
        taken = select(func.max(snapshots.c.taken_at)).where(snapshots.c.page_id == pages.c.id).scalar_subquery()
        columns = pages.c["id", "url", "variant", "status", "stop_reason", "partial", "last_seen"]
        query = select(*columns, taken.label("taken"), states.c.url.label("shown")).select_from(pages.outerjoin(states))
        query = query.where(pages.c.crawl_id == crawl_id).distinct().order_by(pages.c.last_seen.desc())
        latest: Shelf[int] = spool.shelf()
        for page in stream(connection, query):
            # The early part of a visit may be stored under another spelling of its address, as / is for /#/.
            if (key := f"{page_key(page.url)} {page.variant or ''}") not in latest:
                latest.put(key, page.id)
            elif latest.get(key) != page.id:
                continue
            standing = asked.get(page_key(page.url)) or unasked
            if page.status in GONE:
                standing = "gone"
            elif page.last_seen >= began and page.stop_reason in COMPLETE and not page.partial:
                standing = "read" if page.taken and page.taken >= began else "unchanged"
            elif page.last_seen >= began and standing != "gone":
                standing = "unsure"
            for url in {page.url, page.shown or page.url}:
                if self.of(url, unknown="read") != "unsure":  # each search at one address is a page of its own
                    self._pages.put(page_key(url), standing)
                self._note_series(url, standing)

    def of(self, url: str, unknown: Standing = "unsure") -> Standing:
        return self._pages.get(page_key(url)) or unknown

    def are_whole(self, lists: Iterable[str]) -> bool:
        """Whether some page of each of these series was read, and none is in doubt."""
        found = [self._series.get(series) for series in lists]
        return bool(found) and all(standing == "read" for standing in found)

    def _note_series(self, url: str, standing: Standing) -> None:
        series = self.series_of(url)
        if standing in ("read", "unchanged", "unsure") and self._series.get(series) != "unsure":
            self._series.put(series, "unsure" if standing == "unsure" else "read")


def mark_gone(connection: Connection, crawl_id: int) -> None:
    """The frontier knows only the latest run. With their status, later updates need not ask for these pages again."""
    for status in GONE:
        failed = select(clean_urls.c.url).where(
            clean_urls.c.crawl_id == crawl_id, clean_urls.c.reason == f"HTTP {status}"
        )
        connection.execute(
            pages.update().where(pages.c.crawl_id == crawl_id, pages.c.url.in_(failed)).values(status=status)
        )
