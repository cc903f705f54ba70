"""Tianya's blogs, posts and comments."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from parsel import Selector

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.items import BlogItem, PostCommentItem, PostItem
from ajaxspider.spiders.fields import first_text
from ajaxspider.spiders.replica import ReplicaSpider

BLOG = re.compile(r"/blog_main\.asp\?.*\bBlogID=(\d+)", re.IGNORECASE)
POST = re.compile(r"/post_read\.asp\?(?=.*\bBlogID=(\d+))(?=.*\bPostID=(\d+))|/post-(\d+)-(\d+)-", re.IGNORECASE)
CELL = "contains(concat(' ', @class, ' '), ' articlecomments-cell ')"


class TianyaBlogSpider(ReplicaSpider):
    name = "tianya_blog"
    replica = "tianya"

    def records(self, response: AjaxResponse) -> Iterator[Any]:
        page, url = response.selector, response.url
        if found := BLOG.search(url):
            yield BlogItem(int(found[1]), url, first_text(page, "h1"), first_text(page, ".blog-author"))
        elif (found := POST.search(url)) and page.css(".articletext"):
            blog_id, post_id = map(int, filter(None, found.groups()))
            yield PostItem(
                post_id=post_id,
                blog_id=blog_id,
                url=url,
                title=first_text(page, ".article h2 a"),
                author=first_text(page, ".article-tag a"),
                date=first_text(page, ".pos-right.gray6"),
                body=first_text(page, ".articletext"),
            )
            for cell in page.css(".articlecomments-cell"):
                yield comment(cell, post_id, url)


def comment(cell: Selector, post_id: int, url: str) -> PostCommentItem:
    # A copy of the real site may mark up less than the replica does: then the whole cell is the comment.
    body = first_text(cell, ".comment-text") or first_text(cell, "*")
    return PostCommentItem(
        comment_id=cell.attrib.get("data-id") or sha256(first_text(cell, "*").encode()).hexdigest()[:16],
        post_id=post_id,
        url=url,
        author=first_text(cell, ".comment-author"),
        date=first_text(cell, ".comment-date"),
        body=body,
        reply_to=cell.xpath(f"ancestor::*[{CELL}][1]/@data-id").get(),
    )
