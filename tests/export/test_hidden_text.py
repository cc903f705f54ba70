"""Text that no reader can bring up reaches the item, the store and the exports, in a field of its own."""

import csv

from tests.support.filling import command, json_rows
from tests.support.server import page

__all__ = ["command"]


def test_hidden_text_is_kept_apart_all_the_way(project, server, command, tmp_path):
    server["/"] = page("<h1>Tea</h1><p>In stock<p style='display:none'>Sold out")
    store = f"sqlite:///{tmp_path}/hidden.db"
    rows = project.crawl(server.url, AJAX="off", AJAX_STORE=store).items
    rows += [row for per in ("page", "state") for row in json_rows(command(store, "export", "--per", per))]
    rows += csv.DictReader(command(store, "export", "--format", "csv", "--raw").out.splitlines(keepends=True))
    assert [(row["text"], row["hidden_text"]) for row in rows] == [("Tea\nIn stock", "Sold out")] * 4
    assert "Sold out" not in command(store, "export", "--main").out + command(store, "export", "--format=markdown").out
