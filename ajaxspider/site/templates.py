"""Groups pages by template: pages of one template are taken to need the same engine."""

import re
from functools import lru_cache

from lxml import etree

from ajaxspider.page.document import Document
from ajaxspider.site.tables import digest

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


def runs_scripts(document: Document) -> bool:
    return _RUNS_SCRIPTS.search(document.html) is not None


def template_of(document: Document) -> str:
    """A digest of the page's scripts and of the skeleton of its markup, which is the same in every process."""
    return digest(*sorted(parts_of(document)))


def parts_of(document: Document) -> set[str]:
    """Zero is no figure like any other, nor is an empty string a string like any other: they may switch a load off."""
    parts: set[str] = set()
    for found in _MARKED(document.tree):
        if isinstance(found, str):
            parts.update(_attribute(found.getparent().tag, found.attrname, str(found)))  # type: ignore[attr-defined]
        elif found.tag != "script" or _DATA_SCRIPT.search(found.get("type", "")):
            parts.add(found.tag)
        else:
            parts.add(_code(found.get("src", "").partition("?")[0] + (found.text or "")))
    return parts


@lru_cache(maxsize=64)
def _code(script: str) -> str:
    """A script without the ids, tokens and texts that a server writes into it, and without repeats of a row."""
    plain = _STRING.sub(lambda found: found[0] if _SETTING.fullmatch(found[0]) else '"text"', script)
    return digest(*sorted({part.strip() for part in _STATEMENT_END.split(_FIGURES.sub("1", plain))}))


@lru_cache(maxsize=8192)
def _attribute(tag: str, name: str, value: str) -> tuple[str, ...]:
    if name.startswith("on"):
        return (f"{tag} {name} {_code(value)}",)
    if name == "class":
        names = (_CONTENT_CLASS.sub(r"\1", each) for each in _FIGURES.sub("1", value).split())
        return tuple(f"{tag} .{each}" for each in names)
    is_telling = (name == "id" and tag not in _NAMED_BY_CONTENT) or value.lower() in ("", "true", "false")
    return (f"{tag} {name} {_FIGURES.sub('1', value) if is_telling or value.isdigit() else ''}",)
