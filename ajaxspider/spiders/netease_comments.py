"""NetEase's articles, and their comments as the page's JSONP API gives them."""

import re
from collections.abc import Iterator
from typing import Any

from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.items import ArticleCommentItem, ArticleItem
from ajaxspider.spiders.fields import first_text
from ajaxspider.spiders.replica import ReplicaSpider

DOC_ID = re.compile(r"/(\w{16})\.html")
TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?")
HOSTS = ("www.163.com", "comment.tie.163.com")  # of the articles and of their comments, whichever channel lists them


class NeteaseCommentsSpider(ReplicaSpider):
    name = "netease_comments"
    replica = "netease"
    records_need_markup = False

    def _configure(self) -> None:
        super()._configure()
        if any(f".{host}".endswith(".163.com") for host in self.scope.hosts):
            self._admit(*HOSTS)

    def records(self, response: AjaxResponse) -> Iterator[Any]:
        if not (found := DOC_ID.search(response.url)):
            return
        page = response.selector
        if body := first_text(page, ".post_body"):
            time = TIME.search(first_text(page, ".post_info"))
            yield ArticleItem(found[1], response.url, first_text(page, ".post_title"), time[0] if time else "", body)
        for reply in response.state.data:
            if isinstance(reply, dict) and "commentIds" in reply:
                yield from comments(reply, found[1], response.url)


def comments(reply: dict[str, Any], doc_id: str, url: str) -> Iterator[ArticleCommentItem]:
    for chain in reply["commentIds"]:
        floors = str(chain).split(",")
        for level, floor in enumerate(floors):
            if comment := reply["comments"].get(floor):  # a deleted floor keeps its place in the chain
                user = comment.get("user") or {}
                yield ArticleCommentItem(
                    comment_id=int(floor),
                    doc_id=doc_id,
                    url=url,
                    author=user.get("nickname") or "",
                    location=user.get("location") or "",
                    time=comment.get("createTime") or "",
                    body=comment.get("content") or "",
                    votes=comment.get("vote") or 0,
                    against=comment.get("against") or 0,
                    quotes=[int(quoted) for quoted in floors[:level]],
                )
