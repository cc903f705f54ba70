import pytest
from parsel import Selector

from ajaxspider.spiders.fields import first_text


@pytest.mark.parametrize(
    ("html", "css", "text"),
    [
        (
            "<div>天<b>涯</b> a\n b<!-- c -->!<script>x</script><p>two</p>3<br>4</div>tail",
            "div",
            "天涯 a b!\ntwo\n3\n4",
        ),
        ("<div><section>one</section><section>two</section></div>", "div", "one\ntwo"),
        ("<pre>if a:\n    pass</pre>", "pre", "if a:\n    pass"),
        ("<table><tr><td>a<td>b</table>", "tr", "a | b"),
        ('<script type="application/json">{"a": 1}</script>', "script", '{"a": 1}'),
        ("<title>A title</title>", "title", "A title"),
        ('<a href=" /x ">link</a>', "a::attr(href)", "/x"),
        ("<p>text</p>", "h1", ""),
    ],
)
def test_a_field_is_read_as_the_page_is(html, css, text):
    assert first_text(Selector(html), css) == text
