"""A workbook's numbers are given as Excel shows them, or the file says that they are not."""

import io
import re
import zipfile
from struct import pack

import openpyxl
import pytest
import xlsxwriter
from msgspec.structs import replace
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from ajaxspider.attachments import formats, xls_strings
from ajaxspider.attachments.office import packed
from tests.support.documents import saved, xlsx
from tests.support.old_workbooks import compound_file, record, wide


def read(file, scratch):
    """What stands under the name of its one sheet."""
    contents = formats.read(file, scratch)
    name, _, rest = contents.text.partition("\n")
    assert name in ("Sheet", "Sheet1", "A")
    return replace(contents, text=rest)


def new_cell(value, code, font="Arial"):
    book = openpyxl.Workbook()
    cell = book.active.cell(1, 1, value)
    cell.font, cell.number_format = Font(font), code if isinstance(code, str) else "0"
    if isinstance(code, int):
        cell._style.numFmtId = code
    return saved(book)


def old_cell(value, code, font="Arial", more=b"", strings=b""):
    def begin(kind):
        return record(0x809, pack("<HHHHII", 0x600, kind, 0, 0, 0, 0))

    def book(start):
        own = record(0x41E, pack("<H", 200) + wide(code)) if isinstance(code, str) else b""
        style = record(0x31, bytes(14) + wide(font, "B")) + own + record(0xE0, pack("<HH16x", 0, 200 if own else code))
        name = record(0x85, pack("<IBB", start, 0, 0) + wide("A", "B"))
        return begin(5) + record(0x5C, bytes(112)) + style + name + strings + record(0xA)

    cell = record(0x204, bytes(6) + wide(value)) if isinstance(value, str) else record(0x203, pack("<6xd", value))
    return compound_file(book(len(book(0))) + begin(0x10) + cell + more + record(0xA))


def changed(file, **parts):
    with zipfile.ZipFile(io.BytesIO(file)) as archive:
        return packed({name: archive.read(name) for name in archive.namelist()} | parts)


@pytest.mark.parametrize("make", [new_cell, old_cell])
@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (45.62, ".0", "45.6"),
        (-45.62, "0.0;-.00", "-45.62"),
        (1234.5, "#,##0.00 €", "1,234.50 €"),
        (12, "0元", "12元"),
        (0.5, "[红色]0%", "50%"),
        (-1234.5, 43, "(1,234.50)"),
        (62.35 / 86400, "mm:ss.00", "00:01:02.35"),
        (1.5, "[h]:mm:ss.0", "36:00:00.0"),
        (46082, 31, "2026-03-01"),
        (0.5, 32, "12:00:00"),
        (46082, "yyyy年m月d日 aaaa", "2026-03-01"),
        (46082, "dd.mm.yyyy", "2026-03-01"),
        (43831, '[DBNum1][$-804]yyyy"年"m"月"d"日"', "2020-01-01"),
        (43831, "[DBNum2][$-804]G/通用格式", "43831"),
        (43831, '上午/下午h"时"mm"分"', "00:00:00"),
        (46082, '"(as of "mmmm d, yyyy")"', "(as of 2026-03-01)"),
        (46082, '"截至"yyyy"年"m"月"d"日"', "截至2026-03-01"),
        ("[DBNum1]", "@", "[DBNum1]"),
    ],
)
def test_a_number_has_its_format(make, value, code, shown, tmp_path):
    contents = read(make(value, code), tmp_path)
    assert (contents.text, contents.problem) == (shown, None)


@pytest.mark.parametrize("make", [new_cell, old_cell])
@pytest.mark.parametrize("code", [7, 68, "#.##0.0", "[<-1]-0;0"], ids=["own currency", "Thai", "two points", "minus"])
def test_a_format_that_is_not_applied_is_admitted_only_where_a_number_has_it(make, code, tmp_path):
    number, text = (read(make(value, code), tmp_path) for value in (-12.5, "Fare"))
    assert (number.text, number.detail[:42]) == ("-12.5", "1 of its numbers are given without their f")
    assert (text.text, text.problem) == ("Fare", None)


@pytest.mark.parametrize("make", [new_cell, old_cell])
@pytest.mark.parametrize(("value", "shown"), [("ü", "✓"), (7, "7")])
def test_a_cell_in_a_font_of_symbols(make, value, shown, tmp_path):
    assert read(make(value, 0, "Wingdings"), tmp_path).text == shown


def test_a_run_in_a_font_of_symbols(tmp_path):
    text = CellRichText("5 ", TextBlock(InlineFont(rFont="Symbol"), "m"), "g")
    assert read(new_cell(text, 0), tmp_path).text == "5 μg"


def test_the_words_of_a_date_that_counts_from_1904(tmp_path):
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    book.active.cell(1, 1, 44620).number_format = '"Due "d mmm'
    assert read(saved(book), tmp_path).text == "Due 2026-03-01"


def test_the_characters_that_a_cell_keeps_by_their_codes(tmp_path):
    file = written(lambda _, sheet: sheet.write("B1", "One\r\ntwo _x0041_"))
    assert read(file, tmp_path).text == "7 | One two _x0041_"


def test_an_old_workbooks_string_with_an_empty_continuation(tmp_path):
    strings = record(0xFC, pack("<IIHB", 1, 1, 5, 0) + b"Fer") + record(0x3C, b"\0") + record(0x3C, b"\0ry")
    file = old_cell(7, 0, more=record(0xFD, pack("<3HI", 0, 1, 0, 0)), strings=strings)
    assert read(file, tmp_path).text == "7 | Ferry"


def written(fill):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 7)
        fill(book, sheet)
    return file.getvalue()


def conditional(book, sheet):
    look = book.add_format({"num_format": '0" kg"'})
    sheet.conditional_format("A1", {"type": "no_blanks", "format": look})


@pytest.mark.parametrize(
    ("file", "detail"),
    [
        (written(lambda _, sheet: sheet.write_formula("B1", "=A1*2")), "without its formulas' results"),
        (written(lambda _, sheet: sheet.write_formula("B1", "=A1*2", value=14)), ""),
        (written(conditional), "depend on conditions"),
        (changed(xlsx([7]), **{"xl/pivotCacheDefinition1.xml": b'<a refreshOnLoad="1"/>'}), "pivot tables"),
        (old_cell(7, 0, more=record(6, pack("<3HdH6x", 0, 1, 0, 0, 2))), "without its formulas' results"),
        (old_cell(7, 0, more=record(6, pack("<3HdH6x", 0, 1, 0, 0, 0))), ""),
        (old_cell(7, 0, more=record(0x100C, b"\2\0")), "percentages"),
    ],
    ids=["zeros", "results", "conditional", "pivot", "old zeros", "true zeros", "old pie"],
)
def test_what_excel_works_out_as_it_opens_a_file_is_admitted(file, detail, tmp_path):
    contents = read(file, tmp_path)
    assert (contents.text[0], detail in contents.detail, bool(contents.problem)) == ("7", True, bool(detail))


def test_a_control_is_shown_though_its_shape_is_hidden(tmp_path):
    shape = '<sp><nv><cNvPr hidden="1"><compatExt/></cNvPr></nv><p><r><t>Paid</t></r></p></sp>'
    assert read(changed(xlsx([7]), **{"xl/drawings/drawing1.xml": shape.encode()}), tmp_path).text == "7\nPaid"


def test_the_caption_of_a_button(tmp_path):
    file = written(lambda _, sheet: sheet.insert_button("B2", {"caption": "Send the form"}))
    assert read(file, tmp_path).text == "7\nSend the form"


def test_a_comment_names_its_sheet_and_cell(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Old")):
        sheet["A1"], sheet["AB2"].comment = 7, openpyxl.comments.Comment("Why?", "Ann")
    assert read(saved(book), tmp_path).text == "7\nOld\n7\n[Sheet!AB2] Why?\n[Old!AB2] Why?"


def test_a_sheet_that_only_a_macro_shows_leaves_the_other_its_name(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.create_sheet("Secret").sheet_state = 7, "veryHidden"
    assert read(saved(book), tmp_path).text == "7"


def test_a_remark_among_a_workbooks_links(tmp_path):
    with zipfile.ZipFile(io.BytesIO(file := xlsx([7]))) as archive:
        links = archive.read(name := "xl/_rels/workbook.xml.rels").replace(b"<Relationship ", b"<!----><Relationship ")
    assert read(changed(file, **{name: links}), tmp_path).text == "7"


def test_an_old_workbooks_comment_names_its_cell(tmp_path):
    box = record(0x5D, pack("<4H18x", 0x15, 18, 0x19, 9)) + record(0x1B6, pack("<10xHH4x", 4, 0))
    comment = box + record(0x3C, b"\0Why?") + record(0x1C, pack("<4H", 1, 27, 0, 9) + wide("Ann"))
    assert read(old_cell(7, 0, more=comment), tmp_path).text == "7\n[A!AB2] Why?"


def test_a_thread_of_comments_comes_without_the_warning_for_older_programs(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Fare"
    book.active["A1"].comment = openpyxl.comments.Comment("[Threaded comment] Your version… Why?", "tc={1}")
    with zipfile.ZipFile(file := io.BytesIO(saved(book)), "a") as archive:
        thread = "<ThreadedComments><threadedComment><text>Why?</text></threadedComment></ThreadedComments>"
        archive.writestr("xl/threadedComments/threadedComment1.xml", thread)
    assert read(file.getvalue(), tmp_path).text == "Fare\nWhy?"


@pytest.mark.parametrize(
    ("code", "shown"),
    [("0.00 EUR", "3.50 EUR"), ("0.0 kg", "3.5 kg"), ("#,##0.00 CHF", "3.50 CHF"), ("0.0 pcs", "3.5 pcs")],
)
def test_a_unit_without_quotes_makes_no_date_of_an_amount(code, shown, tmp_path):
    book = openpyxl.Workbook()
    book.active.cell(1, 1, 3.5).number_format = code
    assert read(saved(book), tmp_path).text == shown


@pytest.mark.parametrize("code", ["h:mm", "h:mm:ss AM/PM", "mm:ss", 'h"时"mm"分"'])
def test_a_number_below_zero_is_no_time_of_day(code, tmp_path):
    book = openpyxl.Workbook()
    for at, number in enumerate((0.25, -1.25), 1):
        book.active.cell(1, at, number).number_format = code
    assert read(saved(book), tmp_path).text == "06:00:00 | -1.25"


def test_the_title_of_a_workbooks_chart(tmp_path):
    book, chart = openpyxl.Workbook(), BarChart()
    book.active["A1"], chart.title = 7, "Fares by year"
    chart.add_data(Reference(book.active, 1, 1))
    book.active.add_chart(chart)
    assert read(saved(book), tmp_path).text == "7\nFares by year"


def test_the_raised_figures_of_an_xls_across_a_continuation():
    plain, raised = pack("<HB", 3, 0) + b"104", pack("<HBH", 3, 8, 1) + b"10"
    first, second = bytearray(bytes(8) + plain + raised), bytearray(b"\1" + "4".encode("utf-16-le") + pack("<HH", 2, 5))
    stand_ins = xls_strings.swap_figures([memoryview(first), memoryview(second)], [0, 0, 0, 0, 1], "ÿ")
    assert (first[8:], second[1:3].decode("utf-16-le"), stand_ins) == (plain + raised, "þ", {ord("þ"): "⁴"})


def test_a_formula_without_a_result_is_admitted_whatever_its_prefix(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([7, "=A1/0"])
    with zipfile.ZipFile(io.BytesIO(saved(book))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", parts["xl/worksheets/sheet1.xml"]).replace(b"xmlns=", b"xmlns:x=")
    contents = read(packed(parts | {"xl/worksheets/sheet1.xml": sheet}), tmp_path)
    assert (contents.text, contents.detail) == ("7", "it was saved without the results of 1 of its formulas")
