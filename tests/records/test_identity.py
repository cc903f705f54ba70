"""One thing is one record, whichever address shows it, and two things are never one."""

from contextlib import closing
from datetime import datetime

from ajaxspider.records.finder import SiteRecords
from ajaxspider.records.pages import Page
from tests.records.finding import SITE, found, site_records, states_of, tables_of
from tests.records.templates import Said, no_classes

NAMES = ["Mara Quill", "river_owl", "Tom Ashby"]


def table(head, rows):
    lines = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<table><tr>{''.join(f'<th>{name}' for name in head)}{lines}</table>"


def comments(form, dates, names=NAMES):
    pairs = enumerate(zip(names, dates, strict=True))
    return "".join(form.format(name=name, date=date, n=n, other=names[n - 1]) for n, (name, date) in pairs)


COMMENT = "<div class=comment><b class=author>{name}</b> <i>{date}</i><p>That is so, says point {n}{name}.</p></div>"


def test_orders_of_the_same_customers_are_each_a_row():
    def orders(number):
        rows = [(100 * number + n, f"<a href=/c/{n}>{name}</a>", f"{number}{n}.50") for n, name in enumerate(NAMES)]
        return table(("Order", "Customer", "Amount"), rows)

    assert len(site_records("row", {f"/orders/{number}": orders(number) for number in range(1, 5)})) == 12


def test_the_standings_of_each_season_are_rows_under_its_title():
    def season(year):
        rows = [(f"<a href=/club/{n}>{name}</a>", 30 - n - year % 2) for n, name in enumerate(NAMES)]
        return f"<h1>Season {year}</h1>{table(('Club', 'Points'), rows)}"

    [rows] = tables_of({f"/season/{year}": season(year) for year in (2020, 2021, 2022)}).values()
    assert [(row["page_title"], row["Points"]) for row in rows if row["Club"] == NAMES[0]] == [
        ("Season 2020", 30),
        ("Season 2021", 29),
        ("Season 2022", 30),
    ]


def test_the_way_back_is_another_row():
    out = [("Hull", town, "£12.50") for town in ("York", "Leeds", "Selby")]
    back = [(end, start, fare) for start, end, fare in out]
    assert len(found("row", *(table(("From", "To", "Fare"), rows) for rows in (out, back)))) == 6


def test_the_same_departure_on_another_day_is_another_row():
    ferries = [("09:00", "Dover"), ("11:00", "Calais"), ("13:00", "Dover")]
    pages = {f"/?day={day}": table(("At", "To"), ferries[start:]) for day, start in (("fri", 0), ("sat", 1))}
    assert len(site_records("row", pages)) == 5


def test_a_row_keeps_its_id_when_its_price_changes():
    def ids(price):
        rows = [(f"<a href=/p/{n}>{name}</a>", f"${price + n}") for n, name in enumerate(NAMES)]
        return [row.id for row in found("row", table(("Name", "Price"), rows))]

    assert ids(10) == ids(20)


def test_fixed_columns_give_no_second_row():
    rows = [(f"00{n}", name, "Berlin") for n, name in enumerate(NAMES)]
    html = table(("No", "Name", "City"), rows) + table(("No", "Name"), [row[:2] for row in rows])
    assert [tuple(row.fields.values()) for row in found("row", html)] == rows


def test_permalinks_repeat_no_post():
    thread = "<h1>A topic</h1>" + comments(COMMENT, ["2026-03-01"] * 3)
    posts = site_records("post", {"/t/1?post=2": thread, "/t/1": thread, "/t/1?post=3": thread})
    assert [(post.url, post.author) for post in posts] == [(f"{SITE}/t/1", name) for name in NAMES]


def test_the_same_review_under_two_products_is_two():
    reviews = comments(COMMENT, ["2026-03-01"] * 3)
    assert len(site_records("post", {f"/p/{n}": f"<h1>Product {n}</h1>{reviews}" for n in (1, 2)})) == 6


def test_an_edited_post_keeps_the_id_that_the_site_gave_it():
    def ids(ending):
        form = COMMENT.replace("comment>", "comment id=comment-500{n}>").replace("That is so", ending)
        return [(post.id, post.fields["id"]) for post in found("post", comments(form, ["2026-03-01 08:30"] * 3))]

    assert ids("That is so") == ids("On second thoughts, no")
    assert [own for _, own in ids("So")] == ["5000", "5001", "5002"]


def test_another_page_of_the_site_tells_that_the_day_comes_first():
    pages = {"/t/1": comments(COMMENT, [f"0{day}/03/2025 10:15" for day in (4, 7, 9)])}
    assert {post.date for post in site_records("post", pages)} == {None}
    pages["/"] = table(("Subject", "Last post"), [("One", "25/03/2025"), ("Two", "09/03/2025")])
    assert [post.date[:10] for post in site_records("post", pages)] == ["2025-03-04", "2025-03-07", "2025-03-09"]


def test_the_person_replied_to_is_not_the_author():
    form = COMMENT.replace("<b class=author>{name}</b>", "<span>{name}</span> replied to <a href=/user/{n}>{other}</a>")
    assert [post.author for post in found("post", comments(form, ["1 March 2026"] * 3))] == NAMES


def test_a_review_has_the_date_of_its_writing():
    form = COMMENT.replace("<i>{date}</i>", "<div>Stayed 1{n} January 2026</div><div>Reviewed {date}</div>")
    assert {post.date for post in found("post", comments(form, ["1 March 2026"] * 3))} == {"2026-03-01"}


def test_a_name_may_read_like_a_date():
    names = ["张伟", "高刚刚", "前天", "昨天的雨", "王芳"]
    posts = [Said(n, name, f"2025-11-1{n} 08:30", f"这是{name}写的第{n}条。") for n, name in enumerate(names)]
    assert [(it.author, it.date[:10]) for it in found("post", no_classes(posts))] == [
        (post.author, post.date[:10]) for post in posts
    ]


def test_a_duration_is_no_date():
    rows = found("row", table(("Dish", "Time"), [(name, f"{20 + n} min") for n, name in enumerate(NAMES)]))
    assert [row.date for row in rows] == [None] * 3


def test_citations_are_no_posts():
    line = '<li><a href="http://paper.test/{n}">{name} Times</a>. A long report on matter {n}. Retrieved {date}.</li>'
    assert found("post", f"<ol>{comments(line, ['1 March 2026', '2 May 2025', '9 June 2024'])}</ol>") == []


def test_a_profile_that_lists_posts_under_their_titles_repeats_none():
    dates = [f"2026-03-01 08:3{n}" for n in range(3)]
    listed = COMMENT.replace("<b class=author>{name}</b>", "<a href='/forum/topic-one/#{n}'>Topic {n}</a>")
    pages = {"/u/1": comments(listed, dates), "/forum/topic-one/": comments(COMMENT, dates)}
    assert [(post.url, post.author) for post in site_records("post", pages)] == [
        (f"{SITE}/forum/topic-one/", name) for name in NAMES
    ]


def test_a_list_that_was_stored_twice_keeps_its_key_though_many_prices_changed():
    with closing(SiteRecords()) as site:
        for day in (1, 2):
            entries = (
                f"<li><a href=/p/{n}>Kettle {n}</a><i>Shelf {'ABC'[n % 3]}</i><b>${n + day * (n % 2)}</b>"
                for n in range(8)
            )
            site.add(Page(states_of(f"<ul>{''.join(entries)}</ul>"), datetime(2026, 3, day)))
        assert [it.fields["price"] for it in site.records()] == [f"${n + 2 * (n % 2)}" for n in range(8)]


def test_a_short_id_tells_a_post_on_another_page_unless_ids_are_floors():
    form = COMMENT.replace("class=comment", "class=comment id=comment-1{n}")
    pages = {
        "/post/1": comments(form, ["2026-03-01 10:15"] * 3),
        "/admin/comments": comments(form, ["2026-03-01"] * 3).replace("</p>", "</p><a href=#>Reply</a>"),
    }
    assert len(site_records("post", pages)) == 3
    floors = comments(form.replace("That is so", "Hardly"), ["2026-03-02 11:00"] * 3)
    assert len(site_records("post", pages | {"/post/2": floors})) == 9
