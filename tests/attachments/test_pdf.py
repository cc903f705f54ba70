"""A PDF's words keep their spelling, their order and their cells."""

import pytest

from ajaxspider.attachments.formats import read
from tests.support.documents import PICTURE, lines, pdf
from tests.support.pdf_pages import HALF, PROSE, TIMES, WIDTH, at, rows, rules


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


def test_a_wide_number_that_comes_close_to_its_neighbour(text_of):
    table = [("Quay", "16", "1.5"), ("Pier", "25", "2.5"), ("Dock", "31", "3.5"), ("Ford", "10", "")]
    page = rows(table, (40, 200, 235)) + at(214, 758, "-100.0")
    assert text_of(page).split("\n")[-1] == "Ford | 10 | -100.0"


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


def test_text_that_is_clipped_or_covered_is_kept_apart(tmp_path):
    page = at(40, 800, "Fares") + f"q 0 0 9 9 re W n {at(40, 700, 'clipped')}Q "
    contents = read(pdf(page + at(40, 600, "covered") + "1 g 30 590 99 25 re f"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Fares", "clipped covered")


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


def test_a_paragraph_goes_on_at_the_top_of_the_next_column(text_of):
    other = HALF.replace("harbour", "village")
    page = rows([(HALF,)] * 2, (40,), top=140, step=11) + rows([(other,)] * 2, (320,), step=11)
    assert text_of(page).split() == f"{HALF} {HALF} {other} {other}".split()


def test_a_page_that_is_drawn_from_the_bottom_up_is_read_from_the_top(text_of):
    page = rows([(f"Pier {name}",) for name in "FEDCBA"], (40,), top=200, step=-100)
    assert text_of(page).split("\n") == [f"Pier {name}" for name in "ABCDEF"]


def test_a_space_of_no_width_after_a_ligature(text_of):
    assert text_of(at(40, 800, "fi led", setting="-5.4 Tw")) == "filed"


def test_rules_that_run_through_a_text_make_no_table_of_it(text_of):
    page = rules(*((x, 700, x, 812) for x in (30, 75, 560)), *((30, y, 560, y) for y in (812, 767, 700)))
    assert text_of(page + rows([(PROSE,)] * 6, (40,))).split() == PROSE.split() * 6


def test_values_that_are_drawn_apart_from_their_labels_stay_in_their_lines(text_of):
    labels = "".join(at(40, 700 - 70 * n, f"Pier {'ABCDE'[n]}") for n in range(5))
    values = "".join(at(200 + 60 * n, 700 - 70 * n, "closed") for n in range(5))
    text = text_of(lines(*[PROSE] * 3) + " " + labels + values)
    assert text.split("\n")[1:] == [f"Pier {name} | closed" for name in "ABCDE"]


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


def test_a_gap_inside_a_word_is_no_space_but_one_as_narrow_before_a_capital_is(text_of):
    page = at(40, 800, "The sel") + at(40 + 7 * WIDTH + 1, 800, "ler") + at(40, 700, "88802") + at(68.4, 700, "Quay")
    assert text_of(page) == "The seller\n88802 Quay"


def test_a_line_of_dashes_or_one_that_ends_in_a_dash_is_no_broken_word(text_of):
    assert text_of(lines("-end-", "Ann Lee", "-" * 60, "Quay")).split("\n") == ["-end-", "Ann Lee", "-" * 60, "Quay"]


def test_an_address_that_wraps_is_one(text_of):
    assert text_of(lines(f"{HALF} at https://town.test/", "ferry/fares now.")).endswith("town.test/ferry/fares now.")


def test_a_scan_with_a_long_stamp_is_still_a_scan(tmp_path):
    scan = f"q 595 0 0 842 0 0 cm BI /W 1 /H 40 /BPC 8 /CS /G /F /AHx ID {('ff' * 9 + '00') * 4}> EI Q "
    assert read(pdf(scan + lines(PROSE, PROSE)), tmp_path).problem == "scanned"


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
    assert text.split("\n") == [f"{HALF} {HALF}", "Old Harbour Board | 2014"]


def test_a_word_that_is_blacked_out_is_kept_apart_in_a_font_that_the_file_lacks(tmp_path):
    page = at(40, 800, "Paid to") + at(100, 800, "Ann") + "95 795 40 15 re f"
    contents = read(pdf(page, font="/BaseFont/Garamond"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Paid to", "Ann")


def test_a_value_that_stands_a_little_high_is_no_raised_figure(text_of):
    assert text_of(at(40, 800, "Number of shares:", 10) + at(148, 802.5, "4324", 8)) == "Number of shares: 4324"


def test_the_last_row_of_a_table_at_the_top_of_a_page(text_of):
    page = rules(*((35, y, 335, y) for y in (811, 797)), *((x, 797, x, 811) for x in (35, 135, 235, 335)))
    assert text_of(page + rows([("Old Quay", "1.50")], (40, 240))) == "Old Quay |  | 1.50"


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


def test_texts_far_apart_in_one_line_are_cells(text_of):
    page = at(40, 800, "Code: 7f6c") + at(400, 800, "SINGAPORE") + at(40, 700, "Fare:") + at(82, 700, "12")
    assert text_of(page).split("\n") == ["Code: 7f6c | SINGAPORE", "Fare: 12"]


def test_a_title_and_a_page_number_are_no_row_of_the_table_below(tmp_path):
    head = at(30, 800, "Staff", size=16) + at(560, 800, "3")
    contents = read(pdf(head + rows([("Name", "Role"), ("Ann", "Pilot"), ("Bo", "Cook")], (40, 300), 780)), tmp_path)
    assert ["Staff" in it for it in contents.html.split("</table>") if "Pilot" in it] == [False]


def test_a_label_comes_before_the_paragraph_that_flows_round_it(text_of):
    beside = "".join(at(40 + 44 * 5.4, 796 - 11 * n, HALF) for n in range(3))
    page = at(40, 800, "Your name:") + beside + at(40, 763, PROSE) + at(40, 752, PROSE)
    assert text_of(page).startswith("Your name:\nthe people")
