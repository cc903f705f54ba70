"""Takes a reply, or the page itself, apart into rows of named fields, whether it is JSON or HTML."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from lxml import etree
from w3lib.encoding import html_to_unicode

from ajaxspider.direct.parameters import RAW
from ajaxspider.direct.recipe import NeedsBrowser
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from ajaxspider.page.markup import parsed

BODY = "(body)"  # the one field of a reply that is not JSON
MAX_DEPTH = 50
UNSET: tuple[Any, ...] = (None, False, "", "0", "false", -1, "-1")

_DIGITS = re.compile(r"\d+")
_PIECE = re.compile(r"[^\W_]+")
_TAG = re.compile(r"<[a-zA-Z][^<>]*>")
_ASSIGNED = re.compile(r"""(?<![\w$])([\w$]{1,40})["']?\s{0,3}[:=(]\s{0,3}["']?([\w./+=-]{1,200})""")
_NEXT_LINK = re.compile(r"""<([^<>]*)>[^<,]*rel="?next""")
_PAGING_HEADER = re.compile(r"total|next|page|cursor|more")
_LOOKS = frozenset({"style", "src", "alt", "title", "width", "height", "target"})


@dataclass(slots=True)
class Row:
    """An item of a list, an element, or with no ``path`` all that lies outside those. Its fields are named in full."""

    path: str
    fields: dict[str, Any] = field(default_factory=dict)
    lengths: list[int] = field(default_factory=list)  # of its own lists

    def is_set(self, name: str) -> bool:
        """A count that only equals the length of a list beside it promises nothing more."""
        value = self.fields.get(name)
        return value not in UNSET and not (type(value) is int and value in self.lengths)


class Answer:
    """A reply. Its first row holds the fields outside its lists."""

    def __init__(self, reply: PageReply, data: Any) -> None:
        self.data = data
        self.rows = [top := Row("")]
        self._headers = reply.headers
        if data is None:
            top.fields[BODY] = html_to_unicode(reply.header("content-type"), reply.body)[1].strip()
        else:
            self._add(data, "", top, 0)
        for name, value in list(top.fields.items()):
            if isinstance(value, str) and _TAG.search(value):
                self.rows += element_rows(parsed(value), name)

    @cached_property
    def facts(self) -> dict[str, Any]:
        """Every field. That of a list has its last row's value, which is what a cursor needs."""
        facts = {}
        for name, value in self._headers:
            if (name := name.lower()) == "link" and (link := _NEXT_LINK.search(value)):
                facts["header link"] = link[1]
            elif _PAGING_HEADER.search(name):
                facts[f"header {name}"] = value
        for row in self.rows:
            facts.update(row.fields)
        return facts

    @cached_property
    def sizes(self) -> Counter[str]:
        """The rows of each list."""
        return Counter(row.path for row in self.rows[1:])

    def _add(self, value: Any, path: str, row: Row, depth: int) -> None:
        if not isinstance(value, dict | list):
            row.fields[path] = value
        elif depth > MAX_DEPTH:
            raise NeedsBrowser("a reply is nested too deeply")
        elif isinstance(value, list) and path and path == row.path:  # the cells of a table's row
            for column, cell in enumerate(value):
                self._add(cell, f"{path}.{column}", row, depth + 1)
        elif isinstance(value, list) or _is_keyed_by_id(value):
            row.lengths.append(len(value))
            path += "[]" if isinstance(value, list) else ".*"
            for item in value if isinstance(value, list) else value.values():
                self.rows.append(inner := Row(path))
                self._add(item, path, inner, depth + 1)
        else:
            for name, item in value.items():
                self._add(item, f"{path}.{name}" if path else name, row, depth + 1)


class PageFacts(Mapping[str, Any]):
    """What a page's address, cookies, scripts and markup hold. Most recipes need only the first, so the rest waits."""

    def __init__(self, document: Document, cookies: str) -> None:
        self._document = document
        self._near = dict(_address_facts(document.url))
        for name, _, value in (pair.strip().partition("=") for pair in cookies.split(";") if pair):
            self._near[f"cookie {name}"] = unquote(value)

    @cached_property
    def rows(self) -> list[Row]:
        return list(element_rows(self._document.tree, ""))

    @cached_property
    def _all(self) -> dict[str, Any]:
        facts = dict(self._near)
        for script in self._document.tree.iter("script"):
            for name, value in _ASSIGNED.findall(script.text or ""):
                facts.setdefault(f"script {name}", value)
        for row in self.rows:
            facts = facts if facts.keys() >= row.fields.keys() else row.fields | facts
        return facts

    def __getitem__(self, name: str) -> Any:
        return (self._near if name.startswith(("address", "cookie")) else self._all)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


def element_rows(root: Any, within: str) -> Iterator[Row]:
    """The elements that a script could pick out. The digits in an attribute, as in id="post-7", are a field too."""
    for element in () if root is None else root.iter(etree.Element):
        attributes = {name: value for name, value in element.items() if name not in _LOOKS}
        if not attributes and element.tag != "button":
            continue
        label = attributes.get("name") or attributes.get("class") or attributes.get("id") or ""
        path = f"{within}<{element.tag} {_DIGITS.sub('#', label[:80])}".rstrip() + ">"
        row = Row(path, {path: True})
        for name, value in attributes.items():
            row.fields[f"{path} {name}"] = value
            if not value.isdecimal() and (digits := _DIGITS.findall(value)):
                row.fields[f"{path} {name} digits"] = digits[-1]
        yield row


def _address_facts(url: str) -> Iterator[tuple[str, str]]:
    parts = urlsplit(url)
    yield from (("address", url), ("address path", unquote(parts.path, errors=RAW)))
    route, _, route_query = parts.fragment.partition("?")
    for kind, path in (("segment", parts.path), ("route", route)):
        for number, segment in enumerate(unquote(it, errors=RAW) for it in path.split("/")):
            name = f"address {kind} {number}"
            yield name, segment
            if not segment.isdecimal():
                yield f"{name} stem", segment.rpartition(".")[0]
                yield from ((f"{name} piece {place}", piece) for place, piece in enumerate(_PIECE.findall(segment)))
                yield from ((f"{name} digits", digits) for digits in _DIGITS.findall(segment)[-1:])
    for name, value in parse_qsl(f"{parts.query}&{route_query}", errors=RAW):
        yield f"address parameter {name}", value


def _is_keyed_by_id(value: dict[str, Any]) -> bool:
    return bool(value) and all(key.isdecimal() or (len(key) > 7 and _DIGITS.search(key)) for key in value)
