"""Printing for people: crawled text made harmless, and a line that is redrawn in place."""

import json
import logging
import os
import re
from contextlib import suppress
from typing import TextIO

# Control characters start escape sequences, and bidirectional overrides reorder what follows them.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
SPACE = re.compile(r"\s+")
ERASE_LINE = "\x1b[K"


def printable(text: str) -> str:
    """The text on one line, with every character that a terminal would obey replaced by U+FFFD.

    Give the result to rich as ``Text(...)``: a plain string would be read as markup.
    """
    return UNSAFE.sub("\ufffd", SPACE.sub(" ", text))


def toml_text(text: str) -> str:
    """JSON's strings are TOML's too."""
    return json.dumps(UNSAFE.sub(" ", text), ensure_ascii=False)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def is_terminal(stream: TextIO) -> bool:
    """With LOG_STDOUT, Scrapy puts an object without ``isatty`` in the place of stdout."""
    return hasattr(stream, "isatty") and stream.isatty() and os.environ.get("TERM") != "dumb"


class LiveLine(logging.Filter):
    """The last line of a terminal. It makes way for each log record that goes to the same stream."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def open(self) -> None:
        for handler in logging.root.handlers:
            if getattr(handler, "stream", None) is self.stream:
                handler.addFilter(self)

    def close(self) -> None:
        for handler in logging.root.handlers:
            handler.removeFilter(self)
        self.show("")

    def show(self, text: str) -> None:
        """Cut to the terminal's width, since a line that wrapped could not be erased."""
        with suppress(OSError):  # the terminal may have been closed under a crawl that goes on
            width = (os.get_terminal_size(self.stream.fileno()).columns or 80) - 1
            self.stream.write(f"{ERASE_LINE}{printable(text)[:width]}\r")
            self.stream.flush()

    def filter(self, record: logging.LogRecord) -> bool:
        self.show("")
        return True


def rows_in_words(seen: int, stated: int) -> str:
    """The clause that opens an answer to "did I get everything?", if the site states a count."""
    return f"{seen:,} of the {counted(stated, 'row')} that the site states; " if stated else ""
