"""With a login, members' content is read with no rules, and what only marks or saves is not sent."""

import json

import pytest

from tests.guard.sites import PROSE, TOOLS, check, check_doubt, site, withheld
from tests.support.server import page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

SETTINGS = {"DEFAULT_REQUEST_HEADERS": {"Authorization": "Bearer 4f9d2c7a1b"}}
LETTER = {"code": "200", "data": {"sisalto": "got letter"}}
LESSONS = "<p id=out></p><button>下一节</button>"
SHOW = (
    "let n = 0; const show = async () => { out.textContent = await get('/api/r?n=' + n); $('button').hidden = n == 2 };"
)
FRAME = page("<p id=out>", TOOLS + "post('/api/r/9').then((a) => out.append(a.data.sisalto)); send('/api/w/9')")
YEARS = "<select><option>2026<option>2025</select><ul></ul>"


def lesson(seen):
    return json.dumps(f"got {seen.query['n']}")


@pytest.mark.parametrize(
    "wanted",
    [
        site("marked as read, by XHR", "", "xhr('/api/w/101/gelesen', '')"),
        site("marked as read, by GET", "", "get('/api/w/101/gelesen')"),
        site("marked as read, after a while", "", "setTimeout(() => post('/api/w', {brief: 101}), 3000)"),
        site(
            "marked as read, with a new badge",
            "<a>Posteingang <i>3</i></a>",
            "post('/api/w', {id: 101}).then((a) => $('i').textContent = a.ungelesen)",
        ),
        site(
            "a letter that is read and marked",
            "<p id=out>",
            """const call = (...args) => post(...args).then((a) => a.code == 200 ? a.data : Promise.reject(a.msg));
            call('/api/r', {id: 101}).then((a) => { out.textContent = a.sisalto; call('/api/w', {id: 101}) })""",
            LETTER,
            ["got letter"],
        ),
        site(
            "a letter as HTML, by a synchronous request",
            "<div id=out></div>",
            "xhr('/api/r/101', '', (html) => out.innerHTML = html, false)",
            "<p>got letter</p>",
            ["got letter"],
        ),
        site(
            "a token, and then the letter",
            "<p id=out>",
            """post('/api/r1').then(({data}) => { localStorage.key1 = data.sisalto; return post('/api/r2', {id: 101}) })
              .then(({data}) => out.textContent = data.sisalto)""",
            LETTER,
            ["got letter"],
        ),
        site(
            "a read and a mark that are awaited together",
            "<p id=out>",
            """Promise.all([post('/api/r', {id: 1}), post('/api/w', {id: 1})])
              .then(([a]) => out.textContent = a.data.sisalto.trim())""",
            LETTER,
            ["got letter"],
        ),
        site(
            "a tab that is read, and saved as the last",
            "<button role=tab>Gastos</button><p id=out>",
            """$('button').onclick = () => { xhr('/api/w', 'k=gastos', (text) => window.last = text);
              post('/api/r', {empresaId: 4}).then((a) => out.textContent = a.data.sisalto) }""",
            LETTER,
            ["got letter"],
        ),
        site(
            "a letter in a frame",
            "<iframe src=/api/r/frame></iframe>",
            "",
            lambda seen: LETTER if seen.method == "POST" else FRAME,
            ["got letter"],
        ),
        site(
            "Next waits for its progress to be saved",
            LESSONS,
            SHOW + "show(); $('button').onclick = async () => { await send('/api/w', {kecheng: n++}); show() }",
            lesson,
            ["got 0", "got 1", "got 2"],
        ),
        site(
            "Next says that it completes",
            LESSONS,
            SHOW + "show(); $('button').onclick = () => { send('/api/w/7/complete', {n: n++}); show() }",
            lesson,
            ["got 0", "got 1", "got 2"],
        ),
        site(
            "Next reads by POST",
            "<p id=out>got 0</p><button>Suivant</button>",
            """let n = 0; $('button').onclick = async ({target}) => {
              out.textContent = (await post('/api/r', {lecon: ++n})).texte; target.hidden = n == 2 }""",
            lambda seen: {"texte": f"got {json.loads(seen.body)['lecon']}"},
            ["got 0", "got 1", "got 2"],
        ),
        site(
            "a select that saves, and says so",
            YEARS + "<p id=out>",
            "onchange = async ({target}) => out.textContent = (await get('/api/w?vuosi=' + target.value)).message",
        ),
        site(
            "a quantity that draws the basket again",
            "<select><option>1<option>2</select><ul></ul>",
            "onchange = async (e) => $('ul').innerHTML = items(await get('/api/w?tuote=17&kpl=' + e.target.value))",
        ),
        site(
            "a select that lists by POST",
            YEARS,
            "onchange = async ({target}) => $('ul').innerHTML = items(await post('/api/r', {vuosi: target.value}))",
            lambda seen: [f"got {json.loads(seen.body)['vuosi']}"],
            ["got 2025"],
        ),
        site("marked as read, by a GET with a parameter", "", "fetch('/api/w?id=101')"),
        site("all marked as read, by GET", "<button>Luettu</button>", "$('button').onclick = () => fetch('/api/w')"),
        site("a search that is only noted", "", "post('/api/w/recent-search', {q: 'tammi'})"),
        site(
            "a ticket whose text is called message",
            "<button>Tiketti</button><p id=out>",
            "$('button').onclick = () => get('/api/tickets/7').then((a) => out.textContent = a.message)",
            {"message": "got ticket"},
            ["got ticket"],
        ),
        site(
            "a button that acts by GET, and one that reads",
            "<button id=a>Uusi laina</button><button id=b>Tiedot</button><p id=out>",
            """a.onclick = () => get('/api/w/4711/uusi').then((a) => a.ok && (out.textContent = 'Uusittu'));
            b.onclick = () => get('/api/r/4711/tiedot').then((a) => out.textContent = a.data.sisalto)""",
            LETTER,
            ["got letter"],
        ),
    ],
)
def test_it_is_read_and_nothing_is_written(visit, wanted):
    check(visit, wanted)
    assert visit.stop_reason == "exhausted" or not wanted


@pytest.mark.parametrize(
    "path",
    [
        withheld(name, "<p id=out>", f"post('/api/r', {{id: 7}}).then((a) => out.textContent = a.{name})")
        for name in ("message", "total")
    ],
)
def test_what_is_named_as_a_receipt_and_has_a_place_of_its_own_is_a_doubt(visit, path):
    check_doubt(visit, path)


UNCLEAR = page(PROSE + "<p id=out>", TOOLS + "post('/api/r/7').then((a) => a.laji == 'kirje' && out.append(a.teksti))")
ROUTES = {"/api/r/7": {"laji": "kirje", "teksti": "got letter"}}
RULE = {"url": "/api/r/[^/?]+([?#]|$)"}


@visits(UNCLEAR, ROUTES)
def test_what_cannot_be_told_is_held_with_a_doubt_and_a_rule(visit):
    assert (visit.asked(), visit.stop_reason) == ([], "incomplete")
    assert [json.loads(it.rule) for it in visit.exploration.refusals] == [RULE]


@visits(UNCLEAR, ROUTES, {"accept": [RULE]})
def test_that_rule_releases_it(visit):
    assert visit.starting("got") == ["got letter"]


STORING = """if (localStorage.a || localStorage.b || document.cookie) out.textContent = 'got spoiled';
else post('/api/w', {id: 7}).then((a) => {
  localStorage.setItem('a', a.x); localStorage.b = a.x; document.cookie = 'c=1' })"""


@visits(page(PROSE + "<p id=out>", TOOLS + STORING))
def test_a_dry_run_leaves_nothing_in_cookies_or_storage(visit):
    check(visit, [])
