"""Sends the crawl first where pages bring new content, and parks the links of patterns that bring none."""

import re
from collections import Counter
from typing import Self
from urllib.parse import urljoin
from weakref import WeakSet

from cachetools import LRUCache
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from ajaxspider.crawl.flag import WANTED_FILE, is_flagged
from ajaxspider.crawl.learning.groups import AGAIN, SetAside
from ajaxspider.crawl.learning.leads import BARREN, FOLLOWED, lead_of, note_referrers_verdict
from ajaxspider.crawl.learning.memory import SiteMemory
from ajaxspider.crawl.learning.switches import known_switch
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import summarising, url_dropped
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.addresses import Address, Lead, address_of
from ajaxspider.site.memory import Site
from ajaxspider.site.novelty import Verdict
from ajaxspider.site.patterns import Patterns
from ajaxspider.site.views import CELL_BORDER
from ajaxspider.store.frontier import Outcome
from ajaxspider.terminal import counted

RANK = "_ajax_rank"  # meta key: how much has been taken from the request's priority
PARKED = "parked "  # begins the tag of a parked request
SHOWN_PATTERNS = 5
MAX_PATTERNS = 10_000
HEAD_CHARACTERS = 50_000
_CANONICAL = re.compile(r"""<link(?=[^>]{0,500}rel=["']?canonical)[^>]{0,500}?href=["']?([^"'\s>]+)""", re.IGNORECASE)


def parks_links(crawler: Crawler) -> bool:
    try:
        return crawler.settings.getbool("AJAX_PARK", True)
    except ValueError:
        raise AjaxError("AJAX_PARK must be True or False") from None


def judged_lead(crawler: Crawler, request: Request) -> Lead | None:
    """The link that a request follows, if its page may get less for repeating others. On a second visit it would."""
    is_first_visit = request.meta.get(AGAIN, PARKED).startswith(PARKED) and "retry_times" not in request.meta
    return lead_of(request) if is_first_visit and parks_links(crawler) else None


class ParkingMiddleware:
    """A downloader middleware that shows each page to its site's memory, and holds back the links not worth a request.

    It judges a link when its turn comes, by all that was learned while it waited. Setting: AJAX_PARK.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._memory = SiteMemory.of(crawler)
        self._parked: LRUCache[str, tuple[int, str]] = LRUCache(MAX_PATTERNS)  # a count and an example, by pattern
        self._doubtful: WeakSet[Request] = WeakSet()  # let through, and to be judged again at their download
        crawler.signals.connect(self.rank, signals.request_scheduled)
        crawler.signals.connect(self._request_dropped, signals.request_dropped)
        crawler.signals.connect(self._url_dropped, url_dropped)
        crawler.signals.connect(self._summary, summarising)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def rank(self, request: Request) -> bool:
        """Bring a link's priority up to date. Returns whether it has fallen."""
        if "redirect_urls" in request.meta or FOLLOWED not in request.meta:
            return False
        site = self._memory.sites.of(request.url)
        if not (lead := _current_lead(request, site)):
            return False
        rank = Patterns(site).rank(lead)
        if fall := rank - request.meta.get(RANK, 0):
            request.priority -= fall
            request.meta[RANK] = rank
        return bool(fall > 0)

    async def process_request(self, request: Request) -> None:
        if not is_flagged(request, self._crawler.spider):
            return
        site = await self._memory.loaded(request.url)
        if request.meta.keys() & {"redirect_urls", "retry_times", WANTED_FILE} or not parks_links(self._crawler):
            return
        if lead := _current_lead(request, site):
            self._park_if_spent(request, site, lead)
            if (lead.is_from_barren or address_of(lead.url).names) and not Patterns(site).is_spent(lead):
                self._doubtful.add(request)

    def reconsider(self, request: Request) -> None:
        """Just before a download. A dozen links wait for that together, and the first may settle the fate of all."""
        if request in self._doubtful:
            self._doubtful.remove(request)
            site = self._memory.sites.of(request.url)
            if lead := _current_lead(request, site):
                self._park_if_spent(request, site, lead)

    def _park_if_spent(self, request: Request, site: Site, lead: Lead) -> None:
        if pattern := known_switch(site, lead) or Patterns(site).parks(lead):
            name = site.name + pattern
            count, example = self._parked.get(name, (0, masked(lead.url)))
            self._parked[name] = count + 1, example
            self._crawler.stats.inc_value("ajax/parked")
            self._memory.groups.tag(request, PARKED + name)
            raise SetAside(Outcome("parked", name))

    def process_response(self, request: Request, response: Response) -> Response:
        if isinstance(response, AjaxResponse) and response.status < 300:
            self._read_page(request, response)
        elif response.status in (404, 410):
            self.learn(request, Verdict("empty"))
        elif response.status < 300 and isinstance(response, TextResponse) and lead_of(request):
            return self._read_file(request, response)
        return response

    def learn(self, request: Request, verdict: Verdict, has_other_canonical: bool = False) -> None:
        lead = lead_of(request)
        if not lead and not verdict.is_gain:
            return
        lead = lead or Lead(request.url)
        site = self._memory.sites.of(lead.url)
        for pattern in Patterns(site).learn(lead, verdict, has_other_canonical):
            self._memory.groups.queue_again(PARKED + site.name + pattern)
            self._crawler.stats.inc_value("ajax/parked", -self._parked.pop(site.name + pattern, (0, ""))[0])

    def _read_page(self, request: Request, response: AjaxResponse) -> None:
        page = response.exploration
        lines = [page.states[0].title, *(line for state in page.states for line in state.text.split("\n"))]
        verdict, shown = self._judge(request, page.url, lines)
        request.meta[BARREN] = verdict.is_barren
        if shown:
            for state in page.states:
                state.text = "\n".join(line for line in state.text.split("\n") if line not in shown)
        # A page that was cut short may have had more. The views of a doubted page all share its doubt.
        is_judged = page.stop_reason in (*COMPLETE, "blocked", "max_states", "max_depth")
        if verdict.is_gain or is_judged or (page.doubts and verdict.is_variant):
            self.learn(request, verdict, not verdict.is_gain and _has_other_canonical(response))

    def _read_file(self, request: Request, response: TextResponse) -> Response:
        """Only plain text is stored. A table's rows are compared with those of pages, cell by cell."""
        if not (response.headers.get("Content-Type") or b"").lower().startswith((b"text/plain", b"text/markdown")):
            self.learn(request, Verdict("known", is_variant="?" in response.url))
            return response
        lines = response.text.splitlines()
        is_table = address_of(response.url).is_table
        rows = [re.sub("[,\t]", CELL_BORDER, line) for line in lines] if is_table else lines
        verdict, shown = self._judge(request, response.url, rows)
        self.learn(request, verdict)
        own = (line for line, row in zip(lines, rows, strict=True) if row not in shown)
        return response.replace(body="\n".join(own)) if shown else response

    def _judge(self, request: Request, url: str, lines: list[str]) -> tuple[Verdict, set[str]]:
        """Also gives the lines to leave out: one more view of a page, like a later state, has only what is its own."""
        site, lead, address = self._memory.sites.of(url), lead_of(request), address_of(url)
        verdict = site.novelty.judge(url, address, lines, lead.referrer if lead else "")
        shown = site.novelty.views.shown(address, lines) if self._is_another_view(request, address, verdict) else set()
        if shown:
            self._crawler.stats.inc_value("ajax/repeated_pages")
        site.novelty.note(url, lines)
        self._memory.sites.weigh(site)
        return verdict, shown

    def _is_another_view(self, request: Request, address: Address, verdict: Verdict) -> bool:
        if verdict.kind == "new" or not (lead := judged_lead(self._crawler, request)):
            return False
        referrer = address_of(lead.referrer)
        is_same_page = referrer.path == address.page
        return address.is_view(referrer) and (is_same_page or verdict.kind in ("copy", "known"))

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


def _current_lead(request: Request, site: Site) -> Lead | None:
    note_referrers_verdict(request, site.novelty)
    return lead_of(request)


def _has_other_canonical(response: AjaxResponse) -> bool:
    found = _CANONICAL.search(response.state.html, 0, HEAD_CHARACTERS)
    try:
        return bool(found and urljoin(response.url, found[1].replace("&amp;", "&")) != response.url)
    except ValueError:
        return False
