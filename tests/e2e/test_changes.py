"""scrapy export --changes over several runs of one crawl."""

import json
import re
import zlib
from base64 import b64decode

import pytest
from lxml import etree

from tests.support.filling import command, json_rows
from tests.support.server import Answer, page

__all__ = ["command"]
pytest_plugins = ["tests.support.databases"]

NAMES = ["Copper kettle", "Enamel mug", "Bread knife", "Oak ladle", "Iron pan", "Glass jug", "Salt mill", "Egg cup"]


class Shop:
    """Its list has pages of four, and says which shelf each product is on. A product's page has reviews."""

    def __init__(self, server):
        self.goods = {number: self.product(number) for number in range(7)}
        self.broken, self.views = set(), 0
        server["/"] = server["/p/*"] = self.answer

    def product(self, number):
        reviews = {5000 + 10 * number + n: f"Review {'abc'[n]} of the {NAMES[number]} is here." for n in range(3)}
        return {"price": 10 + number, "reviews": reviews}

    def answer(self, seen):
        self.views += 1
        number = int(seen.query.get("page", 1) if seen.path == "/" else seen.path[3:])
        if (seen.path[:2], number) in self.broken:
            return Answer("Sorry", status=500)
        if seen.path == "/":
            entries = "".join(
                f"<li><a href=/p/{n}>{NAMES[n]}</a><p>Shelf: {'ABCDEFGH'[n]}</p><p>{self.views + n} views</p>"
                for n in list(self.goods)[4 * number - 4 : 4 * number]
            )
            return page(f"<h1>Shop</h1><ul class=goods>{entries}</ul><a href=/?page=2>Next</a>")
        if number not in self.goods:
            return Answer("Not found", status=404)
        reviews = "".join(
            f"<div class=review id=comment-{n}><b class=author>Ann{n % 10}</b> <i>2026-03-01 08:30</i>"
            f"<p>{text}</p></div>"
            for n, text in self.goods[number]["reviews"].items()
        )
        return page(f"<h1>{NAMES[number]}</h1><p class=price>${self.goods[number]['price']}.50</p>{reviews}")


@pytest.mark.commands
def test_each_run_tells_what_it_added_edited_and_removed(project, server, command, empty_store, tmp_path):
    shop = Shop(server)

    def crawl():
        run = project.crawl(
            server.url, "-a", "ajax=off", AJAX_STORE=empty_store, AJAX_RECORDS=True, RETRY_ENABLED=False
        )
        assert run.code == 0, run.log
        return run.log

    def export(*options):
        return json_rows(command(empty_store, "export", *options))

    def told(field, *options):
        return sorted((row["change"], row[field], row.get("old")) for row in export("--changes", *options))

    crawl()
    assert told("title", "--table", "items") == sorted(("added", name, None) for name in NAMES[:7])

    shop.goods[1]["price"] = 5
    shop.goods[7] = shop.product(7)
    del shop.goods[2], shop.goods[0]["reviews"][5000]
    shop.goods[0]["reviews"][5001] = "On second thoughts, it leaks."
    shop.broken = {("/p", 3)}
    assert "table items: 1 added, 1 edited, 1 removed" in crawl()
    second = [("added", NAMES[7], None), ("edited", NAMES[1], {"price": 11.5}), ("removed", NAMES[2], None)]
    assert told("title", "--table", "items") == second
    assert [it for it in told("body", "--type", "post") if it[0] != "added"] == [
        ("edited", "On second thoughts, it leaks.", {"body": f"Review b of the {NAMES[0]} is here."}),
        ("removed", f"Review a of the {NAMES[0]} is here.", None),
    ]
    assert ("edited", f"{server.url.rstrip('/')}/p/1") in [it[:2] for it in told("url")]
    table = {row["title"]: row["Shelf"] for row in export("--table", "items")}
    assert sorted(table) == sorted(NAMES[number] for number in shop.goods)
    assert f"Review a of the {NAMES[0]}" not in json.dumps(export("--type", "post") + export("--table", "posts"))
    feed = etree.fromstring(command(empty_store, "export", "--changes", "--tables", "--format", "atom").out.encode())
    assert "price: 11.5 → 5.5" in [it.text for it in feed.iterfind("{*}entry/{*}content")]
    assert command(empty_store, "export", "--changes", "--tables", "-o", "changes.xlsx").code == 0
    assert command(empty_store, "report", "-o", "report.html").code == 0
    packed = re.search(r'id="overview">([^<]*)', (tmp_path / "report.html").read_text("utf-8"))[1]
    assert re.search(r'"price",\s?"11.5",\s?"5.5"', zlib.decompress(b64decode(packed)).decode())

    # A product moves to the list's second page, which fails. Nothing says that it is gone.
    shop.goods = {number: shop.goods[number] for number in (7, 0, 1, 3, 4, 5, 6)}
    shop.broken = {("/", 2)}
    crawl()
    assert told("title", "--table", "items") == []
    assert sorted(row["title"] for row in export("--table", "items")) == sorted(table)

    shop.goods[2], shop.broken = shop.product(2), set()
    crawl()
    assert told("title", "--table", "items") == [("added", NAMES[2], None)]
    assert len(export("--changes", "--table", "items", "--since", "1d")) == 7 + len(second) + 1
    assert len(export("--table", "items")) == 8
