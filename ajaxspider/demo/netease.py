"""A replica of NetEase news and its comment pages, which read a JSONP API."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import Any

from ajaxspider.demo.prose import Writer
from ajaxspider.demo.server import Reply, fill, static

MAX_LIMIT = 30


@dataclass
class Article:
    id: str
    title: str
    time: str
    paragraphs: list[str]
    comments: dict[int, dict[str, Any]] = field(default_factory=dict)  # as the API gives them
    chains: list[list[int]] = field(default_factory=list)  # newest first: the floors quoted, then the comment


class Netease:
    write_paths: tuple[str, ...] = ("/action/",)

    def __init__(self, seed: int = 2013, articles: int = 20) -> None:
        self.articles = {article.id: article for article in make_articles(seed, articles)}

    def answer(self, path: str, query: dict[str, str]) -> Reply:
        if path == "/robots.txt":
            return Reply(b"User-agent: *\nAllow: /\n", "text/plain")
        if path in ("/static/netease.js", "/static/netease.css"):
            return static(path.removeprefix("/static/"))
        if path == "/":
            rows = (f'<li><a href="/news/article/{a.id}.html">{a.title}</a></li>' for a in self.articles.values())
            return document("网易新闻", f"<h1>要闻</h1><ul>{''.join(rows)}</ul>")
        if found := re.fullmatch(r"(/news/article)?/(\w+)\.html", path):
            article = self.articles[found[2]]
            body = "".join(f"<p>{paragraph}</p>" for paragraph in article.paragraphs)
            template = "netease_article.html" if found[1] else "netease_comments.html"
            return document(article.title, fill(template, **vars(article), body=body, total=len(article.chains)))
        if found := re.fullmatch(r"/api/v1/products/\w+/threads/(\w+)/comments/newList", path):
            return new_list(self.articles[found[1]], query)
        raise LookupError(path)


def document(title: str, main: str) -> Reply:
    return Reply(fill("netease.html", title=title, main=main).encode())


def new_list(article: Article, query: dict[str, str]) -> Reply:
    chains = article.chains[int(query.get("offset", 0)) :][: min(int(query.get("limit", MAX_LIMIT)), MAX_LIMIT)]
    reply = {
        "commentIds": [",".join(map(str, chain)) for chain in chains],
        "comments": {floor: article.comments[floor] for chain in chains for floor in chain},
        "newListSize": len(article.chains),
    }
    text = json.dumps(reply, ensure_ascii=False)
    if re.fullmatch(r"[\w.$]+", callback := query.get("callback", "")):
        return Reply(f"{callback}({text});".encode(), "application/javascript; charset=utf-8")
    return Reply(text.encode(), "application/json; charset=utf-8")


def make_articles(seed: int, how_many: int) -> list[Article]:
    writer = Writer(seed)
    ids = count(700_000_001)
    articles = []
    published = datetime(2013, 1, 7)
    for number in range(how_many):
        topic, title, paragraphs = writer.story("news")
        moment = published = writer.later(published, 12)
        doc_id = "".join(writer.choices("0123456789ABCDEFGHJKLMNPQRSTUV", k=8)) + "0001124J"
        articles.append(article := Article(doc_id, title, str(published), paragraphs))
        for _ in range(writer.randint(100, 220) if number % 5 == 1 else writer.randint(0, 50)):
            moment = writer.later(moment, 1)
            quoted = writer.choice(article.chains[:2]) if article.chains and writer.random() < 0.35 else []
            chain = [*quoted, next(ids)]
            article.chains.insert(0, chain)
            article.comments[chain[-1]] = {
                "commentId": chain[-1],
                "postId": f"{doc_id}_{chain[-1]}",
                "buildLevel": len(chain),
                "content": writer.comment(topic),
                "createTime": str(moment),
                "vote": int(writer.expovariate(1 / 40)),
                "against": int(writer.expovariate(1 / 3)),
                "user": {"nickname": writer.nickname(), "location": writer.pick("places")},
            }
        bury_floors(article)
    return articles


def bury_floors(article: Article) -> None:
    """Unlist the middle floors of the tallest chain, so that only unfolding a quote shows them."""
    buried = max(article.chains, key=len, default=[])[2:-2]
    article.chains = [chain for chain in article.chains if chain[-1] not in buried]
