"""Finds out which links a site offers to a visitor who is not logged in. Those cannot be the actions of an account."""

import asyncio
import logging
from collections import Counter
from urllib.parse import urljoin, urlsplit

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse
from scrapy.http.request import NO_CALLBACK

from ajaxspider.crawl.download.headers import is_custom
from ajaxspider.crawl.download.robots import DOWNLOAD_ERRORS
from ajaxspider.crawl.download.transport import FROM_PUBLIC
from ajaxspider.guard.links import LinkPage
from ajaxspider.guard.readonly import Guard
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageReply
from ajaxspider.politeness.pace import Paused, Stopping

logger = logging.getLogger(__name__)

PAGES_PER_PATTERN = 3  # that are opened as a visitor, before a pattern is taken to be for members only
PAGES_KEPT = 16
MAX_PATTERNS = 2000


class Visitor:
    """Reads pages without the crawl's login, and tells the guard which patterns of links are plain reading."""

    def __init__(self, crawler: Crawler, guard: Guard) -> None:
        self._crawler = crawler
        self._guard = guard
        self._pages: LRUCache[str, Document | None] = LRUCache(PAGES_KEPT)
        self._tried: LRUCache[str, Counter[str]] = LRUCache(MAX_PATTERNS)  # for each pattern, the pages looked at
        self._lock = asyncio.Lock()

    async def look_for(self, pattern: str, source: Request) -> None:
        """Look for links of a pattern on the page that ``source`` asked for, and on the site's front page."""
        async with self._lock:
            tried = self._tried.setdefault(pattern, Counter())
            for url in (source.url, urljoin(source.url, "/")):
                if url in tried or tried.total() > PAGES_PER_PATTERN or pattern in self._guard.memory.open_patterns:
                    continue
                tried[url] += 1
                if url not in self._pages:
                    self._pages[url] = await self._fetch(url, source, may_redirect=True)
                if (page := self._pages[url]) and (sample := self._offered(pattern, page)):
                    tried[sample.url] += PAGES_PER_PATTERN  # one sample settles it
                    if _is_content(await self._fetch(sample.url, source, may_redirect=False), page, self._guard):
                        self._guard.memory.open_patterns[pattern] = True

    def _offered(self, pattern: str, document: Document) -> Link | None:
        check, page = self._guard.links, LinkPage.of(document)
        host = urlsplit(document.url).netloc
        alike = (it for it in document.links if urlsplit(it.url).netloc == host and check.pattern(it.url) == pattern)
        return next((link for link in alike if not (check.refusal(link, page) or check.marked(link, page))), None)

    async def _fetch(self, url: str, source: Request, may_redirect: bool) -> Document | None:
        # A header with no value is not sent, and keeps the middlewares from adding theirs.
        own = [*self._crawler.settings.getdict("DEFAULT_REQUEST_HEADERS"), "Authorization", "Cookie"]
        secret = [name for name in own if is_custom(name.lower()) or name.lower() == "cookie"]
        meta = {key: source.meta[key] for key in ("proxy", FROM_PUBLIC) if key in source.meta}
        meta |= {"ajax": False, "dont_merge_cookies": True, "dont_cache": True, "dont_redirect": not may_redirect}
        parts = urlsplit(url)
        address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        request = Request(address, NO_CALLBACK, headers=dict.fromkeys(secret), meta=meta)
        self._crawler.stats.inc_value("ajax/visitor_requests")
        try:
            response = await self._crawler.engine.download_async(request)
        except (Stopping, Paused, *DOWNLOAD_ERRORS) as error:
            logger.debug("Cannot read %s as a visitor: %s", address, error)
            return None
        # A middleware of the project's own may have logged this request in too.
        sent = (response.request or request).headers
        if any(values and (name == b"Cookie" or is_custom(name.decode().lower())) for name, values in sent.items()):
            return None
        if response.status != 200 or not isinstance(response, HtmlResponse):
            return None
        headers = (("Content-Type", "text/html; charset=utf-8"),)
        return Document(response.url, PageReply(200, headers, response.text.encode(errors="replace")))


def _is_content(sample: Document | None, page: Document, guard: Guard) -> bool:
    """Sites offer visitors their actions too, and then ask them to log in, or show them an editor."""
    if sample is None or (sample.has_password_field and not page.has_password_field):
        return False
    is_editor = any((area.text or "").strip() for area in sample.tree.iter("textarea"))
    return not is_editor and not guard.words.wall(sample.title, sample.text, 200, sample.has_password_field)
