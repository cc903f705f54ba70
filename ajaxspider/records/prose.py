"""Finds running text: the paragraphs that one writer wrote, which are one value however many there are."""

import re
from collections import Counter
from collections.abc import Container

from ajaxspider.page.elements import Element
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.records.amounts import is_price
from ajaxspider.records.markup import HEADINGS, flat_text, name_of, width

LEAST_SENTENCE = 50  # in letters; a line three times as long needs no full stop

_STOP = re.compile(r"[。，！？；]|[^\W\d][.!?](?:\s|$)")


def is_sentence(text: str) -> bool:
    size = width(text)
    return size >= 3 * LEAST_SENTENCE or (size >= LEAST_SENTENCE and _STOP.search(text) is not None)


def has_blocks(element: Element) -> bool:
    return len(element) > 0 and any(it.tag in BLOCK_TAGS for it in element.iterdescendants())


def is_paragraph(element: Element) -> bool:
    """A line of sentences that is not mostly a link."""
    if element.tag in HEADINGS or element.tag == "a" or has_blocks(element):
        return False
    text = flat_text(element)
    return is_sentence(text) and 2 * sum(len(flat_text(link)) for link in element.iter("a")) < len(text)


def paragraphs_in(
    parent: Element, skipped: Container[Element], entries: Container[Element], is_page: bool
) -> list[Element]:
    """The children that are one text. In a page's text, short lines, headings and tables go with the paragraphs.

    The ``entries`` of lists may stand in a text, but make none.
    """
    children = [child for child in parent if child not in skipped]
    if parent.tag in ("tr", "dl") or not children:
        return []
    last_title = max((n for n, child in enumerate(children) if next(child.iter("h1"), None) is not None), default=-1)
    found = [
        (number, name_of(child))
        for number, child in enumerate(children)
        if number > last_title and child.tag in BLOCK_TAGS and child not in entries and is_paragraph(child)
    ]
    # A paragraph with a class of its own is a field, such as a summary.
    counts = Counter(name for _, name in found)
    numbers = [number for number, name in found if not name or counts[name] > 1]
    if not numbers:
        return []
    start, end = numbers[0], numbers[-1] + 1
    if not is_page:
        return children[start:end] if end - start == len(numbers) > 1 else []
    names = {name_of(children[number]) for number in numbers} | {""}

    def goes_with(child: Element) -> bool:
        is_plain = name_of(child) in names or child.tag in ("figure", "blockquote", "pre")
        return is_plain and next(child.iter("h1", "form"), None) is None and not is_price(flat_text(child))

    while start and children[start - 1].tag == "p" and goes_with(children[start - 1]):
        start -= 1
    while end < len(children) and goes_with(children[end]):
        end += 1
    return children[start:end]
