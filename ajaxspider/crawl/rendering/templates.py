"""Groups pages by template: pages of one template are taken to need the same engine."""

import re
from collections.abc import Hashable
from functools import lru_cache
from urllib.parse import urlsplit

from lxml import etree

from ajaxspider.page.document import Document

# Anything but plain markup and ordinary links.
_MARKED = etree.XPath(
    "//script | //button | //select | //iframe | //frame | //template"
    " | //@*[name() != 'href' and name() != 'src' and name() != 'title' and name() != 'alt' and name() != 'style']",
)
_RUNS_SCRIPTS = re.compile(
    r"<(?:script|i?frame)\b|\son[a-z]+\s*=|javascript:|shadowrootmode|http-equiv=.?refresh", re.I
)
_DATA_SCRIPT = re.compile(r"ld\+json", re.I)
_FIGURES = re.compile(r"[1-9]\d*")


def runs_scripts(document: Document) -> bool:
    return _RUNS_SCRIPTS.search(document.html) is not None


def template_of(document: Document) -> Hashable:
    """The page's scripts and the skeleton of its markup. Zero is no figure like any other: it may switch a load off."""
    parts = set()
    for found in _MARKED(document.tree):
        if isinstance(found, str):
            parts.add(_attribute(found.getparent().tag, found.attrname, str(found)))  # type: ignore[attr-defined]
        elif found.tag != "script" or _DATA_SCRIPT.search(found.get("type", "")):
            parts.add(found.tag)
        else:
            parts.add(_FIGURES.sub("1", found.get("src", "").partition("?")[0] + (found.text or "")))
    return urlsplit(document.url).netloc, hash(frozenset(parts))


@lru_cache(maxsize=4096)
def _attribute(tag: str, name: str, value: str) -> str:
    telling = (
        name in ("class", "id") or name.startswith("on") or value.lower() in ("", "true", "false") or value.isdigit()
    )
    return f"{tag} {name} {_FIGURES.sub('1', value) if telling else ''}"
