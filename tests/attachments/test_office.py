"""What Word draws by itself: characters, fields, boxes and tracked changes."""

import pytest

from ajaxspider.attachments import converter, word_fields
from ajaxspider.attachments.formats import read
from tests.support.documents import run, word_file
from tests.support.word_parts import paragraph, row, text_box


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("26") + "<w:r><w:noBreakHyphen/></w:r>" + run("10"), "26-10"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5 μg"),
        ('<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:sym w:font="Symbol" w:char="F0B4"/></w:r>', "×"),
        (run("a\xa0b", '<w:rFonts w:ascii="Symbol"/>'), "α β"),
        (run("\uf0fe", '<w:rFonts w:ascii="Wingdings"/>') + run("m", '<w:rFonts w:ascii="Segoe UI Symbol"/>'), "☑m"),
        ('<w:r><w:pict><textpath xmlns="urn:schemas-microsoft-com:vml" string="DRAFT"/></w:pict></w:r>', "DRAFT"),
    ],
    ids=["hyphen", "greek", "sign in its own font", "space", "tick", "art"],
)
def test_characters_that_word_keeps_in_other_ways(runs, text, tmp_path):
    assert read(word_file(f"<w:p>{runs}</w:p>"), tmp_path).text == text


def test_an_included_part_is_admitted(tmp_path):
    assert read(word_file(paragraph("See") + "<w:altChunk/>"), tmp_path).problem == "partial"


def test_the_name_of_the_converters_copy_is_not_given_as_the_files(tmp_path):
    html = f"<p>{tmp_path / converter.NAME}.doc and {converter.NAME}.doc</p>"
    assert converter.without_own_name(html, tmp_path) == "<p>… and …</p>"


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


@pytest.mark.parametrize(
    ("runs", "text", "detail"),
    [
        (field("MACROBUTTON NoMacro [Your name]"), "[Your name]", ""),
        (field(r'SYMBOL 109 \f "Symbol"'), "μ", ""),
        (field(r"SYMBOL 147 \* MERGEFORMAT"), "“", ""),
        (field(r"SYMBOL 97 \f Symbol \s 10"), "α", ""),
        (field(r'SYMBOL 945 \f "Arial" \u'), "α", ""),
        (field("SYMBOL 0x2022"), "", "its SYMBOL fields"),
        (field("SEQ Table", "3"), "3", ""),
        (field(r"EQ \f(1,2)"), "", "its EQ fields"),
        ('<w:fldSimple w:instr="LISTNUM"/>', "", "its LISTNUM fields"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>', "\ufffd", "1 of its symbols"),
    ],
    ids=[
        "button",
        "symbol",
        "plain symbol",
        "bare font",
        "unicode",
        "symbol in hex",
        "kept result",
        "formula",
        "number",
        "unknown symbol",
    ],
)
def test_what_word_makes_from_an_instruction_is_written_or_admitted(runs, text, detail, tmp_path):
    contents = read(word_file(f"<w:p>{runs}</w:p>"), tmp_path)
    assert (contents.text, detail in contents.detail, bool(contents.problem)) == (text, True, bool(detail))


@pytest.mark.parametrize("encoding", ["ascii", "utf-16-le"])
def test_the_fields_that_a_docs_conversion_loses(encoding):
    text = "An EQ \x13 LISTNUM \x15 \x13 EQ \\* jc2 \x15 \x13 PAGE \x15"
    assert word_fields.in_doc(text.encode(encoding)) == ({"LISTNUM"}, 0)


def test_a_paragraph_that_is_passed_over_is_given_though_its_words_are_elsewhere(tmp_path):
    body = paragraph("North quay, south pier") + f"<w:unheardOf>{paragraph('North pier')}</w:unheardOf>"
    assert read(word_file(body), tmp_path).text == "North quay, south pier\nNorth pier"


def test_a_text_box_of_the_strict_format(tmp_path):
    box = text_box("Fer").replace("<w:txbxContent", '<w2:txbxContent xmlns:w2="wne"').replace("/w:txbx", "/w2:txbx")
    assert read(word_file(f"<w:p>{box}{run('Ferry')}</w:p>"), tmp_path).text == "Ferry\nFer"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
def test_the_embedded_objects_of_a_doc_are_counted_in_the_file_itself(encoding):
    text = "See \x13 EMBED Excel.Chart.8 \x14\x01\x15 and \x13 PAGE \x15, and EMBED it."
    assert word_fields.in_doc(text.encode(encoding)) == (set(), 1)


def test_headings_of_the_levels_that_html_lacks_stay_apart(tmp_path):
    body = "".join(paragraph(f"Level {it}", f'<w:outlineLvl w:val="{it - 1}"/>') for it in (7, 8))
    assert read(word_file(body), tmp_path).text == "Level 7\nLevel 8"


def test_the_workings_of_a_field_are_left_out(tmp_path):
    choice = field("IF ", " due").replace("</w:instrText></w:r>", f"</w:instrText></w:r>{field('REF a', '7')}")
    assert read(word_file(f"<w:p>{run('Fare')}{field('SET a 7', '7')}{choice}</w:p>"), tmp_path).text == "Fare due"


def test_a_field_that_never_ends_takes_no_text_away(tmp_path):
    body = '<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r></w:p>' + paragraph("Fares")
    assert read(word_file(body), tmp_path).text == "Fares"


def alternatives(choice, fallback, needs="http://schemas.microsoft.com/office/word/2010/wordml"):
    names = f'xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:x="{needs}"'
    choices = f'<Choice Requires="x">{choice}</Choice>' * 2
    return f"<AlternateContent {names}>{choices}<Fallback>{fallback}</Fallback></AlternateContent>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (alternatives(paragraph("New"), paragraph("Old")) + paragraph("End"), "New\nEnd"),
        (f"<w:p>{run('A ')}{alternatives(run('new'), run('old'))}{run(' pier')}</w:p>", "A new pier"),
        (alternatives(paragraph("New"), paragraph("Old"), needs="urn:another-program"), "Old"),
        ("<w:p><w:r>" + alternatives('<x:symEx x:char="1F600"/>', "<w:t>😀</w:t>") + "</w:r></w:p>", "😀"),
    ],
    ids=["paragraphs", "runs", "not for Word", "emoji"],
)
def test_of_several_forms_of_one_content_only_words_own_is_read(body, text, tmp_path):
    contents = read(word_file(body), tmp_path)
    assert (contents.text, contents.problem) == (text, None)


@pytest.mark.parametrize("bases", ["A", "BA", "BCB"])
def test_styles_that_are_based_on_each_other(bases, tmp_path):
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name}"><w:basedOn w:val="{base}"/></w:style>'
        for name, base in zip("ABC", bases, strict=False)
    )
    contents = read(word_file(paragraph("Fares", '<w:pStyle w:val="A"/>'), styles=styles), tmp_path)
    assert (contents.text, contents.problem) == ("Fares", None)


def floating(*lines):
    content = f"<w:txbxContent>{''.join(map(paragraph, lines))}</w:txbxContent>"
    return f'<w:r><w:drawing><anchor xmlns="drawing">{content}</anchor></w:drawing></w:r>'


@pytest.mark.parametrize(
    "following",
    [paragraph("Annex", "<w:pageBreakBefore/>"), f"<w:p>{run('Annex')}{floating('Urgent')}</w:p>"],
    ids=["page", "box"],
)
def test_a_box_comes_before_the_next_page_or_box(following, tmp_path):
    text = read(word_file(f"<w:p>{floating('Office', 'Quay')}{run('Ann')}</w:p>{following}"), tmp_path).text
    assert text.split("\n")[:4] == ["Ann", "Office", "Quay", "Annex"]


@pytest.mark.parametrize(
    ("boxed", "expected"),
    [
        (["Office", "Quay 1"], ["Ann", "Pier 2", "Office", "Quay 1", "Dear Ann"]),
        (["Urgent"], ["Ann", "Urgent", "Pier 2", "Dear Ann"]),
    ],
)
def test_a_box_of_several_lines_does_not_come_between_those_beside_it(boxed, expected, tmp_path):
    body = f"<w:p>{floating(*boxed)}{run('Ann')}</w:p>{paragraph('Pier 2')}<w:p/>{paragraph('Dear Ann')}"
    assert read(word_file(body), tmp_path).text.split("\n") == expected
