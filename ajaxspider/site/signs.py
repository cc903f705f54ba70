"""Signs in a served document that scripts have text to add, whatever other pages of its template have shown."""

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from ajaxspider.page.document import Document
from ajaxspider.page.dom import Node
from ajaxspider.page.styled_text import may_disguise_text
from ajaxspider.words.vocabulary import Words

LONGEST_PLACEHOLDER = 60
_CONTAINERS = frozenset({"div", "section", "main", "ul", "ol", "tbody", "article"})
_APPLICATION = re.compile(r"app|root|_+(?:next|nuxt|gatsby)|(?:app|react|vue)[-_]?(?:root|app|mount)|mount", re.I)
_COMMENTS = re.compile(
    r"(?:^|\s)(?:[a-z]+[-_])?(?:[tv]?comments?|replies|pinglun)(?:[-_]?(?:list|box|area|container|thread|wrap|root)\w*)?"
    r"(?:$|\s)|[-_]thread(?:$|\s)|giscus|utterances|waline|SOHUCS",
    re.IGNORECASE,
)
_COMMENT_WORD = "[ck]omm?ent[a-zá]*|replies|комментари|评论|評論|回复|跟[贴帖]|留言|コメント|댓글"
_MENTIONS_COMMENTS = re.compile(_COMMENT_WORD, re.IGNORECASE)
_COUNT = re.compile(
    rf"([1-9]\d*)\s?[条件个]?\s?(?:{_COMMENT_WORD})|(?:{_COMMENT_WORD})数?\s?[(（:：]\s?([1-9]\d*)", re.I
)
_NAMED = etree.XPath("//body//*[@id or @class]")
_COMMENT_ROW = re.compile(r"comment|reply|floor|cmt|pinglun", re.IGNORECASE)
_HIDDEN = re.compile(r' hidden="|display:\s?none|class="[^"]*\b(?:hidden|hide|d-none|sr-only|screen-reader-text)\b')


def sign_of_more(document: Document, words: Words) -> str | None:
    """Why the document as served may not be the whole page."""
    short = [line.text for line in document.lines if len(line.text) <= LONGEST_PLACEHOLDER]
    if any(_is_placeholder(line, words) for line in short) and _shows_placeholder(document, words):
        return "a placeholder"
    if any(map(is_mount_point, document.empty_elements)):
        return "an empty mount point"
    if _MENTIONS_COMMENTS.search("\n".join(short)) and _counts_absent_comments(document, short):
        return "a count of comments that it lacks"
    if may_disguise_text(document):
        return "words that may have their background's colour"
    return None


@lru_cache(maxsize=4096)
def _is_placeholder(line: str, words: Words) -> bool:
    """Most short lines are a menu's, and come on every page."""
    return words.is_placeholder(line)


def _shows_placeholder(document: Document, words: Words) -> bool:
    """One in a closed dialog or menu says nothing of the page."""
    for line in document.lines_with_attributes():
        if len(line.text) <= LONGEST_PLACEHOLDER and words.is_placeholder(line.text):
            node: Node | None = line.owner
            while node and node.tag not in ("dialog", "pre") and not _HIDDEN.search(node.attributes):
                node = node.parent
            if node is None:
                return True
    return False


def is_mount_point(element: Any) -> bool:
    """Whether its name says that a script puts an application or comments into it."""
    if element.tag not in _CONTAINERS:
        return False
    name = element.get("id") or ""
    return bool(_APPLICATION.fullmatch(name) or _COMMENTS.search(f"{name} {element.get('class') or ''}"))


def _counts_absent_comments(document: Document, lines: list[str]) -> bool:
    """A count in a link to another page is that page's."""
    here = document.url.partition("#")[0]
    elsewhere = [link.text for link in document.links if link.url.partition("#")[0] != here]
    counts = [
        int(found[1] or found[2])
        for line in lines
        if (found := _COUNT.search(line)) and not any(found[0] in text for text in elsewhere)
    ]
    if not counts:
        return False
    rows = sum(
        bool(_COMMENT_ROW.search(f"{element.get('id')} {element.get('class')}"))
        and not _COUNT.search(text := "".join(element.itertext()))
        and bool(text.strip())
        for element in _NAMED(document.tree)
    )
    return rows < min(max(counts), 3)
