import csv
import io
import json

import pytest
from lxml import html
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from ajaxspider.errors import AjaxError
from ajaxspider.export.files import file_name, write_file, write_folder
from ajaxspider.export.formats import csv_lines, json_lines, markdown
from ajaxspider.export.tables import Sheet, write_workbook


def through_csv(rows, columns):
    text = "".join(csv_lines(rows, columns))
    assert text.encode().startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\n=1", "＝1", "\u3000=1"])
def test_a_cell_never_becomes_a_formula(text):
    assert through_csv([{text: [text]}], [text]) == [{f"'{text}": f"'{text}"}]


def test_other_cells_are_kept():
    row = {"text": '天涯, "a=b"\n二', "votes": -3, "none": None, "tags": ["a", "b"], "user": {"名": True}}
    assert through_csv([row], list(row)) == [
        {"text": row["text"], "votes": "-3", "none": "", "tags": "a\nb", "user": '{"名": true}'}
    ]


@pytest.mark.parametrize("character", ["=", "字", "𠮷"])
def test_a_cell_too_long_for_excel_goes_on_in_further_rows(character):
    rows = through_csv([{"url": "u", "text": character * 70_000}], ["url", "text"])
    assert "".join(row["text"].removeprefix("'") for row in rows) == character * 70_000
    assert all(len(row["text"].encode("utf-16-le")) // 2 <= 32_767 and row["text"][0] != "=" for row in rows)
    assert [(row["url"], int(row["_part"])) for row in rows] == [("u", part + 1) for part in range(len(rows))]


def test_only_a_sheet_with_a_split_cell_numbers_its_parts():
    short, long = {"text": "a"}, {"text": "b" * 40_000}
    write_workbook(file := io.BytesIO(), [Sheet([short], ["text"], "whole"), Sheet([short, long], ["text"], "split")])
    whole, split = ([row[1:] for row in sheet.values] for sheet in load_workbook(file))
    assert (whole, split) == ([(), ()], [("_part",), (1,), (1,), (2,)])


def test_a_json_row_is_one_line_for_every_reader():
    row = {"text": "天\n\u2028\x85涯"}
    (line,) = "".join(json_lines([row])).splitlines()
    assert json.loads(line) == row
    assert "天" in line


def test_markdown_shows_crawled_text_as_it_is():
    lines = ["<script>x</script>", "![i](http://x/i)", "# h", "- a", "1. b", "===", "```", "> q", "*e* &amp; \\", "a|b"]
    text = "     " + "\n\n    ".join(lines)
    row = {"title": "<b>T</b>\n# #", "url": "http://x/a><img/src=y>", "note": "\n".join(lines), "text": text}
    page = html.fromstring(MarkdownIt("commonmark").enable("table").render(markdown(row)))
    assert {node.tag for node in page.iterdescendants()} == {"h1", "ul", "li", "a", "p", "br"}
    assert page.findtext("h1") == "<b>T</b> # #"
    assert page.find("p").text_content().split("\n") == lines
    assert page.findall("ul/li")[1].text_content() == "note: " + "\n".join(lines)


def test_file_names_are_distinct_and_hold_no_path(tmp_path):
    urls = ["http://x/../../etc/passwd", "http://x/%2e%2e%2f%2e%2e/a", "..", "", "C:\\a", "http://x/a", "http://x/A"]
    urls += ["http://x/" + "天" * 500, "http://x/" + "天" * 501, "http://x/%00\n", "http://con/"]
    for url in urls:
        write_file(tmp_path / file_name(url, ""), [url])
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == sorted(urls)
    assert len({path.name.lower() for path in tmp_path.iterdir()}) == len(urls)
    assert file_name("https://blog.example/%E5%A4%A9?id=1", "").startswith("blog-example-天-id-1-")


def test_a_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path):
    file, link = tmp_path / "out.csv", tmp_path / "link.csv"
    file.touch(0o600)
    link.symlink_to(file)
    write_file(file, ["first"])
    write_file(link, ["second"])
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == ("second", 0o600, True)


def test_a_period_does_not_replace_the_whole_page(tmp_path):
    write_folder(tmp_path, [{"url": "http://a.test/", "text": "old and new"}])
    write_folder(tmp_path, [{"url": "http://a.test/", "text": "new"}], "since yesterday")
    assert sorted("old" in path.read_text() for path in tmp_path.iterdir()) == [False, True]


def test_a_failed_write_keeps_the_earlier_file(tmp_path):
    def pieces():
        yield "new"
        raise OSError(28, "No space left on device")

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(AjaxError, match=r"out\.csv: No space left"):
        write_file(tmp_path / "out.csv", pieces())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
