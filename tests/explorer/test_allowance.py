"""Which pages go on past the default limits, and how their rows are counted."""

from types import SimpleNamespace

import pytest

from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.audit.promises import count_rows
from ajaxspider.explorer.instalments import Allowance
from ajaxspider.page.exploration import RowCount
from ajaxspider.page.limits import Clock, PageStopped
from tests.explorer.audit.test_audit import SITE, WORDS, read, rows, texts
from tests.explorer.planning.test_planner import Page, adds, button, observed


def begin(label="Next", stated=0, renews=True, **more):
    job = SimpleNamespace(max_states=100, timeout=60, renews_time=renews, renews_states=renews, turns_given=[])
    job.give_way = lambda: job.turns_given.append(True)
    clock = Clock(job.timeout, bool)
    action, _ = Page(button(1, label, **more)).planner.choose()
    return Allowance(job, clock, lambda: (RowCount("list", 1, stated),)), action, clock, job


def changes_allowed(giving=10_000, asks_anew=True, **page):
    allowance, action, *_ = begin(**page)
    while not allowance.is_spent():
        allowance.changes += 1
        allowance.note(action, adds() if allowance.changes <= giving else observed(shown=5), asks_anew)
    return allowance.changes


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ({"label": "Details", "context": "A row"}, 500),
        ({"giving": 210}, 300),
        ({"renews": False}, 100),
        ({"widget": "calendar"}, 100),
        ({"asks_anew": False}, 100),
        ({"label": "Roll"}, 100),
    ],
)
def test_only_new_rows_renew_the_changes(page, expected):
    assert changes_allowed(**page) == expected


def test_new_rows_renew_the_time_and_the_page_gives_way():
    allowance, action, clock, job = begin()
    for _ in range(3):
        clock.refund(-50)
        clock.check()
        allowance.note(action, adds(), asked_anew=True)
    assert job.turns_given
    clock.refund(-61)
    with pytest.raises(PageStopped):
        clock.check()


def counted(total, more=None, **evidence):
    pages = [read(f"/list?page={n}", {"rows": rows(10 * n, 10 * n + 10, **more or {}), "total": total}) for n in (0, 1)]
    found = count_rows(Evidence(SITE, texts(0, 20), exchanges=[*pages, pages[0]], **evidence), WORDS)
    return [(count.seen, count.stated) for count in found]


def test_rows_are_counted_once_against_a_total_that_speaks_of_them():
    assert counted(20) == [(20, 20)]
    assert counted(500) == [(20, 500)]
    assert counted(40, {"replies": [{"id": 1}]}) == [(40, 40)]
    assert counted(2) == [(20, 0)]
    assert counted(500, leads_on=True) == counted(500, is_restricted=True) == [(20, 0)]
