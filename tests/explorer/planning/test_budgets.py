"""Each way of failing ends a kind of control, on a page or on its site."""

import pytest

from ajaxspider.explorer.observation import DomChange, Observation
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.page.control import Control
from tests.explorer.planning.test_across_pages import firings, shows
from tests.explorer.planning.test_planner import Page, button, observed


def alike(label, count=60):
    return [Control(number, "click", "button", "button", label(number)) for number in range(count)]


def letters(number):
    return "Item " + "".join("bcdfghjklm"[int(digit)] for digit in str(number))


@pytest.mark.parametrize(
    ("times", "label", "result"),
    [
        (2, "Item {}".format, lambda _: Observation(DomChange(hung=True))),
        (3, "Item {}".format, lambda _: observed(changed=True, shown=4)),
        (8, letters, lambda _: observed(changed=True, shown=4)),
        (30, letters, lambda control: observed(requests=[f"GET /{control.label}"])),
    ],
)
def test_a_kind_that_always_fails_is_fired_as_often_as_its_budget_allows(times, label, result):
    assert len(Page(*alike(label)).explore(lambda control, _: result(control))) == times


def test_a_dialog_that_is_the_same_everywhere_is_given_up():
    counts = firings(7, lambda: button(1, "Imprint", aria="popup"), lambda *_: shows("Made by", "somebody"))
    assert counts == [1] * 4 + [0] * 3


def test_a_guess_that_is_always_wrong_is_given_up_on_the_site_but_for_probes():
    site = SiteStats()
    counts = [len(Page(button(1, "Caption", weak=True), site=site).explore(lambda *_: observed())) for _ in range(20)]
    assert counts == [1] * 8 + [0] * 7 + [1] + [0] * 4


def test_checkboxes_that_only_count_the_selected_rows_are_left():
    boxes = [Control(n, "click", "input", "input", aria="toggle", context=letters(n)) for n in range(30)]
    assert len(Page(*boxes).explore(lambda control, _: shows(f"{control.node} selected", counted=True))) == 4
