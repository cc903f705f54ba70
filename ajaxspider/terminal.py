"""Crawled text, made fit to print."""

import re

# Control characters start escape sequences, and bidirectional overrides reorder what follows them.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
SPACE = re.compile(r"\s+")


def printable(text: str) -> str:
    """The text on one line, with every character that a terminal would obey replaced by U+FFFD.

    Give the result to rich as ``Text(...)``: a plain string would be read as markup.
    """
    return UNSAFE.sub("\ufffd", SPACE.sub(" ", text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
