"""A document as the server sent it: what a crawler sees without a browser."""

import re
from contextlib import suppress
from copy import copy
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urljoin

from lxml import etree
from w3lib.url import safe_url_string

from ajaxspider.page.dom import Line
from ajaxspider.page.elements import to_nodes
from ajaxspider.page.encoding import detect_encoding, web_label
from ajaxspider.page.exploration import Exploration, Link, State
from ajaxspider.page.http import PageReply
from ajaxspider.page.text import SILENT_TAGS, lines_of

_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
_HEAD_TAGS = SILENT_TAGS | {"meta", "link", "base"}
_PLAIN_TAGS = ("a", "span", "b", "i", "em", "strong", "small", "img", "time", "sup", "font")
_REFRESH = re.compile(r"""url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)
_ROOT = re.compile(r"[^/]*//[^/?#]*")


class Document:
    def __init__(self, url: str, reply: PageReply) -> None:
        self.url = url
        self.reply = reply
        self.encoding = detect_encoding(reply.body, reply.header("content-type"))
        self.html = reply.body.decode(self.encoding, "replace").removeprefix("\ufeff").replace("\0", "")

    @cached_property
    def tree(self) -> Any:
        root = etree.fromstring(self.html.encode(), _PARSER) if self.html.strip() else None
        return etree.Element("html") if root is None else _with_head_closed(root)

    @cached_property
    def title(self) -> str:
        return " ".join((self.tree.findtext(".//title") or "").split())

    @cached_property
    def lines(self) -> list[Line]:
        blocks = copy(self.tree)
        etree.strip_tags(blocks, *_PLAIN_TAGS)  # most elements are such, and they change nothing in the text
        return list(lines_of(to_nodes(blocks)))

    def lines_with_attributes(self) -> list[Line]:
        """Slower than ``lines``, whose owners have no attributes."""
        return list(lines_of(to_nodes(self.tree, attributes=True)))

    @cached_property
    def text(self) -> str:
        return "\n".join([line.text for line in self.lines])

    @cached_property
    def links(self) -> tuple[Link, ...]:
        base = self.url
        for element in self.tree.iterfind(".//base[@href]"):
            base = _resolve(base, element.get("href"), self.encoding) or base
            break
        origin = match[0] if (match := _ROOT.match(base)) else base
        links: dict[str, Link] = {}
        seen = {None, ""}
        for element in self.tree.iter("a", "area", "iframe", "frame", "meta"):
            address = element.get("href") if element.tag == "a" else _address_of(element)
            if address in seen:
                continue
            seen.add(address)
            # Most links start at the root, and are then the same on every page of the site.
            url = _resolve(origin if address[0] == "/" else base, address, self.encoding)
            if url and url not in links and not url.lower().startswith("javascript:"):
                links[url] = _link(url, element)
        return tuple(links.values())

    @property
    def has_password_field(self) -> bool:
        return "password" in self.html and self.tree.find(".//input[@type='password']") is not None

    def for_browser(self, first: bool) -> PageReply:
        """The reply with a label that is right. Its cookies are stale after the first time."""
        dropped = ("content-type", "refresh") if first else ("content-type", "refresh", "set-cookie")
        headers = [(name, value) for name, value in self.reply.headers if name.lower() not in dropped]
        headers.append(("Content-Type", f"text/html; charset={web_label(self.encoding)}"))
        return PageReply(self.reply.status, tuple(headers), self.reply.body)

    def state(self) -> State:
        return State(0, self.url, self.title, self.text, self.html, links=self.links, stop_reason="served")

    def unexplored(self) -> Exploration:
        return Exploration(
            self.url, self.reply.status, [self.state()], "served", "none", served_characters=len(self.text)
        )


def _with_head_closed(root: Any) -> Any:
    """Where <body> is left out, libxml2 keeps the tags that are new in HTML5 in the head. A browser starts the body."""
    for head in root.findall("head"):
        for element in reversed([element for element in head if element.tag not in _HEAD_TAGS]):
            head.addnext(element)
    return root


def _address_of(element: Any) -> Any:
    if element.tag != "meta":
        return element.get("href") or element.get("src")
    found = element.get("http-equiv", "").lower() == "refresh" and _REFRESH.search(element.get("content", ""))
    return found[1] if found else None


def _link(url: str, anchor: Any) -> Link:
    text = " ".join(("".join(anchor.itertext()) if len(anchor) else anchor.text or "").split())[:120]
    parts = [anchor] if text else [anchor, *anchor[:3]]
    hints = [value for part in parts for name, value in part.items() if name not in ("href", "src", "style")]
    return Link(url, text, " ".join(hints)[:400])


@lru_cache(maxsize=4096)
def _resolve(base: str, address: str, encoding: str) -> str | None:
    """As a browser does: the path in UTF-8, the query in the page's encoding."""
    with suppress(ValueError):  # not an address, or not in this encoding
        joined = urljoin(base, re.sub(r"[\t\r\n]", "", address.strip()))
        return safe_url_string(joined, "utf-8" if encoding.startswith("utf") else encoding)
    return None
