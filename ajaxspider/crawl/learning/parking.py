"""Sends the crawl first where pages bring new content, and parks the links of patterns that bring none."""

import re
from collections import Counter
from typing import Self
from urllib.parse import urljoin

from cachetools import LRUCache
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from ajaxspider.crawl.flag import WANTED_FILE, is_flagged
from ajaxspider.crawl.learning.groups import AGAIN, SetAside
from ajaxspider.crawl.learning.leads import BARREN, lead_of
from ajaxspider.crawl.learning.memory import SiteMemory
from ajaxspider.crawl.learning.switches import known_switch
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import summarising, url_dropped
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.addresses import address_of
from ajaxspider.site.novelty import Verdict
from ajaxspider.site.patterns import Lead, Patterns
from ajaxspider.store.frontier import Outcome
from ajaxspider.terminal import counted

RANK = "_ajax_rank"  # meta key: how much has been taken from the request's priority
SHOWN_PATTERNS = 5
MAX_PATTERNS = 10_000
HEAD_CHARACTERS = 50_000
_CANONICAL = re.compile(r"""<link(?=[^>]{0,500}rel=["']?canonical)[^>]{0,500}?href=["']?([^"'\s>]+)""", re.IGNORECASE)


def parks_links(crawler: Crawler) -> bool:
    try:
        return crawler.settings.getbool("AJAX_PARK", True)
    except ValueError:
        raise AjaxError("AJAX_PARK must be True or False") from None


class ParkingMiddleware:
    """A downloader middleware that shows each page to its site's memory, and holds back the links not worth a request.

    It judges a link when its turn comes, by all that was learned while it waited. Setting: AJAX_PARK.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._memory = SiteMemory.of(crawler)
        self._parked: LRUCache[str, tuple[int, str]] = LRUCache(MAX_PATTERNS)  # a count and an example, by pattern
        crawler.signals.connect(self.rank, signals.request_scheduled)
        crawler.signals.connect(self._request_dropped, signals.request_dropped)
        crawler.signals.connect(self._url_dropped, url_dropped)
        crawler.signals.connect(self._summary, summarising)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def rank(self, request: Request) -> bool:
        """Bring a link's priority up to date. Returns whether it has fallen."""
        if "redirect_urls" in request.meta or not (lead := lead_of(request)):
            return False
        rank = Patterns(self._memory.sites.of(lead.url)).rank(lead)
        if fall := rank - request.meta.get(RANK, 0):
            request.priority -= fall
            request.meta[RANK] = rank
        return bool(fall > 0)

    async def process_request(self, request: Request) -> None:
        if not is_flagged(request, self._crawler.spider):
            return
        site = await self._memory.loaded(request.url)
        if request.meta.keys() & {"redirect_urls", "retry_times", WANTED_FILE} or not (lead := lead_of(request)):
            return
        if parks_links(self._crawler) and (pattern := known_switch(site, lead) or Patterns(site).parks(lead)):
            name = site.name + pattern
            count, example = self._parked.get(name, (0, masked(lead.url)))
            self._parked[name] = count + 1, example
            self._crawler.stats.inc_value("ajax/parked")
            self._memory.groups.tag(request, f"parked {name}")
            raise SetAside(Outcome("parked", name))

    def process_response(self, request: Request, response: Response) -> Response:
        if isinstance(response, AjaxResponse) and response.status < 300:
            self._read_page(request, response)
        elif response.status in (404, 410):
            self.learn(request, Verdict("empty"))
        elif response.status < 300 and isinstance(response, TextResponse) and lead_of(request):
            self.learn(request, self._judge_file(request, response))
        return response

    def learn(self, request: Request, verdict: Verdict, has_other_canonical: bool = False) -> None:
        lead = lead_of(request)
        if not lead and not verdict.is_gain:
            return
        lead = lead or Lead(request.url)
        site = self._memory.sites.of(lead.url)
        for pattern in Patterns(site).learn(lead, verdict, has_other_canonical):
            self._memory.groups.queue_again(f"parked {site.name}{pattern}")
            self._crawler.stats.inc_value("ajax/parked", -self._parked.pop(site.name + pattern, (0, ""))[0])

    def _read_page(self, request: Request, response: AjaxResponse) -> None:
        page = response.exploration
        lines = [page.states[0].title, *(line for state in page.states for line in state.text.split("\n"))]
        verdict = self._judge(request, page.url, lines)
        request.meta[BARREN] = verdict.kind != "new"
        shown = self._memory.sites.of(page.url).novelty.shown_before(address_of(page.url), lines)
        if shown and self._is_another_view(request, page.url, verdict):
            # It is one more view of its page, and so like a later state has only the text that the others lack.
            for state in page.states:
                state.text = "\n".join(line for line in state.text.split("\n") if line not in shown)
            self._crawler.stats.inc_value("ajax/repeated_pages")
        # A page that was cut short may have had more.
        if verdict.is_gain or page.stop_reason in (*COMPLETE, "blocked", "max_states", "max_depth"):
            self.learn(request, verdict, not verdict.is_gain and _has_other_canonical(response))

    def _judge_file(self, request: Request, response: TextResponse) -> Verdict:
        """Only plain text is stored. A table's rows are compared with those of pages, cell by cell."""
        if not (response.headers.get("Content-Type") or b"").lower().startswith((b"text/plain", b"text/markdown")):
            return Verdict("known", is_variant="?" in response.url)
        is_table = address_of(response.url).format in (".csv", ".tsv")
        text = re.sub("[,\t]", " | ", response.text) if is_table else response.text
        return self._judge(request, response.url, text.splitlines())

    def _is_another_view(self, request: Request, url: str, verdict: Verdict) -> bool:
        lead, address = lead_of(request), address_of(url)
        if not lead or AGAIN in request.meta or not address.names or not parks_links(self._crawler):
            return False
        if verdict.kind == "new" or address.continues(referrer := address_of(lead.referrer)):
            return False
        # A number or an id names a page of its own, as in ?p=12, even if other pages say the same.
        ids = {pair for pair in address.parameters if pair[0].lower().endswith("id")} - set(referrer.parameters)
        if ids or all(value.isdecimal() for _, value in address.parameters):
            return False
        return referrer.path == address.path or verdict.kind in ("copy", "known")

    def _judge(self, request: Request, url: str, lines: list[str]) -> Verdict:
        site, lead = self._memory.sites.of(url), lead_of(request)
        verdict = site.novelty.judge(url, address_of(url), lines, lead.referrer if lead else "")
        site.repeats.add_page(url, lines)
        self._memory.sites.weigh(site)
        return verdict

    def _request_dropped(self, request: Request) -> None:
        if "redirect_urls" in request.meta:  # the link led to a page that the crawl has already
            self.learn(request, Verdict("known", is_variant="?" in request.meta["redirect_urls"][0]))

    def _url_dropped(self, request: Request, reason: str) -> None:
        if reason == "binary" and "download_slot" in request.meta:  # only its download showed that it is no page
            self.learn(request, Verdict("known", is_variant="?" in request.url))

    def _summary(self) -> dict[str, str]:
        frontier = self._memory.groups.frontier
        parked = {name: (count, url) for name, count, url in frontier.parked} if frontier else dict(self._parked)
        counts = Counter({name: count for name, (count, _) in parked.items()})
        if not counts:
            return {}
        lines = [
            f"{counted(counts.total(), 'URL')} of {counted(len(counts), 'pattern')} that brought nothing new; "
            "add -s AJAX_PARK=False to crawl them",
            *(f"{count:,} {name}, as {parked[name][1]}" for name, count in counts.most_common(SHOWN_PATTERNS)),
        ]
        return {"Parked": "\n".join(lines)}


def _has_other_canonical(response: AjaxResponse) -> bool:
    found = _CANONICAL.search(response.state.html, 0, HEAD_CHARACTERS)
    try:
        return bool(found and urljoin(response.url, found[1].replace("&amp;", "&")) != response.url)
    except ValueError:
        return False
