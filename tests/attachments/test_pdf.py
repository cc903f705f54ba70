"""A PDF's words keep their spelling, their order and their cells."""

import pytest

from ajaxspider.attachments.formats import read
from tests.support.documents import PICTURE, lines, pdf
from tests.support.pdf_pages import HALF, PROSE, TIMES, WIDTH, at, form, rows, rules


def test_a_footnotes_number_stays_where_it_is_printed(text_of):
    first, rest = "Fares rose in 2002", " and fell in the year after, as the report of the town says."
    end = 40 + WIDTH * len(first)
    page = at(40, 800, first) + at(end + 7.2, 800, rest) + at(end, 803.5, "37", 6)
    page += at(40, 103.5, "37", 6) + at(47.2, 100, "2002 was a leap year for fares.")
    assert text_of(page) == f"{first}³⁷{rest}\n³⁷2002 was a leap year for fares."


def test_a_word_that_is_broken_in_a_lists_item_is_joined(text_of):
    items = "".join(
        at(40, y, f"{number}.") + at(58, y, f"{PROSE} em-") + at(58, y - 11, "ployed ferry.")
        for number, y in ((1, 800), (2, 770))
    )
    text = text_of(items, lines("All are employed."), font=TIMES)
    assert text.split("\n")[:2] == [f"{number}. {PROSE} employed ferry." for number in (1, 2)]


def test_a_list_box_shows_every_option_and_which_are_chosen(tmp_path):
    box = "/FT/Ch/Ff 2097152/Rect[80 750 180 809]/Opt[(North)(South)(East)]/V[(North)(East)]"
    assert read(form(at(40, 800, "Piers:"), box), tmp_path).text == "Piers: ☒ North ☐ South ☒ East"


def test_a_fields_value_stands_in_its_place_without_its_inner_name(tmp_path):
    page = at(40, 800, "Name:") + at(40, 760, "Remarks") + at(54, 700, "Paid") + at(40, 660, "Thank you")
    tick = "/FT/Btn/Rect[40 698 50 708]/V/Yes/AS/Yes/AP<</N<</Yes 5 0 R>>>>"
    fields = "/FT/Tx/Rect[75 797 200 809]/V(Ann)", "/FT/Tx/Rect[40 740 200 755]/V(None)", tick
    assert read(form(page, *fields), tmp_path).text == "Name: Ann\nRemarks\nNone\n☒ Paid\nThank you"


def test_no_space_is_guessed_between_letters_that_nearly_touch(text_of):
    page = at(40, 800, "an exam") + at(40 + 7 * WIDTH + 0.7, 800, "ple") + at(40, 700, "Plze\\317")
    assert text_of(page + at(40 + 4 * WIDTH, 700, "n")) == "an example\nPlzeň"


def test_a_sentence_goes_on_in_the_line_below_it(text_of):
    page = at(40, 800, PROSE) + at(40, 789, "ferry.") + at(40, 400, "Fares")
    assert text_of(page) == f"{PROSE} ferry.\nFares"


def test_a_number_in_a_table_has_no_space_put_into_it(text_of):
    table = [("Town", "Fare", "Sum"), *((f"Quay {n}", f"{n}.19", f"27.083.46{n}") for n in range(1, 5))]
    page = rows(table, (40, 200, 360)).replace("(1.19) Tj", "[(1) -120 (.19)] TJ")
    assert text_of(page, font=TIMES).split("\n") == [" | ".join(row) for row in table]


def test_ruled_cells_may_be_merged_and_may_wrap(tmp_path):
    page = rules(*((35, y, 335, y) for y in (812, 780, 750)), (135, 796, 335, 796), (235, 750, 235, 796))
    page += rules(*((x, 750, x, 812) for x in (35, 135, 335)))
    page += at(40, 793, "Pier") + at(215, 801, "Fare") + at(140, 785, "Day") + at(240, 785, "Night")
    page += at(40, 768, "The old") + at(40, 757, "harbour") + at(240, 762, "2.50")
    contents = read(pdf(page), tmp_path)
    assert contents.text == "Pier | Fare |\n| Day | Night\nThe old harbour |  | 2.50"
    assert '<td rowspan="2">Pier</td><td colspan="2">Fare</td>' in contents.html


def test_a_table_without_rules_keeps_its_empty_cells_and_its_labels(text_of):
    table = [
        ("Item", "2023", "2024"),
        ("Fares", "10", "11"),
        ("Grants:", "", ""),
        ("Town", "", "7"),
        ("All", "10", "18"),
    ]
    assert text_of(rows(table, (40, 200, 300))).split("\n") == [" | ".join(row).strip() for row in table]


def test_a_page_that_is_printed_sideways(text_of):
    table = [("Town", "Ferries", "Fare"), *((f"Quay {n}", str(10 + n), f"{n}.50") for n in range(1, 5))]
    page = "0 1 -1 0 595 0 cm " + rows(table, (40, 200, 360), top=500)
    assert text_of(page).split("\n") == [" | ".join(row) for row in table]


def test_narrow_columns_of_prose_are_not_read_across(text_of):
    left, right = ([f"the {side} column has line {n} here" for n in "abcd"] for side in ("first", "other"))
    page = "".join(at(x, 800 - 11 * y, line) for x, side in ((40, left), (220, right)) for y, line in enumerate(side))
    assert text_of(page).split() == " ".join(left + right).split()


def test_a_large_initial_belongs_to_the_first_line(text_of):
    page = at(40, 778, "T", 40) + at(64, 800, "he ferry") + at(64, 789, "leaves at") + at(64, 778, "nine.")
    assert text_of(page).split() == ["The", "ferry", "leaves", "at", "nine."]


def test_an_accent_that_is_drawn_apart_and_a_text_that_is_printed_twice(text_of):
    page = at(40, 800, "Agencia") + at(40 + 2 * WIDTH, 800, "\\303") + at(40, 700, "Bold 11") + at(40.3, 700, "Bold 11")
    assert text_of(page) == "Agência\nBold 11"


def test_white_or_invisible_text_is_kept_apart_unless_it_shows(tmp_path):
    page = "0 0 0 rg 30 690 200 25 re f " + at(40, 800, "Fares for the year") + at(40, 700, "Heading", setting="1 g")
    page += at(40, 600, "spacer", setting="1 g") + at(40, 500, "key", setting="3 Tr")
    contents = read(pdf(page), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Fares for the year\nHeading", "spacer key")


def test_a_scanners_own_reading_is_given_and_admitted(tmp_path):
    contents = read(pdf(PICTURE.replace("99 0 0 99", "595 0 0 842") + " 3 Tr " + lines(PROSE, PROSE)), tmp_path)
    assert (contents.text, contents.problem) == (f"{PROSE} {PROSE}", "partial")
    assert contents.detail == "the text and its layout are a scanner's own reading of the picture on page 1 of 1"


def test_a_letter_that_its_font_does_not_name_is_admitted(tmp_path):
    contents = read(pdf(lines(f"{PROSE} fe\\001ry"), font=f"{TIMES}/Encoding<</Differences[1/odd]>>"), tmp_path)
    assert (contents.text, contents.problem) == (f"{PROSE} fe\ufffdry", "partial")


def test_a_row_without_the_rules_that_its_heading_has(text_of):
    table = [("Town", "Boats", "Fare"), ("Quay", "", "1.50"), ("Pier", "12", "")]
    page = rules(*((35, y, 335, y) for y in (811, 797, 783, 769)), *((x, 769, x, 811) for x in (35, 335)))
    page += rules(*((x, 797, x, 811) for x in (135, 235))) + rows(table, (40, 140, 240))
    assert text_of(page).split("\n") == [" | ".join(row).strip() for row in table]


def test_a_blank_band_parts_the_rows_in_one_ruled_row(text_of):
    page = rules(*((35, y, 335, y) for y in (811, 797, 740)), *((x, 740, x, 811) for x in (35, 135, 335)))
    cells = ((40, 800, "Boat"), (140, 800, "Use"), (40, 786, "Ferry"), (40, 750, "Tug"), (140, 786, "Carries"))
    page += "".join(at(*cell) for cell in (*cells, (140, 775, "people"), (140, 750, "Pulls")))
    assert text_of(page) == "Boat | Use\nFerry | Carries people\nTug | Pulls"


def test_a_heading_that_is_set_left_over_numbers_that_are_set_right(text_of):
    table = [(f"Quay {n}", str(n), f"{n}.50") for n in range(1, 5)]
    page = rows([("Town", "Boats", "Fare")], (40, 150, 300), top=814) + rows(table, (40, 220, 300))
    assert text_of(page).split("\n") == ["Town | Boats | Fare", *map(" | ".join, table)]


def test_the_boxes_of_a_printed_form(text_of):
    page = at(40, 800, "Paid:") + "72 799 8 8 re S " + at(84, 800, "Yes") + "106 799 8 8 re S " + at(118, 800, "No")
    assert text_of(page + rules((106, 799, 114, 807), (106, 807, 114, 799))) == "Paid: ☐ Yes ☒ No"


def test_two_lists_side_by_side_are_read_one_after_the_other(text_of):
    left = [
        "Boats",
        "Ferry",
        "Tug of the harbour and of the roads outside it",
        "Barge",
        "Yacht",
        "Punt",
        "Raft",
        "Skiff",
    ]
    right = ["Birds", "Gull", "Tern", "Heron", "Swan"]
    page = "".join(at(x, 800 - 11 * y, it) for x, side in ((40, left), (320, right)) for y, it in enumerate(side))
    assert text_of(page).split() == " ".join(left + right).split()


def test_values_that_are_drawn_after_their_form_stay_beside_their_labels(text_of):
    page = rows([("Name:",), ("Town:",)], (40,)) + rows([("Ann",), ("Quay",)], (90,))
    assert text_of(page).replace(" |", "") == "Name: Ann\nTown: Quay"


def test_a_wide_number_that_comes_close_to_its_neighbour(text_of):
    table = [("Quay", "16", "1.5"), ("Pier", "25", "2.5"), ("Dock", "31", "3.5"), ("Ford", "10", "")]
    page = rows(table, (40, 200, 235)) + at(214, 758, "-100.0")
    assert text_of(page).split("\n")[-1] == "Ford | 10 | -100.0"


def test_numbers_that_cannot_be_put_into_columns_are_admitted(tmp_path):
    page = rules(*((35, y, 335, y) for y in (811, 797, 783)), *((x, 783, x, 811) for x in (35, 135, 335)))
    contents = read(pdf(page + rows([("Town", "Fare", ""), ("Quay", "11", "12")], (40, 140, 280))), tmp_path)
    assert (contents.problem, "into columns or in order on page 1" in contents.detail) == ("partial", True)


def test_a_letter_of_the_symbol_font_is_greek(text_of):
    assert text_of(lines("n = 2"), font="/BaseFont/SymbolMT/Encoding/WinAnsiEncoding") == "ν = 2"


def test_columns_that_are_drawn_a_line_of_each_at_a_time(text_of):
    left, right = ([f"the {side} column has line {n} here" for n in "abcdefg"] for side in ("first", "other"))
    assert text_of(rows(zip(left, right, strict=True), (40, 240), step=11)).split() == " ".join(left + right).split()


def test_a_symbol_that_has_only_a_place_in_its_font_is_not_taken_for_punctuation(tmp_path):
    file = pdf(lines("! 12"), font="/BaseFont/ABCDEF+SymbolMT/Encoding/WinAnsiEncoding")
    assert read(file, tmp_path).text == "\ufffd 12"


def test_a_line_through_letters_strikes_out_only_those(tmp_path):
    page = at(40, 800, "Fare 9.99 7.50 theirs") + rules((67, 802.5, 88.6, 802.5), (121, 802.5, 137.2, 802.5))
    assert "Fare <s>9.99</s> 7.50 <s>the</s>irs" in read(pdf(page), tmp_path).html


@pytest.mark.parametrize(
    "drawing",
    [
        rules((40, 799, 83, 799)),
        rules((10, 802.5, 300, 802.5)),
        rules((40, 802.5, 83, 802.5)) + "q 1 g 38 795 50 14 re f Q ",
    ],
    ids=["underline", "rule", "covered"],
)
def test_other_lines_strike_nothing_out(drawing, tmp_path):
    assert "<p>Fare due</p>" in read(pdf(drawing + at(40, 800, "Fare due")), tmp_path).html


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


def test_a_table_with_round_corners_and_a_line_across_a_cell_is_no_diagram(text_of):
    table = [("", "Day", "Night"), ("Quay", "1", "2"), ("Pier", "3", "4")]
    page = rules(*((35, y, 155, y) for y in (811, 797, 783, 769)), *((x, 769, x, 811) for x in (35, 75, 115, 155)))
    page += rules((35, 811, 75, 797)) + "30 760 m 160 760 l 163 760 165 762 165 765 c 165 820 l 30 820 l h S "
    assert text_of(page + rows(table, (40, 80, 120))).split("\n") == [" | ".join(row).strip() for row in table]


def test_two_lists_that_are_drawn_across_are_parted_by_their_bullets(tmp_path):
    sides = [[f"The {side} list of the harbour has {n}" for n in "ABCDEFGHIJKLM"] for side in ("first", "other")]
    items = [[f"\\267 {line}" for line in side] for side in sides]
    contents = read(pdf(rows(zip(*items, strict=True), (40, 300))), tmp_path)
    assert (contents.text.split("\n"), contents.problem) == ([f"• {line}" for side in sides for line in side], None)


@pytest.mark.parametrize(
    ("first", "problem"), [("The Boats Of The Old Harbour Of The Town", "partial"), ("Boats", None)]
)
def test_a_table_that_is_as_like_two_columns_of_text_is_admitted(first, problem, tmp_path):
    table = [(first, "The Piers Of The Old Harbour Of The Town")] * 12
    contents = read(pdf(rows(table, (40, 300), step=12)), tmp_path)
    assert (contents.html.count("<tr>"), contents.problem) == (12, problem)


def test_text_that_is_clipped_or_covered_is_kept_apart(tmp_path):
    page = at(40, 800, "Fares") + f"q 0 0 9 9 re W n {at(40, 700, 'clipped')}Q "
    contents = read(pdf(page + at(40, 600, "covered") + "1 g 30 590 99 25 re f"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Fares", "clipped covered")


@pytest.mark.parametrize(("count", "problem"), [(1, None), (3, "partial")])
def test_a_turned_paragraph_is_admitted_but_not_a_margins_stamp(count, problem, tmp_path):
    turned = "".join(at(100, -20 - 12 * n, PROSE) for n in range(count))
    assert read(pdf(lines(*[PROSE] * 5) + f" 0 1 -1 0 0 0 cm {turned}"), tmp_path).problem == problem


def test_a_caption_beside_a_paragraphs_last_line_is_no_cell(text_of):
    page = rows([(HALF,)] * 6, (40,), step=11) + rows([(HALF,)] * 4, (40,), top=600, step=11)
    assert text_of(page + at(320, 745, "The pier")).split("\n") == [
        " ".join([HALF] * 6),
        "The pier",
        " ".join([HALF] * 4),
    ]


def test_tables_side_by_side_are_read_one_after_the_other(text_of):
    left, right = ([(f"{side}{n}", f"Quay{n}") for n in "abcdefghijklmn"] for side in ("Tug", "Yacht"))
    text = text_of(rows(left, (40, 100)) + rows(right, (200, 260)))
    assert text.replace("|", "").split() == [cell for row in left + right for cell in row]


def test_the_last_figure_of_a_text_that_is_printed_twice_comes_once(text_of):
    assert text_of((at(40, 800, "Account 1883") + rows([(it,) for it in "abcdef"], (40,), top=780)) * 2).split() == [
        "Account",
        "1883",
        *"abcdef",
    ]


def test_a_narrow_gap_parts_words_in_a_file_without_spaces(text_of):
    assert (
        text_of("BT /F1 9 Tf 40 800 Td [(as) -400 (it) -400 (uses) -180 (the)] TJ ET", font=TIMES) == "as it uses the"
    )


def test_type_of_a_size_below_zero_is_upside_down(text_of):
    assert text_of(at(500, 100, "The ferry leaves", -9) + at(500, 140, "At nine", -9)) == "The ferry leaves\nAt nine"


def test_rules_that_reach_out_of_a_table_take_no_words_from_the_lines_beside_it(text_of):
    page = rules(*((x, 769, x, 811) for x in (300, 360, 420)), *((300, y, 420, y) for y in (797, 783, 769)))
    prose = [f"the {it} ferry of the day leaves the harbour early" for it in ("first", "other")]
    page += rules((200, 811, 420, 811)) + rows(zip(prose), (20,)) + rows([("Town", "Fare"), ("Quay", "2")], (305, 365))
    assert text_of(page).split("\n") == ["Town | Fare", "Quay | 2", " ".join(prose)]


def test_a_private_letter_inside_a_word_is_admitted(tmp_path):
    font = f"{TIMES}/Encoding<</Differences[1/uniE009]>>"
    assert read(pdf(lines(f"{PROSE} fe\\001ry"), font=font), tmp_path).problem == "partial"


def test_a_paragraph_goes_on_at_the_top_of_the_next_column(text_of):
    other = HALF.replace("harbour", "village")
    page = rows([(HALF,)] * 2, (40,), top=140, step=11) + rows([(other,)] * 2, (320,), step=11)
    assert text_of(page).split() == f"{HALF} {HALF} {other} {other}".split()


def test_a_page_that_is_drawn_from_the_bottom_up_is_read_from_the_top(text_of):
    page = rows([(f"Pier {name}",) for name in "FEDCBA"], (40,), top=200, step=-100)
    assert text_of(page).split("\n") == [f"Pier {name}" for name in "ABCDEF"]


def test_a_forms_numbered_lines_stay_beside_their_boxes(text_of):
    table = [("1 Wages", "10"), ("2 Interest", "20"), ("3 Rents", "30")]
    page = rules(*((x, 769, x, 811) for x in (35, 235, 335)), (35, 811, 335, 811), (35, 769, 335, 769))
    page += rules((235, 797, 335, 797), (235, 783, 335, 783))
    assert text_of(page + rows(table, (40, 240))).split("\n") == list(map(" | ".join, table))


def test_a_space_of_no_width_after_a_ligature(text_of):
    assert text_of(at(40, 800, "fi led", setting="-5.4 Tw")) == "filed"


def test_rules_that_run_through_a_text_make_no_table_of_it(text_of):
    page = rules(*((x, 700, x, 812) for x in (30, 75, 560)), *((30, y, 560, y) for y in (812, 767, 700)))
    assert text_of(page + rows([(PROSE,)] * 6, (40,))).split() == PROSE.split() * 6


def test_a_large_tick_stays_with_its_label(tmp_path):
    ticks = (
        f"/FT/Btn/Rect[40 {y} 90 {y + 50}]/V/{it}/AS/{it}/AP<</N<</Yes 5 0 R>>>>"
        for y, it in ((700, "Off"), (640, "Yes"))
    )
    assert read(form(at(105, 722, "Ferry") + at(105, 662, "Tug"), *ticks), tmp_path).text == "☐ Ferry\n☒ Tug"


def test_a_sentence_that_a_table_cuts_is_admitted(tmp_path):
    page = rules(*((x, 783, x, 811) for x in (35, 335, 435)), *((35, y, 435, y) for y in (811, 797, 783)))
    page += rows([("the first ferry of the day leaves the",), ("old harbour early",)], (40,))
    contents = read(pdf(page + rows([("Fare",), ("Free",)], (340,))), tmp_path)
    assert contents.detail.endswith("or in order on page 1 of 1")


def test_values_that_are_drawn_apart_from_their_labels_stay_in_their_lines(text_of):
    labels = "".join(at(40, 700 - 70 * n, f"Pier {'ABCDE'[n]}") for n in range(5))
    values = "".join(at(200 + 60 * n, 700 - 70 * n, "closed") for n in range(5))
    text = text_of(lines(*[PROSE] * 3) + " " + labels + values)
    assert text.split("\n")[1:] == [f"Pier {name} closed" for name in "ABCDE"]


def test_a_ruled_table_is_no_guess_in_whatever_order_it_is_drawn(text_of):
    table = [(f"Pier {name}", "closed") for name in "ABCDE"]
    page = rules(*((35, y, 235, y) for y in range(811, 740, -14)), *((x, 741, x, 811) for x in (35, 135, 235)))
    page += rows([row[1:] for row in table], (140,)) + rows([row[:1] for row in table], (40,))
    assert text_of(page).split("\n") == [" | ".join(row) for row in table]


def test_a_row_of_dots_is_one_ellipsis_and_parts_two_cells(text_of):
    page = "".join(
        at(40, 800 - 14 * n, f"{it}{'.' * (40 - len(it))}{n + 1}") for n, it in enumerate(("Piers", "Fares"))
    )
    assert text_of(page + at(40, 700, "And so on...")) == "Piers… | 1\nFares… | 2\nAnd so on..."


@pytest.mark.parametrize(
    "start", ["", PICTURE.replace("99 0 0 99", "595 0 0 842") + " 3 Tr "], ids=["shown", "of a scan"]
)
def test_chinese_in_a_font_that_is_on_neither_the_file_nor_the_machine(start, tmp_path):
    font = (
        "/BaseFont/NoSuchSong/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/FontDescriptor<</Flags 6>>"
    )
    font = f"/BaseFont/NoSuchSong/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2{font}>>]"
    page = "".join(f"BT /F1 9 Tf {40 + 9 * n} 800 Td <{ord(it):x}> Tj ET " for n, it in enumerate("招标公告"))
    assert read(pdf(start + page, font=font).replace(b"/Type1", b"/Type0"), tmp_path).text == "招标公告"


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


def test_a_sentence_goes_on_in_the_next_column_past_a_footnote(text_of):
    other = HALF.replace("harbour", "village")
    left = rows([(HALF,)] * 16, (40,), step=11) + at(40, 600, "1 As the town says.", 7)
    text = text_of(left + rows([(other,)] * 16, (320,), step=11))
    assert text.split("\n") == [" ".join([HALF] * 16 + [other] * 16), "1 As the town says."]


def test_wide_spaces_of_justified_lines_make_no_table(text_of):
    assert text_of(at(40, 800, HALF, setting="6 Tw") + at(40, 789, HALF, setting="6 Tw")) == f"{HALF} {HALF}"


def test_numbered_notes_that_run_on_under_their_numbers_are_no_table(text_of):
    page = "".join(at(40, y, n) + at(90, y, f"See {HALF}") + at(40, y - 11, HALF) for n, y in (("1", 800), ("2", 775)))
    assert text_of(page).split("\n") == [f"{n} See {HALF} {HALF}" for n in "12"]


def test_labels_and_values_that_are_drawn_apart_over_a_table_keep_their_rows(text_of):
    form, table = [("Order:", "Ferry"), ("Agent:", "Ann")], [(f"Pier {name}:", "open") for name in "ABCDE"]
    page = rows([it[:1] for it in form], (40,)) + rows([it[1:] for it in form], (140,)) + rows(table, (40, 140), 772)
    assert text_of(page).split("\n") == list(map(" | ".join, form + table))


def test_tables_one_under_another_each_keep_their_own_columns(text_of):
    first = [(f"The old quay of the town {n}", f"{n}.50") for n in range(1, 4)]
    second = [(f"Pier {n}", f"1{n}", f"2{n}", f"3{n}") for n in range(1, 4)]
    page = rows(first, (40, 300)) + rows(second, (40, 100, 150, 300), top=752)
    assert text_of(page).split("\n") == list(map(" | ".join, first + second))


def test_rules_under_the_headings_alone_still_set_the_columns(text_of):
    page = rules(*((35, y, 335, y) for y in (811, 797, 750)), *((x, 750, x, 811) for x in (35, 335)))
    page += rules(*((x, 797, x, 811) for x in (135, 235))) + rows([("Pier", "Boats", "Fare")], (75, 140, 240))
    page += rows([("Quay", "1", "1.50"), ("Dock", "2", "2.50")], (40, 225, 310), top=786)
    assert text_of(page) == "Pier | Boats | Fare\nQuay | 1 | 1.50\nDock | 2 | 2.50"


def test_headings_outside_a_tables_rules_are_admitted(tmp_path):
    page = rules(*((35, y, 335, y) for y in (797, 783, 769)), *((x, 769, x, 797) for x in (35, 135, 235, 335)))
    table = [("Pier", "Boats", "Fare"), ("Quay", "1", "1.50"), ("Dock", "2", "2.50")]
    assert read(pdf(page + rows(table, (40, 140, 240))), tmp_path).detail.endswith("or in order on page 1 of 1")


def test_a_heading_over_headings_whose_reach_nothing_shows_is_admitted(tmp_path):
    table = [("", "", "Day", "", "Night"), ("Pier", "In", "Out", "In", "Out"), *[("Quay", "1", "2", "3", "4")] * 4]
    assert read(pdf(rows(table, range(40, 500, 100))), tmp_path).problem == "partial"


def test_texts_that_are_printed_over_each_other_are_admitted(tmp_path):
    assert read(pdf(at(40, 800, "Ferry to the quay") + at(45, 797, "Cancelled today")), tmp_path).problem == "partial"


def test_a_gap_inside_a_word_is_no_space_but_one_as_narrow_before_a_capital_is(text_of):
    page = at(40, 800, "The sel") + at(40 + 7 * WIDTH + 1, 800, "ler") + at(40, 700, "88802") + at(68.4, 700, "Quay")
    assert text_of(page) == "The seller\n88802 Quay"


def test_a_line_of_dashes_or_one_that_ends_in_a_dash_is_no_broken_word(text_of):
    assert text_of(lines("-end-", "Ann Lee", "-" * 60, "Quay")).split("\n") == ["-end-", "Ann Lee", "-" * 60, "Quay"]


def test_an_address_that_wraps_is_one(text_of):
    assert text_of(lines(f"{HALF} at https://town.test/", "ferry/fares now.")).endswith("town.test/ferry/fares now.")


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


def test_a_scan_with_a_long_stamp_is_still_a_scan(tmp_path):
    scan = f"q 595 0 0 842 0 0 cm BI /W 1 /H 40 /BPC 8 /CS /G /F /AHx ID {('ff' * 9 + '00') * 4}> EI Q "
    assert read(pdf(scan + lines(PROSE, PROSE)), tmp_path).problem == "scanned"


def test_rows_that_are_parted_from_their_headings_are_admitted(tmp_path):
    first, second = [("Pier", "Boats", "Fare"), ("Quay", "1", "1.50")], [("Dock", "2", "2.50"), ("Ford", "3", "3.50")]
    page = rows(first, (40, 140, 240)) + at(40, 772, PROSE) + rows(second, (40, 140, 240), top=758)
    assert read(pdf(page), tmp_path).problem == "partial"


def test_labels_far_apart_in_one_merged_cell_are_admitted(tmp_path):
    page = rules(*((x, 699, x, 811) for x in (35, 135, 235, 335)), (35, 811, 135, 811), (35, 699, 135, 699))
    page += rules(*((135, y, 335, y) for y in range(811, 698, -14))) + rows([("Quay", "1")] * 8, (140, 240))
    assert read(pdf(page + at(40, 780, "North") + at(40, 724, "South")), tmp_path).problem == "partial"


def test_text_under_a_dark_box_or_in_its_colour_is_kept_apart_however_long(tmp_path):
    page = lines(PROSE, PROSE, PROSE) + " 30 690 550 25 re f " + at(40, 700, PROSE) + at(40, 600, PROSE)
    contents = read(pdf(page + "0.5 g 30 590 550 25 re f"), tmp_path)
    assert (contents.text, contents.hidden_text) == (" ".join([PROSE] * 3), f"{PROSE} {PROSE}")


def test_a_box_with_a_shadow_is_not_ticked(text_of):
    assert text_of("q 0.5 g 41 798 12 12 re f 1 g 40 799 12 12 re B Q 40 799 12 12 re S " + at(58, 801, "Mr")) == "☐ Mr"


def test_a_reading_that_a_scanner_put_in_its_pictures_place_is_admitted(tmp_path):
    file = pdf(f"{PICTURE} {lines(PROSE)}", trailer="/Info 9 0 R").replace(
        b"xref", b"9 0 obj <</Producer(An OCR program)>> endobj xref", 1
    )
    assert "scanner's own reading" in read(file, tmp_path).detail


def test_a_radical_that_a_font_gives_for_a_letter_is_that_letter(text_of):
    assert text_of(lines("\\001\\002"), font="/BaseFont/Song/Encoding<</Differences[1/uni2EE9/uni2F54]>>") == "黄水"


def test_a_sidebar_with_headings_of_its_own_is_read_apart(text_of):
    sides = [[f"{name} {letter}" for letter in "ABCDEFGHIJKL"] for name in ("Skill", "Post")]
    sides[1][5] = "2007"
    page = "".join(
        at(x, 800 - step * n, text, 9 if n % 4 else 12)
        for x, step, side in zip((40, 240), (15, 21), sides, strict=True)
        for n, text in enumerate(side)
    )
    assert text_of(page).split("\n") == sides[0] + sides[1]


def test_an_empty_column_between_rules_is_kept(text_of):
    page = rules(*((35, y, 335, y) for y in (811, 797, 783)), *((x, 783, x, 811) for x in (35, 135, 137, 235, 335)))
    assert text_of(page + rows([("Quay", "1"), ("Pier", "2")], (40, 240))) == "Quay |  | 1\nPier |  | 2"


def test_a_full_line_does_not_go_on_in_the_start_of_a_row(text_of):
    text = text_of(rows([(HALF, ""), (HALF, ""), ("Old Harbour Board", "2014")], (40, 400), step=11))
    assert text.split("\n") == [f"{HALF} {HALF}", "Old Harbour Board 2014"]


def test_a_blank_that_is_filled_in_is_left_out(text_of):
    page = at(40, 800, f"Name: {'_' * 30}") + at(40, 780, f"Town: {'_' * 9}") + at(78, 801, "Ann Lee")
    assert text_of(page) == f"Name: Ann Lee\nTown: {'_' * 9}"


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


def test_an_underscore_that_is_a_rule_and_a_tick_that_is_drawn_in_a_letters_box(text_of):
    font = f"/BaseFont/Signs/FirstChar 1/LastChar 126/Widths[{'600 ' * 126}]/Encoding<</Differences[1/uni25A1]>>"
    page = at(40, 800, "sem") + at(61.6, 800, "wait") + rules((57, 800, 61, 800))
    page += at(40, 700, "\\001", 20) + rules((41, 700, 51, 712)) + at(60, 700, "Paid", 20)
    assert text_of(page, font=font) == "sem_wait\n☒ Paid"


def test_a_word_that_is_blacked_out_is_kept_apart_in_a_font_that_the_file_lacks(tmp_path):
    page = at(40, 800, "Paid to") + at(100, 800, "Ann") + "95 795 40 15 re f"
    contents = read(pdf(page, font="/BaseFont/Garamond"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Paid to", "Ann")


def test_a_value_that_stands_a_little_high_is_no_raised_figure(text_of):
    assert text_of(at(40, 800, "Number of shares:", 10) + at(148, 802.5, "4324", 8)) == "Number of shares: 4324"


def test_the_last_row_of_a_table_at_the_top_of_a_page(text_of):
    page = rules(*((35, y, 335, y) for y in (811, 797)), *((x, 797, x, 811) for x in (35, 135, 235, 335)))
    assert text_of(page + rows([("Old Quay", "1.50")], (40, 240))) == "Old Quay |  | 1.50"


@pytest.mark.parametrize(("font", "text"), [("Calibri", "Be7er fares"), ("ChemBats2", "\\( 0.1")])
def test_fonts_that_are_known_to_misname_their_signs_are_admitted(font, text, tmp_path):
    problems = [read(pdf(lines(f"Ferry {text}"), font=f"/BaseFont/{it}"), tmp_path).problem for it in (font, "Courier")]
    assert problems == ["partial", None]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [(("Core", "Pick one"), "Core Pick one | Ann Lee"), (("First:", "Last:"), "First: | Ann\nLast: | Lee")],
)
def test_two_lines_in_a_ruled_row_are_two_rows_only_beside_labels(labels, expected, text_of):
    page = rules(*((35, y, 335, y) for y in (811, 797, 769)), *((x, 769, x, 811) for x in (35, 185, 335)))
    page += rows([("Part", "Name"), *zip(labels, ("Ann", "Lee"), strict=True)], (40, 190))
    assert text_of(page) == f"Part | Name\n{expected}"


def test_adobes_private_characters_are_their_signs(text_of):
    font = "/BaseFont/Text/Encoding<</Differences[1/copyrightsans/twooldstyle]>>"
    assert text_of(lines("\\001 \\002014"), font=font) == "© 2014"


def test_text_that_shows_what_is_drawn_through_it_is_not_hidden(text_of):
    page = at(40, 800, "Fares") + "q BT 7 Tr /F1 9 Tf 40 700 Td (Ferry) Tj ET 30 690 99 30 re f Q"
    assert text_of(page) == "Fares\nFerry"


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
