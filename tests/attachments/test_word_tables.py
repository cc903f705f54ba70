"""A Word file's tables, and the texts that its tabs line up."""

import pytest

from ajaxspider.attachments.formats import read
from ajaxspider.attachments.office import packed, read_office
from tests.support.documents import run, word_file
from tests.support.word_parts import numbered, numbering, paragraph, row


def test_a_cell_that_holds_only_its_number(tmp_path):
    rows = (f"<w:tr><w:tc>{paragraph('', numbered())}</w:tc><w:tc>{paragraph(it)}</w:tc></w:tr>" for it in "甲乙")
    file = word_file(f"<w:tbl>{''.join(rows)}</w:tbl>", numbering=numbering())
    assert read(file, tmp_path).text == "1. | 甲\n2. | 乙"


def test_a_tables_rows_in_content_controls(tmp_path):
    first, second = (f"<w:tr><w:tc>{paragraph(a)}</w:tc><w:tc>{paragraph(b)}</w:tc></w:tr>" for a, b in ("ab", "12"))
    for _ in range(2):
        second = f"<w:sdt><w:sdtContent>{second}</w:sdtContent></w:sdt>"
    assert read(word_file(f"<w:tbl>{first}{second}</w:tbl>"), tmp_path).text == "a | b\n1 | 2"


def test_the_text_under_a_merged_cell_is_kept_apart(tmp_path):
    first, second = (f"<w:tcPr><w:vMerge {it}/></w:tcPr>" for it in ('w:val="restart"', ""))
    rows = row(first + paragraph("North"), paragraph("7")) + row(second + paragraph("Old"), paragraph("9"))
    contents = read(word_file(f"<w:tbl>{rows}</w:tbl>"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("North | 7\n| 9", "Old")


def tabbed(*lines):
    return "".join(f"<w:p>{'<w:r><w:tab/></w:r>'.join(map(run, line.split('>')))}</w:p>" for line in lines)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["For the town>>>>For the ferry", "Ann Lee>>>>Bo Chen", ">>>>>Old Quay", "Town Hall"],
            "For the town | For the ferry\nAnn Lee | Bo Chen\n| Old Quay\nTown Hall",
        ),
        (["Pier>Boats>Fare", "North", "Quay>>1.50"], "Pier | Boats | Fare\nNorth |  |\nQuay |  | 1.50"),
        (["1.>Boats leave.", "2.>Boats return.", ">So it goes.", "Left>Right"], None),
    ],
    ids=["default stops", "own stops", "no columns"],
)
def test_texts_that_tabs_line_up_keep_their_columns(lines, expected, tmp_path):
    plain = "\n".join(it.replace(">", " ").strip() for it in lines)
    assert read(word_file(tabbed(*lines)), tmp_path).text == (expected or plain)


def test_the_lines_of_a_cell_stay_apart_in_chinese_and_a_struck_word_stays_whole(tmp_path):
    cell = f"<w:tc><w:p>{run('张三')}<w:r><w:br/></w:r>{run('李四')}</w:p></w:tc>"
    struck = run("Clo", "<w:strike/>") + run("sed", "<w:strike/><w:b/>")
    file = word_file(f"<w:tbl><w:tr>{cell * 2}</w:tr></w:tbl><w:p>{struck}</w:p>")
    assert read(file, tmp_path).text == "张三 李四 | 张三 李四\nClosed"


def test_a_struck_line_with_tabs_is_struck_in_each_cell(tmp_path):
    struck = "<w:p><w:r><w:rPr><w:strike/></w:rPr><w:t>Old</w:t><w:tab/><w:t>10</w:t></w:r></w:p>"
    html = read(word_file(struck + tabbed("New>12")), tmp_path).html
    assert "<td><s>Old</s></td><td><s>10</s></td>" in html


def test_a_first_row_is_covered_by_nothing(tmp_path):
    cell = f"<w:tc><w:tcPr><w:vMerge/></w:tcPr>{paragraph('Pier')}</w:tc><w:tc>{paragraph('Fare')}</w:tc>"
    assert read(word_file(f"<w:tbl><w:tr>{cell}</w:tr></w:tbl>"), tmp_path).text == "Pier | Fare"


HEADING, ITEMS = paragraph("North", '<w:outlineLvl w:val="1"/>'), "".join(paragraph(it, numbered()) for it in "ab")


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ((HEADING, paragraph(""), ITEMS), "North |  | • a • b"),
        ((ITEMS,), "a\nb"),
        ((HEADING + ITEMS, paragraph("Aside")), "North\na\nb\nAside"),
    ],
    ids=["values", "frame", "layout"],
)
def test_a_row_of_values_stays_whole_with_a_list_or_a_heading_in_a_cell(cells, text, tmp_path):
    assert read(word_file(f"<w:tbl>{row(*cells)}</w:tbl>", numbering=numbering("bullet")), tmp_path).text == text


def test_a_deleted_row_and_a_note_without_a_mark_are_left_out(tmp_path):
    deleted = row(paragraph("Old")).replace("<w:tc>", "<w:trPr><w:del/></w:trPr><w:tc>")
    mark = '<w:p><w:del><w:r><w:footnoteReference w:id="1"/></w:r></w:del></w:p>'
    notes = "".join(f'<w:footnote w:id="{it}">{paragraph("Gone")}</w:footnote>' for it in (1, 2))
    file = word_file(f"<w:tbl>{row(paragraph('New'))}{deleted}</w:tbl>{mark}", footnotes=notes)
    assert read(file, tmp_path).text == "New"


def table(*rows):
    return f"<w:tbl>{''.join(row(*(it if '<' in it else paragraph(it) for it in cells)) for cells in rows)}</w:tbl>"


DAYS = table(("Mon", "7"), ("Tue", "9"))


@pytest.mark.parametrize(
    ("cell", "lines"),
    [
        (
            paragraph("Daily") + DAYS,
            ["North | Daily [table 1] | 16", "South | - | 0", "[table 1]", "Mon | 7", "Tue | 9"],
        ),
        (table(("Mon",), ("Tue",)), ["North | Mon Tue | 16", "South | - | 0"]),
        (HEADING + ITEMS, ["North | North 1. a 2. b | 16", "South | - | 0"]),
    ],
    ids=["table", "frame", "numbers under a heading"],
)
def test_a_row_stays_whole_whatever_a_cell_holds(cell, lines, tmp_path):
    file = word_file(table(("North", cell, "16"), ("South", "-", "0")), numbering=numbering())
    assert read(file, tmp_path).text.split("\n") == lines


@pytest.mark.parametrize("part", ["body", "header1"])
def test_a_table_in_a_table_in_a_table(part, tmp_path):
    text = read(word_file(**{"body": "", part: table(("North", table(("May", DAYS))))}), tmp_path).text
    assert text.split("\n") == ["North | [table 1]", "[table 1]", "May | [table 2]", "[table 2]", "Mon | 7", "Tue | 9"]


def test_a_table_in_a_frame_stays_in_its_place(tmp_path):
    assert read(word_file(table((DAYS,), ("End",))), tmp_path).text == "Mon | 7\nTue | 9\nEnd"


def test_a_list_that_html_would_count_keeps_its_numbers_in_a_cell():
    cell = '<ol type="a" start="3"><li>Mon</li><li>Tue</li></ol><pre>7\n9</pre>'
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": '<package><manifest><item id="a" href="a.html" media-type="application/xhtml+xml"/></manifest>'
        '<spine><itemref idref="a"/></spine></package>',
        "a.html": f"<html><body><table><tr><td>North</td><td>{cell}</td></tr></table></body></html>",
    }
    assert "<tr><td>North</td><td>c. Mon d. Tue 7 9</td></tr>" in read_office(packed(parts), "epub")


def test_empty_cells_beside_a_table_are_only_its_margins(tmp_path):
    assert read(word_file(table(("", DAYS, ""), ("", DAYS, ""))), tmp_path).text == "Mon | 7\nTue | 9\nMon | 7\nTue | 9"
