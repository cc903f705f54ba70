"""Changes to a rendered DOM, as the page's script reports them."""

from msgspec import Struct


class NewNode(Struct, array_like=True):
    """An element that the mirror does not have yet. A child is an element's id, or text."""

    id: int
    tag: str
    attributes: str
    display: int
    children: list[int | str]
    view: str = ""  # words of view.py


class Edit(Struct, array_like=True):
    """Replaces ``children[start:end]`` of a node."""

    id: int
    attributes: str
    start: int
    end: int
    children: list[int | str]
    background: bool  # no action had a part in it
    ambient: bool  # the background has changed this node before
    view: str | None = None  # its new words, if it looks otherwise now
    display: int = 0  # given with them
