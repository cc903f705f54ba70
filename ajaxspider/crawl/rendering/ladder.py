"""The engines form a ladder, from the document as served up to Chromium. Each rung below Chromium is a shortcut.

To add one, subclass Shortcut and list it in ``Renderer._sampler``. sampling.py decides which pages take it.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import msgspec
from scrapy import Request

from ajaxspider.crawl.download.cookies import CookieBridge
from ajaxspider.explorer.job import PageJob
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.page.http import Exchange
from ajaxspider.site.memory import Site
from ajaxspider.site.signs import sign_of_more
from ajaxspider.site.tables import digest
from ajaxspider.site.templates import Parts, parts_of


@dataclass(frozen=True)
class Reading:
    """What an engine made of a page, and the requests that the page made meanwhile."""

    exploration: Exploration
    exchanges: Sequence[Exchange] = ()

    @property
    def reads(self) -> list[Exchange]:
        """Those for data or a frame that were let through."""
        return [it for it in self.exchanges if it.is_read and not it.refused_by]

    @property
    def is_finished(self) -> bool:
        """No limit cut it short, though the audit may have doubts."""
        return self.exploration.stop_reason in COMPLETE or bool(self.exploration.doubts)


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
    take_turn: Callable[[], Awaitable[bool]]  # at its host's tabs; says whether it had to wait
    needed_browser: bool = False  # at its last visit

    @property
    def site(self) -> Site:
        return self.job.site

    @cached_property
    def parts(self) -> Parts:
        return parts_of(self.job.document)

    @cached_property
    def family(self) -> str:
        """Equal for the pages of a site that run the same scripts, and are explored under the same options."""
        return digest(msgspec.json.encode(self.job.options), *sorted(self.parts.scripts))

    @cached_property
    def template(self) -> str:
        """Equal for the pages of a family that are built alike."""
        return digest(self.family, *sorted(self.parts.markup))

    @cached_property
    def may_be_whole(self) -> bool:
        """Whether the browser may be left out, and nothing in the document or its history speaks against that."""
        job = self.job
        if job.options.browser != "auto" or self.needed_browser:
            return False
        return not sign_of_more(job.document, job.guard.words)


class Shortcut(ABC):
    """A way to read a page that costs less than the rungs above it, and may lose text."""

    name: str
    needs_turn = True  # it runs the page or makes requests, so a host has only so many at once
    skips_only_repeats = False  # so it is not harmed by a sample whose scripts added known text

    def group(self, page: Candidate) -> str:
        """The pages that earn and lose trust together."""
        return page.template

    def suits(self, page: Candidate) -> bool:
        """False sends the page on to the next rung, and says nothing about its template."""
        return True

    @abstractmethod
    async def take(self, page: Candidate) -> Reading | None:
        """Read a page of a trusted template. None declines this one page, with no loss of trust."""

    @abstractmethod
    async def check(self, page: Candidate, full: Reading) -> bool | None:
        """Judge a sample by what the rungs above gave: False if this one would have lost text, None for no verdict."""

    async def learn(self, page: Candidate, full: Reading) -> None:  # noqa: B027 - most have nothing to learn
        """Hear what the rungs above gave for a page that this one declined."""

    def observe(self, page: Candidate, full: Reading) -> None:  # noqa: B027
        """Hear of any page that Chromium has read, whether it suited this rung or not."""
