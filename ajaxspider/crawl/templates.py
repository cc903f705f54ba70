"""Groups pages by template, and learns which templates a cheaper engine can serve without losing text."""

import asyncio
import re
from collections import deque
from collections.abc import Hashable
from functools import lru_cache
from typing import Generic, TypeVar
from urllib.parse import urlsplit

from lxml import etree

from ajaxspider.browser.document import Document

T = TypeVar("T")

SAMPLES = 3
FIRST_GAP = 8  # pages between spot checks; it doubles
LONGEST_GAP = 100
MAX_REMEMBERED = 50_000

# Anything but plain markup and ordinary links.
_MARKED = etree.XPath(
    "//script | //button | //select | //iframe | //frame | //template"
    " | //@*[name() != 'href' and name() != 'src' and name() != 'title' and name() != 'alt' and name() != 'style']",
)
_RUNS_SCRIPTS = re.compile(
    r"<(?:script|i?frame)\b|\son[a-z]+\s*=|javascript:|shadowrootmode|http-equiv=.?refresh", re.I
)
_DATA_SCRIPT = re.compile(r"ld\+json", re.I)
_FIGURES = re.compile(r"[1-9]\d*")


def runs_scripts(document: Document) -> bool:
    return _RUNS_SCRIPTS.search(document.html) is not None


def template_of(document: Document) -> Hashable:
    """The page's scripts and the skeleton of its markup. Zero is no figure like any other: it may switch a load off."""
    parts = set()
    for found in _MARKED(document.tree):
        if isinstance(found, str):
            parts.add(_attribute(found.getparent().tag, found.attrname, str(found)))  # type: ignore[attr-defined]
        elif found.tag != "script" or _DATA_SCRIPT.search(found.get("type", "")):
            parts.add(found.tag)
        else:
            parts.add(_FIGURES.sub("1", found.get("src", "").partition("?")[0] + (found.text or "")))
    return urlsplit(document.url).netloc, hash(frozenset(parts))


@lru_cache(maxsize=4096)
def _attribute(tag: str, name: str, value: str) -> str:
    telling = (
        name in ("class", "id") or name.startswith("on") or value.lower() in ("", "true", "false") or value.isdigit()
    )
    return f"{tag} {name} {_FIGURES.sub('1', value) if telling else ''}"


class Trust(Generic[T]):
    """Whether one template may take a shortcut. It is earned by samples, kept by spot checks and lost for good."""

    def __init__(self) -> None:
        self.lost = False
        self._passed = 0
        self._checking = 0
        self._until_check = self._gap = FIRST_GAP
        self._decided = asyncio.Event()
        self._skipped: deque[T] = deque(maxlen=MAX_REMEMBERED)

    @property
    def samples_under_way(self) -> bool:
        """Enough samples are running to decide, so another would be wasted."""
        return not self.lost and self._passed < SAMPLES <= self._passed + self._checking

    async def wait_for_samples(self) -> None:
        while self.samples_under_way:
            self._decided.clear()
            await self._decided.wait()

    def allows(self) -> bool:
        """False when the page has to be checked, or when checks have failed."""
        if self.lost or self._passed < SAMPLES:
            return False
        self._until_check -= 1
        if self._until_check >= 0:
            return True
        self._until_check = self._gap = min(LONGEST_GAP, self._gap * 2)
        return False

    def skipped(self, page: T) -> None:
        self._skipped.append(page)

    def begin_check(self) -> None:
        self._checking += 1

    def end_check(self, passed: bool | None) -> list[T]:
        """None if the check could not be finished. Returns the pages that have to be done again."""
        self._checking -= 1
        self._passed += bool(passed)
        self.lost |= passed is False
        self._decided.set()
        doubtful = list(self._skipped) if self.lost else []
        if doubtful:
            self._skipped.clear()
        return doubtful
