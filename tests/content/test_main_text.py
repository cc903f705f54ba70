"""The main text of a lone page. tests/export/test_main_text.py has that of a site."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ajaxspider.content.main_text import main_text_of
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from ajaxspider.page.markdown import to_markdown
from tests.content.pages import CASES, EN, prose
from tests.support.server import page
from tests.support.visiting import visits

NOW = datetime(2026, 6, 1)


def served(html):
    return Document(
        "http://a.test/", PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode())
    ).state()


@pytest.mark.parametrize("name", CASES)
def test_a_page_keeps_its_own_content(name):
    case, text = CASES[name], main_text_of([served(CASES[name].html)], NOW).text
    assert ([it for it in case.kept if it not in text], [it for it in case.left_out if it in text]) == ([], [])


@pytest.mark.parametrize("name", CASES)
def test_a_title_an_author_and_a_date_are_right_or_null(name):
    assert tuple(main_text_of([served(CASES[name].html)], NOW).byline) == CASES[name].byline


def story(*comments):
    text = "".join(prose(f"Part {n}.", EN) for n in range(3))
    rows = "".join(f"<li><p>{comment}</p>" for comment in comments)
    return f"<nav><a href=/>Home</a></nav><article><h1>Pools</h1>{text}</article><ul class=comments>{rows}</ul>"


def test_comments_stay_where_an_action_loaded_some():
    first, second = served(story("One", "Two")), served(story("Three"))
    assert "Two" not in main_text_of([first], NOW).text
    turned = replace(second, index=1, text="Three")
    assert main_text_of([first, turned], NOW).text.endswith("\nOne\nTwo\nThree")


@pytest.mark.browser
@visits(
    page(
        story("One") + "<button id=more>Load more</button>",
        "more.onclick = () => {document.querySelector('ul').insertAdjacentHTML('beforeend', '<li><p>Two');"
        "more.remove()}",
    )
)
def test_what_a_click_added_to_the_first_state_stays(visit):
    assert main_text_of(visit.states, NOW).text.endswith("\nOne\nTwo")


def test_an_application_that_was_not_run_gives_what_it_offers_without_scripts():
    assert "Part 2." in main_text_of([served(f"<p>Forum</p><noscript>{story()}</noscript>")], NOW).text
    assert main_text_of([served(f"<noscript>{story()}</noscript>")], NOW).text.count("Part 2.") == 1
    assert main_text_of([served("<p>Forum</p><noscript>Turn scripts on</noscript>")], NOW).text == "Forum"


TAGS = """h1 h2 p div li ol ul table tr td th pre code a sup sub s math main nav dialog select noscript br img input
    caption thead blockquote svg button details template""".split()
ATTRIBUTES = ["", "", " hidden", " href=#", " rowspan=3 colspan=2", " class=gutter", " role=tooltip", " alt=$x^2$"]
OPENING = st.builds("<{}{}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES))
SOUP = st.lists(OPENING | st.sampled_from([*map("</{}>".format, TAGS), "1", "2\n", "word ", EN]), max_size=25)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(SOUP.map("".join))
def test_any_markup_gives_a_main_text_and_markdown_has_all_its_words(html):
    state = served(html)
    assert main_text_of([state], NOW).text.count("client") <= html.count("client") * 6  # a merged cell is repeated
    assert to_markdown([state]).count("client") >= state.text.count("client")


@pytest.mark.parametrize(
    ("byline", "day"),
    [
        ("By Ann Lee | May 11, 2026", "2026-05-11"),
        ("By Ann Lee | Updated May 20, 2026", "2026-05-12"),
        ("By Ann Lee | 03/04/2026", "2026-05-12"),
        ("May 30, 2026</p><p>May 12, 2026", "2026-05-12"),
    ],
)
def test_the_day_of_publication_that_a_reader_sees_comes_before_the_declared_one(byline, day):
    declared = "<meta property=article:published_time content=2026-05-12T02:00:00Z>"
    html = declared + story().replace("</h1>", f"</h1><p>{byline}</p>")
    assert main_text_of([served(html)], NOW).date == day
