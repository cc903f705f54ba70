"""What a table says of the rows and values that it lacks."""

import pytest

from ajaxspider.records.tables.building import Tables
from tests.records.finding import SITE, site_of, tables_of
from tests.records.templates import TEMPLATES, conversation, document

FEES = "<table><tr><th>Name<th>Fee<tr><td>Mooring<td>30<tr><td>Water<td>5<tr><td>Power<td>10</table>"


def told(pages):
    with site_of(pages) as site:
        return {name: table.completeness for name, table in Tables(site.sources, site.spool).items()}


@pytest.mark.parametrize("line", ["Total 60", "Total 60 items", "Total: 60 records", "Total 60 10/page", "共 60 条"])
def test_a_total_beside_a_list(line):
    assert told({"/": f"{FEES}<p>{line}"}) == {"rows": "3 of the 60 that the site states"}


@pytest.mark.parametrize("line", ["Total: 60 EUR", "Total 60 kr", "Total: 60 元", "Total 60 kg", "Total: 45"])
def test_a_sum_is_no_count_of_rows(line):
    assert told({"/": f"{FEES}<p>{line}"}) == {"rows": "the site states no total"}


def test_posts_are_held_against_the_totals_of_their_pages():
    posts = conversation()
    pages = {
        "/t/1": document("<p>共 5 条评论</p>" + TEMPLATES["blog_comments"](posts[:4])),
        "/t/2": document("<p>共 2 条评论</p>" + TEMPLATES["blog_comments"](posts[4:])),
    }
    assert told(pages)["posts"] == "6 of the 7 that the site states"


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_post_that_is_only_a_picture_is_a_row(name):
    posts = conversation()
    posts[2] = posts[2]._replace(body="<img src=/up/7.jpg>")
    rows = tables_of({"/t/1": document(TEMPLATES[name](posts))})["posts"]
    assert [row["author"] for row in rows] == [post.author for post in posts]
    assert rows[2]["text"] is None
    assert [row["media_url"] for row in rows] == [None, None, f"{SITE}/up/7.jpg", None, None, None]


def test_a_rare_value_with_no_label_is_admitted():
    def page(number):
        rare = "<div class=recall>Recalled by its maker, whose handle came loose in the wash</div>" * (number == 3)
        return f"<h1>Kettle {'ABCDEFGH'[number]}</h1><p class=price>${number}.50</p><p>Colour: {number}</p>{rare}"

    pages = {f"/goods/{number}": page(number) for number in range(8)}
    assert told(pages)["goods"] == "the site states no total; no column holds some values of 1"
    del pages["/goods/3"]
    assert told(pages)["goods"] == "the site states no total"


@pytest.mark.parametrize(("width", "lacking"), [(250, ""), (320, "; no column holds some values of 3")])
def test_a_wide_table_keeps_its_columns_or_says_so(width, lacking):
    head = "".join(f"<th>Day {column}" for column in range(width))
    rows = "".join("<tr>" + "".join(f"<td>{row}{column:03}" for column in range(width)) for row in (1, 2, 3))
    pages = {"/": f"<table><tr>{head}{rows}</table>"}
    assert told(pages) == {"rows": f"the site states no total{lacking}"}
    assert tables_of(pages)["rows"][0]["Day 249"] == 1249
