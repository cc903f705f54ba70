"""Notices two mistakes in a task's records that would lose data in silence, and suggests how to mend them."""

import json
import re
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from cachetools import LRUCache

from ajaxspider.page.exploration import State
from ajaxspider.records.data import object_lists
from ajaxspider.records.values import is_passing
from ajaxspider.terminal import counted, printable

EMPTY: tuple[Any, ...] = (None, "", [])
MAX_KEYS = 20_000
MAX_NAMES = 3000  # classes, ids and JSON keys among which a mistyped one is looked for
OPENING = 60  # characters of a field that are compared

_ATTRIBUTE = re.compile(r"""\b(?:class|id)=["']?([\w -]+)""")
_NAME = re.compile(r"[^\W\d][\w-]{2,}")


class Query(NamedTuple):
    """A selector as the task wrote it."""

    language: str
    text: str


class RecordCheck:
    """Watches one entry of a task's records for a selector that never matches, and a key that two records share."""

    def __init__(self, name: str, query: Query, fields: dict[str, Query], key: tuple[str, ...]) -> None:
        self._name, self._query, self._fields, self._key = name, query, fields, key
        self._states = self._matches = self._clashes = 0
        self._empty_fields = set(fields)
        self._names: set[str] = set()
        self._openings: LRUCache[str, dict[str, str]] = LRUCache(MAX_KEYS)
        self._clash = ""

    def tried(self, state: State) -> None:
        self._states += 1
        if self._empty_fields and len(self._names) < MAX_NAMES:
            self._names.update(" ".join(_ATTRIBUTE.findall(state.html)).split())
            self._names.update(key for objects in object_lists(state.data) for key in islice(map(str, objects[0]), 100))

    def matched(self, values: dict[str, Any]) -> None:
        self._matches += 1
        self._empty_fields = {name for name in self._empty_fields if values[name] in EMPTY}

    def keyed(self, values: dict[str, Any], key: tuple[str, ...]) -> None:
        """A record that was unfolded, or whose votes or age have moved, is still the same record."""
        new = {name: value[:OPENING] for name, value in values.items() if isinstance(value, str) and value}
        new["url"] = str(values["url"])
        identity = repr([values[name] for name in key])
        old, self._openings[identity] = self._openings.get(identity, {}), new
        differing = [name for name in new if name != "url" and name in old and _differ(old[name], new[name])]
        if differing:
            self._clashes += 1
            name = differing[0]
            better = ["url", *self._key] if old["url"] != new["url"] else [*self._key, name]
            self._clash = self._clash or (
                f"as when {name} was {old[name]!r} and then {new[name]!r}. "
                f"Write key = {json.dumps(better, ensure_ascii=False)}, or leave the key out"
            )

    def warnings(self) -> list[str]:
        found = []
        if self._states and not self._matches:
            among = counted(self._states, "state")
            found.append(f"{self._query.text!r} matched nothing in {among}. {self._fix(self._query)}")
        for name, field in self._fields.items():
            if self._matches and name in self._empty_fields:
                among = counted(self._matches, "record")
                found.append(f"the field {name!r}, {field.text!r}, matched nothing in {among}. {self._fix(field)}")
        if self._clashes:
            found.append(f"different records had the same key {counted(self._clashes, 'time')}, {self._clash}")
        return [printable(f"Records {self._name!r}: {text}") for text in found]

    def _fix(self, query: Query) -> str:
        def nearest(word: re.Match[str]) -> str:
            is_name = query.language == "json" or word.string[: word.start()].endswith((".", "#", "'", '"'))
            return next(iter(get_close_matches(word[0], self._names, 1, cutoff=0.7) if is_name else ()), word[0])

        guess = f".{query.text}" if query.language == "css" and query.text in self._names else None
        if (guess := guess or _NAME.sub(nearest, query.text)) != query.text:
            return f"Did you mean {guess!r}? scrapy extract applies it with no new crawl"
        return "scrapy explore URL prints selectors that match, and scrapy extract applies them with no new crawl"


def _differ(one: str, other: str) -> bool:
    shorter, longer = sorted((re.split(r"\.{3}|…", text)[0] for text in (one, other)), key=len)
    return not longer.startswith(shorter) and not (is_passing(one) and is_passing(other))
