"""Which lines state how many rows a list has."""

import pytest

from ajaxspider.records.totals import total_in_text


@pytest.mark.parametrize(
    "line", ["Total 20", "total: 20", "total 20 items", "About 20 results in 0.2 s", "(20 results)"]
)
def test_a_count_of_rows_is_found(line):
    assert total_in_text(line) == 20


@pytest.mark.parametrize("line", ["total 20", "So -1**2 results in -1.", "Total 20 kg"])
def test_a_programs_output_and_a_verb_are_no_count(line):
    assert total_in_text(line) is None
