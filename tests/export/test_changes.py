"""What a second run changed in a table, with no crawl."""

from contextlib import closing
from datetime import UTC, datetime

import pytest

from ajaxspider.crawl.storing.comparing import Comparison
from ajaxspider.crawl.storing.found import page_of
from ajaxspider.records.finder import SiteRecords
from ajaxspider.store.reading import Selection
from ajaxspider.store.snapshots import stored_pages
from tests.records.whole_sites.shops import goods
from tests.support.filling import command, json_rows, stored

__all__ = ["command", "stored"]


def compare(stored, is_baseline):
    with closing(SiteRecords()) as site:
        with stored.engine.connect() as connection:
            for page in stored_pages(connection, Selection()):
                site.add(page_of(connection, page))
            history = Comparison(connection, stored.crawl_id, site, is_baseline).run()
        history.write(stored.engine, datetime.now(UTC))


def run_twice(stored, first, second):
    """Each has the markup below the price, by a product's number."""
    for extras in (first, second):
        for n in range(8):
            html = f"<h1>{goods(n)}</h1><p class=price>${n + 10}.50</p>{extras(n)}<p>Shelf: {'ABCDEFGH'[n]}</p>"
            stored.served(f"http://shop.test/goods/{n}", html)
        if extras is first:
            stored.begin_run()
        compare(stored, is_baseline=extras is first)


def badge(n):
    return "<p class=stock>Sold out</p>" * (n == 2)


def status(n):
    return f"<p class=stock>{'Sold out' if n == 2 else 'In stock'}</p>"


@pytest.mark.parametrize(
    ("first", "second", "old"),
    [
        (lambda n: "", badge, None),
        (badge, lambda n: "", "Sold out"),
        (lambda n: status(0), status, "In stock"),
        (status, lambda n: status(0), "Sold out"),
    ],
)
def test_a_status_that_only_one_run_has_a_column_for_is_an_edit(stored, command, first, second, old):
    run_twice(stored, first, second)
    rows = json_rows(command(stored.url, "export", "--changes", "--table", "goods"))
    assert [(row["title"], row["old"]) for row in rows] == [(goods(2), {"stock": old})]


@pytest.mark.parametrize("written", ["{},5", "{} May 2026"])
def test_a_column_that_gets_another_type_edits_only_the_rows_that_changed(stored, command, written):
    def plain(n):
        return f"<p>Next: {written.format(n + 1)}</p>"

    run_twice(stored, plain, lambda n: f"<p>Next: {n} or {n + 1}, on request</p>" if n < 3 else plain(n))
    rows = json_rows(command(stored.url, "export", "--changes", "--table", "goods"))
    assert [row["title"] for row in rows] == [goods(n) for n in range(3)]


def test_a_run_that_changed_nothing_writes_an_empty_message(stored, command, tmp_path):
    (tmp_path / "changes.md").write_text("Yesterday's")
    run_twice(stored, status, lambda n: status(n))
    assert command(stored.url, "export", "--changes", "--tables", "-o", "changes.md").code == 0
    assert (tmp_path / "changes.md").read_text() == ""
