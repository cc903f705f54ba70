"""What an address and its parameters say that a request does."""

import re
from collections.abc import Hashable
from functools import cached_property, lru_cache
from typing import Literal
from urllib.parse import unquote, urlsplit

from ajaxspider.browser.payload import Fields
from ajaxspider.browser.phrases import name_parts
from ajaxspider.browser.words import CACHE_SIZE, Words

Meaning = Literal["change", "reaction", "doubtful", "counter", "read", "noun", ""]
VERBS: tuple[Meaning, ...] = ("change", "reaction", "doubtful", "counter")

LONGEST_NAME = 80
EXTENSION = re.compile(r"\.(?:php|aspx?|as[hm]x|jspx?|do|action|cgi|json|s?html?|gif)$", re.I)
STATIC_FILE = re.compile(r"\.(?:m?js|css|md|txt|svg|png|jpe?g|webp|woff2?|wasm|pdf)$", re.I)
IDENTITY = re.compile(r"\d+|(?=.*\d)[\w-]{8,}")
ITEM_NUMBER = re.compile(r"/(?!(?:19|20)\d\d\b)\d+(?:/[a-z]+)?/?$")
YEAR = re.compile(r"/(?:19|20)\d\d\b")


def segments(url: str) -> list[str]:
    return [EXTENSION.sub("", unquote(part).partition(";")[0]) for part in urlsplit(url).path.split("/") if part]


class Endpoints:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.meaning = lru_cache(CACHE_SIZE)(self._meaning)
        self._key = lru_cache(CACHE_SIZE)(lambda name: "".join(name_parts(name)))

    def values(self, fields: Fields, names: str) -> list[str]:
        """The values of the fields that one of the word lists names."""
        return [value for name, value in fields if value and self._key(name[:LONGEST_NAME]) in self.words[names]]

    def saying(self, meanings: tuple[Meaning, ...], names: list[str], loosely: bool) -> str | None:
        """The first of the names that has one of the meanings, unless a later one takes it back: /like/count."""
        said = [self.meaning(name[:LONGEST_NAME], loosely) for name in names]
        for index, meaning in enumerate(said):
            if meaning in meanings and (meaning == "change" or not {"read", "noun"} & set(said[index + 1 :])):
                return names[index][:LONGEST_NAME]
        return None

    def write_word(self, url: str, fields: Fields, posted: bool) -> str | None:
        """The part of a path, or the action parameter, that says that a request writes."""
        # A POST's path is a programmer's name. A GET's may be the slug of a title, so it must match more closely.
        path = [] if not posted and self.is_topic(url) else segments(url)
        return self.saying(("change", "reaction"), path, posted) or self.saying(
            ("change", "reaction"), self.values(fields, "action_fields"), True
        )

    def write_field(self, fields: Fields) -> str | None:
        """A parameter such as type=like or delete=7, which in a request for a list would be a filter."""
        switches = [name for name, value in fields if value in ("", "True", "true") or value.lstrip("0").isdigit()]
        names = self.values(fields, "kind_fields") + switches
        return next((name for name in names if self.saying(("change", "reaction"), [name], False)), None)

    def says_read(self, url: str, fields: Fields) -> bool:
        names = self.values(fields, "action_fields") or [part for part in segments(url) if not part.isdigit()][-1:]
        return bool(names) and all(self.meaning(name[:LONGEST_NAME], True) == "read" for name in names)

    def is_topic(self, url: str) -> bool:
        """The address names a file or a page of a manual, and no item to act on."""
        parts = urlsplit(url)
        if parts.query or ITEM_NUMBER.search(parts.path):
            return False
        return bool(STATIC_FILE.search(parts.path)) or any(
            part.lower() in self.words["topic_paths"] for part in segments(url)[:-1]
        )

    def is_paged(self, fields: Fields) -> bool:
        # To a view counter, "page" is an address.
        return any("/" not in value for value in self.values(fields, "paging_fields"))

    def names_an_item(self, url: str, fields: Fields) -> bool:
        path = urlsplit(url).path
        numbered = ITEM_NUMBER.search(path) and not YEAR.search(path)
        return bool(numbered) or any(name.lower().endswith("id") for name, _ in fields)

    def shape(self, url: str, fields: Fields) -> Hashable:
        """What two requests share when they differ only in which page or item they ask for."""
        path = tuple("*" if IDENTITY.fullmatch(part) else part for part in segments(url))
        names = frozenset(self._key(name[:LONGEST_NAME]) for name, _ in fields)
        return urlsplit(url).netloc, path, names, frozenset(self.values(fields, "action_fields"))

    @cached_property
    def _compounds(self) -> dict[Meaning, re.Pattern[str]]:
        beside = self.words["endpoint_parts"].pattern
        verbs = {meaning: self.words[f"{meaning}_endpoints"].pattern for meaning in VERBS[:2]}
        return {meaning: re.compile(f"{beside}{{0,2}}{verb}{beside}{{0,3}}") for meaning, verb in verbs.items()}

    def _meaning(self, name: str, loosely: bool) -> Meaning:
        parts = name_parts(name)
        if not parts:
            return ""
        words, whole, first, last = self.words, "".join(parts), parts[0], parts[-1]
        if first in words["read_endpoints"] and last not in words["change_endpoints"]:
            return "read"
        for meaning, compound in self._compounds.items():
            if compound.fullmatch(whole):
                return meaning
        for meaning in VERBS[2:]:
            if whole in words[f"{meaning}_endpoints"]:
                return meaning
        if loosely and (first in words["change_endpoints"] or last in words["change_endpoints"]):
            return "change"
        if last in words["read_endpoints"]:
            return "read"
        if last in words["read_nouns"]:
            return "noun"
        if loosely:
            for meaning in VERBS[1:]:
                if first in words[f"{meaning}_endpoints"] or last in words[f"{meaning}_endpoints"]:
                    return meaning
        return ""
