"""Takes a page apart into what its scripts are, hook on to and read. Pages that agree in those need the same engine."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from ajaxspider.page.addresses import resolve
from ajaxspider.page.document import Document
from ajaxspider.page.elements import Element
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.page.view import ATTRIBUTE
from ajaxspider.records.markup import HEADINGS
from ajaxspider.site import thresholds
from ajaxspider.site.script_names import Named, ScriptNames
from ajaxspider.site.tables import digest

MAX_INPUTS = 20_000  # of one template

_ACTIVE_TAGS = ("button", "select", "iframe", "frame", "template")
_PLAIN_ATTRIBUTES = frozenset({"href", "src", "title", "alt", "style", "colspan", "rowspan", "start"})
_NEVER_FILLED = frozenset({"hr", "br"})
_RUNS_SCRIPTS = re.compile(
    r"<(?:script|i?frame)\b|\son[a-z]+\s*=|javascript:|shadowrootmode|http-equiv=.?refresh", re.I
)
_FIGURES = re.compile(r"[1-9]\d*")
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_SETTING = re.compile(r"""["'][a-z_.#-]{0,20}["']|["']0["']""")
_STATEMENT_END = re.compile(r"[,;{}\n]")
# Elements whose ids and classes name their content: anchors made from headings, and a post's tags.
_NAMED_BY_CONTENT = HEADINGS | {"dt", "a"}
_CONTENT_CLASS = re.compile(r"^(tag|category|author|language|lang|page|term|comment-author|postid|post)-.*")

Input = tuple[str, str]  # a place that a script could read, and the value there


class Parts(NamedTuple):
    """A page without its text and links."""

    hooks: frozenset[str]  # its scripts, and the markup that is there for them. Pages of a template have the same.
    inputs: frozenset[Input]  # the ids and classes that are looked for, and the values in its attributes and scripts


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


def parts_of(document: Document, names: ScriptNames) -> Parts:
    """Figures and strings do not make another template, but 0 and "" do, since they may disable loading."""
    parts, attributes = [Parts(frozenset(it.tag for it in document.tree.iter(*_ACTIVE_TAGS)), frozenset())], set()
    for element in document.tree.iter(etree.Element):
        tag = element.tag
        attributes.update([(tag, *pair) for pair in element.items() if pair[0] not in _PLAIN_ATTRIBUTES])
    inline = [value for _, name, value in attributes if name.startswith("on") or _is_hook(name)]
    for script in document.tree.iter("script"):
        if "ld+json" not in script.get("type", "").lower():
            source = (resolve(document.base, it) or it) if (it := script.get("src")) else ""
            inline.append(script.text or "")
            parts.append(_code(source.partition("?")[0] + (script.text or "")))
    parts += [_attribute(*it) for it in attributes if it[1] not in ("id", "class")]
    named = names.for_page(document, inline)
    parts += [_names(attributes, named), *(_empty_element(it, named) for it in document.empty_elements)]
    return Parts(frozenset().union(*(it.hooks for it in parts)), frozenset().union(*(it.inputs for it in parts)))


def _names(attributes: Iterable[tuple[str, str, str]], named: Named) -> Parts:
    """The ids and classes that a script or a style sheet may look for. All ids share one place, as anchors abound."""
    inputs = set()
    for tag, name, value in attributes:
        if name == "id" and tag not in _NAMED_BY_CONTENT and named.perhaps(value, is_id=True):
            inputs.add(("id", f"{tag} {_FIGURES.sub('1', value)}"))
        elif name == "class":
            inputs.update((f"{tag} .{_plain_class(it)}", "") for it in value.split() if named.perhaps(it, is_id=False))
    return Parts(frozenset(), frozenset(inputs))


def _empty_element(element: Element, named: Named) -> Parts:
    """Scripts could fill it. It is a hook if they name its id outright, or if it is a block that they may look for."""
    if element.tag in _NAMED_BY_CONTENT or element.tag in _NEVER_FILLED:
        return Parts(frozenset(), frozenset())
    place, is_block = f"empty {element.tag} ", element.tag in BLOCK_TAGS
    hooks = {place + name for name in element.attrib if _is_hook(name)}
    inputs = set()
    for name, is_id in [(element.get("id", ""), True), *((it, False) for it in element.get("class", "").split())]:
        if name and named.perhaps(name, is_id):
            plain = _FIGURES.sub("1", name)
            if is_block or (is_id and named.outright(name, is_id) and not _is_anchor(element)):
                hooks.add(place + plain)
            inputs.add(("id", place + plain) if is_id else (place + plain, ""))
    return Parts(frozenset(hooks), frozenset(inputs))


def _is_anchor(element: Element) -> bool:
    """It has nothing but an id, and stands just before a heading."""
    after = next((it.tag for it in element.itersiblings() if it.tag != element.tag), None)
    return len(element.attrib) == 1 and after in HEADINGS


def _plain_class(name: str) -> str:
    return _CONTENT_CLASS.sub(r"\1", _FIGURES.sub("1", name))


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
    is_switch = value.lower() in ("", "0", "true", "false")
    hooks = {f"{tag} {name} {value if is_switch else '…'}"} if _is_hook(name) else set()
    return Parts(frozenset(hooks), frozenset({(f"{tag} {name}", value)}))


def _is_hook(attribute: str) -> bool:
    return attribute.startswith(("data-", "hx-", "x-", "v-", "ng-")) and attribute != ATTRIBUTE
