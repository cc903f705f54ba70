"""Which rows of a list get their address from their data, and which have to be clicked."""

import pytest

from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.session.row_addresses import RowAddresses
from ajaxspider.explorer.session.row_facts import RowFacts
from ajaxspider.page.control import Control, Kind
from ajaxspider.page.document import Document
from ajaxspider.page.dom import Node
from ajaxspider.page.http import Exchange, PageReply, PageRequest
from tests.support.long_lists import Shop, mark

SITE = "http://shop.test"
KIND = Kind("div", "click", "other")
ROWS = [{"id": 500 + 7 * n, "name": f"{mark('lamp', n)} lamp", "price": 100 + n, "type": "lamp"} for n in range(40)]


def card(*texts, attributes=""):
    node = Node("div", attributes)
    node.children += texts
    return node


def cards(rows):
    return [card(row["name"], str(row["price"])) for row in rows]


def go_through(nodes, leads_to, rows=()):
    """Returns the addresses that the crawl gets, by row, and the rows that were clicked."""
    document = Document(SITE, PageReply(200, (), b"<p>Shop"))
    facts = RowFacts(document, [Exchange(PageRequest(SITE, "data"), None, 0, data={"data": {"list": list(rows)}})])
    addresses, clicked = RowAddresses(facts.has_few_values), {}
    actions = [
        Action(ControlKey("div", "click", str(n), "", 0), Control(n, "click", "div", "div"), KIND)
        for n in range(len(nodes))
    ]
    while actions:
        number = (action := actions.pop(0)).control.node
        if not addresses.make(action, known := facts.of(nodes[number])):
            clicked[number] = leads_to(number)
            actions += addresses.learn(KIND, known, clicked[number])
    found = clicked | {action.control.node: url for action, url in addresses.made()}
    return [found[number] for number in range(len(nodes))], sorted(clicked)


@pytest.mark.parametrize(
    "address",
    [
        lambda row: f"{SITE}/#/goods/{row['id']}",
        lambda row: f"{SITE}/item-{row['id']}.html?price={row['price']}&from=list",
        lambda row: f"{SITE}/{row['type']}/{row['name'].replace(' ', '%20')}",
    ],
)
def test_three_rows_and_the_probes_are_clicked(address):
    found, clicked = go_through(cards(ROWS), lambda number: address(ROWS[number]), ROWS)
    assert found == list(map(address, ROWS))
    assert clicked == [0, 1, 2, 10, 18, 34]


def test_a_field_may_hold_the_whole_path():
    rows = [row | {"link": {"to": "/a" * (1 + row["id"] % 3) + f"/{row['id']}x"}} for row in ROWS]
    found, clicked = go_through(cards(rows), lambda number: SITE + rows[number]["link"]["to"], rows)
    assert (found, len(clicked)) == ([SITE + row["link"]["to"] for row in rows], 6)


@pytest.mark.parametrize(("attribute", "clicks"), [(' data-key="k{}"', 6), (" onclick=\"open('k{}', 1)\"", 10)])
def test_an_attribute_serves_where_there_is_no_data(attribute, clicks):
    """A handler as a whole is a fact too, and it takes eight rows to show that it has many values."""
    nodes = [card("A lamp", attributes=attribute.format(number)) for number in range(40)]
    found, clicked = go_through(nodes, f"{SITE}/p/k{{}}".format)
    assert (found, len(clicked)) == ([f"{SITE}/p/k{number}" for number in range(40)], clicks)


@pytest.mark.parametrize("odd", [{"type": "film"}, {"video": "v1"}])
def test_a_row_of_another_sort_is_clicked(odd):
    rows = [row | odd if number == 25 else row for number, row in enumerate(ROWS)]
    wanted = [f"{SITE}/{'watch' if number == 25 else 'goods'}/{row['id']}" for number, row in enumerate(rows)]
    found, clicked = go_through(cards(rows), wanted.__getitem__, rows)
    assert (found, len(clicked)) == (wanted, 7)


def test_a_card_that_is_not_in_the_data_is_clicked_though_it_shares_a_price():
    nodes = [*cards(ROWS[:5]), card("Our sale", str(ROWS[30]["price"])), *cards(ROWS[5:])]
    wanted = [f"{SITE}/goods/{row['id']}" for row in ROWS]
    wanted.insert(5, f"{SITE}/sale")
    assert go_through(nodes, wanted.__getitem__, ROWS)[0] == wanted


def test_rows_that_look_the_same_are_clicked():
    rows = [row | {"name": "A plain lamp", "price": 999} if n in (5, 6) else row for n, row in enumerate(ROWS)]
    wanted = [f"{SITE}/goods/{row['id']}" for row in rows]
    found, clicked = go_through(cards(rows), wanted.__getitem__, rows)
    assert found == wanted
    assert {5, 6} <= set(clicked)


def test_a_probe_that_leads_elsewhere_has_the_spared_rows_clicked():
    wanted = [f"{SITE}/{'goods' if number < 7 else 'old'}/{row['id']}" for number, row in enumerate(ROWS)]
    assert go_through(cards(ROWS), wanted.__getitem__, ROWS)[0] == wanted


def test_an_address_that_no_fact_gives_is_always_clicked():
    assert go_through(cards(ROWS), lambda number: f"{SITE}/{mark('x', number)}", ROWS)[1] == list(range(40))


@pytest.mark.browser
@pytest.mark.parametrize("by_hash", [True, False])
def test_a_shop_gives_each_product_under_its_address_for_few_more_requests_than_a_readers(project, server, by_hash):
    shop = Shop(server, 40, by_hash)
    run = project.crawl(server.url, CONCURRENT_REQUESTS_PER_DOMAIN=2)
    pages = {item["url"].removeprefix(server.url).lstrip("/#"): item["text"] for item in run.items}
    for number in range(40):
        assert mark("about", number) in pages[f"{'kit' if number == 22 else 'product'}/{7000 + 3 * number}"], run.log
    assert "No such thing" not in run.text
    assert len(server.seen) <= 1.5 * shop.needs
    assert "40 of the 40 rows that the site states" in run.log
