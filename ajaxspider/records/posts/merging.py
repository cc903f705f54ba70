"""Keeps each post of a page once, however many states and sources show it."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import chain

from ajaxspider.records.dates import drifts
from ajaxspider.records.markup import letters
from ajaxspider.records.posts.reading import Post

OPENING = 16  # letters by which a folded post is looked up
MAX_COMPARED = 50
LEAST_SITE_ID = 4  # characters; a shorter id may be a floor number, which each thread has

_FOLD = re.compile(r"\s{0,3}(?:\.{3}|…{1,6}).{0,12}$")


class PagePosts:
    """The posts of one page."""

    def __init__(self) -> None:
        self._posts: list[Post] = []
        self._by_text: defaultdict[str, list[Post]] = defaultdict(list)
        self._by_opening: defaultdict[tuple[str | None, str], list[Post]] = defaultdict(list)
        self._by_author: defaultdict[str | None, list[Post]] = defaultdict(list)
        self._by_id: dict[str | None, Post] = {}

    def add_shown(self, posts: list[Post], url: str) -> None:
        """The posts of one state."""
        kept: dict[Post, Post] = {}
        used: set[tuple[Post, object]] = set()
        for post in posts:
            alike = (it for it in self._by_opening[post.author, _opening(post)] if (it, post.group) not in used)
            if known := next((it for it in alike if _is_same(it, post)), None):
                self._unfold(known, post.body)
            kept[post] = known or self._keep(post, url)
            used.add((kept[post], post.group))
        for post, parent in [(post, post.parent) for post in posts]:
            if parent and kept[parent] is not kept[post]:
                kept[post].parent = kept[parent]

    def add_data(self, posts: list[Post], url: str, is_shown: bool) -> None:
        """Data completes the posts that the markup gave. Its others are kept if the page shows some of their list."""
        used: set[Post] = set()
        unknown = []
        for post in posts:
            if not (known := self._written_as(post, used)):
                unknown.append(post)
                continue
            used.add(known)
            known.author = known.author or post.author
            known.date_text = known.date_text or post.date_text
            if not known.exact_date and (not known.date_text or not re.search(r"\d{4}", known.date_text)):
                known.exact_date = post.exact_date
            known.parent_id = post.parent_id or known.parent_id
            known.fields |= post.fields
            known.site_id = known.site_id or post.site_id
            if _FOLD.search(known.body) and letters(post.body).startswith(letters(_FOLD.sub("", known.body))):
                self._unfold(known, post.body)
            self._by_id.setdefault(post.site_id, known)
        for post in unknown if is_shown or used else ():
            self._keep(post, url)

    def _written_as(self, post: Post, used: set[Post]) -> Post | None:
        """Data has Markdown, or codes for emoji, where the page shows what they mean."""
        text = letters(post.body)
        same = [it for it in self._by_text.get(text, ()) if it not in used]
        if len(text) <= OPENING and post.group is not None:
            same = [it for it in same if it.author == post.author]  # others may have written the same few words
        if same:
            return min(same[:MAX_COMPARED], key=lambda it: (it.author != post.author, it.date_text != post.date_text))
        own = [it for it in self._by_author[post.author] if it not in used][-MAX_COMPARED:]
        by_id = (it for it in own if it.site_id and it.site_id == post.site_id)
        by_opening = (it for it in own if len(text) > OPENING and _is_cut_from(text, post, letters(it.body)))
        return next(chain(by_id, by_opening, (it for it in own if _resembles(it, post))), None)

    def _unfold(self, post: Post, body: str) -> None:
        if len(body) > len(post.body):
            post.body = body
            self._by_text[letters(body)].append(post)

    def _keep(self, post: Post, url: str) -> Post:
        post.url = url
        self._posts.append(post)
        self._by_text[letters(post.body)].append(post)
        self._by_opening[post.author, _opening(post)].append(post)
        self._by_author[post.author].append(post)
        self._by_id.setdefault(post.site_id, post)
        return post

    def posts(self) -> list[Post]:
        """Each with the post that it answers, if the page has that."""
        for post in self._posts:
            parent = (self._by_id.get(post.parent_id) if post.parent_id else None) or post.parent
            post.parent = parent if parent is not post else None
        return self._posts


def _opening(post: Post) -> str:
    start = post.body[: 4 * OPENING]
    return letters(_FOLD.sub("", start) or start if "…" in start or "..." in start else start)[:OPENING]


def _is_same(one: Post, other: Post) -> bool:
    dates = (one.date_text or "", other.date_text or "")
    if one.author != other.author or (one.site_id and other.site_id and one.site_id != other.site_id):
        return False
    if dates[0] != dates[1] and not (all(map(drifts, dates)) and len(one.body) > OPENING):
        return False
    shorter, longer = sorted((one.body, other.body), key=len)
    return shorter == longer or letters(longer).startswith(letters(_FOLD.sub("", shorter)))


def _is_cut_from(text: str, data: Post, shown: str) -> bool:
    return text in shown or (text[:OPENING] in shown and _FOLD.search(data.body) is not None)


def _resembles(shown: Post, data: Post) -> bool:
    if len(shown.site_id or "") >= LEAST_SITE_ID and len(shown.site_id or "") == len(data.site_id or ""):
        return False  # ids of one kind, which differ
    if not shown.body:
        return shown.date_text == data.date_text
    one, other = letters(shown.body)[:200], letters(data.body)[:200]
    shared = sum(block.size for block in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks())
    return shared >= 0.8 * min(len(one), len(other))
