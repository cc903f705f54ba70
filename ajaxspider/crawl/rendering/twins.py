"""The rung for a page that is a near copy of another: a print view, a revision, the same file on another branch."""

from collections import deque
from typing import NamedTuple

from cachetools import LRUCache

from ajaxspider.crawl.learning.leads import lead_of
from ajaxspider.crawl.rendering.ladder import Candidate, Reading
from ajaxspider.crawl.rendering.served import Served
from ajaxspider.page.exploration import COMPLETE, SAMPLE_LENGTH
from ajaxspider.site.additions import added_lines, is_empty_answer, is_moment
from ajaxspider.site.addresses import address_of
from ajaxspider.site.markup import Markup
from ajaxspider.site.novelty import without_times
from ajaxspider.site.tables import digest
from ajaxspider.site.templates import HOOK, Parts

MAX_ORIGINALS = 50  # of one family
MAX_FAMILIES = 50
MAX_CHARACTERS = 200_000  # of one original
MOST_UNSEEN = 250  # characters of a twin's lines that echo its address or tell the time
CAPTION = 100  # characters
FOREIGN_SHARE = 0.2  # of a twin's content, which may come from other pages than its original


class Original(NamedTuple):
    """A page on which the browser found nothing that the crawl lacked."""

    hooks: frozenset[str]
    lines: frozenset[int]


class Twin(Served):
    """Having only known text is not enough: a list may show all of a post, and the post's own page load comments."""

    name = "twin"
    skips_only_repeats = True

    def __init__(self) -> None:
        super().__init__()
        self._originals: LRUCache[tuple[str, str], deque[Original]] = LRUCache(MAX_FAMILIES)

    def group(self, page: Candidate) -> str:
        return ""  # each has its original to vouch for it, so the samples only test the rule on this site

    def suits(self, page: Candidate) -> bool:
        originals = self._originals.get((page.site.name, page.family))
        if not (originals and lead_of(page.request)):
            return False
        if sum(map(len, page.site.repeats.unseen(line.text for line in page.job.document.lines))) > MOST_UNSEEN:
            return False  # most pages end here, at little cost
        lines = _lines(page)
        if page.site.novelty.with_new_words(lines, page.job.document.url, lines) or not page.may_be_whole:
            return False
        # Its unseen lines only echo its address.
        hooks, content = _hooks(page), list(filter(page.site.repeats.pages_with, page.site.repeats.content(lines)))
        most_foreign = FOREIGN_SHARE * sum(map(len, content))
        return any(
            hooks <= original.hooks and sum(len(it) for it in content if hash(it) not in original.lines) <= most_foreign
            for original in originals
        )

    async def check(self, page: Candidate, full: Reading) -> bool | None:
        if full.exploration.stop_reason not in COMPLETE:
            return None
        if not (news := _news(page, full)):
            return True
        # A script may word a caption after the address. That is stored for this page, and too little to judge by.
        is_caption = sum(map(len, news)) <= CAPTION and not full.reads
        return None if is_caption else False

    def observe(self, page: Candidate, full: Reading) -> None:
        found, document = full.exploration, page.job.document
        is_served_whole = found.script_characters <= found.served_characters  # or it is a shell, like that of any item
        if found.stop_reason not in COMPLETE or not is_served_whole or len(document.text) > MAX_CHARACTERS:
            return
        if self._asks_as_others_do(page, full) and not _news(page, full):
            originals = self._originals.setdefault((page.site.name, page.family), deque(maxlen=MAX_ORIGINALS))
            originals.appendleft(Original(_hooks(page), frozenset(map(hash, _lines(page)))))

    def _asks_as_others_do(self, page: Candidate, full: Reading) -> bool:
        """A read of the page's own, or one that was refused or found nothing, may give the next page text."""
        reads = [it for it in full.exchanges if it.is_read and it.request.url != page.job.document.url]
        keys = {digest(it.request.method, it.request.url, it.request.body) for it in reads}
        table = page.site.table("reads of twins", per_run=True)
        return not sum(table.add(key) == 1 for key in keys) and not any(map(is_empty_answer, reads))


class Repeat(Twin):
    """For a page of known phrases that was found on another such page, or is a view of the page that links to it.

    A list that showed a post's text brought something new, so the post's own page is none of these.
    """

    name = "repeat"

    def __init__(self) -> None:
        super().__init__()
        self._markup: LRUCache[tuple[str, str], Markup] = LRUCache(MAX_FAMILIES)

    def suits(self, page: Candidate) -> bool:
        markup, lead = self._markup.get((page.site.name, page.family)), lead_of(page.request)
        if not (markup and lead):
            return False
        address, referrer = address_of(lead.url), address_of(lead.referrer)
        is_barren = page.site.novelty.was_barren(lead.referrer)
        if not (is_barren or (address.path == referrer.path and address.is_view(referrer))):
            return False
        is_known = page.job.is_known([line.text for line in page.job.document.lines])
        return is_known and page.may_be_whole and markup.is_idle(Parts(page.parts.scripts, _hooks(page)))

    def observe(self, page: Candidate, full: Reading) -> None:
        found = full.exploration
        if found.stop_reason in COMPLETE and found.script_characters <= found.served_characters:
            news = set(_news(page, full)) if full.reads else set()
        else:
            news = {page.template}
        markup = self._markup.setdefault((page.site.name, page.family), Markup())
        markup.add(Parts(page.parts.scripts, _hooks(page)), news, lambda added: not added)


def _lines(page: Candidate) -> list[str]:
    return [without_times(line.text) for line in page.job.document.lines]


def _hooks(page: Candidate) -> frozenset[str]:
    return frozenset(part for part in page.parts.markup if part.startswith(HOOK))


def _news(page: Candidate, full: Reading) -> list[str]:
    """The lines with new words that the browser added, but for tooltips and dates."""
    document = page.job.document
    tooltips = {it.sample for it in full.exploration.controls if it.event.type == "hover" and not it.requests}
    added = added_lines(document.unexplored(), full.exploration)
    telling = [line for line in added if line[:SAMPLE_LENGTH] not in tooltips and not is_moment(line)]
    return page.site.novelty.with_new_words(telling, f"{document.url} {document.text}", ())
