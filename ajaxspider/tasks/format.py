"""What a task file may say."""

import re
import tomllib
from difflib import get_close_matches
from typing import Annotated, Any

import jmespath
import msgspec
from cssselect import SelectorError
from jmespath.exceptions import JMESPathError
from msgspec import Meta, Struct
from parsel import Selector

from ajaxspider.errors import AjaxError
from ajaxspider.page.options import Options, check_pattern
from ajaxspider.records.tables.edits import Edit

Positive = Annotated[int, Meta(ge=1)]
LISTS = ("start_urls", "sitemaps", "hosts", "allow", "deny", "browser_urls", "records")
TOML_HINTS = {
    r"^```": "delete the lines that start with ```",
    r"[“”‘’＝，]": "use plain ASCII quotes, commas and = signs",
    r'"[^"]*\\': "put text that holds a backslash in 'single quotes'",
    r"^\s*\w+\s*:": "write key = value",
    r"=\s*[^\s\"'\[{]": "put text in quotes, and write true and false in lower case",
}


class Query(Struct, forbid_unknown_fields=True, kw_only=True):
    css: str | None = None
    xpath: str | None = None
    json: str | None = None

    def __post_init__(self) -> None:
        given = [expression for expression in (self.css, self.xpath, self.json) if expression is not None]
        if len(given) != 1:
            raise ValueError("give exactly one of css, xpath and json")
        try:
            if self.json is not None:
                jmespath.compile(self.json)
            elif self.css is not None:
                Selector("<p>").css(self.css)
            else:
                Selector("<p>").xpath(given[0])
        except (JMESPathError, SelectorError, ValueError):
            kind = "a CSS selector" if self.css else "an XPath expression" if self.xpath else "a JMESPath expression"
            raise ValueError(f"{given[0]!r} is not {kind}") from None


class Field(Query):
    """A label or a regular expression looks in what the selector matches, or without one in the whole record."""

    all: bool = False
    label: Annotated[str, Meta(min_length=1)] | None = None
    regex: str | None = None

    def __post_init__(self) -> None:
        if self.has_selector or (self.label is None and self.regex is None):
            super().__post_init__()
        if self.regex is not None:
            check_pattern(self.regex)
        if self.label is not None and self.json is not None:
            raise ValueError("a label is looked for in the markup, so it does not go with json")

    @property
    def has_selector(self) -> bool:
        return (self.css, self.xpath, self.json) != (None, None, None)


class Record(Query):
    name: Annotated[str, Meta(min_length=1)]
    fields: Annotated[dict[str, Any], Meta(min_length=1)]
    key: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.name.isprintable():
            raise ValueError(f"the name {self.name!r} holds a control character")
        language = "css" if self.css else "xpath" if self.xpath else "json"
        for name, written in self.fields.items():
            try:
                self.fields[name] = msgspec.convert({language: written} if isinstance(written, str) else written, Field)
            except msgspec.ValidationError as error:
                raise ValueError(f"field {name!r}: {explain(error)}") from None
        for name in self.key:
            if name not in ("url", *self.fields):
                raise ValueError(f"the key {name!r} is not a field{suggest(name, ['url', *self.fields])}")


class Task(Struct, forbid_unknown_fields=True):
    start_urls: tuple[str, ...] = ()
    start_file: str | None = None
    sitemaps: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    link_depth: Annotated[int, Meta(ge=0)] | None = None
    max_pages: Positive | None = None
    concurrency: Positive | None = None
    delay: Annotated[float, Meta(ge=0, le=86400)] | None = None
    login_state: str | None = None
    browser_urls: tuple[str, ...] = ()
    ajax: str | bool | dict[str, Any] = {}
    records: tuple[Record, ...] = ()
    tables: dict[str, dict[str, Edit]] = {}
    files: bool | None = None
    files_dir: str | None = None
    login: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        for key in ("allow", "deny", "browser_urls"):
            try:
                for pattern in getattr(self, key):
                    check_pattern(pattern)
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
        if len({record.name for record in self.records}) < len(self.records):
            raise ValueError("records: two have the same name")


def parse_task(text: str) -> Task:
    # Spaces that an input method or a web page put at the edges of lines or around = signs.
    text = re.sub(r"(?m)^[^\S\n]+|[^\S\n]+$", "", text)
    text = re.sub(r"(?m)^(\w+)[^\S\n]*=[^\S\n]*", r"\1 = ", text)
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise AjaxError(f"is not valid TOML: {error}{toml_hint(text, str(error))}") from None
    except RecursionError:
        raise AjaxError("is nested too deeply") from None
    for key in LISTS:
        values[key] = as_list(values.get(key, []))
    check_placement(values)
    for record in values["records"]:
        if isinstance(record, dict):
            record["key"] = as_list(record.get("key", []))
    try:
        return msgspec.convert(values, Task, strict=False)
    except msgspec.ValidationError as error:
        raise AjaxError(explain(error)) from None


def as_list(value: Any) -> list[Any]:
    entries = value if isinstance(value, list) else [value]
    return [entry.strip() if isinstance(entry, str) else entry for entry in entries if entry != ""]


def check_placement(values: dict[str, Any]) -> None:
    """In TOML a key belongs to the last [table] above it, which surprises people."""
    for key in values.keys() & set(Options.__struct_fields__):
        also = ", or write link_depth to limit links" if key == "max_depth" else ""
        raise AjaxError(f"{key} is an event option: move it under an [ajax] line{also}")
    for table in (values.get("ajax"), values.get("login"), *values["records"]):
        for key in set(Task.__struct_fields__).intersection(table if isinstance(table, dict) else ()):
            raise AjaxError(f"{key} is inside a table: move it above the first line in [brackets]")


def explain(error: msgspec.ValidationError) -> str:
    message, _, place = str(error).partition(" - at `$.")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
        known = {*Task.__struct_fields__, *Record.__struct_fields__, *Field.__struct_fields__, *Edit.__struct_fields__}
        message = f"unknown key {unknown[1]!r}{suggest(unknown[1], sorted(known - {unknown[1]}))}"
    return f"{place.rstrip('`')}: {message}" if place else message


def suggest(word: str, known: list[str]) -> str:
    guess = get_close_matches(word.lower(), known, 1, cutoff=0.5)
    return f": did you mean {guess[0]!r}?" if guess else ""


def toml_hint(text: str, message: str) -> str:
    place = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if "overwrite" in message:
        return ": give each key once"
    return next((f": {hint}" for pattern, hint in TOML_HINTS.items() if re.search(pattern, line[:500])), "")
