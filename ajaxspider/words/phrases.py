"""Matches lists of phrases against labels and identifiers, whatever their case, script and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property

WORD = re.compile(r"[^\W\d_]+")
NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
NOT_SYMBOL = re.compile(r"[\s\d()\[\].,\u200b\ufe0e\ufe0f]+")
# Chinese has no spaces, so only Latin letters mark the edge of a word.
START, END = r"(?:(?<![a-z])|(?![a-z]))", r"(?:(?![a-z])|(?<![a-z]))"


def name_parts(name: str) -> list[str]:
    """The words of an identifier: addToCart, add-to-cart and ADD_TO_CART are the same three."""
    return [part.lower() for part in NAME_PART.findall(name)]


def plain(text: str, simplified: Mapping[int, int]) -> str:
    """The words of a label without figures and punctuation or, if it has none, its symbols."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(simplified)
    return " ".join(WORD.findall(text)) or NOT_SYMBOL.sub("", text)


class Phrases:
    """One word list. Entries and the texts tested are both plain; patterns are compiled on first use."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.entries = sorted(set(entries), key=lambda entry: (-len(entry), entry))
        self._joined = frozenset(entry.replace(" ", "") for entry in self.entries)

    def __contains__(self, text: str) -> bool:
        return text.replace(" ", "") in self._joined

    @cached_property
    def pattern(self) -> str:
        """An empty list matches nothing."""
        choices = "|".join(" ?".join(map(re.escape, entry.split())) for entry in self.entries)
        return f"(?:{choices or '(?!)'})"

    @cached_property
    def _bounded(self) -> re.Pattern[str]:
        return re.compile(START + self.pattern + END)

    def starts(self, text: str) -> bool:
        return bool(self._bounded.match(text))

    def ends(self, text: str) -> bool:
        return any(found.end() == len(text) for found in self._bounded.finditer(text))

    def within(self, text: str) -> bool:
        return bool(self._bounded.search(text))

    def followers(self, text: str) -> list[str]:
        """The rest of the text, after each place that has one of the phrases."""
        return [text[found.end() :] for found in self._bounded.finditer(text)]
