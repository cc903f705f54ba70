"""The lowest rungs of the ladder: three grounds for taking a document as served, with no browser."""

import re

from cachetools import LRUCache

from ajaxspider.crawl.learning.leads import lead_of
from ajaxspider.crawl.rendering.ladder import Candidate, Reading, Shortcut
from ajaxspider.explorer.result import as_served
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.site.additions import added_lines, additions, are_common, note_additions
from ajaxspider.site.addresses import address_of, tokens
from ajaxspider.site.markup import Markup
from ajaxspider.site.trust import SAMPLES

MAX_TEMPLATES = 10_000
MAX_ENTRIES = 200_000  # parts of markup, and as many lines
# Scripts that add more than this build the page, and are not compared with those of other pages.
MOST_ADDITIONS = 100
MOST_ADDED_CHARACTERS = 10_000
LOADED_SHARE = 0.2  # of a page's text; if its scripts add more as it loads, its variants need them too
_DIGITS = re.compile("[0-9]+")


class Served(Shortcut):
    """For a template whose scripts add nothing, or only what they add to every page."""

    name = "served"
    needs_turn = False

    def __init__(self) -> None:
        self._undecided: LRUCache[tuple[str, str], tuple[int, set[str]]] = LRUCache(MAX_TEMPLATES)

    def suits(self, page: Candidate) -> bool:
        return page.may_be_whole

    async def take(self, page: Candidate) -> Reading:
        return Reading(as_served(page.job.document, page.job.guard.words))

    async def check(self, page: Candidate, full: Reading) -> bool | None:
        """What the first samples add may yet prove to be on every page, so the verdict waits for a few of them."""
        if (added := _added(page, full)) is None:
            return False
        key = page.site.name, self.group(page)
        samples, earlier = self._undecided.pop(key, (0, set()))
        if are_common(page.site, added := added | earlier):
            self._undecided[key] = SAMPLES, set()
            return True
        if samples + 1 >= SAMPLES:
            return False
        self._undecided[key] = samples + 1, added
        return None


class Familiar(Served):
    """For a page that only combines anew the parts of pages on which the browser found nothing."""

    name = "familiar"

    def __init__(self) -> None:
        super().__init__()
        self._markup: LRUCache[tuple[str, str], Markup] = LRUCache(MAX_ENTRIES, getsizeof=len)

    def group(self, page: Candidate) -> str:
        return page.family

    def suits(self, page: Candidate) -> bool:
        markup = self._markup.get((page.site.name, page.family))
        return markup is not None and page.may_be_whole and markup.is_idle(page.parts)

    def observe(self, page: Candidate, full: Reading) -> None:
        if page.may_be_whole:
            markup = self._markup.pop((page.site.name, page.family), None) or Markup()
            added = _added(page, full)
            markup.add(page.parts, {page.template} if added is None else added, lambda it: are_common(page.site, it))
            self._markup[page.site.name, page.family] = markup


class Variant(Served):
    """For a sorted or filtered view of a page that the browser has read, if it holds no line that the page lacked."""

    name = "variant"
    skips_only_repeats = True

    def __init__(self) -> None:
        super().__init__()
        self._lines: LRUCache[tuple[str, str], frozenset[int]] = LRUCache(MAX_ENTRIES, getsizeof=len)  # by path

    def group(self, page: Candidate) -> str:
        return page.family

    def suits(self, page: Candidate) -> bool:
        address, lead = address_of(page.job.document.url), lead_of(page.request)
        known = self._lines.get((page.site.name, address.path))
        if not (known and lead and address.names and page.may_be_whole):
            return False
        # Elsewhere a parameter may name an item, whose page is an empty shell like that of every other.
        if (referrer := address_of(lead.referrer)).path != address.path or address.continues(referrer):
            return False
        lines = [line.text for line in page.job.document.lines if _shape(line.text) not in known]
        return all(not address.echoes.isdisjoint(tokens(line)) for line in page.site.novelty.unseen(lines))

    async def check(self, page: Candidate, full: Reading) -> bool | None:
        """The browser may add what it added to the page itself."""
        document = page.job.document
        if not full.is_finished:
            return None
        known = self._lines.get((page.site.name, address_of(document.url).path), ())
        added = added_lines(document.unexplored(), full.exploration)
        return not page.site.novelty.unseen(line for line in added if _shape(line) not in known)

    def observe(self, page: Candidate, full: Reading) -> None:
        document, found = page.job.document, full.exploration
        loads = any(read.control is None for read in full.reads)
        key = page.site.name, address_of(document.url).path
        if loads or found.script_characters > LOADED_SHARE * found.served_characters:
            self._lines.pop(key, None)
        elif page.may_be_whole and len(document.lines) < MAX_ENTRIES // 10 and key not in self._lines:
            self._lines[key] = frozenset(_shape(line.text) for line in document.lines)


def _shape(line: str) -> int:
    return hash(_DIGITS.sub("", line))


def _added(page: Candidate, full: Reading) -> set[str] | None:
    """What the browser added to the document, which is noted for the site. None if that is much, or unknown."""
    document, found = page.job.document, full.exploration
    if found.stop_reason not in COMPLETE or found.script_characters + found.action_characters > MOST_ADDED_CHARACTERS:
        return None
    if len(added := additions(document.unexplored(), found, full.exchanges)) > MOST_ADDITIONS:
        return None
    note_additions(page.site, document.url, added)
    return added
