"""Says in the summary which pages show nothing until one searches."""

import shlex
from typing import Self

from scrapy.crawler import Crawler

from ajaxspider.crawl.signals import page_explored, summarising
from ajaxspider.page.exploration import Exploration
from ajaxspider.page.forms import as_option, search_steps

MAX_FORMS = 100
MAX_SHOWN = 3
SITE_WIDE = 4  # a form on this many pages is the site's search box, and those pages are merely short


class SearchForms:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._pages: dict[str, set[str]] = {}  # by the option that would search them
        crawler.signals.connect(self._look, page_explored)
        crawler.signals.connect(self._summary, summarising)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _look(self, exploration: Exploration) -> None:
        if len(self._pages) < MAX_FORMS and (steps := search_steps(exploration)):
            pages = self._pages.setdefault(as_option(steps), set())
            if len(pages) < SITE_WIDE:
                pages.add(exploration.url)

    def _summary(self) -> dict[str, str]:
        if self._crawler.stats.get_value("ajax/searches"):
            return {}  # results often link back to the empty form
        forms = [(min(pages), option) for option, pages in self._pages.items() if len(pages) < SITE_WIDE]
        lines = [
            f"{url} seems to be a search form. Start there, with your own words:\n-a ajax={shlex.quote(option)}"
            for url, option in forms[:MAX_SHOWN]
        ]
        if len(forms) > MAX_SHOWN:
            lines.append(f"and {len(forms) - MAX_SHOWN} more such pages")
        return {"Needs input": "\n".join(lines)}
