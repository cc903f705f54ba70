from datetime import date

import pytest

from ajaxspider import AjaxError
from ajaxspider.inputs.keywords import read_keywords
from ajaxspider.inputs.searches import searches
from ajaxspider.page.options import parse_options

WORDS = ["环保", "C#", "tea, green", "#话题#"]


def expand(*steps, folder=None):
    return list(searches(parse_options({"steps": steps}).steps, lambda name: folder / name))


def typed(*steps, **more):
    return [[(step.css, step.text) for step in search.steps] for search in expand(*steps, **more)]


def test_lists_give_their_combinations_and_other_steps_stay():
    found = expand({"css": "#q", "text": ["a\n", "b\n", "a\n"], "name": "word"}, {"css": "#y", "text": [1, 2]}, "#go")
    assert [search.values for search in found] == [{"word": word, "#y": year} for word in "ab" for year in "12"]
    assert [(step.css, step.text) for step in found[0].steps] == [("#q", "a\n"), ("#y", "1"), ("#go", None)]


@pytest.mark.parametrize(
    ("more", "texts"),
    [
        ({"every": "month", "separator": "~"}, ["01-30~01-31", "02-01~02-29", "03-01~03-02"]),
        ({"every": 20, "separator": "~"}, ["01-30~02-18", "02-19~03-02"]),
        ({"every": "year", "enter": True}, ["01-30\n"]),
        ({"every": "week"}, ["01-30", "02-06", "02-13", "02-20", "02-27"]),
    ],
)
def test_slices_cover_each_day_once(more, texts):
    dates = {"from": "2024-01-30", "to": date(2024, 3, 2), "format": "%m-%d"} | more
    assert typed({"css": "#d", "text": dates}) == [[("#d", text)] for text in texts]


def test_a_slice_fills_two_fields_and_waits_after_the_second():
    dates = {"from": "2024-02-01", "to": "2024-02-29", "every": "month", "end_css": "#to", "enter": True}
    ((steps, values),) = expand({"css": "#from", "text": dates, "name": "day", "wait_for": "li"})
    assert [(step.text, step.wait_for) for step in steps] == [("2024-02-01", None), ("2024-02-29\n", "li")]
    assert values == {"day": "2024-02-01", "day_end": "2024-02-29"}


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([range(200), range(200)], "200 × 200 searches, and the limit is 10,000"),
        ([{"from": "0001-01-01", "to": "9999-12-31"}], "make the slices longer"),
        ([{"from": "2024-02-01", "to": "2024-01-01"}], "ends .* before it starts"),
        ([{"from": "01/02/2024"}], r"date - at `steps\[0\].text.from"),
        ([[]], "length >= 1"),
        ([{"every": 3}], "either file, or from"),
        ([{"file": "gone.txt"}], "gone.txt cannot be read"),
    ],
)
def test_mistakes_are_named(texts, message, tmp_path):
    with pytest.raises(AjaxError, match=message):
        expand(*({"css": f"#f{n}", "text": text} for n, text in enumerate(texts)), folder=tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("k.txt", "# Mine\n\n 环保 \r\nC#\ntea,  green\n#话题#\n环保".encode("utf-8-sig")),
        ("k.txt", "关键词\n环保\nC#\ntea, green\n#话题#\n".encode("gbk")),
        ("k.csv", '环保\nC#\n"tea, green"\n#话题#\n'.encode("utf-16")),
        ("k.txt", "```text\n环保\nC#\ntea, green\n#话题#\n```\n".encode()),
        ("k.csv", "Words;\n;\nNo;Keyword\n1;环保\n2;C#\n3;tea, green\n4;#话题#\n;\n".encode()),
    ],
)
def test_keyword_files_as_people_save_them(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert read_keywords(tmp_path / name) == WORDS


def test_of_several_columns_one_must_be_named(tmp_path):
    (file := tmp_path / "k.csv").write_text("Firm,City\nAcme,Oslo\nBolt,Rome\n")
    assert read_keywords(file, "city") == ["Oslo", "Rome"]
    with pytest.raises(AjaxError, match="line 1 has several columns"):
        read_keywords(file)


def test_a_header_may_be_the_name_of_its_step(tmp_path):
    step = {"css": "#q", "name": "firm", "text": {"file": "k.csv"}}
    for content in ("Firm\nAcme\nBolt\n", "City,Firm\nOslo,Acme\nRome,Bolt\n", "Acme\nBolt\n"):
        (tmp_path / "k.csv").write_text(content)
        assert typed(step, folder=tmp_path) == [[("#q", "Acme")], [("#q", "Bolt")]]


def test_a_word_above_a_column_of_codes_is_not_searched_for(tmp_path):
    (file := tmp_path / "k.csv").write_text("Part number\nAB-101\nAB-207\nC-9\n")
    with pytest.raises(AjaxError, match="line 1: 'Part number' looks like a header"):
        read_keywords(file)
    assert read_keywords(file, "part number") == ["AB-101", "AB-207", "C-9"]
    file.write_text("phones\nphone 15\nphone 16\nphone 17\n")
    assert read_keywords(file)[0] == "phones"


def test_a_terminals_codes_are_not_typed(tmp_path):
    (file := tmp_path / "k.txt").write_text("tea\n\x1b[32mcoffee\x1b[0m\n")
    with pytest.raises(AjaxError, match="line 2: a keyword holds a control character"):
        read_keywords(file)
