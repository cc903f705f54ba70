"""Parses a served document as a browser does, and notes how its own styles draw each element: see view.py.

Linked style sheets are not applied. The class names that CSS frameworks share stand in for them.
"""

import re
from contextlib import suppress
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import turbohtml
from cachetools import LRUCache, cached
from turbohtml import Element
from turbohtml.cssom import ComputedStyle, StyleDeclaration, StyleSheet, computed_style

from ajaxspider.page.text import BLOCK_TAGS, SILENT_TAGS
from ajaxspider.page.view import ATTRIBUTE, COUNTED, FOLDED, LOWERED, RAISED, SPOKEN, STRUCK, TOOLTIP, UNSEEN

MAX_MATCHES = 30_000_000  # rules times elements; past this, only the elements' own attributes are read
RECENT_CHARACTERS = 4_000_000

_HIDING = ("hidden", "hide", "d-none", "is-hidden")
_SPOKEN = ("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text")
_STRIKING = ("line-through", "text-decoration-line-through")
_SHOWN_SOMETIMES = re.compile(r"(?::|\bd-\w\w-|\bd-xxl-)(?:block|flex|grid|inline|table)")  # md:block, d-md-flex
_STYLED = ",".join(
    [
        "[hidden],dialog:not([open])",
        *(
            f"[style*='{it}' i]"
            for it in ("display", "hidden", "through", "super", "sub", "font-size:0", "font-size: 0", "absolute")
        ),
        *(f".{name}" for name in (*_HIDING, *_STRIKING)),
        *(f"[class*={name}]" for name in _SPOKEN),
    ]
)
_TEXTLESS = SILENT_TAGS | {"html", "link", "meta", "input", "svg", "path", "iframe", "option", "br"}
_GROUP = re.compile(r"@(?:media|supports|layer|container)([^{}@;]{0,300})\{((?:[^{}]*+\{[^{}]*+\})*+)")
_NOT_A_DESKTOP = re.compile(r"print|max-(?:device-)?width")
_READER_ACTS = re.compile(r"(?<!\():(?:hover|focus(?:-within|-visible)?|checked|target|active)\b")
_BEFORE_SCRIPTS = re.compile(r":defined|cloak|\.no-?js\b")
_ZERO = re.compile(r"0+(?:\.0*)?[a-z%]*")
_FAR_OFF = re.compile(r"-\d{4,}(?:px)?|-\d{3,}r?em")
_LIST_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_BULLETS = frozenset({"none", "disc", "circle", "square"})
_PROPERTIES = frozenset(
    """display visibility vertical-align font-size left clip text-decoration text-decoration-line list-style
    list-style-type""".split()
)
_EMPTY = turbohtml.parse("")


class _Rules(NamedTuple):
    """The selectors of a style sheet, by what their rules do."""

    size: int  # rules
    notable: tuple[str, ...]  # may hide, raise or lower
    striking: tuple[str, ...]
    spoken: tuple[str, ...]
    opening: tuple[str, ...]  # show under the pointer or the like
    showing: tuple[str, ...]  # show on a wide screen, which the library's cascade does not follow
    unnumbered: tuple[str, ...]


# A page is read for its text, and soon after for its snapshot and its records.
@cached(LRUCache(RECENT_CHARACTERS, len), lock=Lock())
def with_views(source: str) -> str:
    """The document's DOM as HTML in which every tag is closed."""
    document = turbohtml.parse(source, positions=False, scripting=True, allow_declarative_shadow_roots=False)
    sheets = []
    for style in document.select("style"):
        if _NOT_A_DESKTOP.search(style.attr("media") or ""):
            style.extract()
        else:
            sheets.append(_rules_of(style.text))
    if sum(sheet.size for sheet in sheets) * source.count("<") > MAX_MATCHES:
        document.remove("style")
        sheets = []
    views: dict[Element, str] = {}
    with suppress(ValueError, RecursionError):  # the library refuses selectors that cost too much
        views = _Cascade(document, sheets).views()
    for element, view in views.items():  # not sooner, since a change makes the library forget its styles
        element.attrs[ATTRIBUTE] = view
    for element in document.select("noscript"):  # its content is text here, and will be read as markup
        element.set_text(turbohtml.parse_fragment(element.text).inner_html)
    return document.serialize()


def selectors_of_views(sheet: str) -> tuple[str, ...]:
    """Of its rules that may hide, strike, raise or lower text."""
    rules = _rules_of(sheet)
    return *rules.notable, *rules.striking, *rules.spoken


class _Cascade:
    def __init__(self, document: turbohtml.Document, sheets: list[_Rules]) -> None:
        self._document = document
        self._selectors = {
            name: ",".join(dict.fromkeys(it for sheet in sheets for it in getattr(sheet, name)))
            for name in _Rules._fields[1:]
        }

    def views(self) -> dict[Element, str]:
        selectors = [_STYLED, *(self._selectors[name] for name in ("notable", "striking", "spoken"))]
        found = self._document.select(",".join(filter(None, selectors)))
        views = {it: self._view(it) for it in found if it.tag not in _TEXTLESS and not it.text.isspace() and it.text}
        for holder in self._document.select("ol"):
            if style := self._counter_style(holder):
                for item in holder.children:
                    if isinstance(item, Element) and item.tag == "li" and not self._is("unnumbered", item):
                        views[item] = f"{views.get(item, '')} {COUNTED}{style}".strip()
        return {element: view for element, view in views.items() if view}

    def _is(self, kind: str, element: Element) -> bool:
        return bool(self._selectors[kind]) and element.matches(self._selectors[kind])

    def _view(self, element: Element) -> str:
        style, own = computed_style(element), StyleDeclaration.parse(element.attr("style") or "")
        classes = element.attr("class") or ""
        names, words = classes.split(), []
        if self._is("spoken", element) or _is_clipped(own) or _is_named_spoken(names):
            words.append(SPOKEN)
        elif self._is_unseen(element, names, own, style):
            if self._is("opening", element):
                words += [FOLDED] if element.tag in BLOCK_TAGS else [FOLDED, TOOLTIP]
            elif "display" in own or not (self._is("showing", element) or _SHOWN_SOMETIMES.search(classes)):
                words.append(UNSEEN)
        if _strikes(own) or self._is("striking", element) or any(name in names for name in _STRIKING):
            words.append(STRUCK)
        if element.tag not in BLOCK_TAGS and (shift := style["vertical-align"]) in ("super", "sub"):
            words.append(RAISED if shift == "super" else LOWERED)
        return " ".join(words)

    def _is_unseen(self, element: Element, names: list[str], own: StyleDeclaration, style: ComputedStyle) -> bool:
        if style["display"] == "none" or (element.tag == "dialog" and element.attr("open") is None):
            return True
        if "display" not in own and (element.attr("hidden") is not None or any(name in names for name in _HIDING)):
            return True
        if style["position"] == "absolute" and any(_FAR_OFF.fullmatch(style[side]) for side in ("left", "top")):
            return True
        if _ZERO.fullmatch(style["font-size"]):  # around other elements, it only closes the gaps between them
            return element.select_one("*") is None
        parent = element.parent
        if style["visibility"] != "hidden" or (
            isinstance(parent, Element) and computed_style(parent)["visibility"] == "hidden"
        ):
            return False
        return all(computed_style(inner)["visibility"] == "hidden" for inner in element.select("[style], [class]"))

    def _counter_style(self, holder: Element) -> str:
        """A list that has a class or a role is mostly a menu or a thread, whose numbers a linked sheet takes away."""
        own = StyleDeclaration.parse(holder.attr("style") or "")
        if _is_unnumbered(own) or self._is("unnumbered", holder) or holder.closest("nav, pre"):
            return ""
        if (style := computed_style(holder)["list-style-type"]) not in _BULLETS:
            return style if re.fullmatch("[a-z-]+", style) else ""
        is_counted = any(holder.attr(name) is not None for name in ("start", "type", "reversed"))
        is_styled = any(holder.attr(name) for name in ("class", "role", "id", "itemtype"))

        return _LIST_TYPES.get(holder.attr("type") or "", "decimal") if is_counted or not is_styled else ""


@lru_cache(maxsize=256)
def _rules_of(sheet: str) -> _Rules:
    """A site's pages mostly repeat their sheets."""
    found: dict[str, list[str]] = {name: [] for name in _Rules._fields[1:]}
    groups = [body for condition, body in _GROUP.findall(sheet) if not _NOT_A_DESKTOP.search(condition)]
    count = 0
    for is_nested, source in ((False, sheet), (True, "".join(groups))):
        for rule in StyleSheet(source).rules:
            count += 1
            style, selector = rule.style, rule.selector_text
            if _PROPERTIES.isdisjoint(style.properties()):
                continue
            at_rest, acts = _READER_ACTS.subn("", selector)
            if acts or is_nested:
                if style.get("display", "none") != "none" or style.get("visibility") == "visible":
                    found["opening" if acts else "showing"].append(at_rest)
            elif _may_hide_or_shift(style) and not _BEFORE_SCRIPTS.search(selector):
                found["notable"].append(selector)
            for kind, does in (("striking", _strikes), ("spoken", _is_clipped), ("unnumbered", _is_unnumbered)):
                if not acts and does(style):
                    found[kind].append(selector)
    return _Rules(count, *(tuple(filter(_is_selector, selectors)) for selectors in found.values()))


def _may_hide_or_shift(style: StyleDeclaration) -> bool:
    return bool(
        style.get("display") == "none"
        or style.get("visibility") == "hidden"
        or style.get("vertical-align") in ("super", "sub")
        or _ZERO.fullmatch(style.get("font-size") or "")
        or _FAR_OFF.fullmatch(style.get("left") or "")
    )


def _strikes(style: StyleDeclaration) -> bool:
    return "line-through" in f"{style.get('text-decoration')} {style.get('text-decoration-line')}".lower()


def _is_named_spoken(names: list[str]) -> bool:
    """A framework may give its classes a prefix. In ``md:not-sr-only`` it shows the text again."""
    found = [name for name in names if name.endswith(_SPOKEN)]
    return any(":" not in name for name in found) and not any("not-" in name and "focus" not in name for name in found)


def _is_clipped(style: StyleDeclaration) -> bool:
    return bool(re.fullmatch(r"rect\(([01](px)?[, ]*){4}\)", style.get("clip") or ""))


def _is_unnumbered(style: StyleDeclaration) -> bool:
    return "none" in f"{style.get('list-style')} {style.get('list-style-type')}"


def _is_selector(selector: str) -> bool:
    try:
        _EMPTY.select_one(selector)
    except (ValueError, RecursionError):
        return False
    return True
