"""Notices lists that the server's session tells apart, where /list?page=2 continues whichever was opened last."""

from collections.abc import Collection
from urllib.parse import urldefrag, urlsplit

from cachetools import LRUCache

from ajaxspider.guard.parameters import query_fields
from ajaxspider.guard.readonly import Guard
from ajaxspider.page.exploration import COMPLETE, Doubt, Exploration, Link, State
from ajaxspider.politeness.secrets import masked

MAX_PAGERS = 2000
MAX_LISTS = 200  # that share one pager


class SharedPagers:
    """Remembers the lists with different rows that have the same "next" link."""

    def __init__(self) -> None:
        self._lists: LRUCache[str, dict[int, str]] = LRUCache(MAX_PAGERS)  # by the hash of their first page's text

    def add(self, state: State, guard: Guard) -> list[str]:
        """If this page begins a list that was not known, all the lists that have its next page, with this one last."""
        link, url = next_link(state, guard), urldefrag(state.url).url
        if link is None or _selection(link.url, guard) == _selection(url, guard):
            return []
        lists = self._lists.setdefault(link.url, {})
        if hash(state.text) in lists or url in lists.values() or len(lists) >= MAX_LISTS:
            return []
        lists[hash(state.text)] = url
        return list(lists.values())

    def doubt(self, page: Exploration, guard: Guard, earlier: Collection[str]) -> Doubt | None:
        """A login has one session, so only one such list is read to its end.

        ``earlier`` has the doubts of the page's last visit, since a retry may meet no other list.
        """
        link = next_link(page.states[0], guard) if guard.memory.has_login and page.stop_reason in COMPLETE else None
        if link is None:
            return None
        evidence = f"its next page, {masked(link.url)}, continues other lists too, and a login has only one session"
        is_shared = len(self.add(page.states[0], guard)) > 1 or evidence in earlier
        return Doubt("work_left", evidence) if is_shared else None


def next_link(state: State, guard: Guard) -> Link | None:
    onward = (it for it in state.links if "?" in it.url and guard.words.label_role(it.text) == "next")
    return next((it for it in onward if guard.endpoints.is_paged(query_fields(it.url))), None)


def _selection(url: str, guard: Guard) -> tuple[str, frozenset[tuple[str, str]]]:
    """All of an address but its page number."""
    return urlsplit(url).path, frozenset(guard.endpoints.without(query_fields(url), "paging_fields"))
