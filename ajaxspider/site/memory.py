"""One memory for each site."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from cachetools import LRUCache

from ajaxspider.site.script_names import ScriptNames
from ajaxspider.site.seen import Seen
from ajaxspider.site.tables import MAX_KEYS, Entry, Table, Topic, Unsaved

MAX_ENTRIES = 2_000_000  # lines and keys, of all sites together
ENTRIES_PER_SITE = 200  # what an empty memory is taken to weigh
ROW_COUNTS = "row counts"  # the topic that scrapy status reads


class Site:
    """All that is known of one site. Its tables go into the store, if there is one, and workers share them.

    Use it on the event loop only. A ``Site()`` of its own belongs to no store, and lasts as long as the object.
    """

    def __init__(self, name: str = "", unsaved: Unsaved | None = None) -> None:
        self.name = name
        self._tables: dict[Topic, Table[Any]] = {}

        def table(topic_name: str, per_run: bool = False) -> Table[Any]:
            topic = Topic(name, topic_name, per_run)
            return self._tables.setdefault(topic, Table(topic, unsaved))

        # For this process.
        self.seen = Seen()
        self.script_names = ScriptNames()
        self.labels: LRUCache[str, int | None] = LRUCache(MAX_KEYS)  # what each kind of link last added to its page
        self.visited: LRUCache[int, int] = LRUCache(MAX_KEYS)  # the hash of the first URL, by Address.target
        self.routed: LRUCache[str, bool] = LRUCache(MAX_KEYS)  # the addresses that a page's own router leads to
        self.pages_of_figures = 0  # those whose only new text was figures

        # For one run.
        self.patterns: Table[None] = table("patterns", per_run=True)  # the backoff of URLs
        self.kinds: Table[list[list[Any]]] = table(
            "kinds", per_run=True
        )  # of control: results, and what each displaces
        self.shared_controls: Table[None] = table("shared controls", per_run=True)  # their backoff
        self.effects: Table[str] = table(
            "effects", per_run=True
        )  # of those controls, and the page that last fired each
        self.additions: Table[list[str]] = table("additions", per_run=True)  # what scripts added, and on which paths
        self.routes: Table[bool] = table("routes", per_run=True)  # whether the server has a router's pages
        self.row_counts: Table[list[int]] = table(ROW_COUNTS, per_run=True)  # rows seen, and stated, of each list
        self.login_pages: Table[bool] = table("login pages", per_run=True)
        self.witnesses: Table[list[list[str]]] = table("pages to ask again", per_run=True)

        # For all runs and crawls.
        self.templates: Table[int] = table("templates")  # samples passed, and the day of the last failure
        self.patient_samples: Table[bool] = table("patient samples")  # the templates that have had one
        self.patient_passes: Table[None] = table("patient passes in vain")  # their backoff
        self.feeding_endpoints: Table[bool] = table("endpoints that feed text")
        self.switches: Table[bool] = table("switches")  # the links that have tried to change a setting
        self.recipes: Table[Any] = table("recipes")  # of the API engine, as JSON

    def merge(self, topic: Topic, key: str, stored: Entry) -> None:
        """Take in what the store holds. A topic that this release does not keep is left there."""
        if (table := self._tables.get(topic)) is not None:
            table.merge(key, stored)

    def weight(self) -> int:
        entries = len(self.seen) + len(self.script_names) + len(self.labels) + len(self.visited) + len(self.routed)
        entries += sum(map(len, self._tables.values()))
        return min(MAX_ENTRIES, ENTRIES_PER_SITE + entries)


class Sites:
    """The memories of the sites that were met last."""

    def __init__(self, new_site: Callable[[str], Site] = Site) -> None:
        self._new_site = new_site
        self._sites: LRUCache[str, Site] = LRUCache(MAX_ENTRIES, getsizeof=Site.weight)

    def of(self, url: str) -> Site:
        name = site_name(url)
        if (site := self._sites.get(name)) is None:
            site = self._sites[name] = self._new_site(name)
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
