"""Sorted and grouped views end soon, and are still the way to the rows of a list that is cut short."""

import random
from urllib.parse import urlencode

import pytest

from tests.site.test_patterns import Crawl, word

ORDERS = [word("order", number) for number in range(8)]


def rows_of(path, count, order=None):
    rows = [f"{word(path, number)} | {number}" for number in range(count)]
    return random.Random(order).sample(rows, count)


def lists(view):
    """Six lists, each of which links to all its orders."""

    def answer(path, query):
        if path == "/":
            return ["Lists"], [f"/{word('list', number)}/all" for number in range(6)]
        return view(path, query.get("by", "")), [f"?by={order}" for order in ORDERS]

    return answer


def test_a_list_is_read_in_three_orders_once_the_parameter_is_known_to_sort():
    crawl = Crawl(lists(lambda path, order: rows_of(path, 12, order)))
    assert (crawl.made("?by="), sum(map(len, crawl.parked.values()))) == (6 * 3, 6 * 5)


def test_every_order_is_read_of_a_list_that_is_cut_short():
    cut = f"/{word('list', 5)}/all"

    def view(path, order):
        order = "" if order in ORDERS[:2] else order  # the default order, under two names
        return rows_of(path, 200, order)[:12] if path == cut else rows_of(path, 12, order)

    assert {row for order in ORDERS for row in view(cut, order)} <= Crawl(lists(view)).lines


@pytest.mark.parametrize(
    "view",
    [
        lambda rows, order: [order or ORDERS[0], *ORDERS, *rows],  # a menu shows the choice above its entries
        lambda rows, order: random.Random(order).sample(rows, 8) if order else rows,  # each filter ranks its rows
    ],
)
def test_a_filter_is_not_taken_for_sorting(view):
    def with_rare_rows(path, order):
        return [*view(rows_of(path, 12, ""), order), *rows_of(f"{path} rare", 9, "") * (order == ORDERS[-1])]

    crawl = Crawl(lists(with_rare_rows))
    assert not crawl.site.seen.orders.parameters
    assert {row for number in range(6) for row in rows_of(f"/{word('list', number)}/all rare", 9)} <= crawl.lines


def grouped(query):
    """Twelve rows, under headings that join the values of two columns."""
    keys = [query.get(name, "") for name in ("group", "then")]
    headed = sorted((" ".join(word(key, number) for key in keys if key), number) for number in range(12))
    return [line for heading, number in headed for line in (heading, f"{word(number)} | {number}") if line]


def test_groupings_end_though_each_has_headings_of_its_own():
    def answer(path, query):
        changes = [{name: column} for name in ("group", "then", "sort") for column in ORDERS]
        return grouped(query), ["/?" + urlencode(sorted((query | change).items())) for change in changes]

    assert len(Crawl(answer).visited) < 50  # of 729


def test_a_view_that_adds_rows_to_a_sortable_list_is_a_gain_and_leads_on():
    def answer(path, query):
        depth = len(query.get("show", ""))
        more = [f"{word('more', number)} | {number}" for number in range(depth)]
        links = [f"/?by={order}" for order in ORDERS] + [f"/?show={'a' * (depth + 1)}"] * (depth < 30)
        return [*rows_of(path, 40, query.get("by", "")), *more], links

    assert f"{word('more', 29)} | 29" in Crawl(answer).lines


def test_the_details_that_open_beside_a_sorted_list_are_no_headings():
    names = [word("name", number) for number in range(60)]

    def answer(path, query):
        order = query.get("by", "")
        links = [f"/?by={other}" for other in ORDERS] + [f"/?by={ORDERS[0]}&open={name}" for name in names]
        return [*rows_of(path, 60, order), *[word(query.get("open"))] * ("open" in query)], links

    assert set(map(word, names)) <= Crawl(answer).lines
