"""What stands only in a sidebar or a "menu" gives rows. What leads around the site does not."""

import pytest

from tests.records.finding import found, tables_of
from tests.records.test_identity import table

TOWNS = ["Ashford", "Brampton", "Colwyn", "Dunmore"]
FIXTURES = table(("Date", "Opponent"), [(f"2026-04-0{n + 1}", town) for n, town in enumerate(TOWNS)])


def entries(form):
    return f"<ul>{''.join('<li>' + form.format(town=town, n=n + 1) for n, town in enumerate(TOWNS))}</ul>"


def test_a_sidebars_table_is_given_once_and_after_the_pages_own():
    squad = table(("Player", "Goals"), [("Ann", 3), ("Bea", 5)])
    side = f"<aside>{FIXTURES}</aside>"
    tables = tables_of({"/": f"<h1>Squad</h1>{squad}{side}", "/about": f"<h1>About</h1>{side}"})
    assert [row["Player"] for row in tables["rows"]] == ["Ann", "Bea"]
    assert [row["Opponent"] for row in tables["rows_2"]] == TOWNS


def test_a_restaurants_menu_gives_its_dishes():
    dishes = entries("<h3>{town} pie</h3><p>Baked as they do in {town}</p><span class=price>£1{n}.50</span>")
    [rows] = tables_of({"/": f"<h1>The Plough</h1><section id=menu>{dishes}</section>"}).values()
    assert [(row["title"], row["price"]) for row in rows] == [(f"{it} pie", 11.5 + n) for n, it in enumerate(TOWNS)]


def test_a_wrapper_that_is_named_for_its_sidebar_is_none():
    news = entries("<a href=/news/{n}>The new bridge at {town} has opened</a> <span>2026-02-0{n}</span>")
    assert len(found("row", f"<div class='layout sidebar'><main>{news}</main></div>")) == 4


@pytest.mark.parametrize(
    "form",
    [
        "<a href=/news/{n}>The new bridge at {town} has opened</a> <span>2026-02-0{n}</span>",
        "<span>{town}</span> <span>({n}2)</span>",
        "<label><input type=checkbox> {town}</label> <span>from £{n}0</span>",
        "<b>{town}</b> <span>All about {town}</span>",
    ],
)
def test_links_and_filters_in_a_sidebar_give_no_rows(form):
    assert not found("row", f"<h1>News</h1><aside>{entries(form)}</aside>")
