"""The text of a Word file that is not shown, or may not be."""

import io
import zipfile

import pytest
from lxml import etree

from ajaxspider.attachments.formats import read
from ajaxspider.attachments.word_margins import unshown_margins
from tests.support.documents import run, word_file
from tests.support.word_parts import LINKS, links, paragraph


@pytest.mark.parametrize(
    ("first_page", "settings", "shown", "hidden"),
    [
        ("", "", ["default"], ["first", "even", "left"]),
        ("<w:titlePg/>", "", ["default", "first"], ["even", "left"]),
        ('<w:titlePg w:val="0"/>', "<w:evenAndOddHeaders/>", ["default", "even"], ["first", "left"]),
    ],
)
def test_a_header_that_no_page_has_is_kept_apart(first_page, settings, shown, hidden, tmp_path):
    kinds = ("default", "first", "even", "left")
    named = "".join(f'<w:headerReference xmlns:r="{LINKS}" w:type="{it}" r:id="{it}"/>' for it in kinds[:3])
    body = paragraph("Body", f"<w:sectPr>{named}</w:sectPr>") + f"<w:sectPr>{first_page}</w:sectPr>"
    headers = {f"header{number}": paragraph(kind) for number, kind in enumerate(kinds)}
    with zipfile.ZipFile(file := io.BytesIO(word_file(body, settings=settings, **headers)), "a") as package:
        targets = {kind: ("header", f"{name}.xml") for kind, name in zip(kinds, headers, strict=True)}
        package.writestr("word/_rels/document.xml.rels", links(**targets))
    contents = read(file.getvalue(), tmp_path)
    assert (contents.text.split(), contents.hidden_text.split()) == ([*shown, "Body"], hidden)


def test_a_paragraphs_style_may_hide_it_and_two_lines_strike_out(tmp_path):
    styles = '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
    styles += '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    body = f"<w:p>{run('9.99', '<w:dstrike/>')}</w:p>" + paragraph("Fill this in", '<w:pStyle w:val="B"/>')
    contents = read(word_file(body, styles=styles), tmp_path)
    assert (contents.text, contents.hidden_text, "<s>9.99</s>" in contents.html) == ("9.99", "Fill this in", True)


@pytest.mark.parametrize(
    ("ground", "legible"),
    [('<w:highlight w:val="black"/>', "FF0000"), ('<w:shd w:val="clear" w:fill="000000"/>', "auto")],
)
def test_text_that_is_blotted_out_in_its_own_colour_is_kept_apart(ground, legible, tmp_path):
    runs = run("Paid to ", f'<w:color w:val="{legible}"/>{ground}') + run("Ann", f'<w:color w:val="000000"/>{ground}')
    contents = read(word_file(f"<w:p>{runs}</w:p>"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Paid to", "Ann")


@pytest.mark.parametrize(("count", "problem"), [(2, None), (9, "partial")])
def test_a_page_that_is_made_of_floating_boxes_is_admitted(count, problem, tmp_path):
    boxes = (
        f"<w:r><anchor><w:txbxContent>{paragraph(f'Box {n}')}</w:txbxContent></anchor></w:r>" for n in range(count)
    )
    assert read(word_file(f"<w:p>{run('Ann')}{''.join(boxes)}</w:p>"), tmp_path).problem == problem


@pytest.mark.parametrize(
    ("ground", "hidden"),
    [("", "key"), ('<w:r><anchor behindDoc="0"/></w:r>', "key"), ('<w:r><anchor behindDoc="1"/></w:r>', "")],
)
def test_white_text_is_kept_apart_unless_a_drawing_may_lie_behind_it(ground, hidden, tmp_path):
    runs = ground + run("Fares ") + run("key", '<w:color w:val="FFFFFF"/>')
    assert read(word_file(f"<w:p>{runs}</w:p>"), tmp_path).hidden_text == hidden


@pytest.mark.parametrize(("pages", "unshown"), [(1, {"word/footer2.xml"}), (2, set())])
def test_the_footer_of_a_section_in_which_no_page_starts_is_not_shown(pages, unshown):
    def section(name):
        return f'<w:sectPr><w:footerReference w:type="default" r:id="{name}"/><w:type w:val="continuous"/></w:sectPr>'

    body = paragraph("One", section("a")) + paragraph("Two") + section("b")
    parts = {
        "word/document.xml": f'<w:document xmlns:w="w" xmlns:r="r"><w:body>{body}</w:body></w:document>',
        "word/_rels/document.xml.rels": links(a=("footer", "footer1.xml"), b=("footer", "footer2.xml")),
        "docProps/app.xml": f"<app><Pages>{pages}</Pages><CharactersWithSpaces>6</CharactersWithSpaces></app>",
        **dict.fromkeys(("word/footer1.xml", "word/footer2.xml"), "<ftr/>"),
    }
    assert unshown_margins({name: etree.fromstring(xml) for name, xml in parts.items()}) == unshown


def test_a_last_section_without_text_has_a_page_and_leaves_the_first_only_its_title_page():
    first = '<w:sectPr><w:footerReference w:type="default" r:id="a"/><w:titlePg/></w:sectPr>'
    last = '<w:p/><w:sectPr><w:footerReference w:type="default" r:id="b"/></w:sectPr>'
    body = paragraph("One", first) + last
    parts = {
        "word/document.xml": f'<w:document xmlns:w="w" xmlns:r="r"><w:body>{body}</w:body></w:document>',
        "word/_rels/document.xml.rels": links(a=("footer", "footer1.xml"), b=("footer", "footer2.xml")),
        "docProps/app.xml": "<app><Pages>2</Pages><CharactersWithSpaces>3</CharactersWithSpaces></app>",
        **dict.fromkeys(("word/footer1.xml", "word/footer2.xml"), "<ftr/>"),
    }
    assert unshown_margins({name: etree.fromstring(xml) for name, xml in parts.items()}) == {"word/footer1.xml"}


WHITE = '<w:color w:val="FFFFFF"/>'


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (run("Total") + run(" ", WHITE) + run("12") + run("x", WHITE) + run("34"), ("Total 12 34", "x")),
        (run("Title", f"{WHITE}<w:outline/>"), ("Title", "")),
    ],
)
def test_white_text_takes_room_and_shows_by_an_outline(runs, expected, tmp_path):
    contents = read(word_file(f"<w:p>{runs}</w:p>"), tmp_path)
    assert (contents.text, contents.hidden_text) == expected


@pytest.mark.parametrize(
    ("ground", "hidden"), [('<w:highlight w:val="black"/>', "Ann"), ('<w:shd w:val="clear" w:fill="000000"/>', "")]
)
def test_text_of_no_set_colour_turns_white_on_a_black_shade_but_not_under_a_marker(ground, hidden, tmp_path):
    assert read(word_file(f"<w:p>{run('Paid to ')}{run('Ann', ground)}</w:p>"), tmp_path).hidden_text == hidden


def drawing(left=0, frame="paragraph", height=9000, behind=0, fill="<solidFill/>"):
    across = f'<positionH relativeFrom="column"><posOffset>{left}</posOffset></positionH>'
    down = f'<positionV relativeFrom="{frame}"><posOffset>0</posOffset></positionV>'
    shape = f'<extent cx="900000" cy="{height}"/><wrapNone/><spPr>{fill}</spPr>'
    return f'<w:r><w:drawing><anchor behindDoc="{behind}">{across}{down}{shape}</anchor></w:drawing></w:r>'


SIDEBAR = drawing(frame="page", height=11_000_000)


@pytest.mark.parametrize(
    ("runs", "is_admitted"),
    [
        pytest.param(drawing(), True, id="over its own paragraph"),
        pytest.param(f"{SIDEBAR}</w:p><w:p>", True, id="as high as the page"),
        pytest.param(f"{drawing()}</w:p><w:p>", False, id="over an empty paragraph"),
        pytest.param(f'{SIDEBAR}<w:r><w:br w:type="page"/></w:r></w:p><w:p>', False, id="on the page before"),
        pytest.param(f'<w:pPr><w:ind w:left="2000"/></w:pPr>{SIDEBAR}', False, id="beside indented text"),
        pytest.param(drawing(left=3_000_000), False, id="to the right"),
        pytest.param(drawing(behind=1), False, id="behind"),
        pytest.param(drawing(fill="<noFill/>"), False, id="clear"),
    ],
)
def test_a_drawing_in_front_of_text_is_admitted(runs, is_admitted, tmp_path):
    page = '<w:sectPr><w:pgSz w:h="16838"/><w:pgMar w:left="1440" w:top="1440" w:bottom="1440"/></w:sectPr>'
    contents = read(word_file(f"<w:p>{runs}{run('Fares')}</w:p>{page}"), tmp_path)
    assert (contents.text, "may cover" in contents.detail) == ("Fares", is_admitted)


def floating_box(text, layer, left=0, fill="<solidFill/>", edge="page"):
    across = f'<positionH relativeFrom="{edge}"><posOffset>{left}</posOffset></positionH>'
    down = '<positionV relativeFrom="page"><posOffset>0</posOffset></positionV>'
    form = f'<xfrm><off x="{layer}000" y="0"/><ext cx="100" cy="100"/></xfrm><prstGeom prst="rect"/>{fill}'
    shape = f"<wsp><spPr>{form}</spPr><w:txbxContent>{paragraph(text)}</w:txbxContent></wsp>"
    inner = f"{across}{down}<graphic><graphicData>{shape}</graphicData></graphic>"
    return f'<w:r><w:drawing><anchor behindDoc="0" relativeHeight="{layer}">{inner}</anchor></w:drawing></w:r>'


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        pytest.param(floating_box("B", 10), ("B", "A", None), id="in front"),
        pytest.param(floating_box("B", 8), ("A", "B", None), id="behind"),
        pytest.param(floating_box("B", 10, left=20), ("B\nA", "", "partial"), id="over a part"),
        pytest.param(
            floating_box("B", 10) + '<w:r><w:br w:type="page"/></w:r>', ("B\nA", "", None), id="a page before"
        ),
        pytest.param(f"<w:del>{floating_box('B', 10)}</w:del>", ("A", "", None), id="deleted"),
        pytest.param(floating_box("B", 10, left=200), ("B\nA", "", None), id="beside"),
        pytest.param(floating_box("B", 10, fill="<noFill/>"), ("B\nA", "", None), id="clear"),
        pytest.param(floating_box("B", 10, edge="rightMargin"), ("B\nA", "", None), id="from another edge"),
    ],
)
def test_a_text_box_under_another_is_kept_apart_or_admitted(other, expected, tmp_path):
    contents = read(word_file(f"<w:p>{other}{floating_box('A', 9)}</w:p>"), tmp_path)
    assert (contents.text, contents.hidden_text, contents.problem) == expected


def test_a_box_is_hidden_with_the_run_that_holds_it(tmp_path):
    box = floating_box("Draft", 9).replace("<w:drawing>", "<w:rPr><w:vanish/></w:rPr><w:drawing>")
    contents = read(word_file(f"<w:p>{run('Fares')}{box}</w:p>"), tmp_path)
    assert (contents.text, contents.hidden_text) == ("Fares", "Draft")


def test_a_page_that_starts_in_a_section_without_text_has_that_sections_footer():
    first = '<w:sectPr><w:footerReference w:type="default" r:id="a"/></w:sectPr>'
    last = '<w:sectPr><w:footerReference w:type="default" r:id="b"/><w:type w:val="continuous"/></w:sectPr>'
    body = f"<w:p><w:pPr>{first}</w:pPr></w:p>{paragraph('One')}{last}"
    parts = {
        "word/document.xml": f'<w:document xmlns:w="w" xmlns:r="r"><w:body>{body}</w:body></w:document>',
        "word/_rels/document.xml.rels": links(a=("footer", "footer1.xml"), b=("footer", "footer2.xml")),
        "docProps/app.xml": "<app><Pages>1</Pages><CharactersWithSpaces>3</CharactersWithSpaces></app>",
        **dict.fromkeys(("word/footer1.xml", "word/footer2.xml"), "<ftr/>"),
    }
    assert unshown_margins({name: etree.fromstring(xml) for name, xml in parts.items()}) == {"word/footer2.xml"}
