"""Tells a site's content from the menus, sidebars and footers that its pages repeat."""

from collections import Counter
from collections.abc import Iterable

from ajaxspider.site import thresholds

MAX_LINES = 200_000


class Repeats:
    """Counts the pages on which each line stands."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()  # by hash, of lines and of the URLs that were counted
        self._pages = 0

    def __len__(self) -> int:
        return len(self._counts)

    def add_page(self, url: str, lines: Iterable[str]) -> None:
        """Count a page's lines. A URL that was counted before is passed over."""
        if (page := hash((url,))) in self._counts:
            return
        self._counts.update([page, *map(hash, set(lines))])
        self._pages += 1
        if len(self._counts) > MAX_LINES:
            self._forget_rare_lines()

    def pages_with(self, line: str) -> int:
        return self._counts.get(hash(line), 0)

    def is_repeated(self, line: str) -> bool:
        """Whether most pages have the line, so that it is no content."""
        pages, most = self.pages_with(line), max(thresholds.FURNITURE_PAGES, thresholds.FURNITURE_SHARE * self._pages)
        return pages >= min(most, thresholds.SECTION_PAGES)

    def _forget_rare_lines(self) -> None:
        """Keeps the lines on most pages, and of equal ones the latest."""
        kept = sorted(self._counts.items(), key=lambda pair: pair[1])[-MAX_LINES // 2 :]
        self._counts = Counter(dict(kept))
