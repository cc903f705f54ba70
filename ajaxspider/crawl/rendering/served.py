"""The shortcut of taking a document as served, with no browser."""

from dataclasses import dataclass, field

from cachetools import LRUCache

from ajaxspider.crawl.rendering.shortcut import MAX_TEMPLATES, Candidate, Reading, Shortcut
from ajaxspider.explorer.result import as_served
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.page.sampled_views import SampledViews, shows_hidden_text
from ajaxspider.site import thresholds
from ajaxspider.site.additions import added_lines, additions, are_interface, are_shared, note_additions
from ajaxspider.site.signs import sign_of_more
from ajaxspider.site.templates import Inputs

MAX_ADDITIONS = 200  # of one page, that are remembered to see whether other pages have them too


@dataclass
class _Samples:
    """Those of one template that had no text of their own from scripts."""

    count: int = 0
    inputs: Inputs = field(default_factory=Inputs)
    views: SampledViews = field(default_factory=SampledViews)
    additions: set[str] = field(default_factory=set)  # not yet known to be the site's menus


class Served(Shortcut):
    """For a page whose scripts read what they read on pages where they added nothing but the site's own menus."""

    name = "served"
    needs_turn = False

    def __init__(self) -> None:
        self._samples: LRUCache[tuple[str, str], _Samples] = LRUCache(
            20 * MAX_TEMPLATES, lambda it: 20 + len(it.inputs)
        )

    def suits(self, page: Candidate) -> bool:
        job = page.job
        is_allowed = job.options.browser == "auto" and not page.needed_browser
        return is_allowed and not sign_of_more(job.document, job.guard.words)

    def is_like_samples(self, page: Candidate) -> bool:
        samples = self._samples.get((page.site.name, page.template))
        return samples is not None and samples.inputs.cover(page.parts)

    async def take(self, page: Candidate) -> Reading:
        views = self._samples[page.site.name, page.template].views
        return Reading(as_served(views.applied(page.job.document), page.job.guard.words))

    async def check(self, page: Candidate, full: Reading) -> bool | None:
        """What the first samples add may yet prove to be on other pages too, so the verdict waits for the last."""
        key, found = (page.site.name, page.template), full.exploration
        if found.stop_reason == "timeout" and not any(it.is_read for it in full.exchanges):
            return None  # a long page on a busy machine, which says nothing either way
        if found.stop_reason not in COMPLETE:
            return False
        samples = self._samples.get(key) or _Samples()
        samples.views.learn(page.job.document, found)
        document = samples.views.applied(page.job.document)
        served = document.unexplored()
        if shows_hidden_text(document, found) or not are_interface(added_lines(served, found), found):
            return False
        if len(added := additions(served, found, full.exchanges)) > MAX_ADDITIONS:
            return False
        note_additions(page.site, served.url, added)
        is_shared = are_shared(page.site, samples.additions | added)
        if not is_shared and samples.count + 1 >= thresholds.SAMPLES:
            return False
        samples.count, samples.additions = samples.count + 1, set() if is_shared else samples.additions | added
        samples.inputs.add(page.parts)
        self._samples[key] = samples
        return is_shared or None
