"""A slide is read by the places of its shapes, and not from the back to the front."""

from itertools import permutations

import pytest

from ajaxspider.attachments.formats import read
from tests.support.decks import NAMES, deck, line, shape


def box(text, left, top, width=20, height=5, kind=""):
    holder = f'<p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr>' * bool(kind)
    place = f'<a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>'
    return f"<p:sp>{holder}<p:spPr>{place}</p:spPr><p:txBody>{line(text)}</p:txBody></p:sp>"


@pytest.fixture
def order(tmp_path):
    return lambda *shapes: read(deck("".join(shapes)), tmp_path).text.split("\n")


def test_one_column_is_read_downwards_however_it_is_drawn(order):
    shapes = box("a", 0, 0), box("b", 5, 4), box("c", 0, 20)
    assert {"".join(order(*it)) for it in permutations(shapes)} == {"abc"}


def test_a_number_comes_before_the_title_beside_it(order):
    shapes = [it for n in (1, 2) for it in (box(f"Part{n}", 15, 6 * n, 32), box(f"0{n}", 10, 6 * n, 7))]
    assert order(*shapes) == ["01", "Part1", "02", "Part2"]


def test_headings_that_are_added_last_stay_with_their_texts(order):
    texts, headings = ([box(f"{name}{n}", 30 * n, top) for n in (1, 2)] for name, top in (("Text", 15), ("Head", 10)))
    assert order(box("Lead", 30, 0, 50), *texts, *headings) == ["Lead", "Head1", "Text1", "Head2", "Text2"]


def test_values_far_from_their_labels_stay_in_the_rows_in_which_they_are_drawn(order):
    shapes = [it for n in (1, 2) for it in (box(f"Label{n}", 0, 5 * n), box(f"Value{n}", 80, 5 * n))]
    assert order(*shapes) == ["Label1", "Value1", "Label2", "Value2"]


def test_a_group_stays_together(order):
    group = f"<p:grpSp>{box('c', 0, 20)}{box('b', 0, 10)}</p:grpSp>"
    assert order(box("d", 30, 15), group, box("a", 0, 0, 50)) == ["a", "b", "c", "d"]


def test_the_title_comes_first_and_the_slides_true_number_last(order):
    number = box("7", 0, 0, kind="sldNum").replace("<a:r>", '<a:fld type="slidenum">').replace("</a:r>", "</a:fld>")
    assert order(number, box("Text", 0, 10), box("Title", 0, 20, kind="title")) == ["Title", "Text", "1"]


def test_a_copy_of_the_title_heads_only_its_own_text(order):
    cards = [it for n in (1, 2) for it in (box(f"Card{n}", 30 * n, 20, kind="title"), box(f"Text{n}", 30 * n, 25))]
    assert order(box("Title", 30, 0, 50, kind="title"), *cards) == ["Title", "Card1", "Text1", "Card2", "Text2"]


@pytest.mark.parametrize("by_rows", [True, False])
def test_a_grid_of_cards_is_read_as_it_is_drawn(by_rows, order):
    places = [(x, y) if by_rows else (y, x) for y in range(3) for x in range(3)]
    cards = [(f"{name}{x}{y}", 30 * x, 20 * y + down) for x, y in places for name, down in (("Head", 0), ("Text", 5))]
    assert order(*(box(*it) for it in cards)) == [it[0] for it in cards]


def test_a_page_of_notes_gives_no_number_of_its_own(tmp_path):
    number = box("7", 0, 0).replace("<a:r>", '<a:fld type="slidenum">').replace("</a:r>", "</a:fld>")
    notes = f"<p:notes {NAMES}><p:cSld><p:spTree>{box('Speak up', 0, 0)}{number}</p:spTree></p:cSld></p:notes>"
    file = deck(box("Text", 0, 0), "notesSlide", "notesSlides/notesSlide1.xml", notes)
    assert read(file, tmp_path).text == "Text\nSpeak up"


def test_the_title_comes_first_though_a_shape_has_no_place(order):
    assert order(shape(line("Text")), box("Title", 0, 0, kind="title")) == ["Title", "Text"]


def test_a_shape_far_off_the_slide_covers_nothing(order):
    filled = '<a:prstGeom prst="rect"/><a:solidFill/></p:spPr>'
    assert order(box("Text", 0, 0), box("Far", 1_100_000_000, 0).replace("</p:spPr>", filled)) == ["Text", "Far"]
