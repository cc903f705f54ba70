"""Takes scripts, tokens and hidden fields out of a state, so that it can be kept."""

import re
from functools import lru_cache
from typing import Any

from lxml import etree
from msgspec.structs import replace

from ajaxspider.page.elements import page_tree
from ajaxspider.page.exploration import State
from ajaxspider.page.markup import parsed
from ajaxspider.politeness.secrets import is_secret_name, looks_random, masked

# Each begins with a literal, which Python finds many times faster than a choice.
_EMBEDDED = (
    re.compile(r"""(data:)(?<=["'(]data:)[\w/+;=.-]{3,60},[^"'<>)]{100,}"""),
    re.compile(r"""(javascript:)(?<="javascript:)[^"<>]+(?=")"""),
)
_JSON_PAIR = re.compile(r"""("|&quot;|')([\w.-]{1,60})\1(\s?:\s?)\1[^"'&<>]+\1""")
_NAME = re.compile(r"[a-z_][\w:.-]{0,80}", re.ASCII)


def sanitized(state: State) -> State:
    links = tuple(replace(link, url=masked(link.url), hints=_without_tokens(link.hints)) for link in state.links)
    html, data = sanitized_html(state.html, is_page=True), tuple(map(sanitized_data, state.data))
    kept = State(state.index, masked(state.url), state.title, state.text, html, state.events, links, data)
    return replace(kept, stop_reason=state.stop_reason, hidden_text=state.hidden_text)


def sanitized_html(html: str, is_page: bool = False) -> str:
    """JSON-LD and formulas stay, since they are content. Styles, drawings and embedded images go, to save room."""
    if (root := page_tree(html) if is_page and html else parsed(html)) is None:
        return ""
    for element in list(root.iter("script", "style", "input", "meta")):
        if _is_unwanted(element):
            element.tag = "script"
        elif element.tag == "script":
            element.tag = "json-ld"
    etree.strip_elements(root, "script", with_tail=False)
    for element in root.iter("json-ld"):
        element.tag = "script"
    for path in root.iter("path"):
        path.attrib.pop("d", None)
    before_equals = {piece[-80:].rstrip().rpartition(" ")[2] for piece in html.split("=")}
    if names := set(filter(None, map(_unwanted_attribute, before_equals))):
        etree.strip_attributes(root, *names)
    kept: str = etree.tostring(root, method="html", encoding="unicode")
    for pattern in _EMBEDDED:
        kept = pattern.sub(r"\1", kept)
    if any(mark in kept for mark in ('":', "':", "&quot;:")):  # JSON in an attribute
        kept = _JSON_PAIR.sub(lambda pair: pair.expand(r"\1\2\1\3\1***\1") if _is_secret(pair[2]) else pair[0], kept)
    return masked(kept)


def sanitized_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            name: "***" if isinstance(entry, str) and _is_secret(str(name)) else sanitized_data(entry)
            for name, entry in value.items()
        }
    if isinstance(value, list | tuple):
        return [sanitized_data(entry) for entry in value]
    if not isinstance(value, str):
        return value
    return sanitized_html(value) if re.search("<(?:script|input)", value) else masked(value)


def _without_tokens(hints: str) -> str:
    """The rest stays, since it may show that the link writes."""
    return re.sub(r"[\w+/=-]{8,}", lambda word: "***" if looks_random(word[0]) else word[0], masked(hints))


def _is_unwanted(element: Any) -> bool:
    kind, name = (element.get("type") or "").strip().lower(), element.get("name") or ""
    if element.tag == "script":
        return kind != "application/ld+json" and not kind.startswith("math/tex")
    return element.tag == "style" or kind in ("hidden", "password") or _is_secret(name)


@lru_cache(maxsize=4096)
def _unwanted_attribute(before_equals: str) -> str:
    """The name that this text ends in, if it is that of a handler or a secret."""
    name = re.split(r"""[\s"'/]""", before_equals.lower())[-1]
    return name if _NAME.fullmatch(name) and (name.startswith(("on", "srcdoc")) or is_secret_name(name)) else ""


_is_secret = lru_cache(maxsize=4096)(is_secret_name)
