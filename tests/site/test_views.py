"""A sorted or filtered view is compared with the earlier views of its path."""

from itertools import permutations

import pytest

from ajaxspider.site.addresses import address_of
from ajaxspider.site.memory import Site

LIST = "https://example.org/birds"
ROWS = ["heron | Kent | spring", "wren | Fife | autumn"]


def site_with_the_list():
    site = Site()
    site.novelty.judge(LIST, address_of(LIST), ROWS, "")
    site.novelty.note(LIST, ROWS)
    return site


def verdict(query, lines):
    url = f"{LIST}?{query}"
    return site_with_the_list().novelty.judge(url, address_of(url), lines, LIST)


def test_known_words_in_new_lines_are_no_gain_for_a_view():
    assert not verdict("facet=county", ["Kent 1", "Fife 1", *ROWS]).is_gain


def test_one_new_word_is():
    assert verdict("state=closed", ["owl | Kent | spring"]).is_gain


def test_a_row_of_figures_is_new_though_each_is_small():
    assert verdict("table=counts", ["Kent | 3 | 14"]).is_gain


def test_a_row_without_a_column_was_shown_and_a_new_mix_of_cells_was_not():
    views = site_with_the_list().novelty.views
    assert views.shown(address_of(LIST), ["heron | spring", "heron | Fife", "Kent"]) == {"heron | spring", "Kent"}


def test_an_export_is_a_view_of_its_page():
    rows = ['["heron", "Kent"]', '["owl", "Kent"]']
    assert site_with_the_list().novelty.views.shown(address_of(f"{LIST}.json?shape=lines"), rows) == {rows[0]}


def test_a_page_is_known_in_its_served_form_and_at_any_speed():
    novelty = Site().novelty
    novelty.note_served(LIST, ["Watch Star", "Made in 12ms"])
    novelty.note(LIST, ["Watch", "Star", "Made in 12ms"])
    assert novelty.unseen(["Watch Star", "Made in 340ms", "Fork"]) == ["Fork"]


def test_an_items_empty_shell_is_not_known():
    novelty = Site().novelty
    for number in range(5):
        novelty.note(f"{LIST}/{number}", ["Birds", "Show"])
    assert not novelty.is_known(f"{LIST}/7", ["Birds", "Show"], LIST)


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        (["heron, Kent", "spring: wren"], "reworded"),
        (["heron, Kent", "spring: owl"], "new"),
        ([" ".join(pair) for pair in permutations(["heron", "Kent", "spring", "wren", "Fife"], 2)], "new"),
    ],
)
def test_a_page_needs_a_new_word_or_many_words_in_a_new_order(lines, kind):
    url = "https://example.org/notes"
    assert site_with_the_list().novelty.judge(url, address_of(url), lines, LIST).kind == kind


@pytest.mark.parametrize(
    ("query", "own", "is_barren"),
    [
        ("?layout=wide", ["Narrow layout"], True),
        (
            "?state=closed",
            ["A row that only this view has, and which is far too long to be a label of the page"],
            False,
        ),
        ("?p=2", ["Narrow layout"], False),
    ],
)
def test_a_new_label_does_not_vouch_for_the_links_of_a_view(query, own, is_barren):
    novelty, url = site_with_the_list().novelty, LIST + query
    assert novelty.judge(url, address_of(url), [*ROWS, *own], LIST).kind == "new"
    assert novelty.was_barren(url) == is_barren
