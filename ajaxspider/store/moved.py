"""Tells new lines from those that only moved, as when new rows push old ones on to a list's next page."""

from collections import defaultdict
from itertools import groupby

from sqlalchemy import Connection, func, select

from ajaxspider.store.reading import Selection
from ajaxspider.store.schema import crawls, pages, passages
from ajaxspider.store.volatile import stable

# Less may be a state that passed from one page to another, such as "Sold out", which is news on both.
LEAST_LINES = 2
LEAST_BYTES = 40


class MovedLines:
    """The lines that have left the selected pages."""

    def __init__(self, connection: Connection, selection: Selection) -> None:
        self._left: defaultdict[int, set[int]] = defaultdict(set)  # the pages that each line has left, by its hash
        # A page that was found unchanged, or not visited, has no passage that was seen later than the others.
        others = passages.alias()
        latest = select(func.max(others.c.last_seen)).where(others.c.page_id == pages.c.id).scalar_subquery()
        began = select(crawls.c.started_at).where(crawls.c.id == pages.c.crawl_id).scalar_subquery()
        since = selection.since or began
        query = select(pages.c.id, passages.c.text).join_from(passages, pages)
        for page, text in connection.execute(
            query.where(selection.of_pages(), passages.c.last_seen < since, latest >= since)
        ):
            for line in text.split("\n"):
                self._left[hash(stable(line))].add(page)

    def without(self, text: str, page: int) -> str:
        """The text, less each run of lines that other pages have lost."""
        kept = []
        for has_moved, run in groupby(text.split("\n"), lambda line: self._has_left_another(line, page)):
            lines = list(run)
            if not has_moved or len(lines) < LEAST_LINES or len("".join(lines).encode()) < LEAST_BYTES:
                kept += lines
        return "\n".join(kept)

    def _has_left_another(self, line: str, page: int) -> bool:
        return bool(self._left.get(hash(stable(line)), set()) - {page})
