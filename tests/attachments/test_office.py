"""What Word, PowerPoint and Excel draw by themselves."""

import io
import re
import zipfile
from struct import pack

import openpyxl
import pytest
from lxml import etree
from openpyxl.chart import BarChart, Reference

from ajaxspider.attachments import converter, doc_lists, slides, word_fields, xls_strings
from ajaxspider.attachments.formats import read
from ajaxspider.attachments.office import packed
from ajaxspider.attachments.word_margins import unshown_margins
from tests.support.documents import run, saved, word_file

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text) if text else ''}</w:p>"


def numbered(name=1, level=0):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{name}"/></w:numPr>'


def numbering(way="decimal"):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{way}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, text in enumerate(("%1.", "%1.%2"))
    )
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    lists = (f'<w:num w:numId="{n}"><w:abstractNumId w:val="1"/>{again * (n == 3)}</w:num>' for n in (1, 2, 3))
    return f'<w:abstractNum w:abstractNumId="1">{levels}</w:abstractNum>{"".join(lists)}'


def links(**targets):
    items = (f'<Relationship Id="{it}" Type="{LINKS}/{kind}" Target="{to}"/>' for it, (kind, to) in targets.items())
    return f"<Relationships>{''.join(items)}</Relationships>"


@pytest.mark.parametrize(
    ("first_page", "settings", "shown", "hidden"),
    [
        ("", "", ["default"], ["first", "even", "left"]),
        ("<w:titlePg/>", "", ["default", "first"], ["even", "left"]),
        ('<w:titlePg w:val="0"/>', "<w:evenAndOddHeaders/>", ["default", "even"], ["first", "left"]),
    ],
)
def test_a_header_that_no_page_has_is_kept_apart(first_page, settings, shown, hidden, tmp_path):
    kinds = ("default", "first", "even", "left")
    named = "".join(f'<w:headerReference xmlns:r="{LINKS}" w:type="{it}" r:id="{it}"/>' for it in kinds[:3])
    body = paragraph("Body", f"<w:sectPr>{named}</w:sectPr>") + f"<w:sectPr>{first_page}</w:sectPr>"
    headers = {f"header{number}": paragraph(kind) for number, kind in enumerate(kinds)}
    with zipfile.ZipFile(file := io.BytesIO(word_file(body, settings=settings, **headers)), "a") as package:
        targets = {kind: ("header", f"{name}.xml") for kind, name in zip(kinds, headers, strict=True)}
        package.writestr("word/_rels/document.xml.rels", links(**targets))
    contents = read(file.getvalue(), tmp_path)
    assert (contents.text.split(), contents.hidden_text.split()) == ([*shown, "Body"], hidden)


def test_lists_of_one_definition_count_on_until_one_starts_again(tmp_path):
    body = "".join(paragraph("x", numbered(*it)) for it in ((1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 0)))
    text = read(word_file(body, numbering=numbering()), tmp_path).text
    assert text.split("\n") == ["1. x", "1.1 x", "2. x", "2.1 x", "7. x", "8. x"]


def test_a_style_gives_the_level_of_its_number(tmp_path):
    styles = f'<w:style w:type="paragraph" w:styleId="Part"><w:pPr>{numbered(level=1)}</w:pPr></w:style>'
    body = paragraph("Fares", numbered()) + paragraph("By day", '<w:pStyle w:val="Part"/>')
    assert read(word_file(body, numbering=numbering(), styles=styles), tmp_path).text == "1. Fares\n1.1 By day"


def test_a_cell_that_holds_only_its_number(tmp_path):
    rows = (f"<w:tr><w:tc>{paragraph('', numbered())}</w:tc><w:tc>{paragraph(it)}</w:tc></w:tr>" for it in "甲乙")
    file = word_file(f"<w:tbl>{''.join(rows)}</w:tbl>", numbering=numbering())
    assert read(file, tmp_path).text == "1. | 甲\n2. | 乙"


@pytest.mark.parametrize(
    ("way", "label", "problem"),
    [
        ("decimalZero", "01.", None),
        ("upperRoman", "I.", None),
        ("russianLower", "а.", None),
        ("ordinal", "1.", "partial"),
    ],
)
def test_a_way_of_numbering_is_followed_or_admitted(way, label, problem, tmp_path):
    contents = read(word_file(paragraph("x", numbered()), numbering=numbering(way)), tmp_path)
    assert (contents.text, contents.problem) == (f"{label} x", problem)


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("26") + "<w:r><w:noBreakHyphen/></w:r>" + run("10"), "26-10"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5 μg"),
        (run("\uf0fe", '<w:rFonts w:ascii="Wingdings"/>') + run("m", '<w:rFonts w:ascii="Segoe UI Symbol"/>'), "☑m"),
        ('<w:r><w:pict><textpath xmlns="urn:schemas-microsoft-com:vml" string="DRAFT"/></w:pict></w:r>', "DRAFT"),
    ],
    ids=["hyphen", "greek", "tick", "art"],
)
def test_characters_that_word_keeps_in_other_ways(runs, text, tmp_path):
    assert read(word_file(f"<w:p>{runs}</w:p>"), tmp_path).text == text


def test_a_paragraphs_style_may_hide_it_and_two_lines_strike_out(tmp_path):
    styles = '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
    styles += '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    body = f"<w:p>{run('9.99', '<w:dstrike/>')}</w:p>" + paragraph("Fill this in", '<w:pStyle w:val="B"/>')
    contents = read(word_file(body, styles=styles), tmp_path)
    assert (contents.text, contents.hidden_text, "<s>9.99</s>" in contents.html) == ("9.99", "Fill this in", True)


def test_an_included_part_is_admitted(tmp_path):
    assert read(word_file(paragraph("See") + "<w:altChunk/>"), tmp_path).problem == "partial"


def test_the_name_of_the_converters_copy_is_not_given_as_the_files(tmp_path):
    html = f"<p>{tmp_path / converter.NAME}.doc and {converter.NAME}.doc</p>"
    assert converter.without_own_name(html, tmp_path) == "<p>… and …</p>"


def test_the_title_of_a_workbooks_chart(tmp_path):
    book, chart = openpyxl.Workbook(), BarChart()
    book.active["A1"], chart.title = 7, "Fares by year"
    chart.add_data(Reference(book.active, 1, 1))
    book.active.add_chart(chart)
    assert read(saved(book), tmp_path).text == "7\nFares by year"


def test_a_slide_shows_its_layouts_text_but_not_its_prompts():
    def layout(text):
        return f"<layout><sp><nv><nvPr><ph/></nvPr></nv><t>Click here</t></sp><sp><t>{text}</t></sp></layout>"

    parts = {
        "ppt/slides/a.xml": "<slide/>",
        "ppt/slides/_rels/a.xml.rels": links(a=("slideLayout", "../slideLayouts/used.xml")),
        "ppt/slideLayouts/used.xml": layout("Harbour Ltd"),
        "ppt/slideLayouts/spare.xml": layout("Thank you"),
    }
    shown = slides.backgrounds({name: etree.fromstring(xml) for name, xml in parts.items()})
    assert ["".join(tree.itertext()) for tree in shown.values()] == ["Harbour Ltd"]


def test_the_raised_figures_of_an_xls_across_a_continuation():
    plain, raised = pack("<HB", 3, 0) + b"104", pack("<HBH", 3, 8, 1) + b"10"
    first, second = bytearray(bytes(8) + plain + raised), bytearray(b"\1" + "4".encode("utf-16-le") + pack("<HH", 2, 5))
    stand_ins = xls_strings.swap_figures([memoryview(first), memoryview(second)], [0, 0, 0, 0, 1], "ÿ")
    assert (first[8:], second[1:3].decode("utf-16-le"), stand_ins) == (plain + raised, "þ", {ord("þ"): "⁴"})


@pytest.mark.parametrize(
    ("first", "second", "is_rare"),
    [
        ((0, 0), (4, 0), False),
        ((0, 0), (0, 4), False),
        ((1, 0), (0, 4), True),
        ((5, 0), (0, 0), True),
        ((0, 0), (0, 8), True),
    ],
    ids=["letters", "figures under figures", "figures for a roman level", "ordinals", "never restarted"],
)
def test_the_numbering_of_a_doc_that_its_conversion_loses(first, second, is_rare):
    levels = (pack("<4xBB18xBBBx3xH2x", *level, 1, 2, 0, 1) for level in (first, second, *[(255, 0)] * 7))
    assert doc_lists.has_rare_level(pack("<H28x", 1) + b"".join(levels), 30) == is_rare


def test_a_tables_rows_in_content_controls(tmp_path):
    first, second = (f"<w:tr><w:tc>{paragraph(a)}</w:tc><w:tc>{paragraph(b)}</w:tc></w:tr>" for a, b in ("ab", "12"))
    for _ in range(2):
        second = f"<w:sdt><w:sdtContent>{second}</w:sdtContent></w:sdt>"
    assert read(word_file(f"<w:tbl>{first}{second}</w:tbl>"), tmp_path).text == "a | b\n1 | 2"


def test_a_formula_without_a_result_is_admitted_whatever_its_prefix(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([7, "=A1/0"])
    with zipfile.ZipFile(io.BytesIO(saved(book))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", parts["xl/worksheets/sheet1.xml"]).replace(b"xmlns=", b"xmlns:x=")
    contents = read(packed(parts | {"xl/worksheets/sheet1.xml": sheet}), tmp_path)
    assert (contents.text, contents.detail) == ("7", "it was saved without the results of 1 of its formulas")


def text_box(text):
    shape = f'<shape xmlns="urn:schemas-microsoft-com:vml" style="position:absolute"><w:txbxContent>{paragraph(text)}'
    return f"<w:r><w:pict>{shape}</w:txbxContent></shape></w:pict></w:r>"


def row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{it}</w:tc>' for it in cells)}</w:tr>"


def field(instruction, result=""):
    begin, middle, end = (f'<w:r><w:fldChar w:fldCharType="{it}"/></w:r>' for it in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{middle}{result and run(result)}{end}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph("F", '<w:framePr w:dropCap="drop"/>') + paragraph("erry"), "Ferry"),
        (paragraph("Fer", "<w:rPr><w:del/></w:rPr>") + paragraph("ry"), "Ferry"),
        (f"<w:p>{run('Fer')}{text_box('Aside')}{run('ry')}</w:p>", "Ferry\nAside"),
    ],
    ids=["large letter", "deleted end", "text box"],
)
def test_a_word_is_not_split(body, text, tmp_path):
    assert read(word_file(body), tmp_path).text == text


def test_a_header_is_read_as_the_body_is(tmp_path):
    table = row(paragraph("Number"), paragraph("Issue")) + row(paragraph("Q7"), paragraph("2"))
    header = f"<w:p>{text_box('Draft')}{run('Fares')}</w:p><w:tbl>{table}</w:tbl>"
    text = read(word_file(paragraph("Body"), header1=header, header2=header), tmp_path).text
    assert text.split("\n") == ["Fares", "Draft", "Number | Issue", "Q7 | 2", "Body"]


def test_the_text_under_a_merged_cell_is_kept_apart(tmp_path):
    first, second = (f"<w:tcPr><w:vMerge {it}/></w:tcPr>" for it in ('w:val="restart"', ""))
    rows = row(first + paragraph("North"), paragraph("7")) + row(second + paragraph("Old"), paragraph("9"))
    contents = read(word_file(f"<w:tbl>{rows}</w:tbl>"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("North | 7\n| 9", "Old")


@pytest.mark.parametrize(
    ("runs", "text", "detail"),
    [
        (field("MACROBUTTON NoMacro [Your name]"), "[Your name]", ""),
        (field(r'SYMBOL 109 \f "Symbol"'), "μ", ""),
        (field("SEQ Table", "3"), "3", ""),
        (field(r"EQ \f(1,2)"), "", "its EQ fields"),
        ('<w:fldSimple w:instr="LISTNUM"/>', "", "its LISTNUM fields"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>', "\ufffd", "1 of its symbols"),
    ],
    ids=["button", "symbol", "kept result", "formula", "number", "unknown symbol"],
)
def test_what_word_makes_from_an_instruction_is_written_or_admitted(runs, text, detail, tmp_path):
    contents = read(word_file(f"<w:p>{runs}</w:p>"), tmp_path)
    assert (contents.text, detail in contents.detail, bool(contents.problem)) == (text, True, bool(detail))


@pytest.mark.parametrize("encoding", ["ascii", "utf-16-le"])
def test_the_fields_that_a_docs_conversion_loses(encoding):
    text = "An EQ \x13 LISTNUM \x15 \x13 EQ \\* jc2 \x15 \x13 PAGE \x15"
    assert word_fields.in_doc(text.encode(encoding)) == ({"LISTNUM"}, 0)


def test_numbers_with_leading_zeros(tmp_path):
    levels = numbering("custom").replace('"custom"', '"custom" w:format="001, 002, 003, ..."')
    assert read(word_file(paragraph("x", numbered()), numbering=levels), tmp_path).text == "001. x"


def test_notes_have_the_marks_that_word_gives_them(tmp_path):
    own = '<w:footnoteReference w:id="2" w:customMarkFollows="1"/><w:t>†</w:t>'
    references = (own, '<w:endnoteReference w:id="1"/>', '<w:footnoteReference w:id="1"/>')
    body = f"<w:p>{run('x')}{''.join(f'<w:r>{it}</w:r>' for it in references)}</w:p>"
    body += '<w:sectPr><w:footnotePr><w:numStart w:val="45"/></w:footnotePr></w:sectPr>'
    footnotes = "".join(f'<w:footnote w:id="{at}">{paragraph(it)}</w:footnote>' for at, it in enumerate("ab", 1))
    file = word_file(body, footnotes=footnotes, endnotes=f'<w:endnote w:id="1">{paragraph("c")}</w:endnote>')
    assert sorted(read(file, tmp_path).text.split("\n")) == ["[45] a", "[i] c", "[†] b", "x[†][i][45]"]


def test_a_bullet_that_is_a_word(tmp_path):
    levels = numbering("bullet").replace('"%1."', '"Note:"')
    assert read(word_file(paragraph("x", numbered()), numbering=levels), tmp_path).text == "Note: x"


def test_a_paragraph_that_is_passed_over_is_given_though_its_words_are_elsewhere(tmp_path):
    body = paragraph("North quay, south pier") + f"<w:unheardOf>{paragraph('North pier')}</w:unheardOf>"
    assert read(word_file(body), tmp_path).text == "North quay, south pier\nNorth pier"


def test_a_text_box_of_the_strict_format(tmp_path):
    box = text_box("Fer").replace("<w:txbxContent", '<w2:txbxContent xmlns:w2="wne"').replace("/w:txbx", "/w2:txbx")
    assert read(word_file(f"<w:p>{box}{run('Ferry')}</w:p>"), tmp_path).text == "Ferry\nFer"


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


@pytest.mark.parametrize(
    ("ground", "legible"),
    [('<w:highlight w:val="black"/>', "FF0000"), ('<w:shd w:val="clear" w:fill="000000"/>', "auto")],
)
def test_text_that_is_blotted_out_in_its_own_colour_is_kept_apart(ground, legible, tmp_path):
    runs = run("Paid to ", f'<w:color w:val="{legible}"/>{ground}') + run("Ann", f'<w:color w:val="000000"/>{ground}')
    contents = read(word_file(f"<w:p>{runs}</w:p>"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Paid to", "Ann")


def test_the_lines_of_a_cell_stay_apart_in_chinese_and_a_struck_word_stays_whole(tmp_path):
    cell = f"<w:tc><w:p>{run('张三')}<w:r><w:br/></w:r>{run('李四')}</w:p></w:tc>"
    struck = run("Clo", "<w:strike/>") + run("sed", "<w:strike/><w:b/>")
    file = word_file(f"<w:tbl><w:tr>{cell * 2}</w:tr></w:tbl><w:p>{struck}</w:p>")
    assert read(file, tmp_path).text == "张三 李四 | 张三 李四\nClosed"


@pytest.mark.parametrize(("count", "problem"), [(2, None), (9, "partial")])
def test_a_page_that_is_made_of_floating_boxes_is_admitted(count, problem, tmp_path):
    boxes = (
        f"<w:r><anchor><w:txbxContent>{paragraph(f'Box {n}')}</w:txbxContent></anchor></w:r>" for n in range(count)
    )
    assert read(word_file(f"<w:p>{run('Ann')}{''.join(boxes)}</w:p>"), tmp_path).problem == problem


@pytest.mark.parametrize(
    ("ground", "hidden"),
    [("", "key"), ('<w:r><anchor behindDoc="0"/></w:r>', "key"), ('<w:r><anchor behindDoc="1"/></w:r>', "")],
)
def test_white_text_is_kept_apart_unless_a_drawing_may_lie_behind_it(ground, hidden, tmp_path):
    runs = ground + run("Fares ") + run("key", '<w:color w:val="FFFFFF"/>')
    assert read(word_file(f"<w:p>{runs}</w:p>"), tmp_path).hidden_text == hidden


@pytest.mark.parametrize(("pages", "unshown"), [(1, {"word/footer2.xml"}), (2, set())])
def test_the_footer_of_a_section_in_which_no_page_starts_is_not_shown(pages, unshown):
    def section(name):
        return f'<w:sectPr><w:footerReference w:type="default" r:id="{name}"/><w:type w:val="continuous"/></w:sectPr>'

    body = paragraph("One", section("a")) + paragraph("Two") + section("b")
    parts = {
        "word/document.xml": f'<w:document xmlns:w="w" xmlns:r="r"><w:body>{body}</w:body></w:document>',
        "word/_rels/document.xml.rels": links(a=("footer", "footer1.xml"), b=("footer", "footer2.xml")),
        "docProps/app.xml": f"<app><Pages>{pages}</Pages><CharactersWithSpaces>6</CharactersWithSpaces></app>",
        **dict.fromkeys(("word/footer1.xml", "word/footer2.xml"), "<ftr/>"),
    }
    assert unshown_margins({name: etree.fromstring(xml) for name, xml in parts.items()}) == unshown


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
def test_the_embedded_objects_of_a_doc_are_counted_in_the_file_itself(encoding):
    text = "See \x13 EMBED Excel.Chart.8 \x14\x01\x15 and \x13 PAGE \x15, and EMBED it."
    assert word_fields.in_doc(text.encode(encoding)) == (set(), 1)


WHITE = '<w:color w:val="FFFFFF"/>'


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (run("Total") + run(" ", WHITE) + run("12") + run("x", WHITE) + run("34"), ("Total 12 34", "x")),
        (run("Title", f"{WHITE}<w:outline/>"), ("Title", "")),
    ],
)
def test_white_text_takes_room_and_shows_by_an_outline(runs, expected, tmp_path):
    contents = read(word_file(f"<w:p>{runs}</w:p>"), tmp_path)
    assert (contents.text, contents.hidden_text) == expected


def test_a_struck_line_with_tabs_is_struck_in_each_cell(tmp_path):
    struck = "<w:p><w:r><w:rPr><w:strike/></w:rPr><w:t>Old</w:t><w:tab/><w:t>10</w:t></w:r></w:p>"
    html = read(word_file(struck + tabbed("New>12")), tmp_path).html
    assert "<td><s>Old</s></td><td><s>10</s></td>" in html


def test_a_first_row_is_covered_by_nothing(tmp_path):
    cell = f"<w:tc><w:tcPr><w:vMerge/></w:tcPr>{paragraph('Pier')}</w:tc><w:tc>{paragraph('Fare')}</w:tc>"
    assert read(word_file(f"<w:tbl><w:tr>{cell}</w:tr></w:tbl>"), tmp_path).text == "Pier | Fare"


@pytest.mark.parametrize(
    ("ground", "hidden"), [('<w:highlight w:val="black"/>', "Ann"), ('<w:shd w:val="clear" w:fill="000000"/>', "")]
)
def test_text_of_no_set_colour_turns_white_on_a_black_shade_but_not_under_a_marker(ground, hidden, tmp_path):
    assert read(word_file(f"<w:p>{run('Paid to ')}{run('Ann', ground)}</w:p>"), tmp_path).hidden_text == hidden


def test_headings_of_the_levels_that_html_lacks_stay_apart(tmp_path):
    body = "".join(paragraph(f"Level {it}", f'<w:outlineLvl w:val="{it - 1}"/>') for it in (7, 8))
    assert read(word_file(body), tmp_path).text == "Level 7\nLevel 8"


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


def test_only_a_lists_first_paragraph_breaks_into_a_running_count(tmp_path):
    body = "".join(paragraph("x", numbered(*it)) for it in ((1, 0), (3, 1), (3, 0)))
    assert read(word_file(body, numbering=numbering()), tmp_path).text == "1. x\n1.1 x\n2. x"


def test_a_deleted_row_and_a_note_without_a_mark_are_left_out(tmp_path):
    deleted = row(paragraph("Old")).replace("<w:tc>", "<w:trPr><w:del/></w:trPr><w:tc>")
    mark = '<w:p><w:del><w:r><w:footnoteReference w:id="1"/></w:r></w:del></w:p>'
    notes = "".join(f'<w:footnote w:id="{it}">{paragraph("Gone")}</w:footnote>' for it in (1, 2))
    file = word_file(f"<w:tbl>{row(paragraph('New'))}{deleted}</w:tbl>{mark}", footnotes=notes)
    assert read(file, tmp_path).text == "New"


def test_the_workings_of_a_field_are_left_out(tmp_path):
    choice = field("IF ", " due").replace("</w:instrText></w:r>", f"</w:instrText></w:r>{field('REF a', '7')}")
    assert read(word_file(f"<w:p>{run('Fare')}{field('SET a 7', '7')}{choice}</w:p>"), tmp_path).text == "Fare due"


def test_a_field_that_never_ends_takes_no_text_away(tmp_path):
    body = '<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r></w:p>' + paragraph("Fares")
    assert read(word_file(body), tmp_path).text == "Fares"


def drawing(left=0, frame="paragraph", height=9000, behind=0, fill="<solidFill/>"):
    across = f'<positionH relativeFrom="column"><posOffset>{left}</posOffset></positionH>'
    down = f'<positionV relativeFrom="{frame}"><posOffset>0</posOffset></positionV>'
    shape = f'<extent cx="900000" cy="{height}"/><wrapNone/><spPr>{fill}</spPr>'
    return f'<w:r><w:drawing><anchor behindDoc="{behind}">{across}{down}{shape}</anchor></w:drawing></w:r>'


SIDEBAR = drawing(frame="page", height=11_000_000)


@pytest.mark.parametrize(
    ("runs", "is_admitted"),
    [
        pytest.param(drawing(), True, id="over its own paragraph"),
        pytest.param(f"{SIDEBAR}</w:p><w:p>", True, id="as high as the page"),
        pytest.param(f"{drawing()}</w:p><w:p>", False, id="over an empty paragraph"),
        pytest.param(f'{SIDEBAR}<w:r><w:br w:type="page"/></w:r></w:p><w:p>', False, id="on the page before"),
        pytest.param(f'<w:pPr><w:ind w:left="2000"/></w:pPr>{SIDEBAR}', False, id="beside indented text"),
        pytest.param(drawing(left=3_000_000), False, id="to the right"),
        pytest.param(drawing(behind=1), False, id="behind"),
        pytest.param(drawing(fill="<noFill/>"), False, id="clear"),
    ],
)
def test_a_drawing_in_front_of_text_is_admitted(runs, is_admitted, tmp_path):
    page = '<w:sectPr><w:pgSz w:h="16838"/><w:pgMar w:left="1440" w:top="1440" w:bottom="1440"/></w:sectPr>'
    contents = read(word_file(f"<w:p>{runs}{run('Fares')}</w:p>{page}"), tmp_path)
    assert (contents.text, "may cover" in contents.detail) == ("Fares", is_admitted)
