import pytest

from ajaxspider import AjaxResponse, Exploration
from ajaxspider.tasks.format import parse_task
from ajaxspider.tasks.records import Extractor
from tests.records.finding import URL, states_of

FIELDS = 'fields.id = "::attr(data-id)"\nfields.text = "p"\nfields.votes = "b"\n'


def cell(number, text, votes=0):
    return f'<div class="comment-cell" data-id="{number}"><p>{text}</p><b>{votes}</b></div>'


def extract(entry, pages, search=None):
    extractor = Extractor(parse_task(f'[[records]]\nname = "c"\n{entry}').records[0])
    items = []
    for url, page in pages:
        exploration = Exploration(url, 200, states_of(page, url=url), "served", "none", search=search or {})
        items += extractor.items(
            AjaxResponse(url, body=exploration.states[0].html, encoding="utf-8", exploration=exploration)
        )
    return items, extractor.warnings()


@pytest.mark.parametrize(
    ("entry", "saying"),
    [
        (f'css = "div.coment-cell"\n{FIELDS}', "matched nothing in 1 state. Did you mean 'div.comment-cell'?"),
        (f'css = "comment-cell"\n{FIELDS}', "Did you mean '.comment-cell'?"),
        (f'css = ".typo"\n{FIELDS}', "scrapy explore URL"),
        (f'css = "div"\n{FIELDS}fields.by = ".name"', "the field 'by', '.name', matched nothing in 1 record"),
        ('json = "coments"\nfields.text = "say"', "Did you mean 'comments'?"),
    ],
)
def test_a_selector_that_matched_nothing_is_named(entry, saying):
    page = {"html": cell(1, "Hello"), "data": ({"comments": [{"say": "Hello"}]},)}
    [warning] = extract(entry, [(URL, page)])[1]
    assert saying in warning


@pytest.mark.parametrize(("second_url", "fix"), [(f"{URL}0", '["url", "id"]'), (URL, '["id", "text"]')])
def test_a_key_that_two_records_share_is_named(second_url, fix):
    pages = [(URL, cell(1, "Hello")), (second_url, cell(1, "Goodbye"))]
    [warning] = extract(f'css = "div"\nkey = "id"\n{FIELDS}', pages)[1]
    assert f"'Hello' and then 'Goodbye'. Write key = {fix}" in warning


def test_a_record_that_grew_or_got_votes_is_no_cause_for_a_warning():
    pages = [(URL, "<p>No comments yet</p>"), (URL, cell(1, "Hel… more", 3)), (URL, cell(1, "Hello all", 4))]
    assert extract(f'css = "div"\nkey = "id"\n{FIELDS}', pages)[1] == []


def test_a_search_is_a_field_and_a_part_of_the_key():
    [item], _ = extract(f'css = "div"\nkey = "id"\n{FIELDS}', [(URL, cell(1, "Hello"))], {"q": "tea"})
    assert (item["search"], item.key_fields) == ({"q": "tea"}, ("id", "search"))
