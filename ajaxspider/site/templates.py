"""Takes a page apart into its scripts and the skeleton of its markup. Pages built alike need the same engine."""

import re
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from ajaxspider.page.document import Document
from ajaxspider.site.tables import digest

HOOK = "!"  # begins a part that is there for scripts rather than for styles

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
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_SETTING = re.compile(r"""["'][a-z_.#-]{0,20}["']|["']0["']""")
_STATEMENT_END = re.compile(r"[,;{}\n]")
# Elements whose ids and classes name their content: anchors made from headings, and a post's tags.
_NAMED_BY_CONTENT = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "a"})
_CONTENT_CLASS = re.compile(r"^(tag|category|author|language|lang|page|term|comment-author|postid|post)-.*")


class Parts(NamedTuple):
    """What a page is built from, without its text and links."""

    scripts: frozenset[str]
    markup: frozenset[str]


def runs_scripts(document: Document) -> bool:
    return _RUNS_SCRIPTS.search(document.html) is not None


def parts_of(document: Document) -> Parts:
    """Zero is no figure like any other, nor is an empty string a string like any other: they may switch a load off."""
    scripts: set[str] = set()
    markup: set[str] = set()
    for found in _MARKED(document.tree):
        if isinstance(found, str):
            markup.update(_attribute(found.getparent().tag, found.attrname, str(found)))  # type: ignore[attr-defined]
        elif found.tag != "script" or _DATA_SCRIPT.search(found.get("type", "")):
            markup.add(HOOK + found.tag)
        else:
            scripts.add(_code(found.get("src", "").partition("?")[0] + (found.text or "")))
    for element in document.empty_elements:
        names = _FIGURES.sub("1", f"{element.get('id', '')} {element.get('class', '')}").split()
        markup.update(f"{HOOK}empty {element.tag} {name}" for name in names if element.tag not in _NAMED_BY_CONTENT)
    return Parts(frozenset(scripts), frozenset(markup))


@lru_cache(maxsize=64)
def _code(script: str) -> str:
    """A script without the ids, tokens and texts that a server writes into it, and without repeats of a row."""
    plain = _STRING.sub(lambda found: found[0] if _SETTING.fullmatch(found[0]) else '"text"', script)
    return digest(*sorted({part.strip() for part in _STATEMENT_END.split(_FIGURES.sub("1", plain))}))


@lru_cache(maxsize=8192)
def _attribute(tag: str, name: str, value: str) -> tuple[str, ...]:
    if name.startswith("on"):
        return (f"{HOOK}{tag} {name} {_code(value)}",)
    if name == "class":
        names = (_CONTENT_CLASS.sub(r"\1", each) for each in _FIGURES.sub("1", value).split())
        return tuple(f"{tag} .{each}" for each in names)
    is_telling = (name == "id" and tag not in _NAMED_BY_CONTENT) or value.lower() in ("", "true", "false")
    hook = HOOK * (name == "id" or name.startswith(("data-", "hx-", "x-", "v-", "ng-")))
    return (f"{hook}{tag} {name} {_FIGURES.sub('1', value) if is_telling or value.isdigit() else ''}",)
