"""What the guard learns from the live page: holding a POST, refusing without harm, notices, and receipts."""

import pytest

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

POST = "const post = (path, body) => fetch(path, {method: 'POST', body});"
PANES = page(
    """<button role=tab onclick="a.hidden = false; post('/api/a', 'n=1')">Local</button>
    <button role=tab onclick="b.textContent = 'Loading…'; load()">Remote</button>
    <p id=a hidden>got the text that was there</p><p id=b></p>""",
    POST + "const load = async () => b.textContent = await (await post('/api/b', 'n=2')).text()",
)


@visits(PANES, {"/api/*": "got the text from the server"})
def test_a_post_is_dropped_when_its_tabs_text_comes_without_it(visit):
    assert (set(visit.asked()), len(visit.starting("got "))) == ({"/api/b"}, 2)


def failing(reaction):
    return page(
        f"""<main><p>got first</p><button onclick="post('/api/w').then(it => it.ok || ({reaction}))">Haluan</button>
        <button onclick="more(this)">Show more</button><p id=rest></p></main>""",
        POST + "async function more(it) { rest.textContent = await (await fetch('/api/r')).text(); it.remove() }",
    )


@pytest.mark.parametrize(
    "reaction",
    [
        pytest.param(name, marks=visits(failing(script), {"/api/r": "got second"}))
        for name, script in {
            "an error page": "document.body.innerHTML = '<h1>500 Virhe</h1>'",
            "a message": "document.body.insertAdjacentHTML('beforeend', '<p>Virhe tapahtui</p>')",
        }.items()
    ],
)
def test_a_refused_write_leaves_the_page_as_it_was(visit, reaction):
    assert (visit.starting("got "), set(visit.asked())) == (["got first", "got second"], {"/api/r"})
    assert not any("Virhe" in line for line in visit.lines)


def behind(notice):
    return lambda seen: page("<p>got in") if "answer=" in seen.headers.get("Cookie", "") else page(notice)


def form(label):
    return f"<form method=post action=/api/answer><button name=a value='{label}'>{label}</button></form>"


ANSWER = {"/api/answer": Answer(status=303, headers={"Location": "/", "Set-Cookie": "answer=1; Path=/"})}
TERMS = behind("<p>Read our terms first." + form("I agree"))


@visits(behind("<p>We use cookies to count our readers." + form("Accept all") + form("Reject all")), ANSWER)
def test_cookies_are_declined_by_post(visit):
    assert ([seen.body for seen in visit.server.requests_to("/api")], visit.starting("got")) == (
        [b"a=Reject+all"],
        ["got in"],
    )


@visits(TERMS, ANSWER)
def test_the_one_way_past_a_notice_is_taken_and_recorded(visit):
    assert visit.starting("got") == ["got in"]
    assert any('with "I agree"' in line for line in visit.log)


@visits(TERMS, ANSWER, {"reject": [{"label": "agree"}]})
def test_a_reject_rule_stops_it(visit):
    assert visit.asked() == []


@pytest.mark.parametrize(
    "label",
    [pytest.param(it, marks=visits(behind("<p>Are you sure?" + form(it)), ANSWER)) for it in ("Yes", "Decline")],
)
def test_a_question_is_no_notice(visit, label):
    assert visit.asked() == []


ROWS = "".join(
    f"<li>Row {name} <button onclick=\"fetch('/api/stamps/{n}')\">Kiitos</button>" for n, name in enumerate("abcdef")
)


@visits(page(f"<ul>{ROWS.replace('stamps', 'x')}</ul>"))
def test_a_get_of_unknown_name_whose_answer_is_ignored_is_not_sent(visit):
    assert visit.asked() == []


@visits(page(f"<ul>{ROWS}</ul>"), {"/api/*": {"success": True}})
def test_an_operation_that_may_have_written_is_reported_and_sent_once(visit):
    assert len(visit.asked()) == 1
    assert any("may have written" in line for line in visit.warnings)
