import pytest

from tests.records.finding import tables_of
from tests.records.whole_sites import SITES


def faults_of(rows, wanted):
    """None for a table of other things. The first wanted column tells them apart, or else their order does."""
    keys = [str(next(iter(it.values()))) for it in wanted]
    own_key = next((name for name in rows[0] if sorted(str(row[name]) for row in rows) == sorted(keys)), None)
    if own_key is None:
        return None
    if len(set(keys)) == len(keys):
        rows = sorted(rows, key=lambda row: keys.index(str(row[own_key])))
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return [
        f"{name} is {columns.get(name)}, and not {values}"
        for name in wanted[0]
        if (values := [it[name] for it in wanted]) not in (columns.values() if name[0] == "?" else [columns.get(name)])
    ]


@pytest.mark.parametrize("name", SITES)
def test_a_site_gives_its_tables_and_no_others(name):
    pages, wanted = SITES[name]()
    tables = tables_of(pages)
    assert sorted(map(len, tables.values())) == sorted(map(len, wanted))
    for things in wanted:
        assert [it for rows in tables.values() if (it := faults_of(rows, things)) is not None] == [[]]
