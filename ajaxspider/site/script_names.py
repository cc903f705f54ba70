"""The ids and classes that a site's scripts and style sheets name. No script can look for any other by its name."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ajaxspider.page.http import Exchange

MAX_NAMES = 100_000
MAX_SCRIPTS = 5000

_WORD = re.compile(r"[\w-]+")
# Between any two quotes, since a regular expression or a comment would throw a count of them off.
_SELECTOR = re.compile(r"""["'`]([\w\s#.,>+~:*\[\]=()^-]{1,300}+)(?=["'`$])""")
_IN_STYLES = re.compile(r"#([\w-]+)")
_GLOBAL = re.compile(r"(?<![\w.$])(?:window\.(\w+)|(\w+)\.)")  # an element's id is a variable too
_PIECE = re.compile(r"\[\s*(?:id|class)\s*[*^$|]=\W{0,3}([\w-]+)")
_JOINT = re.compile(r"[-_]|(?<!\d)(?=\d)")


class ScriptNames:
    """Learns from the files that the site's pages load in the browser."""

    def __init__(self) -> None:
        self._scripts: set[str] = set()  # their addresses, with no query
        self._bodies: set[int] = set()
        self._names: set[str] = set()
        self._pieces: set[str] = set()  # as in [id^=price]

    def __len__(self) -> int:
        return len(self._names)

    def learn(self, exchanges: Iterable[Exchange]) -> None:
        for exchange in exchanges:
            request, body = exchange.request, exchange.reply.body if exchange.reply else b""
            if request.destination not in ("script", "style") or self._is_full:
                continue
            self._scripts.add(request.url.partition("?")[0])
            if hash(body) not in self._bodies:
                self._bodies.add(hash(body))
                source = body.decode(errors="replace")
                self._names.update(_IN_STYLES.findall(source) if request.destination == "style" else _names_in(source))
                self._pieces.update(_PIECE.findall(source))

    def among(self, names: Iterable[str], scripts: Iterable[str], inline: Iterable[str]) -> set[str]:
        """Those of a page's ``names`` that a script may look for: all, until each of its ``scripts`` has been seen."""
        if self._is_full or not self._scripts.issuperset(url.partition("?")[0] for url in scripts):
            return set(names)
        own = frozenset().union(*map(_words_in, inline))
        pieces = self._pieces.union(*map(_PIECE.findall, inline))
        return {
            name
            for name in names
            if any(it in self._names or it in own for it in _forms(name)) or any(it in name for it in pieces)
        }

    @property
    def _is_full(self) -> bool:
        return len(self._names) > MAX_NAMES or len(self._bodies) > MAX_SCRIPTS


def _names_in(script: str) -> set[str]:
    quoted = _WORD.findall(" ".join(_SELECTOR.findall(script)))
    return {*quoted, *(first or second for first, second in _GLOBAL.findall(script))}


@lru_cache(maxsize=64)
def _words_in(code: str) -> frozenset[str]:
    return frozenset(_WORD.findall(code))


def _forms(name: str) -> list[str]:
    """A script may put a name together, as "price-" + id."""
    joints = list(_JOINT.finditer(name))
    return [name, *(name[: it.end()] for it in joints), *(name[it.start() :] for it in joints if it[0])]
