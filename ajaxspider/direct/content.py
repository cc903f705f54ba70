"""Turns replies into what the page would have shown of them: lines, links and plain markup."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any
from urllib.parse import urljoin

from w3lib.url import safe_url_string

from ajaxspider.direct.answers import Answer, Row
from ajaxspider.direct.recipe import Call, LinkPattern, NeedsBrowser, Shape
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageReply

_LAST_NAME = re.compile(r"\w+(?=\W*$)")


class Content:
    """Gathers the content of one page's replies. A row that comes again is kept once."""

    def __init__(self, url: str) -> None:
        self.lines: list[str] = []
        self.links: dict[str, Link] = {}
        self.html: list[str] = []
        self._url = url
        self._rows: set[tuple[Any, ...]] = set()

    def add(self, answer: Answer, shape: Shape) -> bool:
        """Returns whether the reply had a new row."""
        before = len(self._rows)
        for row in answer.rows:
            key = (row.path, *(row.fields.values() if row.path else map(row.fields.get, shape.shown)))
            if key not in self._rows:
                self._rows.add(key)
                self._add_row(row, shape)
        return len(self._rows) > before

    def _add_row(self, row: Row, shape: Shape) -> None:
        first, markup = len(self.lines), []
        for name, value in row.fields.items():
            if name not in shape.shown or value is None or value == "" or isinstance(value, bool):
                continue
            if shape.shown[name] == "html":
                fragment = as_fragment(self._url, html := str(value))
                lines = [line.text for line in fragment.lines]
                self.links = {link.url: link for link in fragment.links} | self.links
            else:
                lines = [
                    " ".join(words) for line in str(value).replace("\0", "").split("\n") if (words := line.split())
                ]
                html = "<br>".join(map(escape, lines))
            if lines and lines != self.lines[max(first, len(self.lines) - len(lines)) :]:  # or it repeats its neighbour
                self.lines += lines
                markup.append(f'<div class="{_class_of(name)}">{html}</div>')
        label = max(self.lines[first:], key=len, default="")[:120]
        for pattern in shape.links:
            if url := link_from(pattern, row.fields.get(pattern.field), self._url):
                self.links.setdefault(url, Link(url, label if pattern.label is None else pattern.label, pattern.hints))
        if markup:
            self.html.append(f'<div class="{_class_of(row.path)}-row">{"".join(markup)}</div>')


def check_shape(answer: Answer, call: Call) -> None:
    """Raises NeedsBrowser for a reply unlike those of the samples, since the page may do something new with it."""
    shape, top = call.shape, answer.rows[0].fields
    for name, value in shape.constants.items():
        if name not in top or top[name] != value:
            raise NeedsBrowser(f"a reply's {name} is not what it was in every sample")
    for row in answer.rows:
        for name in filled_fields(row):
            if name not in shape.filled:
                raise NeedsBrowser(f"a reply has {name}, which no sample had")
    for rows, size in () if call.more else answer.sizes.items():
        if size > shape.longest.get(rows, 0):
            raise NeedsBrowser(f"a reply's {rows} is longer than in any sample, and may have a second page")


def filled_fields(row: Row) -> Iterator[str]:
    for name, value in row.fields.items():
        if row.is_set(name):
            yield f"text in {name}" if isinstance(value, str) else name


def as_fragment(url: str, html: str) -> Document:
    return Document(url, PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode(errors="replace")))


def link_from(pattern: LinkPattern, value: Any, page_url: str) -> str | None:
    if type(value) in (str, int) and value != "":
        with suppress(ValueError):
            return safe_url_string(urljoin(page_url, f"{pattern.prefix}{value}{pattern.suffix}"))
    return None


def _class_of(path: str) -> str:
    return found[0] if (found := _LAST_NAME.search(path)) else "reply"
