import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider.errors import AjaxError
from ajaxspider.store.search.query import composed, parse_query, tokens_of
from ajaxspider.store.search.snippet import WIDTH, snippet_of


def finds(query, text):
    return all(term.tokens <= tokens_of(text) and term.pattern.search(composed(text)) for term in parse_query(query))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("涯", "海角天涯"),
        ("天涯", "在天涯博客上"),
        ("天涯博客", "在天涯博客上"),
        ("𠮷野", "去𠮷野家"),
        ("서울", "서울에서"),
        ("ajax", "支持AJAX的爬虫"),
        ("持ajax的", "支持ＡＪＡＸ的爬虫"),
        ("２０１３", "2013年"),
        ("ÉCOLE", "une école"),
        ("e\u0301cole", "une école"),
        ("école", "une e\u0301cole"),
        ('"c++ rocks"', "C++\nrocks"),
        ("ΟΔΟΣ", "οδος"),
        ("istanbul", "İstanbul"),
        ("don't", "Don’t"),
        ("c++", "I like C++."),
        ('"quick fox"', "the Quick,\nfox"),
        ("“quick fox” dog", "dog and quick fox"),
        ("fox quick", "quick brown fox"),
        ("x" * 100, "a " + "x" * 100),
        ("100%", "100% sure"),
        ("👍", "好👍"),
        ('5"', 'a 5" disk'),
    ],
)
def test_finds(query, text):
    assert finds(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("天涯", "天，涯"),
        ("天涯博客", "天涯 涯博 博客"),
        ("cat", "concatenate cats bobcat"),
        ('"fox quick"', "quick fox"),
        ("quick dog", "quick fox"),
        ("c++", "c and c+"),
        ("a.c", "abc a c"),
        ('"- - - - - - - - x"', "x " + "-" * 200),
    ],
)
def test_does_not_find(query, text):
    assert not finds(query, text)


@pytest.mark.parametrize(
    ("query", "cause"), [(" ", "empty"), ('""', "empty"), ("a" * 501, "limit is 500"), ("\udcff", "UTF-8")]
)
def test_refuses(query, cause):
    with pytest.raises(AjaxError, match=cause):
        parse_query(query)


@settings(max_examples=200, deadline=None)
@given(st.text("天涯客aBＡß1 _-+[^\\，é\n", min_size=1, max_size=30), st.data())
def test_the_index_never_rules_out_a_match(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    words = text[start : start + data.draw(st.integers(1, 6))]
    for term in parse_query(f'"{words}" !'):
        assert not term.pattern.search(text) or term.tokens <= tokens_of(text)


def marked(text, query):
    snippet = snippet_of(text, parse_query(query))
    return snippet.text, [snippet.text[start:end] for start, end in snippet.highlights]


def test_snippet_shows_where_the_terms_meet():
    text, marks = marked("fox " + "filler " * 100 + "the Fox\nmet a DOG " + "filler " * 100, "dog fox")
    assert marks == ["Fox", "DOG"]
    assert text.startswith("…filler ")
    assert text.endswith(" filler…")
    assert len(text) <= WIDTH + 2


def test_snippet_of_chinese_joins_overlapping_matches():
    text, marks = marked("前" * 200 + "天涯博客" + "后" * 200, "天涯 涯博")
    assert marks == ["天涯博"]
    assert len(text) == WIDTH + 2


def test_snippet_without_a_match_is_the_opening():
    assert marked("Only the title matched", "fox") == ("Only the title matched", [])
