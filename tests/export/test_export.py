import csv
import subprocess
import sys
import tracemalloc
from datetime import UTC, datetime

import pytest

from ajaxspider.export.formats import csv_lines
from ajaxspider.export.rows import PAGE_COLUMNS, page_rows
from ajaxspider.export.texts import Texts
from ajaxspider.store.reading import Selection, reading
from tests.support.databases import empty_store, postgresql
from tests.support.filling import command, each_store, json_rows, stored

__all__ = ["command", "each_store", "empty_store", "postgresql", "stored"]


@pytest.fixture
def store(each_store):
    each_store.page("http://x.example/a", "正文\n+1\n+1", "=第二页", "第三页", "=第二页", title="标题")
    each_store.page("http://y.example/../b", "other")
    each_store.record("Post", "1", url="http://x.example/a", title="标题", votes=-3)
    each_store.record("Comment", "1", post_url="http://y.example/b", text="@沙发")
    return each_store


def test_rows_per_page_state_and_record(store, command):
    def export(*arguments):
        return json_rows(command(store.url, "export", *arguments))

    assert [(row["title"], row["text"]) for row in export()] == [
        ("标题", "正文\n+1\n+1\n=第二页\n第三页"),
        ("", "other"),
    ]
    states = export("--per", "state", "--host", "x.example")
    assert [row["state"] for row in states] == [0, 1, 2, 3]
    assert (states[2]["text"], states[2]["events"]) == ("第三页", ['click "next" ×2'])
    assert [row["_type"] for row in export("--per", "record")] == ["Post", "Comment"]
    assert [row["votes"] for row in export("--type", "Post")] == [-3]
    assert [row["text"] for row in export("--per", "record", "--host", "y.example")] == ["@沙发"]


def test_since_gives_what_a_later_crawl_added(store, command):
    store.backdate(datetime(2020, 1, 1, tzinfo=UTC))
    store.begin_run()
    store.page("http://x.example/a", "正文\n+1\n+1", "新评论\n=第二页", "第三页")
    store.record("Post", "1", url="http://x.example/a", title="标题", votes=-3)
    store.record("Comment", "2", text="新评论")
    found = {
        per: [row["text"] for row in json_rows(command(store.url, "export", "--since", "1d", "--per", per))]
        for per in ("page", "state", "record")
    }
    assert found == {"page": ["新评论"], "state": ["新评论\n=第二页"], "record": ["新评论"]}


def test_files(store, command, tmp_path):
    assert command(store.url, "export", "--per", "record", "-o", "new/r.CSV").log == "Exported 2 records to new/r.CSV\n"
    with (tmp_path / "new/r.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["votes"], row["text"]) for row in csv.DictReader(file)] == [("-3", ""), ("", "'@沙发")]
    command(store.url, "export", "-o", "all.md")
    assert (tmp_path / "all.md").read_text().startswith("# 标题\n\n- url: <http://x.example/a>\n")
    for per, files in {"page": 2, "state": 5, "record": 2}.items():
        for _ in range(2):
            command(store.url, "export", "--format", "markdown", "--per", per, "-o", per)
        assert [path.suffix for path in (tmp_path / per).iterdir()] == [".md"] * files


def test_memory_does_not_grow_with_the_store(stored):
    def peak(pages):
        for number in pages:
            stored.page(f"http://x.example/{number}", *(f"{index} " + "字" * 2000 for index in range(50)))
        with reading(stored.url) as connection:
            tracemalloc.start()
            characters = sum(
                map(
                    len,
                    csv_lines(
                        page_rows(connection, Selection(), Texts(connection, Selection(), False, False)), PAGE_COLUMNS
                    ),
                )
            )
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert characters > pages.stop * 100_000
        return most

    assert peak(range(10)) * 1.5 > peak(range(10, 50))


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["export", "-o", "a.docx"], 1, "Cannot tell the format of a.docx"),
        (["export", "-o", "store.db", "--format", "csv"], 1, "it is the store itself"),
        (["export", "-o", "store.db/a.csv"], 1, "Cannot write store.db/a.csv"),
        (["export", "--type", "Pots"], 1, "no records of type 'Pots'; it has Post"),
        (["export", "--type", "Post", "--per", "page"], 2, "--type goes with --per record"),
        (["export", "--since", "May"], 2, "'May' is not a time"),
        (["export", "--since", "9" * 30 + "d"], 2, "is not a time"),
        (["export", "--host", "["], 2, "is not a host name"),
        (["export", "a.csv"], 2, "unrecognized arguments: a.csv"),
        (["report", "-o", "."], 1, "it is a folder"),
        (["report", "--host", "z.example"], 1, "no pages to report on"),
        (["search"], 2, "give the words"),
        (["search", "a", "--jsno"], 2, "unrecognized arguments: --jsno"),
        (["search", "a", "-n", "0"], 2, "at least 1"),
    ],
)
def test_mistakes_are_named_and_leave_no_file(stored, command, tmp_path, arguments, code, cause):
    stored.page("http://x.example/a", "text")
    stored.record("Post", "1")
    run = command(stored.url, *arguments)
    assert (run.code, run.out) == (code, "")
    assert cause in run.log.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir() if not path.name.startswith("store.db")] == []


@pytest.mark.parametrize("arguments", [["search", "a"], ["export"], ["report"]])
def test_help_and_a_store_without_content(stored, command, tmp_path, arguments):
    assert "--crawl NAME" in command(stored.url, arguments[0], "--help").out
    (tmp_path / "notes.db").write_text("These are notes, and not a database.")
    causes = {stored.url: "is empty", "sqlite:///missing.db": "no store at", "sqlite:///notes.db": "not a database"}
    for url, cause in causes.items():
        run = command(url, *arguments)
        assert (run.code, run.log.count("\n")) == (1, 1)
        assert cause in run.log
    assert not (tmp_path / "missing.db").exists()


def test_a_closed_pipe_is_no_error(stored, project):
    stored.page("http://x.example/a", *(f"{number} " + "字" * 1000 for number in range(500)))
    arguments = [sys.executable, "-m", "scrapy", "export", "--per=state", f"--set=AJAX_STORE={stored.url}"]
    environment = project.environment | {"PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert "字字".encode() in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
