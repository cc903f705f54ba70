"""The options of one exploration: what users write in ``meta["ajax"]``, a spider's ``ajax`` or a task."""

import math
import os
import re
from collections.abc import Mapping
from datetime import date
from difflib import get_close_matches
from typing import Annotated, Any, Literal

import msgspec
from cssselect import SelectorSyntaxError, parse
from lxml import etree
from msgspec import Meta, Struct
from w3lib.encoding import resolve_encoding

from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import EventType

Count = Annotated[int, Meta(ge=0)]

_STRING = re.compile(r"""\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")
# Browsers allow more in these than cssselect does, so their arguments are left for the browser to check.
_NESTING = re.compile(r":(?:not|is|where|has|nth-[a-z-]+)\([^()]+\)")
_BY_TEXT = re.compile(r":(?:contains|has-text|text|text-is|text-matches)\(")
_XPATH_CALL = re.compile(r"((?:[a-z]+:)?[a-z][a-z-]*)\s*\(")
_XPATH_WORDS = frozenset(
    """and boolean ceiling comment concat contains count div false floor id lang last local-name mod name namespace-uri
    node normalize-space not number or position processing-instruction round starts-with string string-length
    substring substring-after substring-before sum text translate true""".split()
)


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


class Source(
    Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename={"first": "from", "last": "to"}
):
    """Where a step's values come from: a file of keywords, or a range of dates that is cut into slices."""

    file: str | None = None
    column: str | None = None
    first: date | None = None
    last: date | None = None  # today if None
    every: Annotated[int, Meta(ge=1, le=36_600)] | Literal["day", "week", "month", "year"] = "day"  # a number is days
    format: str = "%Y-%m-%d"
    end_css: str | None = None  # the field for a slice's last day
    separator: str | None = None  # or both days go into one field, with this between them
    enter: bool = False

    def __post_init__(self) -> None:
        if (self.file is None) == (self.first is None):
            raise ValueError("give either file, or from for a range of dates")
        if self.first and self.last and self.last < self.first:
            raise ValueError(f"the range ends ({self.last}) before it starts ({self.first})")
        if self.first and "%" not in self.format:
            raise ValueError(f"the format {self.format!r} has no field: write it like '%Y-%m-%d'")
        if self.end_css and self.separator:
            raise ValueError("give either end_css or separator")
        check_css(self.end_css)


class Step(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One action of a fixed sequence. It types ``text`` if that is given, and then waits for ``wait_for``."""

    css: str
    event: EventType = "click"
    text: str | None = None
    wait_for: str | None = None
    # Users write these as ``text`` too. Each value makes a search of its own, whose step has plain text.
    values: Annotated[tuple[str, ...], Meta(min_length=1)] | Source | None = None
    name: str | None = None  # of the value, in Exploration.search
    env: str | None = None  # the variable that holds the text, written as ``text = {env = "NAME"}``

    def __post_init__(self) -> None:
        if self.event == "type" and self.text is None and self.values is None and self.env is None:
            raise ValueError("a step that types needs text")
        check_css(self.css)
        check_css(self.wait_for)


class Options(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A bare string among the rules or steps is a CSS selector.

    Keys in frontiers and HTTP caches hold these as JSON, so a new field goes last and has a default.
    """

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
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.timeout == math.inf:
            raise ValueError("timeout must be a finite number of seconds")
        if self.encoding is not None and not resolve_encoding(self.encoding):
            raise ValueError(f"{self.encoding!r} is not an encoding that browsers know, such as 'utf-8' or 'gbk'")
        check_css(self.wait_for)

    @property
    def has_searches(self) -> bool:
        return any(step.values is not None for step in self.steps)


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
    if "steps" in values:
        values["steps"] = [_with_values(step) for step in values["steps"]]
    try:
        options = msgspec.convert(values, Options, strict=False)
    except msgspec.ValidationError as error:
        raise AjaxError(f"Bad ajax option: {error}".replace("`$.", "`").replace("].values", "].text")) from None
    for step in options.steps:
        if step.env is not None and not os.environ.get(step.env):
            raise AjaxError(f"The step for {step.css!r} types the environment variable {step.env}, which is not set")
    return options


def _with_values(step: Any) -> Any:
    text = step.get("text") if isinstance(step, Mapping) else None
    if isinstance(text, Mapping) and text.keys() == {"env"}:
        return {**step, "text": None, "env": text["env"]}
    if isinstance(text, list | tuple | range):
        return {**step, "text": None, "values": [str(it) if type(it) in (int, date) else it for it in text]}
    return {**step, "text": None, "values": text} if isinstance(text, Mapping) else step


def check_css(selector: str | None) -> None:
    if selector is not None and (fault := _css_fault(selector)):
        raise ValueError(f"{selector!r} is not a CSS selector ({fault})")


def _css_fault(selector: str) -> str | None:
    """The browser matches it, so what only Scrapy or Playwright understands is a mistake too."""
    plain = _STRING.sub("x", selector)
    if plain.startswith(("/", "./", "(")):
        return 'give an XPath as {"xpath": ...}'
    if _BY_TEXT.search(plain):
        return 'to match by text, give {"label": ...}'
    if "::" in plain:
        return "it must match elements, and no pseudo-element"
    while _NESTING.search(plain):
        plain = _NESTING.sub(":root", plain)
    try:
        parse(plain)
    except SelectorSyntaxError as error:
        return str(error).partition(", got")[0]
    return None


def check_xpath(expression: str | None) -> None:
    if expression is None:
        return
    if unknown := set(_XPATH_CALL.findall(re.sub(r"'[^']*'|\"[^\"]*\"", "", expression))) - _XPATH_WORDS:
        raise ValueError(f"{expression!r} calls {min(unknown)}(), which is not in XPath 1.0")
    try:
        found = etree.XPath(expression)(etree.Element("html"))
    except etree.XPathError:
        raise ValueError(f"{expression!r} is not an XPath expression") from None
    if not isinstance(found, list):
        raise ValueError(f"{expression!r} gives a value, and must select elements")


def check_pattern(pattern: str | None) -> None:
    try:
        if pattern is not None:
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{pattern!r} is not a regular expression ({error})") from None
