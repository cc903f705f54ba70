"""The items of the bundled spiders."""

from dataclasses import dataclass, field
from typing import ClassVar


@dataclass
class PageItem:
    """The text that is new in one state of a page."""

    url: str
    title: str
    text: str
    page_url: str  # the page whose exploration found the state; an action may have changed ``url`` since
    state: int = 0
    events: list[str] = field(default_factory=list)
    stop_reason: str = "served"
    search: dict[str, str] = field(default_factory=dict)  # what the steps typed, where they name several searches
    hidden_text: str = ""  # the lines that no reader can bring up


@dataclass
class BlogItem:
    key_fields: ClassVar = ("blog_id",)

    blog_id: int
    url: str
    name: str
    author: str


@dataclass
class PostItem:
    key_fields: ClassVar = ("post_id",)

    post_id: int
    blog_id: int
    url: str
    title: str
    author: str
    date: str
    body: str


@dataclass
class PostCommentItem:
    key_fields: ClassVar = ("post_id", "comment_id")

    comment_id: str
    post_id: int
    url: str
    author: str
    date: str
    body: str
    reply_to: str | None = None


@dataclass
class ArticleItem:
    key_fields: ClassVar = ("doc_id",)

    doc_id: str
    url: str
    title: str
    time: str
    body: str


@dataclass
class ArticleCommentItem:
    key_fields: ClassVar = ("doc_id", "comment_id")

    comment_id: int
    doc_id: str
    url: str
    author: str
    location: str
    time: str
    body: str
    votes: int
    against: int
    quotes: list[int]  # the ids of the floors below it, the first floor first
