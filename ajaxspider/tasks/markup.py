"""Tells whether a task's selectors need the markup that a browser renders."""

from collections.abc import Iterator

from parsel import Selector

from ajaxspider.page.exploration import Exploration
from ajaxspider.tasks.format import Record
from ajaxspider.tasks.records import select, value_of


def finds_as_much(record: Record, direct: Exploration, rendered: Exploration) -> bool:
    """Whether its CSS and XPath give in the API engine's page all that they give in the browser's."""
    return set(_found(record, rendered)) <= set(_found(record, direct))


def _found(record: Record, page: Exploration) -> Iterator[str]:
    if fields := [field for field in record.fields.values() if field.json is None]:
        for document in (Selector(state.html) for state in page.states):
            for row in [document] if record.json else select(record, document, ()):
                yield repr([value_of(field, row, ()) for field in fields])
