"""A PDF whose fonts or spaces may give other words than it shows says so."""

import ctypes

import pytest
from pypdfium2 import PdfDocument, raw

from ajaxspider.attachments.formats import read
from tests.support.documents import lines, pdf
from tests.support.pdf_pages import HALF, PROSE, WIDTH, at


def with_own_font(text, name_of_w):
    """The file holds its font, and says that the W in it is another character."""
    document, size = PdfDocument.new(), ctypes.c_size_t()
    font = raw.FPDFText_LoadStandardFont(document, b"Helvetica")
    raw.FPDFFont_GetFontData(font, None, 0, size)
    raw.FPDFFont_GetFontData(font, data := (ctypes.c_uint8 * size.value)(), size.value, size)
    names = f"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <57> <{ord(name_of_w):04x}> endbfchar"
    file = pdf(lines(text), font="/BaseFont/Own/ToUnicode 8 0 R/FontDescriptor<</Flags 32/FontFile3 9 0 R>>")
    streams = {8: ("", names), 9: ("/Filter/ASCIIHexDecode", bytes(data).hex())}
    objects = "".join(
        f"{number} 0 obj <<{coding}/Length {len(it)}>>stream\n{it}\nendstream endobj "
        for number, (coding, it) in streams.items()
    )
    return file[: file.index(b"xref")] + f"{objects}trailer <</Root 1 0 R>>".encode()


@pytest.mark.parametrize(("name", "is_admitted"), [("W", False), ("(", True), (".", True), ("_", True)])
def test_a_sign_that_is_not_drawn_like_its_name_is_admitted(name, is_admitted, tmp_path):
    contents = read(with_own_font("Fare \\(1.50\\), a_b @ 7% + W 5", name), tmp_path)
    assert contents.text == f"Fare (1.50), a_b @ 7% + {name} 5"
    assert ("other letters or signs" in contents.detail) == is_admitted


@pytest.mark.parametrize(("font", "problem"), [("CMSY10", "partial"), ("Keys", None)])
def test_the_sign_of_a_key_in_a_font_of_tex_is_admitted(font, problem, tmp_path):
    file = pdf(lines("Ann \\001"), font=f"/BaseFont/{font}/Encoding<</Differences[1/uni21E4]>>")
    assert read(file, tmp_path).problem == problem


def test_one_unclear_gap_is_admitted_in_a_file_without_spaces(tmp_path):
    page = "BT /F1 9 Tf 40 800 Td [(all) -400 (that) -130 (you) -400 (want)] TJ ET"
    assert "may be split or joined" in read(pdf(page), tmp_path).detail


def test_letters_that_are_set_evenly_apart_are_one_word(text_of):
    page = "BT /F1 9 Tf 40 800 Td [(R) -150 (E) -120 (V) -120 (I) -150 (E) -120 (W)] TJ ET"
    assert text_of(page, font="/BaseFont/Helvetica") == "REVIEW"


def test_justified_chinese_has_no_spaces(tmp_path):
    font = "/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/FontDescriptor<</Flags 6>>"
    font = f"/BaseFont/Song/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2{font}>>]"
    page = "".join(f"BT /F1 9 Tf {40 + 12.5 * n} 800 Td <{ord(it):x}> Tj ET " for n, it in enumerate("招标公告"))
    assert read(pdf(page, font=font).replace(b"/Type1", b"/Type0"), tmp_path).text == "招标公告"


def test_an_accent_that_is_drawn_late_does_not_part_the_word_that_it_interrupts(text_of):
    page = at(40, 800, "Agencia M") + at(40 + 2 * WIDTH, 800, "\\303") + at(40 + 9 * WIDTH, 800, "exico")
    assert text_of(page) == "Agência Mexico"


def test_a_number_that_only_touches_a_line_is_no_part_of_its_words(tmp_path):
    page = at(40, 800, "the author") + at(40, 700, "Fares") + at(40 + 3 * WIDTH, 804, "1")
    assert sorted(read(pdf(page), tmp_path).text.split()) == ["1", "Fares", "author", "the"]


def test_an_address_that_wraps_after_its_scheme(text_of):
    page = lines(f"{HALF} as shown", f"{HALF} at https:", "//town.test/fares now.")
    assert text_of(page).endswith("https://town.test/fares now.")


@pytest.mark.parametrize(("tracking", "text", "problem"), [(180, "FERRY", None), (400, "F E R R Y", "partial")])
def test_a_title_in_letters_that_stand_apart(tracking, text, problem, tmp_path):
    letters = f" -{tracking} ".join(f"({it})" for it in "FERRY")
    contents = read(pdf(f"BT /F1 9 Tf 40 800 Td [{letters}] TJ ET", font="/BaseFont/Helvetica"), tmp_path)
    assert (contents.text, contents.problem) == (text, problem)


def test_a_word_with_an_unnamed_letter_is_not_taken_for_another_of_its_line(tmp_path):
    file = pdf(lines("tests and ways to \\001nd out"), font="/BaseFont/Signs/Encoding<</Differences[1/odd]>>")
    assert read(file, tmp_path).text == "tests and ways to \ufffdnd out"


def test_figures_that_may_be_one_number_or_several_are_admitted(tmp_path):
    page = lines(PROSE) + " BT /F1 9 Tf 40 700 Td [(1) -180 (2) -180 (3) -180 (4)] TJ ET"
    assert "may be split or joined" in read(pdf(page, font="/BaseFont/Helvetica"), tmp_path).detail


def test_a_slanted_word_keeps_the_space_that_it_leans_over(text_of):
    page = "BT /F1 10 Tf 1 0 0.25 1 40 800 Tm (it may) Tj 1 0 0 1 69.5 800 Tm (work) Tj ET"
    assert text_of(page, font="/BaseFont/Helvetica") == "it may work"


def test_a_line_that_slopes_a_little_keeps_its_words(tmp_path):
    letters = "".join(at(40 + WIDTH * n, 500, it) for n, it in enumerate(HALF) if it != " ")
    assert read(pdf(f"0.996 0.087 -0.087 0.996 50 0 cm {letters}"), tmp_path).text == HALF


def test_chinese_that_is_written_downwards_on_a_scaled_page(tmp_path):
    font = "/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/FontDescriptor<</Flags 6>>"
    font = f"/BaseFont/Song/Encoding/UniGB-UCS2-V/DescendantFonts[<</Type/Font/Subtype/CIDFontType2{font}>>]"
    cells = {(2000, 14000): "甲方", (6000, 14000): "乙方"}
    page = "".join(f"BT /F1 180 Tf {x} {y} Td <{it.encode('utf-16-be').hex()}> Tj ET " for (x, y), it in cells.items())
    file = pdf(f"0.05 0 0 0.05 0 0 cm {page}", font=font).replace(b"/Type1", b"/Type0")
    assert read(file, tmp_path).text.split() == ["乙方", "甲方"]


def test_a_hyphen_that_its_font_calls_soft_is_still_shown_inside_a_line(text_of):
    font = "/BaseFont/Courier/FirstChar 1/Widths[600]/Encoding<</Differences[1/uni00AD]>>"
    assert text_of(lines("non\\001profit"), font=font.replace("[600]", f"[{'600 ' * 127}]")) == "non-profit"


def test_a_hyphen_that_is_marked_as_soft_joins_its_word(text_of):
    hyphen = "/Span <</ActualText <FEFF00AD>>> BDC (-) Tj EMC"
    assert text_of(f"BT /F1 9 Tf 12 TL 40 800 Td ({HALF} quar) Tj {hyphen} (terly.) ' ET") == f"{HALF} quarterly."


def test_a_text_in_place_of_one_sign_keeps_its_double_letters(text_of):
    sign = f"/Span <</ActualText (www.ferry.test/1100)>> BDC {at(40, 800, 'X')} EMC"
    assert text_of(sign) == "www.ferry.test/1100"


def test_a_narrow_space_after_a_raised_sign(text_of):
    assert (
        text_of("BT /F1 9 Tf 40 800 Td [(on 1\\353) -90 (de maio)] TJ ET", font="/BaseFont/Helvetica")
        == "on 1º de maio"
    )


def test_a_doi_that_wraps(text_of):
    assert text_of(lines(f"{PROSE} pier", f"{PROSE[:-11]} doi:10.1000/", "FERRY-24 now.")).endswith("/FERRY-24 now.")


@pytest.mark.parametrize("font", ["Wingdings2", "ZDingbats", "Signs/Encoding<</Differences[53/odd]>>"])
def test_the_number_of_a_sign_does_not_pass_for_a_letter(font, tmp_path):
    assert "does not say what its letters are" in read(pdf(lines("d5e"), font=f"/BaseFont/{font}"), tmp_path).detail


def test_turned_letters_that_are_drawn_one_by_one_are_admitted(tmp_path):
    letters = "".join(at(500 + WIDTH * n, 0, it) for n, it in enumerate("draft"))
    assert "in order" in read(pdf(f"{lines(PROSE)} 0.7 0.7 -0.7 0.7 0 0 cm {letters}"), tmp_path).detail


@pytest.mark.parametrize(("rest", "end"), [("2019 was wet.", "x. 2019 was wet."), ("2019.12", "x.2019.12")])
def test_a_stop_at_a_lines_end_may_end_a_doi(rest, end, text_of):
    assert text_of(lines(f"{PROSE} pier", f"{PROSE[:-10]} doi:10.1000/x.", rest)).replace("\n", " ").endswith(end)


def test_an_apostrophe_among_letters_that_are_set_apart(text_of):
    assert text_of(at(40, 800, "CHILDREN\\047S FARES", 12, "1 Tc"), font="/BaseFont/Helvetica") == "CHILDREN’S FARES"


def test_a_narrow_space_after_a_quoted_word(text_of):
    page = "BT /F1 9 Tf 40 800 Td [(the `Quay\\047) -90 (was shut)] TJ ET"
    assert text_of(page, font="/BaseFont/Helvetica") == "the ‘Quay’ was shut"
