"""What a PDF's rules part stays apart."""

from ajaxspider.attachments.formats import read
from tests.support.documents import pdf
from tests.support.pdf_pages import WIDTH, at, rows, rules


def grid(xs, ys):
    return rules(*((xs[0], y, xs[-1], y) for y in ys), *((x, ys[0], x, ys[-1]) for x in xs))


def test_texts_that_almost_touch_across_a_rule(text_of):
    wall = 40 + 8 * WIDTH + 0.4
    page = grid((35, wall, 200), (811, 797, 783)) + rows([("Day", "2.00"), ("Weekends", "3.00")], (40, wall + 0.4))
    assert text_of(page) == "Day | 2.00\nWeekends | 3.00"


def test_two_boxes_side_by_side_keep_their_own_texts(text_of):
    page = grid((35, 300, 500), (811, 760)) + at(40, 800, "REMARKS") + at(40, 788, "Paid") + at(305, 800, "OFFICE USE")
    assert text_of(page) == "REMARKS Paid | OFFICE USE"


def test_headings_in_their_own_type_need_no_rule_under_them(tmp_path):
    page = grid((35, 135, 235), (811, 783, 769)) + rows([("Pier", "Fare")], (40, 140)).replace("/F1", "/F2")
    page += rows([("Quay", "2.00"), ("Dock", "3.00")], (40, 140), top=786)
    file = pdf(page).replace(b"/F1 3 0 R", b"/F1 3 0 R/F2<</Type/Font/Subtype/Type1/BaseFont/Courier-Bold>>")
    assert read(file, tmp_path).text == "Pier | Fare\nQuay | 2.00\nDock | 3.00"
