"""Asks trafilatura which of a page's blocks are its text. Its answer is one piece of evidence among others."""

import re
import threading
import unicodedata
import warnings
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from ajaxspider.page.blocks import Block

MAX_HTML = 3_000_000  # characters; extraction takes more than linear time
MAX_COMPARED = 2_000_000_000  # blocks times characters
LEAST_QUOTED = 24  # bytes; a shorter block could stand within any line by chance
QUOTED = 40  # characters at a block's ends, since the two may read its middle differently

_turn = threading.Lock()  # trafilatura has one parser for all threads
_MARKER = re.compile(r"^\w{1,4}\. ")
_NO_LETTERS = re.compile(r"[\W_]+")


@cache
def _trafilatura() -> Any:
    """It is slow to import, and its downloader, which is not used, warns that SOCKS is missing."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return import_module("trafilatura")


def extracted(html: str) -> str:
    if len(html) > MAX_HTML:
        return ""
    with _turn:
        return _trafilatura().extract(html, include_comments=False) or ""


def metadata(html: str) -> tuple[str | None, str | None, str | None]:
    """A title, an author and a date."""
    if len(html) > MAX_HTML:
        return None, None, None
    with _turn:  # the extensive search for a date would take a copyright year for one
        found = _trafilatura().extract_metadata(html, date_config={"extensive_search": False, "original_date": True})
    return found.title, found.author, found.date


def votes(blocks: Sequence[Block], text: str) -> list[bool]:
    """Whether each block is in the extracted text."""
    lines = set(map(letters, text.split("\n")))
    whole = letters(text) if len(blocks) * len(text) < MAX_COMPARED else ""

    def is_in(block: Block) -> bool:
        own = letters(_MARKER.sub("", block.text))
        if not own or own in lines or letters(block.text) in lines:
            return bool(own)
        return len(own.encode()) >= LEAST_QUOTED and (own[:QUOTED] in whole or own[-QUOTED:] in whole)

    return list(map(is_in, blocks))


def letters(text: str) -> str:
    return _NO_LETTERS.sub("", unicodedata.normalize("NFKC", text))
