"""Remembers the reads that give every page of a site the same answer, such as the list of a menu."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from urllib.parse import urlsplit

from cachetools import LRUCache

from ajaxspider.page.http import PageReply

MAX_BYTES = 2 << 20
ENTRY_BYTES = 500  # what an entry costs besides its body
FIRST_RECHECK = 8  # uses; the gap doubles after each check
_NOTHING = re.compile(rb"\[\s*\]|^\s*(?:\{\s*\}|null)?\s*$")


@dataclass(slots=True)
class _Read:
    reply: PageReply | None  # None once two answers have differed
    first_page: str
    is_confirmed: bool = False  # not to depend on the page that asks: by its address, or by another page
    is_steady: bool = False  # it has been given twice
    uses: int = 0

    @property
    def size(self) -> int:
        return ENTRY_BYTES + (len(self.reply.body) if self.reply else 0)


class ConstantReads:
    """It belongs to one process."""

    def __init__(self) -> None:
        self._reads: LRUCache[Hashable, _Read] = LRUCache(MAX_BYTES, lambda read: read.size)

    def weight(self) -> int:
        """In entries of the site's memory, which take about 100 bytes each."""
        return int(self._reads.currsize) // 100

    def note(self, key: Hashable, url: str, page: str, reply: PageReply) -> None:
        """``url`` is the read's, and ``page`` that of the page which made it."""
        if holds_nothing(reply) and not _names(url, page) and key not in self._reads:
            return  # it may only mean that two pages have no comments
        if (read := self._reads.get(key)) is None:
            self._reads[key] = _Read(reply if 4 * len(reply.body) < MAX_BYTES else None, page, _names(url, page))
        elif read.reply and read.reply.body == reply.body:
            read.is_confirmed |= page != read.first_page
            read.is_steady = True
        else:
            self._reads[key] = _Read(None, page)

    def answer(self, key: Hashable, page: str, is_repeat: bool) -> PageReply | None:
        """None means that the site has to be asked, as it is now and then in any case.

        A page that repeats a read may be following a cursor that the server keeps.
        """
        if not ((read := self._reads.get(key)) and read.is_confirmed) or (is_repeat and not read.is_steady):
            return None
        if read.reply and holds_nothing(read.reply) and urlsplit(page).path != urlsplit(read.first_page).path:
            return None  # an empty answer is good only for the views of its own page
        read.uses += 1
        return None if read.uses >= FIRST_RECHECK and read.uses.bit_count() == 1 else read.reply


def holds_nothing(reply: PageReply) -> bool:
    return reply.status != 200 or bool(_NOTHING.search(reply.body))


def _names(url: str, page: str) -> bool:
    """Whether a read's path names its page's subject, so that the server need not look at the referrer.

    A first folder, such as /forum/, names none.
    """
    ours, theirs = (set(urlsplit(it).path.strip("/").split("/")[1:]) for it in (url, page))
    return not ours.isdisjoint(theirs)
