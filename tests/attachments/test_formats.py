"""Each file reads as its own program shows it."""

import asyncio
import io
import shutil
import subprocess
import zipfile
from struct import pack

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment

from ajaxspider.attachments import numerals
from ajaxspider.attachments.formats import read
from ajaxspider.attachments.reader import FileReader
from tests.support import old_workbooks
from tests.support.documents import PICTURE, archive, docx, lines, pdf, run, saved, word_file, xlsx

RAISED = '<w:vertAlign w:val="superscript"/>'
NUMBERING = """<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="10"/>
    <w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1条"/></w:lvl></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>"""
NUMBERED = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>'
FRACTION = """<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math">
    <f><num><r><t>a</t></r></num><den><r><t>b</t></r></den></f></oMath>"""


def field(settings):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{settings}</w:ffData></w:fldChar></w:r>'
    return begin + '<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"


def at(x, y, text, size=9):
    return f"BT /F1 {size} Tf {x} {y} Td ({text}) Tj ET "


@pytest.mark.parametrize(
    ("paragraph", "text"),
    [
        (run("1.5×10") + run("4", RAISED), "1.5×10⁴"),
        (run("Dear ") + f'<w:fldSimple w:instr="MERGEFIELD Name">{run("Ann")}</w:fldSimple>', "Dear Ann"),
        (field("<w:checkBox><w:checked/></w:checkBox>") + run("Yes") + field("<w:checkBox/>") + run("No"), "☒Yes☐No"),
        (field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'), "B"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="0052"/></w:r>' + run("是"), "☑是"),
        (run("Half is ") + FRACTION, r"Half is $\frac{a}{b}$"),
        (run("Shown") + run(" and not", "<w:vanish/>"), "Shown"),
        (f"<w:r><w:ruby><w:rt>{run('jīng')}</w:rt><w:rubyBase>{run('京')}</w:rubyBase></w:ruby></w:r>", "京(jīng)"),
        (run("Left") + "<w:r><w:ptab/></w:r>" + run("Right"), "Left Right"),
        (f"<w:unheardOf>{run('Kept')}</w:unheardOf>", "Kept"),
    ],
    ids=["raised", "field", "ticks", "choice", "symbol", "formula", "hidden", "ruby", "tab", "unknown"],
)
def test_a_paragraph_of_word(paragraph, text, tmp_path):
    contents = read(word_file(f"<w:p>{paragraph}</w:p>"), tmp_path)
    assert (contents.text, contents.problem) == (text, None)


def test_word_numbers_its_paragraphs_and_has_headers_and_comments(tmp_path):
    body = f"<w:p>{NUMBERED}{run('总则')}</w:p><w:p>{NUMBERED}{run('细则')}</w:p>"
    others = {name: f"<w:p>{run(name[:6])}</w:p>" for name in ("header1", "header2", "footer1", "comments")}
    text = read(word_file(body, numbering=NUMBERING, **others), tmp_path).text
    assert text.split("\n") == ["header", "第十条 总则", "第十一条 细则", "commen", "footer"]


@pytest.mark.parametrize(
    ("number", "written"), [(2, "二"), (20, "二十"), (101, "一百零一"), (110, "一百一十"), (1005, "一千零五")]
)
def test_chinese_numbers(number, written):
    assert numerals.written(number, "chineseCounting") == written


def test_a_cell_beside_a_merged_one_keeps_its_column(tmp_path):
    rows = cell("North", '<w:vMerge w:val="restart"/>') + cell("7"), cell("", "<w:vMerge/>") + cell("9")
    contents = read(word_file(f"<w:tbl><w:tr>{rows[0]}</w:tr><w:tr>{rows[1]}</w:tr></w:tbl>"), tmp_path)
    assert contents.text == "North | 7\n| 9"
    assert '<tr><td rowspan="2">North</td><td>7</td></tr><tr><td>9</td></tr>' in contents.html


def test_a_workbook_shows_its_formats_errors_and_comments(tmp_path):
    book = openpyxl.Workbook()
    shown = {"7.5%": (0.075, "0.0%"), "000417": (417, "000000"), "1,234.50 元": (1234.5, '#,##0.00 "元"')}
    shown |= {"(3)": (-3, "0;(0)"), "#DIV/0!": ("#DIV/0!", "General"), "36:00:00": (1.5, "[h]:mm:ss")}
    shown["m²"] = (CellRichText("m", TextBlock(InlineFont(vertAlign="superscript"), "2")), "General")
    for row, (value, code) in enumerate(shown.values(), 1):
        book.active.cell(row, 1, value).number_format = code
    book.active["A1"].comment = Comment("Before tax", "Ann")
    book.active.row_dimensions[2].hidden = True
    contents = read(saved(book), tmp_path)
    assert (contents.text.split("\n"), contents.problem) == (["Sheet", *shown, "[Sheet!A1] Before tax"], None)


def test_a_workbooks_printed_header_and_footer(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Fares"
    book.active.oddHeader.center.text = '&"Arial,Bold"&12&KFF0000Draft && secret'
    book.active.oddFooter.left.text, book.active.oddFooter.right.text = "Page &P of &N", "&D"
    assert read(saved(book), tmp_path).text == "Sheet\nFares\nDraft & secret\nPage … of …"


@pytest.mark.parametrize("make", [old_workbooks.xls, old_workbooks.xlsb, old_workbooks.ods])
def test_other_workbooks_give_their_hidden_cells_comments_and_margins_too(make, tmp_path):
    contents = read(make(), tmp_path)
    cells = ["Fares", *map(" | ".join, old_workbooks.ROWS), "Old", "Spare"]
    assert contents.text.split("\n") == [*cells, "Draft & secret", "Page …", old_workbooks.COMMENT]
    assert contents.problem is None


@pytest.mark.parametrize("file", [old_workbooks.xlsb(["Fares"]), old_workbooks.ods(False)], ids=["xlsb", "ods"])
def test_a_workbooks_only_sheet_has_its_name_too(file, tmp_path):
    assert read(file, tmp_path).text.split("\n")[:2] == ["Fares", " | ".join(old_workbooks.ROWS[0])]


def test_an_embedded_object_is_admitted(tmp_path):
    link = '<Relationships><Relationship Id="a" Type="/relationships/oleObject" Target="a.bin"/></Relationships>'
    with zipfile.ZipFile(file := io.BytesIO(docx("See the plan")), "a") as package:
        package.writestr("word/_rels/document.xml.rels", link)
    contents = read(file.getvalue(), tmp_path)
    assert (contents.text, contents.problem) == ("See the plan", "partial")


def test_a_formula_with_no_stored_result_is_admitted(tmp_path):
    contents = read(xlsx(["Sum", "=1+2"]), tmp_path)
    assert (contents.problem, contents.detail) == ("partial", "it was saved without the results of 1 of its formulas")


def test_the_rows_of_a_pdfs_table_stay_apart(tmp_path):
    rows = [("Town", "Ferries", "Fare"), *((f"Quay {n}", str(10 + n), f"{n}.50") for n in range(1, 6))]
    page = "".join(at(40 + 200 * x, 800 - 14 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row))
    assert read(pdf(page), tmp_path).text.split("\n") == [" | ".join(row) for row in rows]


def test_rows_with_no_rule_between_them_stay_apart_and_a_wrapped_cell_stays_whole(tmp_path):
    rules = [f"{x} 740 m {x} 812 l" for x in (35, 235, 335, 435)] + [
        f"35 {y} m 435 {y} l" for y in (812, 796, 768, 740)
    ]
    rows = {800: ("Town", "Ferries", "Fare"), 785: ("Quay", "11", "1.50"), 773: ("Pier", "12", "2.50")}
    rows |= {757: ("The old", "13", "3.50"), 745: ("harbour", "", "")}
    page = "".join(at(x, y, text) for y, row in rows.items() for x, text in zip((40, 240, 340), row, strict=True))
    text = read(pdf(" ".join(rules) + " S " + page), tmp_path).text
    assert text == "Town | Ferries | Fare\nQuay | 11 | 1.50\nPier | 12 | 2.50\nThe old harbour | 13 | 3.50"


def test_a_pdfs_short_lines_and_raised_figures(tmp_path):
    page = at(40, 800, "Name: Ann") + at(40, 789, "Area: 1.5x10") + at(104.8, 792.5, "4", 6) + at(40, 778, "Rooms: 104")
    assert read(pdf(page), tmp_path).text == "Name: Ann\nArea: 1.5x10⁴\nRooms: 104"


PROSE = "The people who work in the harbour are paid by the town, and so is whoever works on the"
WITH_SOFT_HYPHEN = "/BaseFont/Times-Roman/Encoding<</Differences[173/uni00AD]>>"


def test_a_stamp_in_a_pdfs_margin_is_read(tmp_path):
    stamp = "Preprint 2401.00001v1 of 1 Jan 2024"
    page = lines(*[PROSE] * 40) + f" BT /F1 20 Tf 0 1 -1 0 30 250 Tm ({stamp}) Tj ET"
    text = read(pdf(page, font=WITH_SOFT_HYPHEN), tmp_path).text
    assert text == " ".join([PROSE] * 40) + f"\n{stamp}"


@pytest.mark.parametrize("font", [WITH_SOFT_HYPHEN, "/BaseFont/Courier"], ids=["prose", "code"])
@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "word"),
    [
        ("market-", "based", "", "market-based"),
        ("em-", "ployed", "All are employed.", "employed"),
        ("co-", "operation", "Both cooperation and co-operation.", "co-operation"),
        ("in-", "terior", f"{PROSE} har-|bour", "interior"),
        ("market-", "based", f"A market, based on this. {PROSE} har-|bour", "market-based"),
        ("anti-", "Smith", f"{PROSE} har-|bour", "anti-Smith"),
    ],
)
def test_a_hyphen_at_a_lines_end_goes_by_the_whole_files_spelling(end, start, elsewhere, word, font, tmp_path):
    file = pdf(lines(f"{PROSE} {end}", f"{start} ferry."), lines(*elsewhere.split("|")), font=font)
    assert f"on the {word} ferry." in read(file, tmp_path).text


def test_a_soft_hyphen_is_no_part_of_its_word(tmp_path):
    file = pdf(lines(f"{PROSE} em\\255", "ployed ferry."), font=WITH_SOFT_HYPHEN)
    assert read(file, tmp_path).text == f"{PROSE} employed ferry."


def test_scanned_pages_are_named_even_if_they_are_stamped(tmp_path):
    stamped = PICTURE.replace("99 0 0 99", "595 0 0 842") + " " + at(40, 20, "Page 3")
    contents = read(pdf(lines("Cover"), PICTURE, stamped, "", PICTURE), tmp_path)
    assert contents.detail == "there are pictures in place of text on pages 2-3, 5 of 5"


def test_an_archives_members_are_read_and_a_bad_one_is_named(tmp_path):
    members = {"cut.pdf": "%PDF-1.7 cut", "more.zip": archive("list.csv", "甲,乙".encode()), "b": xlsx(["last"])}
    contents = read(archive("notice.docx", docx("招标"), members), tmp_path)
    assert contents.text == "notice.docx\n招标\ncut.pdf\nmore.zip\nlist.csv\n甲,乙\nb\nSheet\nlast"
    assert (contents.problem, contents.detail[:21]) == ("broken", "cut.pdf: it is broken")


def test_a_members_name_may_be_in_gbk(tmp_path):
    name = "附件一：招标公告.docx".encode("gbk")
    body = archive("x" * len(name), docx("正文")).replace(b"x" * len(name), name)
    assert read(body, tmp_path).text == "附件一：招标公告.docx\n正文"


def test_archives_inside_archives_share_the_limits(tmp_path):
    deep = docx("Too deep")
    for _ in range(4):
        deep = archive("a.zip", deep)
    inner = archive("blank.txt", " " * (5 << 20))
    wide = archive("a.zip", inner, {"b.zip": inner})
    assert "the limit of 3 archives" in read(deep, tmp_path).detail
    assert read(wide, tmp_path).problem == "too_large"


@pytest.fixture
def old_document(tmp_path, server):
    """A .doc whose picture is a link to the server."""
    picture = f'<draw:frame><draw:image xlink:href="{server.url}/linked.png" xlink:type="simple"/></draw:frame>'
    names = {it: f"urn:oasis:names:tc:opendocument:xmlns:{it}:1.0" for it in ("office", "text", "style", "drawing")}
    (tmp_path / "a.fodt").write_text(
        f"""<?xml version="1.0"?><office:document xmlns:office="{names["office"]}" xmlns:text="{names["text"]}"
        xmlns:style="{names["style"]}" xmlns:draw="{names["drawing"]}" xmlns:xlink="http://www.w3.org/1999/xlink"
        office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>
        <style:style style:name="up" style:family="text"><style:text-properties style:text-position="super 58%"/>
        </style:style></office:automatic-styles><office:body><office:text>
        <text:p>面积 30 m<text:span text:style-name="up">2</text:span>{picture}</text:p></office:text></office:body>
        </office:document>""",
        "utf-8",
    )
    profile = f"-env:UserInstallation={(tmp_path / 'maker').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "doc", "a.fodt"], cwd=tmp_path, check=True)
    server.seen.clear()
    return (tmp_path / "a.doc").read_bytes()


@pytest.mark.services
def test_a_doc_is_read_whole_with_libreoffice_and_in_part_without(old_document, server, tmp_path, monkeypatch):
    async def by_helper():
        try:
            return await reader.read(old_document)
        finally:
            reader.close()

    reader = FileReader()
    whole = asyncio.run(by_helper())
    assert (whole.text, whole.problem, server.seen) == ("面积 30 m²", None, [])
    monkeypatch.setattr(shutil, "which", lambda _: None)
    part = read(old_document, tmp_path)
    assert (part.text[:5], part.problem, "install LibreOffice" in part.detail) == ("面积 30", "partial", True)


@pytest.mark.services
def test_a_file_of_word_6_needs_libreoffice(tmp_path, monkeypatch):
    text, start = b"Ferry times\r", 0x300
    header = pack("<HH2xH16xII20xI", 0xA5DC, 101, 0x409, start, start + len(text), len(text))
    file = old_workbooks.compound_file(header.ljust(start, b"\0") + text, "WordDocument")
    whole = read(file, tmp_path)
    assert (whole.text, whole.problem) == ("Ferry times", None)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    unread = read(file, tmp_path)
    assert (unread.problem, "install LibreOffice" in unread.detail) == ("unsupported", True)


@pytest.mark.parametrize("font", ["Times-Bold", "Times-BoldItalic", "Times-Italic"])
def test_the_emphasis_in_a_pdfs_list_leaves_no_stars(tmp_path, font):
    items = [f"{number}. Boats of class {number} may moor at the quay for one night only." for number in (1, 2, 3)]
    page = "".join(at(40, 770 - 30 * place, item, 10) for place, item in enumerate(items))
    assert read(pdf(page, font=f"/BaseFont/{font}"), tmp_path).text.split("\n") == items
