"""The engines form a ladder, from the document as served up to Chromium. Each rung below Chromium is a shortcut.

To add one, subclass Shortcut and list it in ``Renderer._sampler``. sampling.py decides which pages take it.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Sequence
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
from ajaxspider.site.templates import template_of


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
    needed_browser: bool = False  # at its last visit

    @property
    def site(self) -> Site:
        return self.job.site

    @cached_property
    def template(self) -> str:
        """Equal for the pages of a site that are built alike and explored under the same options."""
        return digest(template_of(self.job.document), msgspec.json.encode(self.job.options))


class Shortcut(ABC):
    """A way to read a page that costs less than the rungs above it, and may lose text."""

    name: str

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
