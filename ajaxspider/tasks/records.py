"""Turns a task's record definitions into items."""

from collections.abc import Iterator
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathTypeError
from parsel import Selector
from scrapy import Field as ItemField
from scrapy import Item

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.spiders.text import text_of
from ajaxspider.tasks.format import Field, Query, Record


class Extractor:
    def __init__(self, record: Record) -> None:
        self.record = record
        names = list(dict.fromkeys([*record.fields, "url"]))
        self.key = record.key or tuple(names)
        # Fields go in through a parent, so that one may be called "keys" or "fields".
        parent = type("Record", (Item,), {})
        parent.fields = {name: ItemField() for name in names}  # type: ignore[attr-defined]
        self.item_class = type(record.name, (parent,), {"key_fields": self.key})

    def items(self, response: AjaxResponse) -> Iterator[Item]:
        page = response.selector
        data = response.state.data
        for row in select(self.record, page, data):
            # A field in the record's language looks inside the record, one in the other at the whole state.
            scope = (row, data) if isinstance(row, Selector) else (page, (row,))
            values = {name: value_of(field, *scope) for name, field in self.record.fields.items()}
            if any(value not in (None, "", []) for value in values.values()):
                yield self.item_class({"url": response.state.url} | values)


def select(query: Query, element: Selector, data: tuple[Any, ...]) -> list[Any]:
    if query.json is None:
        return element.css(query.css) if query.css else element.xpath(query.xpath or ".")
    matches: list[Any] = []
    for document in data:
        try:
            found = jmespath.search(query.json, document)
        except JMESPathTypeError:
            continue  # a page fetches JSON of many shapes
        if found is not None:
            matches += found if isinstance(found, list) else [found]
    return matches


def value_of(field: Field, element: Selector, data: tuple[Any, ...]) -> Any:
    values = [text_of(match) if isinstance(match, Selector) else match for match in select(field, element, data)]
    return values if field.all else next((value for value in values if value != ""), None)
