"""The bullets and ticks that a PDF draws as shapes are read, and other such signs are admitted."""

import pytest

from ajaxspider.attachments.formats import read
from tests.support.documents import pdf
from tests.support.pdf_pages import HALF, TIMES, WIDTH, at, form, rows, rules


@pytest.mark.parametrize("dot", ["0 0 3 3 re f", "0 1.5 m 0 3.5 3 3.5 3 1.5 c 3 -0.5 0 -0.5 0 1.5 c f"])
def test_drawn_bullets_keep_a_lists_items_apart(dot, text_of):
    page = "".join(f"q 1 0 0 1 40 {y + 1} cm {dot} Q " + at(52, y, HALF) for y in (800, 789, 778))
    assert text_of(page).split("\n") == [f"• {HALF}"] * 3


def test_boxes_in_a_column_of_their_own(text_of):
    page = rows([("Pier", "Day", "Night"), ("Quay", "", ""), ("Dock", "", "")], (40, 200, 300))
    page += "".join(f"{x} {y} 8 8 re S " for x in (200, 300) for y in (785, 771)) + rules((200, 785, 208, 793))
    assert text_of(page) == "Pier | Day | Night\nQuay | ☒ | ☐\nDock | ☐ | ☐"


def test_the_dots_of_an_ornament_are_no_bullets(text_of):
    assert text_of("".join(f"{x} 801 3 3 re f " for x in (30, 35, 40)) + at(52, 800, "Fares")) == "Fares"


def test_a_square_of_a_code_is_no_bullet(text_of):
    assert text_of("40 801 3 3 re 34 798 6 3 re 31 804 9 3 re f " + at(52, 800, "Fares")) == "Fares"


def test_a_line_with_four_bends_is_no_box(text_of):
    assert text_of("40 807 m 44 807 l 44 799 l 46 799 l 48 799 l S " + at(52, 800, "Fares")) == "Fares"


def test_a_watermark_of_outlines_is_admitted(tmp_path):
    letters = "".join(f"{x} 770 m {x + 20} 830 {x + 30} 830 {x + 50} 770 c {x + 25} 790 l f " for x in (50, 110, 170))
    assert "drawn as shapes" in read(pdf(f"q 0.9 g {letters} Q {at(40, 800, HALF)}"), tmp_path).detail


def test_a_tick_without_a_box_is_admitted(tmp_path):
    page = rows([("Pier", "Open"), ("Quay", "")], (40, 200)) + "200 789 m 203 785 l 208 793 l S"
    assert "drawn as shapes" in read(pdf(page), tmp_path).detail


@pytest.mark.parametrize(
    ("drawing", "is_admitted"), [("60 803 m 63 796 l 67 809 l 400 809 l S", True), ("63 790 m 63 810 l S", False)]
)
def test_a_root_in_a_line_is_admitted_but_not_a_rule(drawing, is_admitted, tmp_path):
    page = at(40, 800, "x =") + at(40 + 3 * WIDTH + 14, 800, "25") + drawing
    assert ("drawn as shapes" in read(pdf(page), tmp_path).detail) == is_admitted


def test_a_button_has_a_caption_and_no_value(tmp_path):
    file = form(at(40, 800, "Fares"), "/FT/Btn/Ff 65536/V/Off/Rect[40 600 240 640]", drawings=[at(2, 5, "Clear")])
    assert read(file, tmp_path).text == "Fares\nClear"


def test_the_words_of_a_turned_label_that_are_drawn_apart(text_of):
    turned = "q 0 1 -1 0 0 0 cm " + at(100, -20, "REAR") + at(100 + 5 * WIDTH, -20, "WALL") + "Q"
    assert text_of(at(40, 800, HALF) + turned) == f"{HALF}\nREAR WALL"


def test_a_space_under_a_letters_tail(text_of):
    page = "-1 0 0 -1 595 842 cm " + at(40, 800, "than", 20) + at(79.4, 800, "just", 20)
    assert text_of(page, font=TIMES) == "than just"


@pytest.mark.parametrize("dashes", [range(40, 90, 4), (40, 57)], ids=["dotted", "in pieces"])
def test_an_underline_is_no_underscore(dashes, text_of):
    underline = rules(*((x, 799.5, x + (16.5 if len(dashes) == 2 and x == 40 else 3.5), 799.5) for x in dashes))
    assert text_of(at(40, 800, "sem wait") + underline) == "sem wait"


def test_one_marked_square_far_from_any_word_is_no_tick(text_of):
    assert text_of(at(40, 800, "Fares") + "300 799 8 8 re S " + rules((300, 803, 308, 803))) == "Fares"


def test_outlines_are_admitted_on_a_page_whose_only_type_is_a_value(tmp_path):
    letters = "".join(
        f"{x} 770 m {x + 2} 785 {x + 3} 785 {x * 1.05 + 4} 770 c {x + 3} 775 l f " for x in range(40, 180, 20)
    )
    contents = read(form(letters, "/FT/Tx/Rect[40 700 200 715]/V(Ann)"), tmp_path)
    assert (contents.text, "drawn as shapes" in contents.detail) == ("Ann", True)


def test_drawn_bullets_inside_a_frame(text_of):
    page = "".join(f"40 {y + 1} 3 3 re f " + at(50, y, HALF) for y in (800, 788, 776)) + "34 760 300 55 re S"
    assert text_of(page).split("\n") == [f"• {HALF}"] * 3
