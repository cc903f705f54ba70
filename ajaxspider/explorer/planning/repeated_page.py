"""Spares the controls of a page that opens with nothing but what other pages have shown, as a list's views do."""

from collections.abc import Iterable

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.budgets import key_of
from ajaxspider.explorer.planning.learning import SiteStats, signature_of
from ajaxspider.site import thresholds
from ajaxspider.site.addresses import address_of
from ajaxspider.site.backoff import Backoff
from ajaxspider.site.tables import digest

REASON = "its page repeats others, and others like it gave nothing new on such pages"


class RepeatedPage:
    """The backoff of controls on such pages: a miss is a firing with no line, request or page that is new to the site.

    What it learns holds for such pages only, so the controls of a page with a line of its own are not touched.
    """

    def __init__(self, site: SiteStats) -> None:
        self._site = site
        self._backoff = Backoff(site.memory.shared_controls)
        self._patience: int | None = None  # None on any other page

    def opened(self, url: str, lines: Iterable[str], is_test: bool = False) -> None:
        """Under another spelling of its address, a page that has been explored gets only probes.

        A page that is read again repeats no other, unless that reading only tests the site.
        """
        seen = self._site.memory.seen
        if (is_test or not seen.has_read(url)) and seen.is_repeat(url, lines):
            self._patience = 0 if seen.has_page(url) else thresholds.TOOL_TRIES

    def objection(self, action: Action) -> str | None:
        if self._patience is None or not self._backoff.skips(self._scope(action), self._patience):
            return None
        return REASON

    def learn(self, action: Action, seen: Observation) -> None:
        if self._patience is None:
            return
        memory = self._site.memory
        asked = [*seen.network.requests, *(address_of(url).path for url in seen.dom.destinations)]
        is_news = bool(memory.seen.unseen(seen.text.lines))
        if sum(memory.effects.add(digest(it)) == 1 for it in asked) or is_news:
            for step in (action, *action.chain()):
                self._backoff.gain(self._scope(step))
        elif not action.streak:
            self._backoff.miss(self._scope(action))
        if is_news and self._patience == 0:  # it is not the same page after all
            self._patience = thresholds.TOOL_TRIES

    def _scope(self, action: Action) -> str:
        """The controls of rows go by their kind, since each may have a label of its own."""
        alike = action.kind if action.control.context else signature_of(action)
        return key_of(self._site.engine, "repeated page", alike)
