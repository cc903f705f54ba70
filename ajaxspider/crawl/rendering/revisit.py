"""Lets a page's last visit inform this one."""

from scrapy import Request
from scrapy.crawler import Crawler

from ajaxspider.crawl.storing.history import LastVisit, history_of
from ajaxspider.explorer.job import PageJob
from ajaxspider.page.exploration import Exploration


class Revisit:
    """One visit of a page, with what the store knows of it. Without a store, or the first time, it changes nothing."""

    def __init__(self, last: LastVisit | None) -> None:
        self._last = last
        self.is_first = last is None
        # A cheaper engine can neither go on with an unfinished page nor leave a pager early.
        self.needs_chromium = bool(last and (last.way_back is not None or (last.caught_up and last.page.actions)))
        self.needed_browser = bool(last and last.page.rendered)

    @classmethod
    async def of(cls, crawler: Crawler, request: Request) -> "Revisit":
        return cls(await history_of(crawler).last_visit(request))

    def inform(self, job: PageJob) -> None:
        if last := self._last:
            job.way_back, job.stored, job.caught_up = last.way_back, last.stored, last.caught_up

    def compare(self, exploration: Exploration) -> None:
        """Add a doubt if the page has become much shorter."""
        if self._last and (doubt := self._last.doubt(exploration)):
            exploration.doubts += (doubt,)
            exploration.stop_reason, exploration.detail = "incomplete", doubt.evidence
            for state in exploration.states:
                state.stop_reason = "incomplete"
