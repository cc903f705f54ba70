"""No line that the mirror showed is lost, whatever it looks like."""

import pickle
from collections import Counter
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider import AjaxResponse, Event, Exploration
from ajaxspider.explorer.states.builder import SHARE_AFTER, StateBuilder
from ajaxspider.explorer.states.mirror import Mirror
from ajaxspider.page.changes import Edit, NewNode
from ajaxspider.page.dom import BY_TAG
from ajaxspider.words.vocabulary import Words

WORDS = Words.load({})
LOOKALIKES = [
    "Load more",
    "查看",
    "停水通知 查看",
    "Loading…",
    "加载中",
    "+1",
    "1",
    "2",
    "Next",
    "Show 3 replies",
    "A row",
]


class Page:
    def __init__(self, attributes=""):
        self.mirror = Mirror()
        self.builder = StateBuilder(self.mirror, WORDS)
        self.builder.measure.labels.update(LOOKALIKES)
        self.ids = count(2)
        self.record([NewNode(1, "html", attributes, BY_TAG, [])], self.mirror.replacement(0, 1))

    def record(self, nodes, edits):
        self.builder.record(self.mirror.apply(nodes, edits), [], "http://site.example/", "")

    def click(self, texts, start=0, end=None, attributes=""):
        root = self.mirror.root
        start, end = min(start, len(root.children)), len(root.children) if end is None else min(end, len(root.children))
        nodes = [NewNode(next(self.ids), "p", attributes, BY_TAG, [text]) for text in texts]
        self.builder.begin_step(Event("click", "Load more", "button"))
        self.record(nodes, [Edit(1, root.attributes, start, end, [node.id for node in nodes], False, False)])
        return self.builder.end_step([])

    def lines(self):
        return [line for state in self.builder.finish(set()) for line in state.text.split("\n") if line]


SPLICES = st.tuples(
    st.lists(st.sampled_from(LOOKALIKES), max_size=5), st.integers(0, 6), st.integers(0, 6), st.booleans()
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(SPLICES, min_size=1, max_size=8))
def test_every_line_that_was_shown_is_in_a_state(splices):
    page = Page()
    for texts, start, removed, busy in splices:
        page.click(texts, start, start + removed, ' class="loading"' * busy)
    assert set(page.lines()) == {text for texts, *_ in splices for text in texts}


def test_rows_that_look_like_labels_get_a_state_for_each_page():
    page = Page()
    for number in range(3):
        page.click([f"第{number}{row}号通知 查看" for row in range(2)])
    assert [state.html.count("查看") for state in page.builder.finish(set())] == [2, 2, 2]


def test_a_spinner_does_not_end_a_state():
    page = Page()
    page.click(["First", "Loading…"])
    page.click(["Second"], 1)
    assert [state.text for state in page.builder.finish(set())] == ["First\nSecond\nLoading…"]


def test_what_an_earlier_visit_gave_is_not_given_again():
    page = Page()
    page.builder.delivered = Counter(["Ann", "+1", "Bob", "Fine"])
    for texts in (["Ann", "+1"], ["Bob", "Fine"], ["Cat", "Good"]):
        page.click(texts)
    assert page.lines() == ["Cat", "Good"]


def test_the_states_of_a_heavy_page_share_their_html_and_keep_it_in_the_http_cache():
    heavy = f' data-map="{"x" * (SHARE_AFTER // 4)}"'
    page = Page(heavy)
    for number in range(20):
        page.click([f"Row {number}"])
    response = AjaxResponse(
        "http://site.example/", exploration=Exploration("", 200, page.builder.finish(set()), "exhausted", "chromium")
    )
    cached = pickle.dumps(response.to_dict())
    assert max(page.builder.size, len(cached)) < 2 * SHARE_AFTER
    states = AjaxResponse.from_dict(pickle.loads(cached)).exploration.states
    assert [state.html for state in states] == [f"<!DOCTYPE html><html{heavy}><p>Row {n}</p></html>" for n in range(20)]


@pytest.mark.parametrize(
    ("tag", "field", "captions"), [("label", "", 1), ("label", ' readonly=""', 0), ("span", "", 0)]
)
def test_the_label_of_a_field_to_fill_in_is_told_from_content(tag, field, captions):
    page = Page()
    parts = [NewNode(7, tag, "", BY_TAG, ["Owner"]), NewNode(8, "input", field, BY_TAG, [])]
    page.builder.begin_step(Event("click", "Add a filter", "button"))
    page.record([*parts, NewNode(9, "p", "", BY_TAG, [7, 8])], [Edit(1, "", 0, 0, [9], False, False)])
    change = page.builder.end_step([])
    assert (change.lines, change.captions) == (("Owner",), captions)


@pytest.mark.parametrize(("after", "is_gain"), [("Notes¶", False), ("Notes on tides", True)])
def test_a_sign_that_a_line_gets_is_no_gain(after, is_gain):
    page = Page()
    page.click(["Notes"])
    assert bool(page.click([after]).characters) == is_gain
