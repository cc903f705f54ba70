"""What a cheaper engine than Chromium has to offer. ladder.py decides which pages take it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import msgspec
from scrapy import Request

from ajaxspider.crawl.download.cookies import CookieBridge
from ajaxspider.explorer.job import PageJob
from ajaxspider.page.exploration import Exploration
from ajaxspider.page.http import Exchange
from ajaxspider.site.memory import Site
from ajaxspider.site.tables import digest
from ajaxspider.site.templates import Parts, parts_of

MAX_TEMPLATES = 10_000


@dataclass(frozen=True)
class Reading:
    """What an engine made of a page, and the requests that the page made meanwhile."""

    exploration: Exploration
    exchanges: Sequence[Exchange] = ()


class Explore(Protocol):
    def __call__(self, engine: str, job: PageJob, aside: bool = False) -> Awaitable[Reading]:
        """Run a job in a tab of "chromium" or "light". One that runs ``aside`` leaves no trace in the crawl."""


@dataclass
class Candidate:
    """A page whose document has come, and for which an engine is to be chosen."""

    request: Request
    job: PageJob
    cookies: CookieBridge
    explore: Explore
    wait_for_tab: Callable[[int], Awaitable[None]]  # of its host, unless it has one. The higher number goes first.
    needed_browser: bool = False  # at its last visit

    @property
    def site(self) -> Site:
        return self.job.site

    async def take_turn(self, is_only_a_sample: bool = False) -> None:
        """Pages that are only samples go last, and the short ones first, whose verdict may spare the long ones."""
        await self.wait_for_tab(-len(self.job.document.html) if is_only_a_sample else self.new_lines.bit_length())

    @cached_property
    def new_lines(self) -> int:
        """A page that is served with much that is new is likely to have more, so it gets a tab sooner."""
        return self.site.seen.add_served(self.job.document.url, (line.text for line in self.job.document.lines))

    @cached_property
    def parts(self) -> Parts:
        return parts_of(self.job.document, self.site.script_names)

    @cached_property
    def template(self) -> str:
        """Equal for the pages of a site that have the same scripts and hooks, and are read under the same options."""
        return digest(msgspec.json.encode(self.job.options), *sorted(self.parts.hooks))


class Shortcut(ABC):
    """A way to read a page that costs less than Chromium, and may lose text."""

    name: str
    needs_turn = True  # it runs the page or makes requests, so a host has only so many at once

    def suits(self, page: Candidate) -> bool:
        """False sends the page on to the next engine, and says nothing about its template."""
        return True

    def is_like_samples(self, page: Candidate) -> bool:
        """False makes the page one more sample, whatever its template has shown."""
        return True

    @abstractmethod
    async def take(self, page: Candidate) -> Reading | None:
        """Read a page of a trusted template. None declines this one page, with no loss of trust."""

    @abstractmethod
    async def check(self, page: Candidate, full: Reading) -> bool | None:
        """Judge a sample by a costlier engine's reading: False if this one would lose text, None for no verdict."""

    async def learn(self, page: Candidate, full: Reading) -> None:  # noqa: B027 - most have nothing to learn
        """Hear what a costlier engine gave for a page that this one declined."""
