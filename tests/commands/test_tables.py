"""scrapy tables, and the export of tables."""

import csv
import io
import json
from datetime import datetime

import pytest
from openpyxl import load_workbook
from pyarrow.parquet import read_table

from ajaxspider.tasks.format import parse_task
from tests.records.finding import SITE
from tests.records.sample_sites import SITES
from tests.support.filling import Stored, command, json_rows, stored

__all__ = ["command", "stored"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    filled = Stored(f"sqlite:///{tmp_path_factory.mktemp('tables')}/store.db")
    for name in ("job_board", "japanese_flats"):
        for path, html in list(SITES[name]()[0].items())[:-1]:
            filled.served(SITE + path, html)
    filled.engine.dispose()
    return filled.url


def test_each_table_is_shown_with_a_sample_and_how_complete_it_is(store, command):
    out = command(store, "tables").out
    assert "job: 12 rows; 12 of the 12 that the site states; the pages of 1 were not read" in out
    assert any(line.split()[:3] == ["Posted", "date", "2026-02-20"] for line in out.splitlines())
    [told] = json_rows(command(store, "tables", "--json"))
    assert [(it["name"], it["rows"], it["stated"]) for it in told] == [("job", 12, 12), ("chintai", 10, 10)]
    assert list(json_rows(command(store, "export", "--table", "job"))[0]) == told[0]["columns"]


def test_a_workbook_has_a_sheet_for_each_table_with_numbers_and_dates(store, command, tmp_path):
    assert command(store, "export", "--tables", "-o", "site.xlsx").code == 0
    book = load_workbook(tmp_path / "site.xlsx")
    head, first, *_ = book["chintai"].values
    row = dict(zip(head, first, strict=True))
    assert (book.sheetnames, type(row["賃料"]), row["入居日"]) == (["job", "chintai"], int, datetime(2026, 1, 15))


def test_a_folder_has_a_file_for_each_table(store, command, tmp_path):
    for options in ((), ("--format", "parquet"), ("--format", "markdown")):
        assert command(store, "export", "--tables", "-o", "out", *options).code == 0
    assert len(list(csv.DictReader(io.StringIO((tmp_path / "out/job.csv").read_text("utf-8-sig"))))) == 12
    assert str(read_table(tmp_path / "out/job.parquet").schema.field("Posted").type) == "date32[day]"
    assert (tmp_path / "out/job.md").read_text().startswith("| url | Position |")


def test_the_printed_task_changes_nothing_until_it_is_edited(store, command, tmp_path):
    task, before = command(store, "tables", "--print-task").out, command(store, "export", "--table", "job").out
    assert list(parse_task(task).tables) == ["job", "chintai"]
    (tmp_path / "mine.toml").write_text(task)
    assert command(store, "export", "--table", "job", "--task", "mine.toml").out == before
    edited = task.replace('name = "Salary"', 'name = "pay"').replace('name = "url"', "drop = true")
    (tmp_path / "mine.toml").write_text(edited + "\n[tables.jbo]\n")
    run = command(store, "export", "--table", "job", "--task", "mine.toml")
    assert list(json_rows(run)[0])[:3] == ["Position", "pay", "pay_currency"]
    assert "no table 'jbo'" in run.log


def test_a_tasks_own_records_get_types_too(stored, command):
    for number, price in enumerate(("1.299,00 €", "5,50 €")):
        stored.record("offer", str(number), url=f"{SITE}/a/", price=price, code=f"0{number}", image_url="i.png")
    row = json_rows(command(stored.url, "export", "--table", "offer"))[0]
    assert row == {
        "url": f"{SITE}/a/",
        "price": 1299,
        "price_currency": "€",
        "code": "00",
        "image_url": f"{SITE}/a/i.png",
    }


def test_crawled_text_stays_text_and_a_negative_number_a_number(stored, command):
    cells = ["-3.5", "=1+1", "\x1b[31mred", "a | b"]
    stored.served(
        SITE, f"<table><tr><th>No<th>Low{''.join(f'<tr><td>x{n}<td>{it}' for n, it in enumerate(cells))}</table>"
    )
    lines = csv.DictReader(io.StringIO(command(stored.url, "export", "--table", "rows", "--format", "csv").out))
    assert [line["Low"] for line in lines][:2] == ["-3.5", "'=1+1"]
    assert "\x1b" not in command(stored.url, "tables").out
    assert "| a \\| b |" in command(stored.url, "export", "--table", "rows", "--format", "markdown").out
    assert json.loads(command(stored.url, "tables", "--json").out)[0]["rows"] == 4


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        (("--table", "jobs"), "there are job, chintai"),
        (("--tables",), "add -o site.xlsx"),
        (("--tables", "-o", "all.csv"), "a workbook or a folder"),
        (("--table", "job", "--main"), "leave out --per"),
        (("--table", "job", "--task", "none"), "no task 'none'"),
        (("--as-written",), "go with --table"),
    ],
)
def test_a_mistake_is_named(store, command, options, saying):
    run = command(store, "export", *options)
    assert (run.code > 0, saying in run.log) == (True, True)
