"""Takes a page apart into what its scripts are, hook on to and read. Pages that agree in those need the same engine."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from ajaxspider.page.addresses import resolve
from ajaxspider.page.document import Document
from ajaxspider.page.view import ATTRIBUTE
from ajaxspider.site import thresholds
from ajaxspider.site.script_names import ScriptNames
from ajaxspider.site.tables import digest

MAX_INPUTS = 20_000  # of one template

# Anything but plain markup and ordinary links.
_MARKED = etree.XPath(
    "//script | //button | //select | //iframe | //frame | //template"
    " | //@*[name() != 'href' and name() != 'src' and name() != 'title' and name() != 'alt' and name() != 'style']",
)
_RUNS_SCRIPTS = re.compile(
    r"<(?:script|i?frame)\b|\son[a-z]+\s*=|javascript:|shadowrootmode|http-equiv=.?refresh", re.I
)
_FIGURES = re.compile(r"[1-9]\d*")
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_SETTING = re.compile(r"""["'][a-z_.#-]{0,20}["']|["']0["']""")
_STATEMENT_END = re.compile(r"[,;{}\n]")
# Elements whose ids and classes name their content: anchors made from headings, and a post's tags.
_NAMED_BY_CONTENT = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "a"})
_CONTENT_CLASS = re.compile(r"^(tag|category|author|language|lang|page|term|comment-author|postid|post)-.*")

Input = tuple[str, str]  # a place that a script could read, and the value there


class Parts(NamedTuple):
    """A page without its text and links."""

    hooks: frozenset[str]  # its scripts, and the markup that is there for them. Pages of a template have the same.
    inputs: frozenset[Input]  # its classes, and the values in its attributes and scripts


class Inputs:
    """The inputs of those pages of a template to which scripts added nothing."""

    def __init__(self) -> None:
        self._known: set[Input] = set()
        self._changes: Counter[str] = Counter()  # by place: the pages that had a new value there

    def __len__(self) -> int:
        return len(self._known)

    def add(self, page: Parts) -> None:
        if len(self._known) + len(new := self._new(page)) <= MAX_INPUTS:
            self._known |= new
            self._changes.update({place for place, _ in new})

    def cover(self, page: Parts) -> bool:
        """Whether all its values were there before, but for ids and tokens, which differ on every page."""
        return not self._new(page)

    def _new(self, page: Parts) -> set[Input]:
        return {it for it in page.inputs - self._known if self._changes[it[0]] < thresholds.IDENTIFIER_SAMPLES}


def runs_scripts(document: Document) -> bool:
    return _RUNS_SCRIPTS.search(document.html) is not None


def parts_of(document: Document, named: ScriptNames) -> Parts:
    """Figures and strings do not make another template, but 0 and "" do, since they may disable loading."""
    hooks: set[str] = set()
    inputs: set[Input] = set()
    names: list[tuple[str, str]] = []  # each id, and each class of an empty element, after what it stands on
    scripts, inline = [], []
    for found in _MARKED(document.tree):
        if isinstance(found, str):
            tag, name = found.getparent().tag, found.attrname  # type: ignore[attr-defined]
            if name == "id":
                names += [(f"{tag} #", str(found))] if tag not in _NAMED_BY_CONTENT else []
                continue
            inline += [str(found)] if name.startswith("on") or _is_hook(name) else []
            parts = _attribute(tag, name, str(found))
        elif found.tag == "script" and "ld+json" not in found.get("type", "").lower():
            scripts += [resolve(document.base, it) or it for it in [found.get("src")] if it]
            inline.append(found.text or "")
            parts = _code(found.get("src", "").partition("?")[0] + (found.text or ""))
        else:
            parts = Parts(frozenset({found.tag}), frozenset())
        hooks |= parts.hooks
        inputs |= parts.inputs
    for element in document.empty_elements:
        if element.tag not in _NAMED_BY_CONTENT:
            place, classes = f"empty {element.tag} ", element.get("class", "").split()
            names += [(place, name) for name in (*element.get("id", "").split(), *classes)]
            inputs.update((place + _FIGURES.sub("1", name), "") for name in classes)
            hooks.update(place + name for name in element.attrib if _is_hook(name))
    sought = named.among({name for _, name in names}, scripts, inline)
    hooks.update(place + _FIGURES.sub("1", name) for place, name in names if name in sought)
    return Parts(frozenset(hooks), frozenset(inputs))


@lru_cache(maxsize=64)
def _code(script: str) -> Parts:
    """The hook is a script without the ids, tokens and texts that a server writes into it, or its repeated rows."""
    statements = sorted({part.strip() for part in _STATEMENT_END.split(_without_values(script))})
    values = ((_without_values(it), it) for it in _STATEMENT_END.split(script))
    return Parts(frozenset({digest(*statements)}), frozenset(pair for pair in values if pair[0] != pair[1]))


def _without_values(code: str) -> str:
    return _FIGURES.sub("#", _STRING.sub(lambda found: found[0] if _SETTING.fullmatch(found[0]) else '"text"', code))


@lru_cache(maxsize=8192)
def _attribute(tag: str, name: str, value: str) -> Parts:
    if name.startswith("on"):
        return _code(f"{tag} {name} {value}")
    plain = _FIGURES.sub("1", value)
    if name == "class":
        names = (_CONTENT_CLASS.sub(r"\1", each) for each in plain.split())
        return Parts(frozenset(), frozenset((f"{tag} .{each}", "") for each in names))
    is_switch = value.lower() in ("", "0", "true", "false")
    hooks = {f"{tag} {name} {value if is_switch else '…'}"} if _is_hook(name) else set()
    return Parts(frozenset(hooks), frozenset({(f"{tag} {name}", value)}))


def _is_hook(attribute: str) -> bool:
    return attribute.startswith(("data-", "hx-", "x-", "v-", "ng-")) and attribute != ATTRIBUTE
