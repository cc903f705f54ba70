"""Every way that a reader has to some text is taken, or leaves a doubt. A phrase alone leaves none."""

from urllib.parse import parse_qsl

import pytest

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

SAY = "const say = (text) => out.textContent = 'got ' + text;"
PDF = Answer(b"%PDF-1.4", "application/pdf")


@visits(page("<embed src=/a.pdf><div id=box></div>", "box.innerHTML = '<object data=/b.pdf></object>'"))
def test_an_embedded_file_is_a_link(visit):
    assert {"/a.pdf", "/b.pdf"} <= visit.links


@visits(
    page(
        """<p id=out></p><form id=f method=post action=/api/kori><p>
        <label><input type=radio name=vari value=sini checked>Sininen</label>
        <label><input type=radio name=vari value=puna>Punainen</label></p>
        <select name=koko><option>S<option>M</select><input name=kpl value=1><button>Lisää koriin</button></form>""",
        SAY + "f.addEventListener('change', () => say(f.vari.value + f.koko.value)); say('siniS')",
    )
)
def test_choices_in_a_form_that_posts_are_made_and_it_is_not_sent(visit):
    assert (set(visit.starting("got")), visit.asked()) == ({f"got {a}{b}" for a in ("sini", "puna") for b in "SM"}, [])


def slider(attributes):
    return page(f"<input type=range id=s {attributes}><p id=out>", SAY + "(s.oninput = () => say(s.value))()")


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(range(2016, 2024), marks=visits(slider("min=2016 max=2023 value=2020"))),
        pytest.param([0, 5, 10], marks=visits(slider("max=10 step=5 value=10"))),
        pytest.param([50], id="a volume", marks=visits(slider(""))),
    ],
)
def test_a_slider_is_moved_to_each_of_its_few_stops(visit, values):
    assert set(visit.starting("got")) == {f"got {it}" for it in values}


def by_year(seen):
    year = dict(parse_qsl(seen.body.decode())).get("jahr")
    options = "".join(f"<option{' selected' * (it == year)}>{it}" for it in ("alle", "Nord", "Süd"))
    found = f"<p>got {year}</p>" if year else ""
    return page(f"<form method=post><select name=jahr>{options}</select><input><button>Suchen</button></form>{found}")


@visits(by_year)
def test_a_search_form_is_posted_for_each_choice(visit):
    assert set(visit.starting("got")) == {"got alle", "got Nord", "got Süd"}


@visits(
    page(
        """<img usemap=#m width=200 height=99><map name=m><area coords=0,0,99,99 alt=West href="javascript:say('west')">
        <area coords=100,0,199,99 alt=Ost href=# onclick="say('east')"></map><p id=out>""",
        SAY.replace("const", "var"),
    )
)
def test_the_areas_of_an_image_map(visit):
    assert set(visit.starting("got")) == {"got west", "got east"}


@visits(
    page(
        """<svg id=plan width=400 height=200><rect data-room=hall width=190 height=190 />
        <rect data-room=attic x=200 width=190 height=190 /></svg><p id=out>""",
        SAY + "plan.onclick = ({target}) => target.dataset.room && say(target.dataset.room)",
    )
)
def test_the_parts_of_a_drawing(visit):
    assert set(visit.starting("got")) == {"got hall", "got attic"}


@visits(
    page("<form><select name=s onchange=this.form.submit()><option>alt<option>neu</select><button>Go</button></form>"),
    path="/?s=alt",
)
def test_a_query_for_the_page_itself_does_not_load_it_again(visit):
    assert (visit.asked("/").count("/?s=alt"), "/?s=neu" in visit.links) == (1, True)


def posted(select, button=""):
    form = (
        f"<form method=post action=/api/jahr><select name=j {select}><option>2024<option>2025</select>{button}</form>"
    )
    return visits(page(form), {"/api/jahr": lambda seen: page(f"<p>got {seen.body.decode()}</p>{form}")})


@pytest.mark.parametrize(
    "way",
    [
        pytest.param("button", marks=posted("", "<button>Anzeigen</button>")),
        pytest.param("change", marks=posted("onchange=this.form.submit()")),
    ],
)
def test_a_select_is_posted_to_show_its_choice(visit, way):
    assert "got j=2025" in visit.lines


@pytest.mark.parametrize(
    "label", [pytest.param(it, marks=posted("", f"<input type=submit value={it}>")) for it in ("Go", "Submit")]
)
def test_a_button_that_may_as_well_save_the_choice_leaves_a_doubt(visit, label):
    assert (visit.asked(), visit.stop_reason) == ([], "incomplete")


@visits(
    page(
        "<form id=f method=post><select><option>S<option>M</select><textarea></textarea></form><p id=out>",
        SAY + "f.addEventListener('change', ({target}) => say(target.value))",
    )
)
def test_an_empty_field_for_a_note_does_not_keep_a_choice_from_being_made(visit):
    assert "got M" in visit.lines


@visits(
    page(
        "<table id=t><tr data-id=1><td>Tammi<tr data-id=2><td>Mänty</table><p id=out>",
        SAY + "t.addEventListener('dblclick', ({target}) => say(target.closest('tr').dataset.id))",
    )
)
def test_a_row_that_opens_on_a_double_click(visit):
    assert set(visit.starting("got")) == {"got 1", "got 2"}


LINKED = "<svg><a href=west><rect width=9 height=9 /></a><a xlink:href=/east><rect width=9 height=9 /></a></svg>"


@pytest.mark.parametrize(
    "engine", [pytest.param(it, marks=visits(page(LINKED), ajax={"browser": it})) for it in ("off", "always")]
)
def test_the_links_in_a_drawing(visit, engine):
    assert {"/west", "/east"} <= visit.links


@visits(page("<h1>港口黄昏</h1><form><textarea></textarea><label>输入验证码<input></label></form>"))
def test_the_captcha_of_a_comment_form_is_no_wall(visit):
    assert visit.stop_reason != "blocked"


@visits(page("<button onclick=\"window.open('/api/7')\">Anhang</button>"), {"/api/7": PDF})
def test_a_file_behind_a_button_is_a_link(visit):
    assert "/api/7" in visit.links


@pytest.mark.parametrize(
    "action",
    [
        pytest.param(
            it, marks=visits(page(f"<form method=post action={it}><button>下载附件</button></form>"), {it: PDF})
        )
        for it in ("/api/getFile", "/api/fujian")
    ],
)
def test_a_file_that_only_a_post_brings_is_a_doubt(visit, action):
    assert (visit.stop_reason, action in visit.exploration.detail) == ("incomplete", True)


def listing(row, total=""):
    return page(
        "<div id=out></div>", f"fetch('/api').then((it) => it.json()).then((a) => out.innerHTML = {row}{total})"
    )


ROWS = "a.rows.map((it) => `<div><h3>${it.name}</h3><p>${it.value}</p></div>`).join('')"
NAMES = ("Reparatur des Daches", "Anstrich der Fenster", "Reinigung der Rinne")


def answer(values, total=0):
    return {
        "/api": {
            "total": total,
            "rows": [{"name": it, "value": value} for it, value in zip(NAMES, values, strict=True)],
        }
    }


@pytest.mark.parametrize(
    "reason",
    [
        pytest.param("exhausted", id="a sum", marks=visits(listing(ROWS), answer((10, 20, 30), 60))),
        pytest.param("exhausted", id="money", marks=visits(listing(ROWS, " + '<p>1.190,00 €'"), answer("abc", 1190))),
        pytest.param("exhausted", id="cents", marks=visits(listing(ROWS, " + '<p>$1,190.50'"), answer("abc", 119050))),
        pytest.param("incomplete", id="a count", marks=visits(listing(ROWS), answer((10, 20, 30), 70))),
        pytest.param("exhausted", id="a status", marks=visits(listing(ROWS), answer(("加载中", "已离港", "已靠泊")))),
    ],
)
def test_a_total_or_a_placeholder_counts_only_where_it_speaks_of_missing_text(visit, reason):
    assert visit.stop_reason == reason


LOGIN = "<h1>Jäsenrekisteri</h1><form><input name=u><input type=password><button>Kirjaudu</button></form>"


@pytest.mark.parametrize(
    "reason",
    [
        pytest.param("blocked", marks=visits(page(LOGIN + "<a href=/apua>Unohditko?</a><footer>© Yhdistys</footer>"))),
        pytest.param("exhausted", marks=visits(page(LOGIN + "<p>Kevätkokous pidetään toukokuussa kirjastolla." * 3))),
    ],
)
def test_a_page_that_is_only_a_login_is_blocked_in_any_language(visit, reason):
    assert visit.stop_reason == reason
