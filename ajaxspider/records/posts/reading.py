"""Reads the posts of the threads that were found in a state's markup."""

import re
from dataclasses import dataclass, field
from typing import Any

from ajaxspider.page.elements import Element
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import Markup, flat_text, names_of
from ajaxspider.records.posts.bodies import body_text
from ajaxspider.records.posts.bylines import before_deed
from ajaxspider.records.posts.layout import Layout
from ajaxspider.records.posts.threads import Thread
from ajaxspider.records.repeats import date_in, dated_elements, is_dated
from ajaxspider.records.slots import Places
from ajaxspider.records.things import MEDIA

_ID = re.compile(r"(?:post|comment|reply|message|answer|msg|pid|[pcr](?![a-z]))[a-z_-]*(\d+)", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(r"data-(?:post|comment|reply|message|answer|[pcr])?[-_]?id")
_OTHER_ID_ATTRIBUTE = re.compile(r"data-(?!u|author|member|t|article|news|parent|root)[\w-]{1,8}id")
_ANCHOR = re.compile(r"#\D*(\d+)$")
_ANSWERS = re.compile(r"reply(?:ing)?[-_ ]?to|parent|回复\s?\S|@", re.IGNORECASE)
_SEPARATORS = re.compile(r"^[:：]\s*|\s+[–—·|-]$")


@dataclass(eq=False)
class Post:
    """A post as one source shows it."""

    author: str | None
    date_text: str | None
    body: str
    exact_date: str | None = None  # one that is meant for programs, or shown in a tooltip
    site_id: str | None = None
    parent: "Post | None" = None
    parent_id: str | None = None  # the site's id of the post that it answers, which may be in another state
    fields: dict[str, Any] = field(default_factory=dict)
    url: str = ""  # of the state that first showed it
    group: int | None = None  # equal for the posts of one list, in which two that read alike are still two


def read_posts(threads: list[Thread], markup: Markup) -> list[Post]:
    """In reading order."""
    roots = {root for thread in threads for root in thread.roots}
    posts: dict[Element, Post] = {}
    bodies: dict[Element, Element] = {}
    for thread in threads:
        layout = thread.layout
        for places in thread.places:
            body = places.near(layout.body)
            if (body is not None or not layout.body) and (post := _read(places, layout, body, roots, markup)):
                post.group = markup.positions.get(places.block.root.getparent())
                posts[places.block.root] = post
                bodies[places.block.root] = places.block.root if body is None else body
    _link_nested(posts, bodies, markup)
    return [posts[root] for root in sorted(posts, key=markup.positions.__getitem__)]


def _read(places: Places, layout: Layout, body: Element | None, roots: set[Element], markup: Markup) -> Post | None:
    block = places.block
    dropped = {places.at(path) for path in layout.dropped}
    text = body_text([it for it in block.elements if it not in dropped] if body is None else [body], dropped, roots)
    own = _own_elements(block.root, body, roots)
    if (line := places.near(layout.date)) is None and layout.date:
        line = next(filter(is_dated, own), None)
    date_text, exact_date = _dates(line)
    if line is body and date_text:  # bare text beside the body, and no element that could be dropped
        text = "\n".join(part for part in text.split("\n") if date_text not in part or len(part) > len(date_text) + 30)
    text, author = _SEPARATORS.sub("", text), layout.author_in(places)
    if author and (name := before_deed(author, block.root)) != author:
        text, author = f"{author.removeprefix(name)}\n{text}".strip(), name
    if not (text or (author and date_text)):
        return None
    site_id = _site_id(own)
    parent_id = _answered_id(own, body, site_id) if site_id else None
    post = Post(author, date_text, text, exact_date, site_id, parent_id=parent_id)
    if not text and body is not None and (media := _media_in(body, dropped | roots, markup)):
        post.fields[MEDIA] = media
    return post


def _media_in(body: Element, others: set[Element | None], markup: Markup) -> str | None:
    """The address of the first picture, recording or file."""
    stack = list(reversed(body))
    while stack:
        if (element := stack.pop()) in others:
            continue
        address = element.get("href") if element.tag == "a" and not len(element) else element.get("src")
        if found := markup.image_in(element) or markup.absolute(address):
            return found
        stack += reversed(element)
    return None


def _dates(line: Element | None) -> tuple[str | None, str | None]:
    """As it is shown, and as a datetime attribute or a tooltip has it."""
    if line is None or not (marks := dated_elements(line)):
        return None, None
    mark = next((it for it in marks if re.search(r"\d", it.get("datetime") or date_in(it) or "")), marks[0])
    shown = date_in(mark) or flat_text(mark)
    # The time of day may stand in an element of its own.
    whole = find_date(" ".join(" ".join(line.itertext()).split()))
    tooltips = (find_date(it.get("title", "")) for it in (mark, mark.getparent()) if it is not None)
    exact = mark.get("datetime") or next(filter(None, tooltips), None)
    return (whole if whole and shown in whole else shown) or exact, exact


def _own_elements(root: Element, body: Element | None, roots: set[Element]) -> list[Element]:
    """Those of one post, without its replies and what is in its body."""
    found = [root]
    for element in found:
        if element is not body and len(found) < 200:
            found += [child for child in element if child not in roots]
    return found


def _site_id(own: list[Element]) -> str | None:
    for element in own:
        for name, value in element.items():
            if name == "id" and (found := _ID.fullmatch(value)):
                return found[1]
            if name.startswith("data-") and value and _ID_ATTRIBUTE.fullmatch(name):
                return str(value)
    others = (value for name, value in own[0].items() if _OTHER_ID_ATTRIBUTE.fullmatch(name) and value)
    return next(others, None)


def _answered_id(own: list[Element], body: Element | None, own_id: str) -> str | None:
    """A quotation or an "in reply to" links to the post that it answers."""
    links = [it for it in own if it.tag == "a" and _ANSWERS.search(f"{flat_text(it)} {names_of(it)}")]
    for link in [*(() if body is None else body.iter("a")), *links]:
        address = link.get("href", "")
        if (found := _ANCHOR.search(address) or re.search(r"findpost.*?\bpid=(\d+)", address)) and found[1] != own_id:
            return found[1]
    return None


def _link_nested(posts: dict[Element, Post], bodies: dict[Element, Element], markup: Markup) -> None:
    """A post inside another answers it. But one that stands before the other's body is quoted by it."""
    for root, post in posts.items():
        if (outer := next((it for it in root.iterancestors() if it in posts), None)) is None:
            continue
        if markup.positions[root] < markup.positions[bodies[outer]]:
            posts[outer].parent = post
        else:
            post.parent = post.parent or posts[outer]
