"""A PDF's words keep their spelling, their order and their cells."""

from types import SimpleNamespace

import pytest
from liteparse.types import AnnotationRect, FormField, LayoutBlock, TextItem

from ajaxspider.attachments.formats import read
from ajaxspider.attachments.pdf_blocks import blocks_of
from ajaxspider.attachments.pdf_forms import notes
from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_page import page_html
from tests.support.documents import PICTURE, lines, pdf

PROSE = "The people who work in the harbour are paid by the town, and so is whoever works on the"
TIMES = "/BaseFont/Times-Roman"
WIDTH = 5.4  # of a letter of Courier at 9 points


def at(x, y, text, size=9, setting=""):
    return f"q BT {setting} /F1 {size} Tf {x} {y} Td ({text}) Tj ET Q "


def rules(*strokes):
    return "".join(f"{x} {y} m {to_x} {to_y} l S " for x, y, to_x, to_y in strokes)


def rows(table, xs, top=800, step=14):
    return "".join(
        at(x, top - step * y, text) for y, row in enumerate(table) for x, text in zip(xs, row, strict=True) if text
    )


@pytest.fixture
def text_of(tmp_path):
    def text_of(*pages, **options):
        contents = read(pdf(*pages, **options), tmp_path)
        assert contents.problem is None
        return contents.text

    return text_of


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


def form(page, *fields):
    names = " ".join(f"{9 + number} 0 R" for number in range(len(fields)))
    file = pdf(page).replace(b"/Contents 5 0 R", f"/Contents 5 0 R/Annots[{names}]".encode())
    file = file.replace(b"/Type/Catalog", f"/Type/Catalog/AcroForm<</Fields[{names}]>>".encode())
    objects = "".join(f"{9 + n} 0 obj <</Subtype/Widget/T(f{n}){it}>> endobj " for n, it in enumerate(fields))
    return file[: file.index(b"xref")] + f"{objects}trailer <</Root 1 0 R>>".encode()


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


def test_a_sentence_goes_on_in_the_line_below_wherever_the_layout_puts_that():
    def line(order, top):
        return [Word(PROSE, 40, 400, top, top + 9, top + 7, 9, order=order)]

    words = [*line(0, 100), *line(1, 111), *line(2, 500)]
    layout = [LayoutBlock("paragraph", bbox=AnnotationRect(40, top, 360, 9)) for top in (100, 500, 111)]
    assert [word for block in blocks_of(words, layout) for line in block.lines for word in line] == words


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
    assert contents.detail == "the text is a scanner's own reading of the picture on page 1 of 1"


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
    assert contents.detail.endswith("chart or diagram are given without what ties them together on page 2 of 2")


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


@pytest.mark.parametrize(("first_width", "is_doubtful"), [(200, True), (60, False)])
def test_a_table_that_is_as_like_two_columns_of_text_is_admitted(first_width, is_doubtful):
    places = [(left, left + wide, 12 * row) for row in range(12) for left, wide in ((40, first_width), (300, 200))]
    words = [Word("Boat", *x, y, y + 9, y + 7, 9, order=n) for n, (*x, y) in enumerate(places)]
    html, found = page_html(words, [LayoutBlock("table", bbox=AnnotationRect(40, 0, 460, 144))], (), set())
    assert (html.count("<tr>"), found) == (12, is_doubtful)


def test_text_that_is_clipped_or_covered_is_kept_apart(tmp_path):
    page = at(40, 800, "Fares") + f"q 0 0 9 9 re W n {at(40, 700, 'clipped')}Q "
    contents = read(pdf(page + at(40, 600, "covered") + "1 g 30 590 99 25 re f"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Fares", "clipped covered")


@pytest.mark.parametrize(("count", "problem"), [(1, None), (3, "partial")])
def test_a_turned_paragraph_is_admitted_but_not_a_margins_stamp(count, problem, tmp_path):
    turned = "".join(at(100, -20 - 12 * n, PROSE) for n in range(count))
    assert read(pdf(lines(*[PROSE] * 5) + f" 0 1 -1 0 0 0 cm {turned}"), tmp_path).problem == problem


def test_a_caption_beside_a_paragraphs_last_line_is_no_cell():
    places = [*((40, 100 + 11 * n) for n in range(6)), *((40, 300 + 11 * n) for n in range(4)), (320, 155)]
    words = [Word(PROSE, x, x + 260, y, y + 9, y + 7, 9, order=n) for n, (x, y) in enumerate(places)]
    layout = [LayoutBlock("paragraph", bbox=AnnotationRect(40, top, 540, 66)) for top in (100, 300)]
    assert [line for block in blocks_of(words, layout) for line in block.lines] == [[word] for word in words]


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


def placed(*places):
    return [Word(PROSE, x, x + 200, y, y + 9, y + 7, 9, order=n) for n, (x, y) in enumerate(places)]


def test_a_paragraph_goes_on_at_the_top_of_the_next_column():
    words = placed((40, 700), (40, 711), (300, 40), (300, 51))
    (block,) = blocks_of(words, [LayoutBlock("paragraph", bbox=AnnotationRect(40, 40, 460, 680))])
    assert block.lines == [[word] for word in words]


def test_a_page_that_is_drawn_from_the_bottom_up_is_read_from_the_top_and_admitted():
    words = placed((300, 100), *((40, y) for y in range(600, 0, -100)))
    layout = [LayoutBlock("paragraph", bbox=AnnotationRect(40, y, 460, 9)) for y in range(100, 700, 100)]
    assert [block.lines[0][0].top for block in blocks_of(words, layout)] == list(range(100, 700, 100))
    assert page_html(words, layout, (), set())[1]


def test_a_forms_numbered_lines_stay_beside_their_boxes(text_of):
    table = [("1 Wages", "10"), ("2 Interest", "20"), ("3 Rents", "30")]
    page = rules(*((x, 769, x, 811) for x in (35, 235, 335)), (35, 811, 335, 811), (35, 769, 335, 769))
    page += rules((235, 797, 335, 797), (235, 783, 335, 783))
    assert text_of(page + rows(table, (40, 240))).split("\n") == list(map(" | ".join, table))


def test_a_space_of_no_width_after_a_ligature(text_of):
    assert text_of(at(40, 800, "fi led", setting="-5.4 Tw")) == "filed"


def test_what_a_signature_shows_comes_unless_the_page_has_it():
    field = FormField("a", "signature", 1, 0, 0, 0, rect=AnnotationRect(40, 90, 99, 40))
    items = [TextItem(text, 42, y, 60, 9) for text, y in (("Signed by Ann", 95), (PROSE, 110), ("Elsewhere", 300))]
    layout = SimpleNamespace(annotations=None, form_fields=[field], text_items=items)
    assert notes(layout, [Word(PROSE.replace(" ", ""), 42, 99, 110, 119, 117, 9)]) == ["Signed by Ann"]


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


@pytest.mark.parametrize(("count", "problem"), [(1, None), (5, "partial")])
def test_values_that_are_drawn_apart_from_their_labels_are_admitted_unless_few(count, problem, tmp_path):
    labels = "".join(at(40, 700 - 70 * n, f"Pier {'ABCDE'[n]}") for n in range(count))
    values = "".join(at(200 + 60 * n, 700 - 70 * n, "closed") for n in range(count))
    contents = read(pdf(lines(*[PROSE] * 3) + " " + labels + values), tmp_path)
    assert (contents.text.count("closed"), contents.problem) == (count, problem)


def test_a_ruled_table_is_no_guess_in_whatever_order_it_is_drawn(text_of):
    table = [(f"Pier {name}", "closed") for name in "ABCDE"]
    page = rules(*((35, y, 235, y) for y in range(811, 740, -14)), *((x, 741, x, 811) for x in (35, 135, 235)))
    page += rows([row[1:] for row in table], (140,)) + rows([row[:1] for row in table], (40,))
    assert text_of(page).split("\n") == [" | ".join(row) for row in table]
