import pytest

from ajaxspider.crawl.spidermiddlewares.articles import MAX_HTML, article_of
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from tests.support.server import page

STORY = "那年夏天，我们沿着河一直走到海边，路上遇见许多有趣的人，也听了许多从前的故事。" * 8
HEAD = '<meta name=author content="Lin Hai"><meta property="article:published_time" content="2012-07-14T08:00:00">'
NAVIGATION = "<nav><a href=#>首页</a> <a href=#>登录</a></nav>"
FOOTER = "<footer>版权所有 2021</footer>"


def article_in(html, url):
    return article_of(Document(url, PageReply(200, (), html.encode())).state())


def test_the_main_text_comes_without_the_boilerplate():
    article = article_in(
        page(f"{NAVIGATION}<article><h1>海边</h1><p>{STORY}</p></article>{FOOTER}", head=HEAD), "http://x/"
    )
    assert (article.title, article.author, article.date) == ("海边", "Lin Hai", "2012-07-14")
    assert article.main_text.removeprefix("海边\n") == STORY


def test_no_date_is_made_up():
    assert article_in(page(f"<article><p>{STORY}</p></article>{FOOTER}"), "http://x/").date is None


@pytest.mark.parametrize("html", ["", page(""), "<p>" + "x" * MAX_HTML], ids=["nothing", "no text", "too long"])
def test_a_page_without_an_article(html):
    assert article_in(html, "http://x/") is None


@pytest.mark.browser
def test_a_crawl_adds_one_article_for_a_page_and_keeps_the_full_text(server, project):
    script = f"""story.innerHTML = "<p>{STORY}</p>";
      more.onclick = () => {{ comments.innerHTML = "<p>第二页的评论</p>"; more.remove() }}"""
    body = f"{NAVIGATION}<article id=story></article><div id=comments><p>沙发</p></div><button id=more>下一页</button>"
    server["/"] = page(body + FOOTER, script, HEAD)
    run = project.crawl(server.url, AJAX_ARTICLES=True)
    assert [(item["author"], item["main_text"]) for item in run.items if "main_text" in item] == [("Lin Hai", STORY)]
    assert all(words in run.text for words in ("首页", STORY, "第二页的评论", "版权所有"))
