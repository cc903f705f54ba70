"""Sends the crawl first where pages bring new content, and parks the links of patterns that have long brought none."""

from collections import Counter
from weakref import WeakSet

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler

from ajaxspider.crawl.flag import KNOWN, WANTED_FILE
from ajaxspider.crawl.learning.groups import AGAIN, Groups, SetAside
from ajaxspider.crawl.learning.links import followed_link
from ajaxspider.crawl.learning.switches import known_switch
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.addresses import FollowedLink
from ajaxspider.site.memory import Sites
from ajaxspider.site.patterns import Patterns
from ajaxspider.site.seen import News
from ajaxspider.site.tables import MAX_KEYS
from ajaxspider.store.frontier import Outcome
from ajaxspider.terminal import counted

RANK = "_ajax_rank"  # meta key: how much has been taken from the request's priority
PARKED = "parked "  # begins the tag of a parked request
SHOWN_PATTERNS = 5


class Parking:
    """Applies each site's ``Patterns`` to requests, and keeps account of those that it has parked."""

    def __init__(self, crawler: Crawler, sites: Sites, groups: Groups) -> None:
        self._crawler = crawler
        self._sites = sites
        self._groups = groups
        self._probes: WeakSet[Request] = WeakSet()
        self._parked: LRUCache[str, tuple[int, str]] = LRUCache(MAX_KEYS)  # a count and an example, by pattern

    def rank(self, request: Request) -> bool:
        """Bring a link's priority up to date. Returns whether it has fallen."""
        if "redirect_urls" in request.meta or not (link := followed_link(request)):
            return False
        rank = Patterns(self._sites.of(link.url)).rank(link)
        if fall := rank - request.meta.get(RANK, 0):
            request.priority -= fall
            request.meta[RANK] = rank
        return bool(fall > 0)

    def check(self, request: Request) -> None:
        """Raises SetAside for a link that is to be parked.

        Call it when the link's turn comes and again before its download, since a dozen wait for that together.
        """
        is_exempt = request in self._probes or request.meta.keys() & {
            "redirect_urls",
            "retry_times",
            WANTED_FILE,
            KNOWN,
        }
        if is_exempt or not _is_first_visit(request) or not (link := followed_link(request)):
            return
        site = self._sites.of(link.url)
        if pattern := known_switch(site, link) or Patterns(site).parks(link):
            name = site.name + pattern
            count, example = self._parked.get(name, (0, masked(link.url)))
            self._parked[name] = count + 1, example
            self._crawler.stats.inc_value("ajax/parked")
            self._groups.tag(request, PARKED + name)
            raise SetAside(Outcome("parked", name))
        if Patterns(site).is_spent(link):
            self._probes.add(request)

    def learn(self, request: Request, news: News) -> None:
        """A gain queues the links that its patterns had parked."""
        link = followed_link(request)
        if not news.is_gain and not (link and _is_first_visit(request)):
            return  # a page that is read again only repeats itself
        link = link or FollowedLink(request.url)
        site = self._sites.of(link.url)
        for name in (site.name + pattern for pattern in Patterns(site).learn(link, news)):
            self._groups.queue_again(PARKED + name)
            self._crawler.stats.inc_value("ajax/parked", -self._parked.pop(name, (0, ""))[0])

    def summary(self) -> dict[str, str]:
        frontier = self._groups.frontier
        parked = {name: (count, url) for name, count, url in frontier.parked} if frontier else dict(self._parked)
        counts = Counter({name: count for name, (count, _) in parked.items()})
        if not counts:
            return {}
        lines = [
            f"{counted(counts.total(), 'URL')}, parked because others like them repeated known text or "
            "switched a setting; -s AJAX_PARK=False visits them",
            *(f"{count:,} {name}, as {parked[name][1]}" for name, count in counts.most_common(SHOWN_PATTERNS)),
        ]
        return {"Not visited": "\n".join(lines)}


def _is_first_visit(request: Request) -> bool:
    return str(request.meta.get(AGAIN, PARKED)).startswith(PARKED)
