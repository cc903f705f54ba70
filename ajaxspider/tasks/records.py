"""Turns a task's record definitions into items."""

from collections.abc import Iterator
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathTypeError
from parsel import Selector
from scrapy import Field as ItemField
from scrapy import Item

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.spiders.fields import field_text
from ajaxspider.tasks.format import Field, Query, Record

EMPTY: tuple[Any, ...] = (None, "", [])


class Extractor:
    def __init__(self, record: Record) -> None:
        self.record = record
        names = tuple(dict.fromkeys([*record.fields, "url"]))
        self.keyed = item_class(record.name, names, record.key or names)
        self.keyless = item_class(record.name, names, names)

    def items(self, response: AjaxResponse) -> Iterator[Item]:
        page = response.selector
        data = response.state.data
        for row in select(self.record, page, data):
            # A field in the record's language looks inside the record, one in the other at the whole state.
            scope = (row, data) if isinstance(row, Selector) else (page, (row,))
            values = {name: value_of(field, *scope) for name, field in self.record.fields.items()}
            if any(value not in EMPTY for value in values.values()):
                values.setdefault("url", response.state.url)
                # Records that lack their key would all be taken for one, so their content tells them apart.
                has_key = all(values[name] not in EMPTY for name in self.record.key)
                yield (self.keyed if has_key else self.keyless)(values)


def item_class(name: str, fields: tuple[str, ...], key: tuple[str, ...]) -> type[Item]:
    return type(name, (Item,), {"fields": {field: ItemField() for field in fields}, "key_fields": key})


def select(query: Query, element: Selector, data: tuple[Any, ...]) -> list[Any]:
    try:
        return _matches(query, element, data)
    except ValueError as error:  # an unknown function shows only once something has matched
        raise AjaxError(f"{query.css or query.xpath or query.json!r} cannot be evaluated: {error}") from None


def _matches(query: Query, element: Selector, data: tuple[Any, ...]) -> list[Any]:
    if query.json is None:
        return element.css(query.css) if query.css else element.xpath(query.xpath or ".")
    matches: list[Any] = []
    for document in data:
        try:
            found = jmespath.search(query.json, document)
        except (JMESPathTypeError, TypeError):
            continue  # a page fetches JSON of many shapes
        if found is not None:
            matches += found if isinstance(found, list) else [found]
    return matches


def value_of(field: Field, element: Selector, data: tuple[Any, ...]) -> Any:
    values = [field_text(match) if isinstance(match, Selector) else match for match in select(field, element, data)]
    return values if field.all else next((value for value in values if value != ""), None)
