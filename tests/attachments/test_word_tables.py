"""A Word file's tables, and the texts that its tabs line up."""

import pytest

from ajaxspider.attachments.formats import read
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
