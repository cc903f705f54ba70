"""What a PDF's fields, signatures and stamps draw is read as they show it."""

import pytest

from ajaxspider.attachments.formats import read
from tests.support.pdf_pages import at, form

BESIDE, BELOW = "/Rect[80 785 280 825]", "/Rect[40 600 240 640]"


@pytest.mark.parametrize("kind", ["/FT/Sig", "/FT/Btn/Ff 65536", "/Subtype/Stamp", "/Subtype/Watermark"])
def test_what_has_no_value_gives_the_text_that_it_draws(kind, tmp_path):
    file = form(at(40, 800, "Signed by Ann"), kind + BELOW, drawings=[at(2, 25, "Signed by Ann") + at(2, 5, "1 May")])
    assert read(file, tmp_path).text == "Signed by Ann\nSigned by Ann\n1 May"


def test_two_signatures_may_show_the_same_date(tmp_path):
    fields = f"/FT/Sig{BELOW}", "/FT/Sig/Rect[40 500 240 540]"
    file = form(at(40, 800, "Fares"), *fields, drawings=[at(2, 5, "1 May")] * 2)
    assert read(file, tmp_path).text == "Fares\n1 May\n1 May"


def test_a_signature_does_not_repeat_the_pages_words_under_it(tmp_path):
    file = form(at(45, 630, "Sign here"), f"/FT/Sig{BELOW}", drawings=[at(2, 5, "Ann Lee")])
    assert read(file, tmp_path).text == "Sign here\nAnn Lee"


@pytest.mark.parametrize(
    ("value", "drawn", "expected"),
    [
        ("1234.5", "$1,234.50", "$1,234.50"),
        ("0.075", "7.5%", "7.5%"),
        ("-12", "\\(12.00\\)", "(12.00)"),
        ("12", "0.00", "12"),
        ("12.5", "125", "12.5"),
        ("-12", "12.00", "-12"),
        ("2024", "2 0 2 4", "2024"),
    ],
)
def test_a_number_has_the_format_that_its_field_draws_unless_that_is_out_of_date(value, drawn, expected, tmp_path):
    file = form(at(40, 800, "Fare:"), f"/FT/Tx{BESIDE}/V({value})", drawings=[at(2, 15, drawn)])
    assert read(file, tmp_path).text.split(None, 1) == ["Fare:", expected]


@pytest.mark.parametrize("flags", [2, 32])
def test_a_field_that_is_not_shown_is_kept_apart(flags, tmp_path):
    file = form(at(40, 800, "Fares"), f"/FT/Tx/F {flags}{BELOW}/V(key)", drawings=[at(2, 5, "key")])
    contents = read(file, tmp_path)
    assert (contents.text, contents.hidden_text) == ("Fares", "key")


def test_the_lines_that_a_field_draws_beyond_its_box_come_once(tmp_path):
    drawn = "".join(at(2, 30 - 11 * n, it) for n, it in enumerate("abcdefg"))
    file = form(at(40, 800, "Fares"), f"/FT/Tx/Ff 4096{BELOW}/V(a b c d e f g)", drawings=[drawn])
    assert read(file, tmp_path).text == "Fares\na b c d e f g"
