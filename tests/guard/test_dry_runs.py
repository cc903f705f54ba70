"""With no login, what a page does with an answer tells a read from a write that has the same kind of control."""

import json

import pytest

from tests.guard.sites import check, check_doubt, site, withheld

pytestmark = pytest.mark.browser

DIGITS = "<div id=q>" + "".join(f"<button>{n}</button>" for n in range(1, 4)) + "</div>"
ON_DIGIT = "q.onclick = async (event) => {{ const n = +event.target.textContent; if (n < 10) {{ {} }} }}"
LIST = "(rows) => $('ul').innerHTML = items(rows)"


def numbered(seen):
    return {"rivit": [f"got {json.loads(seen.body)['n']}"]}


@pytest.mark.parametrize(
    "wanted",
    [
        site("a score, awaited", DIGITS, ON_DIGIT.format("await send('/api/w', {n}); q.textContent = 'Danke'")),
        site("a score, by XHR", DIGITS, ON_DIGIT.format("xhr('/api/w', 'n=' + n)")),
        site(
            "a score, with the server's thanks",
            DIGITS,
            ON_DIGIT.format("const a = await post('/api/w', {n}); q.textContent = a.code === 200 ? a.message : '错误'"),
        ),
        site(
            "a score that moves an average",
            DIGITS + "<p>Moyenne : <b>3,5</b>",
            ON_DIGIT.format("$('b').textContent = (await post('/api/w', {n})).moyenne"),
        ),
        site(
            "a pager that looks the same",
            DIGITS + "<ul></ul>",
            ON_DIGIT.format("$('ul').innerHTML = items((await post('/api/r', {n})).rivit)"),
            numbered,
            ["got 1", "got 2", "got 3"],
        ),
        site(
            "a poll of radio buttons",
            "<label><input type=radio name=a value=1>Oui</label><label><input type=radio name=a value=2>Non</label>",
            "onchange = ({target}) => post('/api/w', {choix: target.value}).catch(() => {})",
        ),
        site("a count of views, as the page loads", "", "xhr('/api/w', 'seite=/')"),
        site(
            "an answer that is put aside for a click",
            "<button>Show more</button><p id=out>",
            """let kept; post('/api/r', {id: 7}).then((a) => kept = a);
            $('button').onclick = () => out.textContent = kept.teksti""",
            {"teksti": "got kept"},
            ["got kept"],
        ),
        site(
            "more rows behind a word that no list has",
            "<ul><li>got 0a</li><li>got 0b</li></ul><button>Lisää</button>",
            """let n = 0; $('button').onclick = async ({target}) => {
              $('ul').insertAdjacentHTML('beforeend', items((await post('/api/r', {n: ++n})).rivit));
              if (n == 2) target.remove() }""",
            numbered,
            ["got 0a", "got 0b", "got 1", "got 2"],
        ),
        site(
            "a vote that shows the results",
            "<div id=q><p>Kumpi?</p><p>Valitse.</p><button>Kahvi</button></div>",
            "$('button').onclick = async () => q.innerHTML = `<ul>${items((await post('/api/w', {n: 1})).rivit)}</ul>`",
        ),
        site(
            "an answer that is read only in its own format",
            "<button role=tab>Uudet</button><p id=out>",
            """$('button').onclick = async () => { const reply = await send('/api/r', {v: 'uudet'});
              if (reply.headers.get('content-type').includes('html')) out.innerHTML = await reply.text() }""",
            "got html",
            ["got html"],
        ),
        site(
            "a tab that the session remembers",
            "<button role=tab>Uudet</button><p id=out>",
            """$('button').onclick = async () => { await send('/api/r1', {v: 'uudet'});
              out.textContent = (await get('/api/r2')).teksti }""",
            {"teksti": "got chosen"},
            ["got chosen"],
        ),
        site("a report", "<ul></ul>", f"post('/api/report', {{y: 2025}}).then({LIST})", ["got row"], ["got row"]),
        site(
            "an archive under a tab",
            "<button role=tab>2024</button><ul></ul>",
            f"$('button').onclick = () => post('/api/archive', {{y: 2024}}).then({LIST})",
            ["got row"],
            ["got row"],
        ),
        site(
            "a list that a button adds to, and one that a button shows",
            "<button id=a>Haluan lukea</button><button id=b>Kirjat</button><ul></ul>",
            f"""a.onclick = () => post('/api/w/reading-list', {{kirja: 7}}).then(() => a.disabled = true);
            b.onclick = () => post('/api/r/book-list', {{}}).then({LIST})""",
            ["got row"],
            ["got row"],
        ),
        site(
            "a like by GET, and a read that looks the same",
            "<button id=a>Tykkää <b>3</b></button><button id=b>Kuvaus</button><p id=out>",
            """a.onclick = () => get('/api/w?id=7').then((it) => $('b').textContent = it.n);
            b.onclick = () => get('/api/r?id=7').then((it) => out.textContent = it.message)""",
            {"message": "got text"},
            ["got text"],
        ),
        site("a score by GET", DIGITS, ON_DIGIT.format("fetch('/api/w?id=7&wert=' + n)")),
    ],
)
def test_it_is_read_and_nothing_is_written(visit, wanted):
    check(visit, wanted)


ON_CLICK = "$('button').onclick = () => post('/api/r', {id: 7}).then((a) => out.textContent = a.nummer)"


@pytest.mark.parametrize(
    "path",
    [
        withheld("a name that writes", "<ul></ul>", f"post('/api/createTable').then({LIST})", "/api/createTable"),
        withheld("an unknown button", "<button>Telefon</button><p id=out>", ON_CLICK),
        withheld("an icon", "<button>ⓘ</button><p id=out>", ON_CLICK),
        withheld(
            "a checkbox",
            "<label><input type=checkbox>Entiset</label><ul></ul>",
            f"onchange = () => post('/api/r', {{entiset: true}}).then({LIST})",
        ),
    ],
)
def test_a_refusal_whose_answer_would_be_shown_is_a_doubt_with_a_rule(visit, path):
    check_doubt(visit, path)
