"""A PDF whose reading may be wrong says so."""

import pytest

from ajaxspider.attachments.formats import read
from tests.support.documents import PICTURE, lines, pdf
from tests.support.pdf_pages import PROSE, TIMES, at, rows, rules


def test_a_scanners_own_reading_is_given_and_admitted(tmp_path):
    contents = read(pdf(PICTURE.replace("99 0 0 99", "595 0 0 842") + " 3 Tr " + lines(PROSE, PROSE)), tmp_path)
    assert (contents.text, contents.problem) == (f"{PROSE} {PROSE}", "partial")
    assert contents.detail == "the text and its layout are a scanner's own reading of the picture on page 1 of 1"


def test_a_letter_that_its_font_does_not_name_is_admitted(tmp_path):
    contents = read(pdf(lines(f"{PROSE} fe\\001ry"), font=f"{TIMES}/Encoding<</Differences[1/odd]>>"), tmp_path)
    assert (contents.text, contents.problem) == (f"{PROSE} fe\ufffdry", "partial")


def test_numbers_that_cannot_be_put_into_columns_are_admitted(tmp_path):
    page = rules(*((35, y, 335, y) for y in (811, 797, 783)), *((x, 783, x, 811) for x in (35, 135, 335)))
    contents = read(pdf(page + rows([("Town", "Fare", ""), ("Quay", "11", "12")], (40, 140, 280))), tmp_path)
    assert (contents.problem, "into columns or in order on page 1" in contents.detail) == ("partial", True)


@pytest.mark.parametrize(
    "drawing",
    [
        "".join(f"{100 + 40 * n} 700 20 {20 + 9 * n} re f " for n in range(5)),
        "100 700 m 140 760 l 180 720 l 220 750 l 280 705 l S ",
    ],
    ids=["bars", "line"],
)
def test_a_charts_labels_come_apart_and_are_admitted(drawing, tmp_path):
    years = [str(2020 + n) for n in range(5)]
    contents = read(
        pdf(lines("Fares"), at(100, 820, "By year") + drawing + rows([years], range(100, 300, 40), 690)), tmp_path
    )
    assert contents.text.split("\n") == ["Fares", "By year", *years]
    assert contents.detail.endswith("given without their order or what ties them together on page 2 of 2")


@pytest.mark.parametrize(
    ("first", "problem"), [("The Boats Of The Old Harbour Of The Town", "partial"), ("Boats", None)]
)
def test_a_table_that_is_as_like_two_columns_of_text_is_admitted(first, problem, tmp_path):
    table = [(first, "The Piers Of The Old Harbour Of The Town")] * 12
    contents = read(pdf(rows(table, (40, 300), step=12)), tmp_path)
    assert (contents.html.count("<tr>"), contents.problem) == (12, problem)


@pytest.mark.parametrize(("count", "problem"), [(1, None), (3, "partial")])
def test_a_turned_paragraph_is_admitted_but_not_a_margins_stamp(count, problem, tmp_path):
    turned = "".join(at(100, -20 - 12 * n, PROSE) for n in range(count))
    assert read(pdf(lines(*[PROSE] * 5) + f" 0 1 -1 0 0 0 cm {turned}"), tmp_path).problem == problem


def test_a_private_letter_inside_a_word_is_admitted(tmp_path):
    font = f"{TIMES}/Encoding<</Differences[1/uniE009]>>"
    assert read(pdf(lines(f"{PROSE} fe\\001ry"), font=font), tmp_path).problem == "partial"


def test_a_sentence_that_a_table_cuts_is_admitted(tmp_path):
    page = rules(*((x, 783, x, 811) for x in (35, 335, 435)), *((35, y, 435, y) for y in (811, 797, 783)))
    page += rows([("the first ferry of the day leaves the",), ("old harbour early",)], (40,))
    contents = read(pdf(page + rows([("Fare",), ("Free",)], (340,))), tmp_path)
    assert contents.detail.endswith("or in order on page 1 of 1")


def test_a_sign_that_its_font_does_not_name_is_admitted_even_in_a_bullets_place(tmp_path):
    font = "/BaseFont/Signs/Encoding<</Differences[1/odd]>>"
    problems = [read(pdf(lines(it), font=font), tmp_path).problem for it in (f"{PROSE} \\001 5", f"\\001 {PROSE}")]
    assert problems == ["partial", "partial"]


def test_a_fraction_is_admitted_but_not_an_underlined_word(tmp_path):
    fraction = at(40, 800, "x =") + at(62, 806, "12") + at(62, 794, "35") + rules((62, 802.5, 72.8, 802.5))
    underlined = at(40, 800, "x = 12") + at(62, 789, "35") + rules((62, 798.5, 72.8, 798.5))
    details = [read(pdf(it), tmp_path).detail for it in (fraction, underlined)]
    assert ["parts of a formula" in it for it in details] == [True, False]


@pytest.mark.parametrize(("count", "is_admitted"), [(3, False), (10, True), (60, True)])
def test_text_in_outlines_is_admitted_but_not_a_few_shapes(count, is_admitted, tmp_path):
    letter = "0 0 m 1 8 l 2 3 l 3 8 l {} 0 l f"
    shapes = "".join(f"q 1 0 0 1 {40 + 8 * n} 600 cm {letter.format(4 + n % 4)} Q " for n in range(count))
    assert ("drawn as shapes" in read(pdf(lines(PROSE) + " " + shapes), tmp_path).detail) == is_admitted


def test_headings_outside_a_tables_rules_are_admitted(tmp_path):
    page = rules(*((35, y, 335, y) for y in (797, 783, 769)), *((x, 769, x, 797) for x in (35, 135, 235, 335)))
    table = [("Pier", "Boats", "Fare"), ("Quay", "1", "1.50"), ("Dock", "2", "2.50")]
    assert read(pdf(page + rows(table, (40, 140, 240))), tmp_path).detail.endswith("or in order on page 1 of 1")


def test_a_heading_over_headings_whose_reach_nothing_shows_is_admitted(tmp_path):
    table = [("", "", "Day", "", "Night"), ("Pier", "In", "Out", "In", "Out"), *[("Quay", "1", "2", "3", "4")] * 4]
    assert read(pdf(rows(table, range(40, 500, 100))), tmp_path).problem == "partial"


def test_texts_that_are_printed_over_each_other_are_admitted(tmp_path):
    assert read(pdf(at(40, 800, "Ferry to the quay") + at(45, 797, "Cancelled today")), tmp_path).problem == "partial"


def test_rows_that_are_parted_from_their_headings_are_admitted(tmp_path):
    first, second = [("Pier", "Boats", "Fare"), ("Quay", "1", "1.50")], [("Dock", "2", "2.50"), ("Ford", "3", "3.50")]
    page = rows(first, (40, 140, 240)) + at(40, 772, PROSE) + rows(second, (40, 140, 240), top=758)
    assert read(pdf(page), tmp_path).problem == "partial"


def test_labels_far_apart_in_one_merged_cell_are_admitted(tmp_path):
    page = rules(*((x, 699, x, 811) for x in (35, 135, 235, 335)), (35, 811, 135, 811), (35, 699, 135, 699))
    page += rules(*((135, y, 335, y) for y in range(811, 698, -14))) + rows([("Quay", "1")] * 8, (140, 240))
    assert read(pdf(page + at(40, 780, "North") + at(40, 724, "South")), tmp_path).problem == "partial"


def test_a_reading_that_a_scanner_put_in_its_pictures_place_is_admitted(tmp_path):
    file = pdf(f"{PICTURE} {lines(PROSE)}", trailer="/Info 9 0 R").replace(
        b"xref", b"9 0 obj <</Producer(An OCR program)>> endobj xref", 1
    )
    assert "scanner's own reading" in read(file, tmp_path).detail


def test_letters_that_stand_unevenly_are_admitted(tmp_path):
    page = "BT /F1 9 Tf 40 800 Td [(the) -150 (dat) -150 (a) -400 (is) -150 (not) -400 (clear)] TJ ET"
    assert "may be split or joined" in read(pdf(page), tmp_path).detail


def test_a_heading_over_nothing_beside_cells_that_start_with_figures_is_admitted(tmp_path):
    table = [(f"Pier {n}", f"61{n} Quay Ltd", "open") for n in "123"]
    page = rows([("Pier", "Order", "Seller", "State")], (40, 100, 200, 300), 814) + rows(table, (40, 178, 300))
    assert read(pdf(page), tmp_path).problem == "partial"


def test_a_label_that_lands_among_the_lines_of_an_address_is_admitted(tmp_path):
    page = at(40, 789, "Seller") + rows([("Ann Lee",), ("Old Quay",), ("Harbour Town",)], (140,), step=11)
    contents = read(pdf(page), tmp_path)
    assert contents.problem == "partial" or contents.text == "Seller | Ann Lee Old Quay Harbour Town"


def test_a_ligature_that_is_named_by_its_first_letter_is_admitted(tmp_path):
    widths = f"/FirstChar 1/LastChar 126/Widths[600 {'333 ' * 125}]"
    font = f"/BaseFont/Text{widths}/FontDescriptor<</Flags 32>>/Encoding<</Differences[1/f]>>"
    problems = [read(pdf(lines(f"a ferry {it}les"), font=font), tmp_path).problem for it in ("\\001", "fi")]
    assert problems == ["partial", None]


@pytest.mark.parametrize(("font", "text"), [("Calibri", "Be7er fares"), ("ChemBats2", "\\( 0.1")])
def test_fonts_that_are_known_to_misname_their_signs_are_admitted(font, text, tmp_path):
    problems = [read(pdf(lines(f"Ferry {text}"), font=f"/BaseFont/{it}"), tmp_path).problem for it in (font, "Courier")]
    assert problems == ["partial", None]


def test_a_row_that_is_set_to_the_other_side_of_its_columns_is_admitted(tmp_path):
    page = rows([("Pier", "Boats", "Fare"), *[("Quay", "1", "1.50")] * 4], (90, 190, 290))
    assert read(pdf(page + rows([("All", "1", "1.50")], (40, 140, 240), 730)), tmp_path).problem == "partial"


def test_headings_that_run_together_over_columns_without_rules_are_admitted(tmp_path):
    page = at(40, 814, "Pier") + at(140, 814, "All boats of the") + at(300, 814, "Fare")
    page += rows([("Quay", "Tug", "Punt", "1.50")] * 4, (40, 140, 205, 300))
    assert "into columns" in read(pdf(page), tmp_path).detail


def test_a_text_that_is_in_line_with_no_column_is_admitted(tmp_path):
    page = rows([("Pier", "State"), *[("Quay", "open")] * 3], (40, 300)) + at(170, 772, "North")
    assert "into columns" in read(pdf(page), tmp_path).detail


def test_a_heading_that_no_rule_parts_from_the_next_row_is_admitted(tmp_path):
    page = rules(*((35, y, 335, y) for y in (811, 797, 769, 755)), *((x, 755, x, 811) for x in (35, 235, 335)))
    page += rows([("Pier", "Fare"), ("", ""), ("Quay", "1.50"), ("Dock", "2.50")], (40, 240))
    file = pdf(page + at(40, 786, "NORTH").replace("/F1", "/F2"))
    file = file.replace(b"/F1 3 0 R", b"/F1 3 0 R/F2<</Type/Font/Subtype/Type1/BaseFont/Times-Bold>>")
    assert "into columns" in read(file, tmp_path).detail


def test_rows_without_rules_that_reach_into_each_other_are_admitted(tmp_path):
    page = rows(
        [("Pier", "From", "Work"), ("Dock", "1 May", "None"), ("Ford", "2 May", "None")], (40, 140, 240), step=30
    )
    page += at(140, 715, "22 June") + at(240, 715, "Paint") + at(40, 709, "Quay")
    contents = read(pdf(page + at(140, 703, "2019") + at(240, 703, "Sweep")), tmp_path)
    assert contents.problem == "partial" or "Quay | 22 June 2019 | Paint Sweep" in contents.text


def test_close_headings_without_the_rules_of_their_columns_are_admitted(tmp_path):
    page = rules(*((35, y, 335, y) for y in (811, 797, 783)), *((x, 783, x, 811) for x in (35, 335)))
    page += rules(*((x, 783, x, 797) for x in (100, 170, 240)))
    page += rows([("Pier", "Boats", "Punts", "Fare"), ("Quay", "1", "2", "1.50")], (40, 140, 172, 280))
    contents = read(pdf(page), tmp_path)
    assert contents.problem == "partial" or contents.text.startswith("Pier | Boats | Punts | Fare")


def test_columns_that_are_hardly_more_than_a_space_apart_are_admitted(tmp_path):
    contents = read(pdf(rows([("Quay", "ferry", "1.50"), ("Dock", "barge", "2.50")], (40, 68, 200))), tmp_path)
    assert contents.problem == "partial" or contents.text.startswith("Quay | ferry | 1.50")


def test_a_row_with_one_value_that_is_parted_from_two_headings_is_admitted(tmp_path):
    page = rows([("Boats", "All"), ("Piers", "Fare")], (40, 300)) + at(40, 772, PROSE)
    assert read(pdf(page + rows([("Dock", "Tug", "2.50")] * 2, (40, 140, 300), top=758)), tmp_path).problem == "partial"


def test_a_column_without_a_heading_among_headed_ones_is_admitted(tmp_path):
    table = [("Pier", "Open", "", "Fare"), *[("Quay", "Yes", "", "1.50"), ("Dock", "", "No", "2.50")] * 2]
    assert read(pdf(rows(table, (40, 140, 200, 300))), tmp_path).problem == "partial"


def test_two_blocks_whose_lines_nearly_stand_level_are_no_sure_table(tmp_path):
    page = rows([("Quay open",)] * 4, (40,)) + rows([("Ann Lee",)] * 4, (300,), top=797.5)
    contents = read(pdf(page), tmp_path)
    assert contents.problem == "partial" or "|" not in contents.text


def test_turned_headings_over_a_table_are_admitted(tmp_path):
    page = rows([("Quay", "1", "2")] * 3, (40, 140, 240), top=700) + f"0 1 -1 0 0 0 cm {at(712, -145, 'Boats')}"
    assert read(pdf(page), tmp_path).problem == "partial"


def test_a_figure_that_is_printed_into_a_line_is_admitted(tmp_path):
    contents = read(pdf(at(40, 800, "The fares of the year") + at(40 + 4 * 5.4, 802.5, "1")), tmp_path)
    assert "into columns or in order on page 1" in contents.detail


def test_cells_that_stand_as_close_as_words_are_admitted(tmp_path):
    page = rows([("Weeks", "Day", "Pier")], (40, 70, 200)) + rows([("1", "Mon", "Quay")], (61.6, 70, 200), 786)
    assert "into columns or in order on page 1" in read(pdf(page), tmp_path).detail
