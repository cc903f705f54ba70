"""The text of a page's row: whole or only its main part, plain or as Markdown."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from cachetools import LRUCache
from sqlalchemy import Connection, Row, select

from ajaxspider.content.chunks import chunks_of
from ajaxspider.content.main_text import MainText, main_text, sample_keys
from ajaxspider.content.shared import LEAST_PAGES, Shared
from ajaxspider.export.formats import Markdown
from ajaxspider.page.exploration import State
from ajaxspider.page.markdown import blocks_once, placed_lines, written
from ajaxspider.store.reading import Selection
from ajaxspider.store.schema import pages, states
from ajaxspider.store.snapshots import SnapshotReader

SAMPLE = 120  # pages of a host, which show what its templates are
MAX_SITES = 200  # in memory

Fields = dict[str, Any]


class Texts:
    """Gives the fields of a row that come from its text. A page without a snapshot has plain lines."""

    def __init__(self, connection: Connection, selection: Selection, main: bool, as_markdown: bool) -> None:
        self._connection = connection
        self._selection = selection
        self._snapshots = SnapshotReader(connection)
        self._sites: LRUCache[tuple[int, str], Shared] = LRUCache(MAX_SITES)
        self._main = main
        self._as_markdown = as_markdown

    def of_states(self, page: Row[Any], texts: dict[int, str]) -> dict[int, Fields]:
        if self._main:
            found = self._main_text(page, texts, has_markup=True)
            return {index: self._fields(found.of_state(index)) for index in {line.state for line in found.lines}}
        if not self._as_markdown:
            return {index: {"text": text} for index, text in texts.items()}
        by_state = groupby(placed_lines(texts, self._markups(page, True)), key=lambda line: line.state)
        return {index: {"text": Markdown(written(lines))} for index, lines in by_state}

    def of_page(self, page: Row[Any], texts: dict[int, str], has_markup: bool) -> Fields:
        """Only states have markup, and passages do not."""
        texts = _each_once(texts)
        if self._main:
            return self._fields(self._main_text(page, texts, has_markup))
        if not self._as_markdown:
            return {"text": "\n".join(texts.values())}
        return {"text": Markdown(written(placed_lines(texts, self._markups(page, has_markup))))}

    def of_chunks(self, page: Row[Any], texts: dict[int, str], has_markup: bool, size: int) -> Iterator[Fields]:
        texts = _each_once(texts)
        if self._main:
            found = self._main_text(page, texts, has_markup)
        else:
            found = MainText(lines=placed_lines(texts, self._markups(page, has_markup)))
        for number, chunk in enumerate(chunks_of(blocks_once(found.lines), size)):
            yield self._byline(found) | {"chunk": number, "headings": chunk.headings, "text": Markdown(chunk.text)}

    def hidden(self, parts: list[Row[Any]]) -> Fields:
        """The field for the text that no reader could bring up. It is no part of a main text or of Markdown."""
        text = "\n".join(part.hidden_text for part in parts if part.hidden_text)
        return {"hidden_text": text} if text and not self._main and not self._as_markdown else {}

    def _markups(self, page: Row[Any], has_markup: bool) -> Iterable[State]:
        return self._snapshots.states_of(page.id) if has_markup else ()

    def _main_text(self, page: Row[Any], texts: dict[int, str], has_markup: bool) -> MainText:
        if (site := self._sites.get((page.crawl_id, page.host))) is None:
            site = self._sites[page.crawl_id, page.host] = self._sampled(page.crawl_id, page.host)
        visited = self._snapshots.visited(page.id) or page.last_seen
        return main_text(texts, self._markups(page, has_markup), site, visited.astimezone())

    def _sampled(self, crawl_id: int, host: str) -> Shared:
        """From all over the crawl, whatever period is exported."""
        chosen = select(pages.c.id).where(
            self._selection.of_pages(), pages.c.crawl_id == crawl_id, pages.c.host == host
        )
        sample = self._connection.scalars(chosen.order_by(pages.c.digest).limit(SAMPLE)).all()
        site = Shared()
        for page_id in sample if len(sample) >= LEAST_PAGES else ():
            text = "\n".join(self._connection.scalars(select(states.c.text).where(states.c.page_id == page_id)))
            if text:
                site.add(sample_keys(text, next(self._snapshots.states_of(page_id), None)))
        return site

    def _fields(self, found: MainText) -> Fields:
        return self._byline(found) | {"text": Markdown(found.markdown) if self._as_markdown else found.text}

    def _byline(self, found: MainText) -> Fields:
        """A page with no title of its own keeps that of its document."""
        title, author, date = found.byline
        return ({"title": title} if title else {}) | {"author": author, "date": date} if self._main else {}


def _each_once(texts: dict[int, str]) -> dict[int, str]:
    first_with = {text: index for index, text in reversed(texts.items())}
    return {index: text for index, text in texts.items() if text and first_with[text] == index}
