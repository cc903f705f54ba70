"""Text that a PDF's page does not show is kept apart, and no other is."""

from ajaxspider.attachments.formats import read
from tests.support.documents import pdf
from tests.support.pdf_pages import WIDTH, at


def test_text_under_a_box_with_words_of_its_own(tmp_path):
    page = at(40, 800, "Fare 9.99") + "q 1 g 30 790 99 25 re f Q " + at(41, 801, "Sold out now")
    contents = read(pdf(page), tmp_path)
    assert (contents.text, contents.hidden_text, contents.problem) == ("Sold out now", "Fare 9.99", None)


def test_a_text_that_is_drawn_again_on_what_covers_it_is_shown(tmp_path):
    page = at(40, 800, "Ferry") + at(42, 801, "Draft") + "q 1 g 30 790 99 25 re f Q " + at(40, 800, "Ferry")
    contents = read(pdf(page), tmp_path)
    assert ("Ferry" in contents.text, "Ferry" in contents.hidden_text) == (True, False)


def test_a_name_that_is_blacked_out_inside_a_run_of_letters(tmp_path):
    page = at(40, 800, "PaidToAnnLeeToday") + f"{40 + 6 * WIDTH - 0.7} 795 {6 * WIDTH + 1.4} 15 re f"
    contents = read(pdf(page), tmp_path)
    assert (contents.text.replace("|", "").split(), contents.hidden_text) == (["PaidTo", "Today"], "AnnLee")
    assert contents.detail == "some words may be covered, or are printed over each other, on page 1 of 1"


def test_colours_that_are_alike_only_in_grey_are_told_apart(text_of):
    assert text_of("q 0.3 g 30 790 99 25 re f Q " + at(40, 800, "Sold out", setting="1 0 0 rg")) == "Sold out"


def test_words_that_are_printed_over_each_other_are_both_given_and_admitted(tmp_path):
    contents = read(pdf(at(40, 800, "Ferry") + at(42, 801, "Draft")), tmp_path)
    assert (sorted(contents.text.split()), "over each other" in contents.detail) == (["Draft", "Ferry"], True)


def test_white_dots_that_indent_a_word(tmp_path):
    contents = read(pdf(at(40, 800, ".", setting="1 g") + at(40 + WIDTH, 800, "Ferry")), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Ferry", ".")


def test_a_word_of_two_colours_is_one(text_of):
    assert text_of(at(40, 800, "F", setting="1 0 0 rg") + at(40 + WIDTH, 800, "erry")) == "Ferry"


def test_an_invisible_reading_of_letters_that_are_shapes_is_given_and_admitted(tmp_path):
    page = "".join(f"{x} 800 m {x + 2} 806 l {x + 4} 800 l f " for x in range(41, 66, 5)) + at(
        40, 800, "Ferry", setting="3 Tr"
    )
    alone, among_others = (read(pdf(page + it), tmp_path) for it in ("", at(40, 700, "leaves at nine")))
    assert (alone.text, "scanner's own reading" in alone.detail) == ("Ferry", True)
    assert among_others.text == "Ferry\nleaves at nine"


def test_small_words_on_a_very_long_page_are_shown(tmp_path):
    page = "".join(at(10, 100 + 57.7 * n, "1.1", 5, "0.6 g") for n in range(200))
    contents = read(pdf(page).replace(b"595 842", b"99 14000"), tmp_path)
    assert (contents.text.split(), contents.hidden_text) == (["1.1"] * 200, "")


def test_a_sign_whose_picture_stands_in_for_it_is_shown(tmp_path):
    picture = "q 5 0 0 7 100 800 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 00ff> EI Q "
    page = at(40, 800, "Is it open") + picture + at(100, 800, "\\001", setting="3 Tr")
    font = f"/BaseFont/Signs/FirstChar 1/LastChar 126/Widths[{'600 ' * 126}]/Encoding<</Differences[1/uni2714]>>"
    assert read(pdf(page, font=font), tmp_path).text == "Is it open ✔"


def test_text_beyond_the_pages_edges(tmp_path):
    contents = read(pdf(at(40, 800, "Ferry") + at(40, 900, "Old fares") + at(700, 800, "Draft")), tmp_path)
    assert (contents.text, sorted(contents.hidden_text.split())) == ("Ferry", ["Draft", "Old", "fares"])
