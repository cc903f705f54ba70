"""The main text of a lone page. tests/export/test_main_text.py has that of a site."""

from datetime import datetime

import pytest

from ajaxspider.content.main_text import main_text_of
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from tests.content.pages import CASES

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
