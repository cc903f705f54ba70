"""A form's values and ticks stand beside their labels."""

from ajaxspider.attachments.formats import read
from tests.support.documents import lines, pdf
from tests.support.pdf_pages import PROSE, at, form, rows, rules


def test_a_list_box_shows_every_option_and_which_are_chosen(tmp_path):
    box = "/FT/Ch/Ff 2097152/Rect[80 750 180 809]/Opt[(North)(South)(East)]/V[(North)(East)]"
    assert read(form(at(40, 800, "Piers:"), box), tmp_path).text == "Piers: ☒ North ☐ South ☒ East"


def test_a_fields_value_stands_in_its_place_without_its_inner_name(tmp_path):
    page = at(40, 800, "Name:") + at(40, 760, "Remarks") + at(54, 700, "Paid") + at(40, 660, "Thank you")
    tick = "/FT/Btn/Rect[40 698 50 708]/V/Yes/AS/Yes/AP<</N<</Yes 5 0 R>>>>"
    fields = "/FT/Tx/Rect[75 797 200 809]/V(Ann)", "/FT/Tx/Rect[40 740 200 755]/V(None)", tick
    assert read(form(page, *fields), tmp_path).text == "Name: Ann\nRemarks\nNone\n☒ Paid\nThank you"


def test_the_boxes_of_a_printed_form(text_of):
    page = at(40, 800, "Paid:") + "72 799 8 8 re S " + at(84, 800, "Yes") + "106 799 8 8 re S " + at(118, 800, "No")
    assert text_of(page + rules((106, 799, 114, 807), (106, 807, 114, 799))) == "Paid: ☐ Yes ☒ No"


def test_values_that_are_drawn_after_their_form_stay_beside_their_labels(text_of):
    page = rows([("Name:",), ("Town:",)], (40,)) + rows([("Ann",), ("Quay",)], (90,))
    assert text_of(page).replace(" |", "") == "Name: Ann\nTown: Quay"


def test_a_forms_numbered_lines_stay_beside_their_boxes(text_of):
    table = [("1 Wages", "10"), ("2 Interest", "20"), ("3 Rents", "30")]
    page = rules(*((x, 769, x, 811) for x in (35, 235, 335)), (35, 811, 335, 811), (35, 769, 335, 769))
    page += rules((235, 797, 335, 797), (235, 783, 335, 783))
    assert text_of(page + rows(table, (40, 240))).split("\n") == list(map(" | ".join, table))


def test_a_large_tick_stays_with_its_label(tmp_path):
    ticks = (
        f"/FT/Btn/Rect[40 {y} 90 {y + 50}]/V/{it}/AS/{it}/AP<</N<</Yes 5 0 R>>>>"
        for y, it in ((700, "Off"), (640, "Yes"))
    )
    assert read(form(at(105, 722, "Ferry") + at(105, 662, "Tug"), *ticks), tmp_path).text == "☐ Ferry\n☒ Tug"


def test_text_that_was_typed_onto_the_page_stands_in_its_place(tmp_path):
    file = form(at(40, 800, "Street:") + at(40, 700, "Thank you"), "/Rect[85 797 200 809]/Contents(Old Quay)")
    assert read(file.replace(b"/Widget", b"/FreeText"), tmp_path).text == "Street: Old Quay\nThank you"


def test_a_box_that_is_printed_under_a_tick_comes_once(tmp_path):
    tick = "/FT/Btn/Rect[38 798 48 808]/V/Yes/AS/Yes/AP<</N<</Yes 5 0 R>>>>"
    file = form(at(40, 800, "\\001") + at(54, 800, "Paid"), tick)
    file = file.replace(b"/Courier", b"/Boxes/Encoding<</Differences[1/uni2610]>>")
    assert read(file, tmp_path).text == "☒ Paid"


def test_large_boxes_count_if_one_is_crossed(text_of):
    page = "40 790 24 24 re S 40 750 24 24 re S " + at(85, 800, "Ferry") + at(85, 760, "Tug")
    crossed = text_of(page + rules((40, 790, 64, 814), (40, 814, 64, 790)))
    assert (crossed.replace(" |", ""), text_of(page)) == ("☒ Ferry\n☐ Tug", "Ferry\nTug")


def test_text_under_a_dark_box_or_in_its_colour_is_kept_apart_however_long(tmp_path):
    page = lines(PROSE, PROSE, PROSE) + " 30 690 550 25 re f " + at(40, 700, PROSE) + at(40, 600, PROSE)
    contents = read(pdf(page + "0.5 g 30 590 550 25 re f"), tmp_path)
    assert (contents.text, contents.hidden_text) == (" ".join([PROSE] * 3), f"{PROSE} {PROSE}")


def test_a_box_with_a_shadow_is_not_ticked(text_of):
    assert text_of("q 0.5 g 41 798 12 12 re f 1 g 40 799 12 12 re B Q 40 799 12 12 re S " + at(58, 801, "Mr")) == "☐ Mr"


def test_a_blank_that_is_filled_in_is_left_out(text_of):
    page = at(40, 800, f"Name: {'_' * 30}") + at(40, 780, f"Town: {'_' * 9}") + at(78, 801, "Ann Lee")
    assert text_of(page) == f"Name: Ann Lee\nTown: {'_' * 9}"


def test_an_underscore_that_is_a_rule_and_a_tick_that_is_drawn_in_a_letters_box(text_of):
    font = f"/BaseFont/Signs/FirstChar 1/LastChar 126/Widths[{'600 ' * 126}]/Encoding<</Differences[1/uni25A1]>>"
    page = at(40, 800, "sem") + at(61.6, 800, "wait") + rules((57, 800, 61, 800))
    page += at(40, 700, "\\001", 20) + rules((41, 700, 51, 712)) + at(60, 700, "Paid", 20)
    assert text_of(page, font=font) == "sem_wait\n☒ Paid"


def test_a_value_under_its_label_does_not_take_a_narrow_space_from_it(tmp_path):
    page = at(40, 800, "Legal owner", setting="-4 Tw")
    assert read(form(page, "/FT/Tx/Rect[40 780 200 795]/V(Ann)"), tmp_path).text == "Legal owner\nAnn"
