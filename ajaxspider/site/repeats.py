"""Tells a site's content from the menus, sidebars and footers that its pages repeat."""

from collections import Counter
from collections.abc import Iterable

from ajaxspider.site.tables import Table, Topic, digest

LEAST_PAGES = 3
LEAST_SHARE = 0.5
MANY_PAGES = 20  # enough whatever the share, as a large site has a sidebar for each of its sections
MAX_LINES = 200_000
PAGES = "pages"  # the key that counts all pages


class Repeats:
    """Counts the pages on which each line stands.

    Most lines stand on one page, and are known to this process only. Those that may be repeated are also counted in
    ``shared``, for other workers and later runs. A run adds to both a line's count and the count of pages, so their
    ratio holds however often the site is crawled.
    """

    def __init__(self, shared: Table | None = None) -> None:
        self._shared = Table(Topic("", "lines", per_run=False)) if shared is None else shared
        self._counts: Counter[int] = Counter()  # by hash, of lines and of the URLs that were counted
        self._pages = 0

    def __len__(self) -> int:
        return len(self._counts)

    def add_page(self, url: str, lines: Iterable[str]) -> None:
        """Count a page's lines. A URL that was counted before is passed over."""
        if (page := hash((url,))) in self._counts:
            return
        distinct, counts = set(lines), self._counts
        counts.update([page, *map(hash, distinct)])
        self._pages += 1
        # The first pages tell the ratios, and sharing every later one would cost a fast crawl much of its speed.
        if self._pages <= MANY_PAGES or self._pages % MANY_PAGES == 0:
            self._share(distinct)
        if len(counts) > MAX_LINES:
            self._forget_rare_lines()

    def pages_with(self, line: str) -> int:
        """On how many pages this process has seen the line."""
        return self._counts.get(hash(line), 0)

    def unseen(self, lines: Iterable[str]) -> list[str]:
        """The lines that no page has shown this process."""
        counts = self._counts
        return [line for line in lines if hash(line) not in counts]

    def is_repeated(self, line: str) -> bool:
        """Whether most pages have the line, so that it is no content."""
        if (pages := self.pages_with(line)) >= MANY_PAGES or _is_most(pages, self._pages):
            return True
        return _is_most(self._shared.count(digest(line)), self._shared.count(PAGES))

    def content(self, lines: Iterable[str]) -> list[str]:
        return [line for line in lines if not self.is_repeated(line)]

    def is_repeated_block(self, text: str) -> bool:
        """Whether a menu, a dialog or another part of a page consists mostly of repeated lines."""
        lines = text.split("\n")
        return bool(text) and 2 * sum(map(len, self.content(lines))) < sum(map(len, lines))

    def _share(self, lines: set[str]) -> None:
        self._shared.add(PAGES)
        for line in lines:
            if (pages := self._counts[hash(line)]) >= LEAST_PAGES:
                is_first = pages == LEAST_PAGES and self._pages <= MANY_PAGES
                self._shared.add(digest(line), pages if is_first else 1)

    def _forget_rare_lines(self) -> None:
        """Keeps the lines on most pages, and of equal ones the latest."""
        kept = sorted(self._counts.items(), key=lambda pair: pair[1])[-MAX_LINES // 2 :]
        self._counts = Counter(dict(kept))


def _is_most(pages: int, total: int) -> bool:
    return pages >= LEAST_PAGES and pages >= LEAST_SHARE * total
