"""What is learned of a template. It is plain data, so that the site's memory can hold it."""

from typing import Any, Literal

from msgspec import Struct

from ajaxspider.page.control import Control

PAGE = -1  # in place of a call's index: the page's own address and markup

Name = tuple[str | int, ...]  # of a parameter, such as ("query", "page") or ("path", 2)


class NeedsBrowser(Exception):
    """A page, or a whole template, cannot be read by its API. The message says why."""


class Source(Struct, frozen=True, omit_defaults=True):
    """Where a parameter's value comes from."""

    # "call" is the reply to an earlier call, or the page. "previous" and "link" are the reply to the page before, the
    # second through an address in it. "step" adds ``value`` to the parameter's last value, or gives ``prefix``
    # where the first request had none.
    kind: Literal["constant", "absent", "time", "random", "call", "row", "previous", "link", "step"]
    value: str | int | float | bool | None = None  # a constant as JSON, the digits of a time, or a step
    field: str = ""
    call: int = PAGE
    prefix: str = ""
    suffix: str = ""
    is_number: bool = False


class Parameter(Struct, frozen=True):
    """Each source that explains it in all the samples: in a first request, and in the request for a further page.

    With no source for a further page, it stays as it is.
    """

    name: Name
    first: tuple[Source, ...]
    then: tuple[Source, ...] = ()


class More(Struct, frozen=True, omit_defaults=True):
    """A sign that another page follows."""

    # "flag" and "no_flag": the field is set, or is not. "total" and "pages": it counts more than were seen.
    # "full": the list has ``size`` rows. "any": it has some.
    kind: Literal["flag", "no_flag", "total", "pages", "full", "any"]
    field: str = ""
    rows: str = ""
    size: int = 0
    in_page: bool = False  # the field is the page's, and not the reply's


class Each(Struct, frozen=True):
    """The rows for which a call is made: all, or those in which the fields ``when`` are set."""

    call: int
    rows: str
    when: tuple[str, ...] = ()


class LinkPattern(Struct, frozen=True):
    """A link that the page makes of a field. The guard needs its label and hints, to tell "Delete" from a title."""

    field: str
    prefix: str = ""
    suffix: str = ""
    label: str | None = None  # None if each row has its own
    hints: str = ""


class Shape(Struct, frozen=True):
    """What the samples' replies were like, and which of their fields the page showed."""

    shown: dict[str, Literal["text", "html"]]
    links: tuple[LinkPattern, ...]
    filled: frozenset[str]  # the fields that were ever set
    constants: dict[str, Any]  # outside the rows, such as a code that says "success"
    longest: dict[str, int]  # by list


class Call(Struct, frozen=True):
    """One kind of request. The guard judges it by the controls that caused it in a sample."""

    method: str
    parameters: tuple[Parameter, ...]
    shape: Shape
    more: tuple[More, ...] = ()  # none if it was never paged
    each: Each | None = None
    control: Control | None = None
    pager: Control | None = None


class Recipe(Struct, frozen=True):
    """The calls are in an order in which each needs only earlier ones."""

    calls: tuple[Call, ...]
    placeholders: frozenset[str] = frozenset()  # served lines that the scripts remove
    labels: frozenset[str] = frozenset()  # words and links that the scripts add to many pages
