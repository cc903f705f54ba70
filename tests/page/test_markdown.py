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
from ajaxspider.page.sanitizing import sanitized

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


PYTHON = "```python\nif a:\n    b\n```"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<div class=highlight-python><div><pre><span>if</span> a:\n    b\n</pre></div></div>", PYTHON),
        ("<pre><code class=language-python><i>1</i> if a:\n<i>2</i>     b</code></pre>", PYTHON),
        ("<pre data-lang=python><div><b>8</b><div>if a:</div></div><div><b>9</b><div>    b</div></div></pre>", PYTHON),
        ("<pre class='brush: python'><button>Copy</button><ol><li>if a:<li>    b</ol></pre>", PYTHON),
        ("<table class=language-python><tr><td><pre>1\n2</pre><td><pre>if a:\n    b</pre></table>", PYTHON),
        (
            "<table class=language-python><tr><td class=gutter><div>1</div><div>2</div>"
            "<td class=code><div>if a:</div><div>&nbsp;&nbsp;&nbsp;&nbsp;b</div></table>",
            PYTHON,
        ),
        ("<span class=copybutton>&gt;&gt;&gt;</span><pre>&gt;&gt;&gt; 1\n1</pre>", "```\n>>> 1\n1\n```"),
        ("<pre><b>1</b>\n<b>2</b></pre><pre><b>0</b> a\n<b>1</b> b</pre>", "```\n1\n2\n```\n\n```\n0 a\n1 b\n```"),
        ("<pre data-lang='a`b'>c</pre>", "```\nc\n```"),
    ],
)
def test_code_is_whole_with_its_language_and_without_line_numbers(html, markdown):
    assert to_markdown([served(html)]) == markdown


MATHML = "<msup><mi>x</mi><mn>2</mn></msup>"
KATEX = f"""<span class=katex><span class=katex-mathml><math><semantics>{MATHML}<annotation
  encoding=application/x-tex>x^2</annotation></semantics></math></span><span aria-hidden=true>x2</span></span>"""


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (f"<p>So {KATEX}.", "So $x^2$."),
        (f"<p><span class=katex-display>{KATEX}</span>", "$$x^2$$"),
        (f"<p>So <math>{MATHML}</math>.", "So $x^{2}$."),
        ("<p>So <span class=MathJax>x2</span><script type=math/tex>x^2</script>.", "So $x^2$."),
        ("<p>A<p><script type='math/tex; mode=display'>x^2</script><p>B", "A\n\n$$x^2$$\n\nB"),
        (r"<p>So <img src=/f.png alt='\frac{a}{b}'>.", r"So $\frac{a}{b}$."),
        (r"<p>So \(\alpha_1\), or $n$, for $5 or $6.", r"So $\alpha_1$, or $n$, for \$5 or \$6."),
        (r"<p>Set $PATH$ to \[none\]", r"Set \$PATH\$ to \\\[none\\\]"),
        ("<table><tr><th>A<th>B<tr><td>1<td><math alttext='|x|'></math></table>", r"| 1 | $\vert x\vert$ |"),
    ],
)
def test_a_formula_is_written_once_as_tex(html, markdown):
    assert to_markdown([sanitized(served(html))]).rpartition("--- |\n")[2] == markdown


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Use<a class=headerlink href=#use>¶</a></h2><h3><a href=#x>Own</a></h3>", "## Use\n\n### Own"),
        ("<ul><li>a<ol start=3><li>b<li>c</ol></ul>", "- a\n\n  3. b\n  4. c"),
        ("<ol type=a><li>one<li>two</ol>", "- a. one\n- b. two"),
        ("<p><s>20</s>15 m<sup>2</sup> <img src=/e.png alt=👍><i hidden>x</i>!", "~~20~~ 15 m² 👍!"),
        (
            "<table><tr><th rowspan=2>Town<th colspan=2>Plan<tr><th>Jobs<th>Sum<tr><td>Ely<td colspan=2>none</table>",
            "| Town | Plan Jobs | Plan Sum |\n| --- | --- | --- |\n| Ely | none | |",
        ),
    ],
)
def test_what_a_reader_sees_is_kept(html, markdown):
    assert to_markdown([served(html)]) == markdown


def test_merged_cells_do_not_make_a_table_grow_with_their_square():
    html = "<table>" + "".join(f"<tr><td rowspan=9999 colspan=50>row{n}<td>b" for n in range(400))
    markdown = to_markdown([served(html)])
    assert len(markdown) < len(html)
    assert all(f"| row{n} | b |" in markdown for n in range(400))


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


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*HOSTILE, "[x]", "<a>", "<http://e.test>", "$"]), max_size=6).map("".join))
def test_tex_never_becomes_a_tag_or_a_link(tex):
    formula = f'<math alttext="{escape(tex)}"><mi>x</mi></math>'
    markdown = to_markdown([served(f"<p>{formula}<p>a{formula}b{formula}<a href=/x>c{formula}</a>")])
    shown = lxml_html.fromstring(f"<div>{MarkdownIt('commonmark').render(markdown)}</div>")
    assert {it.tag for it in shown.iter()} <= {"div", "p", "a"}
    assert set(shown.xpath("//@href")) <= {"http://a.test/x"}
