"""A page's own subject."""

import json

import pytest

from ajaxspider.page.exploration import Event
from ajaxspider.records.addresses import address_shape
from ajaxspider.records.lines import values_in
from tests.records.finding import SITE, found, site_records, tables_of

GOODS = [("Copper kettle", 1250), ("Enamel mug", 400), ("Bread knife", 990)]


def test_a_lone_page_gives_its_title_price_and_labelled_facts():
    html = """<div>Free shipping over $50</div><h1>Copper kettle</h1><p><s>$20.00</s> <b>$12.50</b></p>
      <p>Save $7.50</p><p>Colour: red</p><a href=/about>About us</a>"""
    [item] = found("item", html)
    assert item.fields == {"title": "Copper kettle", "price": "$12.50", "old_price": "$20.00", "Colour": "red"}


def test_what_a_page_declares_is_believed_unless_it_is_struck_out():
    def fields(shown):
        offer = {"price": 20, "priceCurrency": "USD", "availability": "https://schema.org/InStock"}
        product = json.dumps({"@graph": [{"@type": "Product", "name": "Kettle", "sku": "007", "offers": offer}]})
        return found("item", f'<script type="application/ld+json">{product}</script><h1>Kettle</h1>{shown}')[0].fields

    assert fields("") == {"title": "Kettle", "price": "20 USD", "sku": "007", "availability": "InStock"}
    assert fields("<del>$20.00</del> <b>$12.50</b>")["price"] == "$12.50"


def test_microdata_and_open_graph_declare_too():
    html = """<head><meta property="og:type" content="product"><meta property="product:price:amount" content="9.900">
      </head><div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Mug</h1>
      <meta itemprop="sku" content="M-1"></div>"""
    assert found("item", html)[0].fields == {"title": "Mug", "price": "9.90", "sku": "M-1"}


def test_a_page_that_is_only_a_list_has_no_subject():
    cards = "".join(f"<li><a href=/p/{cents}>{name}</a> <b>${cents}</b>" for name, cents in GOODS)
    assert (
        site_records("item", {f"/c/{n}": f"<h1>Shelf {n}</h1><p>Page {n} of 3</p><ul>{cards}</ul>" for n in range(3)})
        == []
    )


def test_cards_that_open_their_pages_by_script_are_joined_to_them():
    data = {"total": 4, "list": [{"id": n, "name": name, "pic": f"/i/{n}.jpg"} for n, (name, _) in enumerate(GOODS)]}
    cards = "".join(f"<div class=card><div>{name}</div><div>已售{cents / 100}万</div></div>" for name, cents in GOODS)
    pages = {"/": [{"html": cards, "data": (data,)}]}
    for n, (name, cents) in enumerate(GOODS[:2]):
        pages[f"/#/goods/{n}"] = f"<div class=title>{name}</div><div class=price>¥{cents / 100}</div>"
    first, _, last = tables_of(pages)["goods"]
    assert first == {
        "url": f"{SITE}/#/goods/0",
        "name": "Copper kettle",
        "price": 12.5,
        "price_currency": "¥",
        "已售": 125000,
        "image_url": f"{SITE}/i/0.jpg",
        "id": "0",
    }
    assert (last["name"], last["price"]) == ("Bread knife", None)


def test_a_dialog_that_a_fixed_column_opens_joins_the_row_that_it_names():
    rows = "".join(f"<tr><td>{name}<td>{cents}" for name, cents in GOODS)

    def clicked(name, cents):
        dialog = f"<div class=modal><div>Details</div><div><h3>{name}</h3><p>Weight: {cents} g</p></div></div>"
        return {"html": f"<table><tr><th>Name<th>Stock{rows}</table>{dialog}", "events": (Event("click", "View", "a"),)}

    [table] = tables_of({"/": [clicked(*good) for good in GOODS]}).values()
    assert table == [{"url": f"{SITE}/", "Name": name, "Stock": cents, "Weight": f"{cents} g"} for name, cents in GOODS]


def test_the_text_of_each_tab_is_a_field():
    def states(name):
        tabs = [(f"All about the {name}, in a sentence that is long enough.", ())]
        tabs += [(f"How to care for the {name}, in another sentence that is as long.", (Event("click", "Care", "a"),))]
        return [{"html": f"<h1>{name}</h1><div class=pane>{text}</div>", "events": events} for text, events in tabs]

    [rows] = tables_of({f"/p/{cents}": states(name) for name, cents in GOODS}).values()
    assert [rows[0][name][:11] for name in ("pane", "Care")] == ["All about t", "How to care"]


def test_raised_cents_are_part_of_the_price():
    html = "<h1>Kettle</h1><p><span>From</span> <span>$<b>1,646</b><sup>99</sup></span></p>"
    assert found("item", html)[0].fields["price"] == "$1,646.99"


def test_a_dialog_with_a_table_of_labels_gives_columns_and_no_rows_though_it_stays_in_the_markup():
    def state(goods, opened, label):
        rows = "".join(f"<tr><td>{name}<td>{cents}" for name, cents in goods)
        facts = {"Maker": f"{opened[0]} & Co", "Weight": f"{opened[1]} g", "Code": f"0{opened[1]}"}
        sheet = "".join(f"<tr><td>{name}<td>{value}" for name, value in facts.items())
        html = f"<table><tr><th>Name<th>Stock{rows}</table><div role=dialog><table>{sheet}</table></div>"
        return {"html": html, "events": (Event("click", label, "a", context=opened[0] * (label == "View")),)}

    later = [("Oak ladle", 310), ("Iron pan", 770)]
    states = [*(state(GOODS, good, "View") for good in GOODS), state(later, GOODS[-1], "Next")]
    tables = tables_of({"/": [*states, *(state(later, good, "View") for good in later)]})
    assert [(row["Name"], row["Code"]) for row in tables.pop("rows")] == [(it, f"0{n}") for it, n in GOODS + later]
    assert tables == {}


def test_a_name_in_microdata_is_not_the_address_of_its_link():
    html = """<div itemscope itemtype="https://schema.org/BlogPosting"><h1 itemprop=headline>Tides</h1><p>Rubric: Sea
      <p>Place: Kiel<p itemprop=author itemscope>Author: <a itemprop=name href=/people/1>Ann</a></div>"""
    assert found("item", html)[0].author == "Ann"


def test_the_label_of_an_empty_field_takes_no_other_label_for_its_value():
    form = "<div><label for=a>Due</label><input id=a><label for=b>Start</label><input id=b></div>"
    [item] = found("item", f"<h1>Kettle</h1><p>$12.50</p>{form}")
    assert "Due" not in item.fields


def test_pages_of_one_script_are_alike_by_the_names_of_their_ids():
    shapes = [address_shape(f"http://site.test/?view=a&{query}") for query in ("task=1", "task=2&page=3", "project=1")]
    assert shapes[0] == shapes[1] != shapes[2]


@pytest.mark.parametrize("line", ["作者： 来源：日报 点击：12", "来源：日报 作者： 点击：12"])
def test_a_label_with_no_value_does_not_take_the_next(line):
    assert values_in(line) == ["来源：日报", "点击：12"]
