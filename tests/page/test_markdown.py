"""A page's states as Markdown."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html as lxml_html
from markdown_it import MarkdownIt

from ajaxspider import State
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from ajaxspider.page.markdown import to_markdown

URL = "http://a.test/blog/post"


def served(html):
    return Document(URL, PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode())).state()


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>标题</h2><p>one<br>two<p>1. three", "## 标题\n\none  \ntwo\n\n1\\. three"),
        ("<ol start=3><li>a<ul><li>b</ul><li><p>c<p>d</ol>", "3. a\n   - b\n4. c\n\n   d"),
        ("<blockquote><p>a<p>b</blockquote>c", "> a\n>\n> b\n\nc"),
        (
            "<p>Look!<a href='x (1)'>here</a> <a href=javascript:go()>no</a>",
            "Look\\![here](http://a.test/blog/x%20%281%29) no",
        ),
        ("<p><img alt='a [cat]' src=data:, data-src=/c.png><p>text", "![a \\[cat\\]](http://a.test/c.png)\n\ntext"),
        ("<p>Run <code>a`b</code><pre>if x:\n\n    ```</pre>", "Run `` a`b ``\n\n````\nif x:\n\n    ```\n````"),
        (
            "<table><tr><th>A<th>B<tr><td rowspan=2>a|b<td><a href=/>1</a><tr><td>2<br>3</table>",
            "| A | B |\n| --- | --- |\n| a\\|b | [1](http://a.test/) |\n| a\\|b | 2 3 |",
        ),
        ("<table><tr><td>menu<td><h1>Title</h1><p>text</table>", "menu\n\n# Title\n\ntext"),
        ("<div>" * 1500 + "deep", "deep"),
    ],
    ids=range(9),
)
def test_structure_is_kept(html, markdown):
    assert to_markdown([served(html)]) == markdown


def test_later_states_give_only_their_new_lines_and_a_table_goes_on():
    html = "<h1>Title</h1><table><tr><th>A<th>B<tr><td>{}<td>x</table>"
    states = [served(html.format("one")), State(1, URL, "", "two | x\nnot in the markup *", html.format("two"))]
    assert (
        to_markdown(states) == "# Title\n\n| A | B |\n| --- | --- |\n| one | x |\n| two | x |\n\nnot in the markup \\*"
    )


def test_lines_that_styles_split_or_joined_keep_their_links():
    html = "<div><a href=/a>Title</a><span>today</span></div><div>by</div><div><a href=/b>Mara</a></div>"
    markdown = to_markdown([State(0, URL, "", "Title\ntoday\nby Mara", html)])
    assert markdown == "[Title](http://a.test/a)today\n\nby\n\n[Mara](http://a.test/b)"


HOSTILE = [
    "<img src=x>",
    "](http://e.test)",
    "![",
    "`",
    "```",
    "|",
    "\\",
    "# ",
    "- ",
    "1. ",
    "===",
    "&lt;",
    "\n",
    " ",
    "*",
    "!",
    "a",
]
PLACES = "<h2>{0}</h2><p>{0}<a href=/x>x{0}</a>{0}<code>{0}</code><br>{0}<ul><li>{0}x<pre>{0}x</pre></ul>"
PLACES += "<table><tr><th>{0}x<th>x<tr><td><code>{0}</code>x<td>{0}</table>"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=6).map("".join))
def test_crawled_text_never_becomes_markup(text):
    html = PLACES.format(escape(text))
    shown = lxml_html.fromstring(MarkdownIt("commonmark").enable("table").render(to_markdown([served(html)])))
    assert "".join(shown.text_content().split()) == "".join(lxml_html.fromstring(html).text_content().split())
    assert [len(shown.findall(f".//{tag}")) for tag in ("a", "img", "li", "pre", "td", "em", "h1")] == [
        1,
        0,
        1,
        1,
        2,
        0,
        0,
    ]
