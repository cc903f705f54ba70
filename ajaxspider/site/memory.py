"""One memory for each site."""

from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from cachetools import LRUCache

from ajaxspider.site.constants import ConstantReads
from ajaxspider.site.novelty import Novelty
from ajaxspider.site.repeats import Repeats
from ajaxspider.site.tables import Table, Topic, Unsaved

MAX_ENTRIES = 2_000_000  # lines and keys, of all sites together
MAX_VISITED = 20_000
MAX_TRYING = 100
ENTRIES_PER_SITE = 200  # what an empty memory is taken to weigh


class Site:
    """What is known of one site: its repeated lines, and a table for each topic that some part of the crawl keeps.

    Use it on the event loop only. A ``Site()`` of its own belongs to no store, and lasts as long as the object.
    """

    def __init__(self, name: str = "", unsaved: Unsaved | None = None) -> None:
        self.name = name
        self._unsaved = unsaved
        self._tables: dict[Topic, Table] = {}
        self.repeats = Repeats(self.table("lines"))
        self.novelty = Novelty(self.repeats)
        self.constants = ConstantReads()
        self.visited: LRUCache[int, int] = LRUCache(MAX_VISITED)  # the hash of the first URL, by Lead.target
        self.trying: LRUCache[str, str] = LRUCache(MAX_TRYING)  # the URL that was let through, by a filter's value

    def table(self, name: str, per_run: bool = False) -> Table:
        """A topic outlives the run and is shared by all crawls of the site, unless it is ``per_run``."""
        topic = Topic(self.name, name, per_run)
        if topic not in self._tables:
            self._tables[topic] = Table(topic, self._unsaved)
        return self._tables[topic]

    def weight(self) -> int:
        entries = len(self.repeats) + len(self.novelty) + len(self.visited) + sum(map(len, self._tables.values()))
        return min(MAX_ENTRIES, ENTRIES_PER_SITE + entries + self.constants.weight())


class Sites:
    """The memories of the sites that were met last. ``unsaved`` gathers their changes for a store, if there is one."""

    def __init__(self, unsaved: Unsaved | None = None, on_new: Callable[[Site], None] = lambda site: None) -> None:
        self._unsaved = unsaved
        self._on_new = on_new
        self._sites: LRUCache[str, Site] = LRUCache(MAX_ENTRIES, getsizeof=Site.weight)

    def of(self, url: str) -> Site:
        name = site_name(url)
        if (site := self._sites.get(name)) is None:
            site = self._sites[name] = Site(name, self._unsaved)
            self._on_new(site)
        return site

    def named(self, name: str) -> Site | None:
        return self._sites.get(name)

    def weigh(self, site: Site) -> None:
        """Note that a site has grown, which may push others out."""
        self._sites[site.name] = site


@lru_cache(maxsize=1024)
def site_name(url: str) -> str:
    """The host, with its port if the URL names one."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()
