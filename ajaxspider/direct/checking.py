"""Compares what a recipe gives with what the browser showed. Only labels and formatted dates may be missing."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from ajaxspider.direct.content import Content
from ajaxspider.direct.recipe import Recipe
from ajaxspider.direct.samples import LEAST_BYTES, Sample, Text, letters, tokens
from ajaxspider.politeness.secrets import masked

LONGEST_NOTICE = 40  # letters, as in "No comments yet"
LONGEST_DATE_WORD = 9  # bytes in UTF-8: "September", "小时前"
NEAR = 2  # tokens between a date's word and its figure

# Pagers, counts and the parts of a date. Any other figure is content.
_SMALL_FIGURE = re.compile(r"\d{1,3}|(19|20)\d\d")


def missing(sample: Sample, content: Content, recipe: Recipe) -> str | None:
    """What the browser had and the recipe lacks, in words."""
    lost = [word for word in added_words(sample, content) if word not in recipe.labels]
    is_notice = not content.lines and sample.reads and len("".join(lost)) <= LONGEST_NOTICE
    if lost and not (is_notice and not _is_in_inputs(max(lost, key=len), sample)):
        return f"its pages show text that is in none of their replies, such as {max(lost, key=len)[:40]!r}"
    own_path = urlsplit(sample.document.url).path
    for url, link in sample.links.items():
        is_furniture = masked(url) in recipe.labels or not url.startswith("http") or urlsplit(url).path == own_path
        if url not in content.links and not is_furniture:
            return f"its scripts make links that are in none of their replies, such as {link.text[:40] or url!r}"
    return None


def added_words(sample: Sample, content: Content) -> Iterator[str]:
    """The words that the browser showed beside the document and the content, but for controls and dates."""
    known = Text([sample.document.text, *content.lines])
    values = sorted({letters(line) for line in content.lines} - {""}, key=len, reverse=True)
    judged: set[str] = set()
    for line in set(sample.lines).difference(content.lines):
        words = tokens(line)
        for place, word in enumerate(words):
            if word in known.tokens or word in judged or _SMALL_FIGURE.fullmatch(word):
                continue
            size = len(word.encode(errors="replace"))
            is_by_figure = any(it[0].isdecimal() for it in words[max(0, place - NEAR) : place + NEAR + 1])
            if word.isalpha() and size <= LONGEST_DATE_WORD and is_by_figure:
                continue
            judged.add(word)
            if word not in sample.labels and not (size >= LEAST_BYTES and word in known.letters):
                yield from _without(word, values) if word.isalpha() else [word]


def _without(word: str, values: list[str]) -> list[str]:
    """Chinese puts no space between a value and its label."""
    for value in () if word.isascii() else values:
        if len(value) > 1 and value in word:
            word = word.replace(value, " ")
    return word.split()


def _is_in_inputs(word: str, sample: Sample) -> bool:
    """Or may be, in some encoding: a reply with any text at all is not that of an empty list."""
    values = (value for read in sample.reads for row in read.answer.rows for value in row.fields.values())
    return word in sample.document.html.casefold() or any(isinstance(it, str) and len(it) >= 12 for it in values)
