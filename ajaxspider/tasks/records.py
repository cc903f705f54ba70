"""Turns a task's record definitions into items."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathTypeError
from lxml import etree
from parsel import Selector
from scrapy import Field as ItemField
from scrapy import Item

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.records import checks
from ajaxspider.records.checks import EMPTY
from ajaxspider.records.labels import values_beside
from ajaxspider.spiders.fields import field_text
from ajaxspider.tasks.format import Field, Query, Record


class Extractor:
    """Makes the items of one entry of a task's records, and notes what suggests a mistake in it."""

    def __init__(self, record: Record) -> None:
        self.record = record
        fields = {name: _as_written(field) for name, field in record.fields.items()}
        self._check = checks.RecordCheck(record.name, _as_written(record), fields, record.key)

    def items(self, response: AjaxResponse) -> Iterator[Item]:
        page, data, search = response.selector, response.state.data, response.exploration.search
        for row in select(self.record, page, data):
            # A field in the record's language looks inside the record, one in the other at the whole state.
            scope = (row, data) if isinstance(row, Selector) else (page, (row,))
            values = {name: value_of(field, *scope) for name, field in self.record.fields.items()}
            self._check.matched(values)
            if all(value in EMPTY for value in values.values()):
                continue
            values.setdefault("url", response.state.url)
            key = self.record.key
            if search and "search" not in values:
                values["search"], key = search, (*key, "search")
            # Records that lack their key would all be taken for one, so their content tells them apart.
            if self.record.key and all(values[name] not in EMPTY for name in key):
                self._check.keyed(values, key)
            else:
                key = tuple(values)
            yield item_class(self.record.name, tuple(values), key)(values)
        self._check.tried(response.state)

    def warnings(self) -> list[str]:
        return self._check.warnings()


def _as_written(query: Query) -> checks.Query:
    if isinstance(query, Field) and not query.has_selector:
        return checks.Query("text", query.label or query.regex or "")
    language = "css" if query.css else "xpath" if query.xpath else "json"
    return checks.Query(language, getattr(query, language))


@cache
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
    matches = select(field, element, data) if field.has_selector else [element]
    if field.label is not None:
        roots = [match.root for match in matches if isinstance(match, Selector) and etree.iselement(match.root)]
        matches = [text for root in roots for text in values_beside(field.label, root)]
    values = [field_text(match) if isinstance(match, Selector) else match for match in matches]
    if field.regex is not None:
        found = (match for value in values for match in re.finditer(field.regex, str(value)))
        values = [(match[1] if match.re.groups else match[0]) or "" for match in found]
    return values if field.all else next((value for value in values if value != ""), None)
