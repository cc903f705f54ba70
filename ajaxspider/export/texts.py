"""The text of a page's row: whole or only its main part, plain or as Markdown."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row, select

from ajaxspider.export.formats import Markdown
from ajaxspider.export.furniture import Furniture
from ajaxspider.page.markdown import PlacedLine, placed_lines, written
from ajaxspider.store.reading import Selection, stream
from ajaxspider.store.schema import pages, states
from ajaxspider.store.snapshots import SnapshotReader


class Texts:
    """A page without a snapshot gives plain lines, and its furniture is known by repetition alone."""

    def __init__(self, connection: Connection, selection: Selection, main: bool, as_markdown: bool) -> None:
        self._snapshots = SnapshotReader(connection)
        self._furniture = furniture_of(connection, selection) if main else None
        self._as_markdown = as_markdown

    def of_states(self, page: Row[Any], texts: dict[int, str]) -> dict[int, str]:
        if self._furniture is None and not self._as_markdown:
            return texts
        by_state = groupby(self._lines(page, texts, has_markup=True), key=lambda line: line.state)
        return {index: self._joined(list(lines)) for index, lines in by_state}

    def of_page(self, page: Row[Any], texts: dict[int, str], has_markup: bool) -> str:
        """Each text once. Only states have markup, and passages do not."""
        first_with = {text: index for index, text in reversed(texts.items())}
        texts = {index: text for index, text in texts.items() if text and first_with[text] == index}
        if self._furniture is None and not self._as_markdown:
            return "\n".join(texts.values())
        return self._joined(self._lines(page, texts, has_markup))

    def hidden(self, parts: list[Row[Any]]) -> dict[str, str]:
        """The field for the text that no reader could bring up. It is no part of a main text or of Markdown."""
        text = "\n".join(part.hidden_text for part in parts if part.hidden_text)
        return {"hidden_text": text} if text and self._furniture is None and not self._as_markdown else {}

    def _lines(self, page: Row[Any], texts: dict[int, str], has_markup: bool) -> list[PlacedLine]:
        lines = placed_lines(texts, self._snapshots.states_of(page.id) if has_markup else ())
        return lines if self._furniture is None else self._furniture[page.crawl_id, page.host].main(lines, page.title)

    def _joined(self, lines: list[PlacedLine]) -> str:
        if self._as_markdown:
            return Markdown(written(lines))
        return "\n".join(line.text for line in lines if not line.is_image)


def furniture_of(connection: Connection, selection: Selection) -> dict[tuple[int, str], Furniture]:
    """By crawl and host. All their pages count, whatever period is exported."""
    sites: dict[tuple[int, str], Furniture] = defaultdict(Furniture)
    query = select(*pages.c["id", "crawl_id", "host"], states.c.text).join_from(states, pages)
    rows = stream(connection, query.where(selection.of_pages()).order_by(states.c.page_id, states.c.state_index))
    for (_, crawl_id, host), parts in groupby(rows, key=lambda row: row[:3]):
        sites[crawl_id, host].count([line for part in parts for line in part.text.split("\n") if line.strip()])
    return sites
