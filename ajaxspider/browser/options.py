"""The options of one exploration: what users write in ``meta["ajax"]``, a spider's ``ajax`` or a task."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal

import msgspec
from cssselect import SelectorSyntaxError, parse
from lxml import etree
from msgspec import Meta, Struct

from ajaxspider.browser.state import EventType
from ajaxspider.errors import AjaxError

Count = Annotated[int, Meta(ge=0)]


class Rule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Matches a control, or with ``url`` a request, when every given part matches."""

    css: str | None = None
    xpath: str | None = None
    label: str | None = None
    event: EventType | None = None
    url: str | None = None

    def __post_init__(self) -> None:
        if not any((self.css, self.xpath, self.label, self.event, self.url)):
            raise ValueError("a rule needs one of css, xpath, label, event and url")
        check_css(self.css)
        check_xpath(self.xpath)
        check_pattern(self.label)
        check_pattern(self.url)


class Step(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One action of a fixed sequence. It types ``text`` if that is given, and then waits for ``wait_for``."""

    css: str
    event: EventType = "click"
    text: str | None = None
    wait_for: str | None = None

    def __post_init__(self) -> None:
        check_css(self.css)
        check_css(self.wait_for)


class Options(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A bare string among the rules or steps is a CSS selector."""

    browser: Literal["always", "auto", "off"] = "always"
    mode: Literal["automatic", "manual", "annotated"] = "automatic"
    steps: tuple[Step, ...] = ()
    wait_for: str | None = None
    accept: tuple[Rule, ...] = ()
    reject: tuple[Rule, ...] = ()
    max_depth: Count | None = None
    max_states: Count | None = None
    timeout: Annotated[float, Meta(gt=0)] | None = None
    media: bool = False

    def __post_init__(self) -> None:
        check_css(self.wait_for)


def parse_options(written: Mapping[str, Any]) -> Options:
    """Check what a user wrote, and name the first mistake."""
    values = dict(written)
    for key, value in written.items():
        if key not in Options.__struct_fields__:
            guess = get_close_matches(str(key), Options.__struct_fields__, 1)
            hint = f"did you mean {guess[0]!r}?" if guess else "the options are " + ", ".join(Options.__struct_fields__)
            raise AjaxError(f"Unknown ajax option {key!r}: {hint}")
        if key in ("accept", "reject", "steps"):
            entries = value if isinstance(value, list | tuple) else [value]
            values[key] = [{"css": entry} if isinstance(entry, str) else entry for entry in entries]
    try:
        return msgspec.convert(values, Options, strict=False)
    except msgspec.ValidationError as error:
        raise AjaxError(f"Bad ajax option: {error}".replace("`$.", "`")) from None


def check_css(selector: str | None) -> None:
    try:
        if selector is not None:
            parse(selector)
    except SelectorSyntaxError as error:
        raise ValueError(f"{selector!r} is not a CSS selector ({error})") from None


def check_xpath(expression: str | None) -> None:
    try:
        if expression is not None:
            etree.XPath(expression)
    except etree.XPathSyntaxError:
        raise ValueError(f"{expression!r} is not an XPath expression") from None


def check_pattern(pattern: str | None) -> None:
    try:
        if pattern is not None:
            re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression ({error})") from None
