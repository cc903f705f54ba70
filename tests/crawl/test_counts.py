"""An update leaves a list early only if the counts that its page states add up."""

import pytest

from ajaxspider.crawl.storing.counts import adds_up, stated_counts

OLD = [{"by": "Ann", "say": f"Old remark {name}", "replies": []} for name in "abc"]
NEW = {"by": "Bo", "say": "A new remark", "replies": []}
ANSWERED = NEW | {"replies": [{"by": "Ann", "say": "A new reply"}]}


def text_of(rows):
    return "\n".join(f"{it['by']}\n{it['say']}\n{text_of(it.get('replies', []))}" for it in rows)


@pytest.mark.parametrize("in_data", [True, False])
@pytest.mark.parametrize(
    ("rows", "total", "verdict"),
    [
        (OLD, 50, True),
        ([NEW, *OLD], 51, True),
        ([ANSWERED, *OLD], 52, True),
        (OLD, 51, False),
        ([NEW, *OLD], 52, False),
        (OLD, 49, False),
    ],
)
def test_a_count_must_have_grown_by_the_rows_in_hand(rows, total, verdict, in_data):
    def counts(number):
        return stated_counts([] if in_data else [f"{number} comments", "Page 1 of 5"], [{"total": number}] * in_data)

    assert adds_up(counts(50), counts(total), [{"rows": rows}], text_of(rows), text_of(OLD)) is verdict


def test_counters_ages_and_the_rows_own_figures_are_no_counts():
    assert stated_counts(["950 views", "3 days ago", "Floor 1", "Floor 2", "共 1,200 条"], []) == {"共 # 条": 1200}
