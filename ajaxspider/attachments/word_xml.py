"""Reads and makes the elements of a Word file, in the strict and in the transitional format."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lxml import etree

MAX_ANCESTORS = 20  # of a style


class Styles:
    def __init__(self, tree: Any) -> None:
        styles = () if tree is None else tree.iterfind("{*}style")
        self._by_name = {attribute(style, "styleId"): style for style in styles}
        for name, style in self._by_name.items():
            # Word opens a file whose styles are based on each other, and anydoc refuses it.
            if style in islice(self.line(name), 1, None):
                etree.strip_elements(style, "{*}basedOn")

    def line(self, name: str | None) -> Iterator[Any]:
        """A style, and those that it is based on."""
        for _ in range(MAX_ANCESTORS):
            if (style := self._by_name.get(name or "")) is None:
                return
            yield style
            name = value(style, "{*}basedOn")


def inherited(holders: list[Any], path: str) -> str | None:
    return next((found for holder in holders if (found := value(holder, path)) is not None), None)


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def is_deleted(element: Any) -> bool:
    """Or moved away, by a tracked change."""
    return next(element.iterancestors("{*}del", "{*}moveFrom"), None) is not None


def integer(text: str | None, digits: int = 9) -> int:
    return int(text) if text and re.fullmatch(rf"-?\d{{1,{digits}}}", text) else 0


def value(parent: Any, path: str) -> str | None:
    found = parent.find(path)
    return None if found is None else attribute(found, "val")


def attribute(element: Any, name: str) -> str:
    return str(element.get(beside(element, name), ""))


def beside(element: Any, name: str) -> str:
    """The name in the element's own namespace, which differs between the two formats."""
    return str(etree.QName(etree.QName(element).namespace, name))


def new_text(neighbour: Any, content: str) -> Any:
    text = etree.Element(beside(neighbour, "t"), {"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
    text.text = content
    return text


def new_run(neighbour: Any, content: str) -> Any:
    run = etree.Element(beside(neighbour, "r"))
    run.append(new_text(neighbour, content))
    return run
