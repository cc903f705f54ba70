import pytest

from ajaxspider.page.exploration import Event
from tests.records.finding import found

GOODS = [("Copper kettle", "12.50"), ("Enamel mug", "4.00"), ("Bread knife", "9.90")]


def each(form, goods=GOODS):
    return "".join(form.format(n=n, name=name, price=price) for n, (name, price) in enumerate(goods, 1))


def fields(*pages):
    return [row.fields for row in found("row", *pages)]


def table(rows, head="<tr><th>Name<th>Price"):
    return f"<table>{head}{rows}</table>"


ROWS = each("<tr><td>{name}<td>{price}")
NAMED = [{"Name": name, "Price": price} for name, price in GOODS]


@pytest.mark.parametrize(
    "html",
    [
        table(ROWS),
        table(ROWS, "<thead><tr><td>Name<td>Price</thead>"),
        table(ROWS, "<tr><td>Name<td>Price"),
        f"<div>{table('')}</div><div>{table(ROWS, '')}</div>",
        f"<table><tr><td><a href=/>Home</a><td>{table(ROWS)}</table>",
        table(each("<tr><td>{name}<td>{price}<td><button>Edit</button>"), "<tr><th>Name<th>Price<th>Actions"),
        '<div role="grid"><div role="row"><b role="columnheader">Name</b><b role="columnheader">Price</b></div>'
        + each('<div role="row"><div role="gridcell">{name}</div><div role="gridcell">{price}</div></div>'),
    ],
    ids=["th", "thead", "no th", "fixed header", "in a layout table", "with buttons", "roles"],
)
def test_a_tables_headers_name_its_fields(html):
    assert fields(html) == NAMED


def test_spanning_cells_fill_their_places():
    head = "<tr><th rowspan=2>地区<th colspan=2>产量<tr><th>2024<th>2025"
    html = table("<tr><td rowspan=2>华东<td>1<td>2<tr><td>3<td>4<tr><td colspan=99999999999>合计<td>5", head)
    assert fields(html) == [
        {"地区": "华东", "产量 2024": "1", "产量 2025": "2"},
        {"地区": "华东", "产量 2024": "3", "产量 2025": "4"},
        {"地区": "合计"},
    ]


def test_a_table_of_labels_and_values_is_one_item():
    html = "<table><tr><th>文号<td>12号<th>日期<td>2026-03-01<tr><th>标题<td colspan=3>通知</table>"
    assert found("row", html) == []
    [row] = found("item", html)
    assert (row.fields, row.date) == ({"文号": "12号", "日期": "2026-03-01", "标题": "通知"}, "2026-03-01")


def test_links_are_absolute():
    html = '<head><base href="/shop/"></head>' + table(each('<tr><td><a href="p/{n}">{name}</a><td>{price}'))
    assert fields(html)[0] == NAMED[0] | {"Name_url": "http://site.test/shop/p/1"}


def test_a_list_of_notices_has_titles_links_and_dates():
    items = each('<li><a href="/n/{n}.html">关于{name}采购项目的公告</a><span>[2026-03-0{n}]</span></li>')
    first = found("row", f"<ul>{items}</ul>")[0]
    assert first.fields == {
        "title": "关于Copper kettle采购项目的公告",
        "title_url": "http://site.test/n/1.html",
        "date": "[2026-03-01]",
    }
    assert first.date == "2026-03-01"


@pytest.mark.parametrize(
    "card",
    [
        "<div><div>Name: {name}</div><div>Price: {price}</div><button>Buy</button></div>",
        "<div class=c><p><b>Name:</b> <i>{name}</i></p><p><b>Price:</b> <i>{price}</i></p></div>",
        "<div class=c><p><b>Name:</b> {name}</p><p><b>Price:</b> {price}</p></div>",
    ],
)
def test_labels_name_the_fields_of_cards(card):
    assert fields(each(card)) == NAMED


def test_json_keys_name_the_fields_of_cards():
    data = {"items": [{"sku": n, "label": name, "cost": {"net": price}} for n, (name, price) in enumerate(GOODS)]}
    page = {"html": each("<div><h3>{name}</h3><span>{price}</span></div>"), "data": (data,)}
    assert fields(page) == [{"label": name, "cost.net": price} for name, price in GOODS]


def test_cards_in_lines_are_each_a_row():
    line = each('<div class="card"><h3>{name}</h3><span class="price">{price}</span></div>')
    rows = fields("".join(f'<div class="line">{line.replace("<h3>", f"<h3>{n} ")}</div>' for n in range(3)))
    assert (len(rows), rows[0]) == (9, {"title": "0 Copper kettle", "price": "12.50"})


def test_a_short_last_page_is_read_like_the_pages_before():
    card = "<li><h3>{name}</h3><span class=price>{price}</span></li>"
    pages = [f"<ul id=list>{each(card, goods)}</ul>" for goods in (GOODS, [("Ladle", "3.10")])]
    assert fields(*pages)[3:] == [{"title": "Ladle", "price": "3.10"}]


@pytest.mark.parametrize(
    "html",
    [
        "<ul>" + each("<li><a href=/{n}>{name}</a></li>") + "</ul>",
        f"<nav>{table(ROWS)}</nav>",
        "<ul>" + each("<li>A {name} is a thing that <a href=/{n}>no.{n}</a> kitchen should be without.</li>") + "</ul>",
        "<div><h1>Title</h1></div><div><p>Some text</p></div><div><a href=/>Home</a></div>",
        table(f"<tr>{'<td>12' * 7}" * 5, "<tr>" + "<th>Mo" * 7),
        "",
        "<div>" * 3000,
    ],
    ids=["menu", "navigation", "prose", "parts of a page", "calendar", "empty", "deep"],
)
def test_what_is_no_list_has_no_rows(html):
    assert fields(html) == []


def test_a_fold_belongs_to_its_row():
    opened = ROWS.replace("4.00", "4.00<tr><td colspan=2>Holds a pint.")
    assert fields(table(ROWS), table(opened)) == [NAMED[0], NAMED[1] | {"details": "Holds a pint."}, NAMED[2]]


def test_a_fold_in_an_item_belongs_to_it():
    items = each("<li><h3>{name}</h3><span class=price>{price}</span></li>")
    rows = fields(f"<ul>{items}</ul>", f"<ul>{items.replace('4.00</span>', '4.00</span><p>Holds a pint.</p>')}</ul>")
    assert [row.get("details") for row in rows] == [None, "Holds a pint.", None]


@pytest.mark.parametrize("panel", ['<div role="dialog">', "<div id=x>"])
def test_a_dialog_belongs_to_the_row_that_opened_it(panel):
    def clicked(name, price):
        html = f"<h1>Shop</h1>{table(ROWS)}{panel}<p>All about the {name}.</p><button>Close</button></div>"
        return {"html": html, "events": (Event("click", "Details", "button", context=f"{name} {price}"),)}

    rows = fields(*(clicked(*good) for good in GOODS))
    assert [row["details"] for row in rows] == [f"All about the {name}." for name, _ in GOODS]


def test_ids_outlast_counts_and_relative_dates():
    def ids(views, age):
        rows = each(f"<tr><td>{{name}}<td>{views}{{n}}<td>{age}<td>顶[{views}]")
        return [row.id for row in found("row", table(rows, "<tr><th>Name<th>Views<th>Age<th>Votes"))]

    assert ids(1, "1小时前") == ids(27, "2天前")
    assert len(set(ids(1, "1小时前"))) == 3


def test_rows_of_figures_are_told_apart_by_them():
    def ids(*days):
        return {row.id for row in found("row", table("".join(f"<tr><td>{day}<td>{day}.5" for day in days)))}

    assert len(ids(1, 2, 2)) == 3
    assert ids(1, 2) < ids(3, 1, 2)
