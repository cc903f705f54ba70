"""The audit and the patient pass in a browser, and text that is easy to lose."""

import pytest

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

SHOW = """const get = url => fetch(url).then(it => it.json());
const show = rows => list.innerHTML = rows.map(it => `<p>${it}`).join("");"""
PAGER = (
    SHOW
    + """let at = 0;
const turn = next.onclick = async () => { const answer = await get(`/api?page=${at + 1}`);
  if (answer.rows) { at++; show(answer.rows); next.hidden = !answer.more } };
turn()"""
)
LIST = "<div id=list></div><button id=next>Next</button>"


def refusing(refusal):
    def answer(seen):
        number = int(seen.query["page"])
        return refusal if number > 2 else {"rows": [f"Row {number}a", f"Row {number}b"], "more": True}

    return {"/api": answer}


def causes(visit):
    return visit.stop_reason, [doubt.cause for doubt in visit.exploration.doubts]


@visits(page(LIST, PAGER), refusing(Answer("{}", "application/json", 401)))
def test_a_pager_that_is_denied_half_way_is_incomplete(visit):
    assert len(visit.starting("Row")) == 4
    assert causes(visit) == ("incomplete", ["read_failed", "promised"])
    assert "/api?page=3 answered 401" in visit.warnings[0]


@visits(page(LIST, PAGER), refusing({"code": 429}))
def test_an_error_inside_a_200_is_no_end_of_the_list(visit):
    assert visit.exploration.detail.endswith("/api?page=3 answered with the error 429")


REVIEWS = [{"text": f"Review {letter} of the hotel", "trace": f"trace-{letter}"} for letter in "ABCDEFG"]


@visits(
    page("<div id=list></div>", SHOW + "get('/api').then(all => show(all.slice(0, 4).map(it => it.text)))"),
    {"/api": REVIEWS},
)
def test_text_that_is_in_hand_is_stored(visit):
    assert visit.lines == [review["text"] for review in REVIEWS]
    assert causes(visit) == ("exhausted", [])
    assert visit.asked() == ["/api"]  # the patient pass was answered from memory


@visits(page("<h1>Post</h1><p>Loading…</p>", "missing()"))
def test_a_placeholder_that_stays_is_reported_with_the_error(visit):
    assert causes(visit) == ("incomplete", ["work_left"])
    assert "missing is not defined" in visit.exploration.detail


@visits(page("<h1>Post</h1><p hidden>Loading…</p><h2>Loading…</h2>"))
def test_a_hidden_placeholder_and_a_heading_are_no_work_left(visit):
    assert causes(visit) == ("exhausted", [])


# The page tells the time by the browser's timeline, which does not move when timers run early.
TIMED = """const began = new Event("now").timeStamp;
setTimeout(() => { if (new Event("now").timeStamp - began > 2900) slow.textContent = "Worth the wait" }, 3000)"""


@visits(page("<h1>Post</h1><p id=slow>Loading…</p>", TIMED))
def test_a_doubt_buys_a_pass_on_the_real_clock(visit):
    assert "Worth the wait" in visit.lines
    assert (causes(visit), visit.exploration.needed_patience) == (("exhausted", []), True)


FIELDS = """<p>Name <input readonly value=Served><p>Trade <input id=trade disabled>
<p><textarea id=notes readonly>Old</textarea>
<p>Secret <input type=hidden value=Token><input type=password readonly value=Password><input value=Typed>
<button id=more>Show details</button>"""


@visits(page(FIELDS, "trade.value = 'Scripted'; more.onclick = () => notes.value = 'After a click'"))
def test_values_in_read_only_fields_are_text(visit):
    assert visit.lines == ["Name Served", "Trade Scripted", "Old", "Secret Show details", "After a click"]


@visits(
    page(
        "<h1>Notice of opening hours</h1><p id=old>Closed on Monday</p><p>{{ name }} is here</p>",
        "old.remove(); document.querySelector('p').remove()",
    )
)
def test_a_served_line_that_a_script_removes_is_kept(visit):
    assert [state.text for state in visit.states] == ["Notice of opening hours\nClosed on Monday"]


@visits(
    page("<p>Before</p><button>Go</button>", "setTimeout(() => { for (;;); }, 50)"),
    ajax={"wait_for": "#never", "timeout": 8},
)
def test_a_script_that_hangs_while_a_selector_is_awaited_costs_no_text(visit):
    assert "Before" in visit.lines
    assert visit.stop_reason == "timeout"


CARDS = "".join(f"<div class=card onclick=\"location.hash = '/goods/{n}'\">Kettle number {n}</div>" for n in range(3))
ROUTER = """const cards = app.innerHTML;
const route = onhashchange = async () => {
  const id = location.hash.split("/")[2], answer = id && await fetch(`/api?id=${id}`);
  app.innerHTML = !id ? cards : `<p>${answer.ok ? (await answer.json()).text : "It could not be loaded"}` };
if (location.hash) route()"""


def product(seen):
    return Answer("", status=500) if seen.query["id"] == "1" else {"text": f"All about the kettle {seen.query['id']}"}


@visits(page(f"<div id=app>{CARDS}</div>", ROUTER), {"/api": product})
def test_a_list_is_whole_though_the_page_of_one_entry_fails(visit):
    assert "/api?id=1" in visit.asked()
    assert (causes(visit), "/#/goods/1" in visit.links) == (("exhausted", []), True)
