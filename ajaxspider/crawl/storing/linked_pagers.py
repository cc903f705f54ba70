"""Finds the links to older pages of a list that an update need not follow."""

import re
from collections.abc import Iterable

from cachetools import LRUCache
from sqlalchemy import Connection

from ajaxspider.crawl.storing.history import History
from ajaxspider.crawl.storing.pagers import IN_ORDER, dates_in, ends_in_known_rows, is_descending, share_descending
from ajaxspider.page.exploration import Exploration, Link
from ajaxspider.store.history import StoredState, states_of
from ajaxspider.store.pages import PageKey
from ajaxspider.store.volatile import KnownLines
from ajaxspider.words.vocabulary import Words

MAX_TRIED = 4  # links of one page whose stored rows are compared with its own
MAX_WAITING = 200
MAX_CARRIED_LINES = 5000


class LinkedPagers:
    """A list whose pages have addresses of their own is left where a page, newest first, ends in known rows."""

    def __init__(self, history: History, words: Words) -> None:
        self._history = history
        self._words = words
        # By address. New rows push known ones on to the next page, which has never shown them.
        self._pushed: LRUCache[str, list[str]] = LRUCache(MAX_WAITING)

    async def older_pages(self, page: Exploration, page_id: int) -> frozenset[str]:
        links = [link for state in page.states for link in state.links if link.url != page.url]
        if not (turns := [link for link in links if self._turns_page(link)]):
            return frozenset()
        if not (found := await self._history.read(lambda connection: self._next_page(connection, page_id, turns))):
            return frozenset()
        own, next_url, shared = found
        known = [*self._pushed.pop(page.url, ()), *lines_of(own)]
        rows = [line for state in page.states for line in state.text.split("\n") if line not in shared]
        shape = shape_of(next_url)
        later = frozenset(link.url for link in links if shape_of(link.url) == shape)
        if ends_in_known_rows(rows, KnownLines(known)):
            return later
        self._pushed.update({link.url: known[-MAX_CARRIED_LINES:] for link in turns if link.url in later})
        return frozenset()

    def _turns_page(self, link: Link) -> bool:
        return link.text.isdecimal() or self._words.label_role(link.text) in ("next", "more")

    def _next_page(
        self, connection: Connection, page_id: int, turns: list[Link]
    ) -> tuple[list[StoredState], str, set[str]] | None:
        """This page's stored states, a page whose rows were older, and the lines that both have."""
        own = states_of(connection, page_id)
        for link in sorted(turns, key=lambda link: link.text.isdecimal())[:MAX_TRIED]:
            if other_page := self._history.page_with(connection, PageKey(link.url)):
                other = states_of(connection, other_page.id)
                shared = set(lines_of(own)) & set(lines_of(other))
                ours, theirs = dates_in(without(own, shared)), dates_in(without(other, shared))
                if theirs and share_descending(ours) >= IN_ORDER and is_descending(ours + theirs):
                    return own, link.url, shared
        return None


def lines_of(states: Iterable[StoredState]) -> list[str]:
    return [line for state in states for line in state.text.split("\n")]


def without(states: list[StoredState], lines: set[str]) -> list[StoredState]:
    return [state._replace(text="\n".join(line for line in lines_of([state]) if line not in lines)) for state in states]


def shape_of(url: str) -> str:
    """The address without its last figure, which is the page's number."""
    return re.sub(r"\d+", "0", url[::-1], count=1)[::-1]
