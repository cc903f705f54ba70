"""The two functions, and the page that they return."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future
from datetime import datetime
from typing import TYPE_CHECKING, Any

import msgspec

from ajaxspider.api.client import submit
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import Exploration
from ajaxspider.page.options import Options, parse_options
from ajaxspider.spiders.arguments import parse_url

if TYPE_CHECKING:
    from ajaxspider.content.main_text import MainText
    from ajaxspider.records.record import FoundRecord


class Page(Exploration, frozen=True):
    """An exploration with its text, Markdown and records at hand."""

    visited: datetime = msgspec.field(default_factory=datetime.now)  # what "two hours ago" is counted from

    @property
    def text(self) -> str:
        """All that the page showed, each line once."""
        return "\n".join(state.text for state in self.states if state.text)

    @property
    def markdown(self) -> str:
        from ajaxspider.page.markdown import to_markdown

        return to_markdown(self.states)

    @property
    def main(self) -> "MainText":
        """Its own content as ``text`` and ``markdown``, with ``title``, ``author`` and ``date``."""
        from ajaxspider.content.main_text import main_text_of

        return main_text_of(self.states, self.visited)

    @property
    def records(self) -> "list[FoundRecord]":
        """What is found with no selector: the page's own subject as an ``item``, and each ``post`` and ``row``."""
        from ajaxspider.records.finder import find_records

        return find_records(self.states, self.visited, self.search)

    def as_dict(self) -> dict[str, Any]:
        """Its text, main text and records as plain values, which JSON can hold."""
        found = self.main
        main = {name: getattr(found, name) for name in ("title", "author", "date", "text", "markdown")}
        own = {"url": self.url, "stop_reason": self.stop_reason, "detail": self.detail, "text": self.text}
        return dict(msgspec.to_builtins(own | {"main": main, "records": self.records}))

    def __repr__(self) -> str:
        """A notebook would otherwise print the HTML of every state."""
        return f"<Page {self.url}: {len(self.states)} states, {len(self.text):,} characters, {self.stop_reason}>"


def read(url: str, *, settings: Mapping[str, Any] | None = None, **options: Any) -> Page:
    """Explore one page as a crawl would, and store nothing. Raises AjaxError.

    ``options`` are those of ``meta["ajax"]``, and ``settings`` are Scrapy's, laid over the bundled ones.
    """
    return _page(_ask(url, settings, options).result())


async def read_async(url: str, *, settings: Mapping[str, Any] | None = None, **options: Any) -> Page:
    """Like ``read``. Calls that are awaited together share the browser and each host's pace."""
    return _page(await asyncio.wrap_future(_ask(url, settings, options)))


def checked_options(url: str, written: dict[str, Any]) -> Options:
    if not isinstance(url, str):
        raise AjaxError(f"The URL must be a string, not a {type(url).__name__}")
    if misplaced := [name for name in written if name.isupper()]:
        raise AjaxError(f"{misplaced[0]} is a setting: pass settings={{{misplaced[0]!r}: ...}}")
    return parse_options(written)


def _ask(url: str, settings: Mapping[str, Any] | None, written: dict[str, Any]) -> Future[msgspec.Raw]:
    if (options := checked_options(url, written)).has_searches:
        raise AjaxError("A step has several values, and read returns one page: call it once for each")
    return submit(parse_url(url), options, settings or {})


def _page(exploration: msgspec.Raw) -> Page:
    return msgspec.json.decode(exploration, type=Page)
