"""The ids and classes that a site's scripts and style sheets name. No other can change a page's text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from cachetools import LRUCache

from ajaxspider.page.addresses import resolve
from ajaxspider.page.document import Document
from ajaxspider.page.http import Exchange

MAX_NAMES = 500_000
MAX_FILES = 5000
MAX_UNIONS = 8
INDIRECT = ""  # stands for the files that other files load

_WORD = re.compile(r"[\w-]+")
# Between any two quotes, since a regular expression or a comment would throw a count of them off.
_SELECTOR = re.compile(r"""["'`]([\w\s#.,>+~:*\[\]=()^-]{1,300}+)(?=["'`$])""")
_GLOBAL = re.compile(r"(?<![\w.$])(?:window\.(\w+)|(\w+)\.)")  # an element's id is a variable too
_PIECE = re.compile(r"\[\s*(?:id|class)\s*[*^$|~]?=\W{0,3}([\w-]+)")
_JOINT = re.compile(r"[-_]|(?<!\d)(?=\d)")
_IN_STYLES = re.compile(r"[#.]((?:[\w-]|\\.)+)")
# The declarations that page/view.py speaks of. A variable may stand for any of them.
_CHANGES_VIEW = re.compile(
    r"display|visibility|line-through|vertical-align|list-style|white-space|clip|font-size:\s*0(?!\.)|-\d{3}|--[\w-]+:"
    r"""|content:\s*(?:attr|counter|["'][^"'\\]*[\w$%£¥€]|["']\\[4-9][\da-f]{3})""",
    re.IGNORECASE,
)


@dataclass
class Named:
    """What some scripts and style sheets name. With ``is_all``, they are not known, and may name anything."""

    words: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    pieces: set[str] = field(default_factory=set)  # as in [id^=price]
    inline: frozenset[str] = frozenset()  # the words of a page's own code
    is_all: bool = False

    def outright(self, name: str, is_id: bool) -> bool:
        return self.is_all or name in self.words or name in self.inline or (is_id and name in self.variables)

    def perhaps(self, name: str, is_id: bool) -> bool:
        """A script may also put a name together, as "price-" + id."""
        if self.outright(name, is_id) or any(it in name for it in self.pieces):
            return True
        return any(self.outright(part, is_id=False) for part in _parts_of(name))

    def read(self, source: str, is_style: bool) -> None:
        if is_style:
            source = ",".join(_telling_selectors(source))
            self.words.update(name.replace("\\", "") for name in _IN_STYLES.findall(source))
        else:
            self.words.update(_WORD.findall(" ".join(_SELECTOR.findall(source))))
            self.variables.update(first or second for first, second in _GLOBAL.findall(source))
        self.pieces.update(_PIECE.findall(source))


class ScriptNames:
    """Learns from the files that the site's pages load in the browser.

    A file that a page's markup lists counts for the pages that list it. One that another file loads counts for all.
    """

    def __init__(self) -> None:
        self._files: dict[str, Named] = {INDIRECT: Named()}  # by address, with no query
        self._bodies: set[int] = set()
        self._unions: LRUCache[frozenset[str], Named] = LRUCache(MAX_UNIONS)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def learn(self, document: Document, exchanges: Iterable[Exchange]) -> None:
        loaded = [it for it in exchanges if it.request.destination in ("script", "style")]
        listed = _files_of(document) if loaded else frozenset()
        for exchange in loaded:
            request, body = exchange.request, exchange.reply.body if exchange.reply else b""
            file = address if (address := request.url.partition("?")[0]) in listed else INDIRECT
            if not self._is_full and hash((file, body)) not in self._bodies:
                self._bodies.add(hash((file, body)))
                self._files.setdefault(file, Named()).read(
                    body.decode(errors="replace"), request.destination == "style"
                )
                self._unions.clear()
                self._size = sum(len(it.words) + len(it.variables) for it in self._files.values())

    def for_page(self, document: Document, inline: Sequence[str]) -> Named:
        """``inline`` has the page's own code."""
        files = _files_of(document)
        if self._is_full or not files <= self._files.keys():
            return Named(is_all=True)
        if (union := self._unions.get(files)) is None:
            union = self._unions[files] = Named()
            for named in map(self._files.__getitem__, (INDIRECT, *files)):
                union.words |= named.words
                union.variables |= named.variables
                union.pieces |= named.pieces
        own = frozenset().union(*map(_words_in, inline))
        return replace(union, inline=own, pieces=union.pieces.union(*map(_PIECE.findall, inline)))

    @property
    def _is_full(self) -> bool:
        return self._size > MAX_NAMES or len(self._bodies) > MAX_FILES


def _files_of(document: Document) -> frozenset[str]:
    """The addresses of the scripts and style sheets that its markup lists, with no query."""
    written = [
        it.get("src") if it.tag == "script" else "stylesheet" in it.get("rel", "").lower() and it.get("href")
        for it in document.tree.iter("script", "link")
    ]
    return frozenset((resolve(document.base, it) or it).partition("?")[0] for it in written if it)


def _telling_selectors(sheet: str) -> Iterable[str]:
    """Those of rules that hide, show, strike, raise or generate text, or that have rules inside them."""
    for rule in sheet.split("}"):
        selectors, _, declarations = rule.rpartition("{")
        if "{" in selectors or _CHANGES_VIEW.search(declarations):
            yield selectors


@lru_cache(maxsize=64)
def _words_in(code: str) -> frozenset[str]:
    return frozenset(_WORD.findall(code))


@lru_cache(maxsize=8192)
def _parts_of(name: str) -> list[str]:
    joints = list(_JOINT.finditer(name))
    return [*(name[: it.end()] for it in joints), *(name[it.start() :] for it in joints if it[0])]
