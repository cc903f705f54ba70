"""XLSX, Parquet and raw CSV, and the options and fields that go with every format."""

import csv
import io
from datetime import UTC, datetime
from pathlib import Path

import pytest
from openpyxl import load_workbook
from pyarrow.parquet import read_table

from ajaxspider.export import tables
from ajaxspider.store.database import writing
from ajaxspider.store.files import Offer, add_files
from tests.support.filling import command, each_store, json_rows, stored

__all__ = ["command", "each_store", "stored"]
pytest_plugins = ["tests.support.databases"]

TEXTS = ["=1+1", "-5", "007", "110101199003071234", "http://a.test/", "天涯\n博客"]


def test_xlsx_keeps_text_as_text_and_goes_on_in_rows_and_sheets(stored, command, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_SHEET_ROWS", 7)
    for text in [*TEXTS, "长" * 40_000]:
        stored.record("item", text, text=text, id=4_900_123_456_789_012_345, votes=3)
    assert command(stored.url, "export", "--per", "record", "-o", "a.xlsx").code == 0
    rows = [row for sheet in load_workbook(tmp_path / "a.xlsx") for row in sheet.iter_rows(min_row=2)]
    assert [row[0].value for row in rows] == [*TEXTS, "长" * 32_000, "长" * 8000]
    assert {(row[0].data_type, row[1].value, row[2].value) for row in rows} == {("s", "4900123456789012345", 3)}


def test_parquet_keeps_types(stored, command, tmp_path):
    stored.record("item", "1", votes=3, price=1, tags=["a"], mixed=1, nested={"a": 1}, big=2**70)
    stored.record("item", "2", price=1.5, tags=[], mixed="天")
    stored.page("http://a.test/", "one", "two")
    command(stored.url, "export", "--per", "record", "-o", "a.parquet")
    first, second = read_table(tmp_path / "a.parquet").to_pylist()
    assert list(first.values())[:6] == [3, 1.0, ["a"], "1", '{"a": 1}', str(2**70)]
    assert list(second.values())[:6] == [None, 1.5, [], "天", None, None]
    assert first["_first_seen"] <= datetime.now(UTC)
    command(stored.url, "export", "--per", "state", "-o", "a.parquet")
    assert read_table(tmp_path / "a.parquet")["text"].to_pylist() == ["one", "two"]


def test_raw_csv_has_each_value_as_stored_and_found_fields_are_columns(stored, command):
    for text in [*TEXTS, "长" * 40_000]:
        stored.record("row", text, kind="row", url="u", author=None, date_text=None, fields={"名称": text, "url": "v"})
    rows = list(
        csv.DictReader(io.StringIO(command(stored.url, "export", "--type", "row", "--format=csv", "--raw").out))
    )
    assert [row["名称"] for row in rows] == [*TEXTS, "长" * 40_000]
    assert list(rows[0])[:5] == ["kind", "url", "名称", "fields.url", "_type"]


def test_added_is_what_each_crawls_latest_run_added(each_store, command):
    store = each_store
    store.page("http://a.test/", "old")
    store.page("http://a.test/same", "same")
    store.record("item", "old", text="old")
    store.begin_run()
    store.page("http://a.test/", "new\nold")
    store.record("item", "old", text="edited")
    store.record("item", "new", text="new")
    store.begin_run("other")
    store.page("http://b.test/", "first run")
    assert [row["text"] for row in json_rows(command(store.url, "export", "--added"))] == ["new", "first run"]
    assert [row["text"] for row in json_rows(command(store.url, "export", "--added", "--per=record"))] == ["new"]
    changes = json_rows(command(store.url, "status", "--json"))[0]["changes"]
    assert [list(counts.values()) for counts in changes.values()] == [[0, 1, 0], [1, 1, 0]]


def test_searches_and_files_are_fields_only_where_there_are_any(each_store, command):
    store, page, file = each_store, "http://a.test/", "http://a.test/a.pdf"
    store.page(file, "in the file")
    assert "files" not in command(store.url, "export", "--format=csv").out
    store.page(page, "results", search={"keyword": "环保"})
    with writing(store.engine) as connection:
        add_files(connection, store.crawl_id, [Offer(page, file, "附件")] * 2)
    more = [dict(list(row.items())[7:]) for row in json_rows(command(store.url, "export"))]
    assert more == [{"offered_by": [page]}, {"search": {"keyword": "环保"}, "files": [file]}]
    assert '"search","files","offered_by"' in command(store.url, "export", "--format=csv").out


@pytest.mark.parametrize("arguments", [["--format=xlsx"], ["--raw"], ["--main", "--per=record"]])
def test_options_that_do_not_go_together_are_refused(stored, command, arguments):
    run = command(stored.url, "export", *arguments)
    assert (run.code, run.out) == (2, "")


@pytest.mark.parametrize("name", ["export", "search", "status", "report"])
def test_no_line_of_help_is_taken_for_a_heading(stored, command, monkeypatch, name):
    """Scrapy underlines any line that ends in a colon."""
    for width in range(50, 130, 7):
        monkeypatch.setenv("COLUMNS", str(width))
        own_options = command(stored.url, name, "--help").out.partition("Global Options")[0]
        assert own_options.count("\n===") == 2


def test_xlsx_refuses_more_columns_than_a_sheet_has(stored, command, tmp_path):
    stored.record("item", "1", **{f"c{number}": number for number in range(tables.MAX_SHEET_COLUMNS)})
    run = command(stored.url, "export", "--per", "record", "-o", "a.xlsx")
    assert (run.code, "A sheet cannot hold" in run.log, (tmp_path / "a.xlsx").exists()) == (1, True, False)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_xlsx_on_a_full_disk_is_an_error_of_one_line(stored, project):
    stored.record("item", "1", text="one")
    run = project.scrapy("export", "--per", "record", "--format", "xlsx", "-o", "/dev/full", AJAX_STORE=stored.url)
    assert (run.code, len(run.log.splitlines()), "No space left" in run.log) == (1, 1, True), run.log
