"""A state's HTML as a tree, and the small questions that the finders ask of its elements."""

import re
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from urllib.parse import urljoin

from lxml import etree

from ajaxspider.page.elements import Element, as_read, page_tree
from ajaxspider.page.text import BLOCK_TAGS, SILENT_TAGS
from ajaxspider.records.amounts import has_currency

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
FIGURES = re.compile(r"\d[\d.,]*")

_NO_TEXT = SILENT_TAGS - {"head", "noscript"} | {"select", "textarea", "svg"}
_HAS_OWN_TEXT = "string-length(normalize-space(.)) > 2 * string-length(normalize-space(//body/noscript[*/*/*]))"
_CHOSEN_IN_CELLS = etree.XPath("//option[@selected][ancestor::td][not(ancestor::select[@multiple])]")
_DRAWN_IN_CELLS = etree.XPath("//svg[@aria-label or title][ancestor::td]")
_LAZY_SOURCE = re.compile(r"[\w-]+src|(?:data-)?(?:lazy[\w-]*(?<!set)|original|echo|file)|data-(?:url|img)")
_BACKGROUND = re.compile(r"""background(?:-image)?\s*:[^;]*?url\(\s*["']?([^"')]+)""")
_PAGER_NAMES = re.compile(r"paginat|pager\b", re.IGNORECASE)
_AROUND_TAGS = frozenset({"nav", "aside", "header", "footer"})
_AROUND_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "menu", "menubar", "tablist"})
_AROUND_NAMES = re.compile(
    r"(?:^|\s)(?:(?:site|main|top)[-_]?)?(?:nav|navbar|menu|footer|sidebar|breadcrumbs?)(?:\s|$)"
    r"|consent|cookie[-_]?(?:banner|bar|notice|law|dialog)"
)


class Markup:
    """One state's elements, as a reader sees them."""

    def __init__(self, html: str, url: str) -> None:
        self.root: Element = page_tree(html)
        self.title = " ".join(self.root.findtext("head/title", "").split())
        self.language: str = self.root.get("lang") or ("zh" if re.search("[\u4e00-\u9fff]", self.title) else "")
        self.json_ld = [it.text or "" for it in self.root.iter("script") if it.get("type") == "application/ld+json"]
        self.base = url
        if (base := self.root.find("head/base[@href]")) is not None:
            self.base = self.absolute(base.get("href")) or url
        # A script's choice leaves no trace in the markup, so a select with no such option says nothing.
        self.choices: dict[Element, str] = {
            next(option.iterancestors("td")): flat_text(option) for option in _CHOSEN_IN_CELLS(self.root)
        }
        self.drawn: dict[Element, str] = {  # the names of the drawings in cells
            next(it.iterancestors("td")): it.get("aria-label") or it.findtext("title", "")
            for it in _DRAWN_IN_CELLS(self.root)
        }
        etree.strip_elements(self.root, *_NO_TEXT, with_tail=False)
        # An application that was not run may offer its content to readers without scripts.
        if self.root.find(".//noscript") is not None and self.root.xpath(_HAS_OWN_TEXT):
            etree.strip_elements(self.root, "noscript", with_tail=False)
        _lower_cents(self.root)
        as_read(self.root)

    @cached_property
    def positions(self) -> dict[Element, int]:
        """Of each element, in reading order."""
        return {element: position for position, element in enumerate(self.root.iter())}

    def absolute(self, address: str | None) -> str | None:
        """None unless it is the address of another document."""
        if address and not is_placeholder(address):
            with suppress(ValueError):
                url = urljoin(self.base, address.strip())
                return url if url.startswith(("http:", "https:", "mailto:", "tel:", "ftp:")) else None
        return None

    def image_in(self, element: Element) -> str | None:
        """The address of its picture. One that is loaded lazily has it in another attribute, and a stand-in as src."""
        if element.tag != "img":
            found = _BACKGROUND.search(style) if (style := element.get("style")) else None
            return self.absolute(found[1]) if found else None
        lazy = [value for name, value in element.items() if _LAZY_SOURCE.fullmatch(name) and re.search("[/.]", value)]
        sets = [element.get(name, "").strip().partition(" ")[0].rstrip(",") for name in ("data-srcset", "srcset")]
        return next(filter(None, map(self.absolute, [*lazy, sets[0], element.get("src"), sets[1]])), None)


def _lower_cents(root: Element) -> None:
    """Shops raise the cents of a price, which are then no exponent and no footnote."""
    for raised in list(root.iter("sup")):
        if len(raised) or not (cents := re.fullmatch(r"\s*([.,]?)(\d\d)\s*", raised.text or "")):
            continue
        line = flat_text(raised.getparent())
        if len(line) < 30 and has_currency(line):
            is_marked = cents[1] or re.search(rf"\d[.,]\s?{cents[2]}(?!\d)", line)
            raised.tag, raised.text = "span", f"{cents[1] if is_marked else '.'}{cents[2]}"
            raised.attrib.clear()


def whole_text(element: Element, shown: str) -> str:
    """A text that is cut off may be whole in a tooltip."""
    if not shown.endswith(("..", "…")):
        return shown
    start = shown.rstrip(".… ")
    for holder in (element, *islice(element.iterancestors(), 2), *islice(element.iterdescendants(), 3)):
        for line in holder.get("title", "").splitlines():
            if start and start in (line := " ".join(line.split())):
                return str(line[line.index(start) :])
    return shown


def is_placeholder(address: str) -> bool:
    """Such an address makes a link act as a button."""
    return address in ("", "#", "#!") or address[:11].lower() == "javascript:"


def is_button(element: Element) -> bool:
    if element.tag == "a":
        return is_placeholder(element.get("href", "-" if element.get("name") or not element.keys() else ""))
    return bool(element.tag == "button" or element.get("role") == "button")


def flat_text(element: Element) -> str:
    """On one line. Much quicker than element_text, and good for short texts and for comparing."""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def own_text(element: Element) -> str:
    """The text that is in no child."""
    text = element.text or ""
    for child in element:
        if tail := child.tail:
            text += " " + tail
    return " ".join(text.split())


def names_of(element: Element) -> str:
    """What the site's developers called it."""
    return f"{element.get('class', '')} {element.get('id', '')} {element.get('itemprop', '')}".lower()


def name_of(element: Element) -> str:
    """Its first class, or else its id, without figures. Later classes and figures mostly tell a state."""
    name = element.get("class", "").strip().partition(" ")[0] or element.get("id")
    return _without_figures(name) if name and element.tag not in ("html", "body") else ""


@lru_cache(maxsize=4096)
def _without_figures(name: str) -> str:
    return re.sub(r"[\d/\[\]~\s]+", "", name)[:40]


def block_of(element: Element) -> Element:
    """The element itself or the nearest around it that makes a line."""
    while element.tag not in BLOCK_TAGS and "-" not in element.tag and (parent := element.getparent()) is not None:
        element = parent
    return element


def is_landmark(element: Element) -> bool:
    """Whether it is the site's navigation, header, footer or sidebar."""
    if element.tag in _AROUND_TAGS or element.get("role") in _AROUND_ROLES:
        return True
    is_named = element.tag not in ("html", "body") and _AROUND_NAMES.search(names_of(element)) is not None
    # A wrapper may be named for the sidebar that it has beside the main content.
    return is_named and next(element.iter("main"), None) is None


def is_sidebar(element: Element) -> bool:
    """Of a landmark. Unlike the others, it may hold facts of the page's subject."""
    return element.tag == "aside" or element.get("role") == "complementary" or "sidebar" in names_of(element)


def is_pager(element: Element) -> bool:
    return _PAGER_NAMES.search(element.get("class", "")) is not None and len(flat_text(element)) < 200


def is_in_landmark(element: Element) -> bool:
    for above in (element, *element.iterancestors()):
        if above.tag in ("main", "article"):
            break
        if is_landmark(above):
            return True
    return False


def width(text: str) -> int:
    """A length in which a Chinese character counts for three letters, near enough."""
    return len(text.encode(errors="replace"))


def letters(text: str) -> str:
    """The text in a form that is the same however it was laid out."""
    return re.sub(r"\W+", "", text).lower() or "".join(text.split())
