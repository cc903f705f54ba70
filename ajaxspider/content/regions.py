"""Says what the parts of a page are for, by their tags, their roles and the names that their developers gave them."""

import re
from enum import IntFlag, auto
from functools import lru_cache

from ajaxspider.page.elements import Element, view_of
from ajaxspider.page.view import FOLDED, TOOLTIP


class Part(IntFlag):
    MAIN = auto()
    ARTICLE = auto()
    FOLD = auto()
    NAVIGATION = auto()
    HEADER = auto()
    FOOTER = auto()
    DIALOG = auto()
    CONTROL = auto()
    ASIDE = auto()
    COMMENTS = auto()
    RELATED = auto()  # teasers for other pages
    TRIMMING = auto()  # bylines, captions, promotions and links for sharing
    BODY = auto()  # the element that holds most of the extracted text
    OWN = auto()  # the element that holds most of what the site's other pages lack
    OPENED = auto()  # an action added it, or more of its kind


NONE = Part(0)
_TAGS = {
    "main": Part.MAIN,
    "article": Part.ARTICLE,
    "nav": Part.NAVIGATION,
    "header": Part.HEADER,
    "footer": Part.FOOTER,
    "aside": Part.ASIDE,
    "figcaption": Part.TRIMMING,
    **dict.fromkeys(("dialog", "select", "textarea", "svg"), Part.DIALOG),
    **dict.fromkeys(("button", "label"), Part.CONTROL),
}
_ROLES = {
    "main": Part.MAIN,
    "banner": Part.HEADER,
    "contentinfo": Part.FOOTER,
    "complementary": Part.ASIDE,
    "button": Part.CONTROL,
    **dict.fromkeys(("navigation", "menubar", "menu", "search", "toolbar"), Part.NAVIGATION),
    **dict.fromkeys(("dialog", "alertdialog", "listbox"), Part.DIALOG),
}
_NAMES = {
    Part.NAVIGATION: "nav navbar navigation menu submenu megamenu breadcrumb breadcrumbs pagination pager toc skip",
    Part.HEADER: "header masthead topbar announcement",
    Part.FOOTER: "footer foot copyright colophon",
    Part.ASIDE: "sidebar aside side rail filter filters facet facets",
    Part.DIALOG: "modal popup dialog drawer cookie cookies consent gdpr minicart",
    Part.RELATED: "related recommended recommendations recommend similar popular trending upsell recent prev next",
    Part.COMMENTS: "comment comments reviews review disqus respond",
    Part.TRIMMING: """ad ads advert advertisement promo sponsor sponsored newsletter subscribe signup cta share sharing
        social follow tags toolbar author byline bio meta date dateline timestamp signature caption credit btn""",
}
_PARTS = {word: part for part, words in _NAMES.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Such a class says what a post is about or what a layout has, and not what the element is.
_OF_SOMETHING_ELSE = re.compile(r"(?<!\S)(?:(?:tag|category|has|with|no|is)-|[^\s:\[]*+[:\[])\S*")
_NOTE = re.compile(r"note|tip|warn|caution|callout|admonition", re.IGNORECASE)
_NAMED_BY_CONTENT = frozenset({"html", "body", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "span", "a"})


def declared_part(element: Element) -> Part:
    """What this very element is by the HTML and ARIA standards."""
    part = _TAGS.get(element.tag, NONE) | _ROLES.get(element.get("role"), NONE)
    if element.tag == "aside" and _NOTE.search(f"{element.get('class')} {element.get('role')}"):
        part = NONE
    if view := view_of(element):
        part |= Part.TRIMMING if TOOLTIP in view else Part.FOLD if FOLDED in view else NONE
    return part


def named_part(element: Element) -> Part:
    """What its class and id suggest. The id of a heading or of its section is made from the heading's words."""
    if element.tag in ("html", "body"):
        return NONE
    is_anchor = element.tag in _NAMED_BY_CONTENT or (len(element) and element[0].tag in ("h1", "h2", "h3", "span"))
    name = element.get("id", "")
    return _named(f"{element.get('class', '')} {'' if is_anchor and name != 'comments' else name}")


@lru_cache(maxsize=8192)
def _named(names: str) -> Part:
    part = NONE
    for word in _WORD.findall(_OF_SOMETHING_ELSE.sub(" ", names)):
        part |= _PARTS.get(word.lower(), NONE)
    return part
