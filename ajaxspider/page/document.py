"""A document as the server sent it: what a crawler sees without a browser."""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from ajaxspider.page.addresses import refresh_of, resolve
from ajaxspider.page.content_types import XHTML, essence
from ajaxspider.page.dom import Line
from ajaxspider.page.elements import fallbacks, page_tree, to_nodes, view_of, with_view
from ajaxspider.page.encoding import web_label
from ajaxspider.page.exploration import Exploration, Link, State
from ajaxspider.page.http import PageReply
from ajaxspider.page.limits import MAX_NODES
from ajaxspider.page.markup import first_elements, is_well_formed, xhtml_as_html
from ajaxspider.page.text import hidden_lines, lines_of
from ajaxspider.page.view import ATTRIBUTE, HIDDEN

_NAMED_LEAVES = etree.XPath("/*/body/descendant::*[@id or @class][not(*)]")
_PLAIN_TAGS = ("a", "span", "b", "i", "em", "strong", "small", "time", "font")
_SANDBOX = re.compile(r"(?<![^;,])\s*sandbox\b(?![^;,]*allow-scripts)[^;,]*", re.IGNORECASE)
_FRAME_ANCESTORS = re.compile(r"frame-ancestors[^;,]*", re.IGNORECASE)
_ROOT = re.compile(r"[^/]*//[^/?#]*")


class Document:
    """An HTML response, decoded. Its tree, text and links are made on first use, from at most MAX_NODES elements.

    ``encoding`` takes the place of the one that the page names.
    """

    def __init__(self, url: str, reply: PageReply, referrer: str = "", encoding: str | None = None) -> None:
        body = first_elements(reply.body, MAX_NODES)
        self.url = url
        self.referrer = referrer
        self.is_over_limit = len(body) < len(reply.body)
        self.reply = replace(reply, body=body, is_whole=False) if self.is_over_limit else reply
        content_type = f"text/html; charset={encoding}" if encoding else reply.header("content-type")
        self.encoding, html = html_to_unicode(content_type, body, url=url)
        self.html = html.replace("\0", "")
        # A browser shows only an error for XHTML that is not well-formed, so that is read as HTML.
        is_xhtml = essence(reply.header("content-type")) == XHTML
        self._media_type = XHTML if is_xhtml and is_well_formed(self.html) else "text/html"
        if is_xhtml:
            self.html = xhtml_as_html(self.html)
            if self._media_type != XHTML:
                self.reply = replace(self.reply, body=self.html.encode(self.encoding, "xmlcharrefreplace"))

    @cached_property
    def tree(self) -> Any:
        return page_tree(self.html)

    @cached_property
    def empty_elements(self) -> list[Any]:
        """Those that a script could find by name, and fill."""
        return [element for element in _NAMED_LEAVES(self.tree) if not (element.text or "").strip()]

    @cached_property
    def title(self) -> str:
        return " ".join((self.tree.findtext(".//title") or "").split())

    @cached_property
    def lines(self) -> list[Line]:
        blocks = copy(self.tree)
        for element in with_view(blocks):
            if element.tag in _PLAIN_TAGS:
                element.tag = "mark"
        etree.strip_tags(blocks, *_PLAIN_TAGS)  # most elements are such, and they change nothing in the text
        return list(lines_of(to_nodes(blocks)))

    @cached_property
    def hidden_text(self) -> str:
        """The lines that no reader can bring up, each once."""
        hidden = [element for element in with_view(self.tree) if HIDDEN in view_of(element)]
        lines = dict.fromkeys(line for element in hidden for line in hidden_lines(to_nodes(element)))
        shown = {line.text for line in self.lines} if lines else ()
        return "\n".join(line for line in lines if line not in shown)

    def lines_with_attributes(self) -> list[Line]:
        """Slower than ``lines``, whose owners have no attributes."""
        return list(lines_of(to_nodes(self.tree, attributes=True)))

    @cached_property
    def text(self) -> str:
        return "\n".join([line.text for line in self.lines])

    @cached_property
    def base(self) -> str:
        """The address that its links start from."""
        element = self.tree.find(".//base[@href]")
        return (element is not None and resolve(self.url, element.get("href"), self.encoding)) or self.url

    @cached_property
    def links(self) -> tuple[Link, ...]:
        base = self.base
        origin = match[0] if (match := _ROOT.match(base)) else base
        links: dict[str, Link] = {}
        seen = {None, ""}
        for element in self.tree.iter("a", "area", "iframe", "frame", "embed", "object", "meta"):
            address = element.get("href") or _address_of(element)
            if address in seen:
                continue
            seen.add(address)
            # Most links start at the root, and are then the same on every page of the site.
            url = resolve(origin if address[0] == "/" else base, address, self.encoding)
            if url and url not in links and not url.lower().startswith("javascript:"):
                links[url] = _link(url, element)
        if (refresh := refresh_of(self.reply.header("refresh"))) and (url := resolve(self.url, refresh[1])):
            links.setdefault(url, Link(url))
        return tuple(links.values())

    @property
    def has_password_field(self) -> bool:
        return "password" in self.html and self.tree.find(".//input[@type='password']") is not None

    def with_views(self, views: Mapping[Any, str]) -> "Document":
        """A copy in which these elements look otherwise. Its HTML is the DOM, as that of a rendered page is."""
        other = copy(self)
        other.tree = copy(self.tree)
        for own, copied in zip(self.tree.iter(), other.tree.iter(), strict=True):
            if own in views:
                copied.set(ATTRIBUTE, views[own])
        other.html = "<!DOCTYPE html>" + etree.tostring(other.tree, method="html", encoding="unicode")
        for name in ("lines", "text", "hidden_text", "empty_elements"):
            vars(other).pop(name, None)
        return other

    def for_browser(self, first: bool) -> PageReply:
        """The reply with a label that is right. Its cookies are stale after the first time."""
        dropped = {"content-type", "content-length", "x-frame-options", *(() if first else ("set-cookie",))}
        if not refresh_of(self.reply.header("refresh")):  # it would only reload the page under the explorer
            dropped.add("refresh")
        headers = [_relaxed(*header) for header in self.reply.headers if header[0].lower() not in dropped]
        headers.append(("Content-Type", f"{self._media_type}; charset={web_label(self.encoding)}"))
        return PageReply(self.reply.status, tuple(headers), self.reply.body)

    def state(self) -> State:
        text = self.text or "\n".join(fallbacks(self.tree).values())
        state = State(0, self.url, self.title, text, self.html, links=self.links, stop_reason="served")
        state.hidden_text = self.hidden_text
        return state

    def unexplored(self) -> Exploration:
        return Exploration(
            self.url, self.reply.status, [self.state()], "served", "none", served_characters=len(self.text)
        )


def _relaxed(name: str, value: str) -> tuple[str, str]:
    """Any document may be shown in a frame, since frames stand in for windows.

    A sandbox would stop the agent's timers too. A policy of its own in that place stops only the page's scripts.
    """
    if name.lower() != "content-security-policy":
        return name, value
    value, sandboxes = _SANDBOX.subn("", _FRAME_ANCESTORS.sub("", value))
    return name, value + ", script-src 'none'; form-action 'none'" * bool(sandboxes)


def _address_of(element: Any) -> Any:
    if element.tag != "meta":
        return element.get("xlink:href") if element.tag == "a" else element.get("src") or element.get("data")
    found = element.get("http-equiv", "").lower() == "refresh" and refresh_of(element.get("content", ""))
    return found[1] if found else None


def _link(url: str, anchor: Any) -> Link:
    text = " ".join(("".join(anchor.itertext()) if len(anchor) else anchor.text or "").split())[:120]
    parts = [anchor] if text else [anchor, *anchor[:3]]
    hints = [value for part in parts for name, value in part.items() if name not in ("href", "src", "style")]
    source = "" if text else next((image.get("src", "") for image in anchor.iter("img")), "")
    return Link(url, text, " ".join(hints)[:400], source.partition("?")[0].rpartition("/")[2][:60])
