"""What the browser showed decides what is text."""

import pytest

from ajaxspider.page.elements import element_text, is_folded, is_struck, page_tree
from tests.page.views import CASES, LONG
from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser


def hidden(visit):
    return [line for state in visit.states for line in state.hidden_text.splitlines()]


def framed(number):
    return f"<p>Case {number}</p><iframe width=800 src=/case/{number}></iframe>"


@visits(
    page("".join(map(framed, range(len(CASES))))),
    {f"/case/{number}": page(html + "<!--") for number, (html, _, _) in enumerate(CASES)},
)
def test_a_rendered_page_reads_as_a_served_one(visit):
    expected = "\n".join(f"Case {number}\n{text}" for number, (_, text, _) in enumerate(CASES))
    assert visit.states[0].text == expected == element_text(page_tree(visit.states[0].html))
    # Hidden lines are noted as their frames load, which is in any order.
    assert sorted(hidden(visit)) == sorted(line for _, _, lines in CASES for line in lines.splitlines())


SHEET = {"/a.css": Answer(".was{text-decoration:line-through} .x{display:none} span{display:block}", "text/css")}


@visits(
    page("""<link rel=stylesheet href=/a.css><div><span class=was>€20</span><span>€15</span></div>
      <p>It <b class=x>k9</b>works</p><div><p class=x>Sold out</p><button>Add to cart</button></div>"""),
    SHEET,
)
def test_a_linked_sheet_counts_and_the_served_line_does_not_come_back(visit):
    assert visit.lines == ["€20", "€15", "It works", "Add to cart"]
    assert {"k9", "Sold out"} <= set(hidden(visit))
    root = page_tree(visit.states[0].html)
    assert [is_struck(it) for it in root.iter("span")] == [True, False]
    assert element_text(root.find(".//div")) == "€20\n€15"


IMPORTED = "a.link, nav ul {visibility: hidden} h2:hover a.link, :target a.link, nav:hover ul {visibility: visible}"


@visits(
    page(
        """<link rel=stylesheet href=/a.css><nav>Menu<ul><li>Contact</ul></nav><a href=#tea onclick=''>Go to tea</a>
        <h2 id=tea>Tea<a class=link href=#tea>¶</a></h2><p>Green"""
    ),
    {"/a.css": Answer("@import '/b.css';", "text/css"), "/b.css": Answer(IMPORTED, "text/css")},
)
def test_an_imported_sheet_opens_menus_and_a_headings_sign_is_no_text(visit):
    assert (visit.lines, hidden(visit)) == (["Menu", "Contact", "Go to tea", "Tea", "Green"], ["¶"])


QUESTIONS = "".join(f"<div><p class=q>Question {n}</p><p style='display:none'>Answer {n}</p></div>" for n in range(12))
OPEN = """for (const q of document.querySelectorAll('.q')) q.addEventListener('click', () => {
  for (const other of document.querySelectorAll('.q + p')) other.style.display = 'none';
  q.nextSibling.style.display = ''})"""


@visits(page(QUESTIONS, OPEN))
def test_folds_that_only_a_click_shows_to_be_such_are_text(visit):
    assert visit.lines == [f"{part} {n}" for n in range(12) for part in ("Question", "Answer")]
    assert hidden(visit) == []
    assert sum(map(is_folded, page_tree(visit.states[-1].html).iter("p"))) == 11


@visits(
    page(f"<div><button>Open</button><p hidden>Short</p></div><hr><p>End</p><hr><hr><p hidden>{LONG}"),
    ajax={"mode": "manual"},
)
def test_what_may_be_a_fold_is_text_where_controls_are_not_tried(visit):
    assert {"Short", LONG} <= set(visit.lines)


@visits(
    page(
        "<ol><li>Second</ol><button>Show more</button>",
        "document.querySelector('button').onclick=()=>document.querySelector('ol').prepend(item)"
        "; const item=document.createElement('li'); item.textContent='First'",
    )
)
def test_a_list_is_numbered_anew_when_it_gains_an_item(visit):
    assert {"1. First", "2. Second"} <= set(visit.lines)


@visits(
    page(
        f"<h1>Jazz</h1><p>Write to <i>[address hidden]</i> today.<p>Then<p><i>***</i><p>And<p id=cut>{LONG}",
        "for (const [n, it] of [...document.querySelectorAll('i')].entries()) it.replaceWith(`jazz${n}@a.example`);"
        "cut.textContent = cut.textContent.slice(0, 150) + '…'",
    )
)
def test_a_line_that_a_script_replaced_is_kept_apart_and_one_that_it_cut_is_text(visit):
    assert hidden(visit) == ["Write to [address hidden] today.", "***"]
    assert {"Write to jazz0@a.example today.", "jazz1@a.example", LONG} <= set(visit.lines)
