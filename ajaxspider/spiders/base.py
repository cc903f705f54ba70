"""The base class of the bundled, the generated and the task spiders."""

from collections.abc import AsyncIterator, Hashable, Iterator
from typing import Any, Self
from urllib.parse import urlsplit

from cachetools import LRUCache
from itemadapter import ItemAdapter
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.utils.defer import deferred_from_coro

from ajaxspider.addon import TOUCH_NOTHING, Addon
from ajaxspider.crawl.flag import DEPTH_UNKNOWN, Flag, overlay
from ajaxspider.crawl.internals import fail, scrape
from ajaxspider.crawl.learning.links import mark_followed
from ajaxspider.crawl.learning.switches import isolate_switch
from ajaxspider.crawl.rendering.preview import page_held_up
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.items import PageItem
from ajaxspider.page.exploration import Exploration, Link
from ajaxspider.politeness.urls import Scope, without_anchor, without_login
from ajaxspider.spiders.arguments import parse_url

MAX_REMEMBERED = 200_000  # links that were offered; and as many states and records that were yielded


class AjaxSpider(Spider):
    """Stores the text of every state and follows its links on the start hosts. Override ``records`` for more."""

    ajax: Flag = "auto"
    url: str | None = None  # replaces start_urls
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    records_need_markup = True  # False lets the API engine read the pages of a spider with its own records

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.scope = Scope(frozenset(), tuple(self.allow), tuple(self.deny))
        self._mistake: AjaxError | None = None
        self._offered: LRUCache[int, int] = LRUCache(MAX_REMEMBERED)
        self._queued: LRUCache[int, int] = LRUCache(MAX_REMEMBERED)  # the least depth that led to each page
        self._stored: LRUCache[int, int] = LRUCache(MAX_REMEMBERED)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        # Not in update_settings, after which the project's own ADDONS is applied again.
        crawler.settings.setdefault_in_component_priority_dict("ADDONS", Addon, 500)
        crawler.signals.connect(spider._follow_early, page_held_up)
        crawler.signals.connect(spider._note_queued, signals.request_scheduled)
        try:
            spider._configure()
        except AjaxError as error:
            # Raised from here it would be a traceback, so start() reports it.
            spider._mistake, spider.ajax, spider.start_urls = error, cls.ajax, []
            crawler.settings.setdict(TOUCH_NOTHING, priority="cmdline")
        return spider

    def _configure(self) -> None:
        self._choose_flag(type(self).ajax)
        written = self.start_urls if self.url is None else [self.url]
        if not written and type(self).start is AjaxSpider.start:
            raise AjaxError(f"No URL to start from: run scrapy crawl {self.name} -a url=URL")
        self.start_urls = [parse_url(url) for url in written]
        self._admit(*map(host_of, self.start_urls), *getattr(self, "allowed_domains", None) or ())

    def _choose_flag(self, own: Flag) -> None:
        """The argument is laid over the AJAX setting, and that over the spider's own flag."""
        self.ajax = overlay(vars(self).get("ajax"), overlay(self.settings.get("AJAX"), own))

    async def start(self) -> AsyncIterator[Any]:
        if self._mistake:
            fail(self.crawler, self._mistake)
        for url in self.start_urls:
            # Through the dupe filter, so that a link back to the start is not a second page.
            yield self._request(url, meta={"allow_offsite": True})

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        self._learn_host(response)
        if page := page_item(response):
            if _is_new(self._stored, (page.url, page.text, *page.search.values())):
                yield page
            else:
                self.crawler.stats.inc_value("ajax/repeated_states")
        if isinstance(response, AjaxResponse):
            yield from filter(self._is_news, self.records(response))
            yield from self._follow(response)

    def records(self, response: AjaxResponse) -> Iterator[Any]:
        """Yield the items of one state, beside its PageItem."""
        yield from ()

    def _keeps_records(self, rendered: Exploration, direct: Exploration) -> bool:
        """Whether the API engine's page would give the same records. Trying could disturb a spider that counts."""
        return not self.records_need_markup or type(self).records is AjaxSpider.records

    def _is_news(self, record: Any) -> bool:
        """States overlap, so a record comes again. It is news then only if it grew, as when it was unfolded."""
        if not (key_fields := getattr(record, "key_fields", None)):
            return True
        values = ItemAdapter(record)
        key = [values.get(name) for name in key_fields]
        size = sum(len(str(value)) for name, value in values.items() if name != "url")
        return _is_new(self._stored, (type(record).__name__, repr(key)), rank=-size)

    def _request(self, url: str, **kwargs: Any) -> Request:
        return Request(url, **kwargs)

    def _follow(self, response: AjaxResponse) -> Iterator[Request]:
        depth = response.meta.get("depth", 0)
        if DEPTH_UNKNOWN in response.meta and self._has_depth_limit():
            return
        for link in response.state.links:
            # A manual's index has thousands of links to sections of pages that are queued already.
            if "#" in link.url and self._queued.get(hash(without_anchor(link.url)), depth + 1) <= depth:
                continue
            # The whole link is the key: one refused for its label may be followed under another.
            # At a lesser depth it is offered again, as DEPTH_LIMIT may now let it through.
            if _is_new(self._offered, link, depth) and (request := self._request_for(link)):
                mark_followed(request, response)
                isolate_switch(request, response.url)
                yield request

    def _note_queued(self, request: Request) -> None:
        if isinstance(link := request.meta.get("ajax_link"), Link):
            _is_new(self._queued, without_anchor(link.url), request.meta.get("depth", 1) - 1)

    def _has_depth_limit(self) -> bool:
        return self.settings.getint("DEPTH_LIMIT") > 0

    def _follow_early(self, request: Request, served: AjaxResponse) -> None:
        """Follow the plain links of a page whose exploration takes long."""
        if request.callback is None and type(self).parse is AjaxSpider.parse:
            deferred_from_coro(scrape(self.crawler, served, request.replace(callback=self._follow_served)))

    def _follow_served(self, response: AjaxResponse) -> Iterator[Request]:
        self._learn_host(response)
        return self._follow(response)

    def _request_for(self, link: Link) -> Request | None:
        if not link.url.startswith(("http://", "https://")):
            return None
        try:
            return self._request(link.url, meta={"ajax_link": link})
        except ValueError:
            self.logger.debug("Skipped the malformed link %r", link.url)
            return None

    def _queued_refusal(self, request: Request) -> str | None:
        """Why a link whose turn has come is not to be followed. A resumed crawl may not know all its hosts yet."""
        if 0 < self.settings.getint("DEPTH_LIMIT") < request.meta.get("depth", 0):
            return "too_deep"
        return Scope(frozenset(), self.scope.allow, self.scope.deny).refusal(request.url)

    def _learn_host(self, response: Response) -> None:
        """Take in the host that a start URL redirects to. A resumed crawl learns it from the links that waited."""
        meta = response.meta
        if meta.get("is_start_request"):
            self._admit(host_of(response.url))
        elif isinstance(link := meta.get("ajax_link"), Link):
            self._admit(host_of(link.url))

    def _admit(self, *hosts: str) -> None:
        if not self.scope.hosts.issuperset(hosts):
            self.scope = Scope(self.scope.hosts.union(hosts), self.scope.allow, self.scope.deny)


def _is_new(seen: LRUCache[int, int], key: Hashable, rank: int = 0) -> bool:
    """Note the key. It counts as new again when it comes with a lower rank."""
    known = seen.get(digest := hash(key))
    if is_new := known is None or rank < known:
        seen[digest] = rank
    return is_new


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def page_item(response: Response) -> PageItem | None:
    if isinstance(response, AjaxResponse):
        state = response.state
        if not state.text:
            return None
        events = [str(event) for event in state.events]
        page_url, search = response.exploration.url, response.exploration.search
        item = PageItem(state.url, state.title, state.text, page_url, state.index, events, state.stop_reason, search)
        item.hidden_text = state.hidden_text
        return item
    content_type = (response.headers.get("Content-Type") or b"").lower()
    if isinstance(response, TextResponse) and content_type.startswith((b"text/plain", b"text/markdown")):
        text = response.text.replace("\0", "").replace("\r\n", "\n").strip()
        url = without_login(response.url)
        return PageItem(url, "", text, url) if text else None
    return None
