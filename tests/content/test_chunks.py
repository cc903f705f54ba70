"""Markdown cut for a search index."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider.content.chunks import chunks_of
from ajaxspider.page.blocks import blocks_of
from ajaxspider.page.elements import page_tree


def chunks(html, size):
    return list(chunks_of(blocks_of(page_tree(html), "http://a.test/"), size))


def test_each_heading_starts_a_chunk_and_an_empty_one_joins_the_next():
    assert chunks("<p>Lead<h1>A</h1><h2>B</h2><p>b<h3>C</h3><pre># c</pre><h2>D</h2><p>d", 100) == [
        ([], "Lead"),
        (["A", "B"], "# A\n\n## B\n\nb"),
        (["A", "B", "C"], "### C\n\n```\n# c\n```"),
        (["A", "D"], "## D\n\nd"),
    ]


def test_long_code_stays_whole_and_a_long_table_has_its_header_again():
    code, rows = "\n\n".join(["print(1)"] * 30), "".join(f"<tr><td>row{n}<td>{n}" for n in range(20))
    first, *others = chunks(f"<h1>A</h1><pre>{code}</pre><table><tr><th>Name<th>Sum{rows}</table>", 120)
    assert first.text == f"# A\n\n```\n{code}\n```"
    assert all(it.text.startswith("| Name | Sum |\n| --- | --- |\n| row") and len(it.text) <= 120 for it in others)
    assert re.findall(r"row(\d+)", "".join(it.text for it in others)) == list(map(str, range(20)))


def test_a_paragraph_is_cut_after_a_sentence_and_never_within_a_link():
    sentence = "See [it. Now](http://a.test/x) first."
    for chunk in chunks("<p>" + "See <a href=/x>it. Now</a> first. " * 20, 100):
        assert chunk.text == f"{sentence} {sentence}"
    assert {it.text[-1] for it in chunks("<p>" + "这是一句很长的话。" * 50, 100)} == {"。"}


def test_a_cut_starts_no_list():
    assert [it.text for it in chunks(f"<p>{'a' * 90}. - b c d e f g", 100)][1] == "\\- b c d e f g"


WORDS = st.lists(st.sampled_from(["word", "end.", "长" * 30, "*"]), min_size=1, max_size=40).map(" ".join)
FORMS = ["<p>{}", "<ul><li>{}<ol><li>word</ol></ul>", "<blockquote>{}<br>word</blockquote>", "<h2>word</h2><p>{}"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.builds(str.format, st.sampled_from(FORMS), WORDS), max_size=8).map("".join), st.integers(100, 400))
def test_chunks_keep_their_size_and_lose_nothing(html, size):
    found = [it.text for it in chunks(html, size)]
    assert all(len(text) <= size for text in found)
    assert ["".join(found).count(it) for it in "长*d"] == [html.count(it) for it in "长*d"]
