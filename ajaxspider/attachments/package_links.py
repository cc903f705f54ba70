"""The links between the parts of an Office file."""

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple


class Link(NamedTuple):
    id: str
    kind: str
    target: str  # the name of a part


def links(name: str, trees: dict[str, Any]) -> Iterator[Link]:
    """Those that lead from this part."""
    folder, file = posixpath.split(name)
    listing = trees.get(f"{folder}/_rels/{file}.rels")
    for link in () if listing is None else listing.iterfind("{*}*"):
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        yield Link(link.get("Id", ""), posixpath.basename(link.get("Type", "")), target)


def link_of(element: Any) -> str:
    """The id of the link that it names."""
    return next((str(value) for key, value in element.items() if key.endswith("}id")), "")
