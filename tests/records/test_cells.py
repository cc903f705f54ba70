"""What a table's cells and lines hold besides plain values: fields, icons, actions, headings and sums."""

import pytest

from ajaxspider.page.exploration import Event
from tests.records.finding import tables_of

TOWNS = ["Ashford", "Brampton", "Colwyn", "Dunmore"]


def table(lines, head="<th>Town<th>Value"):
    return f"<table><tr>{head}{''.join(f'<tr>{line}' for line in lines)}</table>"


def towns(values):
    return [f"<td>{town}<td>{value}" for town, value in zip(TOWNS, values, strict=False)]


def rows_of(*states, **others):
    [rows] = tables_of({"/": list(states)} | others).values()
    return rows


def column(name, *states):
    return [row.get(name) for row in rows_of(*states)]


YES, NO = "<img src=/y.svg alt=Yes>", "<svg aria-label=No></svg>"


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([YES, NO, YES, YES], ["Yes", "No", "Yes", "Yes"]),
        (["<input type=checkbox checked>", "<input type=checkbox>"], ["✓", None]),
        (["<input value=3>", "<input type=hidden value=4>", "<input value=5>"], [3, None, 5]),
        (["<select><option>Open<option selected>Sent</select>", "<select><option>Open</select>"], ["Sent", None]),
        ([f"<img src=/{town}.jpg alt={town}>" for town in TOWNS], [None] * 4),
        ([f"<a href=/x/{town}><img src=/pen.png alt=Edit></a>" for town in TOWNS], [None] * 4),
        (["<button>3 May 2025</button>"] * 2, ["2025-05-03"] * 2),
    ],
)
def test_a_cell_may_show_its_value_without_text(cells, values):
    assert column("Value", table(towns(cells))) == values


@pytest.mark.parametrize(
    ("beside", "count"),
    [
        ("<div><a href=/e/{0}>Edit</a> | <a href=/c/{0}>Make a long copy</a></div>", 4),
        ("<ul class=dropdown><li><a href=/e/{0}>Edit</a><li><a href=/c/{0}>Make a long copy</a></ul>", 1),
    ],
)
def test_the_actions_in_a_cell_are_no_part_of_its_value(beside, count):
    lines = [f"<td><a href=/t/{it}>{it}</a>{beside.format(it)}<td>{len(it)}" for it in TOWNS[:count]]
    rows = rows_of(table([*lines, "<td><a href=/t/Elgin>Elgin</a><td>5"][: max(count, 2)]))
    assert (rows[0]["Town"], rows[0]["url"]) == ("Ashford", "http://site.test/t/Ashford")


def test_a_wide_line_like_the_first_heads_the_rows_below_it():
    lines = towns([1, 2, 3, 4])
    rows = rows_of(table(["<td colspan=2><b>North</b>", *lines[:2], "<td colspan=2><b>South</b>", *lines[2:]]))
    assert [(row["section"], row.get("details")) for row in rows] == [("North", None)] * 2 + [("South", None)] * 2


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        ([*towns([10, 20, 35]), "<td>合计<td>65"], [10, 20, 35]),
        (["<td>Total<td>65", *towns([10, 20, 35])], [10, 20, 35]),
        ([*towns([10, 20]), "<td>Subtotal<td>30", "<td>Elgin<td>7", "<td>Total:<td>37"], [10, 20, 7]),
        ([*towns([10, 20, 35]), "<td>Total<td>12"], [10, 20, 35, 12]),
        (towns([10, 20, 35, 65]), [10, 20, 35, 65]),
    ],
)
def test_a_line_is_a_sum_by_its_word_and_its_figures(lines, values):
    assert column("Value", table(lines)) == values


def chosen(label, html):
    return {"html": html, "events": (Event("select", label, "option"),)}


def test_a_row_names_the_option_that_it_was_shown_under():
    select = "<select><option>Men<option>Women</select>"
    states = select + table(towns([1, 2])), chosen("Women", select + table(towns([3, 4])))
    assert column("section", *states) == ["Men", "Men", "Women", "Women"]


def test_a_row_names_its_tab():
    tabs = [f"<a role=tab aria-selected=true>{name}</a>" for name in ("Men", "Women")]
    assert column("section", tabs[0] + table(towns([1, 2])), tabs[1] + table(towns([3, 4])))[1:3] == ["Men", "Women"]


@pytest.mark.parametrize(("options", "second"), [(("Few", "All"), [1, 2, 3, 4]), (("Page 1", "Page 2"), [3, 4])])
def test_a_choice_of_size_or_page_names_no_row(options, second):
    select = "<select><option>{}<option>{}</select>".format(*options)
    states = select + table(towns([1, 2])), chosen(options[1], select + table(towns(second)))
    assert column("section", *states) == [None] * 4


def test_a_filter_gives_no_rows_of_its_own():
    def page(*lines):
        return "<h1>Payments</h1>" + table(
            [f"<td>{n}{line}" for n, line in enumerate(lines, 1)], "<th>No<th>Town<th>Sum"
        )

    lines = [*towns([10, 20, 35]), "<td>Ashford<td>70"]
    others = {"/?town=a": page(lines[0], lines[3]), "/?year=9": page(lines[0], "<td>Elgin<td>5")}
    assert [row["Sum"] for row in rows_of(page(*lines), **others)] == [10, 20, 35, 70, 10, 5]


def test_a_mail_address_is_no_page_of_a_row():
    assert (
        column("url", table(towns(f"<a href=mailto:{it}@site.test>{it}@</a>" for it in TOWNS)))
        == ["http://site.test/"] * 4
    )


def test_a_cell_under_two_headers_holds_for_both():
    rows = rows_of(table(["<td>Ashford<td>9<td>10", "<td>Colwyn<td colspan=2>8"], "<th>Town<th>Mon<th>Tue"))
    assert [(row["Mon"], row["Tue"]) for row in rows] == [(9, 10), (8, 8)]


def test_runs_that_stand_side_by_side_are_one_list():
    lines = towns([1, 2, 3])
    rows = rows_of(table([lines[0] + lines[2], lines[1] + "<td><td>"], "<th>Town<th>Value" * 2))
    assert [(row["Town"], row["Value"]) for row in rows] == [("Ashford", 1), ("Brampton", 2), ("Colwyn", 3)]
