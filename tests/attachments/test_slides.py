"""A slide's lists, charts and diagrams."""

import pytest
from lxml import etree

from ajaxspider.attachments import slides
from ajaxspider.attachments.formats import read
from tests.support.decks import DRAWING, NAMES, deck, line, shape
from tests.support.word_parts import links


def frame(kind, reference):
    data = f'<a:graphicData uri="{DRAWING}/{kind}"><{reference} xmlns="{DRAWING}/{kind}"/></a:graphicData>'
    return f"<p:graphicFrame><a:graphic>{data}</a:graphic></p:graphicFrame>" + shape(line("After"))


def chart(series, plot="barChart", title=""):
    inner = (
        f"<chart>{title}<plotArea><{plot}>{''.join(f'<ser>{it}</ser>' for it in series)}</{plot}></plotArea></chart>"
    )
    content = f'<chartSpace xmlns="{DRAWING}/chart" {NAMES}>{inner}</chartSpace>'
    return deck(frame("chart", 'chart r:id="a"'), "chart", "charts/chart1.xml", content)


def points(*values):
    return "".join(f'<pt idx="{at}"><v>{it}</v></pt>' for at, it in enumerate(values) if it is not None)


def numbers(*values, code="General", name="val"):
    return f"<{name}><numRef><numCache><formatCode>{code}</formatCode>{points(*values)}</numCache></numRef></{name}>"


def numbered(way="arabicPeriod", start=1):
    return f'<a:buAutoNum type="{way}" startAt="{start}"/>'


TOWNS = f"<tx><v>Fare</v></tx><cat><strRef><strCache>{points('Quay', 'Pier')}</strCache></strRef></cat>"
LEVELS = f"<lvl>{points('Q4', 'Q1', 'Q2')}</lvl><lvl>{points(2025, 2026)}</lvl>"
NESTED = f"<cat><multiLvlStrRef><multiLvlStrCache>{LEVELS}</multiLvlStrCache></multiLvlStrRef></cat>"
LABEL = f'<dLbls><dLbl><idx val="1"/><tx><rich>{line("Peak")}</rich></tx></dLbl></dLbls>'
AS_PERCENT = '<dLbls><numFmt formatCode="0%" sourceLinked="0"/><showVal val="1"/></dLbls>'


@pytest.mark.parametrize(
    ("series", "rows"),
    [
        ([TOWNS + numbers(None, 4.4000000000000004)], ["| Fare", "Quay |", "Pier | 4.4"]),
        ([TOWNS + numbers(0.075, 1, code="0.0%")], ["| Fare", "Quay | 7.5%", "Pier | 100.0%"]),
        ([TOWNS + numbers(3, 4, code=";;;")], ["| Fare", "Quay | 3", "Pier | 4"]),
        ([TOWNS + AS_PERCENT + numbers(0.29, 0.5)], ["| Fare", "Quay | 29%", "Pier | 50%"]),
        ([TOWNS + LABEL + numbers(1, 2)], ["| Fare", "Quay | 1", "Pier | 2 (Peak)"]),
        ([numbers(46082, code="d-mmm", name="cat") + numbers(1), numbers(2)], ["2026-03-01 | 1 | 2"]),
        ([numbers(x, name="xVal") + numbers(9, name="yVal") for x in (1, 2)], ["1 | 9", "2 | 9"]),
        (
            [NESTED + numbers(1, 2, 3)],
            ["2025 | Q4 | 1", "2026 | Q1 | 2", "2026 | Q2 | 3"],
        ),
    ],
    ids=["gap", "format", "blank format", "label's format", "own label", "dates", "scatter", "levels"],
)
def test_a_charts_values_stand_by_their_labels(series, rows, tmp_path):
    contents = read(chart(series), tmp_path)
    assert (contents.text.split("\n"), contents.problem) == ([*rows, "After"], None)


def test_a_title_from_a_cell_and_a_field_that_repeats_a_value(tmp_path):
    title = f"<title><tx><strRef><f>A1</f><strCache>{points('Fares')}</strCache></strRef></tx></title>"
    label = LABEL.replace(line("Peak"), "<a:p><a:fld><a:t>[VALUE]</a:t></a:fld></a:p>")
    assert read(chart([label + numbers(1, 2)], title=title), tmp_path).text == "Fares\n1\n2\nAfter"


PERCENTAGES = '<dLbls><showPercent val="1"/></dLbls>'
NEWER = '<chartSpace xmlns="http://schemas.microsoft.com/office/drawing/2014/chartex"/>'


@pytest.mark.parametrize(
    ("file", "detail"),
    [
        (chart([PERCENTAGES + numbers(1)], "pieChart"), "percentages"),
        (chart([PERCENTAGES + numbers(1)]), ""),
        (chart(['<trendline><dispEq val="1"/></trendline>' + numbers(1)]), "equations"),
        (chart([numbers()]), "without some of its values"),
        (deck(shape(line("x")), "chartEx", "charts/chartEx1.xml", NEWER), "newer kind"),
        (deck("", "a", "drawings/drawing1.xml", f'<userShapes xmlns="c" {NAMES}>{line(9)}</userShapes>'), "text boxes"),
        (deck(shape(line("x", numbered("hebrew2Minus")))), "numbered in figures"),
    ],
    ids=["pie", "bars have no percentages", "trend", "no values", "newer", "boxes", "numbering"],
)
def test_what_is_not_given_as_shown_is_admitted(file, detail, tmp_path):
    contents = read(file, tmp_path)
    assert (detail in contents.detail, bool(contents.problem)) == (True, bool(detail))


def test_a_diagram_follows_its_links_and_not_the_order_of_its_points(tmp_path):
    names = "".join(f'<pt modelId="{it}"><t>{line(it)}</t></pt>' for it in ("Cook", "Galley", "Deck"))
    ties = (("top", "Galley", 1), ("top", "Deck", 0), ("Galley", "Cook", 0))
    joined = "".join(f'<cxn srcId="{above}" destId="{below}" srcOrd="{at}"/>' for above, below, at in ties)
    model = f'<ptLst>{names}<pt modelId="top" type="doc"/></ptLst><cxnLst>{joined}</cxnLst>'
    content = f'<dataModel xmlns="{DRAWING}/diagram" {NAMES}>{model}</dataModel>'
    html = read(deck(frame("diagram", 'relIds r:dm="a"'), "diagramData", "diagrams/data1.xml", content), tmp_path).html
    assert "<body><ul><li>Deck</li><li>Galley<ul><li>Cook</li></ul></li></ul><p>After" in html


def test_a_list_starts_again_after_another_paragraph_of_its_level(tmp_path):
    bullets = ((numbered(),), ("", 1), (numbered(),), ("",), (numbered(),), (numbered("ea1ChsPeriod", 7),))
    text = read(deck(shape("".join(line("x", *it) for it in bullets))), tmp_path).text
    assert text.split("\n") == ["1. x", "x", "2. x", "x", "1. x", "七. x"]


def test_a_hidden_shape_is_kept_apart(tmp_path):
    contents = read(deck(shape(line("Old"), 'hidden="1"') + shape(line("New"))), tmp_path)
    assert (contents.text, contents.hidden_text) == ("New", "Old")


def box(text, left, fill="<a:noFill/>"):
    place = f'<a:xfrm><a:off x="{left}" y="0"/><a:ext cx="100" cy="100"/></a:xfrm><a:prstGeom prst="rect"/>{fill}'
    return shape(line(text)).replace("<p:txBody>", f"<p:spPr>{place}</p:spPr><p:txBody>")


@pytest.mark.parametrize(
    ("left", "fill", "expected"),
    [
        (0, "<a:solidFill/>", ("Top", "Under", None)),
        (20, "<a:solidFill/>", ("Under\nTop", "", "partial")),
        (0, "<a:solidFill><a:alpha/></a:solidFill>", ("Under\nTop", "", None)),
    ],
)
def test_text_under_an_opaque_box_is_kept_apart_or_admitted(left, fill, expected, tmp_path):
    contents = read(deck(box("Under", 0) + box("Top", left, fill)), tmp_path)
    assert (contents.text, contents.hidden_text, contents.problem) == expected


def bar(text, turn, name=1):
    """Turned by a right angle, it lies over the box at 0."""
    place = f'<a:xfrm rot="{turn * 60_000}"><a:off x="-150" y="150"/><a:ext cx="400" cy="100"/></a:xfrm>'
    form = f'<p:spPr>{place}<a:prstGeom prst="rect"/><a:solidFill/></p:spPr>'
    return shape(line(text), f'id="{name}"').replace("<p:txBody>", f"{form}<p:txBody>")


def group(shapes, setting):
    place = '<a:off x="0" y="0"/><a:ext cx="300" cy="100"/><a:chOff x="0" y="0"/><a:chExt cx="300" cy="100"/>'
    return f"<p:grpSp><p:grpSpPr><a:xfrm {setting}>{place}</a:xfrm></p:grpSpPr>{shapes}</p:grpSp>"


@pytest.mark.parametrize(
    ("cover", "expected"),
    [
        pytest.param(bar("Top", 0), ("", None), id="level"),
        pytest.param(bar("Top", 90), ("Under", None), id="upright"),
        pytest.param(bar("Top", 80), ("", "partial"), id="slanting"),
        pytest.param(group(box("Top", 200, "<a:solidFill/>"), 'rot="10800000"'), ("Under", None), id="turned group"),
        pytest.param(group(box("Top", 200, "<a:solidFill/>"), 'flipH="1"'), ("Under", None), id="mirrored onto it"),
        pytest.param(group(box("Top", 0, "<a:solidFill/>"), 'flipH="1"'), ("", None), id="mirrored away"),
    ],
)
def test_a_turned_shape_covers_where_it_comes_to_lie(cover, expected, tmp_path):
    contents = read(deck(box("Under", 0) + cover), tmp_path)
    assert (contents.hidden_text, contents.problem) == expected


@pytest.mark.parametrize(("animated", "hidden"), [(1, ""), (2, "Under")])
def test_an_animation_bares_only_what_its_own_shape_covers(animated, hidden, tmp_path):
    timing = f'<p:timing><p:tgtEl><p:spTgt spid="{animated}"/></p:tgtEl></p:timing>'
    contents = read(deck(box("Under", 0) + bar("Top", 90, name=1) + bar("Other", 0, name=2), timing=timing), tmp_path)
    assert (contents.hidden_text, contents.problem) == (hidden, None)


def placed(left, width, inner=""):
    return f'<p:spPr><a:xfrm><a:off x="{left}" y="0"/><a:ext cx="{width}" cy="900000"/></a:xfrm>{inner}</p:spPr>'


def picture(left, effect=""):
    return f"<p:pic><p:blipFill><a:blip>{effect}</a:blip></p:blipFill>{placed(left, 4_000_000)}</p:pic>"


@pytest.mark.parametrize(
    ("cover", "is_admitted"),
    [
        pytest.param(picture(0), True, id="picture"),
        pytest.param(picture(1_000_000), False, id="in the room that the text leaves"),
        pytest.param(picture(0, '<a:alphaModFix amt="20000"/>'), False, id="faint picture"),
        pytest.param(f"<p:sp>{placed(0, 4_000_000, '<a:custGeom/><a:solidFill/>')}</p:sp>", True, id="shape"),
        pytest.param(f"<p:sp>{placed(0, 4_000_000, '<a:custGeom/><a:noFill/>')}</p:sp>", False, id="outline"),
    ],
)
def test_text_under_a_picture_or_another_shape_is_admitted(cover, is_admitted, tmp_path):
    contents = read(deck(f"<p:sp>{placed(0, 4_000_000)}<p:txBody>{line('Under')}</p:txBody></p:sp>{cover}"), tmp_path)
    assert (contents.text, "may cover some of the text on slide 1 of 1" in contents.detail) == ("Under", is_admitted)


@pytest.mark.parametrize(("left", "problem"), [(0, "partial"), (5_000_000, None)])
def test_a_placeholder_is_covered_where_its_layout_puts_it(left, problem, tmp_path):
    holder = '<p:sp><p:nvSpPr><p:nvPr><p:ph idx="1"/></p:nvPr></p:nvSpPr>{}<p:txBody>{}</p:txBody></p:sp>'
    layout = f"<p:sldLayout {NAMES}>{holder.format(placed(left, 4_000_000), '')}</p:sldLayout>"
    shapes = holder.format("<p:spPr/>", line("Under")) + picture(0)
    contents = read(deck(shapes, "slideLayout", "slideLayouts/a.xml", layout), tmp_path)
    assert (contents.text, contents.problem) == ("Under", problem)


def test_a_hidden_shape_stays_hidden_with_tabs_and_raised_figures(tmp_path):
    raised = '<a:p><a:r><a:rPr baseline="30000"/><a:t>7</a:t></a:r></a:p>'
    hidden = shape(line("Secret\t10") + line("Other\t20") + raised, 'hidden="1"')
    contents = read(deck(shape(line("Fares")) + hidden), tmp_path)
    assert (contents.text, contents.hidden_text.split()) == ("Fares", ["Secret", "10", "Other", "20", "7"])


def test_a_slide_shows_its_layouts_text_but_not_its_prompts():
    def layout(text):
        return f"<layout><sp><nv><nvPr><ph/></nvPr></nv><t>Click here</t></sp><sp><t>{text}</t></sp></layout>"

    parts = {
        "ppt/slides/a.xml": "<slide/>",
        "ppt/slides/_rels/a.xml.rels": links(a=("slideLayout", "../slideLayouts/used.xml")),
        "ppt/slideLayouts/used.xml": layout("Harbour Ltd"),
        "ppt/slideLayouts/spare.xml": layout("Thank you"),
    }
    shown = slides.backgrounds({name: etree.fromstring(xml) for name, xml in parts.items()})
    assert ["".join(tree.itertext()) for tree in shown.values()] == ["Harbour Ltd"]
