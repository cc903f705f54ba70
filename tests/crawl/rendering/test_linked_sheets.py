"""A page without scripts gets the browser only if its linked style sheets change its text."""

import pytest

from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from ajaxspider.page.styled_text import restyles, text_selectors
from tests.support.server import Answer

BODY = "<nav><ul class=more><li>Shops</ul></nav><p class=gone>Sold out<p hidden class=note>Later<p class=price>12<hr>"


@pytest.mark.parametrize(
    ("sheet", "changes"),
    [
        (".gone { display: none }", True),
        (".price { text-decoration: line-through }", True),
        ('.price::before { content: "$" }', True),
        (".gone { color: red }", False),
        (".absent, hr, script, template { display: none }", False),
        (".more, [hidden] { display: none }", False),
        ("@media print { .gone { display: none } }", False),
        ('.price::after { content: "" }', False),
    ],
)
def test_the_rules_that_change_a_pages_text(sheet, changes):
    document = Document("http://a.test/", PageReply(200, (), BODY.encode()))
    assert restyles(document, text_selectors(sheet)) is changes


def shop(server, sheet):
    links = "".join(f"<a href=/tea/{name}>{name}</a> " for name in "abcdefgh")
    server["/"] = f"<link rel=stylesheet href=/site.css><h1>Teas</h1>{links}"
    server["/tea/*"] = lambda seen: f"<link rel=stylesheet href=/site.css><h1>Tea {seen.path[-1]}</h1>{BODY}"
    server["/site.css"] = Answer(sheet, "text/css")


@pytest.mark.browser
def test_what_a_linked_sheet_hides_is_kept_apart(project, server):
    shop(server, ".gone { display: none }")
    teas = [item for item in project.crawl(server.url).items if "/tea/" in item["url"]]
    assert len(teas) == 8
    assert all("Sold out" in item["hidden_text"] and "Sold out" not in item["text"] for item in teas)


def test_a_sheet_that_changes_no_text_costs_one_request_and_no_browser(project, server):
    shop(server, ".gone { color: red }")
    run = project.crawl(server.url)
    assert [item["stop_reason"] for item in run.items] == ["served"] * 9
    assert "Not rendered" not in run.log
    assert [seen.path for seen in server.seen].count("/site.css") == 1
