"""Signs in a served document that its own styles add or disguise text, which only a browser can settle."""

import re

import turbohtml
from lxml import etree
from turbohtml.cssom import StyleSheet

from ajaxspider.page.document import Document

_PSEUDO_ELEMENT = re.compile(r"::?(?:before|after)\b")
_ESCAPE = re.compile(r"\\(?:[ef][\da-f]{3}|2[1-7][\da-f]{2}|0*a0?)\b", re.IGNORECASE)  # an icon, an arrow or a space
_SAYS_SOMETHING = re.compile(r"""(?:attr|counters?|var)\(|["'][^"']*[\w$%£¥€]""")
_COLOUR = re.compile(r"(?<![\w-])color\s*:([^;!]+)", re.IGNORECASE)
_WHITE = re.compile(r"white|#f{3}|#f{6}|rgb\(255,255,255\)")
_COLOURED = etree.XPath("//body//*[not(*)][@color or contains(@style, 'color')]")


def generates_text(document: Document) -> bool:
    """Whether one of its own rules puts words or figures before or after one of its elements."""
    sheets = (it.text for it in document.tree.iter("style") if _PSEUDO_ELEMENT.search(it.text or ""))
    selectors = [
        _PSEUDO_ELEMENT.sub("", rule.selector_text)
        for sheet in sheets
        for rule in StyleSheet(sheet).rules
        if _SAYS_SOMETHING.search(_ESCAPE.sub("", rule.style.get("content") or ""))
    ]
    try:
        return bool(selectors) and turbohtml.parse(document.html).select_one(",".join(selectors)) is not None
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
