"""The lists of administration pages: sorted, filtered, served and rendered, and never two rows for one thing."""

import pytest

from ajaxspider.page.exploration import Event
from tests.records.finding import SITE, found, site_records, tables_of
from tests.records.test_identity import table

TOWNS = "Ashford Brampton Colwyn Dunmore Elgin Farnham Girvan Hexham Ilkley Jarrow Kendal Ludlow".split()


def fairs(status="live", header="Title", towns=TOWNS[:4]):
    rows = [(f"<a href=/edit/{TOWNS.index(it)}>{it} fair</a>", "Event", status) for it in towns]
    return f"<h1>Pages</h1>{table((header, 'Type', 'Status'), rows)}"


def log(numbers, pager=""):
    rows = [(TOWNS[n // 2], ("Created", "Published")[n % 2], ("system", "ann")[n % 2]) for n in numbers]
    return f"<h1>Log</h1>{table(('Name', 'Action', 'User'), rows)}{pager}"


def test_a_count_in_a_header_is_no_part_of_its_name():
    header = "<a href=?sort=title>Title</a> {} of 8 pages"
    pages = {
        "/p": fairs(header=header.format("1-4")),
        "/p?page=2": fairs(header=header.format("5-8"), towns=TOWNS[4:8]),
    }
    [rows] = tables_of(pages).values()
    assert [row["Title"] for row in rows] == [f"{it} fair" for it in TOWNS[:8]]


def test_a_cell_that_says_its_header_again_has_only_its_value():
    [rows] = tables_of({"/p": fairs(), "/p?sort=title": fairs("<span class=aloud>Page status:</span> live")}).values()
    assert [row["Status"] for row in rows] == ["live"] * 4


def test_another_label_in_a_cell_is_part_of_its_value():
    assert {it.fields["Status"] for it in found("row", fairs("<b>Failed:</b> no room"))} == {"Failed: no room"}


def test_the_served_copy_of_a_rendered_row_is_no_other_row():
    served = fairs("live <span class=aloud>(opens a tab)</span>")
    assert [it.fields["Status"] for it in found("row", fairs(), served)] == ["live"] * 4


def test_a_row_that_a_tab_shows_with_more_words_is_another():
    tab = {"html": fairs("not live"), "events": (Event("click", "Abroad", "button"),)}
    assert len(found("row", fairs(), tab)) == 8


@pytest.mark.parametrize(("pager", "count"), [("<a href=/log?p=2>2</a>", 10), ("", 14)])
def test_a_filter_may_reach_further_than_a_list_that_was_not_read_to_its_end(pager, count):
    assert len(site_records("row", {"/log": log(range(8), pager), "/log?user=1": log(range(1, 12, 2))})) == count


def test_the_id_of_what_several_rows_speak_of_is_not_theirs():
    data = {"items": [{"id": n, "title": town} for n, town in enumerate(TOWNS, 1)]}
    assert [it.fields.get("id") for it in found("row", {"html": log(range(8)), "data": (data,)})] == [None] * 8


def test_histories_that_read_alike_are_told_apart_by_their_times():
    def history(n):
        when = f"<time datetime=2026-03-05T11:00:0{n}Z>1 hour ago</time>"
        rows = [("Published", "ann", when), ("Created", "system", when)]
        return f"<h1>{TOWNS[n]}</h1>{table(('Action', 'User', 'Date'), rows)}"

    [rows] = tables_of({f"/p/{n}/history": history(n) for n in range(4)}).values()
    assert [row["page_title"] for row in rows] == [town for town in TOWNS[:4] for _ in range(2)]


def test_rows_whose_pages_all_show_one_notice_stay_apart():
    notice = f"<h1>Welcome</h1><p>{'This page has no template of its own yet, so you see this one. ' * 4}"
    tables = tables_of({"/p": fairs()} | {f"/edit/{n}": notice for n in range(4)})
    urls = [row["url"] for rows in tables.values() for row in rows if row.get("Type")]
    assert urls == [f"{SITE}/edit/{n}" for n in range(4)]


def test_a_lone_row_is_not_the_thing_that_a_later_column_links_to():
    plugins = table(("Name", "Version", "Maker"), [("Hello", "1.0.0", "<a href=http://maker.test/>Qin</a>")])
    [[row]] = tables_of({"/plugins": plugins}).values()
    assert (row["url"], row["Maker_url"]) == (f"{SITE}/plugins", "http://maker.test/")


def test_a_form_among_numbered_pages_is_none_of_their_things():
    def page(name):
        return f"<h1>{name}</h1><p class=help>{f'Say where the visitors of {name} are to be sent from now on. ' * 3}"

    pages = {f"/edit/{n}": page(f"{town} fair") for n, town in enumerate(TOWNS)}
    tables = tables_of({"/p": fairs(towns=TOWNS), "/edit/import": page("Import")} | pages)
    assert [len(rows) for rows in tables.values()] == [12, 1]


@pytest.mark.parametrize(
    ("written", "author", "body"),
    [
        ("{} closed the task", "{}", "closed the task\nPaint the pier"),
        ("{} 关闭了任务", "{}", "关闭了任务\nPaint the pier"),
        ("{} van der Berg", "{} van der Berg", "Paint the pier"),
    ],
)
def test_what_a_feed_says_that_someone_did_is_no_part_of_their_name(written, author, body):
    names = ["ann", "bob", "ann", "cy"]
    feed = "".join(
        f"<div class=comment><img src=/{name}.png alt={name}><p class=who>{written.format(name)} "
        f"<small>2026-03-0{n + 1} 10:00</small></p><div class=text>Paint the pier at {TOWNS[n]} soon.</div></div>"
        for n, name in enumerate(names)
    )
    posts = found("post", feed)
    assert [it.author for it in posts] == [author.format(name) for name in names]
    assert posts[0].body == f"{body} at Ashford soon."
