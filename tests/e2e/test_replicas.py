import json
import signal
import subprocess
import sys
from collections import Counter
from urllib.request import Request, urlopen

import pytest
from scrapy.crawler import Crawler

from ajaxspider.demo.netease import Netease
from ajaxspider.demo.server import Replica
from ajaxspider.demo.tianya import Tianya
from ajaxspider.spiders.tianya_blog import TianyaBlogSpider
from tests.support.stored import records, rows
from tests.support.tianya import tianya_crawl  # noqa: F401


def tianya_comments(site):
    for post in site.posts.values():
        for comment in post.comments:
            yield post.id, str(comment.id), comment.author, comment.date, comment.text + comment.folded, None
            for reply in comment.replies:
                yield post.id, str(reply.id), reply.author, reply.date, reply.text, str(comment.id)


def fields(items, *names):
    return Counter(tuple(item[name] for name in names) for item in items)


@pytest.mark.browser
def test_tianya_blog_stores_every_post_and_comment_once(tianya_crawl):  # noqa: F811
    site, store, run = Tianya(), tianya_crawl.store, tianya_crawl.run
    assert run.code == 0
    assert "bundled replica" in run.log
    assert "ERROR" not in run.log
    assert len(site.posts) >= 200
    posts = Counter((p.id, p.title, p.blog.author, p.date, "\n".join(p.paragraphs)) for p in site.posts.values())
    assert fields(records(store, "PostItem"), "post_id", "title", "author", "date", "body") == posts
    blogs = Counter((blog.id, blog.name, blog.author) for blog in site.blogs.values())
    assert fields(records(store, "BlogItem"), "blog_id", "name", "author") == blogs
    names = ("post_id", "comment_id", "author", "date", "body", "reply_to")
    assert fields(records(store, "PostCommentItem"), *names) == Counter(tianya_comments(site))
    assert fields((item for item in run.items if "comment_id" in item), *names) == Counter(tianya_comments(site))


@pytest.mark.browser
def test_tianyas_page_text_holds_every_comment_too(tianya_crawl):  # noqa: F811
    text = Counter()
    for url, state in rows(tianya_crawl.store, "SELECT url, text FROM states WHERE url LIKE '%PostID=%'"):
        text.update((int(url.rpartition("=")[2]), line) for line in state.split("\n"))
    assert not Counter((post, body) for post, _, _, _, body, _ in tianya_comments(Tianya())) - text


@pytest.mark.browser
def test_netease_comments_stores_every_floor_and_writes_nothing(project):
    site = Netease(articles=3)
    with Replica(site) as replica:
        run = project.scrapy("crawl", "netease_comments", "-a", f"url={replica.url}", "-O", project.feed)
    assert (run.code, replica.writes) == (0, [])
    assert "bundled replica" not in run.log
    articles = site.articles.values()
    assert fields(records(project.store, "ArticleItem"), "doc_id", "title", "time", "body") == Counter(
        (article.id, article.title, article.time, "\n".join(article.paragraphs)) for article in articles
    )
    stored = records(project.store, "ArticleCommentItem")
    assert fields(stored, "doc_id", "comment_id", "author", "time", "body", "votes") == Counter(
        (article.id, c["commentId"], c["user"]["nickname"], c["createTime"], c["content"], c["vote"])
        for article in articles
        for c in article.comments.values()
    )
    quotes = {comment["comment_id"]: comment["quotes"] for comment in stored}
    assert all(quotes[chain[-1]] == chain[:-1] for article in articles for chain in article.chains)
    assert any(len(article.comments) > len(article.chains) for article in articles), "no floor is buried"
    assert [c["content"] for a in articles for c in a.comments.values() if c["content"] not in run.text] == []


@pytest.mark.parametrize(("arguments", "delay"), [({}, 0), ({"url": "127.0.0.1:8301"}, 1)])
def test_only_the_bundled_replica_is_unthrottled(arguments, delay):
    crawler = Crawler(TianyaBlogSpider)
    crawler.settings.setmodule("ajaxspider.settings")
    TianyaBlogSpider.from_crawler(crawler, **arguments)
    assert crawler.settings.getfloat("DOWNLOAD_DELAY") == delay


def test_a_seed_fixes_the_content():
    assert list(tianya_comments(Tianya(posts=5))) == list(tianya_comments(Tianya(posts=5)))
    assert list(tianya_comments(Tianya(posts=5))) != list(tianya_comments(Tianya(seed=1, posts=5)))


def test_tianya_declares_gbk_and_holds_gb18030():
    site = Tianya()
    pages = [site.answer("/blogger/post_read.asp", {"PostID": str(post)}) for post in site.posts]
    assert {page.content_type for page in pages} == {"text/html; charset=GBK"}
    assert any("𠮷".encode("gb18030") in page.body for page in pages)


def test_a_replica_counts_reads_and_records_writes():
    site = Netease(articles=2)
    article = max(site.articles.values(), key=lambda article: len(article.chains))
    api = f"/api/v1/products/key/threads/{article.id}/comments"
    with Replica(site) as replica:
        with urlopen(f"{replica.url}{api}/newList?offset=30&limit=30&callback=show") as response:
            body = response.read()
        assert (replica.requests, replica.bytes_sent, replica.writes) == (1, len(body), [])
        urlopen(f"{replica.url}{api}/1/action/downvote").close()
        urlopen(Request(f"{replica.url}/anything", b"x")).close()
    reply = json.loads(body.removeprefix(b"show(").removesuffix(b");"))
    assert reply["commentIds"] == [",".join(map(str, chain)) for chain in article.chains[30:60]]
    assert replica.writes == [f"GET {api}/1/action/downvote", "POST /anything"]


def test_the_demo_command_serves_both_until_interrupted(project):
    command = [sys.executable, "-m", "scrapy", "demo", "--port", "0"]
    with subprocess.Popen(command, env=project.environment, cwd=project.folder, stdout=subprocess.PIPE) as demo:
        try:
            tianya, netease, _ = (demo.stdout.readline().decode().split()[1] for _ in range(3))
            with urlopen(tianya) as first, urlopen(netease) as second:
                assert "天涯博客" in first.read().decode("gb18030")
                assert "网易新闻" in second.read().decode()
            busy = project.scrapy("demo", "--port", tianya.strip("/").rpartition(":")[2])
        finally:
            demo.send_signal(signal.SIGINT)
        assert b"1 requests, 0 writes" in demo.stdout.read()
    assert demo.returncode == 0
    assert (busy.code, busy.log.count("\n")) == (1, 1)
    assert "choose another with --port" in busy.log
