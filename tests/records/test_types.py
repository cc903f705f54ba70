"""A column's type is told by all its values, and a value is right or null."""

import pytest

from ajaxspider.errors import AjaxError
from ajaxspider.records.tables.edits import Edit
from tests.records.finding import tables_of


def rows_of(values, header="Value", lang="", **options):
    lines = "".join(f"<tr><td>Thing {'abcdefgh'[n]}<td>{value}" for n, value in enumerate(values))
    [rows] = tables_of({"/": f"<html lang='{lang}'><table><tr><th>Name<th>{header}{lines}</table>"}, **options).values()
    return rows


def column(values, header="Value", lang="", name=None):
    return [row[name or header] for row in rows_of(values, header, lang)]


@pytest.mark.parametrize(
    ("written", "lang", "values"),
    [
        (["1,234", "12.5", "-3"], "", [1234, 12.5, -3]),
        (["1,234", "12,5", "−3"], "", [1.234, 12.5, -3]),
        (["1.234", "5.678"], "de", [1234, 5678]),
        (["1.234", "5.678"], "en", [1.234, 5.678]),
        (["1 234,50 €", "99 €"], "fr", [1234.5, 99]),
        (["CHF 1'200.50", "CHF 12"], "", [1200.5, 12]),
        (["₹1,20,000", "₹900"], "", [120000, 900]),
        (["1.2万", "3亿", "860", "10万+"], "zh", [12000, 300000000, 860, 100000]),
        (["7.5%", "—", "12%"], "", [7.5, None, 12]),
        (["2026年3月1日", "2026年12月9日 08:30"], "zh", ["2026-03-01", "2026-12-09T08:30:00"]),
        (["03/04/2025", "25/04/2025"], "en-US", ["2025-04-03", "2025-04-25"]),
        (["3 小时前", "12月9日"], "zh", ["2026-03-05T09:00:00", "2025-12-09"]),
    ],
)
def test_amounts_and_dates_are_read_by_the_columns_evidence(written, lang, values):
    assert column(written, lang=lang) == values


@pytest.mark.parametrize(
    ("written", "header"),
    [
        (["007", "123"], "Value"),
        (["13800138000", "13900139000"], "Value"),
        (["10115", "80331"], "Zip"),
        (["1234", "5678"], "货号"),
        (["A-12", "A-13"], "Value"),
        (["3 years", "5 years"], "Value"),
        (["20 min", "35 min"], "Value"),
        (["1.2.3", "1.10.0"], "Value"),
        (["03/04/2025", "05/06/2025"], "Value"),
        (["3月9日", "4月1日"], "Value"),
        (["$10 - $20", "$30 - $40"], "Value"),
    ],
)
def test_ids_and_what_cannot_be_told_stay_text(written, header):
    assert column(written, header) == written


def test_a_value_that_does_not_fit_is_null_and_keeps_its_text():
    rows = rows_of(["45元/月", "面议", "1.2万元/年"], "租金")
    assert [(row["租金"], row["租金_unit"], row["租金_text"]) for row in rows] == [
        (45, "元/月", "45元/月"),
        (None, None, "面议"),
        (12000, "元/年", "1.2万元/年"),
    ]


def test_the_text_as_written_is_at_hand():
    assert [row["Value"] for row in rows_of(["¥1.2万", "¥860"], as_written=True)] == ["¥1.2万", "¥860"]


def test_columns_are_renamed_dropped_and_retyped():
    edits = {"rows": {"Value": Edit(name="minutes", type="number"), "url": Edit(drop=True)}}
    assert rows_of(["20 min", "35 min"], edits=edits)[0] == {"Name": "Thing a", "minutes": 20, "minutes_unit": "min"}
    assert rows_of(["20", "35"], edits={"rows": {"Value": Edit(type="text")}})[0]["Value"] == "20"
    with pytest.raises(AjaxError, match="two columns called 'Name'"):
        rows_of(["20", "35"], edits={"rows": {"Value": Edit(name="Name")}})


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["$1,200.00", "–$45.10", "$－7.50"], [1200, -45.1, -7.5]),
        (["$1.20", "▼ $0.80", "$3.10-", "< $5.00"], [1.2, None, None, None]),
        (["- $1.20", "- $0.80"], [1.2, 0.8]),
        (["$950K", "$1.2M", "£3.4bn", "€2 m²"], [950_000, 1_200_000, 3_400_000_000, 2]),
        (["$3.409", "$3.519"], [None, None]),
        (["1.299 €", "899 €"], [1299, 899]),
    ],
)
def test_a_sign_or_a_multiple_is_read_or_the_amount_is_null(written, values):
    assert column(written) == values


def test_the_tables_other_amounts_tell_the_decimal_mark():
    assert column(["$3.409<td>$7.50", "$3.519<td>$8.00"], "Diesel<th>Wash", name="Diesel") == [3.409, 3.519]


@pytest.mark.parametrize("form", ["14.03.{}", "14 Mar {}"])
def test_a_year_of_two_figures_far_ahead_has_no_known_century(form):
    dates = column([form.format(year) for year in (52, 87, 25, 29)], lang="de")
    assert dates == [None, "1987-03-14", "2025-03-14", "2029-03-14"]


def test_the_half_of_a_day_may_stand_after_a_span_and_midnight_has_no_known_day():
    times = ["1:30 – 2:30 PM", "11:30-1 pm", "9:00 AM", "晚上12:30"]
    rows = rows_of([f"2027-03-12 {time}" for time in times])
    assert [row["Value"] and row["Value"][11:16] for row in rows] == ["13:30", "11:30", "09:00", None]
    assert rows[0]["Value_text"] == "2027-03-12 1:30 – 2:30 PM"
