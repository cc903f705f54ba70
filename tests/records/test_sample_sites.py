"""Whole sites come out as the tables that a person would make of them, and as no others."""

import pytest

from tests.records.finding import tables_of
from tests.records.sample_sites import SITES


@pytest.mark.parametrize("order", [1, -1], ids=["lists first", "lists last"])
@pytest.mark.parametrize("name", SITES)
def test_each_thing_has_one_row_with_the_right_values(name, order):
    pages, wanted = SITES[name]()
    tables = tables_of(dict(list(pages.items())[::order]))
    assert {name: len(rows) for name, rows in tables.items()} == {name: len(rows) for name, rows in wanted.items()}
    for table, rows in wanted.items():
        got = [{column: row.get(column, "no such column") for column in rows[0]} for row in tables[table]]
        assert sorted(got, key=repr) == sorted(rows, key=repr)
