"""The numbers of a Word file's paragraphs and notes."""

from struct import pack

import pytest

from ajaxspider.attachments import doc_lists
from ajaxspider.attachments.formats import read
from tests.support.documents import run, word_file
from tests.support.word_parts import numbered, numbering, paragraph


def test_lists_of_one_definition_count_on_until_one_starts_again(tmp_path):
    body = "".join(paragraph("x", numbered(*it)) for it in ((1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 0)))
    text = read(word_file(body, numbering=numbering()), tmp_path).text
    assert text.split("\n") == ["1. x", "1.1 x", "2. x", "2.1 x", "7. x", "8. x"]


def test_a_style_gives_the_level_of_its_number(tmp_path):
    styles = f'<w:style w:type="paragraph" w:styleId="Part"><w:pPr>{numbered(level=1)}</w:pPr></w:style>'
    body = paragraph("Fares", numbered()) + paragraph("By day", '<w:pStyle w:val="Part"/>')
    assert read(word_file(body, numbering=numbering(), styles=styles), tmp_path).text == "1. Fares\n1.1 By day"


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


@pytest.mark.parametrize(("before", "after", "shown"), [("(", ")Act", "(1)Act"), (" ", "15 men", "15 men")])
def test_a_notes_own_mark_comes_only_inside_its_text(before, after, shown, tmp_path):
    note = f'<w:footnote w:id="1"><w:p>{run(before)}<w:r><w:footnoteRef/></w:r>{run(after)}</w:p></w:footnote>'
    body = f'<w:p>{run("x")}<w:r><w:footnoteReference w:id="1"/></w:r></w:p><w:sectPr/>'
    assert read(word_file(body, footnotes=note), tmp_path).text == f"x[1]\n[1] {shown}"


@pytest.mark.parametrize("bullet", ["Note:", "*"])
def test_a_bullet_that_is_a_word_or_the_mark_of_a_note(bullet, tmp_path):
    levels = numbering("bullet").replace('"%1."', f'"{bullet}"')
    assert read(word_file(paragraph("x", numbered()), numbering=levels), tmp_path).text == f"{bullet} x"


def test_only_a_lists_first_paragraph_breaks_into_a_running_count(tmp_path):
    body = "".join(paragraph("x", numbered(*it)) for it in ((1, 0), (3, 1), (3, 0)))
    assert read(word_file(body, numbering=numbering()), tmp_path).text == "1. x\n1.1 x\n2. x"
