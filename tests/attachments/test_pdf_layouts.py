"""However a page is laid out and in whatever order it is drawn, its reading is right or is admitted to be in doubt."""

from itertools import accumulate

from hypothesis import given, settings
from hypothesis import strategies as st

from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_page import page_html
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
SIZE, LETTER = 10, 5


def read(texts):
    """The lines of the result, and whether it is in doubt. ``texts`` are left edges, baselines and words, as drawn."""
    words = []
    for x, y, text in texts:
        for part in text.split():
            right = x + LETTER * len(part)
            words.append(Word(part, x, right, y - 8, y + 2, y, SIZE, follows_space=True, order=len(words)))
            x = right + 3
    html, is_doubtful = page_html(words, (), (), set())
    reply = PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode())
    return Document("", reply).text.split("\n"), is_doubtful


def wide(text):
    return LETTER * len(text) - 2 * text.count(" ")


@st.composite
def tables(draw):
    """Rows of cells that are all different, with empty ones among them, and the same as drawn in some order."""
    kinds = ["Pier {}", *draw(st.lists(st.sampled_from(["{}.50", "Boat{}", "Old Quay{}"]), min_size=1, max_size=4))]
    rows = [[f"Head{at}" for at in range(len(kinds))]]
    for number in range(1, draw(st.integers(2, 9))):
        cells = [kind.format(f"{number}{at}" + "0" * draw(st.integers(0, 3))) for at, kind in enumerate(kinds)]
        rows.append([cell if at < 2 or draw(st.integers(0, 4)) else "" for at, cell in enumerate(cells)])
    rooms = [max(map(wide, column)) for column in zip(*rows, strict=True)]
    lefts = list(accumulate((room + draw(st.integers(12, 60)) for room in rooms), initial=40))
    shares, step = [draw(st.sampled_from([0, 0.5, 1])) for _ in rooms], draw(st.integers(11, 30))
    texts = [
        (lefts[at] + shares[at] * (rooms[at] - wide(cell)), 100 + step * number, cell)
        for number, row in enumerate(rows)
        for at, cell in enumerate(row)
        if cell
    ]
    by_columns = sorted(texts, key=lambda it: sum(left <= it[0] for left in lefts))
    return rows, draw(st.sampled_from([texts, by_columns]) | st.permutations(texts))


@seeded
@given(tables())
def test_a_table_keeps_its_rows_and_columns_in_whatever_order_it_is_drawn(table):
    rows, texts = table
    assert read(texts) == ([" | ".join(row).strip() for row in rows], False)


@seeded
@given(st.lists(st.lists(st.integers(2, 7), min_size=3, max_size=5), min_size=2, max_size=3), st.integers(12, 40))
def test_columns_of_prose_are_read_one_after_another(columns, gutter):
    texts = []
    for at, paragraphs in enumerate(columns):
        y = 100
        for number, count in enumerate(paragraphs):
            for line in range(count):
                words = f"the ferry of column {at} has part {number} in line {line}"
                texts.append((40 + at * (wide(words) + gutter), y := y + 12, words if line else words.capitalize()))
            texts.append((texts[-1][0], (y := y + 18) - 6, "and ends."))
    lines, is_doubtful = read(texts)
    assert is_doubtful or " ".join(lines).replace(" |", "").split() == " ".join(it[2] for it in texts).split()


@seeded
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 150), st.integers(1, 9)), min_size=1, max_size=30))
def test_each_word_comes_once_wherever_it_stands(places):
    texts = [(x, y, " ".join(f"w{at}x{n}y" for n in range(count))) for at, (x, y, count) in enumerate(places)]
    result = "".join(read(texts)[0])
    assert {result.count(word) for _, _, text in texts for word in text.split()} == {1}


def test_chinese_clauses_with_a_blank_after_their_numbers_are_no_table():
    clauses = [("第一条", "本办法适用于全市。"), ("第二条", "本办法自发布之日起施行。")]
    places = [(x, 100 + 16 * at, text) for at, it in enumerate(clauses) for x, text in zip((40, 65), it, strict=True)]
    assert read(places) == (list(map(" ".join, clauses)), False)


def paragraph(x, y, name, end="again."):
    texts = [
        f"The {name} ferry leaves the old quay at noon",
        *["and goes on to the pier in the north of town"] * 14,
        end,
    ]
    return [(x, y + 12 * at, text) for at, text in enumerate(texts)]


def names(texts):
    return [line.split()[1] for line in read(texts)[0]]


def test_a_taller_right_column_that_is_drawn_first_still_comes_second():
    texts = paragraph(300, 100, "second") + paragraph(300, 296, "third") + paragraph(40, 296, "first")
    assert names(texts) == ["first", "second", "third"]


def test_a_word_that_is_broken_at_a_pages_end_is_not_joined_to_its_first_paragraph():
    texts = paragraph(300, 100, "second", "and goes on to the pier in the north ag\x02") + paragraph(40, 100, "first")
    assert names(texts) == ["first", "second"]
