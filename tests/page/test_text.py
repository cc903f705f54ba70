from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply


def text_of(html):
    reply = PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), f"<body>{html}".encode())
    return Document("http://127.0.0.1/", reply).text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1>Title</h1><p>One<p>Two<br>Three", "Title\nOne\nTwo\nThree"),
        ("<p>un<b>break</b><i>able</i> word", "unbreakable word"),
        ("<p>天<b>涯</b>\n   社区 and\n more", "天涯社区 and more"),
        ("<table><tr><th>Name<th>Price<tr><td>Tea<td><p>3</table>", "Name | Price\nTea | 3"),
        ("<table><tr><td>a<td><td>c</table>", "a |  | c"),
        ("<table><tr><td><p>One<p>Two<td>Side</table>", "One\nTwo\nSide"),
        ("<pre>if x:\n    <b>y</b>  = 1\n</pre>", "if x:\n    y  = 1"),
        ("<div>Before<p>Inside</p>After</div>", "Before\nInside\nAfter"),
        ("<button>Yes</button><button>No</button>", "Yes No"),
        ("<p>Text<script>code()</script><style>p{}</style><template>unused</template><!-- note -->", "Text"),
        ("<p>去<ruby>银<rp>(</rp><rt>yín</rt><rp>)</rp></ruby><ruby>行<rt>háng</rt></ruby>了", "去银行了\nyín háng"),
        ("<p>&lt;b&gt; &amp; &#x4e2d;", "<b> & 中"),
    ],
)
def test_text_keeps_order_and_structure(html, text):
    assert text_of(html) == text


def element(tags, children):
    def wrap(tag, inside):
        opening, closing = "".join(f"<{it}>" for it in tag), "".join(f"</{it}>" for it in reversed(tag))
        return opening + "".join(html for html, _ in inside) + closing, "".join(text for _, text in inside)

    return st.builds(wrap, st.sampled_from([tag.split() for tag in tags]), st.lists(children, max_size=4))


# Each is a piece of HTML with the characters that a reader sees in it.
TEXT = st.text("ab<&é 天涯，\n\t😀", max_size=8).map(lambda text: (escape(text), text))
UNSEEN = st.sampled_from(["<script>hidden</script>", "<style>hidden</style>", "<!--hidden-->", "<br>", "<img alt=x>"])
INLINE = st.recursive(TEXT, lambda inner: element(["b", "span", "code"], inner), max_leaves=6)
BLOCKS = ["div", "section", "ul li", "pre", "blockquote", "table tr td"]
MARKUP = st.recursive(INLINE | UNSEEN.map(lambda html: (html, "")), lambda inner: element(BLOCKS, inner))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MARKUP)
def test_text_loses_and_invents_nothing(markup):
    html, seen = markup
    assert "".join(text_of(html).split()) == "".join(seen.split())


@settings(derandomize=True, deadline=None)
@given(INLINE)
def test_inline_markup_changes_nothing(markup):
    html, seen = markup
    assert text_of(f"<p>{html}</p>") == text_of(f"<p>{escape(seen)}</p>")


def test_a_document_without_a_body_tag_keeps_its_text():
    html = b"<!doctype html><title>Title</title><link href=a.css><nav>Menu</nav>then<main><p>Text</main><p>End"
    assert Document("http://127.0.0.1/", PageReply(200, (), html)).text == "Menu\nthen\nText\nEnd"
