"""A page that only repeats others is spared the controls that were idle there. No other page is."""

from itertools import count

import pytest

from ajaxspider.explorer.observation import DomChange, Observation
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.site.memory import Site
from tests.explorer.planning.test_across_pages import shows
from tests.explorer.planning.test_planner import Page, button, observed


def firings(controls, react, known, **planning):
    """How many actions each page takes. ``known`` says for each whether it only repeats others."""
    memory, counts = Site(), []
    for number, is_known in enumerate(known):
        page = Page(*controls(), site=SiteStats(memory), planning=planning)
        page.planner.idle.is_known_page = is_known
        counts.append(len(page.explore(lambda control, times, number=number: react(number, control, times))))
    return counts


def form():
    return [button(1, "Columns"), button(2, "Density")]


def rows():
    return [button(number, "Quick", context=f"row {number}") for number in range(1, 21)]


def test_idle_controls_are_skipped_only_on_known_pages():
    assert firings(form, lambda *_: observed(), [False, True, False, True]) == [2, 0, 2, 0]


def test_they_are_tried_again_ever_more_rarely():
    counts = firings(form, lambda *_: observed(), [False, *[True] * 20])
    assert [number for number, fired in enumerate(counts) if fired] == [0, 8, 16]


def test_a_control_that_asks_for_each_pages_own_data_is_never_idle():
    def asks(number, control, _):
        return observed(requests=[f"GET /{control.label}/{number}"])

    assert firings(form, asks, [True] * 5) == [2] * 5


def test_a_pager_is_turned_on_a_known_page():
    assert firings(lambda: [button(1, "Next")], lambda *_: observed(), [True] * 4) == [1] * 4


def test_the_rows_of_a_known_page_are_given_up_after_a_few_and_those_of_a_new_page_are_not():
    assert firings(rows, lambda *_: observed(changed=True), [True]) == [3]
    assert firings(rows, lambda *_: observed(changed=True), [False]) == [20]


def test_rows_that_give_new_text_are_all_opened_on_a_known_page():
    def opens(number, control, times):
        return shows(f"Page {number}, {control.context}", "and more") if times % 2 else observed()

    assert min(firings(rows, opens, [True] * 3)) >= 20


def test_a_filter_is_given_up_only_once_its_addresses_are_parked():
    def leads(number, control, _):
        return Observation(DomChange(destinations=(f"/list?by={control.label}&view={number}",), found_page=True))

    assert firings(form, leads, [True] * 3) == [2, 2, 2]
    assert firings(form, leads, [True] * 3, is_parked=lambda url: True) == [2, 0, 0]


def test_a_hurried_page_leaves_its_folds_and_still_turns_its_pager():
    page = Page(*rows(), button(30, "Next"))
    page.planner.approval.is_hurried = True
    assert page.explore(lambda *_: observed()) == ["Quick", "Next"]
    assert page.planner.approval.has_left_folds


def test_cells_that_look_alike_are_given_up_on_a_known_page():
    assert firings(lambda: [button(n, "") for n in range(1, 21)], lambda *_: observed(changed=True), [True]) == [3]


def test_a_row_that_was_idle_in_a_long_list_is_spared_on_another_page_and_a_new_row_is_not():
    memory = Site()

    def fired(numbers):
        page = Page(*(button(n, "Quick", context=f"row {n}") for n in numbers), site=SiteStats(memory))
        contexts = []
        page.explore(lambda control, _: contexts.append(control.context) or observed(changed=True))
        return contexts

    assert len(fired(range(1, 41))) == 40
    again = fired(range(1, 42))
    assert "row 41" in again
    assert len(again) < 20


@pytest.mark.parametrize(("is_known", "returns"), [(False, 1), (True, 0)])
def test_a_known_page_is_not_loaded_again_for_a_control_that_only_led_to_other_pages(is_known, returns):
    memory = Site()

    def leads(control, _):
        return Observation(DomChange(destinations=(f"/{control.label}/{next(numbers)}",), found_page=True))

    numbers = count()
    for _ in range(2):
        Page(*form(), site=SiteStats(memory)).explore(leads)
    page = Page(*form(), site=SiteStats(memory))
    page.planner.idle.is_known_page = is_known
    page.controls.update([], [(1, "click")])
    page.planner.passed(None)
    page.explore(leads)
    assert page.returns == returns
