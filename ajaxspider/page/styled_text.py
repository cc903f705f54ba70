"""Signs in a served document that its styles add, hide or disguise text, which only a browser can settle."""

import re
from collections.abc import Sequence
from functools import lru_cache

import turbohtml
from lxml import etree
from turbohtml.cssom import StyleSheet

from ajaxspider.page.addresses import resolve
from ajaxspider.page.document import Document
from ajaxspider.page.styles import selectors_of_views, with_views
from ajaxspider.page.view import ATTRIBUTE

_PSEUDO_ELEMENT = re.compile(r"::?(?:before|after)\b")
_ESCAPE = re.compile(r"\\(?:[ef][\da-f]{3}|2[1-7][\da-f]{2}|0*a0?)\b", re.IGNORECASE)  # an icon, an arrow or a space
_SAYS_SOMETHING = re.compile(r"""(?:attr|counters?|var)\(|["'][^"']*[\w$%£¥€]""")
_COLOUR = re.compile(r"(?<![\w-])color\s*:([^;!]+)", re.IGNORECASE)
_WHITE = re.compile(r"white|#f{3}|#f{6}|rgb\(255,255,255\)")
_TEXTLESS = "script, style, template, noscript, svg, svg *"
_LINKED = etree.XPath("//link[@href][translate(@rel, 'STYLEH', 'styleh') = 'stylesheet']")
_COLOURED = etree.XPath("//body//*[not(*)][@color or contains(@style, 'color')]")


def generates_text(document: Document) -> bool:
    """Whether one of its own rules puts words or figures before or after one of its elements."""
    sheets = (it.text for it in document.tree.iter("style") if _PSEUDO_ELEMENT.search(it.text or ""))
    selectors = [selector for sheet in sheets for selector in _generating(sheet)]
    return bool(selectors) and _matches(document.html, ",".join(selectors))


def linked_sheets(document: Document) -> list[str]:
    links = _LINKED(document.tree)
    urls = (resolve(document.base, it.get("href"), document.encoding) for it in links if it.get("media") != "print")
    return [url for url in urls if url and url.startswith("http")]


def text_selectors(sheet: str) -> tuple[str, ...]:
    """Of the elements whose text the sheet may hide, strike, raise or add to."""
    viewed = (f":is({it}):not(:empty, {_TEXTLESS})" for it in selectors_of_views(sheet))
    return *viewed, *_generating(sheet)


def restyles(document: Document, selectors: Sequence[str]) -> bool:
    """Whether they select an element outside the menus, whose look the document itself does not settle."""
    settled = f"nav, nav *, [{ATTRIBUTE}], [{ATTRIBUTE}] *"
    return bool(selectors) and _matches(with_views(document.html), f"body :is({','.join(selectors)}):not({settled})")


@lru_cache(maxsize=256)
def _generating(sheet: str) -> tuple[str, ...]:
    """A site's pages mostly repeat their own sheets."""
    return tuple(
        _PSEUDO_ELEMENT.sub("", rule.selector_text)
        for rule in StyleSheet(sheet).rules
        if _SAYS_SOMETHING.search(_ESCAPE.sub("", rule.style.get("content") or ""))
    )


def _matches(html: str, selector: str) -> bool:
    try:
        return turbohtml.parse(html).select_one(selector) is not None
    except (ValueError, RecursionError):  # the library cannot tell
        return True


def may_disguise_text(document: Document) -> bool:
    """Whether an element makes its words white, and neither it nor any around it names a background."""
    for element in _COLOURED(document.tree):
        colour = found[1] if (found := _COLOUR.search(element.get("style", ""))) else element.get("color", "")
        if _WHITE.fullmatch(colour.lower().replace(" ", "")) and (element.text or "").strip():
            around = (element, *element.iterancestors())
            is_plain = not any(it.tag in ("a", "button", "nav", "header", "footer") for it in around)
            if is_plain and not any("background" in it.get("style", "") or it.get("bgcolor") for it in around):
                return True
    return False
