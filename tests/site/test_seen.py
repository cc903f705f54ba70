"""What a page adds to all that a run has seen."""

import pytest

from ajaxspider.site.addresses import FollowedLink
from ajaxspider.site.lines import counts_up
from ajaxspider.site.seen import Seen

LIST = "https://example.org/flights"
ROWS = ["Paris | Rome | 09:00", "Oslo | Bern | 10:30", "The court found Smith guilty", "Jones was not present"]


def news(address, lines, seen=None):
    seen = Seen() if seen is None else seen
    seen.add(FollowedLink(LIST), LIST, [*ROWS, "4 flights", "Asked 3 minutes ago"])
    return seen.add(FollowedLink(LIST + address, LIST), LIST + address, lines)


@pytest.mark.parametrize(
    "line",
    [
        "Rome | Paris | 09:00",
        "Paris | Rome | 09:05",
        "Paris | Bern | 09:00",
        "The court found Jones not guilty",
        "2 - 1",
    ],
)
@pytest.mark.parametrize("address", ["/other", "?way=back"])
def test_figures_times_and_known_words_in_a_new_order_are_content(address, line):
    assert news(address, [*ROWS, "4 flights", line]).is_gain


@pytest.mark.parametrize("lines", [ROWS[::-1], ["Paris | 09:00", "Oslo | 10:30"], [*ROWS, "Asked 2 hours ago"]])
def test_sorting_a_column_less_and_an_age_are_not(lines):
    assert not news("?view=other", lines).is_gain


def test_the_count_of_a_filters_rows_is_no_gain_and_a_new_row_is():
    assert not news("?from=north", [ROWS[1], "1 flights"]).is_gain
    assert news("?from=north", ["Riga | Bonn | 11:00"]).is_gain


@pytest.mark.parametrize(
    ("address", "line", "values"),
    [
        ("/{}", "Flights in {}", ("2031", "2035")),
        ("?to={}", "Nothing to {}", ("riga", "bonn")),
        ("?to={}", "没有飞往{}的航班", ("北京", "上海")),
    ],
)
def test_a_line_that_repeats_its_address_is_new_only_once(address, line, values):
    seen = Seen()
    assert [news(address.format(it), [*ROWS, line.format(it)], seen).is_gain for it in values] == [True, False]


def test_a_figure_is_noise_once_it_was_seen_to_change_by_itself_and_others_stay_content():
    seen = Seen()
    assert news("/a", ["Visitors", "17", "Seats", "40"], seen).is_gain
    seen.note_second_visit(["Visitors", "17", "Seats", "40"], ["Visitors", "18", "Seats", "40"])
    assert not news("/b", ["Visitors", "19", "Seats", "40"], seen).is_gain
    assert news("/c", ["Visitors", "20", "Seats", "41"], seen).is_gain


@pytest.mark.parametrize(
    ("line", "expected"),
    [("7 8 9 10 … 99", True), ("30 | 31 | 1 | 2 | 3 | 4 | 5", True), ("2 - 3", False), ("1 | 2 | 5", False)],
)
def test_which_lines_only_count_up(line, expected):
    assert counts_up(line) is expected
