"""Reads an item's fields from what a selector matched."""

from lxml import etree
from parsel import Selector

from ajaxspider.page.elements import element_text


def field_text(match: Selector) -> str:
    """A line per block. A match that is already text, such as an attribute, is only stripped."""
    return element_text(match.root) if etree.iselement(match.root) else str(match.get()).strip()


def first_text(element: Selector, css: str) -> str:
    return next(map(field_text, element.css(css)), "")
